//! A square of costs, with a row and a column for each vertex. Names may head either or both.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::cells::{self, MAX_TITLES, Row, Separator, lone_count};
use super::columns::Columns;
use super::draft::{Arcs, Draft, vertex};
use crate::domains::graph::{GraphBuilder, Vertex};
use crate::formats::error::{InputError, Parsed, bail, quote};
use crate::formats::framing;
use crate::formats::numbers::{self, Commas};
use crate::formats::text::{self, Line};

/// Whether an entry says that there is no edge, other than by being 0.
pub(crate) fn is_absent(cell: &str) -> bool {
    let words = ["", "-1", "-1.0", "-", "–", "—", "∞", "inf", "+inf", "infinity", "nan"];
    words.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

fn is_entry(cell: &str) -> bool {
    is_absent(cell) || numbers::is_number(cell)
}

fn is_no_edge(cell: &str) -> bool {
    is_absent(cell) || numbers::real(&cell.replace(',', ".")) == Some(0.0)
}

/// A file's rows, by what they are. Whether they make a square has not been checked.
pub(crate) struct Matrix<'a> {
    titles: Vec<Line<'a>>,
    /// The number of vertices, if a line above gives it.
    count: Option<(usize, usize)>,
    /// The names above the columns.
    header: Option<Row<'a>>,
    /// Whether each row begins with its name.
    has_labels: bool,
    rows: Vec<Row<'a>>,
}

