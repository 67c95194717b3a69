//! Chains of indexes, properties and methods, such as `a[i].row.abs()`.

use std::rc::Rc;

use rhai::{ASTFlags, Expr, ImmutableString, Position};

use super::expressions::plain_name;
use super::maps::field;
use super::ownership::rooms_in;
use super::state::{Lowered, Lowering, address_of};
use super::types::Type;
use super::value::Value;
use crate::jit::ir::{Interval, Op, Word};
use crate::jit::layout::Object;

/// One step of a chain, with its arguments evaluated. Rhai evaluates the arguments of every step
/// before it reads the value at the start of the chain, which is called its root.
pub(super) struct Link<'e> {
    pub(super) step: Step<'e>,
    pub(super) position: Position,
    pub(super) key: usize,
    /// Whether it is written `?.` or `?[`, and so ends the chain at a `()`.
    is_optional: bool,
}

pub(super) enum Step<'e> {
    Index(Value),
    Property(&'e ImmutableString),
    Method(&'e str, Vec<Value>),
}

/// The part of a value to which the first links lead by way of fields, and the number of those links.
fn along_fields<'v>(value: &'v Value, links: &[Link]) -> (&'v Value, usize) {
    if let (Value::Map(fields), [Link { step: Step::Property(name), .. }, rest @ ..]) =
        (value, links)
        && let Some(part) = field(fields, name)
    {
        let (part, depth) = along_fields(part, rest);
        return (part, depth + 1);
    }
    (value, 0)
}

/// The same value, in which that part is shared. The other fields keep their one owner.
fn shared_along(value: Value, links: &[Link]) -> Value {
    match (&value, links) {
        (Value::Map(fields), [Link { step: Step::Property(name), .. }, rest @ ..])
            if field(fields, name).is_some() =>
        {
            let part = |(key, part): &(ImmutableString, Value)| {
                (
                    key.clone(),
                    if key == *name { shared_along(part.clone(), rest) } else { part.clone() },
                )
            };
            Value::Map(fields.iter().map(part).collect())
        }
        _ => value.shared(),
    }
}

/// The root of a chain, and each link's node with its parent. The parser nests a chain to the right.
pub(super) fn nodes_of(chain: &Expr) -> (&Expr, Vec<[&Expr; 2]>) {
    let (Expr::Dot(first, ..) | Expr::Index(first, ..)) = chain else { return (chain, Vec::new()) };
    let (mut node, mut nodes) = (Some(chain), Vec::new());
    while let Some(parent @ (Expr::Dot(pair, flags, _) | Expr::Index(pair, flags, _))) = node {
        let (here, next) = match &pair.rhs {
            Expr::Dot(rest, ..) | Expr::Index(rest, ..) if !flags.contains(ASTFlags::BREAK) => {
                (&rest.lhs, Some(&pair.rhs))
            }
            last => (last, None),
        };
        nodes.push([here, parent]);
        node = next;
    }
    (&first.lhs, nodes)
}

