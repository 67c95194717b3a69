//! The expansions of a path search, as a table and as a tree.

use std::rc::Rc;

use super::constraints;
use super::traces::{summary, traced};
use crate::report::drawings::{Fate, SearchNode, search_tree};
use crate::report::{Picture, Table};
use crate::script::interface::{Call, Registry, functions};
use crate::script::runtime::{Fallible, fail};
use crate::script::solving::{Order, Run, Story, Trace, expansion_numbers, explanation};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

/// A search tree is drawn as it stood when it had about this many nodes.
const MAX_NODES: usize = 120;

fn with_trace(run: &Run, call: &Call) -> Fallible<Run> {
    if run.record.is_some() {
        return Ok(run.clone());
    }
    traced(run, call)?.filter(|run| run.trace.is_some()).map_or_else(
        || {
            fail(
                "this result has no trace, and its search cannot be repeated with one\n\
                 use a built-in search other than `solve`, with the option `trace: true`",
            )
        },
        Ok,
    )
}

fn trace_of(run: &Run) -> &Trace {
    run.trace.as_ref().or(run.record.as_ref()).expect("it is traced")
}

pub(super) fn tree_of(run: &Run, call: &Call) -> Fallible<Picture> {
    if let Some(logged) = constraints::logged(run, call)? {
        return Ok(constraints::tree_of(&logged, call));
    }
    let run = with_trace(run, call)?;
    let trace = trace_of(&run);
    let Story::Path { log, order, .. } = &trace.story else {
        return fail("a local search has no search tree\nto see its course, use `plot`");
    };
    let mut caption = summary(&run, call);
    let last_root = log.nodes.iter().rposition(|node| node.parent.is_none());
    let first = last_root.filter(|_| *order == Order::Path).unwrap_or(0);
    caption.extend((first > 0).then(|| "Only the last pass is drawn.".to_owned()));
    let end = log.nodes.len().min(first + MAX_NODES);
    if end < log.nodes.len() || log.is_cut {
        caption.push(format!("The tree is drawn as it stood with {} nodes.", end - first));
    }
    // The last step whose children are drawn, if the later ones are left out.
    let last_step = log.nodes.get(end).map_or(usize::MAX, |_| log.nodes[end - 1].born);
    let numbers = expansion_numbers(log, *order);
    let solution: Vec<usize> =
        std::iter::successors(log.goal, |&node| log.nodes[node].parent).collect();
    // A stack is filled backwards, so that the first successor is on top.
    let mut shown: Vec<usize> = (first..end).collect();
    if *order == Order::Newest {
        shown.sort_by_key(|&node| (log.nodes[node].born, std::cmp::Reverse(node)));
    }
    let show = run.own_show(call.types());
    let draw = |&id: &usize| {
        let node = &log.nodes[id];
        let has_left = node.gone.map_or(end == log.nodes.len(), |step| step <= last_step)
            || *order == Order::Path;
        let fate = match numbers[id] {
            Some(step) if has_left => Fate::Taken(step),
            None if has_left && node.gone.is_some() => Fate::Replaced,
            _ => Fate::Waiting,
        };
        Ok(SearchNode {
            parent: node.parent.and_then(|parent| shown.iter().position(|&other| other == parent)),
            label: match &show {
                Some(show) => show.text(&trace.states[node.state], call)?,
                None => trace.labels[node.state].clone(),
            },
            is_verbatim: show.is_some(),
            costs: trace.costs(id),
            fate,
            is_on_solution: solution.contains(&id),
        })
    };
    Ok(search_tree(&shown.iter().map(draw).collect::<Fallible<Vec<_>>>()?, &caption.join("\n")))
}

functions!(
    /// The table that an exam asks for: a row for each state that a search took, the goal included, with
    /// `step`, `state`, `g`, `h`, `f`, and the `frontier` after it as an array of `[state, f]`, the next first.
    /// `iddfs`, `ida_star` and `rbfs` have a `pass` and no frontier, and `bidirectional` has a `side`. Of a local
    /// search it gives the trace. Of `backtracking` it gives each `variable` and `value` tried, the `result`, and
    /// a column for each domain after it. Without the option `trace`, it repeats the search.
    /// ```
    /// let g = graph([["S", "B", 1], ["S", "A", 1], ["A", "G", 5], ["B", "G", 2]]);
    /// let steps = explain(ucs(route(g, "S", "G"), #{ tie_break: "alphabetical" }));
    /// assert_eq([steps[1].state, steps[1].frontier], ["A", [["B", 1], ["G", 6]]]);
    /// ```
    fn explain(call: &Call, run: Run) -> Fallible<Rc<Table>> {
        if let Some(logged) = constraints::logged(&run, call)? {
            return constraints::explanation(&logged, call).map(Rc::new);
        }
        let run = with_trace(&run, call)?;
        Ok(Rc::new(explanation(trace_of(&run), run.own_show(call.types()).as_ref(), call)?))
    }
);
