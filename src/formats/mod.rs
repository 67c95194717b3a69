//! Text to domain values and back. Every loader decodes and splits through `text`.

pub(crate) mod assignment;
pub(crate) mod boards;
mod error;
pub(crate) mod files;
pub(crate) mod graphs;
pub(crate) mod grids;
pub(crate) mod journal;
pub(crate) mod json;
mod numbers;
pub(crate) mod pattern_files;
pub(crate) mod scenes;
pub(crate) mod tables;
pub(crate) mod text;
pub(crate) mod tictactoe;

pub(crate) use error::Parsed;
