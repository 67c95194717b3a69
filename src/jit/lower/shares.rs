//! The arrays and maps that `share` has made. Each is a container with one item, which nearly every operation looks through to.

use super::container_types::{ContainerType, ITEM, site_of_keys};
use super::containers::Container;
use super::loops::{Loop, Visit};
use super::maps::Change;
use super::state::{Exits, Lowered, Lowering};
use super::types::Type;
use super::updates::Update;
use super::value::Value;
use crate::jit::ir::{Interval, Op, Operation, Word};
use crate::jit::values::ContainerKind::Share;

/// Shared values may hold each other, so a comparison looks through only so many.
const MAX_DEPTH: usize = 2;

impl Value {
    pub(super) fn share(&self) -> Option<Container> {
        self.container().filter(|it| it.kind == Share)
    }
}

impl<'h> Lowering<'h> {
    /// No argument may be a union.
    pub(super) fn new_share(&mut self, key: usize, args: &[Value]) -> Lowered {
        let site = match args {
            [share] if share.share().is_some() => return Ok(share.clone()),
            [Value::Map(fields)] => site_of_keys(fields.iter().map(|field| field.0.as_str())),
            [value] if value.is_array() || value.is_map() => key as u64,
            _ => return self.fault(),
        };
        let of = ContainerType::number(&mut self.tables.containers, Share, site, false);
        let number = self.operation(Operation::New, [Word::count(of)])?;
        self.push_entry(Container { kind: Share, of, number }, None, args[0].clone())?;
        Ok(self.container_value(of, number, Word::ZERO))
    }

    /// A copy of what it holds now.
    pub(super) fn held_by(&mut self, share: Container) -> Lowered {
        self.operation(Operation::Peek, [share.number]).and_then(|row| self.item_in(share, row))
    }

    /// What it holds now, for a caller that keeps no part of that but the items of an array.
    fn glance_into(&mut self, share: Container) -> Lowered {
        let of = self.column_type(share, ITEM);
        if !matches!(of, Type::Array(..)) {
            return self.held_by(share);
        }
        self.operation(Operation::Peek, [share.number])
            .and_then(|row| self.load_value(row, Word::ZERO, &of))
    }

    /// Lowers a built-in that does not change its first argument.
    pub(super) fn on_share(
        &mut self,
        key: usize,
        name: &str,
        share: Container,
        args: &[Value],
    ) -> Lowered {
        let held = match name {
            "copy" if args.is_empty() => return self.held_by(share),
            "len" | "is_empty" | "get" => self.glance_into(share)?,
            // It would keep the shared value itself.
            "step" => return self.unsupported(format_args!("`{name}` on a shared value")),
            _ => self.held_by(share)?,
        };
        self.built_in(key, name, &[&[held], args].concat())
    }

    /// Lowers an operator that has a shared value among its operands, which are no unions.
    pub(super) fn operate_through(&mut self, key: usize, op: &str, args: &[Value]) -> Lowered {
        let is_simple = |it: &Value| it.share().is_none() && !it.is_array() && !it.is_map();
        if matches!(op, "==" | "!=") && args.iter().any(is_simple) {
            return Ok(Value::Bool(Word::Const((op == "!=").into())));
        }
        if self.shares_entered == MAX_DEPTH {
            return self.unsupported(format_args!("`{op}` on shared values that hold each other"));
        }
        let held = args
            .iter()
            .map(|arg| arg.share().map_or_else(|| Ok(arg.clone()), |it| self.held_by(it)));
        let held = held.collect::<Lowered<Vec<_>>>()?;
        self.shares_entered += 1;
        let result = self.operate(key, op, &held);
        self.shares_entered -= 1;
        result
    }

    pub(super) fn update_share(
        &mut self,
        share: Container,
        update: Update,
        change: Change<'_, 'h>,
    ) -> Lowered<()> {
        let row = self.operation(Operation::Edit, [share.number])?;
        let (before, after) = self.changed_item(share, row, update, change)?;
        // The row of a shared value never moves.
        for (index, &word) in
            after.iter().enumerate().filter(|&(index, word)| before.get(index) != Some(word))
        {
            self.store_words(row, Word::count(index), &[word]);
        }
        Ok(())
    }

    /// Lowers `for`, each turn of which sees the array as it is then.
    pub(super) fn each_shared(
        &mut self,
        key: usize,
        share: Container,
        visit: Visit<'_, 'h>,
    ) -> Lowered {
        let with_items = |this: &mut Self, read: &dyn Fn(&mut Self, Value) -> Lowered| {
            let items = this.glance_into(share)?;
            this.split(items, &mut |this, items| {
                if items.is_array() { read(this, items) } else { this.fault() }
            })
        };
        self.long_loops.insert(key);
        self.scoped(|this| {
            let counter = this.slot(Value::Int(Word::ZERO));
            let test = |this: &mut Self| {
                let len = with_items(this, &|_, items| Ok(Value::Int(items.len())))?;
                let (index, len) = (this.int(this.slots[counter].clone())?, this.int(len)?);
                Ok(this.ir.binary(Op::Lt, index, len))
            };
            let body = |this: &mut Self, exits: &mut Exits| {
                let index = this.int(this.slots[counter].clone())?;
                let index = this.ir.narrowed(index, Interval::new(0, i64::MAX - 1));
                let item = with_items(this, &|this, items| this.item_within(&items, index))?;
                visit(this, item, index, exits)?;
                this.slots[counter] = Value::Int(this.ir.binary(Op::Add, index, Word::ONE));
                Ok(())
            };
            this.repeat(&Loop { key, test: &test, body: &body, most_turns: Some(i64::MAX) })
        })
    }
}
