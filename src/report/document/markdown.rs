//! Documents and tables as Markdown.

use pulldown_cmark::{Event, LinkType, Tag};

use super::blocks::{is_safe_link, parser};
use super::model::{Document, Part};
use crate::report::escape::markdown;
use crate::report::table::Table;

pub(crate) fn markdown_table(table: &Table) -> String {
    let columns = table.printed();
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut text = line(columns.iter().map(|column| markdown(&column.header)).collect());
    text += &line(
        columns.iter().map(|c| if c.is_numeric { "---:" } else { "---" }.to_owned()).collect(),
    );
    for row in 0..table.rows.len() {
        text += &line(columns.iter().map(|column| markdown(&column.cells[row])).collect());
    }
    text.extend(table.view.note.iter().map(|note| format!("\n*{}*\n", markdown(note.trim()))));
    text
}

/// The same Markdown, but with its HTML, and any link that is not safe, made plain text.
fn sanitized(text: &str) -> String {
    let mut text = text.to_owned();
    // Escaping a block of HTML makes its content Markdown, which may hold more, so repeat.
    loop {
        let mut starts: Vec<usize> = Vec::new();
        for (event, range) in parser(&text).into_offset_iter() {
            let mark = match event {
                Event::Html(_) | Event::InlineHtml(_) => '<',
                Event::Start(
                    Tag::Link { dest_url, link_type, .. } | Tag::Image { dest_url, link_type, .. },
                ) if dest_url.contains(':') && !is_safe_link(&dest_url) => {
                    if link_type == LinkType::Autolink { '<' } else { '[' }
                }
                _ => continue,
            };
            let found = text[range.clone()].find(mark).map(|at| range.start + at);
            starts.extend(found.filter(|&at| !text[..at].ends_with('\\') || at == range.start));
        }
        if starts.is_empty() {
            return text;
        }
        starts.sort_unstable();
        starts.dedup();
        for at in starts.into_iter().rev() {
            text.replace_range(at..=at, if text[at..].starts_with('<') { "&lt;" } else { "&#91;" });
        }
    }
}

impl Document {
    /// `file_of` names the file of each picture, counted from 0.
    pub(crate) fn to_markdown(&self, file_of: impl Fn(usize) -> String) -> String {
        let mut pictures = 0..;
        let of_part = |part: &Part| match part {
            Part::Markdown(text) => format!("{}\n", sanitized(text).trim_end()),
            Part::Verbatim(text) => {
                let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
                let fence = "`".repeat(longest.max(2) + 1);
                format!("{fence}\n{text}\n{fence}\n")
            }
            Part::Table(table) => markdown_table(table),
            Part::Picture(picture) => {
                let file = file_of(pictures.next().unwrap_or_default());
                let encoded =
                    |byte: u8| match byte.is_ascii_alphanumeric() || b"-._".contains(&byte) {
                        true => char::from(byte).to_string(),
                        false => format!("%{byte:02X}"),
                    };
                format!(
                    "![{}]({})\n",
                    markdown(&picture.title),
                    file.bytes().map(encoded).collect::<String>()
                )
            }
        };
        self.0.iter().map(of_part).collect::<Vec<_>>().join("\n")
    }
}
