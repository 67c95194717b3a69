//! A workbench for heuristic search: short Rhai scripts over a compiled core.
//!
//! ```
//! let mut workbench = heurpad::Workbench::new();
//! let steps = workbench.run(r#"astar(puzzle("724506831"), manhattan).steps"#)?;
//! assert_eq!(steps, "20");
//! # Ok::<(), heurpad::Error>(())
//! ```

#[doc(hidden)]
pub mod baselines;
mod builtins;
mod cli;
mod cow;
mod domains;
mod formats;
mod hardware;
mod jit;
mod report;
mod script;
mod search;

pub use cli::main;
#[doc(hidden)]
pub use script::reference;
pub use script::{Allocator, Error, Workbench};
