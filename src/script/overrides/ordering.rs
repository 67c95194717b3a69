//! The order of arrays, for `<` and its kin, `min`, `max` and sorting without a comparer. Rhai's own
//! sorting takes only items that are all of one plain type.

use std::cmp::Ordering;
use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, FuncRegistration};

use crate::script::containers::{Unordered, order, total_order};
use crate::script::interface::Registry;
use crate::script::runtime::{Fallible, Session, Types, fail};

pub(super) fn register(registry: &mut Registry) {
    registry.syntax(comparing);
    registry.syntax(sorting);
}

pub(crate) fn compared(a: &Dynamic, b: &Dynamic, types: &Types) -> Fallible<Ordering> {
    order(a, b).or_else(|Unordered(a, b)| {
        let [a, b] = [a, b].map(|it| match it.as_float() {
            Ok(x) if x.is_nan() => "NaN",
            _ => types.name_of(&it),
        });
        fail(format!(
            "there is no order between {a} and {b}: only numbers, strings and arrays of them have an order of their own\n\
             say what to compare: `sorted(runs, |run| run.steps)`, `runs.sort(|a, b| a.steps - b.steps)`"
        ))
    })
}

/// The places of the items in sorted order. Equal items keep theirs.
pub(crate) fn sorted_places(
    items: &[Dynamic],
    is_descending: bool,
    types: &Types,
) -> Fallible<Vec<usize>> {
    let mut places: Vec<usize> = (0..items.len()).collect();
    places.sort_by(|&a, &b| {
        let found = total_order(&items[a], &items[b]);
        if is_descending { found.reverse() } else { found }
    });
    // If any two items have no order, then two neighbours have none.
    for pair in places.windows(2) {
        compared(&items[pair[0]], &items[pair[1]], types)?;
    }
    Ok(places)
}

fn comparing(engine: &mut Engine, session: &Rc<Session>) {
    type Test = fn(Ordering) -> bool;
    let operators: [(&str, Test); 4] = [
        ("<", Ordering::is_lt),
        ("<=", Ordering::is_le),
        (">", Ordering::is_gt),
        (">=", Ordering::is_ge),
    ];
    for (name, holds) in operators {
        let session = Rc::clone(session);
        engine.register_fn(name, move |a: Array, b: Array| {
            compared(&a.into(), &b.into(), &session.catalog.types).map(holds)
        });
    }
    for (name, is_first) in [("min", Ordering::is_le as Test), ("max", Ordering::is_ge)] {
        let session = Rc::clone(session);
        engine.register_fn(name, move |a: Array, b: Array| {
            let (a, b) = (a.into(), b.into());
            compared(&a, &b, &session.catalog.types)
                .map(|found| if is_first(found) { a } else { b })
        });
    }
}

fn sorting(engine: &mut Engine, session: &Rc<Session>) {
    for (in_place, copying, is_descending) in
        [("sort", "order", false), ("sort_desc", "order_desc", true)]
    {
        let session = Rc::clone(session);
        let sort = move |items: &mut Array| -> Fallible<()> {
            let is_nan = |item: &Dynamic| item.as_float().is_ok_and(f64::is_nan);
            if items.len() > 1 && items.iter().all(Dynamic::is_float) && items.iter().any(is_nan) {
                session.note("NaN has no order, so sorting leaves it where it stands".to_owned());
                sort_around_nan(items, is_descending);
                return Ok(());
            }
            let places = sorted_places(items, is_descending, &session.catalog.types)?;
            *items = places.into_iter().map(|place| items[place].take()).collect();
            Ok(())
        };
        FuncRegistration::new(in_place)
            .with_purity(false)
            .register_into_engine(engine, sort.clone());
        engine.register_fn(copying, move |items: &mut Array| {
            let mut copy = items.clone();
            sort(&mut copy).map(|()| copy)
        });
    }
}

/// Sorts the numbers of an array of floats among their own places.
fn sort_around_nan(items: &mut Array, is_descending: bool) {
    let number = |item: &Dynamic| item.as_float().ok().filter(|x| !x.is_nan());
    let mut numbers: Vec<f64> = items.iter().filter_map(number).collect();
    numbers.sort_by(|a, b| {
        if is_descending { b.partial_cmp(a) } else { a.partial_cmp(b) }.unwrap_or(Ordering::Equal)
    });
    for (item, x) in items.iter_mut().filter(|item| number(item).is_some()).zip(numbers) {
        *item = x.into();
    }
}
