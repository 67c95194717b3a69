//! Runs scripts. Each function's syntax tree is translated, when it is first called, into Rust closures over Rhai's values.
//!
//! A `Translator` resolves each name once, and gives each variable a *slot* in the call's `Frame`. The result is `Code`.
//! Values are copied on write, as `runtime::cow` describes.
//!
//! | files | job |
//! |---|---|
//! | `frame`, `scope` | the state of a call, and the variables that are in sight while its code is translated |
//! | `expressions`, `operators`, `statements`, `loops`, `catching` | the constructs of the language |
//! | `chains`, `places`, `steps`, `updates` | reading and writing a part of a value, as in `a[i].x += 1` |
//! | `calls`, `methods`, `functions` | what a call reaches, and running the user's functions |
//! | `builtin`, `direct`, `visiting` | calling a built-in through the engine, and the forms that need no engine |
//! | `outermost`, `imports`, `reflection` | a whole source, `import`, and `eval` with its kin |
//! | `profile` | the work of each function and loop, and the [`Door`] to machine code |
//!
//! Rhai's own walker runs only single operations that are rare or that fail, so that errors have Rhai's words.

mod builtin;
mod calls;
mod catching;
mod chains;
mod direct;
mod expressions;
mod frame;
mod functions;
mod imports;
mod loops;
mod methods;
mod operators;
mod outermost;
mod places;
mod profile;
mod reflection;
mod scope;
mod statements;
mod steps;
mod updates;
mod visiting;

use std::cell::{Cell, OnceCell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;

use foldhash::HashMap;
use rhai::{
    Dynamic, Engine, EvalAltResult, FnPtr, GlobalRuntimeState, ImmutableString, NativeCallContext,
    Position, ScriptFuncDef,
};

use self::builtin::Builtins;
use self::functions::{Function, RECENT_TARGETS, RecentTarget, Targets};
pub(super) use self::outermost::Globals;
pub(super) use self::profile::{Door, Entry, Exit, Region, RegionCode, Sequence};
pub(super) use self::scope::Receiver;
use super::language::{File, Resolver};
use super::runtime::{Fallible, Session};
use crate::cow::{hold, inside, peek};

pub(super) struct Evaluator {
    session: Rc<Session>,
    door: Box<dyn Door>,
    /// The functions that have been called, by the addresses of their definitions. Their code is made for the names as they
    /// are in one entry at the prompt, and lasts as long.
    functions: RefCell<HashMap<*const ScriptFuncDef, Rc<Function>>>,
    /// What the function values of each name lead to.
    targets: RefCell<HashMap<String, Targets>>,
    recent_targets: [RecentTarget; RECENT_TARGETS],
    builtins: RefCell<HashMap<String, Builtins>>,
    /// The slots of calls that have ended. They hold nothing that must be freed.
    spare_slots: RefCell<Vec<Vec<Dynamic>>>,
    /// The calls that have not ended.
    depth: Cell<usize>,
    /// The files that are being imported, outermost first.
    importing: RefCell<Vec<PathBuf>>,
    /// The latest long string that was found to have one byte for each character.
    ascii: RefCell<ImmutableString>,
    /// Short keys of maps, as strings.
    keys: RefCell<HashMap<u64, ImmutableString>>,
    /// Rhai gives out its iterators only from among the imports of such a state.
    iterators: OnceCell<GlobalRuntimeState>,
}

impl Evaluator {
    /// Every built-in finds the evaluator in its context from now on.
    pub(super) fn install(engine: &mut Engine, session: &Rc<Session>, door: Box<dyn Door>) {
        let evaluator = Rc::new(Self {
            session: Rc::clone(session),
            door,
            functions: RefCell::default(),
            targets: RefCell::default(),
            recent_targets: Default::default(),
            builtins: RefCell::default(),
            spare_slots: RefCell::default(),
            depth: Cell::new(0),
            importing: RefCell::default(),
            ascii: RefCell::default(),
            keys: RefCell::default(),
            iterators: OnceCell::new(),
        });
        // Without fast operators, the engine looks an operator up as it does any function, which `builtin` relies on.
        engine.set_default_tag(hold(Dynamic::from(evaluator))).set_fast_operators(false);
    }
}

/// What running code can reach.
struct Env<'a> {
    evaluator: &'a Evaluator,
    session: &'a Session,
    engine: &'a Engine,
    global: &'a GlobalRuntimeState,
}

impl<'a> Env<'a> {
    fn of(context: &'a NativeCallContext) -> Self {
        let global = context.global_runtime_state();
        let evaluator: &Rc<Evaluator> = inside(peek(&global.tag)).expect("it has been installed");
        Self { evaluator, session: &evaluator.session, engine: context.engine(), global }
    }

    #[inline]
    fn context<'n>(&'n self, name: &'n str, at: Position) -> NativeCallContext<'n> {
        NativeCallContext::new_with_all_fields(self.engine, name, None, self.global, at)
    }

    fn resolver(&self, file: File) -> Resolver<'a> {
        Resolver { engine: self.engine, session: self.session, file }
    }

    #[cold]
    fn mismatch(&self, wanted: &str, found: &Dynamic, at: Position) -> Box<EvalAltResult> {
        let found = self.engine.map_type_name(found.type_name());
        EvalAltResult::ErrorMismatchDataType(wanted.into(), found.into(), at).into()
    }
}

/// Calls a function value for a built-in. Rhai's own way to do that knows nothing of the user's functions.
pub(super) fn call(
    context: &NativeCallContext,
    function: &FnPtr,
    args: &mut [Dynamic],
) -> Fallible<Dynamic> {
    for arg in &mut *args {
        *arg = hold(arg.take());
    }
    Env::of(context).call_value(function, None, args, context.call_position())
}

/// All that `for` gives for anything but an array or a range. `None` if it cannot go through the value.
pub(super) fn items(
    context: &NativeCallContext,
    value: &Dynamic,
) -> Option<Fallible<Vec<Dynamic>>> {
    let env = Env::of(context);
    let items = env.items_of(value, Position::NONE).ok()?;
    Some(env.session.collect(items).flatten())
}

/// Calls the built-in of a name, whatever the user has defined.
pub(super) fn call_built_in(
    context: &NativeCallContext,
    name: &str,
    args: Vec<Dynamic>,
) -> Fallible<Dynamic> {
    let (env, mut args): (_, Vec<_>) = (Env::of(context), args.into_iter().map(hold).collect());
    env.builtin(name, args.len()).call_on_copies(&env, &mut args, context.call_position())
}
