//! The text report that the first assignment asks for.

use std::fmt::Write;

use crate::domains::tiles::Board;

/// What the report says about one search.
pub(crate) struct Block<'a> {
    pub(crate) algorithm: &'a str,
    pub(crate) heuristic: Option<&'a str>,
    /// The boards of the path, beginning with the start.
    pub(crate) boards: Vec<Board>,
    /// Why it found no solution.
    pub(crate) failure: Option<&'a str>,
}

/// Blocks with an empty line between them, and no newline after the last.
pub(crate) fn report(blocks: &[Block], per_row: usize) -> String {
    blocks.iter().map(|block| write_block(block, per_row)).collect::<Vec<_>>().join("\n\n")
}

fn write_block(block: &Block, per_row: usize) -> String {
    let heuristic = match block.heuristic {
        None => "none".to_owned(),
        Some(name) if name.ends_with(')') => name.to_owned(),
        Some(name) => format!("{name}()"),
    };
    let steps = block.boards.len() - 1;
    let algorithm = block.algorithm;
    let mut text = format!(
        "Algorithm: {algorithm}\nHeuristic function: {heuristic}\nNumber of steps: {steps}"
    );
    for boards in block.boards.chunks(per_row) {
        let _ = write!(text, "\n\n{}", side_by_side(boards));
    }
    if let Some(reason) = block.failure {
        let _ = write!(text, "\n\nUnable to find a solution\n{reason}");
    }
    text
}

fn side_by_side(boards: &[Board]) -> String {
    let grids: Vec<Vec<String>> = boards.iter().map(Board::lines).collect();
    let line = |row: usize| grids.iter().map(|grid| &*grid[row]).collect::<Vec<_>>().join("   ");
    (0..grids[0].len()).map(line).collect::<Vec<_>>().join("\n")
}
