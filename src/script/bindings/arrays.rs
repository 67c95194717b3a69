//! Small functions on arrays, and on whatever else `for` can go through.

use std::any::TypeId;
use std::cmp::Ordering;

use rhai::{
    Array, Dynamic, DynamicReadLock, EvalAltResult, FnPtr, FuncRegistration, Map, Position,
};

use super::items::Items;
use crate::cow::{copy, hold};
use crate::jit::rounded;
use crate::script::containers::{Equality, contents_of};
use crate::script::evaluate::call_built_in;
use crate::script::interface::{Call, Callback, Registry, Text, functions};
use crate::script::overrides::{compared, sorted_places};
use crate::script::runtime::{Description, Fallible, Parameter, fail, real_of};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
    register_swap(registry);
}

/// The functions of `functions!` cannot change their arguments.
fn register_swap(registry: &mut Registry) {
    let parameter = |name, kind, dispatch| Parameter { name, kind, optional: false, dispatch };
    let index = |name| parameter(name, "int", TypeId::of::<i64>());
    registry.describe(Description {
        name: "swap",
        topic: registry.topic,
        parameters: vec![
            parameter("array", "array", TypeId::of::<Array>()),
            index("i"),
            index("j"),
        ],
        returns: "()",
        options: Vec::new(),
        method: None,
        doc: "Exchanges two items of an array, in place. A negative index counts from the end.\n\
              ```\nlet a = [1, 2, 3];\na.swap(0, -1);\nassert_eq(a, [3, 2, 1]);\n```",
    });
    registry.syntax(|engine, _| {
        let swap = |items: &mut Array, i: i64, j: i64| -> Fallible<()> {
            let len = items.len();
            let place = |index: i64| {
                let place = usize::try_from(if index < 0 { index + len as i64 } else { index });
                place.ok().filter(|&place| place < len).ok_or_else(|| {
                    Box::new(EvalAltResult::ErrorArrayBounds(len, index, Position::NONE))
                })
            };
            items.swap(place(i)?, place(j)?);
            Ok(())
        };
        FuncRegistration::new("swap").with_purity(false).register_into_engine(engine, swap);
    });
}

/// What a user's function gives for each item.
fn applied(function: FnPtr, role: &str, items: &[Dynamic], call: &Call) -> Fallible<Array> {
    let function =
        Callback::new(function, &format!("the {role} of {}", call.name), &[&["item"]], call)?;
    items.iter().map(|item| function.call(call.context, [item.clone()])).collect()
}

/// The first item that no other is `beyond`.
fn extreme(
    items: &[Dynamic],
    key: Option<FnPtr>,
    beyond: Ordering,
    call: &Call,
) -> Fallible<Dynamic> {
    if items.is_empty() {
        return fail(format!("{} needs at least one item, and was given none", call.name));
    }
    let keys = key.map(|key| applied(key, "key", items, call)).transpose()?;
    let keys = keys.as_deref().unwrap_or(items);
    let mut best = 0;
    for (place, key) in keys.iter().enumerate().skip(1) {
        if compared(key, &keys[best], call.types())? == beyond {
            best = place;
        }
    }
    Ok(copy(&items[best]))
}

fn add(total: &Dynamic, item: &Dynamic, call: &Call) -> Fallible<Dynamic> {
    if let (Ok(a), Ok(b)) = (total.as_int(), item.as_int()) {
        return a
            .checked_add(b)
            .map_or_else(|| fail(format!("addition overflow: {a} + {b}")), |n| Ok(n.into()));
    }
    match real_of(total).zip(real_of(item)) {
        Some((a, b)) => Ok((a + b).into()),
        None if item.is_bool() => {
            fail("sum adds numbers, not bools\nto count, write `count(items, |x| ...)`")
        }
        None => call.reject("sum adds numbers", item),
    }
}

/// What the method of the call's name does on an array of the items.
fn visited(items: Items, function: FnPtr, call: &Call) -> Fallible<Array> {
    let args = vec![items.into_array().into(), function.into()];
    Ok(call_built_in(call.context, call.name, args)?.cast())
}

fn text_of(value: &Dynamic) -> Option<String> {
    (value.is_string() || value.is_char()).then(|| value.to_string())
}

