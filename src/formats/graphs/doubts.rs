//! Graphs that can be read as they are written, but whose files may mean another.

use foldhash::HashMap;

use super::Format;
use crate::domains::graph::{Graph, GraphBuilder, Vertex};
use crate::formats::error::{Parsed, bail, quote};
use crate::formats::{numbers, text};

/// For a file that does not say whether it is directed.
pub(super) fn refuse_two_way_costs(graph: &Graph) -> Parsed<()> {
    let mut backward = HashMap::default();
    backward.extend(graph.edges().filter(|(a, b, _)| a > b).map(|(a, b, cost)| ((b, a), cost)));
    let differing =
        |(a, b, cost)| Some((a, b, cost, *backward.get(&(a, b)).filter(|&&it| it != cost)?));
    let Some((a, b, there, back)) = graph.edges().find_map(differing) else { return Ok(()) };
    let (a, b) = (graph.vertex(a), graph.vertex(b));
    bail!(
        "{a} to {b} costs {there} and {b} to {a} costs {back}, so edges could go one way or both\n\
         give the option `directed: true`, or `directed: false` to use the cheaper edge both ways"
    )
}

/// Refuses two names that are alike but for case, a last full stop, or the way in which their letters
/// are stored. Names as short as `a` and `A` are meant to differ.
pub(super) fn refuse_lookalikes(graph: &Graph, format: Format) -> Parsed<()> {
    let names = graph
        .vertices()
        .filter_map(|it| if let Vertex::Name(name) = it { Some(&**name) } else { None });
    let names: Vec<&str> = names.filter(|name| name.chars().nth(2).is_some()).collect();
    let is_accent = |c: char| ('\u{300}'..='\u{36f}').contains(&c);
    let has_loose_accents = names.iter().any(|name| name.contains(is_accent));
    let (mut seen, mut key) = (HashMap::default(), String::new());
    for name in names {
        key.clear();
        for c in name.trim_end_matches('.').chars().flat_map(char::to_lowercase) {
            _ = is_accent(c).then(|| key.pop());
            key.push(match c {
                'À'..='ɏ' | '\u{300}'..='\u{36f}' | 'Ḁ'..='ỿ' if has_loose_accents => '?',
                '！'..='～' => char::from(b'!' + (c as u32 - '！' as u32) as u8),
                _ => c,
            });
        }
        if let Some(other) = seen.insert(xxhash_rust::xxh3::xxh3_64(key.as_bytes()), name) {
            let format = if format == Format::Edges { "edges" } else { "adjacency" };
            let advice = format!("spell them alike, or give the option `format: \"{format}\"`");
            bail!("{other:?} and {name:?} could be one vertex or two\n{advice}");
        }
    }
    Ok(())
}

/// Refuses a line such as `#ai,bob,1` that was passed over as a comment, but could be a row.
/// `read` are the numbers of the lines that were not, in order.
pub(super) fn refuse_tags(text: &str, graph: &GraphBuilder, read: &[usize]) -> Parsed<()> {
    let has = |name: &str| graph.has(&Vertex::Name(name.into()));
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| line.starts_with(['#', '%'])) {
        let fields: Vec<_> = text::fields(line).map(|it| it.trim_end_matches(':')).collect();
        let bare = &fields[0][1..];
        let is_like_an_edge = matches!(fields[1..], [to] | [to, _] if has(to) || to.starts_with(['#', '%']))
            && fields.get(2).is_none_or(|cost| numbers::is_number(cost))
            && bare.starts_with(char::is_alphabetic)
            && !has(bare);
        if !bare.is_empty()
            && (has(fields[0]) || is_like_an_edge)
            && read.binary_search(&number).is_err()
        {
            let advice = "put a space after the mark of a comment, or quotes around a name";
            let name = quote(fields[0]);
            bail!(number, "this could be a comment, or a row of the vertex {name}\n{advice}");
        }
    }
    Ok(())
}
