//! Plain data to bytes. Nothing here knows a search or a script.

pub(crate) mod document;
pub(crate) mod drawings;
mod escape;
pub(crate) mod page;
mod picture;
pub(crate) mod plot;
mod printing;
mod runs;
mod summary;
mod table;

pub(crate) use document::markdown_table;
pub(crate) use picture::{Picture, Point};
pub(crate) use runs::{RUN_COLUMNS, table_of_runs};
pub(crate) use summary::summarize;
pub(crate) use table::{Cell, Table, View, rounded};
