//! Loading convex polygons and crossing them once from corner to corner, beside `polyanya`.

use std::f32::consts::TAU;
use std::path::Path;

use heurpad::Workbench;
use polyanya::Triangulation;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};

use crate::clock::best_of;
use crate::common::{Target, numbers, report};

/// One polygon of three to eight corners in each square of a lattice, and the lattice's side.
fn scatter(count: usize) -> (Vec<Vec<[f32; 2]>>, f32) {
    let rng = &mut Rng::seed_from_u64(0);
    let per_row = (count as f64).sqrt().ceil() as usize;
    let polygon = |i: usize| {
        let radius = rng.random_range(2.0..4.5);
        let mut centre =
            |place: usize| place as f32 * 10.0 + rng.random_range(radius + 0.2..9.8 - radius);
        let (x, y) = (centre(i % per_row), centre(i / per_row));
        let (corners, turn) = (rng.random_range(3..=8), rng.random_range(0.0..TAU));
        let corner = |k: u8| {
            let angle =
                turn + (f32::from(k) + rng.random_range(0.0..0.6)) * TAU / f32::from(corners);
            [x + radius * angle.cos(), y + radius * angle.sin()]
        };
        (0..corners).map(corner).collect()
    };
    ((0..count).map(polygon).collect(), per_row as f32 * 10.0)
}

/// The seconds that heurpad takes, from a file, and that `polyanya` takes, from memory.
fn cross(count: usize, scratch: &Path) -> (f64, f64) {
    let (polygons, side) = scatter(count);
    let file = scratch.join("scene.json");
    std::fs::write(&file, format!("{polygons:?}")).expect("the folder is writable");
    let code = format!("astar(route(load_scene({file:?}), [0, 0], [{side}, {side}])).cost");
    let workbench = &mut Workbench::new();
    let (found, ours) = best_of(7, || numbers(workbench, &code)[0]);
    let (expected, theirs) = best_of(7, || {
        let (low, high) = (-10.0, side + 10.0);
        let frame = [[low, low], [high, low], [high, high], [low, high]];
        let mut triangulation = Triangulation::from_outer_edges(&frame.map(Into::into));
        triangulation.add_obstacles(polygons.iter().map(|p| p.iter().map(|&corner| corner.into())));
        let (from, to) = (
            polyanya::Coords::on_mesh([0.0; 2].into()),
            polyanya::Coords::on_mesh([side; 2].into()),
        );
        triangulation.as_navmesh().path(from, to).expect("there is a way").length
    });
    assert!((found / f64::from(expected) - 1.0).abs() < 1e-4, "{found} is not {expected}");
    (ours, theirs)
}

pub(crate) fn compare(scratch: &Path) {
    let figures = |(ours, theirs): (f64, f64)| {
        format!("heurpad {:.1}, polyanya {:.1} ms", ours * 1e3, theirs * 1e3)
    };
    let (small, large) = (cross(1000, scratch), cross(10_000, scratch));
    report(
        "1,000 polygons, load and query, over polyanya's",
        &figures(small),
        small.0 / small.1,
        Target::AtMost(2.0),
    );
    report(
        "10,000 polygons, over heurpad's 1,000",
        &figures(large),
        large.0 / small.0,
        Target::AtMost(25.0),
    );
}
