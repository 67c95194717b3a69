//! Reads and writes Graphviz's DOT language.
//!
//! `lexer` splits the text into tokens, and `reader` follows the statements that they form.
//! `network` keeps the nodes, edges and subgraphs that those make, by Graphviz's rules. `attributes`
//! picks out what matters to a search, such as costs and positions. `writer` gives a graph's text.

mod attributes;
mod lexer;
mod network;
mod reader;
mod writer;

pub(super) use reader::{has_header, parse};
pub(super) use writer::write;
