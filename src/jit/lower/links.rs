//! Maps that hold maps like themselves, as a search's node holds its parent.
//!
//! No type could list the fields of such a value to the end. So where a map holds one with the same keys,
//! that one is put in the arena and the field is a *link* to it. Reading the field follows the link. All
//! the linked maps with the same keys have one type, and the program is translated again when that grows.

use super::state::{Lowered, Lowering};
use super::types::Type;
use super::value::{Fields, Value};
use crate::jit::ir::{Interval, Op, Word};
use crate::jit::layout::Object;

/// A longer chain is left to the evaluator, since the collector follows one by recursion.
const MAX_DEPTH: i64 = 990;

/// The index of the type for maps like this one, which is added if it is new.
pub(super) fn link_number(links: &mut Vec<Type>, map: &Type) -> usize {
    links.iter().position(|known| known.is_kin(map)).unwrap_or_else(|| {
        links.push(Type::NEVER);
        links.len() - 1
    })
}

pub(super) fn link_type(of: usize) -> Type {
    let fields = [("$address", Interval::ANY), ("$depth", Interval::new(0, MAX_DEPTH))];
    Type::Object(
        Object::Link(of),
        fields.map(|(name, bounds)| (name.into(), Type::Int(bounds))).into(),
    )
}

/// The number of a link's type, its address, and the length of the chain that it begins.
fn parts_of_link(value: &Value) -> Option<(usize, Word, Word)> {
    let Value::Object(Object::Link(of), fields) = value else { return None };
    let [(_, Value::Int(address)), (_, Value::Int(depth))] = fields[..] else { return None };
    Some((*of, address, depth))
}

impl Value {
    /// Each value that it may be, with the flag that says whether it is.
    fn cases(&self) -> Vec<(Word, Self)> {
        if let Self::Union(cases) = self { cases.to_vec() } else { vec![(Word::ONE, self.clone())] }
    }
}

impl Lowering<'_> {
    /// A map with these fields. Only an ordinary call makes links, since a state cannot have one.
    pub(super) fn map_of(&mut self, fields: Fields) -> Lowered {
        let is_alike = |value: &Value| matches!(value, Value::Map(inner) if inner.iter().map(|it| &it.0).eq(fields.iter().map(|it| &it.0)));
        let mut linked = fields.to_vec();
        for (_, field) in &mut linked {
            if self.answers.is_some() && field.cases().iter().any(|case| is_alike(&case.1)) {
                *field = self.split(field.clone(), &mut |this, case| {
                    if is_alike(&case) { this.link_to(&case.shared()) } else { Ok(case) }
                })?;
            }
        }
        Ok(Value::Map(linked.into()))
    }

    /// The word before the map's own is for the collector, and is 0.
    fn link_to(&mut self, map: &Value) -> Lowered {
        let seen = map.type_in(&self.ir).loosened();
        let of = link_number(&mut self.links, &seen);
        let wider = self.links[of].widen(&seen);
        self.check_weight(&wider)?;
        self.is_stale |= std::mem::replace(&mut self.links[of], wider.clone()) != wider;
        let words = [vec![Word::ZERO], self.words(map, &wider)?].concat();
        let address = self.allocate(Word::count(words.len()))?;
        self.store_words(address, Word::ZERO, &words);
        let (Value::Map(fields), mut deepest) = (map, Word::ZERO) else { return self.fault() };
        for (flag, case) in fields.iter().flat_map(|field| field.1.cases()) {
            let depth = parts_of_link(&case).map_or(Word::ZERO, |link| link.2);
            let depth = self.ir.select(flag, depth, Word::ZERO);
            deepest = self.ir.binary(Op::Max, deepest, depth);
        }
        let depth = self.ir.binary(Op::Add, deepest, Word::ONE);
        let depth = self.within(depth, Interval::new(0, MAX_DEPTH))?;
        let fields = [("$address", address), ("$depth", depth)];
        Ok(Value::Object(
            Object::Link(of),
            fields.map(|(name, word)| (name.into(), Value::Int(word))).into(),
        ))
    }

    /// The value of a field, which is a map in place of a link.
    pub(super) fn followed(&mut self, field: Value) -> Lowered {
        if field.cases().iter().all(|case| parts_of_link(&case.1).is_none()) {
            return Ok(field);
        }
        self.split(field, &mut |this, case| match parts_of_link(&case) {
            Some((of, address, _)) => this.load_value(address, Word::ONE, &this.links[of].clone()),
            None => Ok(case),
        })
    }

    /// Refuses a map that has a link as a field, for what would read its fields without following that.
    pub(super) fn check_unlinked(&self, map: &Value) -> Lowered<()> {
        let Value::Map(fields) = map else { return Ok(()) };
        if fields
            .iter()
            .flat_map(|field| field.1.cases())
            .any(|case| parts_of_link(&case.1).is_some())
        {
            return self
                .unsupported("more than the named fields of a map that holds one like itself");
        }
        Ok(())
    }
}
