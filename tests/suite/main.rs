//! Tests of the product from outside, in one program so that it is linked once.

mod algorithms;
mod answers;
mod arrays;
mod bounds;
mod chance;
mod checking;
mod command_line;
#[cfg(feature = "jit")]
mod compiled;
#[cfg(feature = "jit")]
mod compiled_aliasing;
#[cfg(feature = "jit")]
mod compiled_calls;
#[cfg(feature = "jit")]
mod compiled_constants;
#[cfg(feature = "jit")]
mod compiled_loops;
#[cfg(feature = "jit")]
mod compiled_programs;
#[cfg(feature = "jit")]
mod compiled_rules;
#[cfg(feature = "jit")]
mod compiled_scripts;
#[cfg(feature = "jit")]
mod compiled_sharing;
mod compiled_values;
mod conformance;
mod constraints;
mod containers;
mod conventions;
mod derived;
mod derived_tables;
mod distances;
mod docs;
mod doubts;
mod errors;
mod evaluated_programs;
mod evaluator;
mod every_line;
mod examples;
mod experiments;
mod game_trees;
mod games;
mod grammar;
mod graph_files;
mod graph_formats;
mod graph_markup;
mod graphs;
mod grids;
mod habits;
mod imports;
mod inputs;
mod journals;
mod language;
mod limits;
mod loaders;
mod lookahead;
mod optimality;
mod optimising;
mod own_rules;
mod own_searches;
mod patterns;
mod pictures;
mod planning;
#[cfg(feature = "jit")]
mod pruning;
mod queens;
#[cfg(unix)]
mod repl;
mod restated;
mod scenes;
mod scenes_reference;
mod showing;
mod statistics;
mod stored;
mod support;
mod tables;
mod text;
mod tiles;
mod together;
mod traps;
mod user_tests;
mod variants;
