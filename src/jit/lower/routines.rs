//! Recursive functions, which are compiled by themselves instead of being inlined.
//!
//! Arguments and results pass through the mailbox. A method that may change `this` is given its
//! receiver to own, so that it can write to it in place, and gives it back after its result.

use std::rc::Rc;

use super::calls::CallArgument;
use super::containers::ContainerType;
use super::state::{Access, Lowered, Lowering, Routine};
use super::types::Type;
use super::value::Value;
use crate::jit::host::Script;
use crate::jit::ir::{Inst, MACHINE, Op, Word, field};

impl Lowering<'_> {
    pub(super) fn is_routine(&self, script: &Script) -> bool {
        self.routines
            .iter()
            .any(|routine| Rc::ptr_eq(&routine.script.definition, &script.definition))
    }

    pub(super) fn call_routine(&mut self, script: &Script, args: Vec<CallArgument>) -> Lowered {
        let (mut values, mut receiver) = (Vec::new(), None);
        for arg in args {
            values.push(match arg {
                CallArgument::Value(value) => value.shared(),
                CallArgument::Shared(..) => return self.unsupported("a closure that calls itself"),
                CallArgument::This(slot, access) => {
                    receiver = Some((slot, access));
                    if access == Access::Free { self.take(slot) } else { self.read(slot) }
                }
            });
        }
        if !self.updating.is_empty() {
            return self.unsupported("recursion while an item of a dict is being changed");
        }
        // The routine may keep an argument in its receiver, or in any container.
        if receiver.is_some() || self.containers.iter().any(ContainerType::holds_memory) {
            self.end_loans();
        }
        let access = receiver.map(|receiver| receiver.1);
        let is_it = |it: &Routine| {
            Rc::ptr_eq(&it.script.definition, &script.definition) && it.receiver == access
        };
        let index = self.routines.iter().position(is_it).unwrap_or_else(|| {
            let (params, results) = (
                vec![Type::NEVER; values.len()],
                vec![Type::NEVER; 1 + usize::from(access == Some(Access::Free))],
            );
            self.routines.push(Routine {
                script: script.clone(),
                receiver: access,
                params,
                results,
            });
            self.routines.len() - 1
        });
        let (mark, params) = (self.arena_mark(), self.routines[index].params.clone());
        self.routines[index].params = self.post_widening(values, params)?;
        let (at, levels) = (self.ir.position, self.levels);
        self.ir.push(Inst::Spend { fuel: 1, at });
        self.ir.push(Inst::Call { function: index + 1, levels, at });
        self.allocations += 1;
        let mut results = self.collect_post(self.routines[index].results.clone(), mark)?;
        if let Some((slot, Access::Free)) = receiver {
            self.slots[slot] = results.remove(1);
            self.written.insert(slot);
        }
        Ok(results.remove(0).shared())
    }

    /// Lowers the body of a routine.
    pub(super) fn routine(&mut self, index: usize) -> Lowered<()> {
        let Routine { script, receiver, params, .. } = &self.routines[index];
        let (script, access) = (script.clone(), *receiver);
        let mut values = self.collect_post(params.clone(), None)?;
        if self.counted == Some(Rc::as_ptr(&script.definition)) {
            let calls = self.machine_field(field::TURN);
            let calls = self.ir.binary(Op::Add, calls, Word::ONE);
            self.store_words(MACHINE, Word::count(field::TURN), &[calls]);
        }
        let receiver = access.and_then(|access| Some((self.slot(values.pop()?), access)));
        let args = values.into_iter().map(|value| CallArgument::Value(value.shared()));
        let this = receiver.map(|(slot, access)| CallArgument::This(slot, access));
        let mut results = vec![self.inline(&script, args.chain(this).collect())?];
        if let Some((slot, Access::Free)) = receiver {
            results.push(self.take(slot));
        }
        self.routines[index].results =
            self.post_widening(results, self.routines[index].results.clone())?;
        Ok(())
    }

    /// Posts values in types that also cover them, and gives those types.
    fn post_widening(&mut self, values: Vec<Value>, mut types: Vec<Type>) -> Lowered<Vec<Type>> {
        for (of, value) in types.iter_mut().zip(&values) {
            let wider = of.widen(&value.type_in(&self.ir));
            self.is_stale |= wider != *of;
            *of = wider;
            self.check_weight(of)?;
        }
        self.post(&Value::List(values.into()), &Type::List(types.clone())).map(|()| types)
    }

    /// Writes a value to the mailbox.
    pub(super) fn post(&mut self, value: &Value, of: &Type) -> Lowered<()> {
        let words = self.words(value, of)?;
        if words.len() > field::COUNT - field::MAILBOX {
            return self
                .refuse("it passes values that are too large to recursion or to a container");
        }
        self.store_words(MACHINE, Word::count(field::MAILBOX), &words);
        Ok(())
    }

    /// Reads values from the mailbox, with the room that they were posted with. Given the `mark` of a
    /// call that has just returned them, it also reclaims that call's memory.
    fn collect_post(&mut self, types: Vec<Type>, mark: Option<Word>) -> Lowered<Vec<Value>> {
        if types.contains(&Type::NEVER) {
            return self.fault();
        }
        let intervals = types.iter().flat_map(Type::intervals).enumerate();
        let load = |(index, interval)| {
            self.ir.load(MACHINE, Word::count(field::MAILBOX + index), interval, false)
        };
        let mut words: Vec<Word> = intervals.map(load).collect();
        if let Some(mark) = mark {
            words = self.reclaim(mark, words, types.clone())?;
        }
        let mut words = words.into_iter();
        Ok(types.iter().map(|of| Value::from_words(of, &mut words)).collect())
    }
}
