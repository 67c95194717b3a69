//! Assignment: `place = value`, and `place += value` with its kin.

use rhai::{BinaryExpr, Blob, Dynamic, ImmutableString, Map, OpAssignment};

use super::Env;
use super::chains::{Prelude, is_quiet};
use super::direct::{append_simple, array_mut};
use super::frame::{Code, Frame, Operand, Outcome, proceed};
use super::operators::{Kind, Operator};
use super::places::Place;
use super::scope::Translator;
use crate::cow::{
    array_in, copy, inside, inside_mut, int_in, is_plain, map_in, own, peek, put, text_in,
    variable_in,
};
use crate::script::containers::{Set, is_sole_holder, share_in};
use crate::script::runtime::{Fallible, placed};

impl Translator<'_> {
    pub(super) fn assignment(&mut self, operator: &OpAssignment, sides: &BinaryExpr) -> Code {
        let operator = operator
            .get_op_assignment_info()
            .map(|(.., name)| Operator::new(self.env, name, operator.position()));
        self.scoped(|this| {
            let (first, mut prelude) = (this.scope.used, Prelude::default());
            // The value is evaluated before the indexes, unless nothing could tell.
            let value = match is_quiet(&sides.lhs)
                && (is_quiet(&sides.rhs) || !has_indexes_to_evaluate(&sides.lhs))
            {
                true => None,
                false => Some(this.arguments(std::slice::from_ref(&sides.rhs), &mut prelude).start),
            };
            let (prelude, place) = this.target(&sides.lhs, prelude);
            let value = value.map_or_else(|| this.operand(&sides.rhs), Operand::Slot);
            let temporaries = first..this.scope.used;
            let is_variable = place.steps.is_empty() && !place.is_constant;
            match operator {
                None => prelude.before(temporaries, move |frame| {
                    let (value, all) = (proceed!(value.outcome(frame)), frame.slots.len());
                    if is_variable && variable_in(&frame.slots[place.root]).is_none() {
                        return value.put(&mut frame.slots[place.root]);
                    }
                    let mut value = Some(value);
                    if value.as_ref().is_some_and(Outcome::is_plain) {
                        place.change_quickly(&mut frame.slots, all, |target, _| {
                            value.take().map(|it| it.put(target))
                        });
                    }
                    value.map_or(Outcome::UNIT, |value| {
                        done(value, |value| assign(&place, value, frame))
                    })
                }),
                Some(operator) => prelude.before(temporaries, move |frame| {
                    let (value, all) = (proceed!(value.outcome(frame)), frame.slots.len());
                    let on_ints = |target: &mut Dynamic, _: &mut [Dynamic]| {
                        Some(operator.kind.on_ints(int_in(target)?, value.int()?)?.put(target))
                    };
                    let quick = match is_variable {
                        true => on_ints(&mut frame.slots[place.root], &mut []),
                        false => value
                            .int()
                            .and_then(|_| place.change_quickly(&mut frame.slots, all, on_ints)),
                    };
                    quick.unwrap_or_else(|| {
                        done(value, |value| update(&place, &operator, value, frame))
                    })
                }),
            }
        })
        .0
    }
}

/// Whether a target has an index that is neither a variable nor a number.
fn has_indexes_to_evaluate(target: &rhai::Expr) -> bool {
    let is_simple = |step: &rhai::Expr| {
        matches!(
            step,
            rhai::Expr::Variable(..) | rhai::Expr::IntegerConstant(..) | rhai::Expr::Property(..)
        )
    };
    !crate::script::language::tree::links(target).1.iter().all(|link| is_simple(link.step))
}

#[inline(always)]
fn done(value: Outcome, store: impl FnOnce(Dynamic) -> Fallible<()>) -> Outcome {
    match value.flow().and_then(|value| Ok(store(value)?)) {
        Ok(()) => Outcome::UNIT,
        Err(unwind) => Err(unwind).into(),
    }
}

#[inline(never)]
fn assign(place: &Place, value: Dynamic, frame: &mut Frame) -> Fallible<()> {
    if !is_plain(&value) {
        frame.env.session.watch_nesting(&value)?;
    }
    let (mut value, all) = (Some(value), frame.slots.len());
    place.change_quickly(&mut frame.slots, all, |target, _| {
        value.take().map(|value| put(target, value))
    });
    value
        .filter(|_| !place.is_cut_short(frame))
        .map_or(Ok(()), |value| place.assign(frame, place.steps.len(), value))
}

