//! Tests of the product from outside, in one program so that it is linked once.

mod algorithms;
mod command_line;
mod conformance;
mod docs;
mod errors;
mod examples;
mod games;
mod graphs;
mod inputs;
mod language;
mod limits;
mod lookahead;
mod own_rules;
mod patterns;
mod queens;
#[cfg(unix)]
mod repl;
mod restated;
mod support;
mod tiles;