impl Lowering<'_> {
    pub(super) fn links<'e>(&mut self, chain: &'e Expr) -> Lowered<(&'e Expr, Vec<Link<'e>>)> {
        let ((root, nodes), mut links) = (nodes_of(chain), Vec::new());
        for [here, parent] in nodes {
            let step = match (parent, here) {
                (Expr::Index(..), _) => Step::Index(self.expression(here)?),
                (_, Expr::Property(property, _)) => Step::Property(&property.2),
                (_, Expr::MethodCall(call, _)) => {
                    Step::Method(&call.name, self.expressions(&call.args)?)
                }
                _ => return self.unsupported("this kind of chain"),
            };
            let is_optional = parent.options().contains(ASTFlags::NEGATED);
            links.push(Link {
                step,
                position: here.position(),
                key: address_of(here),
                is_optional,
            });
        }
        Ok((root, links))
    }

    pub(super) fn chain(&mut self, chain: &Expr) -> Lowered {
        let (root, links) = self.links(chain)?;
        if let Some(tested) = self.subset_test(root, &links) {
            return tested;
        }
        // Only the first method can change a variable.
        let first_method = links.iter().enumerate().find_map(|(index, link)| match &link.step {
            Step::Method(name, args) => Some((index, *name, args)),
            _ => None,
        });
        if let Some((index, name, args)) = first_method
            && matches!(root, Expr::Variable(..) | Expr::ThisPtr(_))
            && self.changes_receiver(name, args)
        {
            self.at(links[index].position)?;
            if links[index].is_optional {
                return self.unsupported("`?.` before a method that changes a value");
            }
            let result = self.mutate(links[index].key, root, &links[..index], name, args)?;
            return self.follow_links(result, &links[index + 1..]);
        }
        let Some(variable) = plain_name(root).and_then(|name| self.variable(name)) else {
            let value = self.expression(root)?;
            return self.follow_links(value, &links);
        };
        let (slot, identity) = (variable.slot, variable.identity);
        let first = links.first().map(|link| &link.step);
        if let (Value::List(_), Some(Step::Index(Value::Int(Word::Reg(_))))) =
            (&self.slots[slot], first)
            && self.selectable(&self.slots[slot]).is_none()
        {
            // Put the list in memory once here, instead of once for each read.
            self.slots[slot] =
                Value::Array(self.in_memory(&self.slots[slot].clone(), &Type::NEVER)?);
        }
        self.locked.push(identity);
        self.lent.push(slot);
        let (whole, (part, depth)) =
            (self.slots[slot].clone().shared(), along_fields(&self.slots[slot], &links));
        let result = match (part, links.get(depth).map(|link| &link.step)) {
            // A slice would share the array's memory, and the next write would copy all of that.
            (Value::Array(array), Some(Step::Method("extract", args)))
                if array.room != Word::ZERO
                    && rooms_in(&array.item).is_empty()
                    && !self.is_users_method("extract", args.len()) =>
            {
                let (item, (to_slice, rest)) = (Rc::clone(&array.item), links.split_at(depth + 1));
                self.follow_links(whole, to_slice)
                    .and_then(|slice| self.writable(&slice, &item, slice.len()))
                    .and_then(|copy| self.follow_links(Value::Array(copy), rest))
            }
            // An item is not in the memory of its array, so the variable remains the only owner.
            _ if self.leads_to_item(&self.slots[slot], &links) => self.follow_links(whole, &links),
            _ => self.follow_links(whole, &links).inspect(|result| {
                if result.refers_to_memory() {
                    self.slots[slot] = shared_along(self.take(slot), &links);
                }
            }),
        };
        self.lent.pop();
        self.locked.pop();
        result
    }

    /// Whether some links go by way of fields to an item of an array or of a dictionary.
    fn leads_to_item(&self, value: &Value, links: &[Link]) -> bool {
        let Some((link, rest)) = links.split_first() else { return false };
        match (value, &link.step) {
            (Value::Union(cases), _) => {
                cases.iter().all(|case| !case.1.owns_memory() || self.leads_to_item(&case.1, links))
            }
            (Value::Array(_), Step::Index(_)) => true,
            (Value::Object(Object::Dictionary, _), Step::Index(_) | Step::Property(_)) => true,
            (Value::Array(_) | Value::Object(Object::Dictionary, _), Step::Method("get", args)) => {
                !self.is_users_method("get", args.len())
            }
            (Value::List(items), &Step::Index(Value::Int(Word::Const(index)))) => items
                .get(index as usize)
                .is_some_and(|item| !item.owns_memory() || self.leads_to_item(item, rest)),
            (Value::Array(_), Step::Property(_)) => true,
            (Value::Map(fields), Step::Property(name)) => field(fields, name)
                .is_some_and(|field| !field.owns_memory() || self.leads_to_item(field, rest)),
            _ => false,
        }
    }

    /// Whether a link, after the index of an array's item, keeps no part of that item but its own items.
    pub(super) fn only_glances(&self, item: &Type, link: &Link) -> bool {
        match (item, &link.step) {
            (
                Type::Array(..) | Type::Object(Object::Dictionary, _),
                Step::Index(_) | Step::Property(_),
            ) => true,
            (Type::Array(..), Step::Method(name @ ("len" | "is_empty" | "contains"), args)) => {
                !self.is_users_method(name, args.len())
            }
            (Type::Map(fields), Step::Property(name)) => {
                fields.iter().any(|(key, of)| key == *name && rooms_in(of).is_empty())
            }
            (Type::List(items), &Step::Index(Value::Int(Word::Const(index)))) => {
                items.get(index as usize).is_some_and(|of| rooms_in(of).is_empty())
            }
            _ => false,
        }
    }

    pub(super) fn follow_links(&mut self, value: Value, links: &[Link]) -> Lowered {
        let Some((link, rest)) = links.split_first() else { return Ok(value) };
        self.at(link.position)?;
        let is_change = |link: &Link| {
            if let Step::Method(name, args) = &link.step {
                Some(self.changes_receiver(name, args))
            } else {
                None
            }
        };
        let is_dict = |of: &Type| matches!(of, Type::Object(Object::Container(..), _));
        if !matches!(link.step, Step::Method(..))
            && rest.iter().find_map(is_change) == Some(true)
            && value.type_in(&self.ir).cases().iter().any(is_dict)
        {
            return self.unsupported(
                "a method that changes a part of a dict or a shared value which is in no variable",
            );
        }
        if let Some(container) = value.container()
            && let Some(found) = self.row_for(container, links)
        {
            return found.and_then(|(row, rest)| self.follow_from_row(container, row, rest));
        }
        if matches!(&value, Value::Union(cases) if cases.iter().all(|it| it.1 == Value::Unit || it.1.container().is_some()))
        {
            return self.split(value, &mut |this, case| this.follow_links(case, links));
        }
        if link.is_optional {
            return self.split(value, &mut |this, value| {
                if value == Value::Unit {
                    return Ok(value);
                }
                let next = this.follow_link(value, link)?;
                this.follow_links(next, rest)
            });
        }
        let next =
            self.split(value, &mut |this, value| match (&value, &link.step, rest.first()) {
                (Value::Array(array), &Step::Index(Value::Int(index)), Some(next))
                    if this.only_glances(&array.item, next) =>
                {
                    let index = this.checked_index(index, array.len)?;
                    this.glance(array, index)
                }
                _ => this.follow_link(value, link),
            })?;
        self.follow_links(next, rest)
    }

    fn follow_link(&mut self, value: Value, link: &Link) -> Lowered {
        // What `chars` gives is of use only to `for`, which can loop over the string instead.
        let is_looped_over = link.key == self.looped_over && value.is_text();
        match &link.step {
            Step::Index(index) => self.index(&value, index),
            Step::Property(name) if is_looped_over && *name == "chars" => Ok(value),
            Step::Method("chars", args)
                if is_looped_over && args.is_empty() && !self.is_users_method("chars", 0) =>
            {
                Ok(value)
            }
            Step::Property(name) => self.property(&value, name),
            Step::Method(name, args) => self.method(link.key, value, name, args),
        }
    }

    pub(super) fn index(&mut self, value: &Value, index: &Value) -> Lowered {
        self.split(index.clone(), &mut |this, index| match (value, &index) {
            (Value::List(_) | Value::Array(_), Value::Int(index)) => {
                let index = this.checked_index(*index, value.len())?;
                this.item(value, index)
            }
            (Value::List(_) | Value::Array(_), Value::Float(_)) => this.fault(),
            (_, &Value::Int(index)) if let Some(bytes) = value.blob() => this.byte(bytes, index),
            (Value::Int(bits), Value::Int(index)) => {
                let index = this.within(*index, Interval::new(0, 63))?;
                let shifted = this.ir.binary(Op::Shr, *bits, index);
                Ok(Value::Bool(this.ir.binary(Op::And, shifted, Word::ONE)))
            }
            (Value::Object(Object::Position, fields), Value::Int(index)) => {
                this.index_position(fields, *index)
            }
            (Value::Record(kind, address), _) => this.access(kind, *address, "[]", Some(&[index])),
            _ if let Some(share) = value.share() => {
                let held = this.held_by(share)?;
                this.split(held, &mut |this, held| this.index(&held, &index))
            }
            _ if let Some(dict) = value.container() => this.on_container(0, "[]", dict, &[index]),
            _ if value.is_foreign() => this.ask("index$get$", &[value.clone(), index]),
            _ if value.is_text() => this.index_text(value, &index),
            _ if value.is_map() && index.is_text() => this.looked_up(value, &index, None),
            _ => this.no_rule("[]", &[value.clone(), index]),
        })
    }
}
