//! Rhai's own functions, where they need mending: whole numbers for real ones, Ctrl-C in `sleep`,
//! reading from a constant, and the memory limit where one call can ask for any amount.

use std::ops::{Range, RangeInclusive};
use std::rc::Rc;
use std::time::{Duration, Instant};

use rhai::{Array, Blob, Dynamic, Engine, FnPtr, Map, NativeCallContext};

use super::changing;
use crate::cow::hold;
use crate::script::interface::{Registry, Text};
use crate::script::runtime::{Fallible, Session, Types, fail, function_label, real_of};

pub(super) fn register(registry: &mut Registry) {
    registry.syntax(whole_numbers);
    registry.syntax(function_names);
    registry.syntax(reading);
    registry.syntax(sleep);
    registry.syntax(padding);
    registry.syntax(replacing);
    registry.syntax(texts);
}

type Maths = fn(f64) -> f64;

const REAL_FUNCTIONS: [(&str, Maths); 23] = [
    ("sqrt", f64::sqrt),
    ("exp", f64::exp),
    ("ln", f64::ln),
    ("log", f64::log10),
    ("sin", f64::sin),
    ("cos", f64::cos),
    ("tan", f64::tan),
    ("asin", f64::asin),
    ("acos", f64::acos),
    ("atan", f64::atan),
    ("sinh", f64::sinh),
    ("cosh", f64::cosh),
    ("tanh", f64::tanh),
    ("asinh", f64::asinh),
    ("acosh", f64::acosh),
    ("atanh", f64::atanh),
    ("floor", f64::floor),
    ("ceiling", f64::ceil),
    ("round", f64::round),
    ("int", f64::trunc),
    ("fraction", f64::fract),
    ("to_degrees", f64::to_degrees),
    ("to_radians", f64::to_radians),
];

fn whole_numbers(engine: &mut Engine, _: &Rc<Session>) {
    for (name, function) in REAL_FUNCTIONS {
        engine.register_fn(name, move |x: i64| function(x as f64));
    }
    type Pair = fn(f64, f64) -> f64;
    for (name, function) in [("hypot", f64::hypot as Pair), ("atan", f64::atan2), ("log", f64::log)]
    {
        engine.register_fn(name, move |x: i64, y: i64| function(x as f64, y as f64));
        engine.register_fn(name, move |x: i64, y: f64| function(x as f64, y));
        engine.register_fn(name, move |x: f64, y: i64| function(x, y as f64));
    }
}

fn function_names(engine: &mut Engine, session: &Rc<Session>) {
    let label = |function: &mut FnPtr| function_label(function);
    for name in ["to_string", "to_debug", "name", "get$name"] {
        engine.register_fn(name, label);
    }
    let session = Rc::clone(session);
    let same = move |a: &mut FnPtr, b: FnPtr| {
        // A function that we made is known by its label, which only its copies share.
        let label =
            |function: &FnPtr| function.curry().first()?.clone().into_immutable_string().ok();
        let curried = |function: &FnPtr| {
            session.catalog.types.brief(&function.curry().to_vec().into(), usize::MAX)
        };
        let is_made = a.fn_name() == Types::MADE_FUNCTION;
        a.fn_name() == b.fn_name()
            && if is_made {
                label(a).zip(label(&b)).is_some_and(|(a, b)| a.ptr_eq(&b))
            } else {
                curried(a) == curried(&b)
            }
    };
    engine.register_fn("==", same.clone());
    engine.register_fn("!=", move |a: &mut FnPtr, b: FnPtr| !same(a, b));
}

/// Rhai refuses these on a constant, such as `ARGS`, though they change nothing.
fn reading(engine: &mut Engine, _: &Rc<Session>) {
    engine.register_fn("get", |items: &mut Array, index: i64| {
        let index = if index < 0 { index + items.len() as i64 } else { index };
        usize::try_from(index).ok().and_then(|index| items.get(index).cloned()).unwrap_or_default()
    });
    engine.register_fn("get", |map: &mut Map, key: &str| map.get(key).cloned().unwrap_or_default());
    engine.register_fn("contains", |range: &mut Range<i64>, n: i64| range.contains(&n));
    engine.register_fn("contains", |range: &mut RangeInclusive<i64>, n: i64| range.contains(&n));
    engine
        .register_fn("extract", |items: &mut Array, start: i64, len: i64| part(items, start, len));
    engine.register_fn("extract", |items: &mut Array, start: i64| part(items, start, i64::MAX));
    engine.register_fn("extract", |items: &mut Array, range: Range<i64>| {
        let start = range.start.max(0);
        part(items, start, range.end.saturating_sub(start))
    });
    engine.register_fn("extract", |items: &mut Array, range: RangeInclusive<i64>| {
        let start = (*range.start()).max(0);
        part(items, start, range.end().saturating_sub(start).saturating_add(1))
    });
}

