//! `draw`.

use std::ops::Range;
use std::rc::Rc;

use rhai::Dynamic;

use super::maps::Setting;
use super::traces::{step_names, summary, traced};
use super::{constraints, explaining, trees};
use crate::domains::queens::Queens;
use crate::domains::tiles::{Board, Puzzle};
use crate::report::Picture;
use crate::report::drawings::{self, captioned, panels, strip, words};
use crate::script::bindings::showing::ends;
use crate::script::interface::{Call, Options, Registry, functions, option};
use crate::script::rules::ScriptCsp;
use crate::script::runtime::{Fallible, Property, Types, Value, count, fail, property};
use crate::script::solving::{Analysis, Position, Run, Show, Story, label};

pub(super) type SharedPicture = Rc<Picture>;

pub(super) fn register(registry: &mut Registry) {
    registry.value::<SharedPicture>();
    registry.functions(bindings());
}

impl Value for SharedPicture {
    const NAME: &'static str = "picture";
    const DOC: &'static str = r#"A drawing or a plot. Save it as `.svg` or `.png`, or put it in a `document`.
```
assert(draw(board("123x")).width > 50);
```"#;

    fn properties() -> Vec<Property<Self>> {
        vec![
            property("width", "in pixels; a PNG has twice as many", |p| {
                count(p.size[0].ceil() as u64)
            }),
            property("height", "likewise", |p| count(p.size[1].ceil() as u64)),
        ]
    }

    fn show(&self, _: &Types) -> String {
        let [width, height] = self.size.map(f64::ceil);
        format!("picture of {width} by {height}; to see it, save it as .svg or .png")
    }

    fn equals(&self, other: &Self, _: &Types) -> bool {
        self == other
    }
}

/// A longer solution is drawn without its middle.
const MAX_BOARDS: usize = 105;
const MAX_QUEENS: usize = 10_000;

pub(super) fn picture_of(value: &Dynamic, call: &Call) -> Fallible<Picture> {
    if let Some(board) = value.read_lock::<Board>() {
        Ok(of_boards(&[(String::new(), *board)], false))
    } else if let Some(puzzle) = value.read_lock::<Puzzle>() {
        Ok(of_boards(
            &[("start".to_owned(), *puzzle.start()), ("goal".to_owned(), *puzzle.goal())],
            false,
        ))
    } else if let Some(queens) = value.read_lock::<Queens>() {
        let pairs = queens.attacks();
        let caption = format!("{pairs} attacking pair{}", if pairs == 1 { "" } else { "s" });
        Ok(captioned(of_queens(&queens)?, &caption))
    } else if let Some(Setting { map, search, .. }) = Setting::of(value, call)? {
        Ok(map.with(&search))
    } else if let Some(position) = value.read_lock::<Position>() {
        trees::of_position(&position, call)
    } else if let Some(csp) = value.read_lock::<ScriptCsp>() {
        constraints::graph_of(csp.model(), None, call)
    } else if let Some(ends) = ends(value, call)? {
        Ok(panels(&ends, false))
    } else if let Some(analysis) = value.read_lock::<Analysis>() {
        trees::of_analysis(&analysis, call)
    } else if let Some(run) = value.read_lock::<Run>() {
        of_run(&run, call)
    } else if let Some(boards) = value.as_array_ref().ok().and_then(|items| boards_in(&items)) {
        of_sequence(&boards, &|step| step.to_string())
    } else if let Some(picture) = value.read_lock::<SharedPicture>() {
        Ok(Picture::clone(&picture))
    } else {
        fail(format!(
            "there is no picture of {}\n\
             draw takes boards, a puzzle, queens, a graph, scene, grid or route, a position, a csp, a problem or landscape with `show`, or the result of a search\n\
             for a table, use `plot`",
            call.describe(value)
        ))
    }
}

/// `None` unless they are one or more boards of one shape.
fn boards_in(states: &[Dynamic]) -> Option<Vec<Board>> {
    let boards: Vec<Board> =
        states.iter().map(|s| s.read_lock().map(|b| *b)).collect::<Option<_>>()?;
    let shape = boards.first()?.shape();
    boards.iter().all(|board| board.shape() == shape).then_some(boards)
}

fn of_boards(boards: &[(String, Board)], is_solution: bool) -> Picture {
    let frames: Vec<(String, &[u8])> =
        boards.iter().map(|(label, b)| (label.clone(), b.tiles())).collect();
    strip(boards[0].1.shape().cols(), &frames, is_solution)
}

/// The picture of all of `len` states, or of the first and the last if they are too many.
fn abridged(
    len: usize,
    things: &str,
    part: &dyn Fn(Range<usize>) -> Fallible<Picture>,
) -> Fallible<Picture> {
    if len <= MAX_BOARDS {
        return part(0..len);
    }
    let half = MAX_BOARDS / 3;
    let gap = words(&format!("... {} {things} are left out ...", len - 2 * half), 480.0);
    Ok(part(0..half)?.above(gap).above(part(len - half..len)?))
}

fn of_sequence(boards: &[Board], label: &dyn Fn(usize) -> String) -> Fallible<Picture> {
    abridged(boards.len(), "boards", &|steps| {
        let is_walk =
            boards[steps.clone()].windows(2).all(|pair| pair[0].neighbors().any(|b| b == pair[1]));
        Ok(of_boards(&steps.map(|step| (label(step), boards[step])).collect::<Vec<_>>(), is_walk))
    })
}

