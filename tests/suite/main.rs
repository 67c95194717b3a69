//! Tests of the product from outside, in one program so that it is linked once.

mod checking;
mod command_line;
#[cfg(feature = "jit")]
mod compiled;
#[cfg(feature = "jit")]
mod compiled_programs;
mod docs;
mod errors;
mod examples;
mod games;
mod graph_files;
mod graphs;
mod grids;
mod inputs;
mod language;
mod limits;
mod patterns;
mod queens;
#[cfg(unix)]
mod repl;
mod scenes;
mod scenes_reference;
mod support;
mod tiles;
