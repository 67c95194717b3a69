//! Positions, and the tree of a game search.

use std::iter::Peekable;
use std::slice::Iter;

use rhai::Dynamic;

use crate::report::Picture;
use crate::report::drawings::{Branch, Face, game_board, game_tree, words};
use crate::script::interface::Call;
use crate::script::runtime::{Fallible, Value, fail};
use crate::script::solving::{Analysis, Position, Visited, label};

fn face(position: &Position, call: &Call) -> Face {
    let mark = |cell: usize| position.mark(cell).map_or(0, |player| player.sign());
    match position.size() {
        Some([_, cols]) => {
            let as_discs = position.has_discs();
            Face::Board { cols, marks: (0..position.len()).map(mark).collect(), as_discs }
        }
        None => Face::Words(position.show(call.types())),
    }
}

pub(super) fn of_position(position: &Position, call: &Call) -> Picture {
    match face(position, call) {
        Face::Board { cols, marks, as_discs } => game_board(cols, &marks, as_discs),
        Face::Words(text) => words(&text, 480.0),
    }
}

pub(super) fn of_analysis(analysis: &Analysis, call: &Call) -> Fallible<Picture> {
    let again = || {
        let found = analysis.origin.traced::<Analysis>(call)?;
        Fallible::Ok(
            found.filter(|again| again.equals(analysis, call.types())).and_then(|again| again.tree),
        )
    };
    let Some(visits) = analysis.tree.clone().map_or_else(again, |tree| Ok(Some(tree)))? else {
        return fail(
            "this search kept no tree to draw\nuse `alpha_beta` or `minimax` with the option `trace: true`",
        );
    };
    let visits = &mut visits.iter().peekable();
    let root = visits.next().expect("a search visits its root");
    let tree = branch(root, visits, Some(&analysis.line), call);
    Ok(game_tree(&tree, &analysis.show(call.types())))
}

/// `line` is the rest of best play, if this position is on it.
fn branch(
    visit: &Visited,
    rest: &mut Peekable<Iter<Visited>>,
    line: Option<&[Dynamic]>,
    call: &Call,
) -> Branch {
    let name = |chosen: &Dynamic| label(chosen, call.types());
    let mut children: Vec<Branch> = Vec::new();
    while let Some(child) = rest.next_if(|next| next.depth > visit.depth) {
        let next = line.and_then(<[Dynamic]>::split_first);
        let line = next.filter(|(best, _)| child.by.as_ref().map(name) == Some(name(best)));
        children.push(branch(child, rest, line.map(|(_, later)| later), call));
    }
    let position: Position = visit.position.clone_cast();
    let mut pruned: Vec<String> = position.moves().iter().map(name).collect();
    pruned.retain(|chosen| {
        !children.is_empty() && children.iter().all(|child| child.label != *chosen)
    });
    Branch {
        label: visit.by.as_ref().map(name).unwrap_or_default(),
        face: face(&position, call),
        value: visit.value,
        truth: visit.truth,
        is_best: line.is_some(),
        is_searched: visit.is_searched,
        children,
        pruned,
    }
}
