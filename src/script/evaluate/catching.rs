//! `try` and `catch`.

use rhai::{Dynamic, EvalAltResult as Error, FlowControl, Map, Position};

use super::frame::{Code, Unwind};
use super::scope::Translator;
use crate::cow::{copy, hold, put};
use crate::script::language::tree::name_of;
use crate::script::language::visible_name;
use crate::script::runtime::Session;

impl Translator<'_> {
    pub(super) fn attempt(&mut self, flow: &FlowControl) -> Code {
        let body = self.block(flow.body.statements());
        let ((slot, handler), variables) = self.scoped(|this| {
            (
                name_of(&flow.expr).map(|name| this.scope.add(name, false)),
                this.sequence(flow.branch.statements()),
            )
        });
        // An error may leave temporary values in the slots that the body has used.
        let spent = variables.start..self.scope.size;
        Code::new(move |frame| {
            let mut error = match body.run(frame) {
                Err(Unwind(Some(error))) if error.is_catchable() && !error.is_pseudo_error() => {
                    error
                }
                result => return result,
            };
            frame.release(spent.clone());
            if let Some(slot) = slot {
                put(&mut frame.slots[slot], caught(&mut error, frame.env.session));
            }
            let result = handler.run(frame);
            frame.release(variables.clone());
            match result {
                // A `throw` with no value throws the error again.
                Err(Unwind(Some(again))) if matches!(&*again, Error::ErrorRuntime(value, _) if value.is_unit()) =>
                {
                    error.set_position(again.position());
                    Err(error.into())
                }
                result => result.map(|_| Dynamic::UNIT),
            }
        })
    }
}

/// What `catch` is given: the value that was thrown, or else a map with the fields that Rhai gives it.
fn caught(error: &mut Error, session: &Session) -> Dynamic {
    if let Error::ErrorRuntime(value, _) = error.unwrap_inner() {
        return hold(copy(value));
    }
    // Rhai counts the lines of all the sources together.
    let own_line = |line: u16| {
        session.locate(Position::new(line.max(1), 1)).map_or(line.into(), |spot| spot.line)
    };
    let (at, text) = (error.take_position(), |text: &str| {
        Dynamic::from(with_lines(&visible_name(text), own_line))
    });
    let kind = format!("{error:?}").split('(').next().unwrap_or_default().to_owned();
    let mut fields = vec![("message", text(&error.to_string())), ("error", kind.into())];
    if let Some(line) = at.line() {
        fields.push(("line", (own_line(line as u16) as i64).into()));
        fields.push(("position", (at.position().unwrap_or(0) as i64).into()));
    }
    match &*error {
        Error::ErrorFunctionNotFound(name, _)
        | Error::ErrorNonPureMethodCallOnConstant(name, _) => fields.push(("function", text(name))),
        Error::ErrorInFunctionCall(name, source, ..) => {
            fields.extend([("function", text(name)), ("source", text(source))])
        }
        Error::ErrorMismatchDataType(wanted, found, _)
        | Error::ErrorMismatchOutputType(wanted, found, _) => {
            fields.extend([("requested", text(wanted)), ("actual", text(found))]);
        }
        Error::ErrorArrayBounds(len, index, _)
        | Error::ErrorStringBounds(len, index, _)
        | Error::ErrorBitFieldBounds(len, index, _) => {
            fields.extend([("length", (*len as i64).into()), ("index", (*index).into())]);
        }
        Error::ErrorVariableNotFound(name, _)
        | Error::ErrorPropertyNotFound(name, _)
        | Error::ErrorAssignmentToConstant(name, _) => {
            fields.push(("variable", text(name)));
        }
        Error::ErrorInModule(name, ..) | Error::ErrorModuleNotFound(name, _) => {
            fields.push(("module", text(name)))
        }
        Error::ErrorDotExpr(message, _) => fields.push(("property", text(message))),
        Error::ErrorIndexingType(types, _) => fields.push(("type", text(types))),
        _ => {}
    }
    let mut map = Map::new();
    fields.into_iter().for_each(|(key, value)| drop(map.insert(key.into(), value)));
    hold(map.into())
}

/// Replaces the line in each `(line 3, position 7)`.
fn with_lines(text: &str, own_line: impl Fn(u16) -> usize) -> String {
    let mend = |(index, piece): (usize, &str)| {
        let parts = piece.split_once(", position ").filter(|_| index > 0);
        let mended = parts.and_then(|(line, rest)| {
            Some(format!("{}, position {rest}", own_line(line.parse().ok()?)))
        });
        mended.unwrap_or_else(|| piece.to_owned())
    };
    text.split("(line ").enumerate().map(mend).collect::<Vec<_>>().join("(line ")
}
