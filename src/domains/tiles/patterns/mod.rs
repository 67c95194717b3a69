//! Additive pattern databases.
//!
//! A pattern is a few tiles. Its table holds, for every way they can lie, the fewest moves of those
//! tiles that bring them home. No move counts for two patterns, so their values can be added.

mod build;
mod database;
mod index;
mod partition;
mod space;
#[cfg(test)]
mod tests;

pub(crate) use build::{build_bytes, build_table};
pub(crate) use database::{PatternDatabase, Table};
pub(crate) use index::Pattern;
pub(crate) use partition::Partition;
