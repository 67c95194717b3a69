//! What the benchmarks need from the inside. It is no part of the library's interface.
//!
//! Every function here is `#[inline]`, so that only a program that calls it pays for compiling it.

use crate::domains::tiles::{Board, Cells, Packed, Puzzle, Shape, SlidingTiles};
use crate::search::path::tuned::Inlined;
use crate::search::path::{Batches, Heuristic, Pure, batches, ida_star};
use crate::search::{Limits, Monitor, Searched};

/// Manhattan distance on a 4x4 board, worked out afresh for each state, as a script does it.
struct PlainManhattan {
    homes: [u8; 16],
}

impl Inlined<SlidingTiles<Packed>> for PlainManhattan {
    type Value = u32;

    #[inline]
    fn value(&self, state: &Packed) -> u32 {
        let mut total = 0;
        for cell in 0..16_u32 {
            let tile = state.tile(cell as usize);
            if tile != 0 {
                let home = u32::from(self.homes[usize::from(tile)]);
                total += (cell / 4).abs_diff(home / 4) + (cell % 4).abs_diff(home % 4);
            }
        }
        total
    }
}

impl Heuristic<SlidingTiles<Packed>> for PlainManhattan {
    fn estimate(&self, state: &Packed) -> Searched<f64> {
        Ok(self.value(state).into())
    }

    #[inline]
    fn batches<'a>(
        &'a self,
        problem: &'a SlidingTiles<Packed>,
    ) -> Option<Box<dyn Batches<SlidingTiles<Packed>> + 'a>> {
        Some(batches(problem, Pure(self)))
    }
}

/// The nodes that IDA* generates with that heuristic, from a 15-puzzle board to the usual goal.
#[inline]
pub fn ida_star_with_plain_manhattan(tiles: &[i64]) -> Option<u64> {
    let puzzle = Puzzle::new(Board::new(Shape::new(4, 4).ok()?, tiles).ok()?, None).ok()?;
    let heuristic = PlainManhattan { homes: puzzle.goal().places()[..16].try_into().ok()? };
    let mut monitor = Monitor::new(Limits::default(), &());
    ida_star(&SlidingTiles::new(puzzle), &heuristic, 1, &mut monitor).ok()?;
    Some(monitor.counts.generated)
}

/// Whether Cranelift checks the instructions that the compiler gives it.
#[cfg(feature = "jit")]
#[must_use]
pub fn is_verifying() -> bool {
    crate::jit::is_verifying()
}
