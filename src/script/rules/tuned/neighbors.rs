//! The neighbours of an array of integers, by compiled rules on any thread.

use std::sync::Arc;

use super::with_arena;
use crate::jit::{Output, Prepared, Runner};
use crate::search::derived::{Expander, SharedRules};

/// A call that has asked so often whether to go on is left to the script's thread, which can be interrupted.
const MAX_PAUSES: u32 = 100;

/// `code` must draw no random numbers.
pub(in crate::script::rules) fn shared_rules(code: Arc<Runner>) -> SharedRules<'static> {
    Box::new(move |work: &mut dyn FnMut(&mut Expander)| {
        let pauses = std::cell::Cell::new(0);
        let keep_going = &|| pauses.replace(pauses.get() + 1) < MAX_PAUSES;
        let (mut rule, shape) = (Prepared::<1>::new(&code, keep_going), &*code.parameters()[0]);
        with_arena(|arena| {
            work(&mut |state, neighbors| {
                pauses.set(0);
                let free = &mut &mut *arena;
                rule.call([Output::of_integers(state, shape, free)?], free)?.each(
                    #[inline(always)]
                    |item| match item.step() {
                        Some([next, _, cost]) => neighbors.add(next.integers()?, cost.number()?),
                        None => neighbors.add(item.integers()?, 1.0),
                    },
                )
            })
        })
    })
}
