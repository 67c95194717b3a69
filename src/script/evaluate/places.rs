//! A variable or a part of one, which can be read and written.
//!
//! A path through arrays and maps is a part of its root, and writing to it first makes each of those the root's own. A
//! dict or a shared value on the way *anchors* the path: the write goes there, and what comes before it stays as it is.

use rhai::{Blob, Dynamic, EvalAltResult, FnPtr, ImmutableString, Position};

use super::Env;
use super::direct::{has_room, with_key};
use super::frame::Frame;
use super::steps::{Step, StepKey};
use crate::cow::{
    array_in, copy, inside, is_captured_constant, is_same, map_in, own, peek, put, sole,
    variable_in,
};
use crate::script::containers::{Key, contents_of, share_in};
use crate::script::runtime::{Fallible, Halt, Types, fail, placed};

#[derive(Clone)]
pub(super) struct Place {
    /// A variable, or a temporary value.
    pub(super) root: usize,
    pub(super) steps: Vec<Step>,
    /// That of the root, for messages.
    pub(super) name: ImmutableString,
    pub(super) at: Position,
    pub(super) is_constant: bool,
}

/// Follows steps from a value that is no captured variable.
#[inline(always)]
fn follow(env: &Env, mut value: &Dynamic, steps: &[Step], slots: &[Dynamic]) -> Fallible<Dynamic> {
    for (index, step) in steps.iter().enumerate() {
        match step.part(value, slots) {
            Some(part) => value = part,
            None => return follow_slowly(env, value, &steps[index..], slots),
        }
    }
    Ok(copy(value))
}

#[inline(never)]
fn follow_slowly(
    env: &Env,
    value: &Dynamic,
    steps: &[Step],
    slots: &[Dynamic],
) -> Fallible<Dynamic> {
    match (variable_in(value), steps) {
        (None, [last]) => last.read(env, value, slots),
        (None, [first, rest @ ..]) => follow(env, &first.read(env, value, slots)?, rest, slots),
        _ => follow(env, &copy(value), steps, slots),
    }
}

/// Follows steps through arrays and maps, making each the sole holder of its items. `None` if a part is missing.
fn descend<'v>(
    mut value: &'v mut Dynamic,
    steps: &[Step],
    slots: &[Dynamic],
) -> Option<&'v mut Dynamic> {
    for step in steps {
        value = step.part_mut(own(value), |slot| slots.get(slot))?;
    }
    Some(value)
}

impl Place {
    pub(super) fn temporary(root: usize, at: Position) -> Self {
        Self { root, steps: Vec::new(), name: "".into(), at, is_constant: false }
    }

    #[inline(always)]
    pub(super) fn read(&self, frame: &Frame) -> Fallible<Dynamic> {
        follow(frame.env, &frame.slots[self.root], &self.steps, &frame.slots)
    }

    /// Reads the value that the first so many steps lead to.
    pub(super) fn read_to(&self, frame: &Frame, steps: usize) -> Fallible<Dynamic> {
        follow(frame.env, &frame.slots[self.root], &self.steps[..steps], &frame.slots)
    }

