//! One edge a row: `from to` or `from to cost`, as CSV, TSV or plain text, with or without a header.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::cells::{self, MARKS, MAX_TITLES, Row, Separator};
use super::columns::{Columns, column_of, says_yes};
use super::costs::{CostPicker, NO_COST, dictionary, split_attributes};
use super::counts::{self, Counts};
use super::draft::{Draft, vertex};
use super::{Options, doubts};
use crate::domains::graph::{GraphBuilder, Vertex};
use crate::formats::error::{InputError, Parsed, bail, quote};
use crate::formats::framing;
use crate::formats::numbers::{Commas, is_number, starts_as_number};
use crate::formats::text::{self, Line};

/// For a file that is in none of the formats, under the first row that is no edge.
const FORMS: &str = "load_graph reads rows of `from to` or `from to cost`, adjacency lists such as \
    `a: b,5 c,2`, square matrices, the course's format, DIMACS, DOT, node-link JSON and GraphML\n\
    if the file is one of those, the option `format` names it, such as \"adjacency\" or \"matrix\"";

/// A line with one of these words is a title, even if it has a word for each column.
const PROSE: &str = "graph map network edges roads list example homework assignment of the my";

pub(super) fn parse(text: &str, options: &Options) -> Parsed<Draft> {
    let (cost, is_named) = (options.cost.as_deref(), options.format.is_some());
    let mut picker = CostPicker::new(cost);
    let (all, has_attributes) = split(text, &mut picker)?;
    let (titles, counts, rows) = Counts::find(&all);
    let mut builder = GraphBuilder::default();
    if let (Some(counts), []) = (counts.filter(|it| it.edges.is_some()), rows) {
        return counts.check(&mut builder, 0).map(|()| Draft { builder, directed: None });
    }
    let Layout { above, header, rows, width } = Layout::of(rows, options)?;
    let wanted = cost.filter(|&name| !has_attributes || name == NO_COST);
    let [from, to] = options.ends.each_ref().map(Option::as_deref);
    let columns = match (header, wanted, from.or(to)) {
        (Some(header), ..) => Columns::named(header, rows, [from, to, wanted])?,
        (None, None, None) => Columns::in_order(width),
        (None, Some(NO_COST), None) => Columns { cost: None, ..Columns::in_order(width) },
        _ => bail!("an option names a column, but there is no header that has it"),
    };
    if header.is_none() && counts.is_none() && !is_named {
        counts::question_first_edge(rows)?;
    }
    let edges: Vec<&Row> =
        rows.iter().filter(|row| header.is_none_or(|it| it.cells != row.cells)).collect();
    let forms = |error: InputError| {
        if is_named || header.is_some() { error } else { error.advising(FORMS) }
    };
    let directed = add_edges(&edges, columns, &mut builder).map_err(forms)?;
    let is_total =
        |row: &&Row| columns.from.min(columns.to) > 0 && framing::is_summary(row.cell(0));
    if let Some(total) = rows.last().filter(is_total) {
        bail!(total.line.number, "remove this row of totals");
    }
    let mut titles = titles.iter().chain(above).filter(|_| header.is_none());
    if let Some(title) = titles.find(|title| could_be_edge(title, columns, &builder)) {
        return framing::title_or(title.line, "an edge whose names need quotes");
    }
    let has_vertex = |row: &&Row| {
        [columns.from, columns.to].iter().any(|&end| builder.has(&vertex(row.cell(end))))
    };
    if let Some(row) =
        header.filter(has_vertex).filter(|_| columns.cost.is_none() && from.is_none())
    {
        let advice = "give the options `from` and `to`, or put a header above it";
        bail!(row.line.number, "this could be the header, or an edge\n{advice}");
    }
    if header.is_none() && width == 2 && !is_named {
        refuse_mixed_separators(rows)?;
    }
    let tags = all.iter().filter(|row| cells::is_tagged(row.line.text)).map(|row| row.line.number);
    doubts::refuse_tags(text, &builder, &tags.collect::<Vec<_>>())?;
    counts.map_or(Ok(()), |counts| counts.check(&mut builder, edges.len()))?;
    picker.finish(InputError::at)?;
    let mut heading = text.lines().take(header.unwrap_or(&rows[0]).line.number - 1);
    Ok(Draft { builder, directed: directed.or_else(|| heading.find_map(stated_direction)) })
}

