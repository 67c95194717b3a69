//! Draws a landscape's next few random moves, and weighs them all by `delta`, before the search asks for them.
//!
//! A search refuses most moves, so the next ones mostly start from the same state. A `delta` often reads a large table, and
//! in a short loop of its own those reads overlap. Each move keeps the generator as its drawing left it, so the search gets
//! the very moves that it would have drawn one at a time.

use std::cell::RefCell;

use super::with_arena;
use crate::jit::{Context, Output, Prepared, Runner};
use crate::script::interface::Key;
use crate::script::rules::delta::SmallMove;
use crate::script::rules::executor::Executor;
use crate::script::rules::function::Function;
use crate::search::Rng;

const MAX_MOVES: usize = 32;

#[derive(Default)]
pub(in crate::script::rules) struct DrawnMoves {
    /// Entry 0 is no move: it holds the generator as it was before the first draw.
    drawn: Vec<Drawn>,
    /// The index of the move that the search has had last.
    last: usize,
    /// How many moves to draw at once. It grows while they all get used.
    size: usize,
    /// The evaluator's operations so far. If it runs again, it may change what the rules read.
    operations: u64,
}

struct Drawn {
    chosen: SmallMove,
    delta: f64,
    generator_after: Rng,
}

#[inline(always)]
fn operations(executor: &Executor) -> u64 {
    executor.call.map_or(0, |call| call.session.operations())
}

impl DrawnMoves {
    /// Must be called whenever the state changes.
    #[inline]
    pub(in crate::script::rules) fn forget(&mut self) {
        if self.has_more() {
            self.size /= 2;
        }
        self.drawn.clear();
    }

    /// The next move and its delta, if one has been drawn and still holds.
    #[inline(always)]
    pub(in crate::script::rules) fn next(
        &mut self,
        executor: &Executor,
    ) -> Option<(SmallMove, f64)> {
        let [last, next, ..] = self.drawn.get(self.last..)? else { return None };
        let generator = &mut *executor.rng.borrow_mut();
        if self.operations != operations(executor) || last.generator_after != *generator {
            return None;
        }
        self.last += 1;
        generator.clone_from(&next.generator_after);
        Some((next.chosen, next.delta))
    }

    #[inline]
    fn has_more(&self) -> bool {
        self.last + 1 < self.drawn.len()
    }

    /// Draws new moves by `random_move`, weighs them by `delta`, and gives the first. `None` means that each rule must
    /// be asked in the usual way.
    pub(in crate::script::rules) fn refill(
        &mut self,
        executor: &Executor,
        rules: [&Function; 2],
        state: &Key,
    ) -> Option<(SmallMove, f64)> {
        if !self.drawn.is_empty() && !self.has_more() {
            self.size = (2 * self.size + 1).min(MAX_MOVES);
        }
        self.forget();
        (self.last, self.operations) = (0, operations(executor));
        let [random_move, delta] = rules.map(|rule| rule.code.borrow());
        let code = [random_move.as_deref()?, delta.as_deref().filter(|code| !code.draws())?];
        let generator = RefCell::new(executor.rng.borrow().clone());
        executor.with_unpacked(state, code[0], |state| {
            with_arena(|free| self.draw(code, state, &generator, free))
        })?;
        self.next(executor)
    }

    /// It stops before the first move that cannot be drawn or weighed here, and that includes a long call.
    fn draw<'a>(
        &mut self,
        [random_move, delta]: [&'a Runner; 2],
        state: Output<'a>,
        generator: &'a RefCell<Rng>,
        mut free: &'a mut [i64],
    ) {
        let context = Context { keep_going: &|| false, rng: Some(generator) };
        let (mut random_move, mut moves) =
            (Prepared::in_context(random_move, context), [state; MAX_MOVES]);
        let note = |chosen: SmallMove| Drawn {
            chosen,
            delta: 0.0,
            generator_after: generator.borrow().clone(),
        };
        self.drawn.push(note(SmallMove::default()));
        for place in moves.iter_mut().take(self.size.max(1)) {
            let Some(output) = random_move.call([state], &mut free) else { break };
            let Some(chosen) = SmallMove::of(output) else { break };
            *place = output;
            self.drawn.push(note(chosen));
        }
        let mut delta = Prepared::new(delta, context.keep_going);
        let weighed = self.drawn[1..].iter_mut().zip(&moves).map_while(|(drawn, &chosen)| {
            drawn.delta = delta.call([state, chosen], &mut free)?.number()?;
            Some(())
        });
        let count = weighed.count();
        self.drawn.truncate(1 + count);
    }
}
