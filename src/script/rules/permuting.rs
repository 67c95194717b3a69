//! The proof that a problem's rules do the same to every state, and the moves that they then make.
//!
//! The compiler may prove that `successors` treats all states of one length alike, and only copies their
//! items. So each item of each successor is a copy from a fixed place, or else a constant. Two sample
//! states, in which no value occurs twice, show which.
//!
//! Failing that, it may prove that each item of each successor depends on one item alone. Samples are then
//! tried until each place has had every value that can come to it.

use rhai::Dynamic;

use super::function::Function;
use super::problem::RunningProblem;
use crate::jit::{Item, Output, Packer, Proof, Unpacker};
use crate::script::interface::Key;
use crate::search::derived::{ItemMap, Moves, Traced, Values};

/// A place must fit in a byte.
const MAX_ITEMS: usize = 256;
const MAX_MOVES: usize = 500;

/// Integers are followed through a function as if they might be as large as this.
const WIDEST: i64 = 1 << 40;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Integers,
    Characters,
    Strings,
    /// One string, whose characters are the items.
    Text,
}

#[derive(PartialEq)]
enum Piece {
    Integer(i64),
    Character(char),
    String(String),
}

/// A state that is one row of items of one type.
pub(super) struct Items {
    kind: Kind,
    pieces: Vec<Piece>,
}

impl Items {
    pub(super) fn of(packed: &[u8]) -> Option<Self> {
        let source = &mut Unpacker::new(packed);
        let (kind, pieces): (_, Vec<_>) = match source.item() {
            Item::Numbers(numbers) => {
                (Kind::Integers, numbers.iter().map(Piece::Integer).collect())
            }
            Item::Text(text) => (Kind::Text, text.chars().map(Piece::Character).collect()),
            Item::Array(len @ 1..) => {
                let kind = if let Item::Char(_) = source.clone().item() {
                    Kind::Characters
                } else {
                    Kind::Strings
                };
                let piece = |_| match (kind, source.item()) {
                    (Kind::Characters, Item::Char(c)) => Some(Piece::Character(c)),
                    (Kind::Strings, Item::Text(text)) => Some(Piece::String(text.to_owned())),
                    _ => None,
                };
                (kind, (0..len).map(piece).collect::<Option<_>>()?)
            }
            _ => return None,
        };
        (1..=MAX_ITEMS).contains(&pieces.len()).then_some(Self { kind, pieces })
    }

    pub(super) fn len(&self) -> usize {
        self.pieces.len()
    }

    /// For each item of `other`, the first place where this row has it.
    pub(super) fn places_of(&self, other: &Self) -> Option<Vec<u8>> {
        let place =
            |piece| self.pieces.iter().position(|own| own == piece).map(|place| place as u8);
        self.is_like(other).then(|| other.pieces.iter().map(place).collect())?
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.kind == other.kind && self.pieces.len() == other.pieces.len()
    }

    /// A row like it, for `which` of 0 or 1. The strings of the two differ in length, so that a part of a
    /// string cannot pass for the whole in both.
    fn sample(&self, which: usize) -> Dynamic {
        let numbers = which * self.pieces.len()..(which + 1) * self.pieces.len();
        let character = |n: usize| char::from_u32(0x100 + n as u32).expect("these are all letters");
        match self.kind {
            Kind::Integers => numbers.map(|n| n as i64).collect(),
            Kind::Characters => numbers.map(character).collect(),
            Kind::Strings => numbers.map(|n| character(n).to_string().repeat(which + 1)).collect(),
            Kind::Text => numbers.map(character).collect::<String>().into(),
        }
    }
}

/// The items of a state that is an array of integers.
pub(super) fn integers_in(state: &Key) -> Option<Vec<i64>> {
    let Item::Numbers(numbers) = Unpacker::new(state.packed()).item() else { return None };
    Some(numbers.iter().collect())
}

/// There must be at least one.
pub(super) fn key_of_integers(integers: &[i64]) -> Key {
    let packer = &mut Packer::default();
    packer.numbers(integers);
    Key::from_packed(packer.finish())
}

/// Readies a function for proofs about arguments like `examples`, of which the first is a state.
fn proof_of(function: &Function, examples: &[&Key]) -> Option<Proof> {
    let interpreted = &function.script.as_ref()?.interpreted;
    let len = integers_in(examples[0]).map(|integers| integers.len());
    let extremes = len.map(|len| [-WIDEST, WIDEST].map(|n| key_of_integers(&vec![n; len])));
    let all: Vec<&[u8]> =
        examples.iter().copied().chain(extremes.iter().flatten()).map(Key::packed).collect();
    interpreted.call.session.compiler.proof(
        interpreted.callback.function(),
        &all,
        &interpreted.names(),
    )
}

