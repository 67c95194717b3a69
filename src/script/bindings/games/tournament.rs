//! Matches between players.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::rc::Rc;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rhai::{Dynamic, FnPtr};

use super::player::Contestant;
use crate::report::{Cell, Table};
use crate::script::interface::{Call, Key, List, Options, Registry, functions, option};
use crate::script::runtime::{Fallible, distinct, fail};
use crate::script::solving::{Position, endless, seed_of, with_seed};
use crate::search::Rng;
use crate::search::game::MAX_PLIES;

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

#[derive(Clone, Copy, Default)]
struct Record {
    wins: i64,
    draws: i64,
    losses: i64,
}

impl Record {
    fn add(&mut self, result: Ordering) {
        *match result {
            Ordering::Greater => &mut self.wins,
            Ordering::Equal => &mut self.draws,
            Ordering::Less => &mut self.losses,
        } += 1;
    }

    fn row(self, name: &str) -> Vec<Cell> {
        let Self { wins, draws, losses } = self;
        let points = wins as f64 + draws as f64 / 2.0;
        let counts = [wins + draws + losses, wins, draws, losses].map(Cell::Whole);
        let points = Cell::of_number(points);
        [Cell::Text(name.to_owned())].into_iter().chain(counts).chain([points]).collect()
    }
}

/// Players who share a name are told apart by their place in the list.
fn contestants(players: &[Dynamic], call: &Call) -> Fallible<Vec<Contestant>> {
    let read = |player: &Dynamic| match player.flatten_clone().try_cast::<FnPtr>() {
        Some(function) => Contestant::new(function, "a player", call),
        None => {
            call.reject("a player is an algorithm, or a function from a position to a move", player)
        }
    };
    let mut all: Vec<Contestant> = players.iter().map(read).collect::<Fallible<_>>()?;
    if all.len() < 2 {
        return fail(format!("a tournament needs at least two players, not {}", all.len()));
    }
    let names = distinct(all.iter().map(|player| player.name.clone()).collect());
    all.iter_mut().zip(names).for_each(|(player, name)| player.name = name);
    Ok(all)
}

/// The position after up to `moves` random moves, short of any that would end the game.
fn open(start: &Position, moves: u64, rng: &mut Rng, call: &Call) -> Fallible<Position> {
    let mut position = start.clone();
    for _ in 0..moves.min(MAX_PLIES.into()) {
        call.session.check()?;
        let next = position.play(position.moves().choose(rng).expect("the game goes on"), call)?;
        if next.outcome().is_some() {
            break;
        }
        position = next;
    }
    Ok(position)
}

/// How a game ends for the first of `pair`, who moves first; and its moves.
fn play_out(start: &Position, pair: [&Contestant; 2], call: &Call) -> Fallible<(Ordering, Key)> {
    let (mut position, mut moves) = (start.clone(), Vec::new());
    while position.outcome().is_none() {
        call.session.check()?;
        if moves.len() == MAX_PLIES as usize {
            return endless();
        }
        let chosen;
        (chosen, position) =
            pair[usize::from(position.turn() != start.turn())].play(&position, call)?;
        moves.push(chosen);
    }
    let result = position.winner().map_or(0, |winner| winner.sign() * start.turn().sign());
    Ok((result.cmp(&0), Key::of(&moves.into(), "a move", call)?))
}

functions!(
    /// Plays `games` games between each pair of players, each side moving first in turn, and gives a
    /// table of wins, draws, losses and points (1 for a win, a half for a draw). A player is an
    /// algorithm, one that is `configured`, or a function from a position to a move.
    /// Players who use no chance play the same two games over and over. With `opening`, each two
    /// games begin with the same few random moves, and the sides are swapped for the second.
    /// ```
    /// let random = configured("random", |pos| choice(pos.moves));
    /// print(tournament(tictactoe(), [alpha_beta, random], #{ games: 4 }));
    /// ```
    #[options(games, opening, seed)]
    fn tournament(
        call: &Call,
        position: Position,
        players: List,
        options: Options,
    ) -> Fallible<Rc<Table>> {
        let players = contestants(&players, call)?;
        let games = options.get(&option::games)?;
        let opening = options.get(&option::opening)?;
        let seed = seed_of(&options)?;
        if position.outcome().is_some() {
            return fail("the game is already over, so there is nothing to play");
        }
        let mut records = vec![Record::default(); players.len()];
        for (a, b) in (0..players.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            // Every pair meets the same openings, and no game depends on those before it.
            let mut rng = Rng::seed_from_u64(seed);
            let (mut start, mut different) = (position.clone(), HashSet::new());
            for game in 0..games {
                let (first, second) = if game % 2 == 0 { (a, b) } else { (b, a) };
                if first == a {
                    start = open(&position, opening.unwrap_or(0), &mut rng, call)?;
                }
                let pair = [&players[first], &players[second]];
                let (result, moves) =
                    with_seed(rng.random(), call, || play_out(&start, pair, call))?;
                records[first].add(result);
                records[second].add(result.reverse());
                different.insert((first, moves));
            }
            if opening.is_none() && games > 2 && different.len() == 2 {
                call.note(&format!(
                    "`{}` and `{}` played the same two games over and over; `opening: 2` would begin them with random moves",
                    players[a].name, players[b].name
                ));
            }
        }
        let headers = ["player", "games", "wins", "draws", "losses", "points"].map(String::from);
        let rows = players.iter().zip(records).map(|(player, record)| record.row(&player.name));
        Ok(Rc::new(Table::new(headers.into(), rows.collect())))
    }
);
