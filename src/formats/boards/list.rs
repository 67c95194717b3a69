//! Many puzzles, one board a line.

use super::rows::{self, Row, board_of};
use crate::domains::tiles::{Board, Puzzle, Shape};
use crate::formats::error::{InputError, Parsed};
use crate::formats::text::{self, Line};

/// Each line may begin with its own number. The goal, if given, fixes the shape.
pub(crate) fn parse_list(text: &str, goal: Option<Board>) -> Parsed<Vec<Puzzle>> {
    let lines = text::lines(text).filter(|line| !rows::is_rule(line.text));
    let mut lines = lines.skip_while(|line| rows::is_title(line.text)).peekable();
    let count = |line: &Line| line.text.parse::<usize>().ok().filter(|_| line.text.len() < 4);
    let header = lines.next_if(|line| count(line).is_some());
    let puzzles: Vec<Puzzle> = lines
        .map(|line| {
            let start = board_on(line, goal.map(|goal| goal.shape()))?;
            Puzzle::new(start, goal).map_err(|error| InputError::at(line.number, error))
        })
        .collect::<Parsed<_>>()?;
    if let Some(header) = header.filter(|header| count(header) != Some(puzzles.len())) {
        let cause =
            format!("this line announces {} boards, but there are {}", header.text, puzzles.len());
        return Err(InputError::at(header.number, cause));
    }
    if puzzles.is_empty() { Err(InputError::new("there are no boards here")) } else { Ok(puzzles) }
}

fn board_on(line: Line, shape: Option<Shape>) -> Parsed<Board> {
    let read = |text: &str| -> Parsed<Vec<Row>> { rows::rows_on(text, line.number) };
    let rest = without_number(line.text);
    let fits = |len: usize| shape.map_or(Shape::square(len).is_ok(), |shape| shape.len() == len);
    let is_even = |rows: &Vec<Row>| match &rows[..] {
        [flat] => fits(flat.tiles.len()),
        _ => rows.iter().all(|row| row.tiles.len() == rows[0].tiles.len()),
    };
    let rows = match (read(line.text), rest.map(read)) {
        (Ok(whole), _) if is_even(&whole) => whole,
        (_, Some(Ok(rest))) if is_even(&rest) => rest,
        (_, Some(Err(error))) => return Err(error),
        (whole, _) => whole?,
    };
    board_of(&rows, shape)
}

/// The line after a leading `12`, `12.`, `12:` or `12)`.
fn without_number(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(['"', '[', '(']);
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    (rest.len() < text.len()).then(|| rest.strip_prefix(['.', ':', ')']).unwrap_or(rest))
}
