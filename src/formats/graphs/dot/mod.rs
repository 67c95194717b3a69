//! Reads and writes Graphviz's DOT language.
//!
//! `lexer` splits the text into tokens, and `reader` builds a graph from the statements that they
//! form. `attributes` picks out the attributes that matter to a search, such as costs and
//! positions. `writer` gives a graph's text.

mod attributes;
mod lexer;
mod reader;
mod writer;

pub(super) use reader::{has_header, parse};
pub(super) use writer::write;
