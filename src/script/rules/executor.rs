//! Calls the user's functions for one search, as machine code or on the evaluator.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use super::definition::{Answer, Rule};
use super::function::{Function, Phase, ScriptSide};
use super::unpacked::Unpacked;
use crate::jit::{Context, Fault, Memory, Output, Packer, Passing, Runner};
use crate::script::interface::{Call, Callback, Key, abort};
use crate::script::runtime::Fallible;
use crate::script::solving::needs_script;
use crate::search::{Limit, Rng, Searched, Stop, Supervisor};

/// The memory that must be free before the evaluator is entered.
const ROOM_FOR_A_CALL: usize = 256 << 10;

pub(super) struct Executor<'a> {
    /// `None` on a worker's thread.
    pub(super) call: Option<&'a Call<'a>>,
    supervisor: &'a dyn Supervisor,
    pub(super) rng: &'a RefCell<Rng>,
    purpose: Cell<Purpose>,
    functions: RefCell<Vec<Rc<Function<'a>>>>,
    workspace: RefCell<Workspace>,
}

/// Why the functions are being called.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Search,
    /// To learn something on the side. A call that might have side effects is not made.
    Inquiry,
    /// To compile them for a worker. Nothing is interpreted.
    Compiling,
}

#[derive(Default)]
struct Workspace {
    memory: Memory,
    /// For a call that reads the result of another.
    second_memory: Memory,
    packer: Packer,
    /// One for each parameter.
    unpacked: [Unpacked; 3],
}

/// Why compiled code gave no answer.
enum Miss {
    /// There is none for arguments of this shape.
    NoCode,
    /// It gave up, or returned what the caller does not accept.
    Fault(Option<Fault>),
}

impl<'a> Executor<'a> {
    pub(super) fn new(call: &'a Call<'a>) -> Rc<Self> {
        Rc::new(Self { call: Some(call), ..Self::bare(call, &call.session.rng) })
    }

    pub(super) fn on_worker(supervisor: &'a dyn Supervisor, rng: &'a RefCell<Rng>) -> Rc<Self> {
        Rc::new(Self::bare(supervisor, rng))
    }

    fn bare(supervisor: &'a dyn Supervisor, rng: &'a RefCell<Rng>) -> Self {
        Self {
            call: None,
            supervisor,
            rng,
            purpose: Cell::new(Purpose::Search),
            functions: RefCell::default(),
            workspace: RefCell::default(),
        }
    }

    /// For what only the script's thread does, such as making script values.
    pub(super) fn script_call(&self) -> &'a Call<'a> {
        self.call.expect("a worker makes no script values")
    }

