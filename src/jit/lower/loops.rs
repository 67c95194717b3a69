//! Loops. A short loop whose test is a constant on every iteration is unrolled. Any other is
//! translated repeatedly, with wider types each time, until the types at its head cover every
//! iteration.

use super::flow::if_reached;
use super::state::{Edge, Exits, Lowered, Lowering, Stop};
use super::types::Type;
use super::value::{Range, Value};
use crate::jit::ir::{Exit, Inst, Interval, Op, Word};

const MAX_UNROLLED_TURNS: usize = 128;
const MAX_UNROLLED_SIZE: usize = 800;
/// A loop that has no more turns leaves its garbage to the one around it.
const MAX_UNRECLAIMED_TURNS: i64 = 8;
const MAX_PASSES: usize = 32;

/// A loop to be lowered, as its test and its body. The body may add edges that leave the loop.
pub(super) struct Loop<'a, 'h> {
    /// The address of the loop's node in the syntax tree, which identifies it.
    pub(super) key: usize,
    pub(super) test: &'a dyn Fn(&mut Lowering<'h>) -> Lowered<Word>,
    pub(super) body: &'a dyn Fn(&mut Lowering<'h>, &mut Exits) -> Lowered<()>,
    /// An upper bound on the number of iterations, if the last slot is the loop's counter.
    pub(super) most_turns: Option<i64>,
}

/// Lowers a loop's body, given an item and its index.
pub(super) type Visit<'a, 'h> =
    &'a dyn Fn(&mut Lowering<'h>, Value, Word, &mut Exits) -> Lowered<()>;

impl<'h> Lowering<'h> {
    /// Lowers a loop. Its value is the one given to `break`, or `()` when the test fails.
    pub(super) fn repeat(&mut self, cycle: &Loop<'_, 'h>) -> Lowered {
        let (last_slot, restart) = (self.slots.len().saturating_sub(1), self.way_back());
        if let Some(exits) = self.unroll(cycle)? {
            return self.merge(exits);
        }
        let counter = cycle.most_turns.map(|most| (last_slot, Type::Int(Interval::new(0, most))));
        let mut varying = Vec::from_iter(counter);
        // A loop within others is translated for each of their passes, so it begins with what it found last time.
        restart(self);
        let place = [
            cycle.key,
            self.slots.len(),
            self.inlining.iter().fold(0, |all: usize, it| all.rotate_left(7) ^ it),
        ];
        for (slot, of) in self.loop_types.remove(&place).unwrap_or_default() {
            if varying.iter().all(|it| it.0 != slot)
                && of.join(&self.slots[slot].type_in(&self.ir)) == of
            {
                varying.push((slot, of));
            }
        }
        for _ in 0..MAX_PASSES {
            restart(self);
            if let Some(exits) = self.roll(cycle, &mut varying)? {
                self.loop_types.extend(self.given.map(|_| (place, varying)));
                return self.merge(exits);
            }
        }
        self.refuse("the type of a variable keeps changing in a loop")
    }

