//! Mazes as people type them. `#` is a wall, so there are no comments; and a space is a cell, unless
//! the maze has another mark for open cells and its spaces only lay it out.

use super::legend::{BERKELEY, CS50, Legend, MAZE, Options};
use super::rows::Rows;
use crate::domains::grid::{Cell, Grid, Movement, Terrain};
use crate::formats::error::{InputError, Parsed, bail, quote};
use crate::formats::numbers;
use crate::formats::text::{Line, is_space};

/// What may stand between the cells of a table.
const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// What stands between the cells of a table, or around its rows.
fn is_separator(c: char) -> bool {
    DELIMITERS.contains(&c) || matches!(c, '[' | ']' | '(' | ')' | '"' | '\'')
}

/// Words, and not a row with a slip in it or one drawn with some other letter.
fn is_title(row: &str, legend: &Legend) -> bool {
    let mut strange = row.chars().filter(|&c| c.is_alphabetic() && !legend.lists(c));
    let drawn = row.chars().filter(|&c| c != ' ' && !c.is_alphabetic() && legend.lists(c));
    strange.clone().count() > drawn.count()
        && strange.next().is_some_and(|first| strange.any(|c| c != first))
}

/// Whether a title is written as people write words, which a row of terrain is not.
fn is_prose(title: &str) -> bool {
    let letters = || title.chars().filter(|c| c.is_alphabetic());
    let kinds = letters().collect::<std::collections::BTreeSet<_>>().len();
    let is_capitalised = letters().take(2).map(char::is_uppercase).eq([true, false]);
    (is_capitalised || title.trim().contains(' ')) && kinds > 3 && kinds * 2 > letters().count()
}

/// Berkeley's or CS50's legend if the text has its marks, and fits it best; else that of a typed maze.
fn legend_of(lines: &[Line], given: &Options) -> Legend<'static> {
    let marks = |legend: Legend<'static>| {
        let rows = lines.iter().skip_while(move |line| is_title(line.text, &legend.with(given)));
        rows.flat_map(|line| line.text.chars())
    };
    let strays = |legend: Legend<'static>| {
        let told = if given.walls.is_some() { legend } else { legend.with(given) };
        marks(legend).filter(|&c| !told.lists(c)).count()
    };
    let fits = |legend: Legend<'static>, signs: &str| {
        let is_nearest = || strays(legend) + usize::from(signs == "AB") <= strays(MAZE);
        let has = |sign| {
            lines.iter().any(|it| it.text.contains(sign)) && marks(legend).any(|c| c == sign)
        };
        signs.chars().all(has) && (strays(legend) == 0 || (given.walls.is_none() && is_nearest()))
    };
    if fits(BERKELEY, "P%") {
        BERKELEY
    } else if !fits(CS50, "AB") {
        MAZE
    } else if marks(CS50).all(|c| c != '.' && CS50.lists(c)) {
        Legend { movement: Movement::Straight, ..CS50 }
    } else {
        // Only its letters for the ends are CS50's.
        CS50
    }
}

/// The runs of marks in a row, between its spaces.
fn runs<'a>(row: &'a str, legend: &'a Legend) -> impl Iterator<Item = &'a str> {
    let is_gap = |c: char| is_space(c) || (is_separator(c) && !legend.lists(c));
    row.split(is_gap).filter(|run| !run.is_empty())
}

/// The digit that a program wrote as `1.0`, `1.` or `1.000e+00`.
fn digit(run: &str) -> Option<char> {
    let first = run.chars().next().filter(|_| run.as_bytes().get(1) == Some(&b'.'))?;
    (numbers::real(run)? == f64::from(first.to_digit(10)?)).then_some(first)
}

