//! A game that is written out as its tree, as in an exercise.

use std::ops::Range;
use std::rc::Rc;

use crate::search::Searched;
use crate::search::game::{Game, Player};

#[derive(Clone, PartialEq)]
pub(crate) enum Node {
    /// A finished game, with its value.
    Leaf(f64),
    /// The numbers of its children, of which there is at least one.
    Inner(Range<usize>),
}

/// The root is node 0. The players move in turn.
#[derive(Clone, PartialEq)]
pub(crate) struct GameTree(pub(crate) Rc<[Node]>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    pub(crate) node: usize,
    pub(crate) turn: Player,
}

impl Position {
    pub(crate) const ROOT: Self = Self { node: 0, turn: Player::Max };
}

impl GameTree {
    pub(crate) fn children(&self, node: usize) -> Range<usize> {
        match &self.0[node] {
            Node::Leaf(_) => 0..0,
            Node::Inner(children) => children.clone(),
        }
    }

    /// `None` unless the node is a leaf.
    pub(crate) fn value(&self, node: usize) -> Option<f64> {
        match self.0[node] {
            Node::Leaf(value) => Some(value),
            Node::Inner(_) => None,
        }
    }

    pub(crate) fn after(&self, position: Position, child: usize) -> Position {
        Position { node: self.children(position.node).start + child, turn: position.turn.other() }
    }
}

impl Game for GameTree {
    type Position = Position;
    /// A child, counted from 0 at the left.
    type Move = usize;

    const WINS_ARE_EQUAL: bool = false;

    fn turn(&self, position: &Position) -> Searched<Player> {
        Ok(position.turn)
    }

    fn outcome(&self, position: &Position) -> Searched<Option<f64>> {
        Ok(self.value(position.node))
    }

    fn moves(&self, position: &Position) -> Searched<impl Iterator<Item = usize>> {
        Ok(0..self.children(position.node).len())
    }

    fn play(&self, position: &Position, &child: &usize) -> Searched<Position> {
        Ok(self.after(*position, child))
    }

    fn is_scored(&self) -> bool {
        true
    }
}
