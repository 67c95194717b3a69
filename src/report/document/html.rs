//! A document as one HTML page.

use super::blocks::{Block, Span, plain};
use super::html_table;
use super::model::Document;
use crate::report::escape::xml;
use crate::report::picture::Picture;

const STYLE: &str = concat!(include_str!("../picture/scrolling.css"), "\
body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1.5 system-ui, sans-serif; color: #1f2933; background: #fff; overflow-wrap: break-word; }
h1, h2, h3 { line-height: 1.2; }
code, pre { font: 0.88em/1.35 ui-monospace, Menlo, Consolas, monospace; }
pre { background: #f3f5f7; padding: 0.7em 1em; overflow-x: auto; }
li > p { margin: 0.25em 0; }
blockquote { margin-left: 0; padding-left: 1em; border-left: 3px solid #aab3bd; }
.table, figure { overflow-x: auto; margin: 1em 0 1em 50%; translate: -50%; width: min-content; min-width: 100%; max-width: 94vw; }
table { border-collapse: collapse; font-size: 0.92em; font-variant-numeric: tabular-nums; }
th, td { padding: 0.25em 0.7em; border-bottom: 1px solid #d5dae0; text-align: left; vertical-align: top; }
th { background: #eef1f4; }
.right { text-align: right; }
td code { white-space: pre-wrap; }
.long { overflow-wrap: anywhere; min-width: 10em; }
tr, figure { break-inside: avoid; }
.picture { text-align: center; }
.row { display: flex; flex-wrap: wrap; gap: 10px 16px; max-width: 43rem; margin: 0.5em 0; }
.row > * { min-width: 0; }
figure:has(.row) { width: auto; margin: 1em 0; translate: none; }
/* A shadow at an edge shows only while more columns lie beyond it. */
.table { background: linear-gradient(#fff, #fff) right / 24px 100% no-repeat local, linear-gradient(to right, #fff0, #aab3bd) right / 24px 100% no-repeat; }
@media print { figure { width: 100%; } pre { white-space: pre-wrap; } }
");

/// Where the HTML is to be shown.
#[derive(Clone, Copy, PartialEq)]
enum Host {
    OwnPage,
    /// Its width is not the window's, and it may remove every style and `<svg>` element.
    Notebook,
}

impl Document {
    /// The elements alone, for a notebook.
    pub(in crate::report) fn to_html_fragment(&self) -> String {
        of_blocks(&self.blocks(), Host::Notebook)
    }

    pub(crate) fn to_html(&self) -> String {
        let blocks = self.blocks();
        let heading = |block: &Block| {
            if let Block::Heading(_, line) = block { Some(plain(line)) } else { None }
        };
        let title = blocks.iter().find_map(heading).unwrap_or_else(|| "Report".to_owned());
        format!(
            "<!doctype html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{}</title>\n<link rel=\"icon\" href=\"data:,\">\n<style>\n{STYLE}</style>\n</head>\n\
             <body>\n{}</body>\n</html>\n",
            xml(&title),
            of_blocks(&blocks, Host::OwnPage)
        )
    }
}

fn of_blocks(blocks: &[Block], host: Host) -> String {
    blocks.iter().map(|block| of_block(block, host)).collect()
}

fn of_block(block: &Block, host: Host) -> String {
    match block {
        Block::Heading(level, line) => format!("<h{level}>{}</h{level}>\n", of_line(line)),
        Block::Paragraph(line) => format!("<p>{}</p>\n", of_line(line)),
        Block::Verbatim(text) => format!("<pre>\n{}</pre>\n", xml(text)),
        Block::Quote(inner) => format!("<blockquote>\n{}</blockquote>\n", of_blocks(inner, host)),
        Block::List(first, items) => {
            let items: String =
                items.iter().map(|item| format!("<li>{}</li>\n", of_blocks(item, host))).collect();
            match first {
                Some(first) => format!("<ol start=\"{first}\">\n{items}</ol>\n"),
                None => format!("<ul>\n{items}</ul>\n"),
            }
        }
        Block::Table(rows, sides) => {
            html_table::of_table(rows, sides, host == Host::OwnPage, &of_line)
        }
        Block::Picture(picture) => match host {
            Host::OwnPage => format!("<figure>\n{}</figure>\n", of_picture(picture)),
            Host::Notebook => format!("<p>{}</p>\n", picture.to_img()),
        },
        Block::Rule => "<hr>\n".to_owned(),
    }
}

fn of_picture(picture: &Picture) -> String {
    let row = |parts: &Vec<Picture>| match &parts[..] {
        [caption] if caption.is_only_words() => {
            format!("<p>{}</p>\n", xml(caption.title.trim()).replace('\n', "<br>"))
        }
        _ => format!(
            "<div class=\"row\">\n{}</div>\n",
            parts.iter().map(of_picture).collect::<String>()
        ),
    };
    match &picture.rows[..] {
        [] => picture.html_around(&picture.svg_content()),
        rows => rows.iter().map(row).collect(),
    }
}

fn of_line(line: &[Span]) -> String {
    let mut html = String::new();
    for span in line {
        let mut text = xml(&span.text).replace('\n', "<br>");
        for (is_on, tag) in
            [(span.is_code, "code"), (span.is_italic, "em"), (span.is_bold, "strong")]
        {
            if is_on {
                text = format!("<{tag}>{text}</{tag}>");
            }
        }
        html.push_str(&match &span.link {
            Some(target) => format!("<a href=\"{}\">{text}</a>", xml(target)),
            None => text,
        });
    }
    html
}
