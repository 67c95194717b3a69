//! Monte Carlo tree search, with UCB1 to select and random moves to play out.

use std::ops::Range;

use rand::seq::{IndexedRandom, SliceRandom};

use super::rules::{Decision, Game, Player, by_lot, check_length};
use crate::search::Rng;
use crate::search::monitor::Monitor;
use crate::search::stop::{Limit, Searched, Stop};

/// UCT (Kocsis and Szepesvári, "Bandit based Monte-Carlo planning", 2006). The larger `exploration`
/// is, the more playouts go to moves that look bad so far.
///
/// Makes `playouts` playouts, or as many as time and memory allow, but at least one. Every position
/// that a playout passes through counts as generated. The moves of chance are drawn by lot, in the
/// tree and beyond it.
pub(crate) fn mcts<G: Game>(
    game: &G,
    position: &G::Position,
    playouts: u64,
    exploration: f64,
    rng: &mut Rng,
    monitor: &mut Monitor,
) -> Searched<Decision<G::Move>> {
    if let Some(value) = game.outcome(position)? {
        return Ok(Decision { value, exact: true, line: Vec::new(), depth: None });
    }
    let mut tree =
        Tree { game, nodes: vec![Node::new(None, Player::Max, 1.0)], exploration, scale: 0.0, rng };
    let limits = std::mem::take(&mut monitor.limits);
    tree.iterate(position, monitor)?;
    monitor.limits = limits;
    for _ in 1..playouts {
        match tree.iterate(position, monitor) {
            Err(Stop::Limit(Limit::Seconds(_) | Limit::Memory)) => break,
            other => other?,
        }
    }
    let line: Vec<&Node<G::Move>> =
        std::iter::successors(tree.most_visited(&tree.nodes[0]), |node| tree.most_visited(node))
            .collect();
    let judged = line.first().copied().unwrap_or(&tree.nodes[0]);
    Ok(Decision {
        value: judged.total / judged.visits,
        exact: false,
        line: line.iter().filter_map(|node| node.chosen.clone()).collect(),
        depth: None,
    })
}

struct Node<M> {
    /// The move that leads here; `None` at the root.
    chosen: Option<M>,
    mover: Player,
    /// That of the move, if chance made it.
    probability: f32,
    /// Empty until the node is expanded.
    children: Range<usize>,
    visits: f64,
    /// The sum of the playouts' outcomes.
    total: f64,
}

impl<M> Node<M> {
    fn new(chosen: Option<M>, mover: Player, probability: f32) -> Self {
        Self { chosen, mover, probability, children: 0..0, visits: 0.0, total: 0.0 }
    }

    /// The mean outcome, for the player who chose the move.
    fn mean(&self) -> f64 {
        f64::from(self.mover.sign()) * self.total / self.visits
    }
}

struct Tree<'a, G: Game> {
    game: &'a G,
    nodes: Vec<Node<G::Move>>,
    exploration: f64,
    /// The largest outcome seen, so that exploring does not depend on a game's units.
    scale: f64,
    rng: &'a mut Rng,
}

impl<G: Game> Tree<'_, G> {
    /// Goes down the tree to a node that has never been visited, plays on at random from there, and
    /// credits the outcome to the nodes on the way.
    fn iterate(&mut self, root: &G::Position, monitor: &mut Monitor) -> Searched<()> {
        let mut position = root.clone();
        let mut trail = vec![0];
        let mut moves = Vec::new();
        let mut ply = 0;
        let outcome = loop {
            if let Some(outcome) = self.game.outcome(&position)? {
                break outcome;
            }
            check_length(ply)?;
            monitor.pulse()?;
            let last = trail[trail.len() - 1];
            let chosen = if last == 0 || self.nodes[last].visits > 0.0 {
                let child = self.select(last, &position, monitor)?;
                trail.push(child);
                self.nodes[child].chosen.as_ref()
            } else if self.game.has_chance() && self.game.turn(&position)? == Player::Chance {
                moves.push(by_lot(self.game.chances(&position)?, self.rng));
                moves.last()
            } else {
                moves.clear();
                moves.extend(self.game.moves(&position)?);
                moves.choose(self.rng)
            };
            position =
                self.game.play(&position, chosen.expect("a game that goes on has a move"))?;
            monitor.counts.generated += 1;
            ply += 1;
        };
        self.scale = self.scale.max(outcome.abs());
        for id in trail {
            self.nodes[id].visits += 1.0;
            self.nodes[id].total += outcome;
        }
        Ok(())
    }

    /// A child that has not been tried, or else the one with the highest upper confidence bound.
    fn select(&mut self, id: usize, position: &G::Position, monitor: &Monitor) -> Searched<usize> {
        if self.nodes[id].children.is_empty() {
            self.expand(id, position, monitor)?;
        }
        let parent = &self.nodes[id];
        if self.game.has_chance() && self.nodes[parent.children.start].mover == Player::Chance {
            let chances =
                parent.children.clone().map(|child| (child, self.nodes[child].probability.into()));
            return Ok(by_lot(chances, self.rng));
        }
        // UCB1 is stated for outcomes from 0 to 1; ours span twice the scale.
        let bonus = self.exploration * 2.0 * self.scale.max(1e-300) * parent.visits.ln().sqrt();
        let mut best = (f64::NEG_INFINITY, parent.children.start);
        for child in parent.children.clone() {
            let node = &self.nodes[child];
            if node.visits == 0.0 {
                return Ok(child);
            }
            let bound = node.mean() + bonus / node.visits.sqrt();
            if bound > best.0 {
                best = (bound, child);
            }
        }
        Ok(best.1)
    }

    fn expand(&mut self, id: usize, position: &G::Position, monitor: &Monitor) -> Searched<()> {
        let mover = self.game.turn(position)?;
        let moves: Vec<(G::Move, f64)> = match mover {
            Player::Chance => self.game.chances(position)?,
            _ => self.game.moves(position)?.map(|chosen| (chosen, 1.0)).collect(),
        };
        let first = self.nodes.len();
        if first + moves.len() > self.nodes.capacity() {
            monitor.reserve(2 * first * size_of::<Node<G::Move>>())?;
        }
        self.nodes.extend(
            moves
                .into_iter()
                .map(|(chosen, probability)| Node::new(Some(chosen), mover, probability as f32)),
        );
        self.nodes[first..].shuffle(self.rng);
        self.nodes[id].children = first..self.nodes.len();
        Ok(())
    }

    /// The child with the most visits; among equals, the one with the best mean. There is none if chance
    /// is to move.
    fn most_visited(&self, parent: &Node<G::Move>) -> Option<&Node<G::Move>> {
        let tried = self.nodes[parent.children.clone()]
            .iter()
            .filter(|node| node.visits > 0.0 && node.mover != Player::Chance);
        tried.max_by(|a, b| a.visits.total_cmp(&b.visits).then(a.mean().total_cmp(&b.mean())))
    }
}
