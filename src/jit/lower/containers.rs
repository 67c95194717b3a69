//! Heaps, queues, sets and dicts.

use rhai::Dynamic;

use super::chains::{Link, Step};
use super::container_types::{ContainerType, ITEM, KEY, latest};
use super::loops::Visit;
use super::maps::Change;
use super::ownership::rooms_in;
use super::shapes::shape_of;
use super::state::{Lowered, Lowering};
use super::typer::{Mode, Typer, further};
use super::types::Type;
use super::updates::Update;
use super::value::Value;
use crate::jit::door::Setback;
use crate::jit::ir::{Interval, Op, Operation, Service, Word, field};
use crate::jit::layout::Object;
use crate::jit::values::ContainerKind::{self, Dict, Heap, Queue, Set, Share};

/// The functions that treat a container as the array of what `for` gives.
const AS_ARRAY: &[&str] =
    &["contains", "count", "filter", "join", "map", "max", "min", "reversed", "sorted", "sum"];
/// The most parts of captured containers that are copied for compiled code.
pub(super) const MAX_CAPTURED: usize = 1 << 26;

/// A value that is a container.
#[derive(Clone, Copy)]
pub(super) struct Container {
    pub(super) kind: ContainerKind,
    /// The number of its type.
    pub(super) of: usize,
    pub(super) number: Word,
}

impl Value {
    pub(super) fn container(&self) -> Option<Container> {
        match self {
            &Self::Object(Object::Container(kind, of), ref fields)
                if let Self::Int(number) = fields[0].1 =>
            {
                Some(Container { kind, of, number })
            }
            _ => None,
        }
    }
}

impl<'h> Lowering<'h> {
    /// `is_own` says whether the value is the only holder of a set.
    pub(super) fn container_value(&self, of: usize, number: Word, is_own: Word) -> Value {
        Value::from_words(
            &self.tables.containers[of].of_container(of),
            &mut [number, is_own].into_iter(),
        )
    }

    /// The number of the type of the containers that are made at the node `key`, with all that those of other types hold.
    pub(super) fn type_made_of(
        &mut self,
        key: usize,
        kind: ContainerKind,
        sources: &[usize],
    ) -> Lowered<usize> {
        let of = ContainerType::number(&mut self.tables.containers, kind, key as u64, false);
        for &source in sources {
            self.widen_column(of, KEY, &self.tables.containers[source].columns[KEY].clone())?;
        }
        Ok(of)
    }

    /// Lowers `heap()`, `queue(items)` and their like.
    pub(super) fn new_container(
        &mut self,
        key: usize,
        kind: ContainerKind,
        args: &[Value],
    ) -> Lowered {
        if kind == Share {
            return self.split_all(args, &mut |this, args| this.new_share(key, args));
        }
        let of = self.type_made_of(key, kind, &[])?;
        let number = self.operation(Operation::New, [Word::count(of)])?;
        let container = Container { kind, of, number };
        match (kind, args) {
            (_, []) => {}
            (Queue | Set, [items]) => drop(self.split(items.clone(), &mut |this, items| {
                this.each(key, &items, &|this, item, _, _| match kind {
                    Set => this.put(container, &item).map(drop),
                    _ => this.push_entry(container, None, item),
                })
            })?),
            _ => return self.fault(),
        }
        Ok(self.container_value(of, number, Word::ONE))
    }

    /// A container from outside the function, of which the code gets a copy to read.
    pub(super) fn captured_container(
        &mut self,
        value: &Dynamic,
        address: usize,
        path: u64,
    ) -> Lowered {
        if !self.captured_numbers.contains_key(&address) {
            let before = self.tables.containers.clone();
            let mut typer = Typer::new(Mode::Captured, &mut self.tables, MAX_CAPTURED, self.host);
            (typer.met, typer.sample) = (std::mem::take(&mut self.captured_types), self.sample);
            let typed = typer.type_of(value, path).and_then(|_| typer.finish());
            (self.captured_types, self.left_out) = (typer.met, self.left_out + typer.left_out);
            self.is_stale |= before != self.tables.containers[..before.len()];
            match typed {
                Ok(()) => {}
                Err(Setback::Refused(refusal)) => return self.refuse(refusal.reason),
                Err(_) => return self.refuse("it captures too large a container"),
            }
            self.captured_numbers.insert(address, self.captured.len());
            self.captured.push((value.clone(), self.captured_types[&address]));
        }
        let index = self.captured_numbers[&address];
        let of = latest(&self.tables.containers, self.captured[index].1);
        Ok(self.container_value(of, Word::Const(!(index as i64)), Word::ZERO))
    }

