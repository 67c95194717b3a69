//! The state of a translation: its variables, and the paths of control that are waiting to be
//! merged.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Instant;

use foldhash::{HashMap, HashSet};
use rhai::{Dynamic, ImmutableString, Position, ScriptFuncDef};

use super::arguments::Arguments;
use super::names::Names;
use super::typer::Tables;
use super::types::{Closure, Kind, Type};
use super::value::Value;
use crate::jit::host::{Host, Libraries, OuterName, Refusal, Script};
use crate::jit::ir::{
    BlockId, Builder, Exit, Interval, MACHINE, NativeCall, Op, Service, Word, field,
};
use crate::jit::machine::Plan;

/// Bounds on the work of one translation, and on what Cranelift is given.
const MAX_STEPS: usize = 1 << 20;
const MAX_SIZE: usize = 30_000;

pub(super) enum Stop {
    /// Control never gets here: the code before it returned, left a loop or faulted.
    Unreachable,
    Refused(Box<Refusal>),
}

pub(super) type Lowered<T = Value> = Result<T, Stop>;

pub(super) struct Variable {
    pub(super) name: ImmutableString,
    pub(super) slot: usize,
    /// Identifies the variable itself, so it is the same in every closure that captures it.
    pub(super) identity: usize,
    pub(super) access: Access,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Free,
    Constant,
    /// Captured from outside the compiled function, so that to change it would be a side effect.
    Captured,
    /// A variable of the compiled function, seen from a closure that it has made.
    Enclosing,
}

/// An unfinished block that will jump to a merge. `values` holds the slots at its end, followed by
/// its result.
pub(super) struct Edge {
    pub(super) block: BlockId,
    pub(super) values: Vec<Value>,
}

/// The edges that leave a function or an iteration of a loop, which began with `depth` slots.
#[derive(Default)]
pub(super) struct Exits {
    pub(super) depth: usize,
    pub(super) edges: Vec<Edge>,
}

/// The call that is being inlined.
#[derive(Default)]
pub(super) struct Frame {
    pub(super) first_variable: usize,
    pub(super) libraries: Libraries,
    pub(super) returns: Exits,
    /// Where `break` and `continue` go.
    pub(super) enclosing_loop: Option<[Exits; 2]>,
}

/// A function that calls itself, and so is not inlined.
pub(super) struct Routine {
    pub(super) script: Script,
    /// How a method may use `this`, which is then its last parameter.
    pub(super) receiver: Option<Access>,
    /// The captured variables among its parameters, which are inputs: the place and the identity of each.
    pub(super) captures: Vec<(usize, usize)>,
    /// The other parameters, and then the threaded variables.
    pub(super) params: Vec<Type>,
    /// Its result, `this` if it may change that, and the threaded variables.
    pub(super) results: Vec<Type>,
}

