//! Sets within keys and states. Those are packed, and a container is neither packed nor unpacked with the rest of a value. So
//! each set is replaced by its packed words just before the value is packed. It is unpacked *frozen*, as the array of its
//! members, and is *thawed* at once. The script's code thus meets only containers.

use std::rc::Rc;

use super::container_types::KEY;
use super::state::{Lowered, Lowering};
use super::typer::further;
use super::types::Type;
use super::value::{Array, Fields, Value};
use crate::jit::ir::{Interval, Operation, Word, field};
use crate::jit::layout::Object;
use crate::jit::values::ContainerKind::Set;

const MEMBERS: &str = "$members";

/// Converts one set. The number tells that part of the value from its others.
type Convert<'a, 'h> = &'a dyn Fn(&mut Lowering<'h>, u64, Value) -> Lowered;

pub(super) fn frozen_set_type(member: &Type) -> Type {
    let members = Type::Array(Rc::new(member.in_memory()), Interval::NATURAL);
    Type::Object(Object::FrozenSet, vec![(MEMBERS.into(), members)])
}

impl<'h> Lowering<'h> {
    /// `site` identifies the value's use. A result must outlast the call's containers, and a key need not.
    pub(super) fn with_packed_sets(&mut self, site: u64, value: Value, is_result: bool) -> Lowered {
        let is_set = |object| matches!(object, Object::Container(Set, _));
        self.with_sets(further(site, "packed"), value, is_set, &|this, _, set| {
            let number = set.set().expect("it is one").number;
            let address =
                this.operation(Operation::Pack, [number, Word::count(is_result.into())])?;
            let len = this.machine_field(field::MAILBOX);
            let (item, len) =
                (Rc::new(Type::Int(Interval::ANY)), this.ir.narrowed(len, Interval::NATURAL));
            let words = Value::Array(Array { item, address, len, room: Word::ZERO });
            Ok(Value::Object(Object::PackedSet, [("$words".into(), words)].into()))
        })
    }

    /// The type that a key has when it is unpacked.
    pub(super) fn frozen_type(&self, of: &Type) -> Type {
        match *of {
            Type::Object(Object::Container(Set, of), _) => {
                frozen_set_type(&self.tables.containers[of].columns[KEY])
            }
            Type::Union(ref cases) => {
                cases.iter().fold(Type::NEVER, |all, case| all.join(&self.frozen_type(case)))
            }
            _ => of.with_parts(&|part| self.frozen_type(part)),
        }
    }

    pub(super) fn thawed(&mut self, site: u64, value: Value) -> Lowered {
        self.with_sets(site, value, |object| object == Object::FrozenSet, &|this, site, set| {
            let Value::Object(_, fields) = set else { unreachable!("it is a frozen set") };
            let members = this.thawed(further(site, MEMBERS), fields[0].1.clone())?;
            this.new_container(site as usize, Set, &[members]).map(Value::shared)
        })
    }

    /// The same value, with another form of each set in it.
    fn with_sets(
        &mut self,
        site: u64,
        value: Value,
        is_set: fn(Object) -> bool,
        convert: Convert<'_, 'h>,
    ) -> Lowered {
        if !value.type_in(&self.ir).has(&|of| matches!(*of, Type::Object(it, _) if is_set(it))) {
            return Ok(value);
        }
        let in_fields = |this: &mut Self, fields: &Fields| -> Lowered<Fields> {
            let field = |(name, value): &(rhai::ImmutableString, Value)| {
                let value = this.with_sets(further(site, name), value.clone(), is_set, convert)?;
                Ok((name.clone(), value))
            };
            fields.iter().map(field).collect()
        };
        // A dict's item may be half changed while its key is packed, and the collector must not see it so.
        let may_reclaim = std::mem::replace(&mut self.may_reclaim, false);
        let converted = self.split(value, &mut |this, value| match &value {
            Value::Object(object, _) if is_set(*object) => convert(this, site, value),
            Value::Object(Object::Step, fields) => {
                in_fields(this, fields).map(|fields| Value::Object(Object::Step, fields))
            }
            Value::Map(fields) => in_fields(this, fields).map(Value::Map),
            Value::List(items) => {
                let item = |(item, index): (&Value, u64)| {
                    let site = further(site, "").wrapping_add(index);
                    this.with_sets(site, item.clone(), is_set, convert)
                };
                items.iter().zip(0..).map(item).collect::<Lowered<Vec<_>>>().map(Value::list)
            }
            Value::Array(_) => this.collect(site as usize, &value, &|this, item, _| {
                let item = this.with_sets(further(site, ""), item, is_set, convert)?;
                Ok((Word::ONE, item))
            }),
            _ => Ok(value),
        });
        self.may_reclaim = may_reclaim;
        converted
    }
}
