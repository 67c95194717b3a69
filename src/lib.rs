//! A workbench for heuristic search.

#![allow(dead_code, unused_imports)]

mod domains;
mod formats;
mod report;
mod search;
