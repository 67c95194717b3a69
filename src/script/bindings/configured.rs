//! An algorithm with settings of its own.

use std::rc::Rc;

use rhai::{Dynamic, FnPtr, Map};

use crate::script::interface::{Call, Callback, Options, Registry, Text, functions};
use crate::script::language::{made_function, made_of};
use crate::script::runtime::{Fallible, fail};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

#[derive(Clone)]
pub(super) struct Configured {
    pub(super) algorithm: FnPtr,
    pub(super) heuristic: Option<FnPtr>,
    pub(super) options: Map,
}

impl Configured {
    /// Any function, with the settings that it has been given so far.
    pub(super) fn of(algorithm: FnPtr) -> Self {
        let given = made_of::<Self>(&algorithm).map(Rc::unwrap_or_clone);
        given.unwrap_or(Self { algorithm, heuristic: None, options: Map::new() })
    }

    /// With a heuristic, options, or both in that order, in place of its own.
    fn with<'a>(&self, settings: impl Iterator<Item = &'a Dynamic>) -> Fallible<Self> {
        let mut settings = settings.map(Dynamic::flatten_clone).filter(|s| !s.is_unit()).peekable();
        let heuristic = settings.next_if(Dynamic::is_fnptr).map(Dynamic::cast);
        let mut options = self.options.clone();
        options.extend(
            settings.next_if(Dynamic::is_map).map(Dynamic::cast::<Map>).unwrap_or_default(),
        );
        if settings.next().is_some() {
            return fail(
                "an algorithm's settings are a function, a map of options, or both in that order",
            );
        }
        Ok(Self {
            algorithm: self.algorithm.clone(),
            heuristic: heuristic.or(self.heuristic.clone()),
            options,
        })
    }

    /// Finds a wrong option now, and not in the middle of a long experiment.
    fn check(&self, call: &Call) -> Fallible<()> {
        let name = self.algorithm.fn_name();
        let mut overloads = call.session.catalog.overloads(name);
        let (Some(only), None) = (overloads.next(), overloads.next()) else { return Ok(()) };
        if self.options.is_empty() || Callback::is_scripted(&self.algorithm, call) {
            return Ok(());
        }
        if only.options.is_empty() {
            return fail(format!("{name} takes no options"));
        }
        Options::checked(
            self.options.clone(),
            only.options,
            &Call::new(name, call.context, call.session),
        )
        .map(drop)
    }
}

functions!(
    /// An algorithm under a name of its own, with its heuristic or evaluation function and its
    /// options. The result is a function of the subject alone, for `compare` or `tournament`.
    /// ```
    /// let hasty = configured("hasty", astar, manhattan, #{ weight: 3 });
    /// assert(hasty.call(puzzle("724506831")).solved);
    /// ```
    fn configured(
        call: &Call,
        label: Text,
        algorithm: FnPtr,
        heuristic: Option<&Dynamic>,
        options: Option<&Dynamic>,
    ) -> Fallible<FnPtr> {
        let configured =
            Configured::of(algorithm).with([heuristic, options].into_iter().flatten())?;
        configured.check(call)?;
        Ok(made_function(&label, Rc::new(configured), |context, configured, args| {
            let [subject, settings @ ..] = args else {
                return fail("an algorithm needs something to search");
            };
            let Configured { algorithm, heuristic, options } =
                configured.with(settings.iter().map(|s| &**s))?;
            let mut args = vec![subject.flatten_clone()];
            args.extend(heuristic.map(Dynamic::from));
            args.extend((!options.is_empty()).then(|| options.into()));
            algorithm.call_raw(context, None, args)
        }))
    }
);
