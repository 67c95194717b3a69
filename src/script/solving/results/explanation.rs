//! A traced search as an exam asks for it: each state that was taken, and the frontier after it.

use std::cmp::Ordering;

use rhai::Dynamic;

use super::trace::{Order, Story, Trace, label};
use crate::report::{Cell, Table};
use crate::script::interface::Call;
use crate::script::interface::option::Ties;
use crate::script::runtime::{Fallible, Types};
use crate::script::solving::show::Show;
use crate::search::path::{Rank, TieBreak};
use crate::search::trace::PathLog;

/// The most entries in all the frontiers of one table.
const MAX_ENTRIES: usize = 200_000;
/// The most characters that a frontier's entries take in print, unless the first alone takes more.
const MAX_PRINTED: usize = 72;

/// A state's place in alphabetical order. Arrays go item by item, maps field by field, and the rest as they print.
pub(crate) fn rank(state: &Dynamic, types: &Types) -> Rank {
    if let Ok(n) = state.as_int() {
        Rank::number(n as f64, n)
    } else if let Ok(x) = state.as_float() {
        Rank::number(x, x as i64)
    } else if let Ok(items) = state.as_array_ref() {
        Rank::List(items.iter().map(|item| rank(item, types)).collect())
    } else if let Ok(map) = state.as_map_ref() {
        Rank::List(
            map.iter()
                .flat_map(|(key, item)| [Rank::text(key.to_string()), rank(item, types)])
                .collect(),
        )
    } else if state.is_string() || state.is_char() {
        Rank::text(state.to_string())
    } else {
        Rank::text(types.show(state))
    }
}

/// The nodes in the order in which the search took them up, the goal included.
fn taken(log: &PathLog, order: Order) -> Vec<usize> {
    if order == Order::Path {
        return (0..log.nodes.len()).collect();
    }
    let expanded = log.steps.iter().filter_map(|step| step.0);
    let mut all: Vec<usize> = log.discarded.iter().copied().chain(expanded).collect();
    all.sort_by_key(|&node| log.nodes[node].gone);
    all.extend(log.goal.filter(|_| log.both_ends.is_none()));
    all
}

/// For each node that was taken, its `step` in the explanation.
pub(crate) fn expansion_numbers(log: &PathLog, order: Order) -> Vec<Option<usize>> {
    let mut numbers = vec![None; log.nodes.len()];
    for (index, node) in taken(log, order).into_iter().enumerate() {
        numbers[node] = Some(index + 1);
    }
    numbers
}

/// Numbers, strings and arrays stay what they are. Any other state is its label.
pub(crate) fn state_cell(state: &Dynamic, types: &Types) -> Cell {
    match (state.as_array_ref(), state.as_int(), state.as_float()) {
        (Ok(items), ..) => Cell::list(
            items.iter().map(|item| state_cell(item, types)).collect(),
            label(state, types),
        ),
        (_, Ok(n), _) => Cell::Whole(n),
        (.., Ok(x)) if x.is_finite() => Cell::Real(x),
        _ => state.as_bool().map_or_else(|_| Cell::Text(label(state, types)), Cell::Bool),
    }
}

fn number_cell(x: Option<f64>) -> Cell {
    x.filter(|x| x.is_finite()).map_or(Cell::Empty, Cell::of_number)
}

/// The frontier of a recorded search, as it changes.
struct Replay<'a> {
    trace: &'a Trace,
    log: &'a PathLog,
    order: Order,
    /// `None` if ties go by `ranks`, which then has one for each state.
    tie_break: Option<TieBreak>,
    ranks: Vec<Rank>,
    waiting: Vec<usize>,
    /// How many nodes have joined so far.
    joined: usize,
    /// The greatest that the least f has been.
    bound: f64,
}

impl<'a> Replay<'a> {
    /// `None` for a local search.
    fn new(trace: &'a Trace, types: &Types) -> Option<Self> {
        let Story::Path { log, order, ties, .. } = &trace.story else { return None };
        let tie_break = match ties {
            Some(Ties::Alphabetical) => None,
            Some(Ties::ByNode(tie_break)) => Some(*tie_break),
            None => Some(if log.both_ends.is_some() { TieBreak::Fifo } else { TieBreak::Deepest }),
        };
        let ranks = trace
            .states
            .iter()
            .filter(|_| tie_break.is_none())
            .map(|state| rank(state, types))
            .collect();
        let bound = log.nodes.first().map_or(0.0, |root| root.h);
        Some(Self {
            trace,
            log,
            order: *order,
            tie_break,
            ranks,
            waiting: Vec::new(),
            joined: 0,
            bound,
        })
    }

    /// The node that leaves first is the lesser.
    fn compare(&self, a: usize, b: usize) -> Ordering {
        let [f_a, f_b] = [a, b].map(|node| self.trace.costs(node)[2].unwrap_or(0.0));
        let [node_a, node_b] = [a, b].map(|node| &self.log.nodes[node]);
        match (self.order, self.tie_break) {
            (Order::Oldest, _) => a.cmp(&b),
            (Order::Newest, _) => b.cmp(&a),
            (Order::Focal(weight), _) => {
                let key = |f: f64, h: f64| {
                    if f <= weight * self.bound { [0.0, h, f] } else { [1.0, f, h] }
                };
                key(f_a, node_a.h)
                    .partial_cmp(&key(f_b, node_b.h))
                    .unwrap_or(Ordering::Equal)
                    .then(b.cmp(&a))
            }
            _ if f_a != f_b => f_a.total_cmp(&f_b),
            (_, Some(TieBreak::Deepest)) => node_b.g.total_cmp(&node_a.g).then(b.cmp(&a)),
            (_, Some(TieBreak::Lifo)) => b.cmp(&a),
            (_, Some(TieBreak::Fifo)) => a.cmp(&b),
            (_, None) => self.ranks[node_a.state].cmp(&self.ranks[node_b.state]).then(a.cmp(&b)),
        }
    }

