//! The direct forms of the built-ins that inner loops use most.
//!
//! Each gives `None` for arguments that it does not take, and wherever there would be an error. It has then changed
//! nothing, and the call goes to the engine's function.

use std::ops::Range;

use rhai::{Array, Blob, Dynamic, Identifier, ImmutableString, Map, Position};

use super::Env;
use super::steps::field;
use crate::cow::{
    array_in, char_in, copy, float_in, held_array, inside, inside_mut, int_in, map_in, own, peek,
    take, text_in,
};
use crate::script::containers::{
    Contents, Dict, Equality, Heap, Key, Priority, Queue, Set, is_ordered, numeric_order, share_in,
};
use crate::script::runtime::MapKey;

const MAX_KEYS: usize = 4096;

/// A form that leaves its first argument as it is. A container's contents may change all the same.
pub(super) type Read = fn(&Env, &Dynamic, &mut [Dynamic]) -> Option<Dynamic>;

/// A form that changes its first argument, and runs no other code.
pub(super) type Change = fn(&Env, &mut Dynamic, &mut [Dynamic]) -> Option<Dynamic>;

#[derive(Clone, Copy, Default)]
pub(super) struct Direct {
    pub(super) read: Option<Read>,
    pub(super) change: Option<Change>,
}

pub(super) fn named(name: &str, arity: usize) -> Direct {
    let read: Option<Read> = match (name, arity) {
        ("len" | "get$len", 1) => Some(|env, value, _| Some((len(env, value)? as i64).into())),
        ("is_empty" | "get$is_empty", 1) => Some(|env, value, _| {
            Some(
                text_in(value)
                    .map(|text| text.is_empty())
                    .or_else(|| Some(len(env, value)? == 0))?
                    .into(),
            )
        }),
        ("contains", 2) => {
            Some(|env, whole, args| contains(env, whole, &args[0]).map(Dynamic::from))
        }
        ("index_of", 2) => Some(index_of),
        ("get", 2 | 3) => Some(get),
        ("extract", 2 | 3) => Some(extract),
        ("sub_string", 2 | 3) => Some(sub_string),
        ("keys", 1) => Some(|env, map, _| {
            Some(held_array(map_in(map)?.keys().map(|key| env.text_of_key(key).into()).collect()))
        }),
        ("count", 2) => Some(count),
        ("sqrt", 1) => Some(|_, number, _| {
            Some(float_in(number).or(int_in(number).map(|n| n as f64))?.sqrt().into())
        }),
        ("abs", 1) => Some(|_, number, _| abs(number)),
        ("min", 2) => Some(|_, a, args| extreme::<false>(a, &args[0])),
        ("max", 2) => Some(|_, a, args| extreme::<true>(a, &args[0])),
        ("to_float", 1) => Some(|_, number, _| Some((int_in(number)? as f64).into())),
        ("to_string", 1) => Some(|_, value, _| simple_text(value).map(Dynamic::from)),
        ("print", 1) => Some(|env, value, _| {
            simple_text(value).map(|text| env.session.print(&text)).map(Dynamic::from)
        }),
        ("type_of", 1) => Some(|env, value, _| {
            let held = share_in(value).map(|share| share.value());
            Some(env.engine.map_type_name(held.as_ref().unwrap_or(value).type_name()).into())
        }),
        ("tag" | "get$tag", 1) => Some(|_, value, _| Some(i64::from(peek(value).tag()).into())),
        ("push", 2 | 3) => Some(push_onto_container),
        ("pop", 1) => Some(|_, container, _| match peek(container) {
            held if let Some(heap) = inside::<Heap>(held) => heap.change(|entries| entries.pop()),
            held => inside::<Queue>(held)?.change(|items| items.pop_front()),
        }),
        ("add", 2) => Some(|env, set, args| {
            let set = inside::<Set>(peek(set)).filter(|set| has_room(env, &*set.read()))?;
            with_key(env, &args[0], |key| set.change(|members| members.insert(key, ())))?;
            Some(Dynamic::UNIT)
        }),
        ("remove", 2) => Some(|env, set, args| {
            let set = inside::<Set>(peek(set))?;
            with_key(env, &args[0], |key| set.change(|members| members.remove(key)))
                .map(|_| Dynamic::UNIT)
        }),
        _ => None,
    };
    let change: Option<Change> = match (name, arity) {
        ("push", 2) => Some(|env, array, args| {
            env.session.watch_nesting(&args[0]).ok()?;
            array_mut(array)?.push(take(&mut args[0]));
            Some(Dynamic::UNIT)
        }),
        ("pop", 1) => Some(|_, array, _| Some(array_mut(array)?.pop().unwrap_or_default())),
        _ => None,
    };
    Direct { read, change }
}