/// Whether something stands between the cells or around the rows, so that a space is no cell.
fn is_table(rows: &[&str], legend: &Legend) -> bool {
    let all = |holds: &dyn Fn(&str) -> bool| rows.iter().all(|row| holds(row));
    let count = |row: &str| runs(row, legend).count();
    let marks = |row: &str| runs(row, legend).map(|run| run.chars().count()).sum::<usize>();
    let width = rows.first().map_or(0, |row| marks(row));
    let has_layout_spaces = || {
        rows.iter().any(|row| row.contains(is_space))
            && rows.iter().any(|row| shows_open(row, legend))
            && all(&|row| marks(row) == width)
            && (all(&|row| count(row) == 1) || all(&|row| count(row) == width))
    };
    // Where any character may be a cell, a comma separates only if it stands between all of them.
    let is_delimited = |row: &str| {
        row.trim().contains(|c| DELIMITERS.contains(&c) && !legend.lists(c))
            && (!legend.allows_any()
                || count(row) == 1
                || runs(row, legend)
                    .all(|run| run.chars().count() == 1 || numbers::real(run).is_some()))
    };
    all(&is_delimited)
        || all(&|row| count(row) > 1 && runs(row, legend).all(|run| digit(run).is_some()))
        || has_layout_spaces()
}

/// Whether a row has a mark for an open cell, other than a space.
fn shows_open(row: &str, legend: &Legend) -> bool {
    let is_open = |c: char| {
        (legend.allows_any() || legend.lists(c))
            && legend.terrain(c) == Ok(Terrain::Land)
            && legend.end_of(c).is_none()
    };
    runs(row, legend).any(|run| run.contains(is_open))
}

/// Which of the places between a row's delimiters hold something.
fn filled_places(row: &str, legend: &Legend) -> Vec<bool> {
    // A comma may follow the bracket that closes a row.
    let inside = row.rsplit_once([']', ')']).map_or(row, |(inside, _)| inside);
    let delimiter = DELIMITERS.into_iter().find(|&c| inside.trim().contains(c) && !legend.lists(c));
    delimiter
        .iter()
        .flat_map(|&c| inside.split(c))
        .map(|cell| runs(cell, legend).next().is_some())
        .collect()
}

/// Empty cells only lay a table out if whole columns are empty, and open cells have their own mark.
fn refuse_empty_cells(rows: &[Line], legend: &Legend) -> Parsed<()> {
    let places = |row: &Line| filled_places(row.text, legend);
    let Some(first) = rows.iter().find(|row| places(row).contains(&false)) else { return Ok(()) };
    let filled = |row: &Line| places(row).into_iter().enumerate().filter(|place| place.1);
    if rows.iter().all(|row| filled(row).eq(filled(first)))
        && rows.iter().any(|row| shows_open(row.text, legend))
    {
        return Ok(());
    }
    bail!(
        first.number,
        "an empty cell could be open, or no cell at all\nwrite 0 or . in every open cell"
    )
}

/// The cells of a table's row.
fn table_cells(line: Line, legend: &Legend) -> Parsed<Vec<char>> {
    let runs: Vec<&str> = runs(line.text, legend).collect();
    let cell = |run: &&str| {
        let lone = run.chars().next().filter(|c| c.len_utf8() == run.len());
        let cause = || format!("{} is not a cell: each is one character", quote(run));
        lone.or_else(|| digit(run)).ok_or_else(|| InputError::at(line.number, cause()))
    };
    match runs[..] {
        [only] => Ok(only.chars().collect()),
        _ => runs.iter().map(cell).collect(),
    }
}

