//! Reads domain values from text, and writes them back.
//!
//! Loading has three steps. `files` reads the bytes, `text` decodes them and splits lines into
//! fields, and a loader builds the value, reading its numbers through `numbers` or `json`. Every
//! step returns [`Parsed`], whose error names the file, the line and the cause. Saving goes the
//! other way: a writer gives text, and `files` replaces the file atomically.
//!
//! A loader accounts for every line: it is data, a comment, an end marker or a title, and `framing`
//! knows the last two. A loader does not guess. What the file settles is read in silence, and what
//! could be read in two ways is an error that shows both, with the option or the edit that decides.
//! `foreign` names the kinds of file that are given to a loader by mistake.
//!
//! The formats are these, and `docs/formats.md` describes those that users write:
//!
//! - `boards`, `graphs`, `grids`, `pddl`, `scenes` and `tictactoe` hold the domains' values.
//! - `distances` holds the distances between a salesman's cities.
//! - `tables` holds rows of results, and `journal` the finished runs of an experiment.
//! - `controls` keeps a name's control characters through saving and loading.
//! - `pattern_files` holds cached pattern databases.
//! - `assignment` writes the report that the 8-puzzle assignment asks for.

pub(crate) mod abstraction_files;
pub(crate) mod assignment;
pub(crate) mod boards;
pub(crate) mod controls;
pub(crate) mod distances;
mod error;
pub(crate) mod files;
mod foreign;
mod framing;
pub(crate) mod graphs;
pub(crate) mod grids;
pub(crate) mod journal;
pub(crate) mod json;
mod numbers;
pub(crate) mod pattern_files;
pub(crate) mod pddl;
pub(crate) mod scenes;
pub(crate) mod tables;
pub(crate) mod text;
pub(crate) mod tictactoe;

pub(crate) use error::Parsed;
pub(crate) use framing::is_summary;
