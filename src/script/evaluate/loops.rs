//! `for`, `while`, `loop` and `do`.

use std::cell::OnceCell;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use rhai::packages::{BasicIteratorPackage, Package};
use rhai::{
    ASTFlags, ASTNode, Array, Blob, Dynamic, EvalAltResult, Expr, FlowControl, Ident, Module,
    Position, Stmt,
};

use super::Env;
use super::direct::len;
use super::frame::{Code, Condition, Flow, Frame, Jump, Operand, Outcome, Unwind};
use super::profile::{Entry, Exit, Region, RegionCode, Sequence};
use super::scope::{Receiver, Translator, Variable};
use crate::cow::{array_in, copy, held_array, hold, inside, int_in, peek, put, take, text_in};
use crate::script::containers::{Cursor, cursor, resizes_of, share_in};
use crate::script::language::tree::walk;
use crate::script::runtime::{Fallible, placed};

struct Loop {
    body: Code,
    /// The slots of the loop's variables and of its body's, which each turn frees.
    variables: Range<usize>,
    /// That of the index, in a `for` that has one.
    counter: Option<usize>,
    /// The test that follows each turn of a `do`, and the answer that ends the loop.
    until: Option<(Condition, bool)>,
    weight: u64,
    region: Rc<Region>,
}

impl Loop {
    /// `begin` begins the turn with a number, or says that there is none.
    #[inline(always)]
    fn run(
        &self,
        frame: &mut Frame,
        sequence: Sequence,
        mut begin: impl FnMut(&mut Frame, i64) -> Flow<bool>,
    ) -> Flow {
        let (session, region, mut turn) = (frame.env.session, &*self.region, 0);
        region.begin(session);
        let mut turns = || loop {
            session.spend(self.weight).map_err(|error| placed(error, region.position()))?;
            if region.is_due(session.operations())
                && let Some(value) = self.by_door(frame, sequence, &mut turn)?
            {
                return Ok(value);
            }
            region.rounds.set(region.rounds.get() + 1);
            if !begin(frame, turn)? {
                return Ok(Dynamic::UNIT);
            }
            if let Some(slot) = self.counter {
                let _ = Outcome::of_int(turn).put(&mut frame.slots[slot]);
            }
            let result = self.body.outcome(frame).discard();
            frame.release(self.variables.clone());
            turn += 1;
            if result.unwinds() {
                match result.flow() {
                    Err(Unwind(None)) if frame.jump == Jump::Continue => continue,
                    Err(Unwind(None)) if frame.jump == Jump::Break => {
                        return Ok(take(&mut frame.carried));
                    }
                    unwinding => return unwinding,
                }
            }
            if let Some((condition, end)) = &self.until
                && condition.holds(frame)? == *end
            {
                return Ok(Dynamic::UNIT);
            }
        };
        let result = turns();
        region.end(session);
        result
    }

    /// Gives the loop's value, if machine code has run it to its end.
    #[inline(never)]
    fn by_door(
        &self,
        frame: &mut Frame,
        sequence: Sequence,
        turn: &mut i64,
    ) -> Flow<Option<Dynamic>> {
        let env = frame.env;
        while self.region.is_due(env.session.operations()) {
            let entry = Entry {
                slots: &mut frame.slots,
                receiver: Receiver::Absent,
                sequence,
                turn: *turn,
                depth: env.evaluator.depth.get(),
            };
            let exit = env
                .evaluator
                .door
                .enter(&self.region, entry, &env.context("", Position::NONE))
                .transpose();
            match exit.map_err(|error| placed(error, self.region.position()))? {
                None => break,
                Some(Exit::End(value)) => return Ok(Some(value)),
                Some(Exit::Turn(next)) => *turn = next,
                Some(Exit::Return(value)) => {
                    (frame.jump, frame.carried) = (Jump::Return, value);
                    return Err(Unwind(None));
                }
            }
        }
        Ok(None)
    }

    #[inline(never)]
    fn count(&self, frame: &mut Frame, numbers @ [first, step, len]: [i64; 3]) -> Flow {
        let slot = self.variables.start;
        self.run(frame, Sequence::Numbers(numbers), |frame, turn| {
            let _ = Outcome::of_int(first.wrapping_add(turn.wrapping_mul(step)))
                .put(&mut frame.slots[slot]);
            Ok(turn < len)
        })
    }

