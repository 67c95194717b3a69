//! Scenes on a small lattice, where touching and collinearity are the rule, against a reference
//! that works in whole numbers and knows nothing of triangles.

use heurpad::Workbench;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};

type Point = [i128; 2];
type Ring = Vec<Point>;

/// One over a distance far smaller than any between features of the lattice.
const FINE: i128 = 1 << 30;

fn turn(a: Point, b: Point, c: Point) -> i128 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn sides(ring: &Ring) -> impl Iterator<Item = (Point, Point)> {
    (0..ring.len()).map(|i| (ring[i], ring[(i + 1) % ring.len()]))
}

fn is_simple(ring: &Ring) -> bool {
    let is_on =
        |p: Point, (a, b): (Point, Point)| turn(a, b, p) == 0 && a.min(b) <= p && p <= a.max(b);
    let parts = |(a, b), (c, d)| turn(a, b, c) * turn(a, b, d) < 0;
    ring.iter().all(|&p| sides(ring).filter(|&side| is_on(p, side)).count() == 2)
        && sides(ring).all(|s| sides(ring).all(|t| !(parts(s, t) && parts(t, s))))
}

/// Each obstacle is an outline and its holes.
struct Reference(Vec<Vec<Ring>>);

impl Reference {
    /// Whether the point `p / scale`, which is on no side, is inside an obstacle.
    fn covers(&self, p: Point, scale: i128) -> bool {
        let passes = |&(a, b): &(Point, Point)| {
            let [a, b] = [a, b].map(|end| end.map(|c| c * scale));
            let run = (b[0] - a[0]) / scale * (p[1] - a[1]) - (b[1] - a[1]) / scale * (p[0] - a[0]);
            (a[1] > p[1]) != (b[1] > p[1]) && (run > 0) == (b[1] > a[1])
        };
        self.0.iter().any(|rings| rings.iter().flat_map(sides).filter(passes).count() % 2 == 1)
    }

    /// Looks just to the left of every direction that a side can have.
    fn is_buried(&self, [x, y]: Point) -> bool {
        let directions = (-9..=9).flat_map(|dx| (-9..=9).map(move |dy| [dx, dy]));
        directions.filter(|&d| d != [0, 0]).all(|[dx, dy]| {
            self.covers([(x * FINE + dx) * FINE - dy, (y * FINE + dy) * FINE + dx], FINE * FINE)
        })
    }

    /// Cuts the segment wherever a side's line meets it, and looks to both sides of every part.
    fn sees(&self, p: Point, q: Point) -> bool {
        let lines = self.0.iter().flatten().flat_map(sides);
        let fractions = lines.map(|(a, b)| (turn(a, b, p), turn(a, b, p) - turn(a, b, q)));
        let mut cuts: Vec<_> = fractions.map(|(n, d)| (n * d.signum(), d.abs())).collect();
        cuts.retain(|&(n, d)| 0 < n && n < d);
        cuts.extend([(0, 1), (1, 1)]);
        cuts.sort_by(|a, b| (a.0 * b.1).cmp(&(b.0 * a.1)));
        cuts.dedup_by(|a, b| a.0 * b.1 == b.0 * a.1);
        let [dx, dy] = [q[0] - p[0], q[1] - p[1]];
        cuts.array_windows().all(|[a, b]| {
            let (n, d) = (a.0 * b.1 + b.0 * a.1, 2 * a.1 * b.1);
            let [x, y] = [p[0] * d + n * dx, p[1] * d + n * dy].map(|c| c * FINE);
            [1, -1].iter().any(|side| !self.covers([x - side * dy, y + side * dx], d * FINE))
        })
    }
}

fn random_obstacle(rng: &mut Rng, size: i128) -> Vec<Ring> {
    loop {
        let (kind, corners) = (rng.random_range(0..8), rng.random_range(3..7));
        let reach = rng.random_range(1..=size);
        let origin = [(); 2].map(|()| rng.random_range(0..=size - reach));
        let mut point = || origin.map(|c| c + rng.random_range(0..=reach));
        let ([x, y], [u, v]) = (point(), point());
        let rectangle = |[x, y]: Point, [u, v]: Point| vec![[x, y], [u, y], [u, v], [x, v]];
        let rings = match kind {
            0 if u > x + 2 && v > y + 2 => {
                vec![rectangle([x, y], [u, v]), vec![[x, y + 1], [u - 1, y + 1], [u - 1, v - 1]]]
            }
            0..4 => vec![rectangle([x, y], [u, v])],
            _ => vec![(0..corners).map(|_| point()).collect()],
        };
        if rings.iter().all(is_simple) {
            return rings;
        }
    }
}

