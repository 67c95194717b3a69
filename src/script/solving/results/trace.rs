//! The option `trace`: what a search leaves behind for pictures and pages.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{Array, Dynamic};

use crate::report::{Cell, Table};
use crate::script::interface::Call;
use crate::script::interface::option::Ties;
use crate::script::runtime::{Fallible, Types};
use crate::script::solving::show::Show;
use crate::script::solving::subject::show_of;
use crate::search::Monitor;
use crate::search::trace::{ClimbLog, ClimbRecorder, Observer, PathLog};

/// The most steps in a trace.
const CAP: usize = 50_000;
/// States with more JSON than this, or more text from `show`, lower the cap in proportion.
const SMALL_STATE_BYTES: usize = 100;
/// A local search keeps only its values if its states are larger than this.
const LARGE_STATE_BYTES: usize = 2000;

/// The order in which a frontier gives up its nodes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    Oldest,
    Newest,
    /// There is no frontier, only the current path.
    Path,
    ByG,
    ByH,
    ByF,
    /// By h, among the nodes whose f is within this many times the least f.
    Focal(f64),
}

pub(crate) enum Story {
    /// The log's h includes the weight, which is `None` if there is no heuristic.
    Path {
        log: PathLog,
        order: Order,
        ties: Option<Ties>,
        weight: Option<f64>,
    },
    Local(ClimbLog),
}

pub(crate) struct Trace {
    /// By the numbers that a path's log gives them; or one for each moment of a climb, or none.
    pub(crate) states: Array,
    pub(crate) labels: Vec<String>,
    pub(crate) story: Story,
}

fn bytes_of(state: &Dynamic, call: &Call) -> usize {
    let show = call.subject().and_then(|subject| show_of(subject, call.types()));
    // A fault in `show` is reported when a state is shown.
    let shown = show.and_then(|show| show.text(state, call).ok()).map_or(0, |text| text.len());
    call.types().to_json(state).map_or(0, |json| json.to_string().len()).max(shown)
}

pub(crate) fn cap_for(start: &Dynamic, call: &Call) -> usize {
    (CAP * SMALL_STATE_BYTES / bytes_of(start, call).max(SMALL_STATE_BYTES)).max(2)
}

/// Sets a recorder to watch a search, and keeps hold of it.
pub(crate) fn watched<R: Observer + 'static>(recorder: R, monitor: &mut Monitor) -> Rc<RefCell<R>> {
    let recorder = Rc::new(RefCell::new(recorder));
    monitor.observer = Some(recorder.clone());
    recorder
}

/// The record of a local search that is under way.
pub(crate) struct Climb<S>(Rc<RefCell<ClimbRecorder<S>>>);

impl<S: 'static> Climb<S> {
    pub(crate) fn watch(start: &Dynamic, call: &Call, monitor: &mut Monitor) -> Self {
        let keeps_states = bytes_of(start, call) <= LARGE_STATE_BYTES;
        let cap = if keeps_states { cap_for(start, call) } else { CAP };
        Self(watched(ClimbRecorder::new(cap, keeps_states), monitor))
    }

    pub(crate) fn finish(
        self,
        value: f64,
        last: S,
        state_value: impl Fn(&S) -> Dynamic,
        call: &Call,
    ) -> Trace {
        let (log, states) = self.0.borrow_mut().finish(value, || last);
        Trace::new(states.iter().map(state_value).collect(), Story::Local(log), call)
    }
}

impl Trace {
    pub(crate) fn new(states: Array, story: Story, call: &Call) -> Self {
        Self {
            labels: states.iter().map(|state| label(state, call.types())).collect(),
            states,
            story,
        }
    }

    /// What it lacks, if it reached its cap.
    pub(crate) fn shortfall(&self) -> Option<String> {
        match &self.story {
            Story::Path { log, .. } if log.is_cut => Some(format!(
                "The trace reached its cap, and holds only the first {} expansions.",
                log.steps.len() - 1
            )),
            Story::Local(log) if log.stride > 1 => Some(format!(
                "The trace reached its cap, and holds one iteration in {}.",
                log.stride
            )),
            _ => None,
        }
    }

    /// An estimate without its weight. One that was whole is so again.
    pub(crate) fn unweighted(weighted: f64, weight: f64) -> f64 {
        let h = weighted / weight;
        if h.round() * weight == weighted { h.round() } else { h }
    }

    /// A node's g, h and f, or as many of them as the search has.
    pub(crate) fn costs(&self, node: usize) -> [Option<f64>; 3] {
        let Story::Path { log, order, weight, .. } = &self.story else { return [None; 3] };
        let (g, weighted) = (log.nodes[node].g, log.nodes[node].h);
        let f = match order {
            _ if log.nodes[node].f.is_some() => log.nodes[node].f,
            Order::ByH => Some(weighted),
            Order::ByG => Some(g),
            _ => weight.map(|_| g + weighted),
        };
        [
            Some(g),
            weight.filter(|&weight| weight > 0.0).map(|weight| Self::unweighted(weighted, weight)),
            f,
        ]
    }

    /// Its table, with each state as `show` gives it.
    pub(crate) fn shown_table(&self, show: Option<&Show>, call: &Call) -> Fallible<Table> {
        let mut table = self.table();
        let Some(show) = show else { return Ok(table) };
        let numbers: Vec<usize> = match &self.story {
            Story::Path { log, .. } => {
                log.steps.iter().filter_map(|step| Some(log.nodes[step.0?].state)).collect()
            }
            Story::Local(_) => (0..self.states.len()).collect(),
        };
        for (row, number) in table.rows.iter_mut().zip(numbers) {
            row[1] = Cell::Text(show.label(&self.states[number], call)?);
        }
        table.view.verbatim = vec![table.headers[1].clone()];
        Ok(table)
    }

    pub(crate) fn table(&self) -> Table {
        let number =
            |x: Option<f64>| x.filter(|x| x.is_finite()).map_or(Cell::Empty, Cell::of_number);
        let state = |at: usize| self.labels.get(at).cloned().map_or(Cell::Empty, Cell::Text);
        let (headers, rows): (&[&str], Vec<Vec<Cell>>) = match &self.story {
            Story::Path { log, .. } => {
                let row = |(step, node): (usize, usize)| {
                    let head = [Cell::Whole(step as i64), state(log.nodes[node].state)];
                    head.into_iter().chain(self.costs(node).map(number)).collect()
                };
                let steps = log.steps.iter().enumerate();
                let expansions = steps.filter_map(|(step, (node, _))| Some((step, (*node)?)));
                (&["step", "state", "g", "h", "f"], expansions.map(row).collect())
            }
            Story::Local(log) => {
                let rows = log.moments.iter().enumerate().map(|(at, moment)| {
                    let [value, heat] = [Some(moment.value), moment.temperature].map(number);
                    vec![Cell::Whole(moment.iteration as i64), state(at), value, heat]
                });
                (&["iteration", "state", "value", "temperature"], rows.collect())
            }
        };
        let mut table = Table::new(headers.iter().map(|&header| header.to_owned()).collect(), rows);
        table.view.unprinted = table.empty_columns();
        table.view.note = self.shortfall();
        table
    }
}

/// A state on one line: a name without its quotes, a board without `board(...)`.
pub(crate) fn label(state: &Dynamic, types: &Types) -> String {
    let text = if state.is_string() { state.to_string() } else { types.mention(state) };
    let inner = types.of(state).and_then(|info| text.strip_prefix(info.name)?.strip_prefix('('));
    inner.map_or(&*text, |inner| inner.trim_end_matches(')').trim_matches('"')).to_owned()
}