#[inline(never)]
fn update(
    place: &Place,
    operator: &Operator,
    mut value: Dynamic,
    frame: &mut Frame,
) -> Fallible<()> {
    let (env, kind, steps, all) = (frame.env, operator.kind, place.steps.len(), frame.slots.len());
    let combine = |target: &mut Dynamic, value: &mut Dynamic| {
        kind.on_numbers(target, value)
            .map(|result| put(target, result))
            .or_else(|| add_to(env, target, value))
    };
    let is_quick = |target: &Dynamic| kind == Kind::Add || is_plain(target);
    let quick = |target: &mut Dynamic, _: &mut [Dynamic]| {
        if is_quick(target) { combine(target, &mut value) } else { None }
    };
    if place.change_quickly(&mut frame.slots, all, quick).is_some() || place.is_cut_short(frame) {
        return Ok(());
    }
    if kind == Kind::Or
        && place.change_quickly(&mut frame.slots, all, |target, _| unite(target, &value)).is_some()
    {
        return Ok(());
    }
    let old = place.read(frame)?;
    let seen = share_in(&old).map_or_else(|| copy(&old), |share| share.value());
    if kind == Kind::Add && (seen.is_string() || seen.is_array() || seen.is_map() || seen.is_blob())
    {
        if let Some(share) = share_in(&value)
            .filter(|it| !seen.is_string() && it.value().type_name() == seen.type_name())
        {
            value = share.value();
        } else if seen.is_string() && !value.is_string() {
            value = operator.apply(env, ImmutableString::new().into(), value)?;
        }
        drop(seen);
        let added = |target: &mut Dynamic, _: &[Dynamic]| add_any_to(env, target, &mut value);
        if place.change_within(frame, steps, old, added)?.flatten().is_some() {
            return env.session.spend(0).map_err(|error| placed(error, operator.at));
        }
        let new = operator.apply(env, place.read(frame)?, value)?;
        return place.assign(frame, steps, new);
    }
    drop(seen);
    place.assign(frame, steps, operator.apply(env, old, value)?)
}

/// `target |= value` for two sets, if nothing else holds the first and so can tell that no new set was made.
fn unite(target: &Dynamic, value: &Dynamic) -> Option<()> {
    let (set, more) = (inside::<Set>(peek(target))?, inside::<Set>(peek(value))?);
    is_sole_holder(target).then(|| set.change(|members| members.add_all(&more.read())))
}

/// `target += value` in place, unless the value is a shared one. With `None`, nothing has changed.
fn add_to(env: &Env, target: &mut Dynamic, value: &mut Dynamic) -> Option<()> {
    if is_plain(target) || share_in(value).is_some() {
        None
    } else {
        add_any_to(env, target, value)
    }
}

fn add_any_to(env: &Env, target: &mut Dynamic, value: &mut Dynamic) -> Option<()> {
    let has_room = |bytes: usize| env.session.reserve(bytes, 1).ok();
    if let Some(text) = inside_mut::<ImmutableString>(target) {
        has_room(text_in(value).map_or(0, |more| more.len()))?;
        return append_simple(text, value).then_some(());
    }
    if target.is_array() {
        env.session.watch_nesting(value).ok()?;
        match array_in(value) {
            Some(more) => has_room(size_of_val(&more[..]))
                .and(array_mut(target))?
                .extend(more.iter().map(copy)),
            None => array_mut(target)?.push(value.take()),
        }
    } else if target.is_map() {
        let more = map_in(value)?;
        inside_mut::<Map>(own(target))?
            .extend(more.iter().map(|(key, item)| (key.clone(), copy(item))));
    } else if target.is_blob() {
        let text = (value.is_string() || value.is_char()).then(|| value.to_string().into_bytes());
        let more = int_in(value)
            .map(|n| vec![n as u8])
            .or(text)
            .or_else(|| inside::<Blob>(peek(value)).cloned())?;
        inside_mut::<Blob>(own(target))?.extend(more);
    } else {
        return None;
    }
    Some(())
}
