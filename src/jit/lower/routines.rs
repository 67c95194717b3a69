//! Recursive functions, which are compiled by themselves instead of being inlined.
//!
//! Arguments and results pass through the mailbox. A method that may change `this` is given its
//! receiver to own, so that it can write to it in place, and gives it back after its result. So is every
//! routine given the captured variables that routines use and the program changes: those are *threaded*.

use std::rc::Rc;

use rhai::{ASTFlags, Expr, ScriptFuncPayload, Stmt};

use super::calls::CallArgument;
use super::container_types::ContainerType;
use super::state::{Access, Lowered, Lowering, Routine, Variable, identity_of_input};
use super::types::Type;
use super::value::Value;
use crate::jit::host::Script;
use crate::jit::ir::{Inst, MACHINE, Op, Word, field};

/// Whether an expression has only variables, literals and operators.
fn is_simple(expression: &Expr) -> bool {
    match expression {
        Expr::FnCall(call, _) => {
            call.is_operator_call() && call.name != "contains" && call.args.iter().all(is_simple)
        }
        Expr::Variable(..)
        | Expr::IntegerConstant(..)
        | Expr::FloatConstant(..)
        | Expr::BoolConstant(..) => true,
        _ => false,
    }
}

/// The test and the result, if a function begins as in `if depth == 0 { return 1; }`.
fn base_case(script: &Script) -> Option<[&Expr; 2]> {
    let ScriptFuncPayload::Statements(body) = &script.definition.body;
    let Stmt::If(flow, _) = body.statements().first()? else { return None };
    let [Stmt::Return(Some(result), flags, _)] = flow.body.statements() else { return None };
    Some([&flow.expr, &**result])
        .filter(|both| !flags.contains(ASTFlags::BREAK) && both.iter().copied().all(is_simple))
}

