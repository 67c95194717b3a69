//! Chains of indexes, properties and methods, such as `a[i].row.abs()`.
//!
//! Rhai evaluates the indexes and the arguments of all the links first, and then the root. So they are put in slots, and the
//! rest of the work is on those.

use std::cell::Cell;
use std::ops::Range;

use rhai::{Dynamic, EvalAltResult, Expr, FnCallExpr};

use super::frame::{Code, Frame, Operand, Outcome, proceed};
use super::places::Place;
use super::scope::Translator;
use super::steps::{Step, StepKey};
use crate::cow::array_in;
use crate::script::containers::share_in;
use crate::script::language::tree::{Link, links, name_of};

/// What is evaluated into slots before an operation.
#[derive(Default)]
pub(super) struct Prelude(Vec<(usize, Operand)>);

impl Prelude {
    pub(super) fn push(&mut self, slot: usize, value: Operand) {
        self.0.push((slot, value));
    }

    /// Code that fills the slots, runs an operation, and frees them.
    #[inline(always)]
    pub(super) fn before(
        self,
        temporaries: Range<usize>,
        operation: impl Fn(&mut Frame) -> Outcome + 'static,
    ) -> Code {
        if self.0.is_empty() && temporaries.is_empty() {
            return Code::raw(operation);
        }
        Code::raw(move |frame| {
            for (slot, operand) in &self.0 {
                let _ = proceed!(operand.outcome(frame).put(&mut frame.slots[*slot]));
            }
            let result = operation(frame);
            frame.release(temporaries.clone());
            result
        })
    }
}

/// Whether evaluating an expression can change no variable.
pub(super) fn is_quiet(expression: &Expr) -> bool {
    match expression {
        Expr::FnCall(call, _) => {
            call.is_operator_call() && call.name != "contains" && call.args.iter().all(is_quiet)
        }
        Expr::Index(pair, ..) | Expr::Dot(pair, ..) => is_quiet(&pair.lhs) && is_quiet(&pair.rhs),
        Expr::Array(items, _) => items.iter().all(is_quiet),
        Expr::Variable(..) | Expr::ThisPtr(_) | Expr::Property(..) => true,
        Expr::IntegerConstant(..)
        | Expr::FloatConstant(..)
        | Expr::StringConstant(..)
        | Expr::CharConstant(..) => true,
        _ => false,
    }
}

/// A link whose operands have their slots.
enum Prepared<'e> {
    Step(Step),
    Method(&'e FnCallExpr, Range<usize>),
}

/// A chain whose operands and root have their slots.
pub(super) struct Chain<'e> {
    pub(super) prelude: Prelude,
    pub(super) place: Place,
    rest: Vec<(Link<'e>, Prepared<'e>)>,
    /// The slot for the value of a method that more links follow.
    result: usize,
}

