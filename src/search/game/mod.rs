//! Searches of games for two players who take turns.

mod alpha_beta;
mod mcts;
mod minimax;
mod pruning;
mod rules;
mod score;
mod table;

pub(crate) use alpha_beta::{Lookahead, alpha_beta};
pub(crate) use mcts::mcts;
pub(crate) use minimax::minimax;
pub(crate) use pruning::Evaluation;
pub(crate) use rules::{Game, MAX_PLIES, Player, Verdict};