    /// The value where it lies, if the path has only arrays and maps.
    #[inline(always)]
    pub(super) fn find<'v>(&self, slots: &'v [Dynamic]) -> Option<&'v Dynamic> {
        let mut value = Frame::variable(slots, self.root);
        for step in &self.steps {
            value = step.part(value, slots)?;
        }
        Some(value)
    }

    /// Gives the value to `change` where it lies, if that needs no copy of what holds it. The other argument is the slots
    /// from `first_argument` on. It must run none of the user's code.
    #[inline(always)]
    pub(super) fn change_quickly<R>(
        &self,
        slots: &mut [Dynamic],
        first_argument: usize,
        change: impl FnOnce(&mut Dynamic, &mut [Dynamic]) -> Option<R>,
    ) -> Option<R> {
        let (slots, args) = slots.split_at_mut(first_argument);
        let (before, [root, after @ ..]) = slots.split_at_mut(self.root) else { return None };
        let key =
            |slot: usize| before.get(slot).or_else(|| after.get(slot.wrapping_sub(self.root + 1)));
        let mut guard;
        let mut value = match variable_in(root).is_some() {
            _ if self.is_constant => return None,
            false => root,
            true if is_captured_constant(root) => return None,
            true => {
                guard = variable_in(root)?.borrow_mut();
                &mut *guard
            }
        };
        for step in &self.steps {
            value = step.part_mut(sole(value)?, key)?;
        }
        change(value, args)
    }

    /// Whether a `?[` on the way meets `()`, so that there is nothing to assign to.
    #[inline]
    pub(super) fn is_cut_short(&self, frame: &Frame) -> bool {
        let is_at = |(index, step): (usize, &Step)| {
            step.is_optional && self.read_to(frame, index).is_ok_and(|it| it.is_unit())
        };
        self.steps.iter().enumerate().any(is_at)
    }

    /// If an index is a captured variable, which a method might change: the same place with copies of those in new slots.
    #[inline]
    pub(super) fn pinned(&self, frame: &mut Frame) -> Option<Self> {
        let is_captured = |step: &Step, slots: &[Dynamic]| matches!(step.key, StepKey::Slot(slot) if variable_in(&slots[slot]).is_some());
        let mut pinned =
            self.steps.iter().any(|step| is_captured(step, &frame.slots)).then(|| self.clone())?;
        for step in &mut pinned.steps {
            if is_captured(step, &frame.slots) {
                frame.slots.push(step.key(&frame.slots));
                step.key = StepKey::Slot(frame.slots.len() - 1);
            }
        }
        Some(pinned)
    }

    pub(super) fn is_constant(&self, frame: &Frame) -> bool {
        self.is_constant || is_captured_constant(&frame.slots[self.root])
    }

    /// The last dict or shared value that the first so many steps go through, with the number of steps before it. The outer
    /// result is `None` if one of the steps leads to something that is made on demand, such as a string's character.
    pub(super) fn anchor(
        &self,
        frame: &Frame,
        steps: usize,
    ) -> Fallible<Option<Option<(Dynamic, usize)>>> {
        let (mut value, mut anchor) = (copy(&frame.slots[self.root]), None);
        for (index, step) in self.steps[..steps].iter().enumerate() {
            let inner = peek(&value);
            if inner.is_variant() && (step.dict(&value).is_some() || share_in(&value).is_some()) {
                anchor = Some((copy(&value), index));
            } else if !(inner.is_map() || inner.is_array() && step.is_index()) {
                return Ok(None);
            }
            if index + 1 < steps {
                value = step.read(frame.env, &value, &frame.slots)?;
            }
        }
        Ok(Some(anchor))
    }

    /// Gives `change` the value that the first so many steps lead to, and the slots. The result is `None` if there is no
    /// such value in memory. `change` must not look into a container or a captured variable.
    pub(super) fn change<R>(
        &self,
        frame: &mut Frame,
        steps: usize,
        change: impl FnOnce(&mut Dynamic, &[Dynamic]) -> R,
    ) -> Fallible<Option<R>> {
        let Some(anchor) = self.anchor(frame, steps)? else { return Ok(None) };
        let (env, path) = (frame.env, &self.steps[..steps]);
        let apply = |from: &mut Dynamic, path: &[Step], slots: &[Dynamic]| {
            descend(from, path, slots).map(|value| change(value, slots))
        };
        let Some((anchor, index)) = anchor else {
            if self.is_constant(frame) {
                return Err(self.refuse_constant());
            }
            let mut root = frame.slots[self.root].take();
            let result = match variable_in(&root) {
                Some(variable) => apply(&mut variable.borrow_mut(), path, &frame.slots),
                None => apply(&mut root, path, &frame.slots),
            };
            frame.slots[self.root] = root;
            return Ok(result);
        };
        let slots = &frame.slots;
        Ok(match (share_in(&anchor), path[index].dict(&anchor)) {
            (Some(share), _) => {
                share.change(|contents| apply(&mut contents.0, &path[index..], slots))
            }
            (_, dict) => dict.and_then(|dict| {
                let in_entry = |key: &[u8]| {
                    dict.change(|entries| apply(entries.get_mut(key)?, &path[index + 1..], slots))
                };
                with_key(env, &path[index].key(slots), in_entry)?
            }),
        })
    }

    /// As `change`, but a shared value at the end of the path stands for what it holds.
    pub(super) fn change_within<R>(
        &self,
        frame: &mut Frame,
        steps: usize,
        found: Dynamic,
        change: impl FnOnce(&mut Dynamic, &[Dynamic]) -> R,
    ) -> Fallible<Option<R>> {
        if let Some(share) = share_in(&found) {
            return Ok(Some(share.change(|contents| change(&mut contents.0, &frame.slots))));
        }
        drop(found);
        self.change(frame, steps, change)
    }

    #[cold]
    pub(super) fn refuse_constant(&self) -> Box<EvalAltResult> {
        EvalAltResult::ErrorAssignmentToConstant(self.name.to_string(), self.at).into()
    }

    /// Sets the value that the first so many steps lead to.
    #[inline(never)]
    pub(super) fn assign(&self, frame: &mut Frame, steps: usize, value: Dynamic) -> Fallible<()> {
        let Some(before) = steps.checked_sub(1) else {
            return self.change(frame, 0, |variable, _| put(variable, value)).map(drop);
        };
        let (env, last, holder) = (frame.env, &self.steps[before], self.read_to(frame, before)?);
        if let Some(dict) = last.dict(&holder) {
            if !has_room(env, &*dict.read()) {
                return Err(env.session.halt(Halt::Memory(env.session.memory_limit())).into());
            }
            let insert = |key: &[u8]| dict.change(|entries| entries.insert(key, value));
            let old = Key::lend(
                &last.key(&frame.slots),
                "a key of a dict",
                &env.session.catalog.types,
                insert,
            );
            return old.map(drop).map_err(|error| placed(error, last.mark));
        }
        let contents =
            |holder: &Dynamic| share_in(holder).map_or_else(|| copy(holder), |share| share.value());
        let mut value = Some(value);
        if last.takes(&contents(&holder), &frame.slots, value.as_ref().expect("it is still here")) {
            let store = |whole: &mut Dynamic, slots: &[Dynamic]| {
                last.store(own(whole), slots, value.take()?)
            };
            self.change_within(frame, before, holder, store)?;
        }
        let Some(value) = value else { return Ok(()) };
        let mut changed = contents(&self.read_to(frame, before)?);
        // Rhai would write into the cell that holds the old part, which others may share.
        if last.takes(&changed, &frame.slots, &value) {
            last.store(own(&mut changed), &frame.slots, value);
        } else {
            changed = last.stored_by_engine(env, changed, &frame.slots, value)?;
        }
        self.write_back(frame, before, changed)
    }

    /// Stores a copy that has been changed. That has no effect on a value which a getter made.
    pub(super) fn write_back(
        &self,
        frame: &mut Frame,
        steps: usize,
        value: Dynamic,
    ) -> Fallible<()> {
        if let Some(before) = steps.checked_sub(1) {
            let (holder, last) = (self.read_to(frame, before)?, &self.steps[before]);
            let is_stored = holder.is_map()
                || last.dict(&holder).is_some()
                || share_in(&holder).is_some()
                || last.is_index() && !peek(&holder).is_variant();
            if !is_stored {
                return Ok(());
            }
        }
        self.assign(frame, steps, value)
    }

    /// Lets a method, which may run the user's code, change a copy of the value, and then stores that.
    pub(super) fn change_copy(
        &self,
        frame: &mut Frame,
        before: Dynamic,
        (method, at): (&str, Position),
        change: impl FnOnce(&mut Frame, &mut Dynamic) -> Fallible<Dynamic>,
    ) -> Fallible<Dynamic> {
        let mut after = copy(&before);
        let result = change(frame, &mut after);
        if is_same(&after, &before) {
            return result;
        }
        let steps = self.steps.len();
        let types = &frame.env.session.catalog.types;
        if self.anchor(frame, steps)?.is_some() && !is_unchanged(&self.read(frame)?, &before, types)
        {
            return if is_unchanged(&after, &before, types) {
                result
            } else {
                result.and(conflict(method, &format!("`{}`", self.name), at))
            };
        }
        drop(before);
        self.write_back(frame, steps, after).and(result)
    }
}

