//! The games between two players, on all cores if their rules are compiled.

use std::collections::HashMap;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::player::{Contestant, roll};
use crate::script::experiment::Workers;
use crate::script::interface::{Call, Key, Options};
use crate::script::runtime::Fallible;
use crate::script::solving::{GameJob, Played, Position, endless, with_seed};
use crate::search::Rng;
use crate::search::game::{MAX_PLIES, Player};

/// How the games of every pair are set up.
pub(super) struct Series<'a> {
    pub(super) position: &'a Position,
    pub(super) games: u64,
    pub(super) opening: u64,
    pub(super) seed: u64,
    pub(super) threads: usize,
}

/// One game. The pair's first player moves first in those with even numbers.
struct Fixture {
    number: u64,
    start: Position,
    seed: u64,
}

impl Fixture {
    fn sides<'p, T>(&self, [a, b]: [&'p T; 2]) -> [&'p T; 2] {
        if self.number.is_multiple_of(2) { [a, b] } else { [b, a] }
    }
}

/// Is given a game's number, its outcome for the player who moved first, and its moves.
type Report<'a> = dyn FnMut(u64, f64, Vec<Key>) + 'a;

impl Series<'_> {
    /// Every pair meets the same openings, and no game depends on those before it.
    pub(super) fn play(
        &self,
        pair: [&Contestant; 2],
        call: &Call,
        report: &mut Report,
    ) -> Fallible<()> {
        let (mut rng, mut start) = (Rng::seed_from_u64(self.seed), self.position.clone());
        let mut fixtures = (0..self.games).map(|number| {
            if number.is_multiple_of(2) {
                start = open(self.position, self.opening, &mut rng, call)?;
            }
            Ok(Fixture { number, start: start.clone(), seed: rng.random() })
        });
        let mut enter = |fixture: &Fixture, played: Option<Played>| {
            let here = || {
                with_seed(fixture.seed, call, || {
                    play_out(&fixture.start, fixture.sides(pair), call)
                })
            };
            let (outcome, moves) = played.map_or_else(here, Ok)?;
            report(fixture.number, outcome * f64::from(fixture.start.first_mover().sign()), moves);
            Ok(())
        };
        if self.threads > 1
            && self.games > 1
            && let [Some(a), Some(b)] = pair.map(|player| player.built_in(call))
        {
            let calls =
                [&a, &b].map(|(function, _)| Call::new(function.name, call.context, call.session));
            let job = |index: usize| {
                let (function, settings) = [&a, &b][index];
                GameJob::new(
                    settings.heuristic.clone(),
                    &Options::checked(settings.options.clone(), function, &calls[index])?,
                )
            };
            // Wrong settings are left for the first game to report.
            if let (Ok(a), Ok(b)) = (job(0), job(1)) {
                self.share_out(&mut fixtures, [&a, &b], call, &mut enter)?;
            }
        }
        fixtures.try_for_each(|fixture| enter(&fixture?, None))
    }

    /// Has workers play the fixtures. One that they cannot play is given to `enter` without a result.
    fn share_out(
        &self,
        fixtures: &mut dyn Iterator<Item = Fallible<Fixture>>,
        jobs: [&GameJob; 2],
        call: &Call,
        enter: &mut dyn FnMut(&Fixture, Option<Played>) -> Fallible<()>,
    ) -> Fallible<()> {
        let (mut sent, mut has_more) = (HashMap::new(), true);
        let dispatch = |workers: &mut Workers<Played>| {
            while workers.are_at_work() && (has_more || workers.pending() > 0) {
                call.session.check()?;
                if has_more && workers.pending() < 4 * self.threads {
                    let Some(fixture) = fixtures.next().transpose()? else {
                        has_more = false;
                        continue;
                    };
                    let (number, seed) = (fixture.number as usize, fixture.seed);
                    match fixture.start.match_between(fixture.sides(jobs)) {
                        Some(game) => {
                            workers.send(
                                number,
                                None,
                                Box::new(move |supervisor| game(seed, supervisor)),
                            );
                            sent.insert(number, fixture);
                        }
                        None => enter(&fixture, None)?,
                    }
                } else {
                    workers.wait();
                }
                while let Some((number, played)) = workers.report() {
                    enter(&sent.remove(&number).expect("it was sent"), played)?;
                }
            }
            Ok(())
        };
        Workers::serve(self.threads, call, dispatch).0
    }
}

/// The position after up to `moves` random moves, short of any that would end the game.
fn open(start: &Position, moves: u64, rng: &mut Rng, call: &Call) -> Fallible<Position> {
    let mut position = start.clone();
    for _ in 0..moves.min(MAX_PLIES.into()) {
        call.session.check()?;
        let chosen = match position.turn() {
            Player::Chance => position.roll(rng),
            _ => position.moves().choose(rng).expect("the game goes on").clone(),
        };
        let next = position.play(&chosen, call)?;
        if next.outcome().is_some() {
            break;
        }
        position = next;
    }
    Ok(position)
}

/// A game on the script's thread, in which the first of `pair` moves first.
fn play_out(start: &Position, pair: [&Contestant; 2], call: &Call) -> Fallible<Played> {
    let (mut position, mut moves) = (start.clone(), Vec::new());
    loop {
        if let Some(outcome) = position.outcome() {
            return Ok((outcome, moves));
        }
        call.session.check()?;
        if moves.len() == MAX_PLIES as usize {
            return endless(start.has_chance());
        }
        let chosen;
        (chosen, position) = match position.turn() {
            Player::Chance => roll(&position, call)?,
            turn => pair[usize::from(turn != start.first_mover())].play(&position, call)?,
        };
        moves.push(Key::of(&chosen, "a move", call)?);
    }
}
