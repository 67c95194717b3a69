//! Local beam search: keep the best few of all the neighbours of a few states (Russell and Norvig,
//! section 4.1.3).

use foldhash::HashSet;
use rand::RngExt;

use super::landscape::{Climber, Landscape, Scored};
use crate::search::stop::{Searched, Stop};

/// Begins with the current state and `width - 1` random ones. The beam holds distinct states, ties
/// broken at random, and moves on even if they are worse. If it fails, the landscape is left at the
/// best state that was ever in the beam.
pub(crate) fn local_beam<L: Landscape>(
    landscape: &mut L,
    width: usize,
    climber: &mut Climber,
) -> Searched<()> {
    let mut best = Scored::current(landscape);
    let ended = climber.populate(landscape, width, &mut best).and_then(|first| {
        let mut seen = HashSet::default();
        let states = first.into_iter().map(|member| member.state);
        let mut beam: Vec<L::State> = states.filter(|state| seen.insert(state.clone())).collect();
        climber.climb(landscape, |climber, landscape| {
            let candidates = candidates(landscape, &beam, width, climber)?;
            let parents = std::mem::take(&mut beam);
            seen.clear();
            for Candidate { value, parent, step, .. } in candidates {
                climber.monitor.pulse()?;
                landscape.jump(&parents[parent])?;
                landscape.apply(step, value)?;
                if seen.insert(landscape.state()) {
                    best.keep_best(landscape);
                    beam.push(landscape.state());
                    if beam.len() == width || landscape.is_goal()? {
                        break;
                    }
                }
            }
            Ok(())
        })
    });
    best.unless_solved(ended, landscape)
}

struct Candidate<M> {
    value: f64,
    /// A random number, which breaks ties.
    luck: u32,
    parent: usize,
    step: M,
}

/// The moves from the states of the beam, the best first; never none.
fn candidates<L: Landscape>(
    landscape: &mut L,
    beam: &[L::State],
    width: usize,
    climber: &mut Climber,
) -> Searched<Vec<Candidate<L::Move>>> {
    let order = |a: &Candidate<L::Move>, b: &Candidate<L::Move>| {
        a.value.total_cmp(&b.value).then(a.luck.cmp(&b.luck))
    };
    // Each parent may offer the same state, so this many are sure to fill the beam.
    let enough = width.saturating_mul(beam.len());
    let mut found = Vec::new();
    let generated = climber.monitor.counts.generated;
    for (parent, state) in beam.iter().enumerate() {
        // `Climber::climb` has already counted the expansion of the first parent.
        if parent > 0 {
            climber.monitor.expand()?;
        }
        landscape.jump(state)?;
        landscape.moves(|step| {
            climber.monitor.pulse()?;
            climber.monitor.counts.generated += 1;
            let value = landscape.value_after(&step)?;
            if value.is_finite() {
                found.push(Candidate { value, luck: climber.rng.random(), parent, step });
            }
            if found.len() / 2 > enough {
                found.select_nth_unstable_by(enough, order);
                found.truncate(enough);
            }
            Ok(())
        })?;
    }
    if found.is_empty() {
        let had_moves = climber.monitor.counts.generated > generated;
        return Err(if had_moves { Stop::DeadEnds } else { Stop::NoMoves });
    }
    found.sort_by(order);
    Ok(found)
}