    /// `at` is the position of the sequence.
    #[inline(never)]
    fn go_through(&self, frame: &mut Frame, sequence: &Dynamic, at: Position) -> Flow {
        let (slot, inner) = (self.variables.start, peek(sequence));
        if let Some(items) = inside::<Array>(inner) {
            return self.run(frame, Sequence::Array(items), |frame, turn| {
                Ok(items
                    .get(turn as usize)
                    .map(|item| Outcome::copy_of(item).put(&mut frame.slots[slot]))
                    .is_some())
            });
        }
        if let Some(range) = inside::<Range<i64>>(inner) {
            return self.count(frame, [range.start, 1, count(range.start, range.end.into(), 1)]);
        }
        if let Some(range) = inside::<RangeInclusive<i64>>(inner) {
            return self.count(
                frame,
                [*range.start(), 1, count(*range.start(), i128::from(*range.end()) + 1, 1)],
            );
        }
        let (env, resizes, all) = (frame.env, resizes_of(sequence), OnceCell::new());
        let (mut items, mut next) = (env.items_of(sequence, at)?, 0);
        // Machine code takes the items by their numbers.
        let as_array = || {
            (resizes_of(sequence) == resizes).then_some(())?;
            if all.get().is_none() {
                let items = env.items_of(sequence, at).ok()?.map(|item| item.map(hold));
                all.set(held_array(items.collect::<Fallible<_>>().ok()?)).ok()?;
            }
            all.get().map(copy)
        };
        self.run(frame, Sequence::Other(sequence, len(env, sequence), &as_array), |frame, turn| {
            let skipped = (turn - std::mem::replace(&mut next, turn + 1)) as usize;
            let item = items.nth(skipped).transpose().map_err(|error| placed(error, at))?;
            Ok(item.map(|item| put(&mut frame.slots[slot], hold(item))).is_some())
        })
    }
}

/// How many numbers there are from one up to or down to another, which is left out.
fn count(from: i64, to: i128, step: i64) -> i64 {
    let (span, step) = (to - i128::from(from), i128::from(step));
    ((span + step - step.signum()) / step).clamp(0, i64::MAX.into()) as i64
}

impl<'a> Env<'a> {
    /// The items of anything but an array or a range.
    pub(super) fn items_of<'v>(&self, sequence: &'v Dynamic, at: Position) -> Fallible<Cursor<'v>>
    where
        'a: 'v,
    {
        if let Some(text) = text_in(sequence) {
            return Ok(Box::new(text.chars().map(|c| Ok(c.into()))));
        }
        if let Some(share) = share_in(sequence).filter(|share| share.value().is_array()) {
            return Ok(Box::new(
                (0..).map_while(|index| array_in(&share.read().0)?.get(index).map(copy).map(Ok)),
            ));
        }
        if let Some(bytes) = inside::<Blob>(peek(sequence)) {
            return Ok(Box::new(bytes.iter().map(|&byte| Ok(i64::from(byte).into()))));
        }
        if let Some(items) = cursor(sequence, self.session) {
            return items;
        }
        if let Some(items) =
            self.session.catalog.types.of(sequence).and_then(|it| (it.items)(sequence))
        {
            return Ok(Box::new(items.map(Ok)));
        }
        let iterators = self.evaluator.iterators.get_or_init(|| {
            let (mut state, mut module) = (self.engine.new_global_runtime_state(), Module::new());
            BasicIteratorPackage::init(&mut module);
            module.build_index();
            // The state would otherwise keep the evaluator alive.
            state.tag = Dynamic::UNIT;
            state.push_import("", module);
            state
        });
        let iterate = iterators.get_iter(Dynamic::type_id(sequence));
        Ok(iterate.ok_or(EvalAltResult::ErrorFor(at))?(sequence.flatten_clone()))
    }
}

