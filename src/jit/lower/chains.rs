//! Chains of indexes, properties and methods, such as `a[i].row.abs()`, and assignment to them.

use rhai::{ASTFlags, BinaryExpr, Expr, ImmutableString, OpAssignment, Position};

use super::array_methods::MUTATORS;
use super::expressions::plain_name;
use super::state::{Access, Lowered, Lowering, address_of};
use super::types::{Fixed, Type};
use super::value::Value;
use crate::jit::ir::Word;

/// One step of a chain, with its arguments evaluated. Rhai evaluates the arguments of every step
/// before it reads the value at the start of the chain, which is called its root.
struct Link<'e> {
    step: Step<'e>,
    position: Position,
    key: usize,
}

enum Step<'e> {
    Index(Value),
    Property(&'e ImmutableString),
    Method(&'e str, Vec<Value>),
}

impl Lowering<'_> {
    /// The root of a chain and its links. The parser nests a chain to the right.
    fn links<'e>(&mut self, chain: &'e Expr) -> Lowered<(&'e Expr, Vec<Link<'e>>)> {
        let (Expr::Dot(first, ..) | Expr::Index(first, ..)) = chain else {
            return Ok((chain, Vec::new()));
        };
        let (mut node, mut links) = (Some(chain), Vec::new());
        while let Some(parent @ (Expr::Dot(pair, flags, _) | Expr::Index(pair, flags, _))) = node {
            if flags.contains(ASTFlags::NEGATED) {
                return self.unsupported("`?.` or `?[`");
            }
            let (here, next) = match &pair.rhs {
                Expr::Dot(rest, ..) | Expr::Index(rest, ..) if !flags.contains(ASTFlags::BREAK) => {
                    (&rest.lhs, Some(&pair.rhs))
                }
                last => (last, None),
            };
            let step = match (parent, here) {
                (Expr::Index(..), _) => Step::Index(self.expression(here)?),
                (_, Expr::Property(property, _)) => Step::Property(&property.2),
                (_, Expr::MethodCall(call, _)) => {
                    Step::Method(&call.name, self.expressions(&call.args)?)
                }
                _ => return self.unsupported("this kind of chain"),
            };
            links.push(Link { step, position: here.position(), key: address_of(here) });
            node = next;
        }
        Ok((&first.lhs, links))
    }

    pub(super) fn chain(&mut self, chain: &Expr) -> Lowered {
        let (root, links) = self.links(chain)?;
        let is_mutator = |link: &Link| matches!(&link.step, Step::Method(name, args) if MUTATORS.contains(&(name, args.len())));
        if let Some(index) = links.iter().position(is_mutator) {
            let result = self.mutate(root, &links[..index], &links[index])?;
            return self.follow_links(result, &links[index + 1..]);
        }
        let Some(variable) = plain_name(root).and_then(|name| self.variable(name)) else {
            let value = self.expression(root)?;
            return self.follow_links(value, &links);
        };
        let (slot, identity) = (variable.slot, variable.identity);
        if let (Value::List(_), Some(Step::Index(Value::Int(Word::Reg(_))))) =
            (&self.slots[slot], links.first().map(|link| &link.step))
        {
            // Put the list in memory once here, instead of once for each read.
            self.slots[slot] =
                Value::Array(self.in_memory(&self.slots[slot].clone(), &Type::NEVER)?);
        }
        // No step gives the array itself as its result, so the variable remains its only owner.
        self.locked.push(identity);
        let result = self.follow_links(self.slots[slot].clone().shared(), &links);
        self.locked.pop();
        result
    }

    fn follow_links(&mut self, value: Value, links: &[Link]) -> Lowered {
        links.iter().try_fold(value, |value, link| {
            self.at(link.position)?;
            self.split(value, &mut |this, value| match &link.step {
                Step::Index(index) => this.index(&value, index),
                Step::Property(name) => this.property(&value, name),
                Step::Method(name, args) => this.method(link.key, value, name, args),
            })
        })
    }

    fn index(&mut self, value: &Value, index: &Value) -> Lowered {
        self.split(index.clone(), &mut |this, index| match (value, &index) {
            (Value::List(_) | Value::Array(_), Value::Int(index)) => {
                let index = this.checked_index(*index, value.len())?;
                this.item(value, index)
            }
            (Value::List(_) | Value::Array(_), Value::Float(_)) => this.fault(),
            (Value::Map(_), Value::Fixed(Fixed::Text(key))) => this.property(value, key),
            (Value::Record(kind, address), _) => this.access(kind, *address, "[]", Some(&[index])),
            _ => this.no_rule("[]", &[value.clone(), index]),
        })
    }

    fn method(&mut self, key: usize, value: Value, name: &str, args: &[Value]) -> Lowered {
        self.check_not_redefined(name, args.len())?;
        match value {
            Value::Fixed(Fixed::Function(closure)) if name == "call" => {
                self.call_closure(key, &closure, args.to_vec())
            }
            _ => self.built_in(key, name, &[&[value], args].concat()),
        }
    }

    /// Refuses a method that the user has redefined. Rhai calls a user's function as a method if it
    /// has as many parameters as the method has arguments.
    fn check_not_redefined(&self, name: &str, arity: usize) -> Lowered<()> {
        match self.host.function(&self.frame.libraries, None, name, arity) {
            Some(_) => self.unsupported(format_args!("your function `{name}` as a method")),
            None => Ok(()),
        }
    }

    fn mutate(&mut self, root: &Expr, path: &[Link], link: &Link) -> Lowered {
        let Step::Method(name, args) = &link.step else { return self.fault() };
        self.at(link.position)?;
        self.check_not_redefined(name, args.len())?;
        self.scoped(|this| {
            let result = this.slot(Value::Unit);
            this.update_variable(root, path, &|this, items| {
                this.split(items, &mut |this, items| {
                    let [changed, value] = this.mutated(link.key, name, items, args)?;
                    this.slots[result] = value;
                    Ok(changed)
                })
            })?;
            Ok(this.take(result))
        })
    }

    pub(super) fn assign(
        &mut self,
        key: usize,
        operator: &OpAssignment,
        sides: &BinaryExpr,
    ) -> Lowered {
        let value = self.expression(&sides.rhs)?;
        let (root, path) = self.links(&sides.lhs)?;
        self.update_variable(root, &path, &|this, old| match operator.get_op_assignment_info() {
            Some((.., op)) => {
                this.at(operator.position())?;
                this.operate_on(key, op, old, value.clone())
            }
            None => Ok(value.clone()),
        })?;
        Ok(Value::Unit)
    }

    fn update_variable(
        &mut self,
        root: &Expr,
        path: &[Link],
        change: &dyn Fn(&mut Self, Value) -> Lowered,
    ) -> Lowered<()> {
        let Some(variable) = plain_name(root).and_then(|name| self.variable(name)) else {
            return self.refuse("it changes something that is not one of its variables");
        };
        let (slot, name) = (variable.slot, &variable.name);
        match variable.access {
            Access::Captured => {
                return self.refuse(format!("it changes the captured variable `{name}`"));
            }
            Access::Constant => return self.refuse(format!("it changes the constant `{name}`")),
            Access::Free => {}
        }
        let old = self.take(slot);
        self.slots[slot] = self.update(old, path, change)?;
        Ok(())
    }

    /// Gives the value with one part changed: the part that the path of indexes and keys leads to.
    fn update(
        &mut self,
        whole: Value,
        path: &[Link],
        change: &dyn Fn(&mut Self, Value) -> Lowered,
    ) -> Lowered {
        let Some((link, rest)) = path.split_first() else { return change(self, whole) };
        self.at(link.position)?;
        self.split(whole, &mut |this, whole| match (&whole, &link.step) {
            (Value::List(_) | Value::Array(_), Step::Index(index)) => {
                let index = this.int(index.clone())?;
                let index = this.checked_index(index, whole.len())?;
                let whole = match index {
                    Word::Const(_) => whole,
                    _ => Value::Array(this.in_memory(&whole, &Type::NEVER)?),
                };
                let old = this.item(&whole, index)?;
                let new = this.update(old, rest, change)?;
                this.with_item(whole, index, new)
            }
            (
                Value::Map(fields),
                &Step::Property(key) | Step::Index(Value::Fixed(Fixed::Text(key))),
            ) => {
                let old = this.property(&whole, key)?;
                let new = this.update(old, rest, change)?.shared();
                let field = |old: &(_, Value)| {
                    if old.0 == *key { (key.clone(), new.clone()) } else { old.clone() }
                };
                Ok(Value::Map(fields.iter().map(field).collect()))
            }
            (Value::Unit, _) => this.fault(),
            _ => this.refuse(format!("it changes a part of {}", whole.describe())),
        })
    }
}