/// What a title or a comment says, as SNAP's `# Directed graph` and KONECT's `% asym` do.
fn stated_direction(line: &str) -> Option<bool> {
    let line = line.to_lowercase();
    let has =
        |known: &[&str]| line.split(|c: char| !c.is_alphanumeric()).any(|it| known.contains(&it));
    let is_denied = has(&["no", "non", "not", "false"]) || line.contains("directed by");
    let directed = has(&["directed", "digraph", "asym"]);
    (directed != has(&["undirected", "sym"]) && !is_denied).then_some(directed)
}

/// Says whether the graph is directed, if the columns tell.
fn add_edges(rows: &[&Row], columns: Columns, builder: &mut GraphBuilder) -> Parsed<Option<bool>> {
    let Columns { way, both_ways, reverse_cost, .. } = columns;
    let costs = [columns.cost, reverse_cost].into_iter().flatten();
    let commas = Commas::in_fields(costs.flat_map(|at| rows.iter().map(move |row| row.cell(at))));
    let is_one_way = |row: &Row| match way.map(|(at, yes)| (says_yes(row.cell(at)), yes)) {
        Some((None, _)) => {
            bail!(row.line.number, "say yes or no to whether this edge goes one way")
        }
        said => Ok(said.is_some_and(|(said, yes)| said == Some(yes))),
    };
    let has_ways_back = both_ways.is_some() || reverse_cost.is_some();
    let directed = has_ways_back || rows.iter().any(|row| is_one_way(row) == Ok(true));
    for row in rows {
        let (([from, to], cost), line) = (edge(row, columns, commas)?, row.line.number);
        let is_open = |at: Option<usize>| at.is_none_or(|at| !row.cell(at).starts_with('-'));
        let is_two_way = !is_one_way(row)? && is_open(both_ways.map(|both| both.1));
        let back = (directed && is_two_way).then(|| (to.clone(), from.clone()));
        if is_open(both_ways.map(|both| both.0)) {
            builder.edge(from, to, cost).map_err(|error| InputError::at(line, error))?;
        } else {
            _ = [from, to].map(|end| builder.vertex(end));
        }
        if let Some((from, to)) = back {
            let own = reverse_cost.map(|at| commas.real(row.cell(at), line)).transpose()?;
            builder.edge(from, to, own.or(cost)).map_err(|error| InputError::at(line, error))?;
        }
    }
    Ok((directed || way.is_some()).then_some(directed))
}

/// The rows in cells, and whether any ends with networkx's attributes. A cost among those becomes
/// the row's last cell.
fn split<'a>(text: &'a str, picker: &mut CostPicker) -> Parsed<(Vec<Row<'a>>, bool)> {
    let parts = |line: Line<'a>| match split_attributes(line.text) {
        Some((text, inside)) => (Line { text, ..line }, Some(inside)),
        None => (line, None),
    };
    let separator = Separator::of(cells::rows(text).map(|line| parts(line).0));
    let (mut rows, mut without_cost, mut any_cost) = (Vec::new(), Vec::new(), false);
    // A line that begins `#ai` is a row if another row ends at that name.
    let mut tags = HashSet::default();
    let may_have_tags = text.contains('#') || text.contains('%');
    let lines = cells::rows_and_tags(if may_have_tags { text } else { "" });
    for line in lines.filter(|line| line.text.contains(['#', '%'])) {
        let row = separator.split(line).unwrap_or_default();
        let is_name =
            |it: &&Cow<str>| separator != Separator::Space || it.contains(char::is_alphanumeric);
        tags.extend(row.iter().skip(1).filter(|it| cells::is_tagged(it)).filter(is_name).cloned());
    }
    let is_row = |line: &Line| {
        !cells::is_tagged(line.text)
            || separator.split(*line).is_ok_and(|it| it.len() > 1 && tags.contains(&it[0]))
    };
    for line in cells::rows_and_tags(text).filter(is_row) {
        let (ends, attributes) = parts(line);
        let mut cells = separator.split(ends)?;
        match attributes.map(|inside| picker.pick(&dictionary(inside), line.number)) {
            Some(Some(cost)) => {
                cells.push(Cow::Borrowed(cost));
                any_cost = true;
            }
            Some(None) => without_cost.push(rows.len()),
            None => {}
        }
        rows.push(Row { line, cells });
    }
    // All rows are to be as wide, so an empty cell stands for a cost that is not given.
    for &at in without_cost.iter().filter(|_| any_cost) {
        let cells = &mut rows[at].cells;
        cells.extend((cells.len() == 2).then_some(Cow::Borrowed("")));
    }
    Ok((rows, any_cost || !without_cost.is_empty()))
}

