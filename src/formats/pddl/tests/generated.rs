//! Seeded tasks, with a plain evaluation of what their PDDL means. It shares no code with the reader.

use std::collections::BTreeSet;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::search::Rng;

pub(super) type Facts = BTreeSet<String>;

/// Each type and its members.
const TYPES: [(&str, &[&str]); 5] = [
    ("object", &["a", "b", "c", "d"]),
    ("thing", &["a", "b", "c"]),
    ("small", &["a"]),
    ("place", &["d"]),
    ("(either small place)", &["a", "d"]),
];

/// No effect names `fixed`, and few but the moves name `at`, so that it often forms groups.
const PREDICATES: [(&str, usize); 6] =
    [("p", 0), ("q", 0), ("r", 1), ("s", 1), ("at", 2), ("fixed", 2)];

/// An expression of PDDL.
#[derive(Clone)]
pub(super) enum Tree {
    /// A predicate or `=`, and its arguments.
    Atom(Vec<String>),
    /// `and`, `or`, `not`, `imply` or `when`.
    Joined(&'static str, Vec<Tree>),
    /// `forall` or `exists`, a variable, and its type.
    Quantified(&'static str, String, usize, Box<Tree>),
}

impl Tree {
    pub(super) fn text(&self) -> String {
        match self {
            Self::Atom(words) => format!("({})", words.join(" ")),
            Self::Joined(word, parts) => {
                format!("({word} {})", parts.iter().map(Self::text).collect::<Vec<_>>().join(" "))
            }
            Self::Quantified(word, variable, of_type, body) => {
                format!("({word} ({variable} - {}) {})", TYPES[*of_type].0, body.text())
            }
        }
    }

    fn with(&self, variable: &str, object: &str) -> Self {
        match self {
            Self::Atom(words) => {
                let word = |word: &String| if word == variable { object } else { word }.to_owned();
                Self::Atom(words.iter().map(word).collect())
            }
            Self::Joined(word, parts) => {
                Self::Joined(word, parts.iter().map(|part| part.with(variable, object)).collect())
            }
            Self::Quantified(_, own, ..) if own == variable => self.clone(),
            Self::Quantified(word, own, of_type, body) => {
                Self::Quantified(word, own.clone(), *of_type, body.with(variable, object).into())
            }
        }
    }

    pub(super) fn parts(&self) -> Vec<Self> {
        match self {
            Self::Atom(_) => Vec::new(),
            Self::Joined(_, parts) => parts.clone(),
            Self::Quantified(_, variable, of_type, body) => {
                TYPES[*of_type].1.iter().map(|object| body.with(variable, object)).collect()
            }
        }
    }

    pub(super) fn holds(&self, state: &Facts) -> bool {
        let parts: Vec<bool> = self.parts().iter().map(|part| part.holds(state)).collect();
        match self {
            Self::Atom(words) if words[0] == "=" => words[1] == words[2],
            Self::Atom(_) => state.contains(&self.text()),
            Self::Joined("not", _) => !parts[0],
            Self::Joined("imply", _) => !parts[0] || parts[1],
            Self::Joined("or", _) | Self::Quantified("exists", ..) => parts.contains(&true),
            _ => !parts.contains(&false),
        }
    }

    /// Gathers what an effect deletes and adds.
    pub(super) fn gather(&self, state: &Facts, changes: &mut [Facts; 2]) {
        match self {
            Self::Atom(_) => _ = changes[1].insert(self.text()),
            Self::Joined("not", parts) => _ = changes[0].insert(parts[0].text()),
            Self::Joined("when", parts) if parts[0].holds(state) => parts[1].gather(state, changes),
            Self::Joined("when", _) => {}
            _ => self.parts().iter().for_each(|part| part.gather(state, changes)),
        }
    }
}

#[derive(Clone)]
pub(super) struct Action {
    pub(super) name: String,
    pub(super) precondition: Tree,
    pub(super) effect: Tree,
    pub(super) cost: f64,
}

impl Action {
    pub(super) fn result(&self, state: &Facts) -> Facts {
        let mut changes = Default::default();
        self.effect.gather(state, &mut changes);
        &(state - &changes[0]) | &changes[1]
    }
}

pub(super) struct Generated {
    pub(super) domain: String,
    pub(super) problem: String,
    pub(super) start: Facts,
    pub(super) goal: Tree,
    /// Every instance of every schema.
    pub(super) actions: Vec<Action>,
}

struct Generator {
    rng: Rng,
    scope: Vec<String>,
    /// How deeply formulas may nest. At 0 they are those of STRIPS, with negation.
    depth: usize,
}

impl Generator {
    fn term(&mut self) -> String {
        let variable = self.scope.choose(&mut self.rng).filter(|_| self.rng.random_bool(0.8));
        variable.cloned().unwrap_or_else(|| TYPES[0].1[self.rng.random_range(0..4)].to_owned())
    }

    fn atom(&mut self, (name, arity): (&str, usize)) -> Tree {
        Tree::Atom([name.to_owned()].into_iter().chain((0..arity).map(|_| self.term())).collect())
    }

    fn literal(&mut self, predicates: &[(&str, usize)]) -> Tree {
        let predicate = *predicates.choose(&mut self.rng).unwrap();
        let atom = self.atom(predicate);
        if self.rng.random_bool(0.35) { Tree::Joined("not", vec![atom]) } else { atom }
    }

    fn quantified(&mut self, word: &'static str, body: impl FnOnce(&mut Self) -> Tree) -> Tree {
        // The name may hide that of a parameter.
        let variable = format!("?v{}", self.rng.random_range(1..4));
        self.scope.push(variable.clone());
        let body = body(self);
        self.scope.pop();
        Tree::Quantified(word, variable, self.rng.random_range(0..TYPES.len()), body.into())
    }

    fn condition(&mut self, depth: usize) -> Tree {
        let inner = |this: &mut Self| this.condition(depth - 1);
        match self.rng.random_range(if depth == 0 { 6..12 } else { 0..12 }) {
            kind @ 0..3 => {
                Tree::Joined(["and", "or", "imply"][kind], vec![inner(self), inner(self)])
            }
            3 => Tree::Joined("not", vec![inner(self)]),
            kind @ 4..6 => self.quantified(["forall", "exists"][kind - 4], inner),
            6 => self.literal(&[("=", 2)]),
            _ => self.literal(&PREDICATES),
        }
    }

    fn effect(&mut self, depth: usize) -> Tree {
        match self.rng.random_range(if depth == 0 { 5..20 } else { 0..20 }) {
            0..3 => Tree::Joined("when", vec![self.condition(depth - 1), self.effect(depth - 1)]),
            3..5 => self.quantified("forall", |this| this.effect(depth - 1)),
            5 => self.literal(&PREDICATES[4..5]),
            _ => self.literal(&PREDICATES[..4]),
        }
    }

    /// The text of a schema, and its instances.
    fn schema(&mut self, number: usize) -> (String, Vec<Action>) {
        let arity = self.rng.random_range(0..3);
        self.scope = (0..arity).map(|at| format!("?v{at}")).collect();
        let (conditions, effects) = (self.rng.random_range(0..3), self.rng.random_range(1..4));
        let mut needs: Vec<Tree> = (0..conditions).map(|_| self.condition(self.depth)).collect();
        let mut makes: Vec<Tree> = (0..effects).map(|_| self.effect(self.depth)).collect();
        if arity == 2 {
            let at = |place: &str| Tree::Atom(["at", "a", place].map(String::from).into());
            needs.push(at("?v0"));
            makes.extend([at("?v1"), Tree::Joined("not", vec![at("?v0")])]);
        }
        let (precondition, effect) = (Tree::Joined("and", needs), Tree::Joined("and", makes));
        let cost = [0.0, 1.0, 1.0, 2.0, 7.0, 2.5, 5000.0][self.rng.random_range(0..7)];
        let body = format!(
            ":precondition {}\n:effect (and {} (increase (total-cost) {cost}))",
            precondition.text(),
            effect.text()
        );
        let mut actions =
            vec![Action { name: format!("(act{number}"), precondition, effect, cost }];
        let mut parameters = String::new();
        for variable in &self.scope {
            let (of_type, objects) = TYPES[[0, 0, 1, 1, 4][self.rng.random_range(0..5)]];
            parameters.push_str(&format!("{variable} - {of_type} "));
            let bound = |action: &Action, object: &str| Action {
                name: format!("{} {object}", action.name),
                precondition: action.precondition.with(variable, object),
                effect: action.effect.with(variable, object),
                cost,
            };
            actions = actions.iter().flat_map(|it| objects.iter().map(|o| bound(it, o))).collect();
        }
        actions.iter_mut().for_each(|action| action.name.push(')'));
        (format!("(:action act{number} :parameters ({parameters})\n{body})\n"), actions)
    }
}

pub(super) fn generate(seed: u64, depth: usize) -> Generated {
    let mut generator = Generator { rng: Rng::seed_from_u64(seed), scope: Vec::new(), depth };
    let (schemas, actions): (String, Vec<_>) = (0..5).map(|it| generator.schema(it)).unzip();
    generator.scope.clear();
    let mut start: Facts = (0..9)
        .map(|at| generator.atom(PREDICATES[[0, 2, 3, 4, 5, 5, 5, 5, 5][at]]).text())
        .collect();
    start.insert("(at a b)".to_owned());
    let mut goals: Vec<Tree> = (0..2).map(|_| generator.literal(&PREDICATES[..4])).collect();
    goals.push(generator.condition(depth));
    let goal = Tree::Joined("and", goals);
    let domain = format!(
        "(define (domain generated) (:types small - thing place) (:constants a - small b c - thing d - place)
         (:predicates (p) (q) (r ?x) (s ?x) (at ?x ?y) (fixed ?x ?y)) (:functions (total-cost))\n{schemas})"
    );
    let problem = format!(
        "(define (problem one) (:domain generated) (:init {})\n(:goal {}) (:metric minimize (total-cost)))",
        Vec::from_iter(start.clone()).join(" "),
        goal.text()
    );
    Generated { domain, problem, start, goal, actions: actions.concat() }
}
