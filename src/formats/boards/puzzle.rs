//! One board, or a start and a goal.

use std::collections::HashSet;

use super::goal::{Goal, puzzle_of};
use super::rows::{self, Row, board_of};
use crate::domains::tiles::{Board, Puzzle, Shape};
use crate::formats::error::{InputError, Parsed, bail, quote};
use crate::formats::framing;
use crate::formats::numbers;
use crate::formats::text::{self, Line};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Start,
    Goal,
}

/// The rows that follow one label, such as `Start:`, or that have no label.
#[derive(Debug, Default)]
struct Section {
    role: Option<Role>,
    rows: Vec<Row>,
}

/// A size that a line announces.
#[derive(Clone, Copy, Debug)]
struct Header {
    line: usize,
    rows: i64,
    cols: i64,
}

/// Two boards have no more rows than this, so more are not read.
const MAX_ROWS: usize = 40;

pub(crate) fn parse_board(text: &str) -> Parsed<Board> {
    let (header, sections) = read(text)?;
    let rows: Vec<Row> = sections.into_iter().flat_map(|section| section.rows).collect();
    sized(&rows, header)
}

/// `given` is the user's goal, for a file that has none.
pub(crate) fn parse_puzzle(text: &str, given: Option<Goal>) -> Parsed<Puzzle> {
    let text = framing::before_end_marker(text)?;
    puzzle_in(text, given).or_else(|error| {
        // A stray number above sound boards, such as a weight, is read as a row, and a later row is blamed.
        let first = text::lines(text).find(|line| !rows::is_title(line.text));
        let Some(Line { number, text: stray }) = first else { return Err(error) };
        let below = text.splitn(number + 1, '\n').nth(number).unwrap_or_default();
        if numbers::is_number(stray)
            && (2..6).contains(&stray.len())
            && puzzle_in(below, given).is_ok()
        {
            bail!(number, "{stray} is neither a row nor the size of the boards below; remove it");
        }
        Err(error)
    })
}

fn puzzle_in(text: &str, given: Option<Goal>) -> Parsed<Puzzle> {
    // A puzzle's JSON reads as labelled rows, once its two parts are on lines of their own.
    let mut text = text.to_owned();
    for key in ["\"start\"", "\"goal\""] {
        for comma in ["],", "], "] {
            text = text.replace(&format!("{comma}{key}"), &format!("]\n{key}"));
        }
    }
    let (header, mut sections) = read(&with_commented_labels(text))?;
    rows::blank_the_largest(sections.iter_mut().flat_map(|section| &mut section.rows));
    let (start, goal): (&[Row], &[Row]) = match &sections[..] {
        [] => bail!("there is no board here"),
        [only] if only.role == Some(Role::Goal) => {
            bail!(
                only.rows[0].line,
                "this is labelled as the goal, but no board is labelled Start:"
            );
        }
        [only] => only.rows.split_at(start_rows(&only.rows)?),
        [a, b] if a.role != Some(Role::Goal) && b.role == Some(Role::Goal) => (&a.rows, &b.rows),
        [a, b] if a.role == Some(Role::Goal) && b.role == Some(Role::Start) => (&b.rows, &a.rows),
        [.., last] => bail!(last.rows[0].line, "a puzzle has one start and one goal"),
    };
    let goal_line = goal.first().map_or(0, |row| row.line);
    let start = match header {
        Some(_) => sized(start, header)?,
        None => board_of(start, given.and_then(Goal::shape))?,
    };
    if goal.is_empty() {
        return puzzle_of(start, given).map_err(InputError::new);
    }
    let shape = start.shape();
    if goal.len() > 1 && goal.len() != shape.rows() && board_of(goal, None).is_err() {
        bail!(goal_line, "the start has {} rows, but the goal has {}", shape.rows(), goal.len());
    }
    let goal = board_of(goal, Some(shape))?;
    if given.is_some_and(|given| given.board(shape) != goal) {
        bail!(
            goal_line,
            "the file has a goal of its own here, and the option `goal` gives another"
        );
    }
    Puzzle::new(start, Some(goal)).map_err(|error| InputError::at(goal_line, error))
}

/// Turns comments such as `# goal` and `# start` into labels, if they put the goal first.
fn with_commented_labels(text: String) -> String {
    let role = |line: &str| split_label(line.trim().strip_prefix('#')?.trim()).0;
    if !text.lines().filter_map(role).eq([Role::Goal, Role::Start]) {
        return text;
    }
    text.lines()
        .flat_map(|line| [if role(line).is_some() { &line.trim()[1..] } else { line }, "\n"])
        .collect()
}

fn sized(rows: &[Row], header: Option<Header>) -> Parsed<Board> {
    let Some(Header { line, rows: height, cols: width }) = header else {
        return board_of(rows, None);
    };
    let shape = Shape::new(height as usize, width as usize).map_err(|e| InputError::at(line, e))?;
    let (found, wide) = (rows.len(), rows.first().map_or(0, |row| row.tiles.len()));
    let even = rows.iter().all(|row| row.tiles.len() == wide);
    if even && (found, wide) != (shape.rows(), shape.cols()) && (found, wide) != (1, shape.len()) {
        bail!(line, "this line announces a {shape} board, but the rows make {found}x{wide}");
    }
    board_of(rows, Some(shape))
}

