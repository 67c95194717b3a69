//! Control flow: branches, and the merging of the paths that leave them.

use super::state::{Edge, Lowered, Lowering, Stop};
use super::types::Type;
use super::value::Value;
use crate::jit::ir::{Exit, Interval, Word};

/// The largest type allowed, which is more than any rule needs. Without a limit, the analysis
/// of a loop that nests a value ever deeper would not end.
const MAX_TYPE_WEIGHT: usize = 200;

/// Gives `None` for code whose end is unreachable, and passes on any other outcome.
pub(super) fn if_reached<T>(outcome: Lowered<T>) -> Lowered<Option<T>> {
    match outcome {
        Err(Stop::Unreachable) => Ok(None),
        other => other.map(Some),
    }
}

impl Lowering<'_> {
    /// Records the current block as an edge to a later merge, with its first `depth` slots.
    pub(super) fn edge(&self, depth: usize, result: Value) -> Edge {
        let values = self.slots[..depth].iter().cloned().chain([result]).collect();
        Edge { block: self.ir.current, values }
    }

    /// Lowers one path, starting from the given slots, and adds an edge if its end is reachable.
    fn follow(
        &mut self,
        slots: &[Value],
        edges: &mut Vec<Edge>,
        way: impl FnOnce(&mut Self) -> Lowered,
    ) -> Lowered<()> {
        self.slots = slots.to_vec();
        edges.extend(if_reached(way(self))?.map(|result| self.edge(slots.len(), result)));
        Ok(())
    }

    /// Continues where the edges meet. Only values that differ become parameters of the new block.
    pub(super) fn merge(&mut self, mut edges: Vec<Edge>) -> Lowered {
        let mut values = edges.first().ok_or(Stop::Unreachable)?.values.clone();
        self.ir.current = edges[0].block;
        if edges.len() > 1 {
            let mut varying = Vec::new();
            for (slot, first) in values.iter().enumerate() {
                if edges.iter().any(|edge| edge.values[slot] != *first) {
                    let types = edges.iter().map(|edge| edge.values[slot].type_in(&self.ir));
                    varying.push((slot, types.fold(Type::NEVER, |all, one| all.join(&one))));
                }
            }
            varying.iter().try_for_each(|slot| self.check_weight(&slot.1))?;
            let mut arrivals = Vec::new();
            for edge in edges.drain(..) {
                self.ir.current = edge.block;
                let words = self.words_of_slots(&varying, &edge.values)?;
                arrivals.push((self.ir.current, words));
            }
            let bounds: Vec<_> = varying.iter().flat_map(|slot| slot.1.intervals()).collect();
            let mut words = self.meet(&arrivals, &bounds).into_iter();
            for (slot, of) in &varying {
                values[*slot] = Value::from_words(of, &mut words);
            }
        }
        let result = values.pop().ok_or(Stop::Unreachable);
        self.slots = values;
        result
    }

    /// Joins blocks that each bring some words, and gives the words as they are afterwards. One that
    /// is the same from every block, as an array's address and room often are, needs no parameter.
    pub(super) fn meet(
        &mut self,
        arrivals: &[(usize, Vec<Word>)],
        bounds: &[Interval],
    ) -> Vec<Word> {
        let mut words = arrivals[0].1.clone();
        let differs =
            |&index: &usize| arrivals.iter().any(|arrival| arrival.1[index] != words[index]);
        let differing: Vec<usize> = (0..words.len()).filter(differs).collect();
        let interval = |&index: &usize| {
            let seen = arrivals.iter().map(|arrival| self.ir.interval(arrival.1[index]));
            seen.reduce(Interval::hull)
                .and_then(|seen| seen.overlap(bounds[index]))
                .unwrap_or(bounds[index])
        };
        let intervals: Vec<_> = differing.iter().map(interval).collect();
        let (block, params) = self.ir.block(&intervals);
        for (from, brought) in arrivals {
            self.ir.current = *from;
            self.ir
                .exit(Exit::Jump(block, differing.iter().map(|&index| brought[index]).collect()));
        }
        self.ir.current = block;
        for (index, param) in differing.into_iter().zip(params) {
            self.ir
                .note_arrivals(param, arrivals.iter().map(|arrival| (arrival.0, arrival.1[index])));
            words[index] = param;
        }
        words
    }

    pub(super) fn words_of_slots(
        &mut self,
        varying: &[(usize, Type)],
        slots: &[Value],
    ) -> Lowered<Vec<Word>> {
        let mut words = Vec::new();
        for (slot, of) in varying {
            words.extend(self.words(&slots[*slot], of)?);
        }
        Ok(words)
    }

    /// Makes a block with parameters for the `varying` slots, and sets those slots to the
    /// parameters.
    pub(super) fn meeting_point(
        &mut self,
        varying: &[(usize, Type)],
        slots: &mut [Value],
    ) -> Lowered<usize> {
        varying.iter().try_for_each(|slot| self.check_weight(&slot.1))?;
        let intervals: Vec<_> = varying.iter().flat_map(|slot| slot.1.intervals()).collect();
        let (block, params) = self.ir.block(&intervals);
        let mut params = params.into_iter();
        for (slot, of) in varying {
            slots[*slot] = Value::from_words(of, &mut params);
        }
        Ok(block)
    }

    /// Every type that is a join of others comes here.
    pub(super) fn check_weight(&self, of: &Type) -> Lowered<()> {
        self.note_meetings(of);
        if of.weight() > MAX_TYPE_WEIGHT {
            return self.refuse("one of its values can take too many forms");
        }
        Ok(())
    }

    pub(super) fn choose(
        &mut self,
        condition: Word,
        yes: impl FnOnce(&mut Self) -> Lowered,
        no: impl FnOnce(&mut Self) -> Lowered,
    ) -> Lowered {
        if let Word::Const(truth) = condition {
            return if truth != 0 { yes(self) } else { no(self) };
        }
        let (head, slots, mut edges) = (self.ir.current, self.slots.clone(), Vec::new());
        let arms = self.ir.branch(condition);
        self.ir.current = arms[0];
        self.follow(&slots, &mut edges, yes)?;
        self.ir.current = arms[1];
        self.follow(&slots, &mut edges, no)?;
        // A processor cannot predict a test of a tile, so a short choice is made without a branch:
        // both arms run, and `select` picks the results.
        if let [yes, no] = &edges[..]
            && [yes.block, no.block] == arms
            && yes.values.iter().zip(&no.values).all(|(a, b)| a == b || scalars(a, b).is_some())
            && self.ir.run_both(head, condition, arms)
        {
            let pairs = yes.values.iter().zip(&no.values);
            let mut pick = |(a, b): (&Value, &Value)| match scalars(a, b) {
                Some((make, a, b)) => make(self.ir.select(condition, a, b)),
                None => a.clone(),
            };
            edges = vec![Edge { block: head, values: pairs.map(&mut pick).collect() }];
        }
        self.merge(edges)
    }

    /// Lowers `then` once for each case of a union, and merges the results. Any other value is
    /// passed straight to it.
    pub(super) fn split(
        &mut self,
        value: Value,
        then: &mut dyn FnMut(&mut Self, Value) -> Lowered,
    ) -> Lowered {
        let Value::Union(cases) = value else { return then(self, value) };
        let (slots, mut edges, position) = (self.slots.clone(), Vec::new(), self.ir.position);
        for (flag, case) in cases.iter() {
            let [here, next] = self.ir.branch(*flag);
            (self.ir.current, self.ir.position) = (here, position);
            self.case_block = Some(here);
            self.follow(&slots, &mut edges, |this| then(this, case.clone()))?;
            self.case_block = None;
            self.ir.current = next;
        }
        self.ir.exit(Exit::Fault(position));
        self.merge(edges)
    }

    /// Like `split`, for every combination of the cases of several values.
    pub(super) fn split_all(
        &mut self,
        values: &[Value],
        then: &mut dyn FnMut(&mut Self, &[Value]) -> Lowered,
    ) -> Lowered {
        let Some(index) = values.iter().position(|value| matches!(value, Value::Union(_))) else {
            return then(self, values);
        };
        self.split(values[index].clone(), &mut |this, case| {
            this.at(rhai::Position::NONE)?;
            let mut values = values.to_vec();
            values[index] = case;
            this.split_all(&values, then)
        })
    }

    /// The word of a condition. Any value other than a bool faults, since it is an error in Rhai.
    pub(super) fn truth(&mut self, value: Value) -> Lowered<Word> {
        match self.only(value, |case| matches!(case, Value::Bool(_)))? {
            Value::Bool(word) => Ok(word),
            _ => self.fault(),
        }
    }

    /// Whether a value is `true`. This is how `filter` and its like read a test's answer.
    pub(super) fn is_true(&mut self, value: Value) -> Lowered<Word> {
        let or_false =
            |case| if let Value::Bool(_) = case { case } else { Value::Bool(Word::ZERO) };
        let truth = self.split(value, &mut |_, case| Ok(or_false(case)))?;
        self.truth(truth)
    }

    pub(super) fn int(&mut self, value: Value) -> Lowered<Word> {
        match self.only(value, |case| matches!(case, Value::Int(_)))? {
            Value::Int(word) => Ok(word),
            _ => self.fault(),
        }
    }

    /// Faults unless a union is the case that is wanted.
    fn only(&mut self, value: Value, wanted: fn(&Value) -> bool) -> Lowered {
        self.split(value, &mut |this, case| if wanted(&case) { Ok(case) } else { this.fault() })
    }
}

type Scalars = (fn(Word) -> Value, Word, Word);

fn scalars(a: &Value, b: &Value) -> Option<Scalars> {
    match (a, b) {
        (Value::Bool(a), Value::Bool(b)) => Some((Value::Bool, *a, *b)),
        (Value::Int(a), Value::Int(b)) => Some((Value::Int, *a, *b)),
        (Value::Char(a), Value::Char(b)) => Some((Value::Char, *a, *b)),
        (Value::Float(a), Value::Float(b)) => Some((Value::Float, *a, *b)),
        _ => None,
    }
}
