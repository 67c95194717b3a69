//! The built-ins that call a function on each item of an array or a map.

use std::ops::Range;
use std::rc::Rc;

use rhai::{Array, Dynamic, EvalAltResult, FnPtr, Map, Position};

use super::Env;
use super::direct::{array_mut, place_of};
use super::functions::Function;
use super::scope::Receiver;
use crate::cow::{
    array_in, bool_in, copy, held_array, hold, inside, inside_mut, int_in, is_same, map_in, own,
    peek,
};
use crate::script::containers::{Cursor, cursor};
use crate::script::runtime::Fallible;

/// An array of so many numbers needs no look at the limit on memory.
const SHORT_RANGE: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Visit {
    Map,
    Filter,
    Some,
    All,
    Find,
    FindMap,
    IndexOf,
    Reduce,
    ReduceRev,
    ForEach,
    Zip,
    Drain,
    Retain,
}

impl Visit {
    pub(super) fn named(name: &str, arity: usize) -> Option<Self> {
        Some(match (name, arity) {
            ("map", 2) => Self::Map,
            ("filter", 2) => Self::Filter,
            ("some", 2) => Self::Some,
            ("all", 2) => Self::All,
            ("find", 2 | 3) => Self::Find,
            ("find_map", 2 | 3) => Self::FindMap,
            ("index_of", 2 | 3) => Self::IndexOf,
            ("reduce", 2 | 3) => Self::Reduce,
            ("reduce_rev", 2 | 3) => Self::ReduceRev,
            ("for_each", 2) => Self::ForEach,
            ("zip", 3) => Self::Zip,
            ("drain", 2) => Self::Drain,
            ("retain", 2) => Self::Retain,
            _ => return None,
        })
    }

    /// `None` if it does not take such arguments.
    pub(super) fn run(
        self,
        env: &Env,
        name: &str,
        whole: &mut Dynamic,
        args: &[Dynamic],
        at: Position,
    ) -> Option<Fallible<Dynamic>> {
        let (function, other) =
            if self == Self::Zip { (&args[1], args.first()) } else { (&args[0], args.get(1)) };
        let function: &FnPtr = inside(peek(function))?;
        if let (Self::Map | Self::Filter, Some(range)) = (self, inside::<Range<i64>>(peek(whole)))
            && range.size_hint().0 <= SHORT_RANGE
        {
            return self.run(
                env,
                name,
                &mut held_array(range.clone().map(Dynamic::from_int).collect()),
                args,
                at,
            );
        }
        if let (Self::Some | Self::All | Self::Find, None) = (self, other)
            && let Some(items) = cursor(whole, env.session)
        {
            let visitor = &Visitor::new(env, function, 0, self, at);
            return Some(
                items
                    .and_then(|items| self.on_items(visitor, items))
                    .map_err(|error| within(name, error, at)),
            );
        }
        let is_for_maps = matches!(self, Self::Map | Self::Filter | Self::Drain | Self::Retain);
        let is_map = is_for_maps && map_in(whole).is_some();
        let len = if is_map { 0 } else { array_in(whole)?.len() };
        let is_led = is_map || matches!(self, Self::Reduce | Self::ReduceRev | Self::Zip);
        let visitor = &Visitor::new(env, function, usize::from(is_led), self, at);
        let result = match (self, other) {
            _ if is_map => self.on_map(visitor, whole),
            (Self::Reduce | Self::ReduceRev, start) => {
                (0..len).try_fold(start.map(copy).unwrap_or_default(), |so_far, turn| {
                    visitor.on_index(
                        whole,
                        if self == Self::Reduce { turn } else { len - 1 - turn },
                        Some(so_far),
                    )
                })
            }
            (Self::Zip, others) => {
                let pairs = array_in(whole)?.iter().zip(array_in(others?)?).enumerate();
                let joined = |(index, (a, b))| visitor.on_item(Some(copy(a)), &mut copy(b), index);
                pairs.map(joined).collect::<Fallible<_>>().map(held_array)
            }
            (_, Some(start)) => {
                let start = int_in(start)?;
                self.on_array(
                    visitor,
                    whole,
                    place_of(start, len).unwrap_or(if start < 0 { 0 } else { len })..len,
                )
            }
            (_, None) => self.on_array(visitor, whole, 0..len),
        };
        Some(result.map_err(|error| within(name, error, at)))
    }

    /// Looks for an item of a container, and takes no more of them than it must.
    fn on_items(self, visitor: &Visitor, items: Cursor) -> Fallible<Dynamic> {
        for (index, item) in items.enumerate() {
            let item = hold(item?);
            let answer = visitor.on_item(None, &mut copy(&item), index)?;
            if (bool_in(&answer) == Some(true)) != (self == Self::All) {
                return Ok(if self == Self::Find { item } else { (self == Self::Some).into() });
            }
        }
        Ok(if self == Self::Find { Dynamic::UNIT } else { (self == Self::All).into() })
    }

