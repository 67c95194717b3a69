//! What the compiler needs to know from the script engine, and the two ways in which it gives up.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rhai::{Dynamic, FnPtr, ImmutableString, Module, Position, ScriptFuncDef};

use super::data::RecordKind;
use super::layout::{Layout, Record};
use super::values::Values;

/// The imported files that a call has entered. A name is looked up in these before the running
/// script.
pub(crate) type Libraries = Vec<Rc<Module>>;

/// A user's function, and the libraries in force inside it.
#[derive(Clone)]
pub(crate) struct Script {
    pub(crate) definition: Rc<ScriptFuncDef>,
    pub(crate) libraries: Libraries,
}

/// The number for a packed value, which is never NaN or infinite.
pub(crate) type PackedTable = Arc<dyn Fn(&[u8]) -> f64 + Send + Sync>;

/// The same for an array of whole numbers as it lies.
pub(crate) type IntegerTable = Arc<dyn Fn(&[i64]) -> f64 + Send + Sync>;

/// A function of the host's that takes `(state)` or `(state, goal)`, and looks the state up in a table.
#[derive(Clone)]
pub(crate) struct Lookup {
    /// The user's function from a state to what is looked up.
    pub(crate) key: FnPtr,
    /// The script gets a whole number from it as an integer.
    pub(crate) table: PackedTable,
    /// A faster way to the same numbers, if there is one.
    pub(crate) of_integers: Option<IntegerTable>,
    /// The addresses of the captured variables and the containers that the table is made from.
    pub(crate) sources: Vec<usize>,
    /// Whether all its numbers are whole.
    pub(crate) is_whole: bool,
    /// The packed identity of the only goal that it may be given, besides `()`.
    pub(crate) goal: Arc<[u8]>,
}

/// Resolves names exactly as the evaluator would. `None` keeps the function from compiling,
/// except that a call which reaches no user's function is taken to reach a built-in.
pub(crate) trait Host {
    /// The user's function that `module::name(...)` or `name(...)` calls.
    fn function(
        &self,
        within: &Libraries,
        module: Option<&str>,
        name: &str,
        arity: usize,
        is_method: bool,
    ) -> Option<Script>;

    /// The user's function behind a function value that is given `arity` arguments. Its leading
    /// parameters take the last of the curried values.
    fn target(&self, within: &Libraries, function: &FnPtr, arity: usize) -> Option<Script>;

    /// What a function value does, if it reads one of the host's tables.
    fn lookup(&self, _function: &FnPtr) -> Option<Lookup> {
        None
    }

    /// For such a function, a number that changes whenever its table may have.
    fn edition(&self, _function: &FnPtr) -> Option<u64> {
        None
    }

    /// The value of a name that is not a local variable.
    fn value(&self, within: &Libraries, module: Option<&str>, name: &str) -> Option<Dynamic>;

    /// Whether the user has defined a method of this name for one type, as in `fn int.twice()`.
    fn has_typed_method(&self, _within: &Libraries, _name: &str) -> bool {
        false
    }

    /// What `Fn(name)` gives.
    fn function_value(&self, _within: &Libraries, _name: &str) -> Option<FnPtr> {
        None
    }

    /// For the hash of a `switch`'s case, that of the value of another type which equals it.
    fn twin_case(&self, _hash: u64) -> Option<u64> {
        None
    }

    /// What a built-in function without side effects, such as `board`, makes of an argument.
    fn make(&self, _name: &str, _argument: Dynamic) -> Option<Record> {
        None
    }

    /// One of the host's own values, such as a board.
    fn record(&self, value: &Dynamic) -> Option<Record>;

    /// The layout of the host's values of one kind.
    fn layout(&self, _kind: RecordKind) -> Option<Rc<Layout>> {
        None
    }

    /// How to take the host's other values apart, such as containers.
    fn values(&self) -> Option<&dyn Values> {
        None
    }

    /// Says which captured variables and containers running code may have changed its copies of.
    fn lend(&self, _addresses: &[usize]) {}

    /// Whether that is so of the one at an address. A rule that the code has the host call must not read it.
    fn is_lent(&self, _address: usize) -> bool {
        false
    }

    /// A number that changes whenever the name of a function might come to mean another.
    fn scope(&self) -> u64 {
        0
    }
}

/// A name that is no local variable's, as some code has written it.
#[derive(Clone, Debug)]
pub(super) struct OuterName {
    pub(super) within: Libraries,
    pub(super) module: Option<String>,
    pub(super) name: ImmutableString,
}

impl OuterName {
    pub(super) fn value(&self, host: &dyn Host) -> Option<Dynamic> {
        host.value(&self.within, self.module.as_deref(), &self.name)
    }
}

impl PartialEq for OuterName {
    fn eq(&self, other: &Self) -> bool {
        (&self.module, &self.name) == (&other.module, &other.name)
            && self.within.last().map(Rc::as_ptr) == other.within.last().map(Rc::as_ptr)
    }
}

/// Why a function was not compiled.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    /// A clause that can follow "because".
    pub(crate) reason: String,
    pub(crate) position: Position,
    /// The address of the innermost statement that it is about, if the rest could be compiled without that.
    pub(super) statement: Option<usize>,
    /// A constant that the code must be given in order to be compiled, since what it holds can change.
    pub(super) wanted: Option<Box<OuterName>>,
}

impl Refusal {
    pub(crate) fn new(reason: impl Into<String>, position: Position) -> Self {
        Self { reason: reason.into(), position, statement: None, wanted: None }
    }
}

/// Compiled code gave up on one call, at this place. The evaluator will give the error, or in
/// rare cases a value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fault(pub(crate) Position);

/// What compiled code may use while it runs.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    /// Asked many times a second during a long call, which faults if it is told to stop.
    pub(crate) keep_going: &'a dyn Fn() -> bool,
    /// The generator that `random` and its kin draw from. Code that `draws` must be given one.
    pub(crate) rng: Option<&'a RefCell<Xoshiro256PlusPlus>>,
}