    /// Lowers a function of a container. Only what is stored or looked up may be a union.
    pub(super) fn on_container(
        &mut self,
        key: usize,
        name: &str,
        container: Container,
        args: &[Value],
    ) -> Lowered {
        let (done, Container { number, of, .. }) = (|()| Value::Unit, container);
        match (container.kind, name, args) {
            (_, "to_string", []) => self.ask(name, &[self.container_value(of, number, Word::ZERO)]),
            (Share, ..) => self.on_share(key, name, container, args),
            (Set, "step", [] | [_] | [_, _]) => {
                self.step(&[&[self.container_value(of, number, Word::ZERO)], args].concat())
            }
            (_, "len", []) => self.container_len(container).map(Value::Int),
            (_, "is_empty", []) => {
                self.container_len(container).map(|len| Value::Bool(self.ir.not(len)))
            }
            (kind, "type_of", []) => Ok(Value::text(kind.name())),
            (Heap, "push", [priority, item]) => {
                self.push_entry(container, Some(priority), item.clone()).map(done)
            }
            (Queue, "push", [item]) => self.push_entry(container, None, item.clone()).map(done),
            (Set, "add", [member]) => self.put(container, member).map(|_| Value::Unit),
            (Heap | Queue, "pop", []) => {
                let row = self
                    .check_own(container)
                    .and_then(|()| self.operation(Operation::Pop, [number]))?;
                self.item_in(container, row)
            }
            (Heap | Queue, "peek", []) => self
                .operation(Operation::Peek, [number])
                .and_then(|row| self.item_in(container, row)),
            (Set | Dict, "contains", [wanted]) => {
                let row = self.by_key(Operation::Contains, container, wanted)?;
                Ok(Value::Bool(self.ir.binary(Op::Ne, row, Word::ZERO)))
            }
            (Set | Dict, "remove", [wanted]) => {
                self.check_own(container)?;
                let row = self.by_key(Operation::Remove, container, wanted)?;
                if container.kind == Set { Ok(Value::Unit) } else { self.item_in(container, row) }
            }
            (Dict, "[]", [wanted]) => self
                .by_key(Operation::Find, container, wanted)
                .and_then(|row| self.item_in(container, row)),
            (Dict, "get", [wanted, default @ ..]) if default.len() < 2 => {
                let row = self.by_key(Operation::Find, container, wanted)?;
                let is_found = self.ir.binary(Op::Ne, row, Word::ZERO);
                let default = default.first().cloned().unwrap_or(Value::Unit);
                self.choose(is_found, |this| this.item_in(container, row), |_| Ok(default))
            }
            (Dict, "values", []) => self.column_array(key, container, ITEM),
            (Dict, "keys", []) | (_, "to_array", []) => {
                self.column_array(key, container, given_by_for(container))
            }
            (Set, "copy", []) => {
                let of = self.type_made_of(key, Set, &[of])?;
                let number = self.operation(Operation::Copy, [number, Word::count(of)])?;
                Ok(self.container_value(of, number, Word::ONE))
            }
            (kind, "copy", []) if !self.tables.containers[of].is_captured => {
                // Reading the items makes them shared.
                if kind == Dict
                    && self.has_stamps
                    && !rooms_in(&self.tables.containers[of].columns[ITEM]).is_empty()
                {
                    self.each_entry(key, container, ITEM, &|_, _, _, _| Ok(()))?;
                }
                let number = self.operation(Operation::Copy, [number, Word::count(of)])?;
                Ok(self.container_value(of, number, Word::ZERO))
            }
            (_, "map" | "filter" | "some" | "all" | "find", [function])
                if function.is_function() =>
            {
                let items = self.container_value(of, number, Word::ZERO);
                match name {
                    "map" | "filter" => {
                        self.column_array(key + 2, container, given_by_for(container))
                    }
                    _ => Ok(items),
                }
                .and_then(|items| self.query(key, name, &items, args))
            }
            _ if AS_ARRAY.contains(&name)
                && (!matches!(name, "min" | "max") || args.iter().all(Value::is_function)) =>
            {
                let items = self.column_array(key + 2, container, given_by_for(container))?;
                self.built_in(key, name, &[&[items], args].concat())
            }
            (kind, ..) => self.unsupported(format_args!("`{name}` on a {}", kind.name())),
        }
    }

