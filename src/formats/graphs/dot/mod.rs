//! Graphviz's DOT language.

mod attributes;
mod lexer;
mod reader;
mod writer;

pub(super) use reader::{has_header, parse};
pub(super) use writer::write;
