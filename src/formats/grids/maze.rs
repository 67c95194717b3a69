//! Mazes as people type them. `#` is a wall, so there are no comments; and a space is a cell, unless
//! the maze has another mark for open cells and its spaces only lay it out.

use super::rows::Rows;
use crate::domains::grid::{Cell, Grid, Terrain};
use crate::formats::error::Parsed;
use crate::formats::text::is_space;

fn terrain(mark: char) -> Option<Terrain> {
    match mark {
        '#' | '@' | '%' | '1' => Some(Terrain::Wall),
        '.' | '0' | ' ' | '\u{a0}' | 'S' | 's' | 'G' | 'g' => Some(Terrain::Land),
        _ => None,
    }
}

/// What stands between the cells of a table, or around its rows.
fn is_separator(c: char) -> bool {
    matches!(c, ',' | ';' | '\t' | '[' | ']' | '(' | ')' | '"' | '\'')
}

/// Words, and not a row with a slip in it or one drawn with some other letter.
fn is_title(row: &str) -> bool {
    let mut strange = row.chars().filter(|&c| c.is_alphabetic() && terrain(c).is_none());
    let drawn = row.chars().filter(|&c| c != ' ' && !c.is_alphabetic() && terrain(c).is_some());
    strange.clone().count() > drawn.count()
        && strange.next().is_some_and(|first| strange.any(|c| c != first))
}

/// The runs of marks in a row, between its spaces.
fn runs(row: &str) -> impl Iterator<Item = &str> {
    row.split(|c| is_space(c) || is_separator(c)).filter(|run| !run.is_empty())
}

/// Whether the spaces are around the rows, or between all their cells, as in `0 1 0`.
fn has_layout_spaces<'a>(rows: impl Iterator<Item = &'a str> + Clone) -> bool {
    let all = |holds: &dyn Fn(&str) -> bool| rows.clone().all(holds);
    let marks = |row: &str| runs(row).map(|run| run.chars().count()).sum::<usize>();
    let width = rows.clone().next().map_or(0, marks);
    rows.clone().any(|row| row.contains(['.', '0']))
        && rows.clone().any(|row| row.contains(is_space))
        && all(&|row| marks(row) == width)
        && (all(&|row| runs(row).count() == 1) || all(&|row| runs(row).count() == width))
}

pub(super) fn parse(text: &str, diagonals: bool) -> Parsed<Grid> {
    let lines = text.split('\n').zip(1..).filter(|(row, _)| !row.is_empty());
    let mut lines: Vec<(&str, usize)> = lines.skip_while(|(row, _)| is_title(row)).collect();
    let is_blank = |row: &str| row.chars().all(|c| is_space(c) || is_separator(c));
    let drawn = lines.iter().map(|line| line.0).filter(|row| !is_blank(row));
    let width = drawn.clone().next().map(|row| row.chars().count());
    let is_table =
        drawn.clone().all(|row| row.trim().contains([',', ';', '\t'])) || has_layout_spaces(drawn);
    // A line of spaces is a row only if it is as long as one.
    lines.retain(|(row, _)| !is_blank(row) || (!is_table && Some(row.chars().count()) == width));

    let (mut rows, mut start, mut goal) = (Rows::default(), None, None);
    let mut read = |mark: char, cell: Cell| match mark.to_ascii_uppercase() {
        'S' if start.replace(cell).is_some() => Err("there is a second start, S".to_owned()),
        'G' if goal.replace(cell).is_some() => Err("there is a second goal, G".to_owned()),
        _ => terrain(mark).ok_or_else(|| {
            format!(
                "{mark:?} means nothing in a maze: walls are # @ % 1, open cells are . 0 or a \
                 space, and S and G are the start and the goal"
            )
        }),
    };
    for (row, line) in lines {
        let is_cell = |&c: &char| match c {
            '\t' => !is_table,
            _ => !(is_separator(c) || (is_table && is_space(c))),
        };
        rows.add(line, row.chars().filter(is_cell), &mut read)?;
    }
    let mut grid = rows.into_grid(diagonals)?;
    (grid.start, grid.goal) = (start, goal);
    Ok(grid)
}

/// The grid as a maze, with `*` on the cells of a path and `~` for water.
pub(crate) fn draw(grid: &Grid, ends: [Option<Cell>; 2], path: &[Cell]) -> String {
    let cells = (0..grid.height()).flat_map(|y| (0..grid.width()).map(move |x| (x, y)));
    let mark = |(x, y): (usize, usize)| match grid.terrain(Cell { x: x as u16, y: y as u16 }) {
        Terrain::Land => b'.',
        Terrain::Water => b'~',
        Terrain::Wall => b'#',
    };
    let mut marks: Vec<u8> = cells.map(mark).collect();
    let ends = ends.into_iter().zip(*b"SG").filter_map(|(cell, mark)| Some((cell?, mark)));
    for (cell, mark) in path.iter().map(|&cell| (cell, b'*')).chain(ends) {
        marks[grid.index(cell)] = mark;
    }
    marks.chunks(grid.width()).map(String::from_utf8_lossy).collect::<Vec<_>>().join("\n")
}
