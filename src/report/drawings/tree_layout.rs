//! Where the nodes of a tree go, if no two subtrees are to overlap.

pub(super) struct Layout {
    /// For each node, the x of its middle, and the number of its ancestors.
    pub(super) places: Vec<(f64, usize)>,
    pub(super) width: f64,
    pub(super) levels: usize,
}

/// Each node is given as its parent and its width, and comes after its parent. Siblings, and roots, stand
/// from left to right in the order given, and a parent stands midway above its children.
pub(super) fn lay_out(nodes: &[(Option<usize>, f64)]) -> Layout {
    let mut below = vec![0.0; nodes.len()];
    for (node, &(parent, width)) in nodes.iter().enumerate().rev() {
        if let Some(parent) = parent {
            below[parent] += width.max(below[node]);
        }
    }
    // Where the next child of each node begins.
    let (mut next, mut places, mut width) = (Vec::<f64>::new(), Vec::<(f64, usize)>::new(), 0.0);
    for (node, &(parent, own)) in nodes.iter().enumerate() {
        let (span, edge) =
            (own.max(below[node]), parent.map_or(&mut width, |parent| &mut next[parent]));
        let middle = *edge + span / 2.0;
        *edge += span;
        next.push(middle - below[node] / 2.0);
        places.push((middle, parent.map_or(0, |parent| places[parent].1 + 1)));
    }
    // A parent moves towards the middle of its first and last child, as far as its own span allows.
    let mut ends: Vec<Option<[f64; 2]>> = vec![None; nodes.len()];
    for (node, &(parent, own)) in nodes.iter().enumerate().rev() {
        let (x, play) = (&mut places[node].0, (below[node] - own).max(0.0) / 2.0);
        if let Some([first, last]) = ends[node] {
            *x = first.midpoint(last).clamp(*x - play, *x + play);
        }
        if let Some(parent) = parent {
            ends[parent].get_or_insert([*x; 2])[0] = *x;
        }
    }
    let levels = places.iter().map(|place| place.1 + 1).max().unwrap_or(0);
    Layout { places, width, levels }
}