functions!(
    /// The sum of some numbers; 0 if there are none. Here and below, `items` is an array, or anything
    /// else that `for` can go through: a range, a string, a board or a container.
    /// ```
    /// assert_eq([sum([1, 2.5]), sum(1..=100)], [3.5, 5050]);
    /// ```
    fn sum(call: &Call, items: Items) -> Fallible<Dynamic> {
        items.iter().try_fold(Dynamic::ZERO, |total, item| add(&total, item, call))
    }

    /// The least item, or that for which `key` gives the least; the first among equals. Having no items
    /// is an error. `min(a, b)` gives the lesser of two values.
    /// ```
    /// assert_eq([min([3, 1, 2]), min(["three", "one", "two"], |word| word.len)], [1, "one"]);
    /// ```
    fn min(call: &Call, items: Items, key: Option<FnPtr>) -> Fallible<Dynamic> {
        extreme(&items, key, Ordering::Less, call)
    }

    /// The greatest item, as `min` gives the least.
    /// ```
    /// assert_eq([max([3, 1, 2]), max([3, -4], abs)], [3, -4]);
    /// ```
    fn max(call: &Call, items: Items, key: Option<FnPtr>) -> Fallible<Dynamic> {
        extreme(&items, key, Ordering::Greater, call)
    }

    /// An array of the items from the least on, or in the order of what `key` gives for them. Equal ones
    /// keep their order. Numbers go by their exact size, strings by their letters, and arrays item by
    /// item, as they also do for `<` and for `array.sort()`.
    /// ```
    /// assert_eq(sorted([[2, "a"], [1, "b"]]), [[1, "b"], [2, "a"]]);
    /// assert_eq(sorted([1, 3, 2], |x| -x), [3, 2, 1]);
    /// ```
    fn sorted(call: &Call, items: Items, key: Option<FnPtr>) -> Fallible<Array> {
        let keys = key.map(|key| applied(key, "key", &items, call)).transpose()?;
        let places = sorted_places(keys.as_deref().unwrap_or(&items), false, call.types())?;
        call.session.collect(places.into_iter().map(|place| items[place].clone()))
    }

    /// An array of the items from the last to the first.
    /// ```
    /// assert_eq(reversed(0..3), [2, 1, 0]);
    /// ```
    fn reversed(items: Items) -> Array {
        let mut items = items.into_array();
        items.reverse();
        items
    }

    /// How many items equal a value, or pass a test. In a string it counts a piece of text.
    /// ```
    /// assert_eq([count([1, 0, 1], 1), count(0..10, |n| n % 3 == 0), count("banana", "an")], [2, 4, 2]);
    /// ```
    fn count(call: &Call, items: Items, wanted: &Dynamic) -> Fallible<usize> {
        if let Some(test) = wanted.flatten_clone().try_cast::<FnPtr>() {
            let passed = |found: &Dynamic| {
                found
                    .as_bool()
                    .map(usize::from)
                    .or_else(|_| call.reject("the test of count must give a bool", found))
            };
            return applied(test, "test", &items, call)?.iter().map(passed).sum();
        }
        if let Some((text, piece)) = call.subject().and_then(text_of).zip(text_of(wanted)) {
            return Ok(text.matches(&piece).count());
        }
        let equality = Equality { context: call.context, session: call.session };
        items.iter().map(|item| equality.holds(item, wanted).map(usize::from)).sum()
    }

    /// The items as they would print, with a separator between each two.
    /// ```
    /// assert_eq(join(["Arad", "Sibiu", 140], " - "), "Arad - Sibiu - 140");
    /// ```
    fn join(call: &Call, items: Items, separator: &Dynamic) -> Fallible<String> {
        let Some(separator) = text_of(separator) else {
            return fail(format!(
                "the separator of join must be a string, not {}\nthe items come first: `join(items, \", \")`",
                call.describe(separator)
            ));
        };
        call.session.reserve(items.len(), separator.len())?;
        let parts: Vec<String> =
            call.session.collect(items.iter().map(|item| call.types().show(item)))?;
        Ok(parts.join(&separator))
    }

    /// An array of `n` copies of a value.
    /// ```
    /// let grid = filled(2, filled(3, 0));
    /// grid[0][1] = 7;
    /// assert_eq(grid, [[0, 7, 0], [0, 0, 0]]);
    /// ```
    fn filled(call: &Call, n: i64, value: &Dynamic) -> Fallible<Array> {
        let Ok(len) = usize::try_from(n) else {
            return fail(format!("an array cannot have {n} items"));
        };
        if len > 1 && contents_of(value).is_some() {
            let name = call.types().name_of(value);
            let (name, made) = if name == "shared" {
                ("shared value", "share(...)".to_owned())
            } else {
                (name, format!("{name}()"))
            };
            call.note(&format!("every item of this array is the same {name}; for separate ones, write `(0..n).map(|i| {made})`"));
        }
        call.session.reserve(len, size_of::<Dynamic>())?;
        Ok(vec![hold(copy(value)); len])
    }

    /// An array of the items of a range, a string or a container. Of a dict, it gives the keys.
    /// ```
    /// assert_eq([(1..4).to_array(), range(9, 0, -4).to_array()], [[1, 2, 3], [9, 5, 1]]);
    /// ```
    fn to_array(items: Items) -> Array {
        items.into_array()
    }

    /// An array of what a function gives for each item.
    /// ```
    /// assert_eq((1..4).map(|n| n * n), [1, 4, 9]);
    /// ```
    fn map(call: &Call, items: Items, function: FnPtr) -> Fallible<Array> {
        visited(items, function, call)
    }

    /// An array of the items that pass a test.
    /// ```
    /// assert_eq((1..7).filter(|n| n % 2 == 0), [2, 4, 6]);
    /// ```
    fn filter(call: &Call, items: Items, test: FnPtr) -> Fallible<Array> {
        visited(items, test, call)
    }

    /// The value of a key in a map, or `default` if the key is missing.
    /// ```
    /// assert_eq(#{ a: 1 }.get("b", 0), 0);
    /// ```
    fn get(
        call: &Call,
        map: DynamicReadLock<Map>,
        key: &Dynamic,
        default: &Dynamic,
    ) -> Fallible<Dynamic> {
        let Some(key) = key.read_lock::<Text>() else {
            return fail(format!(
                "the keys of a map are strings, not {}\nfor other keys, use a `dict()`",
                call.describe(key)
            ));
        };
        Ok(map.get(key.as_str()).unwrap_or(default).clone())
    }

    /// A number rounded to some digits after the point, or before it if `digits` is negative. A half goes
    /// away from zero, as in `round(x)`. An int stays an int.
    /// ```
    /// assert_eq([round(3.14159, 2), round(1250, -2)], [3.14, 1300]);
    /// ```
    fn round(call: &Call, x: &Dynamic, digits: i64) -> Fallible<Dynamic> {
        if let Ok(n) = x.as_int() {
            let unit = 10_i128.pow(digits.saturating_neg().clamp(0, 20) as u32);
            let rounded = (i128::from(n).abs() + unit / 2) / unit * unit * i128::from(n.signum());
            return i64::try_from(rounded).map_or_else(
                |_| fail(format!("{rounded} is too large for an int")),
                |n| Ok(n.into()),
            );
        }
        let Ok(x) = x.as_float() else { return call.reject("round needs a number", x) };
        Ok(rounded(x, digits).into())
    }

    /// The text of a number with so many digits after the point, as Python's `f"{x:.2f}"` gives it.
    /// ```
    /// assert_eq([fixed(2.0 / 3.0, 2), fixed(5, 1), fixed(2.5, 0)], ["0.67", "5.0", "2"]);
    /// ```
    fn fixed(call: &Call, x: &Dynamic, digits: i64) -> Fallible<String> {
        let Some(digits) = usize::try_from(digits).ok().filter(|&digits| digits <= 100) else {
            return fail(format!("fixed gives 0 to 100 digits, not {digits}"));
        };
        match (x.as_int(), x.as_float()) {
            (Ok(n), _) => Ok(format!("{n}{}", &format!("{:.digits$}", 0.0)[1..])),
            (_, Ok(x)) => Ok(format!("{x:.digits$}")),
            _ => call.reject("fixed needs a number", x),
        }
    }
);