impl<'a> Matrix<'a> {
    pub(crate) fn of(text: &'a str) -> Parsed<Self> {
        let separator = separator(text);
        let mut rows = separator.split_rows(text)?;
        rows.iter_mut().for_each(|row| tidy(row, separator));
        rows.retain(|row| !row.cells.is_empty());
        let entries = |row: &Row| {
            row.cells.iter().skip(1).filter(|cell| !cell.is_empty() && is_entry(cell)).count()
        };
        let Some(last) = rows.last() else { bail!("there is no matrix here") };
        let is_title = |row: &&Row| {
            let is_words = entries(row) * 2 < row.cells.len().max(2) - 1;
            // Above named rows, one entry too few is a slip.
            let is_short = entries(row) + 2 * usize::from(!is_entry(label(last))) <= entries(last);
            let is_short = is_short && separator == Separator::Space && label(row).len() > 1;
            let is_text = !is_entry(label(row)) || (label(row).is_empty() && entries(row) == 0);
            lone_count(row.line).is_some() || ((is_words || is_short) && is_text)
        };
        let mut above =
            rows.iter().take(MAX_TITLES.min(rows.len() - 1)).take_while(is_title).count();
        // A named row may have no entries at all. The row of the columns' names is the last above it.
        let has_name = |row: &Row, of: &Row| {
            !is_entry(label(of)) && row.cells.iter().any(|cell| cell == label(of))
        };
        above = (0..above)
            .find(|&at| has_name(&rows[at], &rows[at + 1]) && has_name(&rows[at], last))
            .map_or(above, |at| at + 1);
        if separator == Separator::Space {
            join_names(&mut rows, above);
        }
        let mut above: Vec<Row> = rows.drain(..above).collect();
        // Numbers above the columns are known by their standing before the rows too, or by counting off.
        let is_header = |first: &Row| {
            let n = rows.len() - 1;
            heads_columns(first, &rows[1..])
                || (n > 3 && first.cells.len() == n && counts_off(&first.cells))
        };
        above.extend(rows.first().is_some_and(is_header).then(|| rows.remove(0)));
        let n = rows.len();
        let is_header = |row: &mut Row| {
            let is_as_wide = rows.iter().any(|below| below.cells.len() + 1 >= row.cells.len());
            lone_count(row.line).is_none() && is_as_wide && (n..=n + 1).contains(&row.cells.len())
        };
        let mut header = above.pop_if(is_header);
        let is_label = |row: &Row| row.cells.first().is_some_and(|cell| !is_entry(cell));
        let has_labels = header.as_ref().is_some_and(|header| heads_columns(header, &rows))
            || rows.iter().filter(|row| is_label(row)).count() * 2 > n;
        header.iter_mut().for_each(|header| _ = header.cells.drain(..header.cells.len() - n));
        // Words above named rows are a title, unless they are those names.
        let names_none =
            |header: &Row| !rows.iter().any(|row| header.cells.iter().any(|it| it == label(row)));
        above.extend(header.take_if(|header| has_labels && names_none(header)));
        let width = n + usize::from(has_labels);
        for row in rows.iter_mut().filter(|row| row.cells.len() < width) {
            // A spreadsheet leaves a cell empty where there is no edge.
            if matches!(separator, Separator::Mark(_)) {
                row.cells = separator.split_all(row.line)?;
                tidy(row, separator);
                row.cells.truncate(width);
            }
        }
        let count = above.pop_if(|row| lone_count(row.line).is_some());
        let count = count.and_then(|row| Some((lone_count(row.line)?, row.line.number)));
        let titles = above.iter().map(|row| row.line).collect();
        Ok(Self { titles, count, header, has_labels, rows })
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn line(&self, row: usize) -> usize {
        self.rows[row].line.number
    }

    pub(crate) fn entries(&self, row: usize) -> &[Cow<'a, str>] {
        self.rows[row].cells.get(usize::from(self.has_labels)..).unwrap_or_default()
    }

    pub(crate) fn all_entries(&self) -> impl Iterator<Item = &str> {
        (0..self.rows.len()).flat_map(|row| self.entries(row)).map(|cell| &**cell)
    }

    fn fits(&self, row: usize) -> bool {
        self.entries(row).len() == self.len() && self.entries(row).iter().all(|cell| is_entry(cell))
    }

    /// Whether it is a square of entries, or would be but for a slip in a few rows of many.
    fn is_square(&self) -> bool {
        let n = self.len();
        let is_sure = n > 3 || (n == 3 && self.has_labels && self.header.is_some());
        n > 1 && (0..n).filter(|&row| self.fits(row)).count() + 2 * usize::from(is_sure) >= n
    }

    /// Whether the entries are as a graph's mostly are: with no loops, or all 0 or 1.
    fn is_like_a_graph(&self) -> bool {
        (0..self.len()).all(|v| !self.fits(v) || is_no_edge(&self.entries(v)[v]))
            || self.all_entries().all(|cell| is_no_edge(cell) || numbers::whole(cell) == Some(1))
    }

    fn is_symmetric(&self) -> bool {
        (0..self.len()).all(|a| (0..a).all(|b| self.entries(a).get(b) == self.entries(b).get(a)))
    }

    /// Where spaces line up the columns, an empty diagonal leaves every row one entry short.
    pub(crate) fn with_diagonal(text: &'a str) -> Parsed<Self> {
        let mut matrix = Self::of(text)?;
        if (0..matrix.len()).any(|row| matrix.entries(row).len() + 1 != matrix.len()) {
            return Ok(matrix);
        }
        for (row, at) in matrix.rows.iter_mut().zip(usize::from(matrix.has_labels)..) {
            row.cells.insert(at.min(row.cells.len()), "".into());
        }
        let is_named = matrix.has_labels && matrix.header.is_some();
        if is_named || matrix.is_symmetric() { Ok(matrix) } else { Self::of(text) }
    }

    /// Checks that it is a square with a row for each column, and gives the number of that row.
    pub(crate) fn checked_columns(&self) -> Parsed<Vec<usize>> {
        let n = self.len();
        if let Some((said, line)) = self.count.filter(|&(said, _)| said != n) {
            return Err(InputError::miscount(line, "rows", said, n));
        }
        self.titles.iter().try_for_each(|&title| framing::pass_title(title, n.max(2)))?;
        let mut row_of = HashMap::default();
        for (at, vertex) in self.vertices().into_iter().enumerate() {
            let found = self.entries(at).len();
            if self.has_labels && label(&self.rows[at]).is_empty() {
                bail!(self.line(at), "this row has no name, though others have");
            } else if found != n {
                bail!(
                    self.line(at),
                    "this row has {found} entries, but a matrix of {n} rows needs {n}"
                );
            }
            if row_of.insert(vertex.clone(), at).is_some() {
                bail!(self.line(at), "this is a second row for {vertex}");
            }
        }
        let last = label(&self.rows[n - 1]);
        if framing::is_summary(last) {
            let advice = "remove it and its column, or give it another name";
            bail!(
                self.line(n - 1),
                "{} could be a place, or sum up the other rows\n{advice}",
                quote(last)
            );
        }
        let Some(Row { line, cells }) = &self.header else { return Ok((0..n).collect()) };
        let is_hollow = (0..n).all(|v| self.entries(v)[v].is_empty());
        if self.has_labels && is_hollow && line.text.starts_with(cells::MARKS) && cells[0] == "1" {
            let advice = "put a word in the empty corner if they are names, and 0 if not";
            bail!(
                line.number,
                "these numbers could name the columns, or be the first row\n{advice}"
            );
        }
        let row = |name: &Cow<str>| match row_of.remove(&vertex(name)) {
            Some(row) => Ok(row),
            None => bail!(line.number, "there is a column for {}, but no row", quote(name)),
        };
        cells.iter().map(row).collect()
    }

    /// Whether it cannot be an edge list, as three rows of three numbers can.
    fn is_unlike_edges(&self) -> bool {
        self.rows.len() + usize::from(self.has_labels) > 3
            || self.count.is_some_and(|(count, _)| count == self.rows.len())
            || self.all_entries().any(is_absent)
    }

    /// The vertex of each row. Without names they are numbered from 0.
    fn vertices(&self) -> Vec<Vertex> {
        match &self.header {
            _ if self.has_labels => self.rows.iter().map(|row| vertex(label(row))).collect(),
            Some(header) => header.cells.iter().map(|name| vertex(name)).collect(),
            None => (0..self.rows.len() as i64).map(Vertex::Number).collect(),
        }
    }
}

/// Takes off the brackets and bars that stand around a row of entries.
fn tidy(row: &mut Row, separator: Separator) {
    row.cells.retain(|cell| !["[", "]", "{", "}", "};"].contains(&&**cell));
    let is_boxed = separator == Separator::Mark('|') && row.line.text.trim().starts_with('|');
    row.cells
        .drain(..usize::from(is_boxed && row.line.text.trim().ends_with('|')).min(row.cells.len()));
    for cell in row.cells.iter_mut().filter(|cell| cell.contains(['[', ']', '{', '}'])) {
        let bare = cell.trim_matches(['[', ']', '{', '}', ' ']);
        *cell = if is_entry(bare) { bare } else { &**cell }.to_owned().into();
    }
}

/// Joins the words of a name such as `New Ross`, before its row and above its column.
fn join_names(rows: &mut [Row], above: usize) {
    let (above, rows) = rows.split_at_mut(above);
    for row in rows {
        let Some(length @ 2..) = row.cells.iter().position(|cell| is_entry(cell)) else { continue };
        let words = row.cells[..length].to_vec();
        for cells in above.last_mut().into_iter().chain([row]).map(|row| &mut row.cells) {
            if let Some(at) = cells.windows(length).position(|run| run == words) {
                cells.splice(at..at + length, [words.join(" ").into()]);
            }
        }
    }
}

fn label<'r>(row: &'r Row) -> &'r str {
    row.cells.first().map_or("", |cell| cell.trim_end_matches(':'))
}

