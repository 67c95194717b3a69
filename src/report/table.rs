//! Tables of text and numbers.

use std::fmt;

use comfy_table::{CellAlignment, ContentLineStyle, LineStyle, TableStyle};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell {
    Empty,
    Bool(bool),
    Whole(i64),
    Real(f64),
    Text(String),
}

impl Cell {
    /// Text such as `77%` lines up as numbers do.
    fn is_numeric(&self) -> bool {
        match self {
            Self::Empty | Self::Whole(_) | Self::Real(_) => true,
            Self::Text(text) => text.trim_end_matches('%').parse::<f64>().is_ok(),
            Self::Bool(_) => false,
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
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// Six decimals at most, but never a number rounded away to nothing.
pub(crate) fn rounded(x: f64) -> String {
    if x != 0.0 && !(1e-3..1e15).contains(&x.abs()) {
        return format!("{:e}", format!("{x:.5e}").parse().unwrap_or(x));
    }
    format!("{x:.6}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Every row is as long as the headers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table {
    pub(crate) headers: Vec<String>,
    pub(crate) rows: Vec<Vec<Cell>>,
}

const PLAIN: TableStyle = TableStyle::new()
    .header_lines(ContentLineStyle::none().junction(' '))
    .header_separator(LineStyle::none().fill('-').junction(' '))
    .content_lines(ContentLineStyle::none().junction(' '));

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = comfy_table::Table::new();
        table.load_style(PLAIN).set_header(&self.headers);
        table.add_rows(self.rows.iter().map(|row| row.iter().map(Cell::to_string)));
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((u16::from(index > 0), 0));
            if self.rows.iter().all(|row| row[index].is_numeric()) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        f.write_str(&table.trim_fmt())
    }
}
