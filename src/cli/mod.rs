//! The command line and the REPL: the only code that touches the terminal.
//!
//! [`main`], in `program`, reads the `Arguments`, makes a `Workbench` with their settings, runs a
//! file or a piece of code on it, and turns the outcome into an exit status. `init` serves
//! `--init`, and `testing` serves `--check` and `--test`.
//!
//! The workbench writes through a `Terminal`, which sends results to standard output, and notes and
//! the line from `progress` to standard error.
//!
//! At the prompt, a `Repl` reads entries and passes them to a `Dialogue`, which carries out commands
//! and gives code to the workbench. `editor` colours and completes an entry as it is typed, and
//! `history` stores the entries for later. `kernel` holds the same dialogue with a Jupyter notebook.

mod arguments;
mod dialogue;
mod editor;
mod history;
mod indentation;
mod init;
mod kernel;
mod program;
mod progress;
mod repl;
mod terminal;
mod testing;
mod watchdog;

pub use program::main;