/// As in an edge list, but the commas in `0 2,5 9` are decimal marks.
fn separator(text: &str) -> Separator {
    let is_spaced = |row: Line| {
        let cells = Separator::Space.split(row).unwrap_or_default();
        cells.len() > 2 && cells[1..].iter().all(|cell| is_entry(cell) && !cell.ends_with(','))
    };
    let separator = Separator::of(cells::rows(text));
    let could_be_spaces = matches!(separator, Separator::Mark(',') | Separator::Gap);
    if could_be_spaces && cells::rows(text).last().is_some_and(is_spaced) {
        Separator::Space
    } else {
        separator
    }
}

/// Whether a row lists the names with which the rows below it begin, perhaps after a corner.
fn heads_columns(row: &Row, below: &[Row]) -> bool {
    let n = below.len();
    let (corner, names) = match &row.cells[..] {
        names if names.len() == n && below.iter().all(|row| row.cells.len() > n) => (None, names),
        [corner, names @ ..] if names.len() == n && !numbers::is_number(corner) => {
            (Some(corner), names)
        }
        _ => return false,
    };
    // Three cities with an empty diagonal are no matrix of two.
    let is_hollow = || below[0].cells.get(1).is_some_and(|cell| cell.is_empty());
    if n < 2 || (n == 2 && names[0] == "1" && is_hollow()) {
        return false;
    }
    if !names.iter().any(|name| is_entry(name)) {
        return below.iter().all(|row| !is_entry(label(row)))
            && below.iter().any(|row| names.iter().any(|name| name == label(row)));
    }
    // The first row of a symmetric matrix is its first column too. Its corner is then an entry like
    // the rest of the diagonal, and its numbers are costs, which do not count off.
    let is_corner = corner.is_none_or(|corner| below[0].cells.get(1) != Some(corner));
    let are_ids = names.iter().all(|name| !is_entry(name) || numbers::whole(name).is_some());
    let labels: HashSet<&str> = below.iter().map(label).collect();
    let is_listed = labels.len() == n && labels == names.iter().map(|name| &**name).collect();
    is_listed && (counts_off(names) || (are_ids && is_corner))
}

/// Whether cells are the whole numbers in order, from 0 or 1.
fn counts_off(cells: &[Cow<str>]) -> bool {
    let counts_from =
        |first: usize| cells.iter().zip(first..).all(|(cell, n)| numbers::count(cell) == Some(n));
    counts_from(0) || counts_from(1)
}

