//! Converts Rhai's error into an `Error` for the user.

use rhai::EvalAltResult as Fault;

use super::error::{Diagnosis, Error, ErrorKind};
use super::names::Known;
use super::syntax;
use crate::script::language::is_closure_name;
use crate::script::runtime::{CONTEXT, Halt, Spot, plain_type_name, too_deep};

/// The most calls that a message lists.
const MAX_NOTES: usize = 6;

/// Explains why a script stopped. If it was halted, by Ctrl-C or a limit for example, the halt is
/// reported as the cause, whichever error Rhai gave.
pub(crate) fn diagnose(fault: Option<&Fault>, halt: Option<Halt>, known: &Known) -> Error {
    let mut diagnosis = Diagnosis::default();
    let mut inside: Option<&str> = None;
    let mut innermost = fault;
    while let Some(fault) = innermost {
        let spot = known.session.locate(fault.position());
        let place = |verb: &str| {
            spot.as_ref().map(|spot| format!(", {verb} at {spot}")).unwrap_or_default()
        };
        let (note, inner) = match fault {
            Fault::ErrorInFunctionCall(name, remark, inner, _) if name == CONTEXT => {
                (Some(remark.clone()), inner)
            }
            Fault::ErrorInFunctionCall(name, _, inner, _) if is_closure_name(name) => {
                inside = None;
                (spot.is_some().then(|| format!("in a closure{}", place("called"))), inner)
            }
            // Rhai's own functions, such as `map`, show as calls too. Leave them out, since the
            // note about their callback says more.
            Fault::ErrorInFunctionCall(name, _, inner, _)
                if matches!(**inner, Fault::ErrorInFunctionCall(..)) && known.is_standard(name) =>
            {
                (None, inner)
            }
            Fault::ErrorInFunctionCall(name, _, inner, _) => {
                inside = Some(name);
                (Some(format!("in `{name}`{}", place("called"))), inner)
            }
            Fault::ErrorInModule(name, inner, _) => {
                (Some(format!("in {name}{}", place("imported"))), inner)
            }
            _ => {
                diagnosis.spot = spot.or(diagnosis.spot);
                diagnosis.message = describe(fault, inside, &mut diagnosis.spot, known);
                break;
            }
        };
        diagnosis.spot = spot.or(diagnosis.spot);
        diagnosis.notes.extend(note);
        innermost = Some(inner);
    }
    diagnosis.notes.dedup();
    diagnosis.notes.reverse();
    if diagnosis.notes.len() > MAX_NOTES {
        let left_out = MAX_NOTES / 2..diagnosis.notes.len() - MAX_NOTES / 2;
        diagnosis.notes.splice(left_out.clone(), [format!("... {} more calls", left_out.len())]);
    }
    let kind = match halt {
        Some(Halt::Interrupted) => ErrorKind::Interrupted,
        Some(Halt::OutputClosed | Halt::ShareDone) => ErrorKind::Finished,
        _ => ErrorKind::Failed,
    };
    diagnosis.message = halt.as_ref().map_or(diagnosis.message, describe_halt);
    Error::new(kind, &diagnosis)
}

fn describe_halt(halt: &Halt) -> String {
    match halt {
        Halt::Interrupted => "interrupted".to_owned(),
        Halt::OutputClosed => "the output was closed".to_owned(),
        Halt::ShareDone => "the shard is done".to_owned(),
        Halt::OutputFailed(cause) => format!("cannot write the output: {cause}"),
        Halt::Seconds(limit) => super::error::out_of_time(*limit),
        Halt::Memory(limit) => format!(
            "the script needs more memory than the limit of {} MB allows\n\
             look for something that grows without end, or raise --max-memory",
            limit >> 20
        ),
        Halt::Recursion => too_deep(),
        Halt::Nesting(limit) => format!(
            "a value is nested more than {limit} deep\n\
             keep a long chain in one array, with each link holding the index of the next"
        ),
    }
}