pub(super) fn parse<'a>(text: &str, given: &'a Options) -> Parsed<Rows<'a>> {
    let lines = text.split('\n').zip(1..).filter(|(row, _)| !row.is_empty());
    let mut lines: Vec<Line> = lines.map(|(text, number)| Line { number, text }).collect();
    let legend = legend_of(&lines, given);
    let (is_berkeley, is_cs50) =
        (legend.walls == BERKELEY.walls, legend.walls == CS50.walls && given.costs.is_none());
    let legend = legend.with(given);
    let length = |line: &Line| line.text.chars().count();
    let is_blank = |line: &Line| runs(line.text, &legend).next().is_none();
    let last = lines.iter().rfind(|line| !is_blank(line)).copied();
    let last_length = last.as_ref().map(length);
    let cells = |line: &Line| line.text.split(DELIMITERS).filter(|cell| !cell.is_empty()).count();
    // Letters with the shape of a row are terrain, unless they read as words.
    let is_unlike_a_row = |line: &Line| {
        let has_all_cells = cells(line) > 1 && last.as_ref().map(cells) == Some(cells(line));
        let is_as_long =
            Some(length(line)) == last_length && (legend.allows_any() || !is_prose(line.text));
        let end = line.text.rsplit(' ').next().unwrap_or_default();
        let is_row = end.len() > 1 && end.chars().all(|c| legend.lists(c) || is_separator(c));
        let ends_in_a_row = is_row && Some(end.chars().count()) == last_length;
        !(has_all_cells || is_as_long || ends_in_a_row)
    };
    let is_above = |line: &&Line| is_title(line.text, &legend) && is_unlike_a_row(line);
    lines.drain(..lines.iter().take_while(is_above).count());
    // Spaces beyond a wall that runs all the way down are no cells.
    let wall_at =
        |line: &Line| line.text.trim_end().strip_suffix(|c| legend.walls.contains(c)).map(str::len);
    let is_walled =
        lines.iter().all(|line| wall_at(line).is_some() && wall_at(line) == wall_at(&lines[0]));
    for line in lines.iter_mut().filter(|_| is_berkeley || is_walled) {
        line.text =
            if is_berkeley { line.text.trim_matches(is_space) } else { line.text.trim_end() };
    }
    let drawn = || lines.iter().filter(|line| !is_blank(line));
    let is_table = !is_berkeley
        && !is_cs50
        && is_table(&drawn().map(|line| line.text).collect::<Vec<_>>(), &legend);
    let longest = drawn().map(length).max().unwrap_or(0);
    // CS50's own reader takes a short row to go on in open cells, and editors strip those spaces.
    let is_padded = is_cs50 && longest * lines.len() <= 16 * text.len();
    let width = if is_padded { longest } else { drawn().next().map_or(0, length) };
    let solid: Vec<Line> = drawn().copied().collect();
    if is_table {
        refuse_empty_cells(&solid, &legend)?;
    }
    // A line of spaces is a row only if it is as long as one. At the top or the bottom, the maze must also be drawn with spaces.
    let has_spaces = drawn().any(|line| line.text.contains(' '))
        || !drawn().any(|line| shows_open(line.text, &legend));
    let inner = solid.first().map_or(0, |line| line.number)..last.map_or(0, |line| line.number);
    let is_row = |line: &&Line| {
        !is_blank(line)
            || (!is_table && length(line) == width && (has_spaces || inner.contains(&line.number)))
    };
    let mut rows = Rows::new(legend);
    for &line in lines.iter().filter(is_row) {
        if is_table {
            rows.add(line.number, table_cells(line, &legend)?.into_iter())?;
        } else {
            let is_cell =
                |&c: &char| c == '\t' || !is_separator(c) || legend.allows_any() || legend.lists(c);
            let padding =
                std::iter::repeat_n(' ', if is_padded { width - length(&line) } else { 0 });
            rows.add(line.number, line.text.chars().filter(is_cell).chain(padding))?;
        }
    }
    Ok(rows)
}

/// The grid as a maze, with `*` on the cells of a path, `~` for water, and terrain as it was typed.
pub(crate) fn draw(grid: &Grid, ends: [Option<Cell>; 2], path: &[Cell]) -> String {
    let mark = |cell: Cell| match grid.terrain(cell) {
        Terrain::Land => grid.priced(cell).map_or('.', |(mark, _)| mark),
        Terrain::Water => '~',
        Terrain::Wall => '#',
    };
    let mut marks: Vec<char> = grid.cells().map(mark).collect();
    let ends = ends.into_iter().zip(['S', 'G']).filter_map(|(cell, mark)| Some((cell?, mark)));
    for (cell, mark) in path.iter().map(|&cell| (cell, '*')).chain(ends) {
        marks[grid.index(cell)] = mark;
    }
    marks.chunks(grid.width()).map(String::from_iter).collect::<Vec<_>>().join("\n")
}
