//! The proof that a problem's rules only move values about, and the moves that they then make.
//!
//! The compiler proves that `successors` treats all states of one length alike, and only copies their
//! items. So each item of each successor is a copy from a fixed place, or else a constant. Two sample
//! states, in which no value occurs twice, show which.

use rhai::Dynamic;

use super::function::Phase;
use super::problem::RunningProblem;
use crate::jit::{Item, Output, Packer, Unpacker};
use crate::script::interface::Key;
use crate::search::derived::Moves;

/// Shorter states have too few orders to need any of this, and a place must fit in a byte.
const LENGTHS: std::ops::RangeInclusive<usize> = 5..=256;
const MAX_MOVES: usize = 500;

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
        LENGTHS.contains(&pieces.len()).then_some(Self { kind, pieces })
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

/// The moves in the order of `successors`, if it is proved that they are the same permutations, at the
/// same costs, for every order of this state's items.
pub(super) fn proved_moves(problem: &RunningProblem, state: &Key) -> Option<Moves> {
    let script = problem
        .rules
        .successors
        .script
        .as_ref()
        .filter(|it| !matches!(*it.phase.borrow(), Phase::Forbidden))?;
    let (row, call) = (Items::of(state.packed())?, script.interpreted.call);
    let [first, second] = [0, 1].map(|which| Key::of(&row.sample(which), "a state", call).ok());
    let samples = [first.as_ref()?.packed(), second.as_ref()?.packed()];
    let (mut found, packer) = (Vec::new(), &mut Packer::default());
    let read = &mut |successors: Output| {
        let (sample, mut moves) = (Items::of(samples[found.len()])?, Vec::new());
        successors.each(|item| {
            let (next, cost) = match item.step() {
                Some([next, _, cost]) => (next, cost.number()?),
                None => (item, 1.0),
            };
            moves.push((sample.places_of(&Items::of(next.packed(packer)?)?)?, cost));
            (moves.len() <= MAX_MOVES).then_some(())
        })?;
        found.push(moves);
        Some(())
    };
    let (function, names) = (script.interpreted.callback.function(), script.interpreted.names());
    call.session.compiler.only_copies(function, state.packed(), &samples, &names, read)?;
    let moves = found.pop().filter(|moves| *moves == found[0])?;
    Moves::new(row.pieces.len(), moves)
}