pub(super) struct Lowering<'h> {
    pub(super) host: &'h dyn Host,
    pub(super) ir: Builder,
    pub(super) natives: Vec<NativeCall>,
    /// The values of all the variables of all the inlined calls.
    pub(super) slots: Vec<Value>,
    pub(super) variables: Vec<Variable>,
    pub(super) frame: Frame,
    /// The addresses of the definitions that are being inlined.
    pub(super) inlining: Vec<usize>,
    pub(super) routines: Vec<Routine>,
    /// The levels by which the evaluator's calls would have deepened within this IR function.
    pub(super) levels: i64,
    pub(super) tables: Tables,
    /// The pairs of types of containers that are to become one.
    pub(super) meetings: RefCell<BTreeSet<[usize; 2]>>,
    /// The containers that are constants, each with the number of its type; and by their addresses, their indexes there.
    pub(super) captured: Vec<(Dynamic, usize)>,
    pub(super) captured_numbers: HashMap<usize, usize>,
    /// The number of the type of those, and of the containers within them, by their addresses.
    pub(super) captured_types: HashMap<usize, usize>,
    /// The most entries of one of them that are looked at, and how many have not been.
    pub(super) sample: usize,
    pub(super) left_out: usize,
    /// The types of the host's answers so far. It is `None` in a heuristic or a rule, which may not ask.
    pub(super) answers: Option<&'h HashMap<String, Type>>,
    /// What the code is given, unless it takes all that it has captured for constants.
    pub(super) given: Option<&'h Arguments>,
    /// The types of the inputs, and of the items of the `for` that is the program.
    pub(super) inputs: Vec<Type>,
    pub(super) item: Option<Type>,
    /// The input that is `this`.
    pub(super) receiver: Option<usize>,
    /// The inputs that the program changes, those that routines use, and those that are threaded because both hold.
    pub(super) changed_inputs: BTreeSet<usize>,
    pub(super) inputs_in_routines: BTreeSet<usize>,
    pub(super) threaded: BTreeSet<usize>,
    /// The slots that may have been written to.
    pub(super) written: BTreeSet<usize>,
    /// The refusals of the statements that are to fault.
    pub(super) skipped: &'h [Refusal],
    pub(super) plan: Plan,
    /// Whether the program writes in place to arrays within arrays: see `ownership`.
    pub(super) has_stamps: bool,
    /// Counts the instructions that may take memory.
    pub(super) allocations: usize,
    /// Likewise for the places at which garbage may be collected.
    pub(super) collections: usize,
    /// Counts those that may add an entry to a container, or remove one.
    pub(super) container_changes: usize,
    /// How many shared values an operator is looking through.
    pub(super) shares_entered: usize,
    /// False while there is a value that the collector could not read.
    pub(super) may_reclaim: bool,
    /// The types that each loop's slots came to have when it was last translated, by its place among the inlined calls.
    pub(super) loop_types: HashMap<[usize; 3], Vec<(usize, Type)>>,
    /// Whether a routine's, a container's or a link's types have grown, so that everything must be translated again.
    pub(super) is_stale: bool,
    /// The identities of the variables whose methods are being called. A closure may read such a
    /// variable meanwhile, but not change it.
    pub(super) locked: Vec<usize>,
    /// The identities of the variables that are being changed, whose slots are empty meanwhile.
    pub(super) changing: Vec<usize>,
    /// The types of the containers that have an item which is being changed.
    pub(super) updating: Vec<usize>,
    /// The slots whose values are on loan to a call, without having been marked as shared.
    pub(super) lent: Vec<usize>,
    /// The identities of the variables that closures have captured.
    pub(super) enclosed: HashSet<usize>,
    /// The block with which the latest case of a union began.
    pub(super) case_block: Option<BlockId>,
    /// The address of the last link of the chain that a `for` is about to loop over.
    pub(super) looped_over: usize,
    /// The names of the objects that its records have facts about.
    pub(super) names: Vec<Rc<Names>>,
    /// The hash indexes of constant arrays, by their table and length.
    pub(super) indexes: HashMap<[Word; 2], (Service, Word)>,
    /// The names that the closure about to be made will capture.
    pub(super) sharing: Vec<ImmutableString>,
    /// The constants that have been converted, by their address and that of the file which uses
    /// them.
    pub(super) constants: HashMap<[usize; 2], Value>,
    /// The constant members of records, by layout, name and number of arguments.
    pub(super) members: HashMap<(usize, String, Option<usize>), (Kind, Value)>,
    /// The closures that have been called. They are kept alive so that the addresses in `constants`
    /// are not reused.
    pub(super) called: Vec<Rc<Closure>>,
    /// The addresses of loops that proved too long to unroll.
    pub(super) long_loops: HashSet<usize>,
    /// Whether the code draws random numbers; `None` if it may not.
    pub(super) draws: Option<bool>,
    /// The names whose values were taken from the host.
    pub(super) outer_names: RefCell<Vec<OuterName>>,
    /// The function whose recursive calls count as turns.
    pub(super) counted: Option<*const ScriptFuncDef>,
    /// When to give up.
    pub(super) deadline: Option<Instant>,
    steps: usize,
}

/// No address is this low, and the identities of the code's own variables are odd.
pub(super) fn identity_of_input(index: usize) -> usize {
    2 * index + 2
}

pub(super) fn address_of<T>(item: &T) -> usize {
    std::ptr::from_ref(item).addr()
}