#[inline(always)]
pub(super) fn array_mut(value: &mut Dynamic) -> Option<&mut Array> {
    array_in(value)?;
    inside_mut(own(value))
}

/// The place of an index among `len` items. A negative one counts from the end.
#[inline(always)]
pub(super) fn place_of(index: i64, len: usize) -> Option<usize> {
    let place = if index < 0 { index.wrapping_add(len as i64) } else { index } as usize;
    (place < len).then_some(place)
}

#[inline]
pub(super) fn with_key<T>(env: &Env, key: &Dynamic, read: impl FnOnce(&[u8]) -> T) -> Option<T> {
    Key::lend(key, "a key", &env.session.catalog.types, read).ok()
}

/// Whether a container can take one more entry within the limit on memory.
#[inline]
pub(super) fn has_room<C: Contents>(env: &Env, contents: &C) -> bool {
    !contents.is_full() || env.session.has_room(contents.len() * C::BYTES_PER_ENTRY)
}

impl Env<'_> {
    /// A map's key as a string. The short ones that were made lately are kept, since a loop makes the same again and again.
    fn text_of_key(&self, key: &Identifier) -> ImmutableString {
        let Some(word) = MapKey::of(key).short() else { return key.into() };
        let mut keys = self.evaluator.keys.borrow_mut();
        if keys.len() > MAX_KEYS {
            keys.clear();
        }
        keys.entry(word).or_insert_with(|| key.into()).clone()
    }

    /// Whether a string has one byte for each character. A loop over a long one asks again and again.
    #[inline]
    pub(super) fn is_ascii(&self, text: &ImmutableString) -> bool {
        if text.len() < 256 {
            return text.is_ascii();
        }
        let mut known = self.evaluator.ascii.borrow_mut();
        let is_ascii = known.ptr_eq(text) || text.is_ascii();
        if is_ascii {
            known.clone_from(text);
        }
        is_ascii
    }
}

/// The text of a value that needs no function to write it.
#[inline]
pub(super) fn simple_text(value: &Dynamic) -> Option<ImmutableString> {
    if let Some(text) = text_in(value) {
        return Some(text.clone());
    }
    let mut text = ImmutableString::new();
    append_simple(&mut text, value).then_some(text)
}

/// Adds the text of a value, if that is simple.
#[inline]
pub(super) fn append_simple(text: &mut ImmutableString, value: &Dynamic) -> bool {
    if let Some(more) = text_in(value) {
        text.make_mut().push_str(more);
    } else if let Some(c) = char_in(value) {
        text.make_mut().push(c);
    } else if let Some(n) = int_in(value) {
        text.make_mut().push_str(itoa::Buffer::new().format(n));
    } else {
        return false;
    }
    true
}

#[inline(always)]
pub(super) fn len(env: &Env, value: &Dynamic) -> Option<usize> {
    array_in(value).map(Vec::len).or_else(|| len_of_other(env, peek(value)))
}

fn len_of_other(env: &Env, value: &Dynamic) -> Option<usize> {
    if let Some(text) = text_in(value) {
        return Some(if env.is_ascii(text) { text.len() } else { text.chars().count() });
    }
    (inside::<Map>(value).map(Map::len))
        .or_else(|| inside::<Set>(value).map(|set| set.read().len()))
        .or_else(|| inside::<Heap>(value).map(|heap| heap.read().len()))
        .or_else(|| inside::<Queue>(value).map(|queue| queue.read().len()))
        .or_else(|| inside::<Dict>(value).map(|dict| dict.read().len()))
        .or_else(|| inside::<Blob>(value).map(Vec::len))
}

/// `None` if an item may be one that only the engine can compare, which might fail.
fn index_in(env: &Env, items: &[Dynamic], wanted: &Dynamic) -> Option<Option<usize>> {
    let context = &env.context("==", Position::NONE);
    Equality { context, session: env.session }.index_in(items, wanted).ok()
}

#[inline]
pub(super) fn contains(env: &Env, whole: &Dynamic, part: &Dynamic) -> Option<bool> {
    let whole = peek(whole);
    if let Some(items) = inside::<Array>(whole) {
        Some(index_in(env, items, part)?.is_some())
    } else if let Some(map) = inside::<Map>(whole) {
        Some(field(map, text_in(part)?).is_some())
    } else if let Some(text) = text_in(whole) {
        char_in(part)
            .map(|c| text.contains(c))
            .or_else(|| Some(text.contains(text_in(part)?.as_str())))
    } else if let Some(set) = inside::<Set>(whole) {
        with_key(env, part, |key| set.read().get(key).is_some())
    } else if let Some(dict) = inside::<Dict>(whole) {
        with_key(env, part, |key| dict.read().get(key).is_some())
    } else {
        Some(inside::<Range<i64>>(whole)?.contains(&int_in(part)?))
    }
}

