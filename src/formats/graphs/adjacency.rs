//! Adjacency lists: each row is a vertex and then its neighbours, with or without their costs.
//!
//! People write the entries in many ways, such as `a: b,5 c,2`, `a: b(5), c(2)` and `a: b c`. So a
//! row is split into words, each with the marks before it, and the whole file decides which of the
//! words are costs.

use foldhash::HashSet;

use super::cells::{self, MARKS, MAX_TITLES, Separator, lone_count};
use super::draft::{Arcs, Draft, vertex};
use super::{Options, doubts};
use crate::domains::graph::GraphBuilder;
use crate::formats::error::{InputError, Parsed, bail, quote};
use crate::formats::framing;
use crate::formats::numbers;
use crate::formats::text::{Line, is_space};

/// How many rows are searched for the format's signs.
const SAMPLE: usize = 200;
/// The most words that a name may have without quotes.
const MAX_WORDS: usize = 6;

#[derive(Clone, Copy)]
struct Word<'a> {
    /// The spaces and marks between it and the word before.
    gap: &'a str,
    text: &'a str,
    is_quoted: bool,
}

impl Word<'_> {
    fn is_number(&self) -> bool {
        !self.is_quoted && numbers::real(self.text).is_some()
    }

    /// Whether it could be the next word of a name.
    fn follows_space(&self) -> bool {
        !self.is_quoted && self.gap.chars().all(|c| is_space(c) && c != '\t')
    }
}

fn is_gap(c: char) -> bool {
    is_space(c) || ",;|:=()[]{}".contains(c)
}

fn words(mut text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    while let Some(start) = text.find(|c| !is_gap(c)) {
        let (gap, rest) = text.split_at(start);
        let quoted = ['"', '\''].iter().find_map(|&mark| rest.strip_prefix(mark)?.split_once(mark));
        let word;
        (word, text) =
            quoted.unwrap_or_else(|| rest.split_at(rest.find(is_gap).unwrap_or(rest.len())));
        words.push(Word { gap, text: word, is_quoted: quoted.is_some() });
    }
    words
}

fn joined(words: &[Word]) -> String {
    words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ")
}

struct Row<'a> {
    line: Line<'a>,
    head: String,
    /// What follows the colon, if one stands after the head.
    after_colon: Option<&'a str>,
    rest: Vec<Word<'a>>,
}

impl<'a> Row<'a> {
    /// `None` for a row of nothing but brackets.
    fn of(line: Line<'a>, has_colons: bool) -> Option<Self> {
        let all = words(line.text);
        let name = 1 + all.get(1..)?.iter().take_while(|word| word.follows_space()).count();
        // The gap after the head is the next word's, or else the end of the row.
        let end = &line.text[line.text.trim_end_matches(is_gap).len()..];
        let gap = all.get(name).map_or(end, |word| word.gap);
        let after_colon = gap.trim_start_matches(is_space).strip_prefix(':').filter(|_| has_colons);
        let (head, rest) = all.split_at(if after_colon.is_some() { name } else { 1 });
        Some(Self { line, head: joined(head), after_colon, rest: rest.to_vec() })
    }
}

fn rows(text: &str, has_colons: bool) -> impl Iterator<Item = Row<'_>> {
    cells::rows(text).filter_map(move |line| Row::of(line, has_colons))
}

/// Whether most rows begin `name:`, and the colons are no part of names such as `10:30`.
fn has_colons(text: &str) -> bool {
    let sample: Vec<Row> = rows(text, true).take(SAMPLE).collect();
    // Titles are at the top.
    let lower = &sample[sample.len() / 2..];
    let heads: HashSet<&str> = sample.iter().map(|row| &*row.head).collect();
    let is_listed = |row: &&Row| {
        let mut later = row.rest.iter().skip(1).filter(|word| word.gap.contains(':'));
        let is_apart = row.rest.is_empty() || row.after_colon != Some("");
        let is_cost =
            |word: &Word| word.is_number() && (is_apart || numbers::real(&row.head).is_none());
        row.after_colon.is_some() && later.all(is_cost) && (is_apart || heads.len() == sample.len())
    };
    let is_linked = |row: &Row| {
        row.rest.is_empty()
            || row.after_colon != Some("")
            || row.rest.iter().any(|word| heads.contains(word.text))
    };
    lower.iter().filter(is_listed).count() * 2 > lower.len()
        && sample.iter().filter(|row| row.after_colon.is_some()).any(is_linked)
}