impl Lowering<'_> {
    pub(super) fn is_routine(&self, script: &Script) -> bool {
        self.routines
            .iter()
            .any(|routine| Rc::ptr_eq(&routine.script.definition, &script.definition))
    }

    /// Most calls in a recursion are its leaves, so a simple test for one is made by the caller.
    pub(super) fn call_routine(&mut self, script: &Script, args: Vec<CallArgument>) -> Lowered {
        let plain = |arg: &CallArgument| {
            if let CallArgument::Value(it) = arg { Some(it.clone().shared()) } else { None }
        };
        let (Some([test, result]), Some(values)) =
            (base_case(script), args.iter().map(plain).collect::<Option<Vec<_>>>())
        else {
            return self.call_whole(script, args);
        };
        let evaluate = |this: &mut Self, part: &Expr| {
            this.within_call(
                script,
                values.iter().cloned().map(CallArgument::Value).collect(),
                &|this| this.expression(part),
            )
        };
        let is_leaf = evaluate(self, test).and_then(|it| self.truth(it))?;
        let leaf = |this: &mut Self| {
            this.count_call(script);
            evaluate(this, result)
        };
        self.choose(is_leaf, leaf, |this| this.call_whole(script, args))
    }

    fn call_whole(&mut self, script: &Script, args: Vec<CallArgument>) -> Lowered {
        // The routine may keep an argument in its receiver, in a threaded variable or in any container.
        let has_receiver = args.iter().any(|arg| matches!(arg, CallArgument::This(..)));
        if has_receiver
            || !self.threaded.is_empty()
            || self.tables.containers.iter().any(ContainerType::holds_memory)
        {
            self.end_loans();
        }
        let (mut values, mut captures, mut receiver, mut given_back) =
            (Vec::new(), Vec::new(), None, Vec::new());
        for (place, arg) in args.into_iter().enumerate() {
            match arg {
                CallArgument::Value(value) => values.push(value.shared()),
                CallArgument::Shared(_, identity, _) if self.input_with(identity).is_some() => {
                    captures.push((place, identity))
                }
                CallArgument::Shared(..) => return self.unsupported("a closure that calls itself"),
                CallArgument::This(slot, access) => {
                    receiver = Some(access);
                    given_back.extend((access == Access::Free).then_some(slot));
                    values.push(if access == Access::Free {
                        self.take(slot)
                    } else {
                        self.read(slot)
                    });
                }
            }
        }
        for identity in self.threaded.clone().into_iter().map(identity_of_input) {
            let is_busy = self.changing.contains(&identity) || self.locked.contains(&identity);
            let Some(slot) = self
                .variables
                .iter()
                .rfind(|it| it.identity == identity && !is_busy)
                .map(|it| it.slot)
            else {
                return self.unsupported(
                    "recursion within a method of a variable that the recursion may change",
                );
            };
            given_back.push(slot);
            values.push(self.take(slot));
        }
        if !self.updating.is_empty() {
            return self.unsupported("recursion while an item of a dict is being changed");
        }
        let is_it = |it: &Routine| {
            Rc::ptr_eq(&it.script.definition, &script.definition)
                && (it.receiver, &it.captures) == (receiver, &captures)
        };
        let index = self.routines.iter().position(is_it).unwrap_or_else(|| {
            let (params, results) = Default::default();
            self.routines.push(Routine {
                script: script.clone(),
                receiver,
                captures,
                params,
                results,
            });
            self.routines.len() - 1
        });
        self.routines[index].params.resize(values.len(), Type::NEVER);
        self.routines[index].results.resize(1 + given_back.len(), Type::NEVER);
        let (mark, params) = (self.arena_mark(), self.routines[index].params.clone());
        self.routines[index].params = self.post_widening(values, params)?;
        let (at, levels) = (self.ir.position, self.levels);
        self.ir.push(Inst::Spend { fuel: 1, at });
        self.ir.push(Inst::Call { function: index + 1, levels, at });
        (self.allocations, self.container_changes) =
            (self.allocations + 1, self.container_changes + 1);
        let mut results = self.collect_post(self.routines[index].results.clone(), mark)?;
        for (slot, value) in given_back.into_iter().zip(results.split_off(1)) {
            self.slots[slot] = value;
            self.written.insert(slot);
        }
        Ok(results.remove(0).shared())
    }

    /// The recursive calls of the function that is the program count as turns.
    fn count_call(&mut self, script: &Script) {
        if self.counted == Some(Rc::as_ptr(&script.definition)) {
            let calls = self.machine_field(field::TURN);
            let calls = self.ir.binary(Op::Add, calls, Word::ONE);
            self.store_words(MACHINE, Word::count(field::TURN), &[calls]);
        }
    }

    /// Lowers the body of a routine.
    pub(super) fn routine(&mut self, index: usize) -> Lowered<()> {
        let Routine { script, receiver, captures, params, .. } = &self.routines[index];
        let (script, access, captures, params) =
            (script.clone(), *receiver, captures.clone(), params.clone());
        // It has no types if they have been forgotten, and no call of it has been met since.
        let mut values = if self.routines[index].results.is_empty() {
            self.fault()?
        } else {
            self.collect_post(params, None)?
        };
        self.count_call(&script);
        let threaded = values.split_off(values.len() - self.threaded.len());
        let receiver = access.and_then(|access| Some((self.slot(values.pop()?), access)));
        let mut given_back =
            Vec::from_iter(receiver.filter(|it| it.1 == Access::Free).map(|it| it.0));
        for (input, value) in self.threaded.clone().into_iter().zip(threaded) {
            let (slot, identity) = (self.slot(value), identity_of_input(input));
            self.variables.push(Variable { name: "".into(), slot, identity, access: Access::Free });
            given_back.push(slot);
        }
        let mut args: Vec<_> =
            values.into_iter().map(|value| CallArgument::Value(value.shared())).collect();
        for (place, identity) in captures {
            args.insert(place, self.captured(identity)?);
        }
        args.extend(receiver.map(|(slot, access)| CallArgument::This(slot, access)));
        let mut results = vec![self.inline(&script, args)?];
        results.extend(given_back.into_iter().map(|slot| self.take(slot)));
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
            words = self.reclaim(mark, None, words, types.clone())?;
        }
        let mut words = words.into_iter();
        Ok(types.iter().map(|of| Value::from_words(of, &mut words)).collect())
    }
}