fn index_of(env: &Env, items: &Dynamic, args: &mut [Dynamic]) -> Option<Dynamic> {
    let wanted = Some(&args[0]).filter(|wanted| !peek(wanted).is_fnptr())?;
    Some(index_in(env, array_in(items)?, wanted)?.map_or(-1, |index| index as i64).into())
}

fn get(env: &Env, whole: &Dynamic, args: &mut [Dynamic]) -> Option<Dynamic> {
    let found = if let Some(map) = map_in(whole) {
        field(map, text_in(&args[0])?).map(copy)
    } else if let (Some(items), [index]) = (array_in(whole), &*args) {
        place_of(int_in(index)?, items.len()).map(|place| copy(&items[place]))
    } else {
        let dict = inside::<Dict>(peek(whole))?;
        with_key(env, &args[0], |key| dict.read().get(key).map(copy))?
    };
    Some(found.or_else(|| args.get_mut(1).map(Dynamic::take)).unwrap_or_default())
}

fn extract(_: &Env, items: &Dynamic, args: &mut [Dynamic]) -> Option<Dynamic> {
    let (items, start) = (array_in(items)?, int_in(&args[0])?);
    let len = args.get(1).map_or(Some(i64::MAX), int_in)?;
    let rest = &items[place_of(start, items.len())?..];
    Some(held_array(rest.iter().take(len.max(0) as usize).map(copy).collect()))
}

fn sub_string(env: &Env, text: &Dynamic, args: &mut [Dynamic]) -> Option<Dynamic> {
    let (text, start) = (text_in(text).filter(|text| env.is_ascii(text))?, int_in(&args[0])?);
    let len = args.get(1).map_or(Some(i64::MAX), int_in)?;
    let rest = text.get(usize::try_from(start).ok()?..)?;
    Some(rest[..rest.len().min(len.max(0) as usize)].into())
}

fn count(env: &Env, items: &Dynamic, args: &mut [Dynamic]) -> Option<Dynamic> {
    let (items, wanted) = (array_in(items)?, Some(&args[0]).filter(|it| !peek(it).is_fnptr())?);
    let equality = Equality { context: &env.context("==", Position::NONE), session: env.session };
    let mut count = 0;
    for item in items {
        count += i64::from(equality.holds(item, wanted).ok()?);
    }
    Some(count.into())
}

#[inline(always)]
pub(super) fn abs(number: &Dynamic) -> Option<Dynamic> {
    match int_in(number) {
        Some(n) => n.checked_abs().map(Dynamic::from_int),
        None => Some(float_in(number)?.abs().into()),
    }
}

/// Of an int and a float, Rhai gives a float.
#[inline(always)]
pub(super) fn extreme<const GREATEST: bool>(a: &Dynamic, b: &Dynamic) -> Option<Dynamic> {
    if let (Some(a), Some(b)) = (int_in(a), int_in(b)) {
        return Some(Dynamic::from_int(if GREATEST { a.max(b) } else { a.min(b) }));
    }
    let (x, y, order) = (float_in(a)?, float_in(b)?, numeric_order(a, b)?);
    Some(Dynamic::from_float(if order.is_eq() || order.is_gt() == GREATEST { x } else { y }))
}

fn push_onto_container(env: &Env, container: &Dynamic, args: &mut [Dynamic]) -> Option<Dynamic> {
    match args {
        [item] => {
            let queue = inside::<Queue>(peek(container)).filter(|it| has_room(env, &*it.read()))?;
            queue.change(|items| items.push_back(item.take()));
        }
        [priority, item] => {
            let heap = inside::<Heap>(peek(container)).filter(|it| has_room(env, &*it.read()))?;
            let is_number =
                int_in(priority).is_some() || float_in(priority).is_some_and(|x| !x.is_nan());
            let fits = (is_number || array_in(priority).is_some() && is_ordered(priority).is_ok())
                && heap
                    .read()
                    .peek()
                    .is_none_or(|(least, _)| array_in(&least.0).is_none() == is_number);
            fits.then(|| {
                heap.change(|entries| entries.push(Priority(priority.take()), item.take()))
            })?;
        }
        _ => return None,
    }
    Some(Dynamic::UNIT)
}
