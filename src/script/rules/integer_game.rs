//! A faster way for alpha-beta through a game whose states are arrays of integers, and whose moves are integers.
//!
//! They pass from one compiled rule to the next unpacked. A call that cannot be made so, or that gives anything out of
//! the ordinary, is made again by the `RunningGame`.

use std::cell::RefCell;

use super::function::Function;
use super::game::{RunningGame, outcome_of, player_of};
use crate::jit::{Item, Lent, MAX_LIST, Memory, Output, Packer, Row, Unpacker};
use crate::script::interface::Key;
use crate::search::game::{Decision, Evaluation, Game, Lookahead, Player, alpha_beta};
use crate::search::{Monitor, Searched};

/// A state or a move. Unlike keys, 1 and 1.0 are unequal, so a search must not compare them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Value {
    Int(i64),
    Integers(Row),
    Other(Key),
}

impl Value {
    fn of(key: Key) -> Self {
        match Unpacker::new(key.packed()).item() {
            Item::Int(n) => Self::Int(n),
            Item::Numbers(numbers) => Self::Integers(Row::new(&numbers.iter().collect::<Vec<_>>())),
            _ => Self::Other(key),
        }
    }

    #[inline(always)]
    fn of_output(output: Output) -> Option<Self> {
        output
            .integer()
            .map(Self::Int)
            .or_else(|| Some(Self::Integers(Row::new(output.integers()?))))
    }

    fn key(&self) -> Key {
        let mut packer = Packer::default();
        match self {
            Self::Int(n) => packer.whole(*n),
            Self::Integers(row) => packer.numbers(row.numbers()),
            Self::Other(key) => return key.clone(),
        }
        Key::from_packed(packer.finish())
    }

    #[inline(always)]
    fn lent(&self) -> Option<Lent<'_>> {
        match self {
            Self::Int(n) => Some(Lent::Int(*n)),
            Self::Integers(row) => Some(Lent::Row(row)),
            Self::Other(_) => None,
        }
    }
}

pub(super) struct IntegerGame<'g, 'a> {
    game: &'g RunningGame<'a>,
    /// For a rule, and for the evaluation function, which reads what `moves` returned.
    memories: RefCell<[Memory; 2]>,
}

impl<'g, 'a> IntegerGame<'g, 'a> {
    /// `None` unless this way is likely to be the faster. Code takes a short array in another form.
    pub(super) fn new(
        game: &'g RunningGame<'a>,
        start: &Key,
        moves: &Key,
        lookahead: Lookahead,
    ) -> Option<Self> {
        let len = |key: &Key| {
            if let Item::Numbers(numbers) = Unpacker::new(key.packed()).item() {
                numbers.len()
            } else {
                0
            }
        };
        (!game.has_chance()
            && !lookahead.table
            && !lookahead.ordering
            && len(start) > MAX_LIST
            && len(moves) > MAX_LIST)
            .then(|| Self { game, memories: RefCell::default() })
    }

    /// The evaluation function is given with the usual way to call it.
    pub(super) fn alpha_beta(
        &self,
        start: &Key,
        evaluation: Option<(&Function, &Evaluation<Key>)>,
        lookahead: Lookahead,
        monitor: &mut Monitor,
    ) -> Searched<Decision<Key>> {
        let evaluate = evaluation.map(|(function, usual)| {
            move |state: &Value| {
                self.try_evaluation(function, state).map_or_else(|| usual(&state.key()), Ok)
            }
        });
        let Decision { value, exact, line, depth } = alpha_beta(
            self,
            &Value::of(start.clone()),
            evaluate.as_ref().map(|it| it as _),
            lookahead,
            monitor,
        )?;
        Ok(Decision { value, exact, line: line.iter().map(Value::key).collect(), depth })
    }

    #[inline(always)]
    fn try_rule<T, const N: usize>(
        &self,
        rule: &Function,
        args: [Lent; N],
        read: impl FnOnce(Output) -> Option<T>,
    ) -> Option<T> {
        self.game.executor.try_lent(rule, args, &mut self.memories.borrow_mut()[0], read)
    }

    #[inline(always)]
    fn try_evaluation(&self, function: &Function, state: &Value) -> Option<f64> {
        let (RunningGame { executor, rules, .. }, state) = (self.game, state.lent()?);
        self.game.has_settled_outcomes().then_some(())?;
        let turn =
            self.try_rule(&rules.turn, [state], |output| player_of(output.number(), false))?;
        let [for_moves, own] = &mut *self.memories.borrow_mut();
        executor.try_lent(&rules.moves, [state], for_moves, |moves| {
            let args = [
                state,
                Lent::Int(turn.sign().into()),
                Lent::Integers(moves.integers().filter(|all| !all.is_empty())?),
            ];
            executor
                .try_lent(function, args, own, |output| output.number().filter(|x| x.is_finite()))
        })
    }
}

impl Game for IntegerGame<'_, '_> {
    type Position = Value;
    type Move = Value;

    const WINS_ARE_EQUAL: bool = RunningGame::WINS_ARE_EQUAL;

    #[inline]
    fn turn(&self, state: &Value) -> Searched<Player> {
        let turn = state.lent().and_then(|state| {
            self.try_rule(&self.game.rules.turn, [state], |output| {
                player_of(output.number(), false)
            })
        });
        turn.map_or_else(|| self.game.turn(&state.key()), Ok)
    }

    #[inline]
    fn outcome(&self, state: &Value) -> Searched<Option<f64>> {
        let outcome = state.lent().and_then(|state| {
            self.try_rule(&self.game.rules.outcome, [state], |output| {
                outcome_of(output.is_unit(), output.number())
            })
        });
        outcome.map_or_else(|| self.game.outcome(&state.key()), Ok)
    }

    #[inline]
    fn is_scored(&self) -> bool {
        self.game.is_scored()
    }

    fn moves(&self, state: &Value) -> Searched<impl Iterator<Item = Value>> {
        let read = |output: Output| {
            Some(
                output
                    .integers()
                    .filter(|all| !all.is_empty())?
                    .iter()
                    .map(|&n| Value::Int(n))
                    .collect(),
            )
        };
        let moves: Vec<Value> = match state
            .lent()
            .and_then(|state| self.try_rule(&self.game.rules.moves, [state], read))
        {
            Some(moves) => moves,
            None => self.game.moves(&state.key())?.map(Value::of).collect(),
        };
        Ok(moves.into_iter())
    }

    #[inline]
    fn play(&self, state: &Value, chosen: &Value) -> Searched<Value> {
        self.game.check_stack()?;
        let next = state.lent().zip(chosen.lent()).and_then(|(state, chosen)| {
            self.try_rule(&self.game.rules.play, [state, chosen], Value::of_output)
        });
        next.map_or_else(|| self.game.play(&state.key(), &chosen.key()).map(Value::of), Ok)
    }
}