/// How many of the rows belong to the start. Empty lines may be anywhere, so the tiles decide.
fn start_rows(rows: &[Row]) -> Parsed<usize> {
    let valid = |rows: &[Row]| board_of(rows, None).is_ok();
    if valid(rows) {
        return Ok(rows.len());
    }
    if let Some(k) = (1..rows.len()).find(|&k| valid(&rows[..k]) && valid(&rows[k..])) {
        return Ok(k);
    }
    // The input is wrong. Split it where the error that follows will make the most sense.
    let tiles: Vec<i64> = rows.iter().flat_map(|row| row.tiles.iter().copied()).collect();
    if rows.len() == 1 || tiles.iter().collect::<HashSet<_>>().len() * 4 > tiles.len() * 3 {
        return Ok(rows.len());
    }
    let gaps: Vec<usize> =
        (1..rows.len()).filter(|&k| rows[k].line > rows[k - 1].line + 1).collect();
    match (gaps.as_slice(), (1..rows.len()).find(|&k| valid(&rows[..k]))) {
        (_, Some(k)) | (&[k], None) => Ok(k),
        _ if rows.len().is_multiple_of(2) => Ok(rows.len() / 2),
        _ => bail!(
            rows[rows.len() - 1].line,
            "{} rows cannot be a start with a goal of the same size below it",
            rows.len()
        ),
    }
}

fn read(text: &str) -> Parsed<(Option<Header>, Vec<Section>)> {
    let mut header = None;
    let mut sections = vec![Section::default()];
    let mut count: usize = 0;
    let mut lines = text::lines(text).filter(|line| !rows::is_rule(line.text)).peekable();
    while let Some(line) = lines.next() {
        let (role, rest) = split_label(line.text);
        if role.is_some() {
            sections.push(Section { role, rows: Vec::new() });
        } else if count == 0 && header.is_none() {
            header = announced_size(line, lines.peek());
        }
        let is_header = header.is_some_and(|header| header.line == line.number);
        if is_header {
            continue;
        }
        if count == 0 && role.is_none() && rows::is_title(rest) {
            rows::pass_title(line)?;
            continue;
        }
        if count > 0 && role.is_none() && !text::fields(rest).any(rows::is_data) {
            bail!(line.number, "{} is neither a row nor a label such as Goal:", quote(rest));
        }
        let rows = rows::rows_on(rest, line.number)?;
        count += rows.len();
        if count > MAX_ROWS {
            bail!(
                line.number,
                "these are too many rows for a puzzle; load_puzzles reads one board a line"
            );
        }
        sections.last_mut().expect("there is always a section").rows.extend(rows);
    }
    if count > 0 && sections.last().is_some_and(|last| last.rows.is_empty()) {
        let line = text::lines(text).last().map_or(1, |line| line.number);
        bail!(line, "there is no board under this label");
    }
    sections.retain(|section| !section.rows.is_empty());
    Ok((header, sections))
}

/// Takes `Start:`, `Goal state`, `"goal": ` and the like off the front of a line.
fn split_label(text: &str) -> (Option<Role>, &str) {
    let end = text.find([':', '=']).map(|at| at + 1);
    let (label, rest) = match end {
        Some(end) => text.split_at(end),
        None if text.contains(|c: char| c.is_ascii_digit()) => return (None, text),
        None => (text, ""),
    };
    let label = label.to_lowercase();
    let has =
        |words: &[&str]| label.split(|c: char| !c.is_alphabetic()).any(|w| words.contains(&w));
    let is_start = has(&["start", "starting", "initial", "begin", "input"]);
    let is_goal = has(&["goal", "target", "final", "end", "desired"]);
    let is_wordy = text::fields(&label).count() > 3 && end.is_none();
    let is_sentence =
        is_wordy || (text::fields(rest).next().is_some() && rows::is_title(rest.trim()));
    match (is_start, is_goal) {
        (true, false) if !is_sentence => (Some(Role::Start), rest),
        (false, true) if !is_sentence => (Some(Role::Goal), rest),
        _ => (None, text),
    }
}

/// Reads a line such as `3`, `3 4` or `3x4` as the size, unless it could be a board's first row.
fn announced_size(line: Line, next: Option<&Line>) -> Option<Header> {
    let next_width = text::fields(next?.text).count();
    let fields: Vec<&str> = text::fields(line.text).collect();
    let (rows, cols) = match fields[..] {
        [both]
            if next_width > 1
                && (both.len() <= 2 || (both.len() <= 5 && both.contains(['x', 'X']))) =>
        {
            both.split_once(['x', 'X']).unwrap_or((both, both))
        }
        [side] if side.len() == 1 => (side, side),
        [rows, cols] if next_width > 2 || rows == cols => (rows, cols),
        _ => return None,
    };
    let side = |field: &str| numbers::whole(field).filter(|&n| n >= 0);
    Some(Header { line: line.number, rows: side(rows)?, cols: side(cols)? })
}
