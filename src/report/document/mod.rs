//! Documents of Markdown text, tables and pictures, as Word, HTML or Markdown.

mod blocks;
mod html;
mod markdown;
mod model;
mod package;
mod word;

pub(crate) use markdown::markdown_table;
pub(crate) use model::{Document, Part};
