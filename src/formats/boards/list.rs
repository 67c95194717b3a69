//! Many puzzles, one board a line.

use super::goal::{Goal, puzzle_of};
use super::rows::{self, Row, board_of};
use crate::domains::tiles::{Puzzle, Shape};
use crate::formats::error::{InputError, Parsed, bail};
use crate::formats::framing;
use crate::formats::text::{self, Line};

/// Each line may begin with its own number. The goal, if given, fixes the shape.
pub(crate) fn parse_list(text: &str, goal: Option<Goal>) -> Parsed<Vec<Puzzle>> {
    let text = framing::before_end_marker(text)?;
    let lines = text::lines(text).filter(|line| !rows::is_rule(line.text));
    lines.clone().take_while(|line| rows::is_title(line.text)).try_for_each(rows::pass_title)?;
    let mut lines = lines.skip_while(|line| rows::is_title(line.text)).peekable();
    let count = |line: &Line| line.text.parse::<usize>().ok().filter(|_| line.text.len() < 4);
    let header = lines.next_if(|line| count(line).is_some());
    let shape = goal.and_then(Goal::shape);
    // The largest number is the blank only if no line has another.
    let has_blank = |line: Line| {
        tiles_on(line, shape).is_ok_and(|rows| rows.iter().any(|row| row.tiles.contains(&0)))
    };
    let is_largest_blank = !lines.clone().any(has_blank);
    let puzzle = |line: Line| {
        let mut rows = tiles_on(line, shape)?;
        if is_largest_blank {
            rows::blank_the_largest(rows.iter_mut());
        }
        puzzle_of(board_of(&rows, shape)?, goal).map_err(|error| InputError::at(line.number, error))
    };
    let puzzles: Vec<Puzzle> = lines.map(puzzle).collect::<Parsed<_>>()?;
    if let Some(header) = header.filter(|header| count(header) != Some(puzzles.len())) {
        bail!(
            header.number,
            "this line announces {} boards, but there are {}",
            header.text,
            puzzles.len()
        );
    }
    if puzzles.is_empty() { bail!("there are no boards here") } else { Ok(puzzles) }
}

/// The rows of the board on a line.
fn tiles_on(line: Line, shape: Option<Shape>) -> Parsed<Vec<Row>> {
    let read = |text: &str| -> Parsed<Vec<Row>> { rows::rows_on(text, line.number) };
    let rest = without_number(line.text);
    let fits = |len: usize| shape.map_or(Shape::square(len).is_ok(), |shape| shape.len() == len);
    let is_even = |rows: &Vec<Row>| match &rows[..] {
        [flat] => fits(flat.tiles.len()),
        _ => rows.iter().all(|row| row.tiles.len() == rows[0].tiles.len()),
    };
    match (read(line.text), rest.map(read)) {
        (Ok(whole), _) if is_even(&whole) => Ok(whole),
        (_, Some(Ok(rest))) if is_even(&rest) => Ok(rest),
        (_, Some(Err(error))) => Err(error),
        (whole, _) => whole,
    }
}

/// The line after a leading `12`, `12.`, `12:` or `12)`.
fn without_number(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(['"', '[', '(']);
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    (rest.len() < text.len()).then(|| rest.strip_prefix(['.', ':', ')']).unwrap_or(rest))
}
