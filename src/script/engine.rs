//! Rhai's engine, set up for heurpad.

use std::rc::Rc;

use rhai::{Dynamic, Engine, EvalAltResult};

use super::bindings;
use super::calls::Calls;
use super::language::{Importer, call_imported, prepare, resolve_name};
use super::runtime::{Console, MAX_CALL_DEPTH, MAX_EXPRESSION_DEPTH, Session, Settings};

pub(super) fn build(settings: Settings, console: Rc<dyn Console>) -> (Engine, Rc<Session>) {
    let mut registry = bindings::registry();
    let session = Rc::new(Session::new(settings, console, registry.take_catalog()));
    let mut engine = Engine::new();
    // Rhai's defaults for these differ between debug and release builds. It gets no limit on sizes,
    // since any would make `push` linear; the session watches the memory instead.
    engine
        .set_max_call_levels(MAX_CALL_DEPTH)
        .set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH)
        .set_fail_on_invalid_map_property(true)
        .set_module_resolver(Importer::new(Rc::clone(&session)));
    prepare(&mut engine);
    connect(&mut engine, &session);
    registry.install(&mut engine, &session);
    (engine, session)
}

#[allow(deprecated, reason = "Rhai marks its unstable interface so; its version is pinned")]
fn connect(engine: &mut Engine, session: &Rc<Session>) {
    let [printing, debugging, running, naming, calling] =
        std::array::from_fn(|_| Rc::clone(session));
    engine.on_print(move |text| printing.print(text));
    engine.on_debug(move |text, _, at| {
        debugging
            .console
            .note(&debugging.locate(at).map_or(text.to_owned(), |spot| format!("{spot}: {text}")));
    });
    engine.on_progress(move |_| running.check_operation().err().map(Dynamic::from));
    let calls = Calls::install(session);
    engine.on_var(move |name, index, context| {
        if calls.is_due(&naming) {
            calls.review(&context, &naming)?;
        }
        let nesting = naming.nesting.tick(context.scope());
        nesting.map_err(|halt| Box::<EvalAltResult>::from(naming.halt(halt)))?;
        // The parser has already found a variable that has an index.
        if index == 0 { resolve_name(name, &context, &naming).transpose() } else { Ok(None) }
    });
    engine.on_missing_function(move |name, args, is_method, context| {
        call_imported(name, args, is_method, context, &calling)
    });
}