/// Whether a value is as it was, though machine code may have made its parts anew.
pub(super) fn is_unchanged(now: &Dynamic, before: &Dynamic, types: &Types) -> bool {
    let all = |a: &mut dyn Iterator<Item = &Dynamic>, b: &mut dyn Iterator<Item = &Dynamic>| {
        a.zip(b).all(|(a, b)| is_unchanged(a, b, types))
    };
    let container = |value| contents_of(value).map(|it| it.0);
    is_same(now, before)
        || array_in(now)
            .zip(array_in(before))
            .is_some_and(|(a, b)| a.len() == b.len() && all(&mut a.iter(), &mut b.iter()))
        || map_in(now)
            .zip(map_in(before))
            .is_some_and(|(a, b)| a.keys().eq(b.keys()) && all(&mut a.values(), &mut b.values()))
        || container(now).is_some_and(|address| container(before) == Some(address))
        || inside::<Blob>(peek(now)).is_some_and(|bytes| inside(peek(before)) == Some(bytes))
        || inside::<FnPtr>(peek(now)).zip(inside::<FnPtr>(peek(before))).is_some_and(|(a, b)| {
            (a.fn_name(), a.curry().len()) == (b.fn_name(), b.curry().len())
                && all(&mut a.iter_curry(), &mut b.iter_curry())
        })
        || types.of(now).is_some_and(|it| {
            (it.key.is_some() || it.name == "step")
                && it.name == types.name_of(before)
                && types.are_equal(now, before)
        })
}

pub(super) fn conflict(method: &str, what: &str, at: Position) -> Fallible<Dynamic> {
    let message = format!(
        "`{method}` changed {what}, and so did other code while `{method}` was running\nlet that code only read it, or do this in a `for` loop"
    );
    fail(message).map_err(|error| placed(error, at))
}
