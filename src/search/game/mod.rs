//! Searches of games for two players who take turns.

mod alpha_beta;
mod best_play;
mod minimax;
mod rules;

pub(crate) use alpha_beta::alpha_beta;
pub(crate) use best_play::best_line;
pub(crate) use minimax::minimax;
pub(crate) use rules::{Game, Player};