/// A result's path, or else its last state, as the user's `show` writes them.
fn of_shown(run: &Run, show: &Show, call: &Call) -> Fallible<Picture> {
    let states = run.states();
    if states.len() <= 1 {
        return Ok(panels(&[(String::new(), show.text(&run.state, call)?)], false));
    }
    let names = step_names(run, call);
    abridged(states.len(), "states", &|steps| {
        let panel = |step: usize| Ok((names[step].clone(), show.text(&states[step], call)?));
        // A built-in state marks its own changes.
        let marks_changes = matches!(show, Show::Function(..));
        Ok(panels(&steps.map(panel).collect::<Fallible<Vec<_>>>()?, marks_changes))
    })
}

fn of_queens(queens: &Queens) -> Fallible<Picture> {
    match queens.rows().len() {
        ..=MAX_QUEENS => Ok(drawings::queens(queens.rows())),
        n => fail(format!("{n} queens are too many to draw: the most is {MAX_QUEENS}")),
    }
}

fn of_run(run: &Run, call: &Call) -> Fallible<Picture> {
    if let Some(found) = &run.found {
        return constraints::of_run(run, found, call);
    }
    let (mut caption, states, moves) = (summary(run, call), run.states(), run.labels());
    let picture = if let Some(show) = run.own_show(call.types()) {
        of_shown(run, &show, call)?
    } else if let Some(queens) = run.state.read_lock::<Queens>() {
        of_queens(&queens)?
    } else if let Some(mut setting) = Setting::of(&run.origin.subject(), call)? {
        setting.search.path = states.iter().map(|state| setting.place(state, call)).collect();
        if run.climb.is_none() && !run.counts_vary && run.reported.is_none() {
            caption.extend(add_expansions(&mut setting, run, call)?);
        }
        setting.map.with(&setting.search)
    } else if let Some(boards) =
        boards_in(&states).filter(|_| run.climb.is_none() || !moves.is_empty())
    {
        of_sequence(&boards, &|step| match step.checked_sub(1) {
            Some(before) => format!("{step}: {}", label(&moves[before], call.types())),
            None => "start".to_owned(),
        })?
    } else {
        let shown = if moves.is_empty() { std::slice::from_ref(&run.state) } else { &states[..] };
        let mut labels: Vec<String> =
            shown.iter().take(MAX_BOARDS).map(|s| label(s, call.types())).collect();
        labels.extend(
            (shown.len() > MAX_BOARDS).then(|| format!("{} more", shown.len() - MAX_BOARDS)),
        );
        let kept_whole: Vec<String> =
            labels.iter().map(|text| text.replace(' ', "\u{a0}")).collect();
        words(&format!("\n{}\n", kept_whole.join(" → ")), 640.0)
    };
    Ok(captioned(picture, &caption.join("\n")))
}

/// Gives what must be said if they are not all there.
fn add_expansions(setting: &mut Setting, run: &Run, call: &Call) -> Fallible<Option<String>> {
    let Some(run) = traced(run, call)? else {
        call.note("to draw the states that this search expanded, give it the option `trace: true`");
        return Ok(None);
    };
    let trace = run.trace.as_ref().expect("it is traced");
    if let Story::Path { log, .. } = &trace.story {
        let mut is_expanded = vec![false; trace.states.len()];
        log.steps
            .iter()
            .filter_map(|step| step.0)
            .for_each(|node| is_expanded[log.nodes[node].state] = true);
        let mut has_node = vec![false; trace.states.len()];
        log.nodes.iter().for_each(|node| has_node[node.state] = true);
        let place = |state: usize| setting.place(&trace.states[state], call);
        let (expanded, waiting): (Vec<usize>, Vec<usize>) =
            (0..is_expanded.len()).filter(|&s| has_node[s]).partition(|&s| is_expanded[s]);
        let [expanded, frontier] =
            [expanded, waiting].map(|states| states.into_iter().map(place).collect());
        (setting.search.expanded, setting.search.frontier) = (expanded, frontier);
    }
    Ok(trace.shortfall())
}

functions!(
    /// A picture of a board, an array of boards, a puzzle, queens with their attacks, a graph, a scene,
    /// a grid, a route or a position. Of a result: its solution as a strip of boards, or its map with
    /// the path and the expanded states. Of a game's analysis: its tree, with the pruned branches marked.
    /// A problem, landscape or game of your own is drawn by its `show`, and a `csp` as its constraint graph.
    /// With `tree: true`, a path search or `backtracking` is drawn as its search tree, numbered in order.
    /// ```
    /// save(draw(astar(puzzle("x13425786"))), "solution.png");
    /// save(draw(alpha_beta(tictactoe("xo..x.o.."))), "tree.svg");
    /// ```
    #[options(title, tree)]
    fn draw(call: &Call, value: &Dynamic, options: Options) -> Fallible<SharedPicture> {
        let picture = match value.flatten_clone().try_cast::<Run>() {
            _ if !options.get(&option::tree)? || value.is::<Analysis>() => picture_of(value, call)?,
            Some(run) => explaining::tree_of(&run, call)?,
            None => return call.reject("the option `tree` needs the result of a search", value),
        };
        Ok(Rc::new(match options.get(&option::title)? {
            Some(title) => {
                words(&format!("\n{}", &*title), picture.size[0].max(340.0)).above(picture)
            }
            None => picture,
        }))
    }
);
