//! Chooses positions for the vertices of a graph that has none, so that distances in the picture
//! follow distances in the graph.
//!
//! A rough layout comes from each vertex's distances to four far-apart vertices. It is then refined
//! as in Gansner, Koren and North, "Graph Drawing by Stress Majorization", Graph Drawing 2004.

use std::collections::VecDeque;

use crate::report::picture::Point;

/// A larger graph keeps its rough layout, since refining takes time quadratic in the vertices.
const MAX_REFINED: usize = 600;
const ROUNDS: usize = 150;

/// The number of edges from `from` to each vertex. An unreachable vertex gets one more than the
/// farthest reachable one.
fn hops(neighbors: &[Vec<usize>], from: usize) -> Vec<f64> {
    let mut hops = vec![None; neighbors.len()];
    let (mut queue, mut most) = (VecDeque::from([(from, 0.0)]), 0.0);
    hops[from] = Some(0.0);
    while let Some((vertex, far)) = queue.pop_front() {
        most = far;
        for &next in &neighbors[vertex] {
            if hops[next].is_none() {
                hops[next] = Some(far + 1.0);
                queue.push_back((next, far + 1.0));
            }
        }
    }
    hops.into_iter().map(|far| far.unwrap_or(most + 1.0)).collect()
}

fn highest(n: usize, score: impl Fn(usize) -> f64) -> usize {
    (0..n).rev().max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(0)
}

/// Gives each vertex a position. The first vertex tends to the left, and the last to the right.
pub(super) fn layout(n: usize, edges: &[(usize, usize, f64)]) -> Vec<Point> {
    let mut neighbors = vec![Vec::new(); n];
    for &(from, to, _) in edges {
        neighbors[from].push(to);
        neighbors[to].push(from);
    }
    let first = hops(&neighbors, 0);
    let right = hops(&neighbors, highest(n, |v| first[v]));
    let left = hops(&neighbors, highest(n, |v| right[v]));
    let top = hops(&neighbors, highest(n, |v| left[v].min(right[v])));
    let bottom = hops(&neighbors, highest(n, |v| top[v] + left[v].min(right[v])));
    // Vertices with the same neighbours must not start in one place.
    let nudge = |v: usize| (v as f64 * 2.4).sin_cos();
    let rough = |v: usize| {
        [
            (left[v] - right[v]) / 2.0 + nudge(v).1 / 3.0,
            (bottom[v] - top[v]) / 2.0 + nudge(v).0 / 3.0,
        ]
    };
    let mut places: Vec<Point> = (0..n).map(rough).collect();
    if (2..=MAX_REFINED).contains(&n) {
        let distances: Vec<Vec<f64>> = (0..n).map(|from| hops(&neighbors, from)).collect();
        (0..ROUNDS * n).for_each(|turn| relax(turn % n, &distances[turn % n], &mut places));
    }
    places
}

/// One step of stress majorisation. Each other vertex proposes the point at the right distance from
/// itself, and the vertex moves to the weighted mean of those points.
fn relax(vertex: usize, distances: &[f64], places: &mut [Point]) {
    let (here, mut sum, mut weights) = (places[vertex], [0.0; 2], 0.0);
    for (other, &far) in places.iter().zip(distances).filter(|(_, far)| **far > 0.0) {
        let away = [here[0] - other[0], here[1] - other[1]];
        let (weight, length) = (1.0 / (far * far), (away[0] * away[0] + away[1] * away[1]).sqrt());
        sum = [0, 1]
            .map(|axis| sum[axis] + weight * (other[axis] + far * away[axis] / length.max(1e-9)));
        weights += weight;
    }
    places[vertex] = sum.map(|sum| sum / weights);
}
