//! One step from a value to a part of it: an index or a property.

use std::rc::Rc;

use rhai::{
    ASTFlags, Array, BinaryExpr, Blob, Caches, Dynamic, Expr, ImmutableString, Map, OpAssignment,
    Position, Stmt, StmtBlock,
};

use super::Env;
use super::builtin::{Builtin, operand};
use super::direct::{place_of, with_key};
use super::frame::Frame;
use crate::cow::{copy, hold, inside, inside_mut, int_in, peek, put, text_in};
use crate::script::containers::{Dict, share_in};
use crate::script::runtime::{Fallible, MapKey};

#[derive(Clone)]
pub(super) struct Step {
    pub(super) key: StepKey,
    /// That of the index or the property, and that of the bracket or the dot.
    pub(super) at: Position,
    pub(super) mark: Position,
    /// Whether it is written `?[`.
    pub(super) is_optional: bool,
    /// The getter or the indexer, for the host's types.
    pub(super) getter: Rc<Builtin>,
}

/// An index is evaluated beforehand, so that following a path runs none of the user's code.
#[derive(Clone)]
pub(super) enum StepKey {
    Int(i64),
    Slot(usize),
    /// With its node.
    Property(ImmutableString, Box<Expr>),
}

#[inline(always)]
pub(super) fn field<'v>(map: &'v Map, name: &ImmutableString) -> Option<&'v Dynamic> {
    map.get(MapKey::of(name.as_ref()))
}

#[inline(always)]
fn field_mut<'v>(map: &'v mut Map, name: &ImmutableString) -> Option<&'v mut Dynamic> {
    map.get_mut(MapKey::of(name.as_ref()))
}

