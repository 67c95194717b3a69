//! What the search of a constraint problem adds to its result.

use std::rc::Rc;

use rhai::Array;

use super::model::Model;
use crate::search::constraints::{AttemptLog, Solutions, Wanted};

pub(crate) struct Found {
    pub(crate) model: Rc<Model>,
    pub(crate) solutions: Solutions,
    /// `backtracking` only. A small problem has a short one unasked, in case its search cannot be repeated.
    pub(crate) log: Option<AttemptLog>,
    /// Whether the script asked for the log.
    pub(crate) is_traced: bool,
}

impl Found {
    pub(crate) fn solutions(&self) -> Array {
        self.solutions.kept().map(|values| self.model.assignment(values)).collect()
    }

    /// What follows the status in print, if the search was to find more than one solution.
    pub(crate) fn tally(&self) -> Option<String> {
        let Solutions { wanted, count, .. } = self.solutions;
        let ending = if count == 1 { "" } else { "s" };
        (wanted != Wanted::AtMost(1) && count > 0)
            .then(|| format!(", with {count} solution{ending}"))
    }

    /// What the log lacks, if it reached its cap.
    pub(crate) fn shortfall(&self) -> Option<String> {
        let len = self.log.as_ref().filter(|log| log.is_cut)?.attempts.len();
        Some(format!(
            "The trace reached its cap, and holds only the first {len} values that were tried."
        ))
    }
}
