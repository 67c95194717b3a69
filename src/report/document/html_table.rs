//! A table in an HTML page. Where the window is too narrow for it, it is set tighter. Where a phone or
//! the paper is, each row becomes a block in which every value stands under its column's name.

use std::fmt::Write;

use super::blocks::{Line, Span, plain};
use crate::report::escape::xml;
use crate::report::picture::width_of;

/// A cell's font size and its padding, in pixels, as the page's style sets them. The built-in font
/// is wider than most, so a width that is worked out with it is enough.
const SIZE: f64 = 14.72;
const PADDING: f64 = 21.0;
const BOLD: f64 = 1.15;

/// A table that needs no more than this fits any screen.
const NARROWEST_SCREEN: f64 = 300.0;

/// On a wider screen, a table stays a table.
const WIDEST_PHONE: f64 = 900.0;

/// The size of a column's name in a block, as a share of its value's.
const LABEL: f64 = 0.8;

/// A wider word may be broken anywhere.
const WIDEST_WORD: f64 = 240.0;

fn widest_word(text: &str) -> f64 {
    text.split_whitespace().map(|word| width_of(word, SIZE)).fold(0.0, f64::max)
}

/// The first row is the header. `sides` says which columns line up on the right. Unless the table
/// `follows_window`, it keeps its shape at any width.
pub(super) fn of_table(
    rows: &[Vec<Line>],
    sides: &[bool],
    follows_window: bool,
    of_line: &dyn Fn(&[Span]) -> String,
) -> String {
    let names: Vec<String> = rows.first().into_iter().flatten().map(|cell| plain(cell)).collect();
    let width_in = |column: usize| {
        let header = BOLD * widest_word(&names[column].replace('_', "_ "));
        rows.iter().skip(1).map(|cells| widest_word(&plain(&cells[column]))).fold(header, f64::max)
    };
    let widths: Vec<f64> = (0..names.len()).map(width_in).collect();
    // A table may take 94% of the page's width.
    let needed =
        (widths.iter().map(|width| width.min(WIDEST_WORD) + PADDING).sum::<f64>() / 0.94).ceil();
    let (keeps_shape, mut html) = (!follows_window || needed <= NARROWEST_SCREEN, String::new());
    for (n, cells) in rows.iter().enumerate() {
        html.push_str("<tr>");
        for (column, (cell, &is_right)) in cells.iter().zip(sides).enumerate() {
            let class = match (is_right, widths[column] > WIDEST_WORD) {
                (_, true) => " class=\"long\"",
                (true, false) => " class=\"right\"",
                (false, false) => "",
            };
            let _ = match n {
                // A link's address must stay whole.
                0 if cell.iter().any(|span| span.link.is_some()) => {
                    write!(html, "<th{class}>{}</th>", of_line(cell))
                }
                0 => write!(html, "<th{class}>{}</th>", of_line(cell).replace('_', "_<wbr>")),
                _ if keeps_shape => write!(html, "<td{class}>{}</td>", of_line(cell)),
                _ => write!(
                    html,
                    "<td{class} data-column=\"{}\">{}</td>",
                    xml(&names[column]),
                    of_line(cell)
                ),
            };
        }
        html.push_str("</tr>\n");
    }
    if keeps_shape {
        return format!("<div class=\"table\"><table>\n{html}</table></div>\n");
    }
    let labels = names.iter().map(|name| LABEL * widest_word(name));
    let cell = labels.chain(widths).fold(96.0, f64::max).min(150.0).ceil();
    let own = format!("needs-{needed}");
    format!(
        "<style>@media (max-width: {needed}px) {{\n\
         .{own} table {{ font-size: 0.82em; }}\n\
         .{own} :is(th, td) {{ padding: 0.25em 0.4em; }}\n\
         }}\n\
         @media (max-width: {needed}px) and (max-width: {WIDEST_PHONE}px), print and (max-width: {needed}px) {{\n\
         .{own} table {{ font-size: 0.92em; }}\n\
         .{own} {{ width: 94vw; }}\n\
         .{own} :is(table, tbody) {{ display: block; }}\n\
         .{own} tr {{ display: grid; grid-template-columns: repeat(auto-fill, minmax({cell}px, 1fr)); gap: 0.3em 0.8em; \
         padding: 0.6em 0; border-top: 1px solid #aab3bd; }}\n\
         .{own} tr:first-child:not(:only-child) {{ display: none; }}\n\
         .{own} :is(th, td) {{ padding: 0; border: 0; text-align: left; overflow-wrap: anywhere; }}\n\
         .{own} td:first-child {{ font-weight: bold; }}\n\
         .{own} .long {{ grid-column: 1 / -1; }}\n\
         .{own} td::before {{ content: attr(data-column); display: block; font-size: {LABEL}em; font-weight: normal; color: #56616d; }}\n\
         }}</style>\n<div class=\"table {own}\"><table>\n{html}</table></div>\n"
    )
}
