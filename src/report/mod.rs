//! Plain data to bytes. Nothing here knows a search or a script.

mod table;

pub(crate) use table::{Cell, Table, rounded};