    fn on_array(
        self,
        visitor: &Visitor,
        whole: &mut Dynamic,
        indexes: Range<usize>,
    ) -> Fallible<Dynamic> {
        let item =
            |whole: &Dynamic, index: usize| copy(&array_in(whole).expect("it is one")[index]);
        let mut given = Array::with_capacity(if self == Self::Map { indexes.len() } else { 0 });
        let mut kept = Array::new();
        for index in indexes {
            let answer = visitor.on_index(whole, index, None)?;
            match (self, bool_in(&answer) == Some(true)) {
                (Self::Map, _) => given.push(answer),
                (Self::FindMap, _) if !answer.is_unit() => return Ok(answer),
                (Self::Some, true) | (Self::All, false) => return Ok((self == Self::Some).into()),
                (Self::Find, true) => return Ok(item(whole, index)),
                (Self::IndexOf, true) => return Ok((index as i64).into()),
                (Self::Filter | Self::Drain, true) | (Self::Retain, false) => {
                    given.push(item(whole, index))
                }
                (Self::Drain | Self::Retain, _) => kept.push(item(whole, index)),
                _ => {}
            }
        }
        if matches!(self, Self::Drain | Self::Retain) {
            *whole = held_array(kept);
        }
        Ok(match self {
            Self::Some | Self::All => (self == Self::All).into(),
            Self::IndexOf => Dynamic::NEGATIVE_ONE,
            Self::Map | Self::Filter | Self::Drain | Self::Retain => held_array(given),
            _ => Dynamic::UNIT,
        })
    }

    fn on_map(self, visitor: &Visitor, whole: &mut Dynamic) -> Fallible<Dynamic> {
        let (mut given, before) = (Map::new(), copy(whole));
        for (index, (key, old)) in map_in(&before).into_iter().flatten().enumerate() {
            let mut item = copy(old);
            let answer = visitor.on_item(Some(key.into()), &mut item, index)?;
            let is_given =
                self == Self::Map || (bool_in(&answer) == Some(true)) != (self == Self::Retain);
            let is_taken = is_given && matches!(self, Self::Drain | Self::Retain);
            if is_taken || !is_same(&item, old) {
                let map: &mut Map = inside_mut(own(whole)).expect("it is one");
                let _ =
                    if is_taken { map.remove(key) } else { map.insert(key.clone(), copy(&item)) };
            }
            if is_given {
                given.insert(key.clone(), if self == Self::Map { answer } else { item });
            }
        }
        Ok(Dynamic::from_map(given).into_shared())
    }
}

/// Adds the built-in of a name to an error's chain of calls.
fn within(name: &str, error: Box<EvalAltResult>, at: Position) -> Box<EvalAltResult> {
    if error.is_system_exception() || matches!(*error, EvalAltResult::Exit(..)) {
        return error;
    }
    EvalAltResult::ErrorInFunctionCall(name.to_owned(), String::new(), error, at).into()
}

/// A function, and how it is given each item: as `this` if it has no parameter for that, and with the index if it has one
/// more.
struct Visitor<'a> {
    env: &'a Env<'a>,
    function: &'a FnPtr,
    target: Option<Rc<Function>>,
    is_this: bool,
    has_index: bool,
    at: Position,
}

impl<'a> Visitor<'a> {
    /// `leading` is the number of arguments before the item.
    fn new(
        env: &'a Env<'a>,
        function: &'a FnPtr,
        leading: usize,
        visit: Visit,
        at: Position,
    ) -> Self {
        let forms: &[(bool, bool)] = match visit {
            Visit::ForEach => &[(true, false), (true, true)],
            Visit::Zip => &[(false, false), (false, true)],
            _ => &[(true, false), (false, false), (false, true)],
        };
        let taken = |&(is_this, has_index): &(bool, bool)| {
            let target =
                env.target(function, leading + usize::from(!is_this) + usize::from(has_index))?;
            Some((Some(target), is_this, has_index))
        };
        let (target, is_this, has_index) =
            forms.iter().find_map(taken).unwrap_or((None, visit == Visit::ForEach, false));
        Self { env, function, target, is_this, has_index, at }
    }

    #[inline]
    fn on_index(
        &self,
        array: &mut Dynamic,
        index: usize,
        leading: Option<Dynamic>,
    ) -> Fallible<Dynamic> {
        let mut item = copy(&array_in(array).expect("it is one")[index]);
        let answer = self.on_item(leading, &mut item, index);
        if self.is_this && !is_same(&item, &array_in(array).expect("it is one")[index]) {
            array_mut(array).expect("it is one")[index] = item;
        }
        answer
    }

    #[inline]
    fn on_item(
        &self,
        leading: Option<Dynamic>,
        item: &mut Dynamic,
        index: usize,
    ) -> Fallible<Dynamic> {
        if let (Some(target), None, false, false) =
            (&self.target, &leading, self.is_this, self.has_index)
        {
            return self.env.call_with(
                target,
                self.function.curry(),
                None,
                std::slice::from_mut(item),
                self.at,
            );
        }
        let (mut args, mut count) = ([Dynamic::UNIT; 3], 0);
        let given = [
            leading,
            (!self.is_this).then(|| copy(item)),
            self.has_index.then(|| (index as i64).into()),
        ];
        for value in given.into_iter().flatten() {
            args[count] = value;
            count += 1;
        }
        let (this, args) = (self.is_this.then_some((item, Receiver::Variable)), &mut args[..count]);
        match &self.target {
            Some(target) => self.env.call_with(target, self.function.curry(), this, args, self.at),
            None => self.env.call_value(self.function, this, args, self.at),
        }
    }
}
