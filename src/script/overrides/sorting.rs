//! Sorting, and dropping repeats, by a user's function. Rhai's own silently leaves the array as it is if the function
//! fails or returns a float, and panics if it contradicts itself.

use rhai::{Array, Dynamic, FnPtr, FuncRegistration, NativeCallContext};

use crate::script::evaluate::call;
use crate::script::interface::Registry;
use crate::script::runtime::{Fallible, fail, real_of};

pub(super) fn register(registry: &mut Registry) {
    registry.syntax(|engine, _| {
        let in_place = |context: NativeCallContext, items: &mut Array, comparer: FnPtr| {
            sorted(context, items, comparer).map(|sorted| *items = sorted)
        };
        for name in ["sort", "sort_by"] {
            FuncRegistration::new(name).with_purity(false).register_into_engine(engine, in_place);
        }
        engine.register_fn("order", sorted).register_fn("order_by", sorted);
        FuncRegistration::new("dedup").with_purity(false).register_into_engine(engine, dedup_by);
    });
}

/// The comparer gives a number above 0, or `false`, if its first argument goes after its second. One
/// such as `a < b` also gives `false` for a tie, so a `false` is checked the other way round.
fn sorted(context: NativeCallContext, items: &mut Array, comparer: FnPtr) -> Fallible<Array> {
    let compare = |a: &Dynamic, b: &Dynamic| call(&context, &comparer, &mut [a.clone(), b.clone()]);
    let goes_after = |a: &Dynamic, b: &Dynamic| {
        let verdict = compare(a, b)?;
        match (real_of(&verdict), verdict.as_bool()) {
            (Some(difference), _) => Ok(difference > 0.0),
            (_, Ok(true)) => Ok(false),
            (_, Ok(false)) => Ok(compare(b, a)?.as_bool() != Ok(false)),
            _ => fail(
                "a comparer must return a number, such as `a - b`, or a bool, such as `a <= b`",
            ),
        }
    };
    merge_sort(items, &goes_after)
}

fn dedup_by(context: NativeCallContext, items: &mut Array, is_same: FnPtr) -> Fallible<()> {
    dedup(items, &|a, b| {
        let verdict = call(&context, &is_same, &mut [a.clone(), b.clone()])?;
        verdict.as_bool().or_else(|_| fail("the test of dedup must give a bool"))
    })
}

pub(super) fn dedup(
    items: &mut Array,
    is_same: &dyn Fn(&Dynamic, &Dynamic) -> Fallible<bool>,
) -> Fallible<()> {
    let mut kept = Array::new();
    for item in &*items {
        if !kept.last().map_or(Ok(false), |last| is_same(last, item))? {
            kept.push(item.clone());
        }
    }
    *items = kept;
    Ok(())
}

/// Stable, and safe with any answers.
fn merge_sort(
    items: &[Dynamic],
    goes_after: &dyn Fn(&Dynamic, &Dynamic) -> Fallible<bool>,
) -> Fallible<Array> {
    if items.len() < 2 {
        return Ok(items.to_vec());
    }
    let (left, right) = items.split_at(items.len() / 2);
    let mut left = merge_sort(left, goes_after)?.into_iter().peekable();
    let mut right = merge_sort(right, goes_after)?.into_iter().peekable();
    let mut merged = Array::with_capacity(items.len());
    while let (Some(a), Some(b)) = (left.peek(), right.peek()) {
        merged.extend(if goes_after(a, b)? { right.next() } else { left.next() });
    }
    merged.extend(left.chain(right));
    Ok(merged)
}
