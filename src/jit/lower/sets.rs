//! The operators on two sets.

use rhai::Expr;

use super::chains::{Link, Step};
use super::containers::Container;
use super::state::{Lowered, Lowering, address_of};
use super::value::Value;
use crate::jit::ir::{Op, Operation, Word};
use crate::jit::layout::Object;
use crate::jit::values::ContainerKind::Set;

impl Value {
    pub(super) fn set(&self) -> Option<Container> {
        self.container().filter(|it| it.kind == Set)
    }
}

impl Lowering<'_> {
    pub(super) fn on_sets(&mut self, key: usize, op: &str, a: Container, b: Container) -> Lowered {
        let (operation, sources) = match op {
            "|" => (Operation::Union, &[a.of, b.of][..]),
            "&" => (Operation::Common, &[a.of][..]),
            "-" => (Operation::Difference, &[a.of][..]),
            "==" | "!=" | "<" | "<=" => return self.compare_sets(op, a, b).map(Value::Bool),
            ">" | ">=" => return self.compare_sets(&op.replace('>', "<"), b, a).map(Value::Bool),
            _ => return self.fault(),
        };
        let of = self.type_made_of(key, Set, sources)?;
        let number = self.operation(operation, [a.number, b.number, Word::count(of)])?;
        Ok(self.container_value(of, number, Word::ONE))
    }

    fn compare_sets(&mut self, op: &str, a: Container, b: Container) -> Lowered<Word> {
        let test = |this: &mut Self| {
            let answer = this.operation(Operation::IsSubset, [a.number, b.number])?;
            Ok(Value::Bool(this.ir.binary(Op::Ne, answer, Word::ZERO)))
        };
        let may_hold = match op {
            "<=" => Word::ONE,
            _ => {
                let (a, b) = (self.container_len(a)?, self.container_len(b)?);
                self.ir.binary(if op == "<" { Op::Lt } else { Op::Eq }, a, b)
            }
        };
        let holds = self.choose(may_hold, test, |_| Ok(Value::Bool(Word::ZERO)))?;
        let holds = self.truth(holds)?;
        Ok(if op == "!=" { self.ir.not(holds) } else { holds })
    }

    /// Lowers `target |= more`. It makes a new set, unless nothing else holds the old one and so can tell.
    pub(super) fn united(&mut self, key: usize, target: &Value, more: Container) -> Lowered {
        let (Some(set), Value::Object(Object::Container(..), fields)) = (target.set(), target)
        else {
            return self.fault();
        };
        let in_place = |this: &mut Self| {
            this.widen_column(set.of, 0, &this.column_type(more, 0))?;
            this.operation(Operation::AddAll, [set.number, more.number]).map(|_| target.clone())
        };
        let is_own = self.truth(fields[1].1.clone())?;
        self.choose(is_own, in_place, |this| this.on_sets(key, "|", set, more))
    }

    /// Lowers `(a - b).is_empty()`, which for two sets needs no third. `None` for any other chain.
    pub(super) fn subset_test(&mut self, root: &Expr, links: &[Link]) -> Option<Lowered> {
        let (Expr::FnCall(minus, at), [Link { step: Step::Method("is_empty", args), .. }]) =
            (root, links)
        else {
            return None;
        };
        let is_plain = minus.name == "-" && minus.args.len() == 2 && args.is_empty();
        (is_plain && !self.is_users_method("is_empty", 0)).then(|| {
            let operands = self.expressions(&minus.args)?;
            self.at(*at)?;
            self.split_all(&operands, &mut |this, pair| match (pair[0].set(), pair[1].set()) {
                (Some(a), Some(b)) => this.compare_sets("<=", a, b).map(Value::Bool),
                _ => this
                    .operate(address_of(&**minus), "-", pair)
                    .and_then(|it| this.follow_links(it, links)),
            })
        })
    }
}
