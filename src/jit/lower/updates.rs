//! Assignment to a variable, or to a part of one.

use rhai::{BinaryExpr, Expr, OpAssignment};

use super::chains::{Link, Step};
use super::container_types::ITEM;
use super::expressions::plain_name;
use super::maps::Change;
use super::state::{Access, Lowered, Lowering};
use super::types::Type;
use super::value::{Range, Value};
use crate::jit::ir::{Interval, Op, Word};
use crate::jit::layout::Object;
use crate::jit::values::ContainerKind;

/// What changes a variable.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Update {
    /// `=`, which may add a key to a map.
    Assignment,
    /// `+=` or its like.
    Operator,
    /// A built-in method. If it calls a closure back, that sees the variable as it was before.
    Method { calls_back: bool },
    /// A method of the user's, which may assign to `this`.
    OwnMethod,
}

impl Update {
    pub(super) fn runs_no_code(self) -> bool {
        !matches!(self, Self::Method { calls_back: true } | Self::OwnMethod)
    }
}

impl<'h> Lowering<'h> {
    pub(super) fn assign(
        &mut self,
        key: usize,
        operator: &OpAssignment,
        sides: &BinaryExpr,
    ) -> Lowered {
        let value = self.expression(&sides.rhs)?;
        let (root, path) = self.links(&sides.lhs)?;
        let op = operator.get_op_assignment_info().map(|(.., op)| op);
        let update = if op.is_some() { Update::Operator } else { Update::Assignment };
        self.update_variable(root, &path, update, &|this, old| match op {
            Some(op) => {
                this.at(operator.position())?;
                this.operate_on(key, op, old, value.clone())
            }
            None => Ok(value.clone()),
        })?;
        Ok(Value::Unit)
    }

    /// Changes the part of a variable that a path leads to.
    pub(super) fn update_variable(
        &mut self,
        root: &Expr,
        path: &[Link],
        update: Update,
        change: Change<'_, 'h>,
    ) -> Lowered<()> {
        let variable = plain_name(root).and_then(|name| self.variable(name));
        let variable = variable.map(|it| (it.slot, it.identity, it.name.clone(), it.access));
        let whole = match &variable {
            Some(variable) => self.slots[variable.0].clone(),
            None => self.expression(root)?,
        };
        // A change to a container leaves all that holds the container as it is.
        if let Some(steps) = self.steps_to_container(&whole, path, update) {
            let variable = variable.map(|it| (it.0, it.1));
            return self.update_container(
                variable,
                whole.shared(),
                path.split_at(steps),
                update,
                change,
            );
        }
        let Some((slot, identity, name, access)) = variable else {
            return self.refuse("it changes something that is not one of its variables");
        };
        match access {
            Access::Captured => {
                return self.refuse(format!("it changes the captured variable `{name}`"));
            }
            Access::Constant if name == "this" => {
                return self.refuse(
                    "it changes `this` within a closure, where a `for` loop would compile",
                );
            }
            Access::Constant => return self.refuse(format!("it changes the constant `{name}`")),
            // The closure's caller may be reading this very array, or may have passed it in.
            Access::Enclosing => self.end_loans(),
            Access::Free => {}
        }
        let is_watched =
            update == Update::Method { calls_back: true } && self.enclosed.contains(&identity);
        let old = if is_watched { self.read(slot) } else { self.take(slot) };
        (if is_watched { &mut self.locked } else { &mut self.changing }).push(identity);
        let new = self.update(old, path, update, change);
        (if is_watched { &mut self.locked } else { &mut self.changing }).pop();
        self.slots[slot] = new?;
        self.written.insert(slot);
        self.changed_inputs.extend(self.input_with(identity));
        Ok(())
    }

