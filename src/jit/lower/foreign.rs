//! Problems, positions and the other values that only the host can read, and the built-ins that
//! compiled code leaves to it.
//!
//! Such a call is a *question*. The type of its answer cannot be known beforehand, so the code is made
//! for the answers that have been seen. Any other makes it fault, and it is then compiled again.

use rhai::ImmutableString;

use super::shapes::shape_of;
use super::state::{Lowered, Lowering, Stop};
use super::types::Type;
use super::value::Value;
use crate::jit::ir::{Interval, Op, Service, Word};
use crate::jit::layout::Object;
use crate::jit::machine::Question;
use crate::jit::values::ContainerKind;

/// The built-ins that change nothing but the random generator and the output, and so may be asked of the host.
const QUESTIONS: &[&str] = &[
    "accept_next",
    "at",
    "attack_score",
    "elapsed",
    "fixed",
    "is_goal",
    "linear_conflict",
    "manhattan",
    "misplaced",
    "neighbors",
    "next_position",
    "octile",
    "play",
    "position",
    "puzzle",
    "random_queens",
    "result",
    "route",
    "straight_line",
    "successors",
    "tictactoe",
    "timestamp",
    "to_string",
    "winner",
];

/// Likewise, but only if their first argument is foreign.
const QUESTIONS_ON_FOREIGN: &[&str] = &["call", "find", "is_open", "len", "==", "!="];

pub(super) fn foreign_type(name: &'static str, parts: Vec<(ImmutableString, Type)>) -> Type {
    Type::Object(
        Object::Foreign(name),
        [vec![("$number".into(), Type::Int(Interval::ANY))], parts].concat(),
    )
}

/// The type of a question's answers, as far as its name tells. A wrong guess only costs time.
fn expected(name: &str) -> Type {
    match name {
        "is_goal" | "accept_next" | "==" | "!=" | "get$over" => Type::Bool,
        "at" | "attack_score" | "winner" | "get$turn" => Type::Int(Interval::ANY),
        "play" | "tictactoe" => foreign_type("position", Vec::new()),
        "result" => foreign_type("result", Vec::new()),
        "to_string" | "fixed" => Type::Text(Interval::NATURAL),
        "print" => Type::Unit,
        "elapsed" | "get$elapsed" => Type::Float,
        "timestamp" => foreign_type("timestamp", Vec::new()),
        _ => Type::NEVER,
    }
}

impl Value {
    pub(super) fn is_foreign(&self) -> bool {
        matches!(self, Self::Object(Object::Foreign(_), _))
    }

    fn may_be_hosts(&self) -> bool {
        match self {
            Self::Union(cases) => cases.iter().any(|case| case.1.may_be_hosts()),
            _ => self.is_foreign() || self.container().is_some(),
        }
    }
}

impl Lowering<'_> {
    /// Lowers any built-in function, however it is called.
    pub(super) fn built_in(&mut self, key: usize, name: &str, args: &[Value]) -> Lowered {
        if let Some(kind) = ContainerKind::ALL.into_iter().find(|kind| kind.name() == name) {
            return self.new_container(key, kind, args);
        }
        if name == "print" {
            return self.ask(name, args);
        }
        let may_ask = self.answers.is_some() && QUESTIONS.contains(&name);
        if !may_ask && !args.first().is_some_and(Value::may_be_hosts) {
            return self.plain_built_in(key, name, args);
        }
        self.split_all(args, &mut |this, args| match args {
            [first, rest @ ..] if let Some(container) = first.container() => {
                this.on_container(key, name, container, rest)
            }
            [Value::Object(Object::Foreign(kind), parts), state]
                if let Some(done) = this.on_problem(key, name, kind, parts, state) =>
            {
                done
            }
            [Value::Object(Object::Foreign("grid"), parts), cell]
                if name == "is_open" && this.holds_only_ints(cell) =>
            {
                this.is_open(&parts[0].1, cell)
            }
            [first, ..]
                if first.is_foreign() && (may_ask || QUESTIONS_ON_FOREIGN.contains(&name)) =>
            {
                this.ask(name, args)
            }
            _ => {
                let restart = this.way_back();
                match this.plain_built_in(key, name, args) {
                    Err(Stop::Refused(_)) if may_ask => {
                        restart(this);
                        this.ask(name, args)
                    }
                    done => done,
                }
            }
        })
    }

    fn holds_only_ints(&self, value: &Value) -> bool {
        let is_other = |of: &Type| !matches!(of, Type::Int(_) | Type::List(_) | Type::Array { .. });
        value.is_array() && !value.type_in(&self.ir).has(&is_other)
    }

    fn is_open(&mut self, grid: &Value, cell: &Value) -> Lowered {
        let is_pair = self.ir.binary(Op::Eq, cell.len(), Word::Const(2));
        self.guard(is_pair)?;
        let mut args = [self.int(grid.clone())?, Word::ZERO, Word::ZERO, Word::ZERO];
        for index in 0..2 {
            let coordinate = self.item(cell, Word::count(index))?;
            args[1 + index] = self.int(coordinate)?;
        }
        let answer = self.service(Service::IsOpen, args);
        self.guard(answer)?;
        Ok(Value::Bool(self.ir.binary(Op::Eq, answer, Word::Const(2))))
    }

    /// Leaves a call to the host. A getter is named as Rhai names it, with `get$` in front.
    pub(super) fn ask(&mut self, name: &str, args: &[Value]) -> Lowered {
        let Some(answers) = self.answers else { return self.unsupported(format_args!("`{name}`")) };
        let topic = format!("{name} {}", args.first().map(Value::describe).unwrap_or_default());
        let answer =
            answers.get(&topic).map_or_else(|| expected(name), |seen| expected(name).join(seen));
        let (address, of) = self.spill(args)?;
        let is_container =
            |of: &Type| matches!(of, Type::Object(Object::Container(..) | Object::Link(_), _));
        // The host is given a copy of a container, which must be all that it can reach.
        let must_stay =
            |of: &Type| match *of {
                Type::Object(Object::Container(_, of), _) => {
                    !matches!(name, "print" | "to_string")
                        || self.tables.containers[of].columns.iter().any(|it| it.has(&is_container))
                }
                Type::Object(Object::Link(_), _) => self.tables.links.iter().any(|node| {
                    node.has(&|it| matches!(it, Type::Object(Object::Container(..), _)))
                }),
                _ => matches!(of, Type::Range { .. }),
            };
        if of.has(&must_stay) {
            return self.unsupported(format_args!("`{name}` on a container or a range"));
        }
        let number = Word::count(self.plan.questions.len());
        self.plan.questions.push(Question {
            name: name.to_owned(),
            position: self.ir.position,
            arguments: shape_of(&of),
            answer: shape_of(&answer),
            topic,
        });
        let address = self.service(Service::Ask, [number, address, Word::ZERO, Word::ZERO]);
        self.guard(address)?;
        self.load_value(address, Word::ZERO, &answer)
    }

    /// Writes values to the arena as one list, and gives its address and its type.
    pub(super) fn spill(&mut self, values: &[Value]) -> Lowered<(Word, Type)> {
        let of = Type::List(values.iter().map(|value| value.type_in(&self.ir)).collect());
        let words = self.words(&Value::list(values.iter().cloned()), &of)?;
        let address = self.allocate(Word::count(words.len()))?;
        self.store_words(address, Word::ZERO, &words);
        Ok((address, of))
    }
}
