//! Problems, landscapes and games of one's own.

use std::rc::Rc;

use rhai::Dynamic;

use crate::script::interface::{Call, Real, Registry, functions};
use crate::script::rules::{ScriptLandscape, ScriptPosition, ScriptProblem};
use crate::script::runtime::{Fallible, INF, Property, Types, Value, fail, number, property};
use crate::script::solving::{
    Identity, Position, Searchable, Show, Step, Subject, register_subject,
};

pub(super) fn register(registry: &mut Registry) {
    register_subject::<ScriptProblem>(registry);
    register_subject::<ScriptLandscape>(registry);
    registry.functions(bindings());
}

impl Subject for ScriptProblem {
    fn searchable(&self) -> Searchable {
        Searchable::Problem(Box::new(self.clone()))
    }

    fn identity(&self) -> Identity {
        Identity::Definition(self.outline().fields.clone())
    }

    fn own_show(&self) -> Option<Show> {
        self.outline().show.clone()
    }
}

impl Subject for ScriptLandscape {
    fn searchable(&self) -> Searchable {
        Searchable::Landscape(Box::new(self.clone()))
    }

    fn identity(&self) -> Identity {
        Identity::Definition(self.outline().fields.clone())
    }

    fn own_show(&self) -> Option<Show> {
        self.outline().show.clone()
    }
}

impl Value for ScriptProblem {
    const NAME: &'static str = "problem";
    const DOC: &'static str = r"A path problem written in script.
```
let p = problem(#{ start: 1, goal: 8, successors: |n| [n * 2] });
assert_eq([p.start, p.goal], [1, 8]);
```";

    fn properties() -> Vec<Property<Self>> {
        vec![
            property("start", "the first state", |it| it.outline().start.clone()),
            property("goal", "the state to reach; `()` if there is only a goal test", Self::goal),
        ]
    }

    fn show(&self, types: &Types) -> String {
        let goal = Some(self.goal()).filter(|goal| !goal.is_unit());
        let to = goal.map(|goal| format!(" to {}", types.mention(&goal))).unwrap_or_default();
        format!("problem from {}{to}", types.mention(&self.outline().start))
    }

    fn equals(&self, other: &Self, _: &Types) -> bool {
        self.is(other)
    }
}

impl Value for ScriptLandscape {
    const NAME: &'static str = "landscape";
    const DOC: &'static str = r"States with a value to minimise or a score to maximise, written in script.
```
assert_eq(landscape(#{ start: 9, value: |x| x * x, neighbors: |x| [x - 1, x + 1] }).start, 9);
```";

    const SEARCH_ADVICE: Option<&'static str> =
        Some("a landscape has no path to find: use a local search, such as `simulated_annealing`");

    fn properties() -> Vec<Property<Self>> {
        vec![property("start", "the first state", |it| it.outline().start.clone())]
    }

    fn show(&self, types: &Types) -> String {
        format!("landscape from {}", types.mention(&self.outline().start))
    }

    fn equals(&self, other: &Self, _: &Types) -> bool {
        self.is(other)
    }
}

functions!(
    /// A path problem, from a map. `start` is a state: any mix of numbers, strings, characters, bools,
    /// arrays, maps, boards and queens. `goal` is another, or else `is_goal` is a function from a state
    /// to a bool. `successors` is a function from a state to an array of states, or of `step`s. For
    /// `bidirectional`, `predecessors` does the same for the steps that lead to a state.
    /// `show` is a function from a state to its text, for `print`, `report`, pictures and traces; a landscape
    /// and a game may have one too.
    /// ```
    /// let doubling = problem(#{
    ///     start: 1,
    ///     is_goal: |n| n == 37,
    ///     successors: |n| [step(n * 2, "double", 2), n + 1],
    /// });
    /// assert_eq(bfs(doubling).path, [1, 2, 4, 8, 9, 18, 36, 37]);
    /// ```
    fn problem(call: &Call, definition: &Dynamic) -> Fallible<ScriptProblem> {
        ScriptProblem::new(definition, call)
    }

    /// A move to `state`, for a problem's `successors`. It costs 1 unless a cost is given. Without a
    /// label, a result's `moves` shows the state.
    /// ```
    /// assert_eq(step([0, 3], "fill", 2.5).cost, 2.5);
    /// ```
    fn step(state: &Dynamic, label: Option<&Dynamic>, cost: Option<Real>) -> Fallible<Step> {
        let cost = cost.map_or(1.0, |cost| cost.0);
        if !(0.0..f64::INFINITY).contains(&cost) {
            let cost = if cost.is_finite() { number(cost).to_string() } else { cost.to_string() };
            return fail(format!("a step's cost must be a number >= 0, not {cost}"));
        }
        if cost >= INF as f64 {
            return fail(format!(
                "a step's cost must be less than INF, not {}\nto forbid a step, leave it out",
                number(cost)
            ));
        }
        if state.is_unit() {
            return fail("a step needs a state to lead to, not ()");
        }
        let label = label.map(Dynamic::flatten_clone).unwrap_or_default();
        Ok(Step { state: state.flatten_clone(), label, cost: cost.abs() })
    }

    /// States with a value to minimise, for local search, from a map. `start` is a state, as in a
    /// `problem`. `value` is a function from a state to a number. `neighbors` gives an array of the
    /// states next to one, or else `random_neighbor` gives one of them. A goal has the value 0, unless
    /// there is a function `is_goal`. For `restarts` and `genetic`, add `random_state`, a function of no
    /// arguments; for `genetic` also `crossover`, from two states to their child.
    /// To maximise, write `score` in place of `value`; there is then no goal but `is_goal`. Where a move's
    /// effect is quicker to work out than a whole value, write `random_move(state)`, `delta(state, move)`
    /// and `apply(state, move)` in place of `random_neighbor`.
    /// ```
    /// let bowl = landscape(#{ start: 9, value: |x| x * x, neighbors: |x| [x - 1, x + 1] });
    /// assert_eq(steepest_descent(bowl).iterations, 9);
    /// ```
    fn landscape(call: &Call, definition: &Dynamic) -> Fallible<ScriptLandscape> {
        ScriptLandscape::new(definition, call)
    }

    /// The first position of a game for two players, from a map. `start` is a state, as in a `problem`,
    /// and the rest are functions of a state. `turn` gives 1 for the first player, or -1. `moves` gives
    /// an array. `play` also takes a move, and gives the next state. `outcome` gives `()` while the game
    /// goes on, and then a number, above 0 if the first player has won.
    /// In a game of chance, `turn` gives 0 where chance moves, and `chances` then gives an array of
    /// `[move, probability]`. With `scored: true`, outcomes are on an evaluation's scale, and do not outrank it.
    /// ```
    /// let nim = game(#{
    ///     start: [7, 1],
    ///     turn: |s| s[1],
    ///     moves: |s| [1, 2, 3].filter(|n| n <= s[0]),
    ///     play: |s, n| [s[0] - n, -s[1]],
    ///     outcome: |s| if s[0] == 0 { -s[1] },
    /// });
    /// assert_eq(alpha_beta(nim).best_move, 3);
    /// ```
    fn game(call: &Call, definition: &Dynamic) -> Fallible<Position> {
        Ok(Position(Rc::new(ScriptPosition::new(definition, call)?)))
    }
);