    /// Takes a node out, adds its children if it was expanded, and sorts what waits.
    fn take(&mut self, node: usize) {
        let log = self.log;
        let expansion = log.nodes[node]
            .gone
            .filter(|&step| log.steps.get(step).is_some_and(|it| it.0 == Some(node)));
        let mut waiting = std::mem::take(&mut self.waiting);
        while log.nodes.get(self.joined).is_some_and(|next| next.born <= expansion.unwrap_or(0)) {
            waiting.push(self.joined);
            self.joined += 1;
        }
        waiting.retain(|&other| {
            other != node && (expansion.is_none() || log.nodes[other].gone != expansion)
        });
        let fs = waiting.iter().filter_map(|&node| self.trace.costs(node)[2]);
        self.bound = self.bound.max(fs.reduce(f64::min).unwrap_or(0.0));
        waiting.sort_by(|&a, &b| self.compare(a, b));
        self.waiting = waiting;
    }

    fn cell(&self, nodes: &[usize], states: &[Cell]) -> Cell {
        let parts = |&node: &usize| {
            [states[self.log.nodes[node].state].clone(), number_cell(self.trace.costs(node)[2])]
        };
        let words = |[state, f]: [Cell; 2]| {
            if f == Cell::Empty { state.to_string() } else { format!("{state} ({f})") }
        };
        let (mut printed, mut width) = (Vec::<String>::new(), 0);
        for entry in nodes.iter().map(parts).map(words) {
            width += entry.chars().count() + 2;
            if width > MAX_PRINTED && !printed.is_empty() {
                printed.push(format!("and {} more", nodes.len() - printed.len()));
                break;
            }
            printed.push(entry);
        }
        Cell::list(
            nodes.iter().map(|node| Cell::list(parts(node).into(), String::new())).collect(),
            printed.join(", "),
        )
    }
}

/// All the nodes, in the order in which they would leave a frontier that held them all. `None` if the
/// search has no frontier.
pub(crate) fn leaving_order(trace: &Trace, types: &Types) -> Option<Vec<usize>> {
    let replay = Replay::new(trace, types).filter(|replay| replay.order != Order::Path)?;
    // Which nodes a focal search may take changes with each step, so here all of them count as such.
    let replay = Replay { bound: f64::INFINITY, ..replay };
    let mut nodes: Vec<usize> = (0..replay.log.nodes.len()).collect();
    nodes.sort_by(|&a, &b| replay.compare(a, b));
    Some(nodes)
}

pub(crate) fn explanation(trace: &Trace, show: Option<&Show>, call: &Call) -> Fallible<Table> {
    let types = call.types();
    let Some(mut replay) = Replay::new(trace, types) else { return trace.shown_table(show, call) };
    let Replay { log, order, .. } = replay;
    let two_sides = log.both_ends.is_some();
    let cell = |state| {
        show.map_or_else(
            || Ok(state_cell(state, types)),
            |show| show.label(state, call).map(Cell::Text),
        )
    };
    let states: Vec<Cell> = trace.states.iter().map(cell).collect::<Fallible<_>>()?;
    // The number of each node's root tells its pass, or its side.
    let (mut roots, mut count) = (Vec::<i64>::new(), 0);
    for node in &log.nodes {
        count += i64::from(node.parent.is_none());
        roots.push(node.parent.map_or(count, |parent| roots[parent]));
    }
    let (mut rows, mut entries, mut last_listed) = (Vec::<Vec<Cell>>::new(), 0, 0);
    for node in taken(log, order) {
        let mut row =
            vec![Cell::Whole(rows.len() as i64 + 1), states[log.nodes[node].state].clone()];
        row.extend(trace.costs(node).map(number_cell));
        if order == Order::Path {
            row.extend([Cell::Empty, Cell::Whole(roots[node])]);
        } else if entries < MAX_ENTRIES {
            replay.take(node);
            let own: Vec<usize> = replay
                .waiting
                .iter()
                .copied()
                .filter(|&other| roots[other] == roots[node])
                .collect();
            (entries, last_listed) = (entries + replay.waiting.len(), rows.len() + 1);
            row.push(replay.cell(&own, &states));
        } else {
            row.push(Cell::Empty);
        }
        row.extend(
            two_sides.then(|| {
                Cell::Text(if roots[node] == 1 { "forward" } else { "backward" }.to_owned())
            }),
        );
        rows.push(row);
    }
    let extra = (order == Order::Path).then_some("pass").or(two_sides.then_some("side"));
    let headers = ["step", "state", "g", "h", "f", "frontier"].into_iter().chain(extra);
    let unlisted = (order != Order::Path && last_listed < rows.len())
        .then(|| format!("The frontier is listed only as far as step {last_listed}."));
    let mut table = Table::new(headers.map(str::to_owned).collect(), rows);
    table.view.unprinted = table.empty_columns();
    table.view.note =
        trace.shortfall().into_iter().chain(unlisted).reduce(|a, b| format!("{a}\n{b}"));
    table
        .view
        .verbatim
        .extend(show.into_iter().flat_map(|_| ["state", "frontier"].map(str::to_owned)));
    Ok(table)
}
