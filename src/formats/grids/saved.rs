//! Our own layout, for a grid that has more than a maze can show: a line of JSON, then the rows.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::legend::{Legend, MAZE, MOVING_AI, Options};
use super::rows::Rows;
use crate::domains::grid::{Grid, Movement, Terrain};
use crate::formats::error::{Parsed, bail};
use crate::formats::json::{self, number};

const VERSION: u64 = 1;

pub(super) fn has_header(text: &str) -> bool {
    text.trim_start().starts_with("{\"heurpad_format\"")
}

pub(crate) fn write(grid: &Grid) -> String {
    let marks: Vec<char> = grid.marks().chars().collect();
    let typed = |terrain| {
        let all = grid.cells().zip(&marks).filter(|(cell, _)| grid.terrain(*cell) == terrain);
        String::from_iter(all.map(|(_, mark)| mark).collect::<BTreeSet<_>>())
    };
    let [start, goal] = [grid.start, grid.goal].map(|end| end.map(|cell| [cell.x, cell.y]));
    let costs: Value = grid.prices().iter().map(|&(mark, cost)| (mark, number(cost))).collect();
    let header = json!({
        "heurpad_format": VERSION, "diagonals": grid.has_diagonals(), "cut_corners": grid.cuts_corners(),
        "walls": typed(Terrain::Wall), "water": typed(Terrain::Water), "costs": costs, "start": start, "goal": goal,
    });
    let rows: Vec<String> = marks.chunks(grid.width()).map(String::from_iter).collect();
    format!("{header}\n{}\n", rows.join("\n"))
}

pub(super) fn parse(text: &str, given: &Options) -> Parsed<Grid> {
    let mut lines = text.split('\n').zip(1..).filter(|(line, _)| !line.is_empty());
    let (header, line) = lines.next().unwrap_or_default();
    let header = json::parse(header)?;
    if header["heurpad_format"] != VERSION {
        bail!(line, "a newer heurpad saved this grid; upgrade to read it");
    }
    let amount = |cost: &Value| cost.as_f64().filter(|cost| (0.0..1e15).contains(cost));
    let costs = header["costs"].as_object().into_iter().flatten();
    let costs: Option<Vec<_>> = costs.map(|it| it.0.parse().ok().zip(amount(it.1))).collect();
    let Some(costs) = &costs else {
        bail!(line, "the costs must give each character a number from 0 to less than INF")
    };
    let [walls, water] = ["walls", "water"].map(|key| header[key].as_str().unwrap_or_default());
    let movement = match header["diagonals"] != false {
        true if header["cut_corners"] == true => Movement::CuttingCorners,
        true => Movement::Diagonal,
        false => Movement::Straight,
    };
    let legend = Legend { walls, water, open: None, ends: MOVING_AI.ends, costs, movement, ..MAZE };
    let mut rows = Rows::new(legend.with(given));
    lines.try_for_each(|(row, line)| rows.add(line, row.chars()))?;
    let mut grid = rows.into_grid()?;
    let end = |key: &str| {
        let cell = grid.cell(header[key][0].as_i64()?, header[key][1].as_i64()?);
        cell.filter(|&cell| grid.terrain(cell) != Terrain::Wall)
    };
    (grid.start, grid.goal) = (grid.start.or(end("start")), grid.goal.or(end("goal")));
    Ok(grid)
}