impl Translator<'_> {
    pub(super) fn repetition(&mut self, statement: &Stmt) -> Code {
        match statement {
            Stmt::For(parts, _) => {
                self.for_loop(statement, [Some(&parts.0), parts.1.as_ref()], &parts.2)
            }
            Stmt::While(flow, _) => {
                let weight = self.weight;
                let is_endless = matches!(flow.expr, Expr::Unit(_) | Expr::BoolConstant(true, _));
                let condition = (!is_endless).then(|| self.condition(&flow.expr));
                let mut repeated = self.body_of(statement, flow, [None; 2]);
                repeated.weight += self.weight - weight;
                Code::new(move |frame| {
                    repeated.run(frame, Sequence::None, |frame, _| {
                        condition.as_ref().map_or(Ok(true), |it| it.holds(frame))
                    })
                })
            }
            Stmt::Do(flow, flags, _) => {
                let mut repeated = self.body_of(statement, flow, [None; 2]);
                repeated.until =
                    Some((self.condition(&flow.expr), flags.contains(ASTFlags::NEGATED)));
                Code::new(move |frame| repeated.run(frame, Sequence::None, |_, _| Ok(true)))
            }
            _ => unreachable!("it is a loop"),
        }
    }

    fn body_of(
        &mut self,
        statement: &Stmt,
        flow: &FlowControl,
        names: [Option<&Ident>; 2],
    ) -> Loop {
        let code = RegionCode::Loop {
            statement: Rc::new(statement.clone()),
            variables: self.variables_in(statement, flow),
            is_in_call: self.is_in_call,
        };
        let (region, outer) =
            (Region::new(code, self.file, self.env), std::mem::replace(&mut self.weight, 2));
        let ((counter, body), variables) = self.scoped(|this| {
            let [_, counter] = names.map(|name| name.map(|name| this.scope.add(&name.name, false)));
            (counter, this.sequence(flow.body.statements()))
        });
        Loop {
            body,
            variables,
            counter,
            until: None,
            weight: std::mem::replace(&mut self.weight, outer),
            region,
        }
    }

    /// Those in sight that a loop's turns may name.
    fn variables_in(&self, statement: &Stmt, flow: &FlowControl) -> Vec<Variable> {
        let mut found: Vec<Variable> = Vec::new();
        let turns = if let Stmt::For(..) = statement {
            flow.body.statements()
        } else {
            std::slice::from_ref(statement)
        };
        walk(turns, &mut |path| {
            if let Some(ASTNode::Expr(expression)) = path.last() {
                found.extend(self.variable_of(expression).cloned());
            }
        });
        found.sort_by_key(|variable| variable.slot);
        found.dedup_by_key(|variable| variable.slot);
        found
    }

    fn for_loop(
        &mut self,
        statement: &Stmt,
        names: [Option<&Ident>; 2],
        flow: &FlowControl,
    ) -> Code {
        let at = flow.expr.start_position();
        let numbers = match &flow.expr {
            Expr::FnCall(call, at) if matches!(call.name.as_str(), ".." | "..=") => {
                Some((call, *at))
            }
            Expr::FnCall(call, at)
                if call.name == "range" && call.args.len() == 3 && !call.is_qualified() =>
            {
                Some((call, *at)).filter(|_| self.resolver().own_function("range", 3).is_none())
            }
            _ => None,
        };
        let Some((call, call_at)) = numbers else {
            let (sequence, repeated) =
                (self.operand(&flow.expr), self.body_of(statement, flow, names));
            return Code::new(move |frame| {
                let sequence = sequence.value(frame)?;
                repeated.go_through(frame, &sequence, at)
            });
        };
        let [from, to] = [0, 1].map(|index| self.operand(&call.args[index]));
        let step =
            call.args.get(2).map_or(Operand::Constant(Dynamic::ONE), |step| self.operand(step));
        let (make, arity) = (self.env.builtin(&call.name, call.args.len()), call.args.len());
        let (beyond, repeated) =
            (i128::from(call.name == "..="), self.body_of(statement, flow, names));
        Code::new(move |frame| {
            let mut parts = [from.value(frame)?, to.value(frame)?, step.value(frame)?];
            match parts.each_ref().map(int_in) {
                [Some(from), Some(to), Some(1)] if beyond == 0 => {
                    repeated.count(frame, [from, 1, to.saturating_sub(from)])
                }
                [Some(from), Some(to), Some(step)] if step != 0 => {
                    repeated.count(frame, [from, step, count(from, i128::from(to) + beyond, step)])
                }
                _ => {
                    let sequence = make.call_on_copies(frame.env, &mut parts[..arity], call_at)?;
                    repeated.go_through(frame, &sequence, at)
                }
            }
        })
    }
}
