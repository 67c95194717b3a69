//! Heaps, queues, sets and dicts.
//!
//! A container is shared, so what it holds cannot be tracked along with a variable. Instead all the
//! containers that one place in the script makes have one `ContainerType`, which covers whatever is put
//! into any of them. Each time that it grows, the whole program is translated again.

use rhai::Dynamic;

use super::arguments::Typer;
use super::loops::Visit;
use super::maps::Change;
use super::shapes::shape_of;
use super::state::{Lowered, Lowering};
use super::types::Type;
use super::value::Value;
use crate::jit::data::Datum;
use crate::jit::ir::{Interval, Op, Operation, Service, Word};
use crate::jit::layout::Object;
use crate::jit::machine::ContainerShape;
use crate::jit::values::ContainerKind::{self, Dict, Heap, Queue, Set};

const KEY: usize = 0;
const ITEM: usize = 1;

/// The functions that treat a container as the array of what `for` gives.
const AS_ARRAY: &[&str] =
    &["contains", "count", "filter", "join", "map", "max", "min", "reversed", "sorted", "sum"];

#[derive(Clone)]
pub(super) struct ContainerType {
    kind: ContainerKind,
    /// Identifies the place that makes such containers, or the part of an argument that holds them.
    site: u64,
    /// The types of the keys and of the items.
    pub(super) columns: [Type; 2],
    is_captured: bool,
}

impl ContainerType {
    /// The index of a type among `all`, to which it is added if it is new.
    pub(super) fn number(
        all: &mut Vec<Self>,
        kind: ContainerKind,
        site: u64,
        is_captured: bool,
    ) -> usize {
        all.iter()
            .position(|it| (it.kind, it.site, it.is_captured) == (kind, site, is_captured))
            .unwrap_or_else(|| {
                all.push(Self { kind, site, columns: [Type::NEVER; 2], is_captured });
                all.len() - 1
            })
    }

    /// The type of a value that is such a container.
    pub(super) fn of_container(&self, number: usize) -> Type {
        Type::Object(
            Object::Container(self.kind, number),
            vec![("$number".into(), Type::Int(Interval::ANY))],
        )
    }

    /// Whether it may hold an array, a string or a link.
    pub(super) fn holds_memory(&self) -> bool {
        let is_memory = |of: &Type| {
            matches!(of, Type::Array(..) | Type::Text(_) | Type::Object(Object::Link(_), _))
        };
        !self.is_captured && self.columns.iter().any(|column| column.has(&is_memory))
    }

    pub(super) fn shape(&self) -> ContainerShape {
        let [key, item] = self.columns.each_ref().map(shape_of);
        ContainerShape { kind: self.kind, key, item }
    }
}

/// A value that is a container.
#[derive(Clone, Copy)]
pub(super) struct Container {
    kind: ContainerKind,
    /// The number of its type.
    of: usize,
    number: Word,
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
    fn container_value(&self, of: usize, number: Word) -> Value {
        Value::assemble(&self.containers[of].of_container(of), &mut || number)
    }

    /// Lowers `heap()`, `queue(items)` and their like.
    pub(super) fn new_container(
        &mut self,
        key: usize,
        kind: ContainerKind,
        args: &[Value],
    ) -> Lowered {
        let of = ContainerType::number(&mut self.containers, kind, key as u64, false);
        let number = self.operation(Operation::New, Word::count(of), Word::ZERO)?;
        let container = Container { kind, of, number };
        match (kind, args) {
            (_, []) => {}
            (Queue | Set, [items]) => drop(self.split(items.clone(), &mut |this, items| {
                this.each(key, &items, &|this, item, _, _| {
                    this.put(
                        container,
                        if kind == Set { [item, Value::Unit] } else { [Value::Unit, item] },
                    )
                })
            })?),
            _ => return self.fault(),
        }
        Ok(self.container_value(of, number))
    }

