//! The values from outside a function that its code has taken for constants.

use rhai::{Dynamic, FnPtr};

use super::digest::digest;
use super::host::{Host, OuterName};
use crate::cow::is_same;

/// The most parts of a value that is made anew each time that it is asked for, as a built-in constant is.
const MAX_PARTS: usize = 1000;

/// All from which the code of a function has taken values: the function, and the constants that it names.
pub(super) fn sources_of(function: &FnPtr, names: &[OuterName], host: &dyn Host) -> Vec<Dynamic> {
    names.iter().filter_map(|name| name.value(host)).chain([function.clone().into()]).collect()
}

/// None of the values can change, so it takes no look inside them to tell whether the names still mean them.
pub(super) struct OuterValues {
    scope: u64,
    values: Vec<(OuterName, Dynamic)>,
}

impl OuterValues {
    pub(super) fn of(names: Vec<OuterName>, host: &dyn Host) -> Option<Self> {
        let with_value = |name: OuterName| name.value(host).map(|value| (name, value));
        Some(Self {
            scope: host.scope(),
            values: names.into_iter().map(with_value).collect::<Option<_>>()?,
        })
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &OuterName> {
        self.values.iter().map(|it| &it.0)
    }

    pub(super) fn are_current(&self, host: &dyn Host) -> bool {
        let digest = |value: &Dynamic| digest([value], MAX_PARTS, host);
        let is_current = |(name, old): &(OuterName, Dynamic)| {
            let Some(new) = name.value(host) else { return false };
            is_same(old, &new) || digest(old).is_some_and(|old| Some(old) == digest(&new))
        };
        self.scope == host.scope() && self.values.iter().all(is_current)
    }
}
