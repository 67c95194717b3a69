//! Turns a script's text into Rhai's syntax tree, and decides what the names in it mean.
//!
//! [`compile()`] parses a source, and has `lints` note any code that is valid but probably a
//! mistake. Then the passes in `rewrite` make a second tree for the interpreter, which goes round
//! Rhai's traps; `tree` has the tools for that. While the script runs, Rhai asks [`resolve_name`]
//! about each bare name, so that functions can be passed as values, and asks the [`Importer`] for
//! each imported file. [`Names`] gives the same answers in advance, for the compiler in `jit`.
//! `functions` makes function values that Rust implements, and finds the [`Definitions`] behind
//! those that the user wrote.
//!
//! Rhai's tree does not keep the source text, so some work is done on [`Token`]s from our own
//! `lexer`, which also accepts unfinished code. [`code_of`] finds the tokens of one function, and
//! [`statements()`] splits a text into its outermost [`Statement`]s.

mod compile;
mod extent;
mod functions;
mod importers;
mod imports;
mod lexer;
mod lints;
mod methods;
mod names;
mod resolution;
mod rewrite;
mod statements;
mod tree;

pub(super) use compile::{Compiled, compile, is_incomplete, prepare, visible_name};
pub(super) use extent::code_of;
pub(super) use functions::{
    Definitions, defines, definitions, made_function, made_of, with_lookup,
};
pub(super) use imports::{Importer, call_imported};
pub(super) use lexer::KEYWORDS;
pub(crate) use lexer::{Token, TokenKind, tokens};
pub(super) use names::{CONSTANTS, resolve_name};
pub(super) use resolution::Names;
pub(super) use statements::{Statement, statements};
pub(super) use tree::{is_closure_name, is_generated_name};
