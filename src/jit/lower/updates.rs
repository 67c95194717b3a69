//! Assignment to a variable, or to a part of one.

use rhai::{BinaryExpr, Expr, OpAssignment};

use super::chains::{Link, Step};
use super::expressions::plain_name;
use super::maps::Change;
use super::state::{Access, Lowered, Lowering};
use super::types::Type;
use super::value::{Range, Value};
use crate::jit::ir::{Interval, Op, Word};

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
        let Some(variable) = plain_name(root).and_then(|name| self.variable(name)) else {
            let whole = self.expression(root)?;
            if whole.container().is_none()
                || path.is_empty() && !matches!(update, Update::Method { .. })
            {
                return self.refuse("it changes something that is not one of its variables");
            }
            return self.update(whole, path, update == Update::Assignment, change).map(drop);
        };
        let (slot, identity, name) = (variable.slot, variable.identity, &variable.name);
        let is_containers_change = self.slots[slot].container().is_some()
            && (matches!(update, Update::Method { .. }) || !path.is_empty());
        match variable.access {
            // The variable itself stays as it is.
            Access::Captured | Access::Constant if is_containers_change => {}
            Access::Captured
                if let Some(outer) =
                    self.outer_variables.get(&identity).filter(|_| self.given.is_some()) =>
            {
                return self.want(outer);
            }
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
        let new = self.update(old, path, update == Update::Assignment, change);
        (if is_watched { &mut self.locked } else { &mut self.changing }).pop();
        self.slots[slot] = new?;
        self.written.insert(slot);
        Ok(())
    }

    /// Gives the value with one part changed: the part that the path of indexes and keys leads to.
    fn update(
        &mut self,
        whole: Value,
        path: &[Link],
        adds: bool,
        change: Change<'_, 'h>,
    ) -> Lowered {
        let Some((link, rest)) = path.split_first() else { return change(self, whole) };
        self.at(link.position)?;
        let change = |this: &mut Self, old| this.update(old, rest, adds, change);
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
                    _ => Value::Array(this.in_memory(whole, &Type::NEVER)?),
                };
                if adds && rest.is_empty() {
                    let new = change(this, Value::Unit)?;
                    return this.with_item(whole, index, new);
                }
                this.with_changed_item(whole, index, &change)
            }
            (whole, key) if let (Some(dict), Step::Index(_)) = (whole.container(), &link.step) => {
                this.update_dict(dict, key, !(adds && rest.is_empty()), &change)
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
