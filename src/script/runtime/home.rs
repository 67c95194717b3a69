//! Where heurpad keeps things between runs. `HEURPAD_HOME` overrides the system's folders.

use std::path::PathBuf;

use etcetera::{BaseStrategy, choose_base_strategy};

fn chosen() -> Option<PathBuf> {
    std::env::var_os("HEURPAD_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

/// For what cannot be made again.
pub(crate) fn data() -> Option<PathBuf> {
    chosen().or_else(|| Some(choose_base_strategy().ok()?.data_dir().join("heurpad")))
}

/// For what can.
pub(super) fn cache() -> Option<PathBuf> {
    chosen().or_else(|| Some(choose_base_strategy().ok()?.cache_dir().join("heurpad")))
}