/// Whether most rows are as `a b,5 c,2`, and so not pairs of names such as `Gate A,5`.
fn has_pairs(text: &str) -> bool {
    let sample: Vec<Row> =
        rows(text, false).take(SAMPLE).filter(|row| !row.rest.is_empty()).collect();
    let is_pair = |[name, cost]: &[Word; 2]| {
        name.gap.trim_matches([')', ']']).chars().all(is_space)
            && [",", ":", "=", "("].contains(&cost.gap)
            && cost.is_number()
    };
    let is_listed =
        |row: &&Row| matches!(row.rest.as_chunks(), (pairs, []) if pairs.iter().all(is_pair));
    let heads: HashSet<&str> = sample.iter().map(|row| &*row.head).collect();
    // A word before numbers, as in `polygon 1,0 3,0`, is no vertex among its like.
    let is_linked = |row: &Row| match row.rest[0].is_number() {
        true => numbers::whole(&row.head).is_some(),
        false => row.rest.len() > 2 || heads.contains(row.rest[0].text),
    };
    let lower = &sample[sample.len() / 2..];
    lower.iter().filter(is_listed).count() * 2 > lower.len()
        && sample.iter().filter(is_listed).any(is_linked)
}

/// networkx begins an adjacency list with comments, of which the second gives the time.
fn is_from_networkx(text: &str) -> bool {
    text.starts_with('#') && text.lines().nth(1).is_some_and(|line| line.starts_with("# GMT "))
}

pub(super) fn has_signs(text: &str) -> bool {
    is_from_networkx(text) || has_colons(text) || has_pairs(text)
}

/// networkx gives every vertex a row, which shows the separator. It reads such a list as undirected.
fn from_networkx(text: &str, directed: bool) -> Parsed<Draft> {
    let text = &cells::with_tuples_quoted(text, 1);
    let split = |separator: Separator| separator.split_rows(text);
    let is_whole = |rows: &Vec<cells::Row>| {
        let heads: HashSet<&str> = rows.iter().map(|row| row.cell(0)).collect();
        let mut cells = rows.iter().flat_map(|row| &row.cells);
        cells.clone().count() > rows.len() && cells.all(|cell| heads.contains(&**cell))
    };
    let marked =
        MARKS.into_iter().find_map(|mark| split(Separator::Mark(mark)).ok().filter(is_whole));
    let rows = marked.map_or_else(|| split(Separator::Space), Ok)?;
    let mut builder = GraphBuilder::default();
    rows.iter().flat_map(|row| &row.cells).for_each(|name| _ = builder.vertex(vertex(name)));
    doubts::refuse_tags(text, &builder, &[1, 2, 3])?;
    let mut arcs = Arcs::new(builder, directed);
    for cells::Row { line, cells } in &rows {
        for to in cells.iter().skip(1) {
            arcs.add([vertex(&cells[0]), vertex(to)], None, line.number)?;
        }
    }
    Ok(arcs.finish())
}

pub(super) fn parse(text: &str, options: &Options) -> Parsed<Draft> {
    if is_from_networkx(text) {
        return from_networkx(text, options.directed.unwrap_or(false));
    }
    let (is_named, has_colons) = (options.format.is_some(), has_colons(text));
    let has_pairs = !has_colons && has_pairs(text);
    let all: Vec<Row> = rows(text, has_colons).collect();
    let is_above = |row: &&Row| match (has_colons, has_pairs) {
        (true, _) => row.after_colon.is_none(),
        (_, true) => {
            !row.rest.is_empty()
                && row.rest.iter().all(|word| word.follows_space())
                && framing::is_title_of_numbers(&row.line)
        }
        _ => false,
    };
    let (above, rows) = all.split_at(all.iter().take(MAX_TITLES).take_while(is_above).count());
    if let Some(row) = rows.iter().find(|row| has_colons && row.after_colon.is_none()) {
        bail!(
            row.line.number,
            "{} has no colon after its vertex, as the other rows have",
            quote(row.line.text)
        );
    }
    let style = Style::of(rows, has_pairs, is_named)?;
    let heads: HashSet<&str> = rows.iter().map(|row| &*row.head).collect();
    let mut builder = GraphBuilder::default();
    let mut edges = Vec::new();
    for row in rows {
        builder.vertex(vertex(&row.head));
        for (name, cost) in style.entries(row, &heads)? {
            builder.vertex(vertex(&name));
            edges.push(([vertex(&row.head), vertex(&name)], cost, row.line.number));
        }
    }
    if edges.iter().any(|edge| edge.1.is_some())
        && let Some(([_, to], _, line)) = edges.iter().find(|edge| edge.1.is_none())
    {
        bail!(
            *line,
            "the neighbour {to} has no cost, though others have; a name with a space needs quotes"
        );
    }
    for title in above {
        let found = builder.vertices().len();
        if let Some(said) = lone_count(title.line).filter(|&said| said != found) {
            return Err(InputError::miscount(title.line.number, "vertices", said, found));
        }
        let names = words(title.line.text);
        let vertices = names.iter().filter(|word| builder.has(&vertex(word.text))).count();
        if vertices > 1 && vertices * 2 >= names.iter().filter(|word| !word.is_number()).count() {
            return framing::title_or(title.line, "a row without its colon");
        }
    }
    // The first row may be a title with a colon, such as `Title: my map`.
    if let [first, others @ ..] = rows
        && has_colons
        && !is_named
        && first.head.len() > 3
        && style == (Style::Words { are_marked: false })
    {
        let own: HashSet<&str> = words(first.line.text).iter().map(|word| word.text).collect();
        let shares = |row: &Row| words(row.line.text).iter().any(|word| own.contains(word.text));
        if !others.is_empty() && !others.iter().any(shares) {
            return framing::title_or(first.line, "a vertex, as with `format: \"adjacency\"`");
        }
    }
    doubts::refuse_tags(text, &builder, &[])?;
    let mut arcs = Arcs::new(builder, options.directed.unwrap_or(true));
    edges.into_iter().try_for_each(|(ends, cost, line)| arcs.add(ends, cost, line))?;
    Ok(arcs.finish())
}