impl Translator<'_> {
    /// The variable that an expression names, if it is one.
    pub(super) fn variable_of(&self, expression: &Expr) -> Option<&super::scope::Variable> {
        match expression {
            Expr::ThisPtr(_) => self.scope.find("this"),
            _ => self.scope.find(name_of(expression)?),
        }
    }

    /// A place for the root of a chain. `spare` is the slot for it unless it is a variable.
    pub(super) fn root(&mut self, root: &Expr, spare: usize, prelude: &mut Prelude) -> Place {
        let (at, steps) = (root.start_position(), Vec::new());
        if let Some(variable) = self.variable_of(root) {
            let name = if variable.name == "this" { "".into() } else { variable.name.clone() };
            return Place {
                root: variable.slot,
                steps,
                name,
                at,
                is_constant: variable.is_constant,
            };
        }
        prelude.push(spare, self.operand(root));
        let name = if let Expr::Variable(parts, ..) = root { Some(parts.1.clone()) } else { None };
        Place {
            root: spare,
            steps,
            is_constant: name.is_some(),
            name: name.unwrap_or_default(),
            at,
        }
    }

    /// Evaluates arguments into new slots.
    pub(super) fn arguments(&mut self, args: &[Expr], prelude: &mut Prelude) -> Range<usize> {
        let first = self.scope.reserve(args.len());
        for (slot, arg) in (first..).zip(args) {
            prelude.push(slot, self.operand(arg));
        }
        first..first + args.len()
    }

    pub(super) fn prepare<'e>(&mut self, chain: &'e Expr, mut prelude: Prelude) -> Chain<'e> {
        let (root, links) = links(chain);
        let is_variable = self.variable_of(root).is_some();
        let has_result = links.iter().rev().skip(1).any(|link| link.method().is_some());
        let spare = self.scope.reserve(usize::from(!is_variable));
        let result = self.scope.reserve(usize::from(has_result));
        // A variable serves as an index where it is, unless something may change it before it is used.
        let link_is_quiet = |link: &Link| {
            link.method().map_or(is_quiet(link.step), |call| call.args.iter().all(is_quiet))
        };
        let is_calm = is_quiet(root) && links.iter().all(link_is_quiet) && !has_result;
        let mut rest = Vec::new();
        for link in links {
            self.weight += 1;
            let key = match link.step {
                Expr::MethodCall(call, _) if !link.is_index => {
                    rest.push((
                        link,
                        Prepared::Method(call, self.arguments(&call.args, &mut prelude)),
                    ));
                    continue;
                }
                Expr::Property(property, _) => {
                    StepKey::Property(property.2.clone(), Box::new(link.step.clone()))
                }
                Expr::IntegerConstant(index, _) => StepKey::Int(*index),
                index => match self.variable_of(index).map(|it| it.slot) {
                    Some(slot)
                        if is_calm && self.variable_of(root).is_none_or(|it| it.slot != slot) =>
                    {
                        StepKey::Slot(slot)
                    }
                    _ => StepKey::Slot(
                        self.arguments(std::slice::from_ref(index), &mut prelude).start,
                    ),
                },
            };
            let getter = match &key {
                StepKey::Property(name, _) => self.env.builtin(&format!("get${name}"), 1),
                _ => self.env.builtin("index$get$", 2),
            };
            rest.push((
                link,
                Prepared::Step(Step {
                    key,
                    at: link.step.start_position(),
                    mark: link.position,
                    is_optional: link.is_optional,
                    getter,
                }),
            ));
        }
        let place = self.root(root, spare, &mut prelude);
        Chain { prelude, place, rest, result }
    }

    /// The place that is assigned to. The parser lets no method stand in one.
    pub(super) fn target(&mut self, target: &Expr, prelude: Prelude) -> (Prelude, Place) {
        let Chain { mut prelude, mut place, rest, .. } = self.prepare(target, prelude);
        let step =
            |(_, prepared)| if let Prepared::Step(step) = prepared { Some(step) } else { None };
        place.steps.extend(rest.into_iter().filter_map(step));
        self.watch_for_lost_write(&place, place.steps.len().saturating_sub(1), &mut prelude);
        (prelude, place)
    }

    pub(super) fn chain(&mut self, chain: &Expr) -> Code {
        if let Some(code) = self.subset_test(chain) {
            return code;
        }
        self.scoped(|this| {
            let first = this.scope.used;
            let Chain { prelude, place, rest, result } = this.prepare(chain, Prelude::default());
            this.follow(prelude, first..this.scope.used, place, rest.into_iter(), result)
        })
        .0
    }

    /// The code for the rest of a chain, from a place on.
    fn follow(
        &mut self,
        mut prelude: Prelude,
        temporaries: Range<usize>,
        mut place: Place,
        mut rest: std::vec::IntoIter<(Link, Prepared)>,
        result: usize,
    ) -> Code {
        while let Some((link, _)) = rest.as_mut_slice().first_mut() {
            if std::mem::take(&mut link.is_optional) {
                let so_far = place.clone();
                let after = self.follow(Prelude::default(), 0..0, place, rest, result);
                let optional = move |frame: &mut Frame| match so_far.read(frame) {
                    Ok(value) if !value.is_unit() => after.outcome(frame),
                    result => result.map_err(Into::into).into(),
                };
                return prelude.before(temporaries, optional);
            }
            let (call, args, at) = match rest.next().expect("it has a first") {
                (_, Prepared::Step(step)) => {
                    place.steps.push(step);
                    continue;
                }
                (link, Prepared::Method(call, args)) => (call, args, link.step.position()),
            };
            self.watch_for_lost_write(&place, place.steps.len(), &mut prelude);
            if rest.len() == 0 {
                return self.method(call, true, at).code(place, args, prelude, temporaries);
            }
            prelude.push(
                result,
                Operand::Code(self.method(call, true, at).code(
                    place,
                    args,
                    Prelude::default(),
                    0..0,
                )),
            );
            place = Place::temporary(result, at);
        }
        let slowly = |place: &Place, frame: &mut Frame| {
            place.read_to(frame, place.steps.len()).map_err(Into::into).into()
        };
        match &place.steps[..] {
            [.., Step { key: StepKey::Property(name, _), .. }] if name == "len" => {
                let mut holder = place.clone();
                holder.steps.pop();
                prelude.before(temporaries, move |frame| {
                    match holder.find(&frame.slots).and_then(array_in) {
                        Some(items) => Outcome::of_int(items.len() as i64),
                        None => slowly(&place, frame),
                    }
                })
            }
            _ => prelude.before(temporaries, move |frame| match place.find(&frame.slots) {
                Some(part) => Outcome::copy_of(part),
                None => slowly(&place, frame),
            }),
        }
    }

    /// Gives a lint's note on a write, if the write turns out to be to a copy.
    fn watch_for_lost_write(&mut self, place: &Place, steps: usize, prelude: &mut Prelude) {
        let Some(note) = self.env.session.code.lost_writes.borrow().get(&place.at).cloned() else {
            return;
        };
        let (place, is_checked) = (place.clone(), Cell::new(false));
        let check = Code::new(move |frame| {
            if !is_checked.replace(true)
                && let (Ok(Some(None)), Ok(value)) =
                    (place.anchor(frame, steps), place.read_to(frame, steps))
                && share_in(&value).is_none()
                && (value.is_array() || value.is_map() || value.is_string())
            {
                frame.env.session.note_at(place.at, &note);
            }
            Ok(Dynamic::UNIT)
        });
        prelude.push(self.scope.reserve(1), Operand::Code(check));
    }

    pub(super) fn unbound_this(at: rhai::Position) -> Code {
        Code::failing(move || EvalAltResult::ErrorUnboundThis(at))
    }
}
