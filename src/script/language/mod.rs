//! How text becomes code, and what names mean.

mod compile;
mod extent;
mod functions;
mod imports;
mod lexer;
mod lints;
mod names;
mod resolution;
mod statements;

pub(super) use compile::{compile, hide_function_names, is_incomplete, visible_name};
pub(super) use extent::code_of;
pub(super) use functions::{Definitions, defines, definitions, made_function, made_of};
pub(super) use imports::{Importer, call_imported_closure};
pub(super) use lexer::KEYWORDS;
pub(crate) use lexer::{Token, TokenKind, tokens};
pub(super) use names::{CONSTANTS, resolve_name};
pub(super) use resolution::Names;
pub(super) use statements::{Statement, statements};