    /// Gives a function that undoes everything that is lowered after this call.
    pub(super) fn way_back(&self) -> impl Fn(&mut Self) + use<'h> {
        let (mark, slots, returns) =
            (self.ir.mark(), self.slots.clone(), self.frame.returns.edges.len());
        move |this| {
            this.ir.go_back(mark);
            this.slots.clone_from(&slots);
            this.frame.returns.edges.truncate(returns);
        }
    }

    fn unroll(&mut self, cycle: &Loop<'_, 'h>) -> Lowered<Option<Vec<Edge>>> {
        if self.long_loops.contains(&cycle.key) {
            return Ok(None);
        }
        let (start, mut exits) =
            (self.ir.size(), Exits { depth: self.slots.len(), edges: Vec::new() });
        for turn in 0..=MAX_UNROLLED_TURNS {
            match if_reached((cycle.test)(self))? {
                None => return Ok(Some(exits.edges)),
                Some(Word::ZERO) => {
                    exits.edges.push(self.edge(exits.depth, Value::Unit));
                    return Ok(Some(exits.edges));
                }
                Some(Word::Const(_)) => {}
                Some(_) if turn > 0 && self.given.is_some() => break,
                Some(_) => return Ok(None),
            }
            if if_reached((cycle.body)(self, &mut exits))?.is_none() {
                return Ok(Some(exits.edges));
            }
            if self.ir.size() - start > MAX_UNROLLED_SIZE {
                break;
            }
        }
        self.long_loops.insert(cycle.key);
        Ok(None)
    }

    /// Translates the loop on the assumption that only the `varying` slots change, and only within
    /// their types. If that proves false, it widens `varying` and gives `None`.
    fn roll(
        &mut self,
        cycle: &Loop<'_, 'h>,
        varying: &mut Vec<(usize, Type)>,
    ) -> Lowered<Option<Vec<Edge>>> {
        let at = self.ir.position;
        let paid_ahead = cycle.most_turns.filter(|&most| most <= MAX_UNROLLED_TURNS as i64);
        if let Some(fuel) = paid_ahead {
            self.ir.push(Inst::Spend { fuel, at });
        }
        let (entry, mut at_head) = (self.slots.clone(), self.slots.clone());
        let (mark, head) = (self.arena_mark(), self.meeting_point(varying, &mut at_head)?);
        let old = mark.map(|_| self.ir.add_param(head));
        let first = self.words_of_slots(varying, &entry)?.into_iter().chain(mark).collect();
        self.ir.exit(Exit::Jump(head, first));
        let allocations = self.allocations;
        (self.ir.current, self.slots) = (head, at_head.clone());

        let mut exits = Exits { depth: entry.len(), edges: Vec::new() };
        let turn = (cycle.test)(self).and_then(|goes_on| {
            self.leave_unless(goes_on, Value::Unit, &mut exits)?;
            (cycle.body)(self, &mut exits)
        });
        if if_reached(turn)?.is_none() {
            return Ok(Some(exits.edges));
        }
        let mut is_settled = true;
        for (slot, value) in
            self.slots.iter().enumerate().filter(|&(slot, value)| *value != at_head[slot])
        {
            let now = value.type_in(&self.ir);
            match varying.iter_mut().find(|known| known.0 == slot) {
                Some((_, of)) => {
                    let wider = of.widen(&now);
                    is_settled &= std::mem::replace(of, wider.clone()) == wider;
                }
                None => {
                    varying.push((slot, entry[slot].type_in(&self.ir).widen(&now)));
                    is_settled = false;
                }
            }
        }
        if is_settled {
            let mut words = self.words_of_slots(varying, &self.slots.clone())?;
            if let Some(marks) = mark.zip(old).filter(|_| {
                self.allocations > allocations
                    && cycle.most_turns.is_none_or(|it| it > MAX_UNRECLAIMED_TURNS)
            }) {
                words = self.reclaim_turn(marks.into(), varying, words)?;
            } else {
                words.extend(old);
            }
            if paid_ahead.is_none() {
                self.ir.push(Inst::Spend { fuel: 1, at });
            }
            self.ir.exit(Exit::Jump(head, words));
        }
        Ok(is_settled.then_some(exits.edges))
    }

    pub(super) fn leave_unless(
        &mut self,
        condition: Word,
        result: Value,
        exits: &mut Exits,
    ) -> Lowered<()> {
        if let Word::Reg(_) = condition {
            let [stay, leave] = self.ir.branch(condition);
            exits.edges.push(Edge { block: leave, ..self.edge(exits.depth, result) });
            self.ir.current = stay;
        } else if condition == Word::ZERO {
            exits.edges.push(self.edge(exits.depth, result));
            return Err(Stop::Unreachable);
        }
        Ok(())
    }

    /// Loops over the items of a range, an array, a string or a record. Unless it is marked as
    /// shared, the body must not change it.
    pub(super) fn each(&mut self, key: usize, sequence: &Value, visit: Visit<'_, 'h>) -> Lowered {
        match sequence {
            Value::Range(range) => {
                let (len, bounds) = self.extent(*range)?;
                self.count_up(key, len, &|this, index, exits| {
                    let offset = this.ir.binary(Op::Mul, index, range.step.unwrap_or(Word::ONE));
                    let item = this.ir.binary(Op::Add, range.from, offset);
                    let item = this.ir.narrowed(item, bounds);
                    visit(this, Value::Int(item), index, exits)
                })
            }
            Value::List(_) if self.long_loops.contains(&key) => {
                let array = self.in_memory(sequence, &Type::NEVER)?;
                self.each(key, &Value::Array(array), visit)
            }
            Value::List(_) | Value::Array(_) => {
                let restart = self.way_back();
                let result = self.count_up(key, sequence.len(), &|this, index, exits| {
                    let item = this.item(sequence, index)?;
                    visit(this, item, index, exits)
                });
                // The loop was not unrolled, so this code would copy the list to memory on every
                // iteration. Start again, and copy it once before the loop.
                if matches!(sequence, Value::List(_)) && self.long_loops.contains(&key) {
                    restart(self);
                    return self.each(key, sequence, visit);
                }
                result
            }
            Value::Record(kind, address) => {
                let column = self.iterated(kind)?;
                self.count_up(key, Word::count(column.len()), &|this, index, exits| {
                    let item = this.entry(&column, *address, index)?;
                    visit(this, Value::Int(item), index, exits)
                })
            }
            _ if let Some(container) = sequence.container() => self.each_in(key, container, visit),
            _ if let Some(bytes) = sequence.blob() => {
                self.count_up(key, bytes.1, &|this, index, exits| {
                    let byte = this.byte(bytes, index)?;
                    visit(this, byte, index, exits)
                })
            }
            _ if sequence.is_text() => {
                let chars = self.chars(sequence);
                self.each(key, &chars, visit)
            }
            _ => self.no_rule("for", std::slice::from_ref(sequence)),
        }
    }

    pub(super) fn count_up(
        &mut self,
        key: usize,
        len: Word,
        visit: &dyn Fn(&mut Self, Word, &mut Exits) -> Lowered<()>,
    ) -> Lowered {
        let most = self.ir.interval(len).high;
        self.scoped(|this| {
            let counter = this.slot(Value::Int(Word::ZERO));
            let test = |this: &mut Self| {
                let index = this.int(this.slots[counter].clone())?;
                Ok(this.ir.binary(Op::Lt, index, len))
            };
            let body = |this: &mut Self, exits: &mut Exits| {
                let index = this.int(this.slots[counter].clone())?;
                let index = this.ir.narrowed(index, Interval::new(0, most - 1));
                visit(this, index, exits)?;
                this.slots[counter] = Value::Int(this.ir.binary(Op::Add, index, Word::ONE));
                Ok(())
            };
            this.repeat(&Loop { key, test: &test, body: &body, most_turns: Some(most.max(0)) })
        })
    }

    /// The number of items in a range, and an interval that holds them all.
    pub(super) fn extent(
        &mut self,
        Range { from, to, step, .. }: Range,
    ) -> Lowered<(Word, Interval)> {
        let (first, end) = (self.ir.interval(from), self.ir.interval(to));
        let span = self.ir.checked(Op::Sub, to, from);
        let Some(step) = step else {
            let bounds = Interval::new(first.low, end.high.saturating_sub(1).max(first.low));
            return Ok((self.ir.binary(Op::Max, span, Word::ZERO), bounds));
        };
        // Rhai drops the last item if a step from it would overflow.
        for end in [from, to] {
            self.ir.checked(Op::Add, end, step);
        }
        let is_rising = self.ir.binary(Op::Lt, Word::ZERO, step);
        let direction = self.ir.select(is_rising, Word::ONE, Word::Const(-1));
        let [span, stride] = [span, step].map(|word| self.ir.checked(Op::Mul, word, direction));
        let stride = self.within(stride, Interval::new(1, i64::MAX))?;
        let slack = self.ir.binary(Op::Sub, stride, Word::ONE);
        let reach = self.ir.checked(Op::Add, span, slack);
        let len = self.ir.binary(Op::Div, reach, stride);
        Ok((self.ir.binary(Op::Max, len, Word::ZERO), first.hull(end)))
    }
}