impl<'h> Lowering<'h> {
    pub(super) fn new(host: &'h dyn Host) -> Self {
        let mut ir = Builder::default();
        ir.position = Position::NONE;
        Self {
            host,
            ir,
            counted: None,
            deadline: None,
            natives: Vec::new(),
            slots: Vec::new(),
            variables: Vec::new(),
            frame: Frame::default(),
            inlining: Vec::new(),
            routines: Vec::new(),
            levels: 0,
            tables: Tables::default(),
            meetings: RefCell::default(),
            captured: Vec::new(),
            captured_numbers: HashMap::default(),
            captured_types: HashMap::default(),
            sample: usize::MAX,
            left_out: 0,
            answers: None,
            given: None,
            inputs: Vec::new(),
            item: None,
            receiver: None,
            changed_inputs: BTreeSet::new(),
            inputs_in_routines: BTreeSet::new(),
            threaded: BTreeSet::new(),
            written: BTreeSet::new(),
            skipped: &[],
            container_changes: 0,
            shares_entered: 0,
            may_reclaim: true,
            loop_types: HashMap::default(),
            plan: Plan::default(),
            has_stamps: false,
            allocations: 0,
            collections: 0,
            is_stale: false,
            locked: Vec::new(),
            changing: Vec::new(),
            updating: Vec::new(),
            lent: Vec::new(),
            enclosed: HashSet::default(),
            case_block: None,
            looped_over: 0,
            names: Vec::new(),
            indexes: HashMap::default(),
            sharing: Vec::new(),
            constants: HashMap::default(),
            members: HashMap::default(),
            called: Vec::new(),
            long_loops: HashSet::default(),
            draws: None,
            outer_names: RefCell::default(),
            steps: 0,
        }
    }

    /// For code that is given inputs.
    pub(super) fn with_inputs(arguments: &'h Arguments, host: &'h dyn Host) -> Self {
        let mut lowering = Self::new(host);
        (lowering.given, lowering.draws) = (Some(arguments), Some(false));
        (lowering.inputs, lowering.item) = (arguments.types.clone(), arguments.item.clone());
        lowering.tables.containers.clone_from(&arguments.tables.containers);
        lowering.tables.links.clone_from(&arguments.tables.links);
        lowering
    }

    /// The index of the input that is the variable with an identity.
    pub(super) fn input_with(&self, identity: usize) -> Option<usize> {
        (0..self.inputs.len()).find(|&index| identity_of_input(index) == identity)
    }

    /// The value that an input had when the code began.
    pub(super) fn load_input(&mut self, index: usize) -> Lowered {
        let all = self.ir.load(MACHINE, Word::count(field::INPUTS), Interval::ANY, true);
        let address = self.ir.load(all, Word::count(index), Interval::ANY, true);
        self.load_value(address, Word::ZERO, &self.inputs[index].clone())
    }

    /// Notes the position that is being translated, and refuses a function that has grown too
    /// large.
    pub(super) fn at(&mut self, position: Position) -> Lowered<()> {
        if !position.is_none() {
            self.ir.position = position;
        }
        self.steps += 1;
        if self.steps > MAX_STEPS || self.ir.size() > MAX_SIZE {
            return self.refuse("it is too large");
        }
        if self.steps.is_multiple_of(32)
            && self.deadline.is_some_and(|deadline| Instant::now() > deadline)
        {
            return Err(Stop::Refused(Box::new(Refusal::new(
                "compiling it would take longer than it has run",
                Position::NONE,
            ))));
        }
        Ok(())
    }

    pub(super) fn refuse<T>(&self, reason: impl Into<String>) -> Lowered<T> {
        Err(Stop::Refused(Box::new(Refusal::new(reason, self.ir.position))))
    }

    pub(super) fn unsupported<T>(&self, construct: impl std::fmt::Display) -> Lowered<T> {
        let refusal = Refusal::new(format!("it uses {construct}"), self.ir.position);
        // The innermost statement puts its address here.
        Err(Stop::Refused(Box::new(Refusal { statement: Some(0), ..refusal })))
    }

    /// Asks that the value of a name be an input.
    pub(super) fn want<T>(&self, name: OuterName) -> Lowered<T> {
        let refusal = Refusal::new(
            "it reads too many constants that hold containers or closures",
            self.ir.position,
        );
        Err(Stop::Refused(Box::new(Refusal { wanted: Some(Box::new(name)), ..refusal })))
    }

