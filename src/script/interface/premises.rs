//! The captured variables that compiled code takes for constants, which another of the user's functions may change.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashSet;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use rhai::{Dynamic, FnPtr};

use crate::cow::{array_in, bound, copy, inside, is_same, map_in, peek, pointers, variable_in};
use crate::jit::Runner;

/// Where a function keeps its code, if it has any.
pub(crate) type CodeSlot = Rc<RefCell<Option<Arc<Runner>>>>;

/// What the code of one function rests on.
pub(super) struct Premises {
    /// The function, and the constants that it names.
    sources: Vec<Dynamic>,
    /// The variables that those lead to, each with a copy of what it held before anything was interpreted.
    variables: OnceCell<Vec<[Dynamic; 2]>>,
    code: CodeSlot,
    pub(super) are_broken: Cell<bool>,
}

/// Those of all the functions that one call of a built-in has compiled.
#[derive(Default)]
pub(super) struct AllPremises(RefCell<Vec<Weak<Premises>>>);

impl AllPremises {
    /// They are watched for as long as the result is kept.
    pub(super) fn add(&self, sources: Vec<Dynamic>, code: CodeSlot) -> Rc<Premises> {
        let (variables, are_broken) = Default::default();
        let premises = Rc::new(Premises { sources, variables, code, are_broken });
        self.0.borrow_mut().push(Rc::downgrade(&premises));
        premises
    }

    /// Runs the user's code on the evaluator, and then takes away all the machine code that this has outdated.
    pub(super) fn watching<T>(&self, interpret: impl FnOnce() -> T) -> T {
        self.0.borrow_mut().retain(|it| it.upgrade().is_some_and(|it| !it.variables().is_empty()));
        let result = interpret();
        self.0.borrow_mut().retain(|it| it.upgrade().is_some_and(|it| it.check()));
        result
    }
}

impl Premises {
    fn variables(&self) -> &[[Dynamic; 2]] {
        self.variables.get_or_init(|| {
            let mut found = Found::default();
            self.sources.iter().for_each(|value| found.visit(value));
            found.variables
        })
    }

    /// Whether they still hold.
    fn check(&self) -> bool {
        let hold = self.variables().iter().all(|[variable, old]| is_same(&copy(variable), old));
        if !hold {
            self.are_broken.set(true);
            self.code.take();
        }
        hold
    }
}

#[derive(Default)]
struct Found {
    variables: Vec<[Dynamic; 2]>,
    seen: HashSet<usize>,
}

impl Found {
    /// It passes over containers, since no code is made for a closure that is in one.
    fn visit(&mut self, value: &Dynamic) {
        let Some(variable) = variable_in(value) else {
            if matches!(pointers(value), Some((cell, 2..)) if !self.seen.insert(cell.addr())) {
                return;
            }
            array_in(value).into_iter().flatten().for_each(|item| self.visit(item));
            map_in(value).into_iter().flatten().for_each(|field| self.visit(field.1));
            let function = inside::<FnPtr>(peek(value));
            return function.into_iter().flat_map(FnPtr::curry).for_each(|item| self.visit(item));
        };
        if let Ok(held) = variable.try_borrow()
            && self.seen.insert(variable.as_ptr().addr())
        {
            self.variables.push([bound(value), copy(&held)]);
            self.visit(&held);
        }
    }
}