fn edge(row: &Row, columns: Columns, commas: Commas) -> Parsed<([Vertex; 2], Option<f64>)> {
    let (line, shown) = (row.line.number, || quote(&row.cells.join(" ")));
    if row.cells.len() > columns.width {
        let advice = "a name with a space or a comma needs quotes, and more columns need a header";
        bail!(line, "{} has {} cells, not {}; {advice}", shown(), row.cells.len(), columns.width);
    }
    let cell = |column: usize, what: &str| match row.cell(column) {
        "" => bail!(line, "{} has no {what}", shown()),
        cell => Ok(cell),
    };
    let (from, to) = (cell(columns.from, "first vertex")?, cell(columns.to, "second vertex")?);
    if has_arrow(from) || has_arrow(to) {
        bail!(line, "{} has an arrow; write `from to` or `from to cost`, or use DOT", shown());
    }
    if from.contains('(') && !from.contains(')') && to.contains(')') && !to.contains('(') {
        bail!(line, "{} is split inside brackets; a name with a comma needs quotes", shown());
    }
    let cost = match columns.cost.map(|column| cell(column, "cost")) {
        Some(Err(_)) if split_attributes(row.line.text).is_some() => None,
        Some(cell) => Some(commas.real(cell?, row.line.number)?),
        None => None,
    };
    Ok(([vertex(from), vertex(to)], cost))
}

/// It would pass for a vertex, or for a part of one's name.
fn has_arrow(cell: &str) -> bool {
    let is_stroke = |c| matches!(c, '-' | '–' | '—' | '=' | '<' | '>' | '←' | '→' | '↔');
    let has_whole_arrow = || ["->", "<-", " -- ", "→"].iter().any(|arrow| cell.contains(arrow));
    cell.contains(is_stroke) && (cell.chars().all(is_stroke) || has_whole_arrow())
}

/// The rows of a file, by what they are.
struct Layout<'r, 'a> {
    /// The titles.
    above: &'r [Row<'a>],
    header: Option<&'r Row<'a>>,
    /// The edges, of which there is at least one.
    rows: &'r [Row<'a>],
    /// How many cells most of them have.
    width: usize,
}

impl<'r, 'a> Layout<'r, 'a> {
    fn of(rows: &'r [Row<'a>], options: &Options) -> Parsed<Self> {
        let nothing = || InputError::new("there is no graph here");
        let usual = usual_row(rows).ok_or_else(nothing)?;
        // `source sink 5` is an edge, if its ends are on other rows too.
        let is_header = |&at: &usize| {
            let is_edge = || {
                rows[at].cells.iter().any(|cell| is_number(cell))
                    && names_vertex(&rows[at], &rows[at + 1..])
            };
            let cells = &rows[at].cells;
            Columns::are_named_in(&cells[..cells.len().min(usual.cells.len())]) && !is_edge()
        };
        let top = 0..rows.len().min(MAX_TITLES);
        let words =
            top.clone().take_while(|&at| is_words(&rows[at], usual, &rows[at + 1..])).count();
        let is_as_wide =
            |&at: &usize| rows[at].cells.len() == usual.cells.len() && !is_prose(&rows[at]);
        let has_ends = |&at: &usize| {
            let mut given = options.ends.iter().flatten().peekable();
            given.peek().is_some() && given.all(|name| column_of(&rows[at].cells, name).is_some())
        };
        let named = top.clone().find(has_ends).or(top.take(words + 1).find(is_header));
        let header = named.or(words.checked_sub(1).filter(is_as_wide));
        let (above, edges) = header.map_or((words, words), |at| (at, at + 1));
        if edges == rows.len() {
            return Err(nothing());
        }
        let header = header.map(|at| &rows[at]);
        Ok(Self { above: &rows[..above], header, rows: &rows[edges..], width: usual.cells.len() })
    }
}