    /// Changes the container that the first part of a path leads to. `variable` has the slot and the identity of the one
    /// in which the path begins.
    fn update_container(
        &mut self,
        variable: Option<(usize, usize)>,
        whole: Value,
        (before, within): (&[Link], &[Link]),
        update: Update,
        change: Change<'_, 'h>,
    ) -> Lowered<()> {
        let container = self.follow_links(whole.clone(), before)?;
        if update.runs_no_code() {
            return self.update(container, within, update, change).map(drop);
        }
        // The user's code may keep a set, or try to make the path lead elsewhere.
        let is_set =
            |of: &Type| matches!(of, Type::Object(Object::Container(ContainerKind::Set, _), _));
        if let Some((slot, _)) = variable.filter(|_| container.type_in(&self.ir).has(&is_set)) {
            self.read(slot);
        }
        let locked = self.locked.len();
        self.locked.extend(variable.map(|it| it.1));
        let after = self.update(container.clone(), within, update, change);
        self.locked.truncate(locked);
        self.guard_same_container(container.clone(), after?)?;
        let now = self.follow_links(whole, before)?;
        self.guard_same_container(container, now)
    }

    fn guard_same_container(&mut self, old: Value, new: Value) -> Lowered<()> {
        let checked = self.split_all(&[old, new], &mut |this, pair| match (
            pair[0].container(),
            pair[1].container(),
        ) {
            (Some(old), Some(new)) => {
                let is_same = this.ir.binary(Op::Eq, old.number, new.number);
                this.guard(is_same).map(|()| Value::Unit)
            }
            _ => this.fault(),
        });
        checked.map(drop)
    }

    /// The steps of a path that lead to the last container on it, if that is what an update changes.
    fn steps_to_container(&self, whole: &Value, path: &[Link], update: Update) -> Option<usize> {
        let is_container = |of: &Type| matches!(of, Type::Object(Object::Container(..), _));
        let (mut of, mut found) = (whole.type_in(&self.ir), None);
        for steps in 0..=path.len() {
            let is_changed =
                steps < path.len() || matches!(update, Update::Method { .. } | Update::OwnMethod);
            if is_changed
                && of
                    .cases()
                    .iter()
                    .filter(|&it| *it != Type::Unit)
                    .map(is_container)
                    .reduce(|a, b| a && b)
                    == Some(true)
            {
                found = Some(steps);
            }
            let Some(link) = path.get(steps) else { break };
            let parts = of.cases().iter().flat_map(|case| self.parts_at(case, &link.step));
            of = parts.flat_map(|it| it.cases().to_vec()).fold(
                Type::NEVER,
                |all, part| match part {
                    Type::Object(Object::Link(of), _) => all.join(&self.tables.links[of]),
                    _ => all.join(&part),
                },
            );
        }
        found
    }

    /// The types of all the parts of a value that a step may lead to.
    fn parts_at(&self, of: &Type, step: &Step) -> Vec<Type> {
        match (of, step) {
            (Type::List(items), &Step::Index(Value::Int(Word::Const(index @ 0..)))) => {
                Vec::from_iter(items.get(index as usize).cloned())
            }
            (Type::List(items), _) => items.clone(),
            (Type::Array(item, _), _) => vec![Type::clone(item)],
            (Type::Map(fields), Step::Property(name)) => {
                fields.iter().filter(|it| it.0 == **name).map(|it| it.1.clone()).collect()
            }
            (Type::Map(fields), _) => fields.iter().map(|it| it.1.clone()).collect(),
            (Type::Object(Object::Dictionary, columns), _) => self.parts_at(&columns[1].1, step),
            (&Type::Object(Object::Container(ContainerKind::Share, of), _), _) => {
                self.tables.containers[of].columns[ITEM]
                    .cases()
                    .iter()
                    .flat_map(|case| self.parts_at(case, step))
                    .collect()
            }
            (&Type::Object(Object::Container(_, of), _), _) => {
                vec![self.tables.containers[of].columns[ITEM].clone()]
            }
            _ => Vec::new(),
        }
    }

