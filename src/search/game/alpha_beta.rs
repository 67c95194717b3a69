//! Alpha-beta and its options: which passes are made, and what they prove.

use super::pruning::{Evaluation, Pruner};
use super::rules::{Game, Verdict};
use super::score::Score;
use super::table::{Table, moves_of};
use crate::search::monitor::Monitor;
use crate::search::stop::{Searched, Stop};

/// The default is the textbook's algorithm.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lookahead {
    /// At least 1.
    pub(crate) depth: Option<u32>,
    /// Whether to look one move further each pass, until the limit on time or nodes is used up.
    pub(crate) deepening: bool,
    pub(crate) table: bool,
    pub(crate) ordering: bool,
}

/// Every position visited below the root counts as generated, but for those visited only to find
/// the soonest win.
pub(crate) fn alpha_beta<'a, G: Game>(
    game: &'a G,
    position: &G::Position,
    evaluation: Option<&'a Evaluation<'a, G::Position>>,
    lookahead: Lookahead,
    monitor: &mut Monitor,
) -> Searched<Verdict<G::Move>> {
    let mut pruner = Pruner {
        game,
        evaluation,
        depth: lookahead.depth,
        timed: false,
        table: lookahead.table.then(Table::new),
        history: lookahead.ordering.then(Default::default),
        learns: true,
        guesses: 0,
    };
    if lookahead.deepening {
        return deepen(Pruner { timed: true, ..pruner }, position, monitor);
    }
    let (score, mut verdict) = pass(&mut pruner, position, monitor)?;
    if score.is_decisive() {
        // The end is known and owes nothing to the evaluation; what remains is how soon it comes.
        let counts = monitor.counts;
        monitor.observer = None;
        let table = Some(Table::new());
        pruner = Pruner { evaluation: None, timed: true, table, learns: false, ..pruner };
        verdict.line = moves_of(&pruner.search(position, score.at_any_time(), 0, monitor)?.1);
        monitor.counts = counts;
    }
    Ok(verdict)
}

fn pass<G: Game>(
    pruner: &mut Pruner<G>,
    position: &G::Position,
    monitor: &mut Monitor,
) -> Searched<(Score, Verdict<G::Move>)> {
    pruner.guesses = 0;
    monitor.bound = pruner.depth.map(f64::from);
    let (score, line) = pruner.watched_search(position, None, Score::WIDEST, 0, monitor)?;
    let exact = pruner.guesses == 0 || (G::WINS_ARE_EQUAL && score.is_decisive());
    Ok((score, Verdict { value: score.value, exact, line: moves_of(&line), depth: pruner.depth }))
}

/// The verdict of the deepest pass that the limits allow.
fn deepen<G: Game>(
    mut pruner: Pruner<G>,
    position: &G::Position,
    monitor: &mut Monitor,
) -> Searched<Verdict<G::Move>> {
    let deepest = pruner.depth.replace(1).unwrap_or(u32::MAX);
    // A player must move, so the first pass is made however little is allowed.
    let limits = std::mem::take(&mut monitor.limits);
    let (_, mut verdict) = pass(&mut pruner, position, monitor)?;
    monitor.limits = limits;
    monitor.limits.nodes = limits.nodes.map(|nodes| nodes.max(monitor.counts.expanded));
    for depth in 2..=deepest {
        if verdict.exact {
            break;
        }
        pruner.depth = Some(depth);
        match pass(&mut pruner, position, monitor) {
            Ok((_, deeper)) => verdict = deeper,
            Err(Stop::Limit(_)) => break,
            Err(stop) => return Err(stop),
        }
    }
    Ok(verdict)
}