/// A row of the commonest width below the top, where titles may be.
fn usual_row<'r, 'a>(rows: &'r [Row<'a>]) -> Option<&'r Row<'a>> {
    let mut counts: HashMap<usize, usize> = HashMap::default();
    let lower = &rows[rows.len() / 3..];
    lower.iter().for_each(|row| *counts.entry(row.cells.len()).or_default() += 1);
    // Of equally common ones, the last is taken.
    lower.iter().chain(rows.get(rows.len() * 2 / 3)).max_by_key(|row| counts[&row.cells.len()])
}

/// Whether a row begins with a name at which one of the rows below it ends.
fn names_vertex(row: &Row, below: &[Row]) -> bool {
    let is_vertex =
        |name| below.iter().any(|row| row.cells.iter().take(2).any(|cell| cell == name));
    // The first word of `A small graph` is no vertex.
    let is_wordy = row.cells.len() > 2
        && row.cells[1..].iter().all(|cell| cell.len() > 2 && !starts_as_number(cell));
    let is_name = |cell: &&Cow<str>| !is_number(cell) && (cell.len() > 1 || !is_wordy);
    row.cells.iter().take(2).filter(is_name).any(is_vertex)
}

/// Whether a row is a title or a header, and not an edge or an edge with a slip in it.
fn is_words(row: &Row, usual: &Row, below: &[Row]) -> bool {
    let is_unlike = if row.cells.len() == usual.cells.len() {
        let mut pairs = row.cells.iter().zip(&usual.cells);
        pairs.any(|(own, usual)| is_number(usual) && !starts_as_number(own))
            && !row.cells.iter().any(|cell| is_number(cell))
    } else {
        row.cells.first().is_none_or(|cell| !starts_as_number(cell))
    };
    // Among named vertices, two words over a column of numbers could be an edge.
    let could_be_edge = row.cells.len() == 2
        && usual.cells.len() == 2
        && !below.iter().all(|row| row.cells.iter().all(|cell| is_number(cell)));
    let has_cost = usual.cells.len() > 2 && is_number(row.cell(2));
    ((is_unlike && !could_be_edge) || (is_prose(row) && !has_cost)) && !names_vertex(row, below)
}

fn is_prose(row: &Row) -> bool {
    let is_common = |cell: &Cow<str>| PROSE.split(' ').any(|word| word.eq_ignore_ascii_case(cell));
    !row.line.text.contains(MARKS) && row.cells.iter().any(is_common)
}

/// Whether a title would be an edge of this graph but for a missing quote or separator.
fn could_be_edge(title: &Row, columns: Columns, builder: &GraphBuilder) -> bool {
    let mut names: Vec<&str> = text::fields(title.line.text).collect();
    if columns.cost.is_some() && names.pop_if(|last| is_number(last)).is_none() {
        return false;
    }
    let has = |name: &str| builder.has(&vertex(name));
    // A letter or a number is a vertex by chance, in a title such as `Homework 1`.
    let is_telling = |name: &str| name.len() > 2 && !is_number(name) && has(name);
    match names[..] {
        [.., from, to] if has(from) && has(to) => true,
        [from, to] if from.len() < 3 && !is_prose(title) => has(from) || has(to),
        [first, .., last] => is_telling(first) || is_telling(last),
        _ => false,
    }
}

/// Refuses rows such as `a-b 5`, `a,b 5` or `Ash,OH Elm 5`, which join up into paths only if they are
/// split into three.
fn refuse_mixed_separators(rows: &[Row]) -> Parsed<()> {
    let join_up = |edges: Option<Vec<(&str, &str)>>| {
        let (tails, heads): (HashSet<&str>, HashSet<&str>) = edges.into_iter().flatten().unzip();
        !tails.is_disjoint(&heads)
    };
    fn split<'a>(row: &'a str, marks: &str) -> Option<(&'a str, &'a str)> {
        let mut parts = row.split(|c| marks.contains(c)).filter(|part| !part.is_empty());
        let ends = parts.next().zip(parts.next());
        ends.filter(|_| parts.next().is_some_and(is_number) && parts.next().is_none())
    }
    let in_three = |marks| join_up(rows.iter().map(|row| split(row.line.text, marks)).collect());
    let in_two = || join_up(Some(rows.iter().map(|row| (row.cell(0), row.cell(1))).collect()));
    if (in_three(" \t;|,:-=") || in_three(" ")) && !in_two() {
        let advice =
            "use one separator and put quotes around names, or give the option `format: \"edges\"`";
        bail!(rows[0].line.number, "this could be two vertices and a cost, or two names\n{advice}");
    }
    Ok(())
}