    /// A container from outside the function, of which a heuristic or a rule gets a copy to read.
    pub(super) fn captured_container(&mut self, value: &Dynamic, address: usize) -> Lowered {
        if let Some((arguments, snapshot)) = self.given {
            // The containers that a procedure reaches are the first of its values, and so have the first numbers.
            let is_it = |&index: &usize| matches!(snapshot.values[index], Datum::Container(it) if it == index && snapshot.containers[it].address == address);
            return match (0..arguments.reached).find(is_it) {
                Some(index) if arguments.types[index].cases().len() == 1 => Ok(Value::assemble(&arguments.types[index], &mut || Word::count(index))),
                _ if snapshot.values[..arguments.reached].iter().any(|it| matches!(it, Datum::Container(it) if snapshot.containers[*it].address == address)) => {
                    self.unsupported("containers that hold each other")
                }
                _ => self.want(value),
            };
        }
        if self.host.is_lent(address) {
            return self.refuse("other compiled code has a copy of a container that it captures");
        }
        let of = self.captured.add(value, self.host).and_then(|()| {
            let (met, mut closures) = (std::mem::take(&mut self.captured_types), Vec::new());
            let mut typer =
                Typer::new(&self.captured, self.host, &mut self.containers, &mut closures);
            (typer.met, typer.is_captured) = (met, true);
            let of = typer.type_of(self.captured.values.last()?, address as u64);
            self.captured_types = typer.met;
            of
        });
        match (of, self.captured.containers.iter().position(|copied| copied.address == address)) {
            (Some(of), Some(index)) => {
                Ok(Value::assemble(&of, &mut || Word::Const(!(index as i64))))
            }
            _ => self.unsupported("a container with values that compiled code cannot hold"),
        }
    }