/// How a file writes the entries of its rows.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Every word is a neighbour.
    Names,
    /// Every second word is a cost.
    Pairs,
    /// No vertex is a number, so a number is a cost. If the entries `are_marked` off from each other,
    /// as by commas, then a space stands inside a name.
    Words { are_marked: bool },
}

impl Style {
    fn of(rows: &[Row], has_pairs: bool, is_named: bool) -> Parsed<Self> {
        let is_numbered = |row: &Row| {
            numbers::real(&row.head).is_some() || row.rest.first().is_some_and(Word::is_number)
        };
        if !rows.iter().any(is_numbered) {
            let mut later = rows.iter().flat_map(|row| row.rest.iter().skip(1));
            return Ok(Self::Words {
                are_marked: later.any(|word| !word.is_number() && word.gap.contains(MARKS)),
            });
        }
        // Among numbers, only the marks show which are costs: as in `2,5 3,7`, they alternate.
        let is_paired = |row: &Row| match &row.rest[..] {
            [_, cost, next, ..] if marks(cost) != marks(next) => true,
            [_, cost, _, last, ..]
                if cost.gap == last.gap
                    && cost.gap != row.rest[2].gap
                    && !marks(cost).is_empty() =>
            {
                true
            }
            [_, cost, ..] => {
                cost.gap.contains([':', '=', '('])
                    || (cost.is_number() && numbers::whole(cost.text).is_none())
            }
            _ => false,
        };
        if has_pairs || rows.iter().any(is_paired) {
            return Ok(Self::Pairs);
        }
        let listed = || rows.iter().filter(|row| !row.rest.is_empty());
        let Some(first) = listed().next().filter(|_| listed().all(|row| row.rest.len() == 2))
        else {
            return Ok(Self::Names);
        };
        // With two numbers on every row, the second is a neighbour if it has a row of its own.
        let heads: HashSet<&str> = rows.iter().map(|row| &*row.head).collect();
        let are_vertices = listed().all(|row| heads.contains(row.rest[1].text));
        let is_tight = first.rest[1].gap == ",";
        if !are_vertices && !is_named && (is_tight || first.after_colon.is_some()) {
            bail!(
                first.line.number,
                "{} could be a cost, or a neighbour\nwrite a cost as in `1: 2(5)`, or give each vertex a row",
                quote(first.rest[1].text)
            );
        }
        Ok(if is_tight && !are_vertices { Self::Pairs } else { Self::Names })
    }

    /// Each neighbour's name, and its cost if it has one.
    fn entries(self, row: &Row, heads: &HashSet<&str>) -> Parsed<Vec<(String, Option<f64>)>> {
        let line = row.line.number;
        let malformed = || {
            let cause = format!(
                "an entry is `neighbour` or `neighbour,cost`, but this row is {}",
                quote(row.line.text)
            );
            InputError::at(line, cause)
        };
        let is_arrow = |word: &Word| {
            !word.is_quoted
                && (word.text.contains("->") || word.text.chars().all(|c| "-–—>→".contains(c)))
        };
        if row.rest.iter().any(is_arrow) {
            return Err(malformed());
        }
        let (mut entries, mut rest) = (Vec::new(), &row.rest[..]);
        while let Some(first) = rest.first() {
            let (length, has_cost) = match self {
                Self::Names => (1, false),
                Self::Pairs
                    if rest.get(1).is_some_and(|cost| {
                        rest.get(2).is_none_or(|next| next.gap != cost.gap)
                    }) =>
                {
                    (1, true)
                }
                Self::Pairs => return Err(malformed()),
                Self::Words { are_marked } => {
                    let run = 1 + rest[1..]
                        .iter()
                        .take(MAX_WORDS)
                        .take_while(|word| word.follows_space())
                        .count();
                    let known =
                        (1..=run).rev().find(|&length| heads.contains(&*joined(&rest[..length])));
                    let letters = rest[..run].iter().take_while(|word| !word.is_number()).count();
                    if first.is_number() && known.is_none() {
                        return Err(malformed());
                    }
                    let length = known.unwrap_or(if are_marked { letters } else { 1 });
                    (length, rest.get(length).is_some_and(Word::is_number))
                }
            };
            let cost = has_cost.then(|| numbers::required(rest[length].text, line)).transpose()?;
            entries.push((joined(&rest[..length]), cost));
            rest = &rest[length + usize::from(has_cost)..];
        }
        Ok(entries)
    }
}

/// The gap before a word, without its spaces.
fn marks<'a>(word: &Word<'a>) -> &'a str {
    word.gap.trim_matches(is_space)
}
