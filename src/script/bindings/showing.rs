//! Printing the values whose states a user's `show` writes out.
//!
//! `Value::show` cannot call a script's function. So whatever prints for a script asks [`printed`].

use std::rc::Rc;

use rhai::{Dynamic, Engine, NativeCallContext};

use crate::report::side_by_side;
use crate::script::interface::{Call, Registry};
use crate::script::rules::{ScriptLandscape, ScriptProblem};
use crate::script::runtime::{Fallible, Session};
use crate::script::solving::{Position, Run, Show, show_of};

pub(super) fn register(registry: &mut Registry) {
    registry.syntax(install);
}

fn install(engine: &mut Engine, session: &Rc<Session>) {
    fn for_type<T: Clone + 'static>(engine: &mut Engine, session: &Rc<Session>) {
        for name in ["print", "to_string"] {
            let session = Rc::clone(session);
            engine.register_fn(name, move |context: NativeCallContext, value: T| {
                text_for(&Dynamic::from(value), &Call::new(name, &context, &session))
            });
        }
    }
    for_type::<Position>(engine, session);
    for_type::<ScriptProblem>(engine, session);
    for_type::<ScriptLandscape>(engine, session);

    let session = Rc::clone(session);
    engine.register_fn("get$trace", move |context: NativeCallContext, run: Run| {
        let Some(trace) = &run.trace else {
            let found = run.found.as_ref().filter(|found| found.is_traced);
            let table = found.and_then(|found| found.explanation(&session.catalog.types));
            return Ok(table.map(|table| Dynamic::from(Rc::new(table))).unwrap_or_default());
        };
        let call = &Call::new("trace", &context, &session);
        let table = trace.shown_table(run.own_show(call.types()).as_ref(), call)?;
        Fallible::Ok(Dynamic::from(Rc::new(table)))
    });
}

/// Answers Rhai's call of `print` or `to_string`.
fn text_for(value: &Dynamic, call: &Call) -> Fallible<String> {
    let text = printed(value, call);
    // The alarm may have cut the text short.
    call.session.settings.alarm.check()?;
    text
}

/// The start of a problem or a landscape that has a `show`, and any goal state, each with its name.
pub(super) fn ends(value: &Dynamic, call: &Call) -> Fallible<Option<Vec<(String, String)>>> {
    let Some(show @ Show::Function(..)) = show_of(value, call.types()) else { return Ok(None) };
    let problem = value
        .read_lock::<ScriptProblem>()
        .map(|problem| [problem.outline().start.clone(), problem.goal()]);
    let landscape =
        || Some([value.read_lock::<ScriptLandscape>()?.outline().start.clone(), Dynamic::UNIT]);
    let Some(states) = problem.or_else(landscape) else { return Ok(None) };
    let states = ["start", "goal"].into_iter().zip(states);
    let named = |(name, state): (&str, Dynamic)| Ok((name.to_owned(), show.text(&state, call)?));
    states.filter(|(_, state)| !state.is_unit()).map(named).collect::<Fallible<_>>().map(Some)
}

/// A value as it prints by itself.
pub(in crate::script) fn printed(value: &Dynamic, call: &Call) -> Fallible<String> {
    let position = value.read_lock::<Position>().map(|position| position.clone());
    if let Some(text) = position.map(|position| position.own_text(call)).transpose()?.flatten() {
        return Ok(text);
    }
    let Some(ends) = ends(value, call)? else { return Ok(call.types().show(value)) };
    let texts: Vec<String> = ends.into_iter().map(|(_, text)| text).collect();
    Ok(side_by_side(&texts, "  ->  "))
}
