//! An algorithm with a heuristic and options of its own, as `configured` makes it.

use std::rc::Rc;

use rhai::{Dynamic, FnPtr, Map};

use crate::script::interface::{Call, Callback, Options};
use crate::script::language::made_of;
use crate::script::runtime::{Fallible, fail};

#[derive(Clone)]
pub(crate) struct Configured {
    pub(crate) algorithm: FnPtr,
    pub(crate) heuristic: Option<FnPtr>,
    pub(crate) options: Map,
}

impl Configured {
    /// Any function, with the settings that it has been given so far.
    pub(crate) fn of(algorithm: FnPtr) -> Self {
        let given = made_of::<Self>(&algorithm).map(Rc::unwrap_or_clone);
        given.unwrap_or(Self { algorithm, heuristic: None, options: Map::new() })
    }

    /// With a heuristic, options, or both in that order, in place of its own.
    pub(crate) fn with<'a>(&self, settings: impl Iterator<Item = &'a Dynamic>) -> Fallible<Self> {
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
    pub(crate) fn check(&self, call: &Call) -> Fallible<()> {
        let name = self.algorithm.fn_name();
        let mut overloads = call.session.catalog.overloads(name);
        let (Some(only), None) = (overloads.next(), overloads.next()) else { return Ok(()) };
        if self.options.is_empty() || Callback::is_scripted(&self.algorithm, call) {
            return Ok(());
        }
        if only.options.is_empty() {
            return fail(format!("{name} takes no options"));
        }
        Options::checked(self.options.clone(), only, &Call::new(name, call.context, call.session))
            .map(drop)
    }
}
