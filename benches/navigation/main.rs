//! Navigation: heurpad beside `pathfinding` on grids, `polyanya` among polygons, and petgraph on a
//! large graph. Each pair must find the same lengths.
//!
//! `cargo bench --bench navigation -- [grids] [scenes] [graphs] [--data FOLDER]`

mod clock;
#[path = "../common/mod.rs"]
mod common;
mod graphs;
mod grids;
mod scenes;

use std::path::Path;

/// Counts allocations as the program does, so that both sides pay for it.
#[global_allocator]
static ALLOCATOR: heurpad::Allocator = heurpad::Allocator;

fn main() {
    let parts = [
        ("grids", grids::compare as fn(&Path)),
        ("scenes", scenes::compare),
        ("graphs", graphs::compare),
    ];
    let is_named = |name: &str| std::env::args().any(|argument| argument == name);
    let runs_all = !parts.iter().any(|(name, _)| is_named(name));
    let scratch = tempfile::tempdir().expect("there is a temporary folder");
    for (name, compare) in parts {
        if runs_all || is_named(name) {
            compare(scratch.path());
        }
    }
}