    /// Gives the value with one part changed: the part that the path of indexes and keys leads to.
    fn update(
        &mut self,
        whole: Value,
        path: &[Link],
        update: Update,
        change: Change<'_, 'h>,
    ) -> Lowered {
        let Some((link, rest)) = path.split_first() else { return change(self, whole) };
        self.at(link.position)?;
        let (adds, innermost) = (update == Update::Assignment, change);
        let change = |this: &mut Self, old| this.update(old, rest, update, change);
        let index = match &link.step {
            Step::Index(index) => index.clone(),
            Step::Property(name) => Value::text((*name).clone()),
            Step::Method(..) => return self.unsupported("this kind of chain"),
        };
        self.split_all(&[whole, index], &mut |this, args| match (&args[0], &args[1]) {
            (whole @ (Value::List(_) | Value::Array(_)), Value::Int(index)) => {
                let index = this.checked_index(*index, whole.len())?;
                let whole = match index {
                    Word::Const(_) => whole.clone(),
                    _ if this.selectable(whole).is_some() => whole.clone(),
                    _ => Value::Array(this.in_memory(whole, &Type::NEVER)?),
                };
                if adds && rest.is_empty() {
                    let new = change(this, Value::Unit)?;
                    return this.with_item(whole, index, new);
                }
                this.with_changed_item(whole, index, &change)
            }
            (whole, _) if let Some(share) = whole.share() => this
                .update_share(share, update, &|this, held| {
                    this.update(held, path, update, innermost)
                })
                .map(|()| whole.clone()),
            (whole, key) if let (Some(dict), Step::Index(_)) = (whole.container(), &link.step) => {
                this.update_dict(
                    dict,
                    key,
                    Some(update).filter(|_| !(adds && rest.is_empty())),
                    &change,
                )
                .map(|()| whole.clone())
            }
            (whole, &Value::Int(index))
                if let Some(bytes) = whole.blob()
                    && rest.is_empty() =>
            {
                this.with_changed_byte(bytes, index, &change)
            }
            (map, name) if map.is_map() && name.is_text() => {
                this.with_entry(map.clone(), name, adds && rest.is_empty(), &change)
            }
            (text, index) if text.is_text() && rest.is_empty() => {
                this.update_text(text, index, adds, &change)
            }
            (&Value::Int(bits), &Value::Int(index)) if adds && rest.is_empty() => {
                let (index, bit) =
                    (this.within(index, Interval::new(0, 63))?, change(this, Value::Unit)?);
                let (bit, mask) = (this.truth(bit)?, this.ir.binary(Op::Shl, Word::ONE, index));
                let set = this.ir.binary(Op::Or, bits, mask);
                let cleared = this.ir.binary(Op::Xor, set, mask);
                Ok(Value::Int(this.ir.select(bit, set, cleared)))
            }
            (Value::Unit | Value::List(_) | Value::Array(_), _) => this.fault(),
            _ if this.is_in_case() => this.fault(),
            (whole, _) => this.refuse(format!("it changes a part of {}", whole.describe())),
        })
    }

    fn update_text(
        &mut self,
        text: &Value,
        index: &Value,
        is_plain: bool,
        change: Change<'_, 'h>,
    ) -> Lowered {
        let chars = self.chars(text);
        let chars = match *index {
            Value::Int(index) => {
                let index = self.checked_index(index, chars.len())?;
                let old = self.item(&chars, index)?;
                let new = change(self, old)?;
                let new = self.split(new, &mut |this, new| {
                    if let Value::Char(_) = new { Ok(new) } else { this.fault() }
                })?;
                self.with_item(chars, index, new)?
            }
            Value::Range(Range { from, to, inclusive: false, .. }) if is_plain => {
                let from = self.within(from, Interval::NATURAL)?;
                let is_forward = self.ir.binary(Op::Le, from, to);
                self.guard(is_forward)?;
                let (span, new) =
                    (self.indexed_span(chars.len(), index)?, change(self, Value::Unit)?);
                self.split(new, &mut |this, new| {
                    let new = if new.is_text_or_char() { this.chars(&new) } else { this.fault()? };
                    this.spliced(&chars, span, &new)
                })?
            }
            _ => return self.no_rule("[]=", &[text.clone(), index.clone()]),
        };
        self.text_of(&chars)
    }
}
