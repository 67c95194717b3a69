//! Matches between players.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::rc::Rc;

use rhai::{Dynamic, FnPtr};

use super::matches::Series;
use super::player::Contestant;
use crate::report::{Cell, Table};
use crate::script::interface::{Call, List, Options, Registry, functions, option};
use crate::script::runtime::{Fallible, distinct, fail};
use crate::script::solving::{Position, seed_of};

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
    #[options(games, opening, seed, threads)]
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
        let threads =
            options.get(&option::threads)?.unwrap_or(u64::MAX).min(call.session.threads() as u64)
                as usize;
        let series =
            Series { position: &position, games, opening: opening.unwrap_or(0), seed, threads };
        let mut records = vec![Record::default(); players.len()];
        for (a, b) in (0..players.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let mut different = HashSet::new();
            series.play([&players[a], &players[b]], call, &mut |game, outcome, moves| {
                let (first, second) = if game % 2 == 0 { (a, b) } else { (b, a) };
                let result = outcome.partial_cmp(&0.0).expect("an outcome is a number");
                records[first].add(result);
                records[second].add(result.reverse());
                different.insert((first, moves));
            })?;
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
