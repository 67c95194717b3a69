//! A table as plain text.

use std::fmt;

use comfy_table::{CellAlignment, ContentLineStyle, LineStyle, TableStyle};

use super::escape::visible;
use super::table::{Column, Table};

const PLAIN: TableStyle = TableStyle::new()
    .header_lines(ContentLineStyle::none().junction(' '))
    .header_separator(LineStyle::none().fill('-').junction(' '))
    .content_lines(ContentLineStyle::none().junction(' '));

/// In a wider table, a long header such as `mean_steps` takes two lines.
const FOLD_FROM: usize = 100;
const PART_WIDTH: usize = 80;

fn width<'a>(columns: impl IntoIterator<Item = &'a Column>) -> usize {
    columns.into_iter().map(|column| column.width() + 2).sum()
}

/// Splits a wide table into parts. Each has the key columns, and as many of the others as fit.
fn parts<'a>(columns: &'a [Column], keys: &[String]) -> Vec<Vec<&'a Column>> {
    let (keys, others): (Vec<&Column>, Vec<&Column>) =
        columns.iter().partition(|column| keys.is_empty() || keys.contains(&column.header));
    let room = PART_WIDTH.saturating_sub(width(keys.iter().copied())).max(PART_WIDTH * 2 / 3);
    let mut parts = vec![keys.clone()];
    for column in others {
        let last = parts.last_mut().expect("there is a first part");
        match width(last[keys.len()..].iter().copied().chain([column])) <= room {
            true => last.push(column),
            false => parts.push([&keys[..], &[column]].concat()),
        }
    }
    parts
}

fn text(columns: &[&Column], rows: usize) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(PLAIN).set_header(columns.iter().map(|column| &column.header));
    table.add_rows((0..rows).map(|row| columns.iter().map(move |column| &column.cells[row])));
    for (index, (shown, column)) in table.column_iter_mut().zip(columns).enumerate() {
        shown.set_padding((u16::from(index > 0), 0));
        if column.is_numeric {
            shown.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut columns, keys) = (self.printed(), self.view.keys.iter().cloned().map(visible));
        let keys: &[String] = &keys.collect::<Vec<_>>();
        for column in &mut columns {
            for text in column.cells.iter_mut().chain([&mut column.header]) {
                *text = visible(std::mem::take(text));
            }
        }
        if width(&columns) > FOLD_FROM {
            for column in columns.iter_mut().filter(|column| !keys.contains(&column.header)) {
                if column.width() > column.widest_cell() {
                    column.header = column.header.replacen('_', "_\n", 1);
                }
            }
        }
        let parts = parts(&columns, keys).into_iter().map(|part| text(&part, self.rows.len()));
        f.write_str(
            &parts.chain(self.view.note.clone().map(visible)).collect::<Vec<_>>().join("\n\n"),
        )
    }
}
