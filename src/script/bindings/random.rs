//! The run's one generator.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rhai::{Array, Dynamic};

use crate::script::interface::{Call, List, Registry, functions};
use crate::script::runtime::{Fallible, fail};
use crate::search::Rng;

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
    unbounded::register(registry);
}

functions!(
    /// Starts the generator again. A run begins with the seed 0, or that of `--seed`.
    /// ```
    /// seed(7);
    /// let first = random();
    /// seed(7);
    /// assert_eq(random(), first);
    /// ```
    fn seed(call: &Call, n: i64) -> () {
        call.session.rng.replace(Rng::seed_from_u64(n as u64));
        call.session.stream.set(n);
    }

    /// A float from 0 up to, but not including, 1.
    /// ```
    /// assert(random() < 1.0);
    /// ```
    fn random(call: &Call) -> f64 {
        call.session.rng.borrow_mut().random()
    }

    /// A whole number from `low` up to, but not including, `high`.
    /// ```
    /// assert(random_int(1, 7) in 1..=6);
    /// ```
    fn random_int(call: &Call, low: i64, high: i64) -> Fallible<i64> {
        if low >= high {
            return fail(format!("no whole number is at least {low} and less than {high}"));
        }
        Ok(call.session.rng.borrow_mut().random_range(low..high))
    }

    /// A copy of an array, in random order.
    /// ```
    /// let cards = shuffled([1, 2, 3]);
    /// cards.sort();
    /// assert_eq(cards, [1, 2, 3]);
    /// ```
    fn shuffled(call: &Call, array: List) -> Array {
        let mut copy = array.clone();
        copy.shuffle(&mut call.session.rng.borrow_mut());
        copy
    }

    /// One item of an array, at random.
    /// ```
    /// assert(choice([2, 4, 6]) % 2 == 0);
    /// ```
    fn choice(call: &Call, array: List) -> Fallible<Dynamic> {
        let chosen = array.choose(&mut call.session.rng.borrow_mut()).cloned();
        chosen.map_or_else(|| fail("an empty array has nothing to choose"), Ok)
    }
);

mod unbounded {
    use rand::RngExt;

    use crate::script::interface::{Call, Registry, functions};

    pub(super) fn register(registry: &mut Registry) {
        registry.functions(bindings());
    }

    functions!(
        /// Any whole number at all. This is how a search that is given no `seed` draws one, so a search
        /// of your own can make the same choices as a built-in.
        /// ```
        /// let start = random_queens(8);
        /// seed(1);
        /// let first = first_choice(start);
        /// seed(1);
        /// assert_eq(first_choice(start, #{ seed: random_int() }), first);
        /// ```
        fn random_int(call: &Call) -> i64 {
            call.session.rng.borrow_mut().random::<u64>() as i64
        }
    );
}