/// The matrix, if the text is a square of entries. A long edge list is not split to find that out.
fn square(text: &str) -> Option<Matrix<'_>> {
    let cells = |row: Line| text::fields(row.text).count() + row.text.matches(cells::MARKS).count();
    let widest = cells::rows(text).take(MAX_TITLES + 2).map(cells).max()?;
    cells::rows(text).nth(widest + MAX_TITLES + 1).is_none().then_some(())?;
    let matrix = Matrix::of(text).ok().filter(Matrix::is_square)?;
    let above = matrix.header.as_ref().filter(|_| !matrix.has_labels).map(|header| header.line);
    let names_columns =
        |line| separator(text).split(line).is_ok_and(|it| Columns::are_named_in(&it));
    let is_edge_list = above.into_iter().chain(matrix.titles.last().copied()).any(names_columns);
    // Two counts are those of an edge list's vertices and edges.
    let has_two_counts = matrix.titles.iter().any(|&title| lone_count(title).is_some());
    (!is_edge_list && !has_two_counts).then_some(matrix)
}

pub(super) fn has_signs(text: &str) -> bool {
    square(text).is_some_and(|matrix| {
        (matrix.has_labels && matrix.header.is_some())
            || (matrix.is_unlike_edges() && (matrix.is_like_a_graph() || matrix.is_symmetric()))
    })
}

/// For a text that can be read as an edge list.
pub(super) fn refuse_if_alike(text: &str) -> Parsed<()> {
    let Some(matrix) = square(text).filter(Matrix::is_like_a_graph) else { return Ok(()) };
    let advice = r#"give the option `format: "edges"` or `format: "matrix"`"#;
    bail!(matrix.line(0), "these rows could be edges, or a matrix\n{advice}")
}

/// For a text that did not load: the cause, if it is a matrix with totals on one side only.
pub(super) fn lone_totals(text: &str) -> Option<InputError> {
    let last_word =
        |line: Line<'_>| text::fields(line.text).last().is_some_and(framing::is_summary);
    let first_word = |line: &Line| text::fields(line.text).next().is_some_and(framing::is_summary);
    let column = cells::rows(text).take(MAX_TITLES).find(|&line| last_word(line));
    let (line, what) = match (column, cells::rows(text).last().filter(first_word)) {
        (Some(header), None) => (header, "column"),
        (None, Some(row)) => (row, "row"),
        _ => return None,
    };
    Some(InputError::at(line.number, format!("remove this {what} of totals")))
}

/// A symmetric matrix is undirected, unless `directed` says otherwise.
pub(super) fn parse(text: &str, directed: Option<bool>) -> Parsed<Draft> {
    let matrix = Matrix::of(text)?;
    let (columns, vertices) = (matrix.checked_columns()?, matrix.vertices());
    let edges = edges(&matrix, &columns)?;
    let costs: HashMap<[usize; 2], f64> = edges.iter().copied().collect();
    let is_symmetric = costs.iter().all(|(&[a, b], cost)| costs.get(&[b, a]) == Some(cost));
    let (n, upper) = (matrix.len(), costs.keys().filter(|[a, b]| a < b).count());
    let is_triangle = n > 2 && costs.len() == n * (n - 1) / 2 && [0, costs.len()].contains(&upper);
    if is_triangle && directed.is_none() {
        let advice = "give the option `directed: true` or `directed: false`";
        bail!("only one triangle is full, so edges could go one way or both\n{advice}");
    }
    let mut builder = GraphBuilder::default();
    vertices.iter().for_each(|vertex| _ = builder.vertex(vertex.clone()));
    let mut arcs = Arcs::new(builder, directed.unwrap_or(!is_symmetric));
    for (ends, cost) in edges {
        arcs.add(ends.map(|end| vertices[end].clone()), Some(cost), matrix.line(ends[0]))?;
    }
    Ok(arcs.finish())
}

/// The ends and the cost of each entry that is an edge.
fn edges(matrix: &Matrix, columns: &[usize]) -> Parsed<Vec<([usize; 2], f64)>> {
    let commas = Commas::in_fields(matrix.all_entries());
    let (mut edges, mut first_zero, mut mark) = (Vec::new(), None, None);
    for from in 0..matrix.len() {
        let line = matrix.line(from);
        for (cell, &to) in matrix.entries(from).iter().zip(columns) {
            match (!is_absent(cell)).then(|| commas.real(cell, line)).transpose()? {
                None | Some(0.0) if from == to => {}
                None if matches!(&**cell, "" | "nan" | "NaN") => {}
                None | Some(-1.0) => mark = Some(cell),
                Some(0.0) => first_zero = first_zero.or(Some(line)),
                Some(..0.0) => bail!(line, "{} is no cost; for no edge, write 0", quote(cell)),
                Some(cost) => edges.push(([from, to], cost)),
            }
        }
    }
    let Some((line, mark)) = first_zero.zip(mark) else { return Ok(edges) };
    let advice = "wherever there is no edge; one that costs 0 needs an edge list";
    bail!(line, "beside {mark}, a 0 could be no edge, or a free one\nwrite {mark} {advice}")
}