/// At most `len` items from `start`, which counts from the end if it is negative.
fn part(items: &Array, start: i64, len: i64) -> Array {
    let all = items.len() as i64;
    let start = if start < 0 { start + all } else { start }.clamp(0, all);
    items[start as usize..][..len.clamp(0, all - start) as usize].to_vec()
}

fn sleep(engine: &mut Engine, session: &Rc<Session>) {
    let session = Rc::clone(session);
    let sleep = move |seconds: Dynamic| -> Fallible<()> {
        let (started, seconds) = (Instant::now(), real_of(&seconds).unwrap_or(0.0));
        loop {
            session.check()?;
            let left = seconds - started.elapsed().as_secs_f64();
            if left.is_nan() || left <= 0.0 {
                return Ok(());
            }
            std::thread::sleep(Duration::from_secs_f64(left.min(0.01)));
        }
    };
    let whole = sleep.clone();
    engine.register_fn("sleep", move |seconds: i64| whole(seconds.into()));
    engine.register_fn("sleep", move |seconds: f64| sleep(seconds.into()));
}

fn padding(engine: &mut Engine, session: &Rc<Session>) {
    let session = Rc::clone(session);
    // How many items must be added to reach `len`, once there is known to be room for them.
    let missing = Rc::new(move |have: usize, len: i64, size: usize| -> Fallible<usize> {
        let missing = usize::try_from(len).unwrap_or(0).saturating_sub(have);
        session.reserve(missing, size).map(|()| missing)
    });
    let [array, string, character, bytes, blob, zeros] =
        std::array::from_fn(|_| Rc::clone(&missing));
    changing("pad").register_into_engine(
        engine,
        move |items: &mut Array, len: i64, item: Dynamic| -> Fallible<()> {
            let missing = array(items.len(), len, size_of::<Dynamic>())?;
            items.extend(std::iter::repeat_n(hold(item), missing));
            Ok(())
        },
    );
    changing("pad").register_into_engine(
        engine,
        move |text: &mut Text, len: i64, padding: &str| -> Fallible<()> {
            let missing = string(text.chars().count(), len, 4)?;
            if missing > 0 && padding.is_empty() {
                return fail("a string cannot be padded with nothing");
            }
            text.make_mut().extend(padding.chars().cycle().take(missing));
            Ok(())
        },
    );
    changing("pad").register_into_engine(
        engine,
        move |text: &mut Text, len: i64, padding: char| -> Fallible<()> {
            let missing = character(text.chars().count(), len, padding.len_utf8())?;
            text.make_mut().extend(std::iter::repeat_n(padding, missing));
            Ok(())
        },
    );
    changing("pad").register_into_engine(
        engine,
        move |items: &mut Blob, len: i64, byte: i64| -> Fallible<()> {
            items.resize(items.len() + bytes(items.len(), len, 1)?, byte as u8);
            Ok(())
        },
    );
    engine.register_fn("blob", move |len: i64, byte: i64| {
        blob(0, len, 1).map(|len| vec![byte as u8; len])
    });
    engine.register_fn("blob", move |len: i64| zeros(0, len, 1).map(|len| vec![0_u8; len]));
}

fn replacing(engine: &mut Engine, session: &Rc<Session>) {
    let session = Rc::clone(session);
    let replace = move |text: &mut Text, old: &str, new: &str| -> Fallible<()> {
        if !text.is_empty() {
            session.reserve(text.matches(old).count(), new.len())?;
            *text = text.replace(old, new).into();
        }
        Ok(())
    };
    changing("replace").register_into_engine(engine, replace.clone());
    changing("replace")
        .register_into_engine(engine, move |text: &mut Text, old: char, new: &str| {
            replace(text, &old.to_string(), new)
        });
}

fn texts(engine: &mut Engine, _: &Rc<Session>) {
    engine.register_fn("split", |text: &str| {
        text.split_whitespace().map(|word| Text::from(word).into()).collect::<Array>()
    });
    for name in ["parse_int", "parse_float"] {
        engine.register_fn(name, move |context: NativeCallContext, c: char| {
            context.call_native_fn::<Dynamic>(name, (c.to_string(),))
        });
    }
}
