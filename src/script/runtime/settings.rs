//! What the command line says about a whole run.

use std::fmt;
use std::sync::Arc;

use super::alarm::Alarm;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) seed: u64,
    pub(crate) args: Vec<String>,
    pub(crate) max_seconds: Option<f64>,
    pub(crate) max_memory: Option<usize>,
    /// `None` for all cores.
    pub(crate) threads: Option<usize>,
    /// Whether nothing may run as machine code.
    pub(crate) never_compiles: bool,
    pub(crate) shard: Option<Shard>,
    /// Whether `rerun` began this process, which may then neither write files nor `exit`.
    pub(crate) is_rerun: bool,
    /// Rung from outside to stop what is running.
    pub(crate) alarm: Arc<Alarm>,
}

/// One of several processes that share an experiment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    /// From 1 to `count`.
    pub(crate) index: usize,
    pub(crate) count: usize,
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
