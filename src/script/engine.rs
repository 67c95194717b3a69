//! Rhai's engine, set up for heurpad.

use std::rc::Rc;

use rhai::Engine;

use super::bindings;
use super::evaluate::Evaluator;
use super::language::prepare;
use super::runtime::{Console, MAX_CALL_DEPTH, MAX_EXPRESSION_DEPTH, Session, Settings};
use super::tiering::Tiering;

pub(super) fn build(settings: Settings, console: Rc<dyn Console>) -> (Engine, Rc<Session>) {
    let mut registry = bindings::registry();
    let session = Rc::new(Session::new(settings, console, registry.take_catalog()));
    let mut engine = Engine::new();
    // Rhai's defaults for these differ between debug and release builds. It gets no limit on sizes,
    // since any would make `push` linear; the session watches the memory instead.
    engine
        .set_max_call_levels(MAX_CALL_DEPTH)
        .set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH)
        .set_fail_on_invalid_map_property(true);
    prepare(&mut engine, &session);
    Evaluator::install(&mut engine, &session, Box::new(Tiering::new(&session)));
    connect(&mut engine, &session);
    registry.install(&mut engine, &session);
    (engine, session)
}

fn connect(engine: &mut Engine, session: &Rc<Session>) {
    let [printing, debugging] = std::array::from_fn(|_| Rc::clone(session));
    engine.on_print(move |text| printing.print(text));
    engine.on_debug(move |text, _, at| {
        debugging
            .console
            .note(&debugging.locate(at).map_or(text.to_owned(), |spot| format!("{spot}: {text}")));
    });
}
