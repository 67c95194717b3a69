//! Permutations and combinations.

use itertools::Itertools;
use rhai::{Array, Dynamic};

use super::items::Items;
use crate::cow::held_array;
use crate::script::interface::{Call, Registry, functions};
use crate::script::runtime::{Fallible, fail};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

/// What an array takes beyond its items, counted in items.
const OVERHEAD: usize = 7;

/// Checks that there is room for every choice of `k` among `n` items, in order or not, and gives `k`.
fn checked(n: usize, k: i64, is_ordered: bool, call: &Call) -> Fallible<usize> {
    let Ok(k) = usize::try_from(k).map(|k| k.min(n + 1)) else {
        return fail(format!("{} cannot choose {k} items", call.name));
    };
    let factor = |i: usize| (n - i) as f64 / if is_ordered { 1.0 } else { (i + 1) as f64 };
    let factors = if is_ordered { k } else { k.min(n.saturating_sub(k)) };
    let count: f64 = if k > n { 0.0 } else { (0..factors).map(factor).product() };
    call.session.reserve(count as usize, (k + OVERHEAD) * size_of::<Dynamic>()).map(|()| k)
}

functions!(
    /// Every way to put `k` of the items in order, or all of them, in the order of Python's `itertools`.
    /// ```
    /// assert_eq(permutations([1, 2, 3], 2), [[1, 2], [1, 3], [2, 1], [2, 3], [3, 1], [3, 2]]);
    /// ```
    fn permutations(call: &Call, items: Items, k: Option<i64>) -> Fallible<Array> {
        let k = checked(items.len(), k.unwrap_or(items.len() as i64), true, call)?;
        items
            .iter()
            .cloned()
            .permutations(k)
            .map(|it| call.session.spend(1).map(|()| held_array(it)))
            .collect()
    }

    /// Every way to choose `k` of the items, in the order of Python's `itertools`.
    /// ```
    /// assert_eq(combinations("abc", 2), [['a', 'b'], ['a', 'c'], ['b', 'c']]);
    /// ```
    fn combinations(call: &Call, items: Items, k: i64) -> Fallible<Array> {
        let k = checked(items.len(), k, false, call)?;
        items
            .iter()
            .cloned()
            .combinations(k)
            .map(|it| call.session.spend(1).map(|()| held_array(it)))
            .collect()
    }
);
