//! Assertions and help.

use rhai::{Dynamic, FnPtr};

use crate::script::containers::Equality;
use crate::script::help;
use crate::script::interface::{Call, Registry, functions};
use crate::script::language::definitions;
use crate::script::runtime::{Fallible, fail, function_label};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

functions!(
    /// Stops the script with an error unless the condition holds.
    /// ```
    /// assert(puzzle("724506831").solvable, "this one can be solved");
    /// ```
    fn assert(call: &Call, condition: bool, message: Option<&Dynamic>) -> Fallible<()> {
        match message {
            _ if condition => Ok(()),
            Some(message) => fail(format!("assertion failed: {}", call.types().show(message))),
            None => fail("assertion failed"),
        }
    }

    /// Stops the script with an error, showing both values, unless they are equal.
    /// ```
    /// assert_eq([1, 2], [1, 2.0]);
    /// ```
    fn assert_eq(call: &Call, a: &Dynamic, b: &Dynamic) -> Fallible<()> {
        match (Equality { context: call.context, session: call.session }).holds(a, b) {
            Ok(true) => Ok(()),
            Err(error) if error.is_system_exception() => Err(error),
            _ => fail(format!(
                "assertion failed: {} is not {}",
                call.types().mention(a),
                call.types().mention(b)
            )),
        }
    }

    /// Prints help on a function, a type, an option or a value's type; or, given nothing, a short
    /// tour. `help("functions")` lists every function. At the prompt, `name?` does the same.
    /// ```
    /// help(astar);
    /// help("tie_break");
    /// ```
    fn help(call: &Call, name: Option<&Dynamic>) -> Fallible<()> {
        let engine = call.context.engine();
        let text = match name.map(|value| (value, value.read_lock::<FnPtr>())) {
            None => help::tour(call.session.console.shows_markup()),
            Some((_, Some(function))) => {
                let own = definitions(&function, call.session);
                match own.overloads.is_empty() {
                    true => help::about(&function_label(&function), engine, call.session)?,
                    false => help::about_users(&own),
                }
            }
            Some((name, None)) if name.is_string() => {
                help::about(&name.to_string(), engine, call.session)?
            }
            Some((value, None)) => {
                help::about_type(call.types().name_of(value), engine, call.session)
            }
        };
        call.session.print(text.trim_end());
        Ok(())
    }
);
