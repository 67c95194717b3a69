//! Tables of text and numbers.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell {
    Empty,
    Bool(bool),
    Whole(i64),
    Real(f64),
    /// Infinity or its negative. It is kept apart, since no mean or plot can use it.
    Infinite(f64),
    Text(String),
    /// What a program gets, and what a person is shown.
    List(Box<(Vec<Cell>, String)>),
}

impl Cell {
    pub(crate) fn list(items: Vec<Self>, shown: String) -> Self {
        Self::List(Box::new((items, shown)))
    }

    /// A cell for a number, which is `Whole` if the number has no fraction.
    pub(crate) fn of_number(x: f64) -> Self {
        if x.fract() == 0.0 && x.abs() < 9e18 { Self::Whole(x as i64) } else { Self::Real(x) }
    }

    pub(crate) fn number(&self) -> Option<f64> {
        match *self {
            Self::Whole(n) => Some(n as f64),
            Self::Real(x) => Some(x),
            _ => None,
        }
    }

    /// Whether this cell, from the column `status`, says that its run was solved.
    pub(super) fn is_solved(&self) -> bool {
        matches!(self, Self::Text(status) if status == "solved")
    }

    /// Text such as `77%` lines up as numbers do.
    fn is_numeric(&self) -> bool {
        match self {
            Self::Empty | Self::Whole(_) | Self::Real(_) | Self::Infinite(_) => true,
            Self::Text(text) => text.trim_end_matches('%').parse::<f64>().is_ok(),
            Self::Bool(_) | Self::List(_) => false,
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Bool(value) => value.fmt(f),
            Self::Whole(value) => value.fmt(f),
            Self::Real(value) => f.write_str(&rounded(*value)),
            Self::Infinite(value) => value.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::List(list) => list.1.fmt(f),
        }
    }
}

/// Writes a number with at most six decimals, or with an exponent if it is very small or very
/// large.
pub(crate) fn rounded(x: f64) -> String {
    if x != 0.0 && !(1e-3..1e15).contains(&x.abs()) {
        return format!("{:e}", format!("{x:.5e}").parse().unwrap_or(x));
    }
    format!("{x:.6}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Four significant digits, or else the whole part.
pub(super) fn roughly(x: f64) -> String {
    rounded(if x.abs() < 1e3 { format!("{x:.3e}").parse().unwrap_or(x) } else { x.round() })
}

/// `roughly`, unless it would write two of these numbers alike that `rounded` tells apart.
pub(super) fn writer_for(numbers: impl Iterator<Item = f64>) -> fn(f64) -> String {
    let mut numbers: Vec<f64> = numbers.collect();
    numbers.sort_by(f64::total_cmp);
    let look_alike =
        |pair: &[f64]| roughly(pair[0]) == roughly(pair[1]) && rounded(pair[0]) != rounded(pair[1]);
    if numbers.windows(2).any(look_alike) { rounded } else { roughly }
}

/// A table, in which every row has one cell for each header.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table {
    pub(crate) headers: Vec<String>,
    pub(crate) rows: Vec<Vec<Cell>>,
    pub(crate) view: View,
}

/// How a table is shown to a person. A program gets every column and every digit.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct View {
    /// The headers of the columns to leave out.
    pub(crate) unprinted: Vec<String>,
    /// Whether numbers are rounded to four significant digits.
    pub(crate) rough: bool,
    /// The headers of the columns that identify a row. If there are any, a table too wide for a
    /// terminal is printed in parts, each of which repeats them.
    pub(crate) keys: Vec<String>,
    /// The headers of the columns that need letters of equal width.
    pub(crate) verbatim: Vec<String>,
    /// A note to print under the table.
    pub(crate) note: Option<String>,
}

/// A column as it is shown.
pub(super) struct Column {
    pub(super) header: String,
    pub(super) cells: Vec<String>,
    pub(super) is_numeric: bool,
}

impl Column {
    pub(super) fn widest_cell(&self) -> usize {
        let lines = self.cells.iter().flat_map(|cell| cell.lines());
        lines.map(|line| line.chars().count()).max().unwrap_or(0)
    }

    pub(super) fn width(&self) -> usize {
        self.header.lines().map(|line| line.chars().count()).fold(self.widest_cell(), usize::max)
    }
}

impl Table {
    pub(crate) fn new(headers: Vec<String>, rows: Vec<Vec<Cell>>) -> Self {
        Self { headers, rows, view: View::default() }
    }

    pub(crate) fn column(&self, header: &str) -> Option<usize> {
        self.headers.iter().position(|known| known == header)
    }

    /// The headers of the columns whose cells are all empty. A table without rows has no such
    /// columns.
    pub(crate) fn empty_columns(&self) -> Vec<String> {
        let is_empty = |&column: &usize| {
            !self.rows.is_empty() && self.rows.iter().all(|row| row[column] == Cell::Empty)
        };
        (0..self.headers.len()).filter(is_empty).map(|c| self.headers[c].clone()).collect()
    }

    pub(super) fn printed(&self) -> Vec<Column> {
        let text = |cell: &Cell| match *cell {
            Cell::Real(x) if self.view.rough => roughly(x),
            _ => cell.to_string(),
        };
        let column = |(at, header): (usize, &String)| Column {
            header: header.clone(),
            cells: self.rows.iter().map(|row| text(&row[at])).collect(),
            is_numeric: self.rows.iter().all(|row| row[at].is_numeric()),
        };
        let all = self.headers.iter().enumerate();
        all.filter(|(_, header)| !self.view.unprinted.contains(header)).map(column).collect()
    }
}
