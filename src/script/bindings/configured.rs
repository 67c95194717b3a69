//! An algorithm with settings of its own.

use std::rc::Rc;

use rhai::{Dynamic, FnPtr};

use crate::script::evaluate;
use crate::script::experiment::Configured;
use crate::script::interface::{Call, Registry, Text, functions};
use crate::script::language::made_function;
use crate::script::runtime::{Fallible, fail};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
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
            evaluate::call(context, &algorithm, &mut args)
        }))
    }
);
