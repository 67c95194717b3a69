//! Nodes that hold nodes like themselves, as a search's node holds its parent. A node is a map or a short array.
//!
//! No type could list the parts of such a value to the end. So where a node holds one with the same keys or the same
//! length, that one is put in the arena and the part is a *link* to it. Reading the part follows the link. All the linked
//! nodes with the same keys or length have one type, and the program is translated again when that grows.

use super::state::{Lowered, Lowering};
use super::types::Type;
use super::value::{Fields, Value};
use crate::jit::ir::{Interval, Op, Word};
use crate::jit::layout::Object;

/// A longer chain is left to the evaluator, which knows how much its stack can free.
const MAX_DEPTH: i64 = 20_000;

/// The index of the type for nodes like this one, which is added if it is new.
pub(super) fn link_number(links: &mut Vec<Type>, node: &Type) -> usize {
    let is_alike = |known: &Type| match (known, node) {
        (Type::List(a), Type::List(b)) => a.len() == b.len(),
        _ => known.is_kin(node),
    };
    links.iter().position(is_alike).unwrap_or_else(|| {
        links.push(node.with_parts(&|_| Type::NEVER));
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

    fn may_be(&self, test: impl Fn(&Self) -> bool) -> bool {
        if let Self::Union(cases) = self {
            cases.iter().any(|case| test(&case.1))
        } else {
            test(self)
        }
    }
}

impl Type {
    pub(super) fn has_links(&self) -> bool {
        self.has(&|of| matches!(of, Self::Object(Object::Link(_), _)))
    }
}

impl Lowering<'_> {
    /// A map with these fields.
    pub(super) fn map_of(&mut self, fields: Fields) -> Lowered {
        let is_alike = |value: &Value| matches!(value, Value::Map(inner) if inner.iter().map(|it| &it.0).eq(fields.iter().map(|it| &it.0)));
        let mut linked = fields.to_vec();
        for (_, field) in &mut linked {
            self.link_if(field, &is_alike)?;
        }
        Ok(Value::Map(linked.into()))
    }

    /// The items of an array, with links for those that are like it. Such a one has the same length, and in that place a
    /// link, `()` or `[]`.
    pub(super) fn linked(&mut self, mut items: Vec<Value>) -> Lowered<Vec<Value>> {
        let len = items.len();
        for (index, item) in items.iter_mut().enumerate().filter(|_| len > 1) {
            let is_end = |part: &Value| {
                *part == Value::Unit
                    || parts_of_link(part).is_some()
                    || len > 2 && part.is_array() && part.len() == Word::ZERO
            };
            let is_alike = |value: &Value| matches!(value, Value::List(inner) if inner.len() == len && inner[index].may_be(is_end));
            self.link_if(item, &is_alike)?;
        }
        Ok(items)
    }

    /// Only an ordinary call makes links, since a state cannot have one.
    fn link_if(&mut self, part: &mut Value, is_alike: &dyn Fn(&Value) -> bool) -> Lowered<()> {
        if self.answers.is_some() && part.may_be(is_alike) {
            *part = self.split(part.clone(), &mut |this, case| {
                if is_alike(&case) { this.link_to(case.shared()) } else { Ok(case) }
            })?;
        }
        Ok(())
    }

    /// The word before the node's own is for the collector, and is 0.
    fn link_to(&mut self, node: Value) -> Lowered {
        let seen = node.type_in(&self.ir).loosened();
        let parts: Vec<&Value> = match (&node, &seen) {
            (Value::Map(fields), _) => fields.iter().map(|field| &field.1).collect(),
            (Value::List(items), Type::List(_)) => items.iter().collect(),
            _ => return Ok(node),
        };
        let of = link_number(&mut self.tables.links, &seen);
        let wider = self.tables.links[of].widen(&seen).loosened();
        self.check_weight(&wider)?;
        self.is_stale |= std::mem::replace(&mut self.tables.links[of], wider.clone()) != wider;
        let words = [vec![Word::ZERO], self.words(&node, &wider)?].concat();
        let address = self.allocate(Word::count(words.len()))?;
        self.store_words(address, Word::ZERO, &words);
        let mut deepest = Word::ZERO;
        for (flag, case) in parts.into_iter().flat_map(Value::cases) {
            let depth = parts_of_link(&case).map_or(Word::ZERO, |link| link.2);
            let depth = self.ir.select(flag, depth, Word::ZERO);
            deepest = self.ir.binary(Op::Max, deepest, depth);
        }
        let depth = self.ir.binary(Op::Add, deepest, Word::ONE);
        let depth = self.within(depth, Interval::new(0, MAX_DEPTH))?;
        Ok(Value::from_words(&link_type(of), &mut [address, depth].into_iter()))
    }

    /// The value of a part, which is a node in place of a link.
    pub(super) fn followed(&mut self, part: Value) -> Lowered {
        if !part.may_be(|case| parts_of_link(case).is_some()) {
            return Ok(part);
        }
        self.split(part, &mut |this, case| match parts_of_link(&case) {
            Some((of, address, _)) => {
                this.load_value(address, Word::ONE, &this.tables.links[of].clone())
            }
            None => Ok(case),
        })
    }

    /// Refuses a map that has a link as a field, for what would read its fields without following that.
    pub(super) fn check_unlinked(&self, map: &Value) -> Lowered<()> {
        let Value::Map(fields) = map else { return Ok(()) };
        if fields.iter().any(|field| field.1.may_be(|case| parts_of_link(case).is_some())) {
            return self
                .unsupported("more than the named fields of a map that holds one like itself");
        }
        Ok(())
    }

    /// Refuses to compare two values that both have links, since that might go on for ever.
    pub(super) fn check_finite(&mut self, a: &Value, b: &Value) -> Lowered<()> {
        match a.type_in(&self.ir).has_links() && b.type_in(&self.ir).has_links() {
            true => self.no_rule("a comparison of nodes that hold their parents", &[]),
            false => Ok(()),
        }
    }
}