/// Visits each successor with its cost. `None` if they are too many.
fn each_step(successors: Output, mut visit: impl FnMut(Output, f64) -> Option<()>) -> Option<()> {
    successors.items().filter(|all| all.len() <= MAX_MOVES)?.try_for_each(|item| {
        match item.step() {
            Some([next, _, cost]) => visit(next, cost.number()?),
            None => visit(item, 1.0),
        }
    })
}

/// The moves in the order of `successors`, if it is proved that they are the same, at the same costs, in every state
/// that can be reached from these. Otherwise it gives a clause that says why not.
pub(super) fn proved_moves(
    problem: &RunningProblem,
    states: &[&Key],
) -> Result<Moves, &'static str> {
    let row = Items::of(states[0].packed()).ok_or(
        "a state must be a string, or one array of up to 256 integers, characters or strings",
    )?;
    let call = problem.executor.script_call();
    let sample = |which| Key::of(&row.sample(which), "a state", call).expect("it is plain data");
    let samples = [sample(0), sample(1)];
    let proof = proof_of(&problem.rules.successors, &[states[0], &samples[0], &samples[1]])
        .ok_or("`successors` cannot be compiled, and the proof reads its compiled form")?;
    rearrangements(&proof, &samples).or_else(|| through_tables(&proof, states)).ok_or(
        "`successors` must make the same moves at the same costs in every state, and each move must take every \
         item to a fixed place, as it is or through a fixed table that can be undone",
    )
}

fn rearrangements(proof: &Proof, samples: &[Key; 2]) -> Option<Moves> {
    let [first, second] = samples.each_ref().map(|sample| {
        let (row, mut moves, packer) =
            (Items::of(sample.packed())?, Vec::new(), &mut Packer::default());
        proof.only_copies(sample.packed(), &mut |successors| {
            each_step(successors, |next, cost| {
                row.places_of(&Items::of(next.packed(packer)?)?)
                    .map(|sources| moves.push((sources, cost)))
            })
        })?;
        Some((row.len(), moves))
    });
    first
        .filter(|first| Some(first) == second.as_ref())
        .and_then(|(len, moves)| Moves::new(len, moves))
}

fn traced(array: Output, cost: f64, source: &dyn Fn(&i64) -> Option<usize>) -> Option<Traced> {
    Some(Traced {
        items: array.integers()?.iter().map(|item| (*item, source(item))).collect(),
        cost,
    })
}

fn values_in(states: &[&Key], close: impl Fn(&[&[i64]]) -> Option<Values>) -> Option<Values> {
    let states: Vec<Vec<i64>> = states.iter().copied().map(integers_in).collect::<Option<_>>()?;
    close(&states.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

fn through_tables(proof: &Proof, states: &[&Key]) -> Option<Moves> {
    let mut values = values_in(states, Values::of)?;
    let maps = ItemMap::learn(&mut values, true, &mut |sample| {
        let mut all = Vec::new();
        proof.trace(key_of_integers(sample).packed(), &mut |successors, source| {
            each_step(successors, |next, cost| traced(next, cost, source).map(|it| all.push(it)))
        })?;
        Some(all)
    })?;
    Moves::of_maps(&maps, &values)
}

/// `Some` if it is proved that `project` makes one of the `simpler` moves, or no step, of every step that the
/// problem's start and goal can lead to.
pub(super) fn prove_sound(
    problem: &RunningProblem,
    project: &Function,
    simpler: &Moves,
) -> Option<()> {
    let ends = [&problem.rules.start, &problem.rules.goal];
    let moves = proved_moves(problem, &ends).ok()?;
    let mut values = values_in(&ends, |states| moves.values_from(states))?;
    let proof = proof_of(project, &ends)?;
    let maps = ItemMap::learn(&mut values, false, &mut |sample| {
        let mut all = Vec::new();
        proof.trace(key_of_integers(sample).packed(), &mut |simpler, source| {
            traced(simpler, 0.0, source).map(|it| all.push(it))
        })?;
        Some(all)
    })?;
    moves.are_kept_by(&maps[0], simpler, &values).then_some(())
}