impl Step {
    /// The part, if the value is an array or a map that has it.
    #[inline(always)]
    pub(super) fn part<'v>(&self, whole: &'v Dynamic, slots: &[Dynamic]) -> Option<&'v Dynamic> {
        let whole = peek(whole);
        let index = match &self.key {
            StepKey::Int(index) => *index,
            StepKey::Slot(slot) => match int_in(&slots[*slot]) {
                Some(index) => index,
                None => return part_by(whole, Frame::variable(slots, *slot)),
            },
            StepKey::Property(name, _) => return property(whole, name),
        };
        let items: &Array = inside(whole)?;
        items.get(place_of(index, items.len())?)
    }

    /// The same of a value that is not held. `key` gives what is in a slot.
    #[inline(always)]
    pub(super) fn part_mut<'v, 's>(
        &self,
        whole: &'v mut Dynamic,
        key: impl Fn(usize) -> Option<&'s Dynamic>,
    ) -> Option<&'v mut Dynamic> {
        let index = match &self.key {
            StepKey::Int(index) => *index,
            StepKey::Slot(slot) => match int_in(key(*slot)?) {
                Some(index) => index,
                None => return part_mut_by(whole, key(*slot)?),
            },
            StepKey::Property(name, _) => return field_mut(inside_mut(whole)?, name),
        };
        let items: &mut Array = inside_mut(whole)?;
        let place = place_of(index, items.len())?;
        items.get_mut(place)
    }

    pub(super) fn key(&self, slots: &[Dynamic]) -> Dynamic {
        match &self.key {
            StepKey::Int(index) => (*index).into(),
            StepKey::Slot(slot) => copy(&slots[*slot]),
            StepKey::Property(name, _) => name.clone().into(),
        }
    }

    pub(super) fn is_index(&self) -> bool {
        !matches!(self.key, StepKey::Property(..))
    }

    /// The value as a dict, if this step is a key of it. A name that is none of a dict's properties is one too.
    #[inline]
    pub(super) fn dict<'v>(&self, whole: &'v Dynamic) -> Option<&'v Dict> {
        let is_property = matches!(&self.key, StepKey::Property(name, _) if matches!(name.as_str(), "len" | "is_empty" | "keys" | "values"));
        if is_property { None } else { inside(peek(whole)) }
    }

    /// The part of any value.
    #[inline(never)]
    pub(super) fn read(&self, env: &Env, whole: &Dynamic, slots: &[Dynamic]) -> Fallible<Dynamic> {
        if let Some(part) = self.part(whole, slots) {
            return Ok(copy(part));
        }
        let (inner, key) = (peek(whole), self.key(slots));
        let found = match int_in(&key) {
            _ if inner.is_map() => None,
            _ if let Some(dict) = self.dict(whole) => {
                with_key(env, &key, |key| dict.read().get(key).map(copy)).flatten()
            }
            _ if !self.is_index() => {
                self.getter.direct.read.and_then(|read| read(env, whole, &mut []))
            }
            Some(index) if let Some(text) = text_in(whole) => match env.is_ascii(text) {
                true => place_of(index, text.len())
                    .map(|place| char::from(text.as_bytes()[place]).into()),
                false => usize::try_from(index)
                    .ok()
                    .and_then(|index| text.chars().nth(index))
                    .map(Dynamic::from),
            },
            Some(index) if let Some(bytes) = inside::<Blob>(inner) => {
                place_of(index, bytes.len()).map(|place| i64::from(bytes[place]).into())
            }
            Some(index @ 0..64) if let Some(bits) = int_in(whole) => {
                Some((bits >> index & 1 == 1).into())
            }
            _ => None,
        };
        if let Some(part) = found {
            return Ok(part);
        }
        if let Some(share) = share_in(whole) {
            return self.read(env, &share.value(), slots);
        }
        let has_getter = if self.is_index() { inner.is_variant() } else { !inner.is_map() };
        if has_getter {
            let args = &mut [copy(whole), copy(&key)][..1 + usize::from(self.is_index())];
            let at = if self.is_index() { self.mark } else { self.at };
            let is_absent = || {
                self.getter
                    .overload(Some(whole), &[copy(&key)][..usize::from(self.is_index())])
                    .is_some_and(|it| it.function.is_none())
            };
            if !is_absent() {
                match self.getter.call_on_copies(env, args, at) {
                    Err(_) if is_absent() => {}
                    result => return result,
                }
            }
        }
        env.walk(&self.tree(), vec![whole.flatten_clone(), key.flatten()], &mut Caches::new()).0
    }

    /// Whether `store` can put a value into this one.
    pub(super) fn takes(&self, whole: &Dynamic, slots: &[Dynamic], value: &Dynamic) -> bool {
        let (whole, key) = (peek(whole), self.key(slots));
        let has_place = |len: usize| int_in(&key).and_then(|index| place_of(index, len)).is_some();
        inside::<Array>(whole).is_some_and(|items| has_place(items.len()))
            || whole.is_map() && key.is_string()
            || inside::<Blob>(whole).is_some_and(|bytes| has_place(bytes.len()) && value.is_int())
    }

    /// Sets the part of a value that is not held, and that `takes` it.
    pub(super) fn store(
        &self,
        whole: &mut Dynamic,
        slots: &[Dynamic],
        value: Dynamic,
    ) -> Option<()> {
        if let Some(part) = self.part_mut(whole, |slot| slots.get(slot)) {
            put(part, value);
        } else if let Some(map) = inside_mut::<Map>(whole) {
            map.insert(text_in(&self.key(slots))?.as_str().into(), value);
        } else {
            let bytes: &mut Blob = inside_mut(whole)?;
            let place = place_of(int_in(&self.key(slots))?, bytes.len())?;
            bytes[place] = int_in(&value)? as u8;
        }
        Some(())
    }

    /// A copy of any value, with the part set by Rhai.
    #[cold]
    pub(super) fn stored_by_engine(
        &self,
        env: &Env,
        whole: Dynamic,
        slots: &[Dynamic],
        value: Dynamic,
    ) -> Fallible<Dynamic> {
        let sides = BinaryExpr { lhs: self.tree(), rhs: operand(2, self.at) };
        let assignment = Stmt::Assignment(Box::new((OpAssignment::new_assignment(self.at), sides)));
        let tree = Expr::Stmt(Box::new(StmtBlock::new([assignment], self.at, self.at)));
        let values = [whole, self.key(slots), value].map(Dynamic::flatten).into();
        let (result, whole) = env.walk(&tree, values, &mut Caches::new());
        result.map(|_| hold(whole))
    }

    fn tree(&self) -> Expr {
        let pair = |rhs| Box::new(BinaryExpr { lhs: operand(0, self.mark), rhs });
        match &self.key {
            StepKey::Property(_, node) => {
                Expr::Dot(pair(Expr::clone(node)), ASTFlags::empty(), self.mark)
            }
            _ => Expr::Index(pair(operand(1, self.at)), ASTFlags::BREAK, self.mark),
        }
    }
}

#[inline(never)]
fn property<'v>(whole: &'v Dynamic, name: &ImmutableString) -> Option<&'v Dynamic> {
    field(inside(whole)?, name)
}

/// For a key that is a string, or was in a captured variable.
#[inline(never)]
fn part_by<'v>(whole: &'v Dynamic, key: &Dynamic) -> Option<&'v Dynamic> {
    if let Some(map) = inside::<Map>(whole) {
        return field(map, text_in(key)?);
    }
    let items: &Array = inside(whole)?;
    items.get(place_of(int_in(key)?, items.len())?)
}

#[inline(never)]
fn part_mut_by<'v>(whole: &'v mut Dynamic, key: &Dynamic) -> Option<&'v mut Dynamic> {
    let key = copy(key);
    if whole.is_map() {
        return field_mut(inside_mut(whole)?, text_in(&key)?);
    }
    let items: &mut Array = inside_mut(whole)?;
    let place = place_of(int_in(&key)?, items.len())?;
    items.get_mut(place)
}
