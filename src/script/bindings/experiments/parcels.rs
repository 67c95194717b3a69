//! A search, packed for another thread.
//!
//! Script values and the interpreter stay on their own thread. What can leave is the built-in
//! domains, plain options, and functions once they are machine code.

use std::sync::Arc;

use rhai::{Dynamic, FnPtr};

use super::methods::{Method, Search};
use super::plan::Plan;
use crate::domains::queens::Queens;
use crate::domains::tiles::{Board, Puzzle};
use crate::script::bindings::routes::AnyRoute;
use crate::script::bindings::subjects::AnyProblem;
use crate::script::interface::{Argument, Call, Compiled, Options};
use crate::script::runtime::{Fallible, function_label};
use crate::script::solving::{Heuristic, Portable, compile_schedule};

/// Makes a script value on whichever thread needs it.
#[derive(Clone)]
pub(super) struct Parcel(Arc<dyn Fn() -> Dynamic + Send + Sync>);

impl Parcel {
    fn of(value: &Dynamic) -> Option<Self> {
        fn copy<T: Clone + Send + Sync + 'static>(value: &Dynamic) -> Option<Parcel> {
            let value: T = value.flatten_clone().try_cast()?;
            Some(Parcel(Arc::new(move || Dynamic::from(value.clone()))))
        }
        let kinds = [
            copy::<Puzzle>,
            copy::<Queens>,
            copy::<AnyRoute>,
            copy::<i64>,
            copy::<f64>,
            copy::<bool>,
            copy::<String>,
            copy::<()>,
        ];
        kinds.into_iter().find_map(|kind| kind(value))
    }

    fn of_code(code: Compiled) -> Self {
        Self(Arc::new(move || code.function().into()))
    }

    pub(super) fn open(&self) -> Dynamic {
        self.0()
    }
}

pub(super) struct PackedSearch {
    algorithm: &'static str,
    heuristic: Option<Portable>,
    options: Vec<(String, Parcel)>,
    takes_seed: bool,
}

impl PackedSearch {
    /// `None` if some part of the method needs the interpreter on this subject.
    fn new(method: &Method, subject: &Dynamic, call: &Call) -> Fallible<Option<Self>> {
        let Some(built_in) = &method.built_in else { return Ok(None) };
        // On a puzzle, `solve` spreads itself over the cores, and builds its tables once for all.
        if built_in.name == "solve" && subject.is::<Puzzle>() {
            return Ok(None);
        }
        let Search { heuristic, options, takes_seed, .. } = &method.search;
        let call = &Call::new(built_in.name, call.context, call.session);
        Options::checked(options.clone(), built_in.options, call)?;
        let mut packed = Self {
            algorithm: built_in.name,
            heuristic: None,
            options: Vec::new(),
            takes_seed: *takes_seed,
        };
        for (key, value) in options {
            let parcel = match value.flatten_clone().try_cast::<FnPtr>() {
                Some(schedule) => compile_schedule(schedule, call)?.map(Parcel::of_code),
                None => Parcel::of(value),
            };
            let Some(parcel) = parcel else { return Ok(None) };
            packed.options.push((key.to_string(), parcel));
        }
        let Some(function) = heuristic else { return Ok(Some(packed)) };
        let (Ok(Some(problem)), Some(heuristic)) =
            (AnyProblem::read(subject, call), Heuristic::read(&function.clone().into(), call)?)
        else {
            return Ok(None);
        };
        let label = function_label(function);
        let named = |portable: Portable| Portable::Named(label, portable.into());
        Ok(problem
            .portable(&heuristic, call)?
            .map(|h| Self { heuristic: Some(named(h)), ..packed }))
    }

    pub(super) fn open(&self, call: &Call) -> Fallible<Search> {
        let heuristic = self.heuristic.as_ref().map(|h| h.open(call)).transpose()?;
        let option = |(key, parcel): &(String, Parcel)| (key.into(), parcel.open());
        Ok(Search {
            algorithm: FnPtr::new(self.algorithm)?,
            heuristic: heuristic.map(Heuristic::into_function),
            options: self.options.iter().map(option).collect(),
            takes_seed: self.takes_seed,
        })
    }
}

/// What the packing of a method depends on: of a puzzle, only its goal.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Goal(Board),
    Instance(usize),
}

/// Packs runs as they come up, and remembers the latest packing of each method.
pub(super) struct Packer<'a> {
    plan: &'a Plan,
    latest: Vec<Option<(Setting, Option<Arc<PackedSearch>>)>>,
}

impl<'a> Packer<'a> {
    pub(super) fn new(plan: &'a Plan) -> Self {
        Self { plan, latest: vec![None; plan.methods.len()] }
    }

    /// The run's subject and search; `None` if it must stay on this thread.
    pub(super) fn pack(
        &mut self,
        run: usize,
        call: &Call,
    ) -> Fallible<Option<(Parcel, Arc<PackedSearch>)>> {
        let place = self.plan.place(run);
        let subject = &self.plan.subjects[place.instance];
        let Some(parcel) = Parcel::of(subject) else { return Ok(None) };
        let goal = subject.read_lock::<Puzzle>().map(|puzzle| *puzzle.goal());
        let setting = goal.map_or(Setting::Instance(place.instance), Setting::Goal);
        let latest = &mut self.latest[place.method];
        if latest.as_ref().is_none_or(|latest| latest.0 != setting) {
            let before = call.session.rng.borrow().clone();
            let packed = PackedSearch::new(&self.plan.methods[place.method], subject, call);
            // A table of `per_tile` that was made by chance must come from each run's own seed.
            let is_fixed = call.session.rng.replace(before.clone()) == before;
            let packed = packed.map_err(|error| self.plan.blame(run, error))?;
            *latest = Some((setting, packed.filter(|_| is_fixed).map(Arc::new)));
        }
        Ok(latest.clone().and_then(|latest| Some((parcel, latest.1?))))
    }
}