    /// Emits a fault: a call that reaches this point is repeated on the evaluator.
    pub(super) fn fault<T>(&mut self) -> Lowered<T> {
        self.ir.exit(Exit::Fault(self.ir.position));
        Err(Stop::Unreachable)
    }

    /// Whether the operation being lowered is on one case of a union. Such a case may never arise
    /// here, as when the script knows which items of a mixed array are numbers.
    pub(super) fn is_in_case(&self) -> bool {
        self.case_block == Some(self.ir.current)
    }

    /// Handles an operation that cannot be lowered for these arguments. On `()`, a bool or one case
    /// of a union it is an error in the script, which may never be reached, so it only faults.
    /// Otherwise the function is refused.
    pub(super) fn no_rule<T>(&mut self, operation: &str, args: &[Value]) -> Lowered<T> {
        if self.is_in_case() || args.iter().any(|arg| matches!(arg, Value::Unit | Value::Bool(_))) {
            return self.fault();
        }
        let args: Vec<String> = args.iter().map(Value::describe).collect();
        self.unsupported(format_args!("`{operation}` on {}", args.join(" and ")))
    }

    pub(super) fn guard(&mut self, holds: Word) -> Lowered<()> {
        match holds {
            Word::ZERO => return self.fault(),
            Word::Const(_) => {}
            _ => self.ir.guard(holds),
        }
        Ok(())
    }

    /// Emits a check that the word is within `bounds`, unless that is known, and narrows its
    /// interval.
    pub(super) fn within(&mut self, word: Word, bounds: Interval) -> Lowered<Word> {
        if !self.ir.interval_here(word).is_within(bounds) {
            let above = self.ir.binary(Op::Sub, word, Word::Const(bounds.low));
            let size = bounds.high.wrapping_sub(bounds.low).wrapping_add(1);
            let inside = self.ir.binary(Op::Below, above, Word::Const(size));
            self.guard(inside)?;
        }
        Ok(self.ir.narrowed(word, bounds))
    }

    /// Runs `body`, and then forgets the variables and slots that it made.
    pub(super) fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        let (slots, variables) = (self.slots.len(), self.variables.len());
        let result = body(self);
        self.slots.truncate(slots);
        self.variables.truncate(variables);
        result
    }

    /// Adds a slot for a temporary value, and gives its index.
    pub(super) fn slot(&mut self, value: Value) -> usize {
        self.slots.push(value);
        self.slots.len() - 1
    }

    pub(super) fn declare(&mut self, name: &ImmutableString, value: Value, access: Access) {
        // The identity is odd so that it cannot equal an address, which is what identifies a
        // variable that was captured outside the compiled function.
        self.steps += 1;
        let (slot, identity) = (self.slot(value), 2 * self.steps + 1);
        self.variables.push(Variable { name: name.clone(), slot, identity, access });
    }

    pub(super) fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables[self.frame.first_variable..].iter().rfind(|variable| variable.name == name)
    }

    /// Gives a copy of a slot's value. An array is marked as shared, so that whichever holder
    /// writes to it first will copy it.
    pub(super) fn read(&mut self, slot: usize) -> Value {
        self.slots[slot] = self.take(slot).shared();
        self.slots[slot].clone()
    }

    /// Gives a slot's value to `borrow`. The slot remains the only owner of its arrays, and so can
    /// still write to them in place, unless the result might refer to them.
    pub(super) fn lend(
        &mut self,
        slot: usize,
        borrow: impl FnOnce(&mut Self, Value) -> Lowered,
    ) -> Lowered {
        self.lent.push(slot);
        let result = borrow(self, self.slots[slot].clone().shared());
        self.lent.pop();
        if result.as_ref().is_ok_and(Value::refers_to_memory) {
            self.read(slot);
        }
        result
    }

    /// Notes that values may be kept in a container from here on. Any of them may be on loan, so no slot that has
    /// lent one may write in place again.
    pub(super) fn end_loans(&mut self) {
        for slot in self.lent.clone() {
            self.read(slot);
        }
    }

    pub(super) fn take(&mut self, slot: usize) -> Value {
        std::mem::replace(&mut self.slots[slot], Value::Unit)
    }
}