    /// Lowers a function of a container. Only what is stored or looked up may be a union.
    pub(super) fn on_container(
        &mut self,
        key: usize,
        name: &str,
        container: Container,
        args: &[Value],
    ) -> Lowered {
        let done = |()| Value::Unit;
        match (container.kind, name, args) {
            (_, "len", []) => self.container_len(container).map(Value::Int),
            (_, "is_empty", []) => {
                self.container_len(container).map(|len| Value::Bool(self.ir.not(len)))
            }
            (kind, "type_of", []) => Ok(Value::text(kind.name())),
            (Heap, "push", [priority, item]) => {
                self.put(container, [priority.clone(), item.clone()]).map(done)
            }
            (Queue, "push", [item]) => self.put(container, [Value::Unit, item.clone()]).map(done),
            (Set, "add", [member]) => self.put(container, [member.clone(), Value::Unit]).map(done),
            (Heap | Queue, "pop" | "peek", []) => {
                let operation = if name == "pop" {
                    self.check_own(container).map(|()| Operation::Pop)?
                } else {
                    Operation::Peek
                };
                let row = self.operation(operation, container.number, Word::ZERO)?;
                self.column(container, row, ITEM)
            }
            (Set | Dict, "contains", [wanted]) => {
                let row = self.find_row(Operation::Find, container, wanted)?;
                Ok(Value::Bool(self.ir.binary(Op::Ne, row, Word::ZERO)))
            }
            (Set | Dict, "remove", [wanted]) => {
                self.check_own(container)?;
                let row = self.find_row(Operation::Remove, container, wanted)?;
                if container.kind == Set {
                    Ok(Value::Unit)
                } else {
                    self.column(container, row, ITEM)
                }
            }
            (Dict, "[]", [wanted]) => {
                let row = self.find_row(Operation::Find, container, wanted)?;
                self.column(container, row, ITEM)
            }
            (Dict, "get", [wanted, default @ ..]) if default.len() < 2 => {
                let row = self.find_row(Operation::Find, container, wanted)?;
                let is_found = self.ir.binary(Op::Ne, row, Word::ZERO);
                let default = default.first().cloned().unwrap_or(Value::Unit);
                self.choose(is_found, |this| this.column(container, row, ITEM), |_| Ok(default))
            }
            (Dict, "values", []) => self.column_array(key, container, ITEM),
            (Dict, "keys", []) | (_, "to_array", []) => {
                self.column_array(key, container, given_by_for(container))
            }
            (_, "copy", []) if !self.containers[container.of].is_captured => {
                let number = self.operation(Operation::Copy, container.number, Word::ZERO)?;
                Ok(self.container_value(container.of, number))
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
            (_, "len" | "is_empty") | (Dict, "keys" | "values") => {
                self.on_container(3, name, container, &[])
            }
            (Heap, "least") => {
                let row = self.operation(Operation::Peek, container.number, Word::ZERO)?;
                self.column(container, row, KEY)
            }
            (kind, _) => self.unsupported(format_args!("`.{name}` on a {}", kind.name())),
        }
    }

    /// Lowers `d[key] = x`, or with a `change` that needs the old value, `d[key] += x` and its like.
    pub(super) fn update_dict(
        &mut self,
        dict: Container,
        key: &Value,
        needs_old: bool,
        change: Change<'_, 'h>,
    ) -> Lowered<()> {
        if dict.kind != Dict {
            return self.fault();
        }
        let old = if needs_old {
            self.on_container(0, "[]", dict, std::slice::from_ref(key))?
        } else {
            Value::Unit
        };
        self.updating.push(dict.of);
        let new = change(self, old);
        self.updating.pop();
        self.put(dict, [key.clone(), new?])
    }

    /// Lowers `for`, which fails if an entry comes or goes meanwhile.
    pub(super) fn each_in(
        &mut self,
        key: usize,
        container: Container,
        visit: Visit<'_, 'h>,
    ) -> Lowered {
        self.each_entry(key, container, given_by_for(container), visit)
    }

    fn each_entry(
        &mut self,
        key: usize,
        container: Container,
        column: usize,
        visit: Visit<'_, 'h>,
    ) -> Lowered {
        let (len, resizes) = (
            self.container_len(container)?,
            self.operation(Operation::Resizes, container.number, Word::ZERO)?,
        );
        self.count_up(key, len, &|this, place, exits| {
            let row = this.operation(Operation::Nth, container.number, place)?;
            let value = this.column(container, row, column)?;
            visit(this, value, place, exits)?;
            let now = this.operation(Operation::Resizes, container.number, Word::ZERO)?;
            let is_same = this.ir.binary(Op::Eq, now, resizes);
            this.guard(is_same)
        })
    }

    fn column_array(&mut self, key: usize, container: Container, column: usize) -> Lowered {
        self.scoped(|this| {
            let slot = this.slot(Value::list([]));
            this.each_entry(key, container, column, &|this, value, _, _| {
                let so_far = this.take(slot);
                this.slots[slot] = this.pushed(so_far, value)?;
                Ok(())
            })?;
            Ok(this.take(slot))
        })
    }

    fn operation(&mut self, operation: Operation, first: Word, second: Word) -> Lowered<Word> {
        let result =
            self.service(Service::Container(operation), [first, second, Word::ZERO, Word::ZERO]);
        let succeeded = self.ir.binary(Op::Le, Word::ZERO, result);
        self.guard(succeeded).map(|()| result)
    }

    fn container_len(&mut self, container: Container) -> Lowered<Word> {
        let len = self.operation(Operation::Len, container.number, Word::ZERO)?;
        Ok(self.ir.narrowed(len, Interval::NATURAL))
    }

    fn check_own(&self, container: Container) -> Lowered<()> {
        if self.updating.contains(&container.of) {
            return self.unsupported("a dict while one of its items is being changed");
        }
        if self.containers[container.of].is_captured {
            return self.refuse(format!(
                "it changes a {} that it captures, or that is a constant",
                container.kind.name()
            ));
        }
        Ok(())
    }

    /// The key or the item in a row. It faults if there is no row.
    fn column(&mut self, container: Container, row: Word, column: usize) -> Lowered {
        self.guard(row)?;
        let columns = self.containers[container.of].columns.clone();
        let offset = if column == ITEM { columns[KEY].intervals().len() } else { 0 };
        self.load_value(row, Word::count(offset), &columns[column])
    }

    /// Puts a key, or a key and an item, in the mailbox.
    fn post_entry(&mut self, container: Container, entry: &[Value]) -> Lowered<()> {
        let mut types = Vec::new();
        for (column, value) in entry.iter().enumerate() {
            let known = &mut self.containers[container.of].columns[column];
            let wider = known.widen(&value.type_in(&self.ir).loosened());
            self.is_stale |= wider != *known;
            known.clone_from(&wider);
            self.check_weight(&wider)?;
            types.push(wider);
        }
        self.post(&Value::list(entry.iter().cloned()), &Type::List(types))
    }

    fn find_row(
        &mut self,
        operation: Operation,
        container: Container,
        key: &Value,
    ) -> Lowered<Word> {
        self.post_entry(container, std::slice::from_ref(key))?;
        self.operation(operation, container.number, Word::ZERO)
    }

    fn put(&mut self, container: Container, entry: [Value; 2]) -> Lowered<()> {
        self.check_own(container)?;
        if entry.iter().any(Value::refers_to_memory) {
            self.end_loans();
        }
        self.post_entry(container, &entry)?;
        self.operation(Operation::Put, container.number, Word::ZERO).map(drop)
    }
}

fn given_by_for(container: Container) -> usize {
    if matches!(container.kind, Heap | Queue) { ITEM } else { KEY }
}
