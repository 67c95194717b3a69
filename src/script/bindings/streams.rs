//! Standard input and standard error.

use rhai::Dynamic;

use crate::script::interface::{Call, Registry, functions};
use crate::script::runtime::{Fallible, fail};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

functions!(
    /// The next line of standard input without its ending, or `()` at the end of the input. It first shows the prompt,
    /// if one is given. It waits for that line only, so a script can talk to another program through a pipe.
    /// ```
    /// fn ask_for_move() { parse_int(input("your move: ") ?? "0") }
    /// ```
    fn input(call: &Call, prompt: Option<&Dynamic>) -> Fallible<Dynamic> {
        let prompt = prompt.map(|prompt| call.types().show(prompt)).unwrap_or_default();
        let line = call.session.console.read_line(&prompt);
        call.session.check()?;
        Ok(line
            .or_else(|error| fail(format!("cannot read the input: {error}")))?
            .map(Dynamic::from)
            .unwrap_or_default())
    }

    /// As `print`, but to standard error, where it does not mix with the script's results.
    /// ```
    /// eprint("thinking...");
    /// ```
    fn eprint(call: &Call, value: &Dynamic) -> Fallible<()> {
        super::printed(value, call).map(|text| call.session.console.print_error(&text))
    }
);