/// The least total weight from the first point to the last, by Bellman and Ford.
fn least(points: usize, pairs: &[[usize; 2]], weight: impl Fn(usize, usize) -> f64) -> f64 {
    let mut best = vec![f64::INFINITY; points];
    best[0] = 0.0;
    for &[a, b] in pairs.iter().cycle().take(pairs.len() * points) {
        best[a] = best[a].min(best[b] + weight(a, b));
        best[b] = best[b].min(best[a] + weight(a, b));
    }
    best[points - 1]
}

#[test]
fn sight_length_and_fewest_jumps_match_the_reference() {
    let mut workbench = Workbench::new();
    let (mut solved, mut cut_off, mut buried) = (0, 0, 0);
    for seed in 0..3000 {
        let rng = &mut Rng::seed_from_u64(seed);
        let size = rng.random_range(3..=8);
        let reference =
            Reference((0..rng.random_range(0..9)).map(|_| random_obstacle(rng, size)).collect());
        let [start, goal] = [(); 2].map(|()| [(); 2].map(|()| rng.random_range(-1..=size + 1)));
        let trip = format!("let trip = route(scene({:?}), {start:?}, {goal:?});", reference.0);
        if let Some(end) = [start, goal].into_iter().find(|&end| reference.is_buried(end)) {
            let error = workbench.run(&trip).expect_err(&trip).to_string();
            assert!(error.contains(&format!("{end:?} is inside")), "{trip}\n{error}");
            buried += 1;
            continue;
        }
        if start == goal {
            continue;
        }
        let mut points = vec![start];
        for &corner in reference.0.iter().flatten().flatten() {
            points.extend((corner != goal && !points.contains(&corner)).then_some(corner));
        }
        points.push(goal);
        let all = (0..points.len()).flat_map(|a| (a + 1..points.len()).map(move |b| [a, b]));
        let pairs: Vec<_> = all.filter(|&[a, b]| reference.sees(points[a], points[b])).collect();
        let mut ask = |code: &str| workbench.run(&format!("{trip} {code}")).expect(&trip);
        let edges = ask("visibility_graph(trip).edges.map(|e| [e[0], e[1]]).to_string()");
        assert_eq!(edges, format!("{pairs:?}"), "{trip}");

        let apart = |a: usize, b: usize, axis: usize| (points[a][axis] - points[b][axis]) as f64;
        let length = least(points.len(), &pairs, |a, b| apart(a, b, 0).hypot(apart(a, b, 1)));
        if length.is_finite() {
            let jumps = least(points.len(), &pairs, |_, _| 1.0);
            assert_eq!(ask("bfs(trip).steps"), jumps.to_string(), "{trip}");
            assert!(
                (ask("astar(trip).cost").parse::<f64>().unwrap() - length).abs() < 1e-9,
                "{trip}"
            );
            solved += 1;
        } else {
            assert_eq!(ask("astar(trip).status"), "unsolvable", "{trip}");
            cut_off += 1;
        }
    }
    assert!(solved > 1000 && cut_off > 5 && buried > 100, "{solved} {cut_off} {buried}");
}

#[test]
fn a_simple_ring_is_accepted_and_one_whose_sides_cross_is_not() {
    let mut workbench = Workbench::new();
    for seed in 0..2000 {
        let rng = &mut Rng::seed_from_u64(seed);
        let ring: Ring = (0..rng.random_range(3..7))
            .map(|_| [(); 2].map(|()| rng.random_range(0..30)))
            .collect();
        let in_line = |&p: &Point| sides(&ring).filter(|&(a, b)| turn(a, b, p) == 0).count() > 2;
        if !ring.iter().any(in_line) {
            assert_eq!(
                workbench.run(&format!("scene([{ring:?}])")).is_ok(),
                is_simple(&ring),
                "{ring:?}"
            );
        }
    }
}
