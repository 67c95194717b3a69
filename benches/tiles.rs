//! Sliding tiles: heurpad beside the `pathfinding` crate, on the same seeded puzzles.

mod common;

use common::fifteen::{Peer, Work};
use common::{Target, best_of, numbers, report, run};
use heurpad::Workbench;

fn main() {
    let mut workbench = Workbench::new();
    run(&mut workbench, "let puzzles = random_puzzles(4, 4, 5, #{ depth: 46 });");
    for (algorithm, theirs) in
        [("ida_star", Peer::ida_star as fn(&Peer) -> Work), ("astar", Peer::astar)]
    {
        let (mut ours, mut peers) = ((0.0, 0.0), (0.0, 0.0));
        for i in 0..5 {
            let [start, goal] = ["start", "goal"].map(|board| -> Vec<u8> {
                numbers(&mut workbench, &format!("puzzles[{i}].{board}.to_array()"))
                    .iter()
                    .map(|&t| t as u8)
                    .collect()
            });
            let code = format!(
                "let run = {algorithm}(puzzles[{i}], manhattan); [run.steps, run.generated]"
            );
            let (found, seconds) = best_of(3, || numbers(&mut workbench, &code));
            let (work, peer_seconds) = best_of(3, || theirs(&Peer::new(&start, &goal)));
            assert_eq!(found[0], f64::from(work.steps));
            ours = (ours.0 + found[1], ours.1 + seconds);
            peers = (peers.0 + work.generated as f64, peers.1 + peer_seconds);
        }
        let (ours, peers) = (ours.0 / ours.1 / 1e6, peers.0 / peers.1 / 1e6);
        let figures = format!("heurpad {ours:.1}, pathfinding {peers:.1} million nodes a second");
        report(&format!("15-puzzle, {algorithm}"), &figures, ours / peers, Target::AtLeast(1.0));
    }
}
