//! The command line and the REPL: the only code that touches the terminal.

mod arguments;
mod editor;
mod history;
mod init;
mod program;
mod progress;
mod repl;
mod terminal;

pub use program::main;
