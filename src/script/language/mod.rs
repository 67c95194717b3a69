//! Turns a script's text into Rhai's syntax tree, and decides what the names in it mean.
//!
//! [`compile()`] parses a source, and has `lints` note any code that is valid but probably a mistake. `tree` has the tools
//! to read the result. The [`Resolver`] says what each name means, and [`Names`] passes its answers on to the compiler in
//! `jit`. `functions` makes function values that Rust implements, and finds the [`Definitions`] behind those that the user
//! wrote.
//!
//! Rhai's tree does not keep the source text, so some work is done on [`Token`]s from our own
//! `lexer`, which also accepts unfinished code. [`code_of`] finds the tokens of one function, and
//! [`statements()`] splits a text into its outermost [`Statement`]s.

mod compile;
mod extent;
mod functions;
mod host;
mod lexer;
mod lints;
mod names;
mod statements;
pub(super) mod tree;

pub(super) use compile::{compile, is_incomplete, prepare, visible_name};
pub(super) use extent::code_of;
pub(super) use functions::{Definitions, Tabled, definitions, made_function, made_of, with_lookup};
pub(super) use host::Names;
pub(super) use lexer::KEYWORDS;
pub(crate) use lexer::{Token, TokenKind, tokens};
pub(super) use names::{CONSTANTS, Defined, File, Resolver, home_of};
pub(super) use statements::{Statement, statements};
pub(super) use tree::is_closure_name;