    pub(super) fn rule(&self, rule: &Rule) -> Rc<Function<'a>> {
        self.add(&rule.callback, Some(rule), Passing::OneEach)
    }

    /// As `rule`, on a worker's thread.
    pub(super) fn compiled_rule(&self, code: &Arc<Runner>) -> Rc<Function<'a>> {
        Rc::new(Function::on_worker(code))
    }

    /// A heuristic or an evaluation function.
    pub(super) fn estimate(&self, callback: &Callback, passing: Passing) -> Rc<Function<'a>> {
        self.add(callback, None, passing)
    }

    fn add(&self, callback: &Callback, rule: Option<&Rule>, passing: Passing) -> Rc<Function<'a>> {
        let function = Rc::new(Function::new(callback, rule, passing, self.script_call()));
        self.functions.borrow_mut().push(Rc::clone(&function));
        function
    }

    /// Calls a rule. `compiled` reads what machine code returns, and gives `None` for anything wrong. The
    /// call is then repeated on the evaluator, whose answer `interpreted` reads or rejects.
    #[inline(always)]
    pub(super) fn ask<T>(
        &self,
        function: &Function,
        args: &[&Key],
        compiled: impl FnMut(Output, &mut Packer) -> Option<T>,
        mut interpreted: impl FnMut(Answer) -> Fallible<T>,
    ) -> Searched<T> {
        self.ask_by(function, args, compiled, |script| {
            let (rule, mut result) = (script.rule.as_ref().expect("it is a rule"), None);
            rule.interpret(args, script.interpreted.call, &mut |answer| {
                interpreted(answer).map(|value| result = Some(value))
            })?;
            Ok(result.expect("the answer was read"))
        })
    }

    /// As `ask`, for a caller that interprets the function itself.
    #[inline(always)]
    pub(super) fn ask_by<T>(
        &self,
        function: &Function,
        args: &[&Key],
        mut compiled: impl FnMut(Output, &mut Packer) -> Option<T>,
        mut interpret: impl FnMut(&ScriptSide) -> Fallible<T>,
    ) -> Searched<T> {
        loop {
            let miss = match self.run(function, args, &mut compiled) {
                Ok(value) => return Ok(value),
                Err(miss) => miss,
            };
            let mut result = None;
            self.recover(function, args, miss, &mut |script| {
                interpret(script).map(|value| result = Some(value))
            })?;
            if let Some(value) = result {
                return Ok(value);
            }
        }
    }

    /// Calls a rule that returns a state, or a move. `role` is "a state" or "a move".
    pub(super) fn ask_key(&self, function: &Function, args: &[&Key], role: &str) -> Searched<Key> {
        self.ask(function, args, key_of, |answer| answer.key(role))
    }

    pub(super) fn ask_truth(&self, function: &Function, state: &Key) -> Searched<bool> {
        self.ask(function, &[state], |output, _| output.truth(), |answer| answer.truth())
    }

    /// Lends a state as it is given to the first parameter of some code. `None` if it does not have that shape.
    #[inline]
    pub(super) fn with_unpacked<T>(
        &self,
        state: &Key,
        code: &Runner,
        work: impl FnOnce(Output) -> T,
    ) -> Option<T> {
        let (recent, shape) =
            (&mut self.workspace.borrow_mut().unpacked[0], code.parameters().first()?);
        recent.select(state, shape).then(|| work(Output::of_argument(recent.selected(), shape)))
    }

    /// Calls `first` on a state, and `second` on that result, which is not packed in between. On `None`
    /// the generator is put back, so the caller can ask each rule by itself as if this had not been tried.
    #[inline(always)]
    pub(super) fn try_both<T>(
        &self,
        [first, second]: [&Function; 2],
        state: &Key,
        read: impl FnOnce([Output; 2], &mut Packer) -> Option<T>,
    ) -> Option<T> {
        let (first, second) = (first.code.borrow(), second.code.borrow());
        let (first, second) = (first.as_deref()?, second.as_deref().filter(|code| !code.draws())?);
        let (Workspace { unpacked: [recent, ..], memory, second_memory, packer }, before) =
            (&mut *self.workspace.borrow_mut(), self.rng.borrow().clone());
        let state = recent.select(state, first.parameters().first()?).then(|| recent.selected())?;
        let context = Context { keep_going: &|| self.may_go_on(), rng: Some(self.rng) };
        let output = first.run(&[state], memory, context).ok();
        let value = output.and_then(|output| {
            read([output, second.run_after(output, second_memory, context)?], packer)
        });
        if value.is_none() {
            self.rng.replace(before);
        }
        value
    }

    /// Asked during a long call of machine code.
    pub(super) fn may_go_on(&self) -> bool {
        self.supervisor.may_go_on()
    }

    #[inline(always)]
    fn run<T>(
        &self,
        function: &Function,
        args: &[&Key],
        read: &mut impl FnMut(Output, &mut Packer) -> Option<T>,
    ) -> Result<T, Miss> {
        function.count_call();
        let (code, workspace) = (function.code.borrow(), &mut *self.workspace.borrow_mut());
        let code = code.as_deref().ok_or(Miss::NoCode)?;
        let before = code.draws().then(|| self.rng.borrow().clone());
        let output = self.enter(code, args, &mut workspace.unpacked, &mut workspace.memory);
        let value =
            output.and_then(|output| read(output, &mut workspace.packer).ok_or(Miss::Fault(None)));
        // The evaluator is to draw the same numbers again.
        if value.is_err()
            && let Some(before) = before
        {
            self.rng.replace(before);
        }
        value
    }

    #[inline(always)]
    fn enter<'w>(
        &self,
        code: &'w Runner,
        args: &[&Key],
        unpacked: &'w mut [Unpacked; 3],
        memory: &'w mut Memory,
    ) -> Result<Output<'w>, Miss> {
        for ((shape, key), recent) in code.parameters().iter().zip(args).zip(&mut *unpacked) {
            if !recent.select(key, shape) {
                return Err(Miss::NoCode);
            }
        }
        let context = Context { keep_going: &|| self.may_go_on(), rng: Some(self.rng) };
        code.run(
            &[unpacked[0].selected(), unpacked[1].selected(), unpacked[2].selected()],
            memory,
            context,
        )
        .map_err(|fault| Miss::Fault(Some(fault)))
    }

    /// Either makes new code, for the caller to try, or calls `interpret`.
    #[cold]
    fn recover(
        &self,
        function: &Function,
        args: &[&Key],
        miss: Miss,
        interpret: &mut dyn FnMut(&ScriptSide) -> Fallible<()>,
    ) -> Searched<()> {
        let (script, purpose) =
            (function.script.as_ref().ok_or_else(needs_script)?, self.purpose.get());
        match miss {
            Miss::NoCode
                if function
                    .adapt(script, args, purpose == Purpose::Compiling)
                    .map_err(abort)? =>
            {
                return Ok(());
            }
            Miss::Fault(Some(Fault(at))) => script.interpreted.last_fault.set(at),
            _ => {}
        }
        // A script that runs out of memory is ended, but a search that does has only met a limit.
        if !self.supervisor.has_room(ROOM_FOR_A_CALL) {
            return Err(Stop::Limit(Limit::Memory));
        }
        let phase = script.phase.borrow().clone();
        match (phase, purpose) {
            (Phase::WarmingUp, _)
                if purpose == Purpose::Search
                    || purpose == Purpose::Inquiry && script.is_pure() =>
            {
                let size = args.iter().map(|arg| arg.packed().len()).sum();
                let ((), is_due) = script.interpreted.warm_up(size, |_| interpret(script))?;
                if is_due {
                    function.compile(script).map_err(abort)?;
                }
                Ok(())
            }
            (_, Purpose::Inquiry | Purpose::Compiling) => Err(needs_script()),
            (Phase::Forbidden, _) => script.interpreted.run_as_asked(|_| interpret(script)),
            (Phase::Refused(refusal), _) => {
                script.interpreted.run(Some(&refusal), |_| interpret(script))
            }
            _ => script.interpreted.run(None, |_| interpret(script)),
        }
    }

    /// Does work that is no part of the search, and fails rather than cause a side effect.
    pub(super) fn inquire<T>(&self, work: impl FnOnce() -> Searched<T>) -> Searched<T> {
        self.for_purpose(Purpose::Inquiry, work)
    }

    /// Compiles the functions for a worker, for the states that `explore` leads them through. It is called
    /// with the number of steps to take: few at first, and more only if that needed new code.
    pub(super) fn compile_by(&self, explore: impl Fn(usize) -> Searched<()>) {
        let call = self.script_call();
        call.callbacks.restart_clock();
        let (stream, made) = (self.rng.borrow().clone(), call.session.compiler.programs_made());
        // Where it fails, the run itself will fail too, and that is the place to say why.
        let _ = self.for_purpose(Purpose::Compiling, || {
            explore(4)?;
            if call.session.compiler.programs_made() > made { explore(200) } else { Ok(()) }
        });
        self.rng.replace(stream);
        call.callbacks
            .is_warming_up
            .set(self.functions.borrow().iter().any(|function| function.is_warming_up()));
    }

    fn for_purpose<T>(&self, purpose: Purpose, work: impl FnOnce() -> T) -> T {
        let outer = self.purpose.replace(purpose);
        let result = work();
        self.purpose.set(outer);
        result
    }
}

/// A state or a move, neither of which may be `()`.
#[inline]
pub(super) fn key_of(output: Output, packer: &mut Packer) -> Option<Key> {
    if output.is_unit() { None } else { output.packed(packer).map(Key::from_packed) }
}
