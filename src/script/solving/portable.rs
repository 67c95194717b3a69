//! A heuristic, made ready for one problem so that another thread can use it.

use std::rc::Rc;

use rhai::{Dynamic, NativeCallContext};

use super::domain::{Domain, Scripted, prepare};
use super::heuristic::{Heuristic, Prepared, Special};
use crate::script::interface::{Call, Callback, Compiled};
use crate::script::runtime::{Fallible, fail};

pub(crate) enum Portable {
    BuiltIn(&'static str),
    Special(Ready),
    Compiled(Compiled),
    MaxOf(Vec<Self>),
    Named(String, Box<Self>),
}

impl Portable {
    /// `None` if some part of it needs the interpreter.
    pub(super) fn new<D: Domain>(
        domain: &D,
        of: &Heuristic,
        call: &Call,
    ) -> Fallible<Option<Self>> {
        Ok(match of {
            Heuristic::BuiltIn(name) => Some(Self::BuiltIn(name)),
            Heuristic::Special(special) => {
                let prepared = prepare(domain, &**special, call)?;
                Some(Self::Special(Ready { label: special.label(), prepared }))
            }
            Heuristic::Script(callback) => {
                Scripted::new(domain, callback, call)?.compiled().map(Self::Compiled)
            }
            Heuristic::MaxOf(parts) => {
                let parts = parts.iter().map(|part| Self::new(domain, part, call));
                parts.collect::<Fallible<Option<_>>>()?.map(Self::MaxOf)
            }
            Heuristic::Named(_, inner) => Self::new(domain, inner, call)?,
        })
    }

    pub(crate) fn open(&self, call: &Call) -> Fallible<Heuristic> {
        Ok(match self {
            Self::BuiltIn(name) => Heuristic::BuiltIn(name),
            Self::Special(ready) => Heuristic::Special(Rc::new(ready.clone())),
            Self::Compiled(code) => {
                Heuristic::Script(Callback::new(code.function(), "a heuristic", &[&[]], call)?)
            }
            Self::MaxOf(parts) => {
                Heuristic::MaxOf(parts.iter().map(|part| part.open(call)).collect::<Fallible<_>>()?)
            }
            Self::Named(label, inner) => Heuristic::Named(label.clone(), inner.open(call)?.into()),
        })
    }
}

/// A special heuristic that has already met its goal.
#[derive(Clone)]
pub(crate) struct Ready {
    label: String,
    prepared: Prepared,
}

impl Special for Ready {
    fn label(&self) -> String {
        self.label.clone()
    }

    fn prepare(&self, _: &Dynamic, _: &Call) -> Fallible<Option<Prepared>> {
        Ok(Some(self.prepared.clone()))
    }

    fn evaluate(&self, _: &NativeCallContext, _: &Dynamic, _: &Dynamic) -> Fallible<Dynamic> {
        fail("no script runs on this thread")
    }
}
