use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use super::bits::{self, BOARD, CELLS, COLS};
use super::{ConnectFour, Position, Solver, follow_up};
use crate::search::game::Game;
use crate::search::{Limits, Monitor, Rng};

fn children(position: Position) -> Vec<Position> {
    let moves = ConnectFour.moves(&position).unwrap();
    moves.map(|column| ConnectFour.play(&position, &column).unwrap()).collect()
}

/// The score by its definition, with nothing but alpha-beta to hasten it.
fn plain_score(position: Position, mut alpha: i32, beta: i32) -> i32 {
    if position.is_over() {
        let winners_stones = position.other().count_ones() as i32;
        return if bits::has_four(position.other()) { winners_stones - 22 } else { 0 };
    }
    for child in children(position) {
        alpha = alpha.max(-plain_score(child, -beta, -alpha));
        if alpha >= beta {
            break;
        }
    }
    alpha
}

/// Unfinished games with at least `fewest` stones. In most of them nobody can win at once.
fn late_positions(count: usize, fewest: i32) -> Vec<Position> {
    let mut rng = Rng::seed_from_u64(4);
    let attempt = || {
        let careful = rng.random_bool(0.95);
        let is_quiet = |next: &Position| {
            let wins = bits::threats(next.own, next.filled) & bits::playable(next.filled);
            !next.is_over() && (wins == 0 || !careful)
        };
        let stones = rng.random_range(fewest..CELLS);
        (0..stones).try_fold(Position::default(), |position, _| {
            children(position).into_iter().filter(is_quiet).choose(&mut rng)
        })
    };
    std::iter::repeat_with(attempt).flatten().take(count).collect()
}

#[test]
fn the_solver_agrees_with_plain_search_whatever_its_table_holds() {
    let monitor = &mut Monitor::new(Limits::default(), &());
    let mut solvers = [32, 1 << 20].map(Solver::new);
    for position in late_positions(1500, 26) {
        let [(score, line), roomy] =
            solvers.each_mut().map(|s| s.solve(position, monitor).unwrap());
        assert_eq!(score, plain_score(position, -99, 99), "{position:?}");
        assert_eq!((score, &line), (roomy.0, &roomy.1));
        let (mut reached, mut expected) = (position, score);
        for column in line {
            assert!(ConnectFour.moves(&reached).unwrap().any(|legal| legal == column));
            (reached, expected) = (ConnectFour.play(&reached, &column).unwrap(), -expected);
            assert_eq!(plain_score(reached, -99, 99), expected);
        }
        assert!(reached.is_over());
    }
}

#[test]
fn following_up_never_promises_too_much() {
    let mut proofs = [0; 2];
    for position in late_positions(6000, 28) {
        let threats = bits::threats(position.other(), position.filled);
        let second = position.stones() % 2;
        if threats & bits::playable(position.filled) == 0
            && let Some(ceiling) = follow_up::ceiling(position, threats, second == 0)
        {
            assert!(plain_score(position, -99, 99) <= ceiling, "{position:?}");
            proofs[second as usize] += 1;
        }
    }
    assert!(proofs.iter().all(|&count| count > 50), "{proofs:?}");
}

#[test]
fn threats_are_the_cells_that_make_four() {
    for position in late_positions(300, 6) {
        let empty = (0..64).map(|bit| 1 << bit & BOARD & !position.filled);
        let expected: u64 = empty.filter(|cell| bits::has_four(position.own | cell)).sum();
        assert_eq!(bits::threats(position.own, position.filled), expected);
    }
}

#[test]
fn a_mirror_swaps_the_columns() {
    for col in 0..COLS {
        assert_eq!(bits::mirrored(bits::cell(col, 2)), bits::cell(COLS - 1 - col, 2));
    }
}