fn describe(fault: &Fault, inside: Option<&str>, spot: &mut Option<Spot>, known: &Known) -> String {
    match fault {
        Fault::ErrorParsing(error, _) => syntax::explain(error, spot),
        Fault::ErrorRuntime(value, _) if value.is_string() => value.to_string(),
        Fault::ErrorRuntime(value, _) => {
            format!("the script threw {}", known.session.catalog.types.mention(value))
        }
        Fault::ErrorVariableNotFound(name, _) => known.no_variable(name, inside),
        Fault::ErrorFunctionNotFound(signature, _) => known.no_function(signature),
        Fault::ErrorDotExpr(message, _) => known.no_property(message),
        Fault::ErrorPropertyNotFound(key, _) => format!(
            "the map has no key `{key}`\ntest for a key with `{key:?} in map`, or read it with `map.get({key:?}) ?? default`"
        ),
        Fault::ErrorModuleNotFound(name, _) => {
            format!(
                "nothing was imported as `{name}`\nimport a file with `import \"file\" as {name};`"
            )
        }
        Fault::ErrorIndexingType(what, _) => {
            let (container, index) = what.split_once(" [").unwrap_or((what, ""));
            known.no_index(
                plain_type_name(container),
                plain_type_name(index.split(']').next().unwrap_or(index)),
            )
        }
        Fault::ErrorMismatchDataType(wanted, found, _)
        | Fault::ErrorMismatchOutputType(wanted, found, _) => {
            let advice = match (plain_type_name(wanted), plain_type_name(found)) {
                ("bool", "array" | "heap" | "queue" | "set" | "dict" | "value") => {
                    "\na condition is true or false: to test for items, write `!x.is_empty()`"
                }
                ("string", "int" | "array" | "board") => {
                    "\nthe keys of a map are strings; for other keys, use a `dict()`"
                }
                ("int", "range") => "\nfor a slice, write `array.extract(1..3)`",
                ("char", "string") => "\na character stands in single quotes, as in `'x'`",
                ("bool", _) => "\na condition is true or false: compare, as in `n != 0`",
                ("int", "float") => "\nconvert with `x.to_int()`",
                _ => "",
            };
            format!(
                "this is of type {}, but {} is needed{advice}",
                plain_type_name(found),
                plain_type_name(wanted)
            )
        }
        Fault::ErrorArrayBounds(0, index, _) => {
            format!("there is no index {index}: the array is empty")
        }
        Fault::ErrorArrayBounds(len, index, _) => {
            format!("there is no index {index}: the array's are 0 to {}", len - 1)
        }
        Fault::ErrorBitFieldBounds(..) => "this is an int, not an array".to_owned(),
        Fault::ErrorFor(_) => "`for` cannot go through this value\n\
            it takes an array, a container, a board or a range such as `0..n`; for a map, use `map.keys()`"
            .to_owned(),
        Fault::ErrorUnboundThis(_) if inside.is_none() => "there is no `this` here: a closure does not capture it\n\
            copy it first, with `let me = this;`, and let the closure use `me`"
            .to_owned(),
        Fault::ErrorUnboundThis(_) => {
            let name = inside.unwrap_or_default();
            format!("`{name}` was not called as a method, so it has no `this`\ncall it as `value.{name}(...)`")
        }
        Fault::ErrorAssignmentToConstant(name, _) if inside.is_some() && known.is_outer(name) => {
            format!(
                "`{name}` cannot be changed\na `fn` can change a shared value: declare `const {name} = share(#{{ value: ... }});`, \
                 and write to `global::{name}.value`"
            )
        }
        Fault::ErrorAssignmentToConstant(name, _) => {
            format!("`{name}` cannot be changed\ndeclare a variable with `let {name} = ...`")
        }
        Fault::ErrorStackOverflow(_) => too_deep(),
        Fault::ErrorArithmetic(message, _) => syntax::lower_case(message),
        _ => {
            let text = fault.to_string();
            syntax::lower_case(text.split(" (line ").next().unwrap_or_default())
        }
    }
}
