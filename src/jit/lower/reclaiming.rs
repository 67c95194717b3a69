//! The places at which an ordinary call collects its garbage: the end of each turn of a loop, and the
//! return from a recursive call. At both, every value that can refer to new memory is known.

use super::shapes::shape_of;
use super::state::{Lowered, Lowering};
use super::types::Type;
use crate::jit::ir::{Interval, MACHINE, Op, Service, Word, field};

impl Lowering<'_> {
    /// The arena's top, from which a later `reclaim` frees it. `None` in a heuristic or a rule.
    pub(super) fn arena_mark(&mut self) -> Option<Word> {
        self.answers.filter(|_| self.may_reclaim).map(|_| self.machine_field(field::TOP))
    }

    pub(super) fn machine_field(&mut self, field: usize) -> Word {
        self.ir.load(MACHINE, Word::count(field), Interval::ANY, false)
    }

    /// Given the words of the slots that vary in a loop, gives them as they are for its next turn, and then `old`.
    pub(super) fn reclaim_turn(
        &mut self,
        [mark, old]: [Word; 2],
        varying: &[(usize, Type)],
        mut words: Vec<Word>,
    ) -> Lowered<Vec<Word>> {
        let (len, mut types) =
            (words.len(), Vec::from_iter(varying.iter().map(|slot| slot.1.clone())));
        // An array that is written in place may come to hold new addresses without moving itself.
        for (slot, value) in self.slots.clone().iter().enumerate() {
            if value.owns_memory() && varying.iter().all(|known| known.0 != slot) {
                let of = value.type_in(&self.ir);
                words.extend(self.words(value, &of)?);
                types.push(of);
            }
        }
        let mut words = self.reclaim(mark, Some(old), words, types)?;
        words.drain(len..words.len() - 1);
        Ok(words)
    }

    /// Collects garbage if enough has gathered since `mark`. Only the values with these words and types
    /// survive, and it gives their words afterwards. A loop also has `old`, where the survivors of its earlier turns
    /// end, and the new value of that follows the words.
    pub(super) fn reclaim(
        &mut self,
        mark: Word,
        old: Option<Word>,
        mut words: Vec<Word>,
        types: Vec<Type>,
    ) -> Lowered<Vec<Word>> {
        self.collections += 1;
        let (top, slack) = (self.machine_field(field::TOP), self.machine_field(field::SLACK));
        let used = self.ir.binary(Op::Sub, top, old.unwrap_or(mark));
        let is_due = self.ir.binary(Op::Lt, slack, used);
        let [due, not_due] = self.ir.branch(is_due);
        self.ir.current = due;
        let address = self.allocate(Word::count(words.len()))?;
        self.store_words(address, Word::ZERO, &words);
        let of = Type::List(types);
        let (shape, number) = (shape_of(&of), Word::count(self.plan.roots.len()));
        let address =
            self.service(Service::Collect, [mark, address, number, old.unwrap_or(Word::ZERO)]);
        self.guard(address)?;
        let may_move =
            shape.parts().flat_map(|part| std::iter::repeat_n(part.has_addresses(), part.words));
        let (mut bounds, mut moved) = (of.intervals(), words.clone());
        for (index, _) in may_move.enumerate().filter(|word| word.1) {
            moved[index] = self.ir.load(address, Word::count(index), bounds[index], false);
        }
        self.plan.roots.push(shape);
        if let Some(old) = old {
            words.push(old);
            moved.push(self.machine_field(field::TOP));
            bounds.push(Interval::ANY);
        }
        Ok(self.meet(&[(not_due, words), (self.ir.current, moved)], &bounds))
    }
}