    pub(super) fn container_property(&mut self, container: Container, name: &str) -> Lowered {
        match (container.kind, name) {
            (Share, _) => {
                let held = self.held_by(container)?;
                self.split(held, &mut |this, held| this.property(&held, name))
            }
            (_, "len" | "is_empty") | (Dict, "keys" | "values") => {
                self.on_container(3, name, container, &[])
            }
            (Heap, "least") => {
                let row = self.operation(Operation::Peek, [container.number])?;
                self.load_value(row, Word::ZERO, &self.column_type(container, KEY))
            }
            (kind, _) => self.unsupported(format_args!("`.{name}` on a {}", kind.name())),
        }
    }

    /// The row that a step leads to in a dict, or that it looks into in a shared value, and the links that are left.
    pub(super) fn row_for<'l, 'e>(
        &mut self,
        container: Container,
        links: &'l [Link<'e>],
    ) -> Option<Lowered<(Word, &'l [Link<'e>])>> {
        let (row, rest) = match (container.kind, &links.first()?.step) {
            (Dict, Step::Index(key)) => (self.by_key(Operation::Find, container, key), &links[1..]),
            (Share, Step::Index(_) | Step::Property(_)) => {
                (self.operation(Operation::Peek, [container.number]), links)
            }
            _ => return None,
        };
        Some(row.and_then(|row| self.guard(row).map(|()| (row, rest))))
    }

    /// Follows some links from the item in a row. Of its arrays, only those that the result may hold become shared.
    pub(super) fn follow_from_row(
        &mut self,
        container: Container,
        row: Word,
        mut links: &[Link],
    ) -> Lowered {
        let (mut of, mut first) = (self.column_type(container, ITEM), 0);
        while let Some((link, rest)) = links.split_first() {
            let (parts, index): (Vec<&Type>, _) = match (&of, &link.step) {
                (Type::Map(fields), Step::Property(name)) => (
                    fields.iter().map(|it| &it.1).collect(),
                    fields.iter().position(|it| it.0 == **name),
                ),
                (Type::List(items), &Step::Index(Value::Int(Word::Const(index)))) => {
                    (items.iter().collect(), Some(index as usize))
                }
                _ => break,
            };
            let Some(index) = index.filter(|&it| it < parts.len()) else { break };
            first += parts[..index].iter().map(|it| it.words()).sum::<usize>();
            (of, links) = (parts[index].clone(), rest);
        }
        if !links.first().is_some_and(|next| self.only_glances(&of, next)) {
            self.share_rooms(container, row, first, &of);
        }
        let part =
            self.load_value(row, Word::count(first), &of).and_then(|it| self.followed(it))?;
        self.follow_links(part, links)
    }

    /// Lowers `d[key] = x`, or with an `update` that needs the old value, `d[key] += x` and its like.
    pub(super) fn update_dict(
        &mut self,
        dict: Container,
        key: &Value,
        update: Option<Update>,
        change: Change<'_, 'h>,
    ) -> Lowered<()> {
        if dict.kind != Dict {
            return self.fault();
        }
        let words = match update {
            Some(update) => {
                let row = self.by_key(Operation::Find, dict, key)?;
                let (_, words) = self.changed_item(dict, row, update, change)?;
                // The change may have been to a set within the key.
                if key
                    .type_in(&self.ir)
                    .has(&|of| matches!(of, Type::Object(Object::Container(..), _)))
                {
                    let again = self.by_key(Operation::Find, dict, key)?;
                    let is_same = self.ir.binary(Op::Eq, again, row);
                    self.guard(is_same)?;
                }
                words
            }
            None => {
                change(self, Value::Unit).and_then(|new| self.stored_words(dict, new.shared()))?
            }
        };
        self.put(dict, key).map(|row| self.store_words(row, Word::ZERO, &words))
    }

    /// The words of the item in a row, before a change and after it. The row must then be found again.
    ///
    /// While no other code can look at the item, an array in it is changed where it lies. The row then keeps the array's
    /// room until that is next read.
    pub(super) fn changed_item(
        &mut self,
        container: Container,
        row: Word,
        update: Update,
        change: Change<'_, 'h>,
    ) -> Lowered<(Vec<Word>, Vec<Word>)> {
        self.check_own(container).and_then(|()| self.guard(row))?;
        let of = self.column_type(container, ITEM);
        let is_in_place = update.runs_no_code() && self.answers.is_some();
        let old = if is_in_place {
            self.load_owned(row, Word::ZERO, &of)
        } else {
            self.item_in(container, row)
        }?;
        self.is_stale |= is_in_place
            && !rooms_in(&of).is_empty()
            && !std::mem::replace(&mut self.has_stamps, true);
        let before = if is_in_place { self.words(&old, &of)? } else { Vec::new() };
        self.updating.push(container.of);
        let new = change(self, old);
        self.updating.pop();
        Ok((before, self.stored_words(container, if is_in_place { new? } else { new?.shared() })?))
    }

    /// Lowers `for`, which fails if an entry comes or goes meanwhile.
    pub(super) fn each_in(
        &mut self,
        key: usize,
        container: Container,
        visit: Visit<'_, 'h>,
    ) -> Lowered {
        if container.kind == Share {
            return self.each_shared(key, container, visit);
        }
        self.each_entry(key, container, given_by_for(container), &|this, value, index, exits| {
            let value = this.thawed(this.site_of_keys(container), value)?;
            visit(this, value, index, exits)
        })
    }

    fn site_of_keys(&self, container: Container) -> u64 {
        further(self.tables.containers[container.of].path_of_items(), "key")
    }

    fn each_entry(
        &mut self,
        key: usize,
        container: Container,
        column: usize,
        visit: Visit<'_, 'h>,
    ) -> Lowered {
        let (len, number) = (self.container_len(container)?, container.number);
        let resizes = self.operation(Operation::Resizes, [number])?;
        self.scoped(|this| {
            let place = this.slot(Value::Int(Word::ZERO));
            this.count_up(key, len, &|this, index, exits| {
                let from = this.int(this.slots[place].clone())?;
                let operation = if column == KEY { Operation::NextKey } else { Operation::NextRow };
                let address = this.operation(operation, [number, from])?;
                this.slots[place] = Value::Int(this.machine_field(field::MAILBOX));
                let value = match column {
                    KEY => this.load_value(address, Word::ZERO, &this.column_type(container, KEY)),
                    _ => this.item_in(container, address),
                }?;
                let changes = this.container_changes;
                visit(this, value, index, exits)?;
                if this.container_changes == changes {
                    return Ok(());
                }
                let now = this.operation(Operation::Resizes, [number])?;
                let is_same = this.ir.binary(Op::Eq, now, resizes);
                this.guard(is_same)
            })
        })
    }

    fn column_array(&mut self, key: usize, container: Container, column: usize) -> Lowered {
        let (item, len) = (
            self.column_type(container, column).in_memory().into(),
            self.container_len(container)?,
        );
        let array = self.allocate_array(&item, len, len)?;
        // The collector must not see the array while it is being filled.
        let may_reclaim = std::mem::replace(&mut self.may_reclaim, false);
        let filled = self.each_entry(key, container, column, &|this, value, index, _| {
            this.store_item(&array, index, &value)
        });
        self.may_reclaim = may_reclaim;
        filled.and_then(|_| self.thawed(self.site_of_keys(container), Value::Array(array)))
    }

    pub(super) fn operation<const N: usize>(
        &mut self,
        operation: Operation,
        args: [Word; N],
    ) -> Lowered<Word> {
        use Operation::*;
        self.container_changes += usize::from(matches!(operation, Put | Remove | Push | Pop));
        self.allocations +=
            usize::from(matches!(operation, New | Copy | NextKey | Union | Common | Difference));
        let args = std::array::from_fn(|index| args.get(index).copied().unwrap_or(Word::ZERO));
        let result = self.service(Service::Container(operation), args);
        let succeeded = self.ir.binary(Op::Le, Word::ZERO, result);
        self.guard(succeeded).map(|()| result)
    }

    pub(super) fn container_len(&mut self, container: Container) -> Lowered<Word> {
        let len = self.operation(Operation::Len, [container.number])?;
        Ok(self.ir.narrowed(len, Interval::NATURAL))
    }

    fn check_own(&self, container: Container) -> Lowered<()> {
        if self.updating.contains(&container.of) {
            return self.unsupported(format_args!(
                "a {} while one of its items is being changed",
                container.kind.name()
            ));
        }
        if self.tables.containers[container.of].is_captured {
            return self.refuse(format!(
                "it changes a {} that it captures, or that is a constant",
                container.kind.name()
            ));
        }
        Ok(())
    }

    pub(super) fn column_type(&self, container: Container, column: usize) -> Type {
        self.tables.containers[container.of].columns[column].clone()
    }

    /// The words of a row that come before its item.
    fn item_offset(&self, container: Container) -> Word {
        Word::count(if container.kind == Heap {
            self.column_type(container, KEY).words()
        } else {
            0
        })
    }

    /// The item in a row, which is shared from now on. It faults if there is no row.
    pub(super) fn item_in(&mut self, container: Container, row: Word) -> Lowered {
        self.guard(row)?;
        let of = self.column_type(container, ITEM);
        self.share_rooms(container, row, 0, &of);
        self.load_value(row, self.item_offset(container), &of)
    }

    /// Notes that the arrays in a part of a row, which begins at the word `first`, have other holders now.
    fn share_rooms(&mut self, container: Container, row: Word, first: usize, of: &Type) {
        if matches!(container.kind, Dict | Share)
            && self.has_stamps
            && !self.tables.containers[container.of].is_captured
        {
            rooms_in(of)
                .into_iter()
                .for_each(|room| self.store_words(row, Word::count(first + room), &[Word::ZERO]));
        }
    }

    /// Makes an operation that takes a key.
    fn by_key(&mut self, operation: Operation, container: Container, key: &Value) -> Lowered<Word> {
        let key = self.with_packed_sets(self.site_of_keys(container), key.clone(), false)?;
        let of = key.type_in(&self.ir);
        let is_unfit = |of: &Type| matches!(*of, Type::Object(it, _) if it != Object::PackedSet);
        if of.cases().iter().all(|case| case.has(&is_unfit)) {
            return self.unsupported("a key that holds a large map, or a container that is no set");
        }
        self.post(&key, &of)?;
        self.plan.keys.push(shape_of(&of));
        self.operation(operation, [container.number, Word::count(self.plan.keys.len() - 1)])
    }

    /// Adds a key unless it is there, and gives the address of its row.
    fn put(&mut self, container: Container, key: &Value) -> Lowered<Word> {
        self.check_own(container)?;
        let row = self.by_key(Operation::Put, container, key)?;
        let of = self.frozen_type(&key.type_in(&self.ir)).in_memory();
        self.widen_column(container.of, KEY, &of).map(|_| row)
    }

    /// The words of an item that is about to be stored.
    fn stored_words(&mut self, container: Container, item: Value) -> Lowered<Vec<Word>> {
        if item.refers_to_memory() {
            self.end_loans();
        }
        let of = self.widen_column(container.of, ITEM, &item.type_in(&self.ir))?;
        self.words(&item, &of)
    }

    pub(super) fn push_entry(
        &mut self,
        container: Container,
        priority: Option<&Value>,
        item: Value,
    ) -> Lowered<()> {
        self.check_own(container)?;
        let words = self.stored_words(container, item.shared())?;
        if let Some(priority) = priority {
            if priority.refers_to_memory() {
                self.end_loans();
            }
            let of = self.widen_column(container.of, KEY, &priority.type_in(&self.ir))?;
            self.post(priority, &of)?;
        }
        let row = self.operation(Operation::Push, [container.number])?;
        self.store_words(row, self.item_offset(container), &words);
        Ok(())
    }
}

fn given_by_for(container: Container) -> usize {
    if matches!(container.kind, Heap | Queue) { ITEM } else { KEY }
}
