//! Runs the user's functions, and function values.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use rhai::{Dynamic, EvalAltResult, FnPtr, Position};

use super::Env;
use super::frame::{Code, Frame};
use super::profile::{Entry, Exit, Region, RegionCode, Sequence};
use super::scope::{Receiver, Scope, Translator};
use crate::cow::{bound, copy, hold, is_captured_constant, put, release, take, variable_in};
use crate::script::language::tree::{body, is_closure_name};
use crate::script::language::{Defined, home_of};
use crate::script::runtime::{Fallible, MAX_CALL_DEPTH, Types};

/// What a call costs beyond its body, in operations.
const CALL_WEIGHT: u64 = 6;

pub(super) struct Function {
    pub(super) defined: Defined,
    arity: usize,
    region: Rc<Region>,
    /// One for each kind of `Receiver`.
    bodies: [OnceCell<Body>; 3],
}

struct Body {
    code: Code,
    slots: usize,
    weight: u64,
}

/// The user's function, if there is one, for each number of arguments that a function value has been given.
pub(super) type Targets = Vec<(usize, Option<Rc<Function>>)>;

/// A function value without its curried values, and the function that it has led to.
pub(super) type RecentTarget = RefCell<Option<(FnPtr, Rc<Function>)>>;

pub(super) const RECENT_TARGETS: usize = 31;

/// The receiver of a method. It is a captured variable, or a value that the call takes over and gives back.
pub(super) type This<'a> = Option<(&'a mut Dynamic, Receiver)>;

impl Function {
    #[cold]
    fn translate(&self, env: &Env, receiver: Receiver) -> Body {
        let (definition, scope) = (&self.defined.definition, &mut Scope::default());
        for parameter in &definition.params {
            scope.add(parameter, false);
        }
        match receiver {
            Receiver::Absent => scope.reserve(1),
            _ => scope.add(&"this".into(), receiver == Receiver::Constant),
        };
        let in_function = !is_closure_name(&definition.name);
        let mut translator = Translator {
            env,
            scope,
            file: self.defined.file,
            in_function,
            is_in_call: true,
            weight: CALL_WEIGHT,
        };
        let (code, _) = translator.scoped(|this| this.sequence(body(definition)));
        Body { code, weight: translator.weight, slots: scope.size }
    }
}

impl Env<'_> {
    pub(super) fn function(&self, defined: Defined) -> Rc<Function> {
        let mut functions = self.evaluator.functions.borrow_mut();
        Rc::clone(functions.entry(Rc::as_ptr(&defined.definition)).or_insert_with(|| {
            let code = RegionCode::Function(Rc::clone(&defined.definition));
            let (arity, region) =
                (defined.definition.params.len(), Region::new(code, defined.file, self));
            Rc::new(Function { defined, arity, region, bodies: Default::default() })
        }))
    }

    /// Slots for a call, into the first of which its arguments are to be put.
    #[inline(always)]
    pub(super) fn slots_for(&self, function: &Function) -> Vec<Dynamic> {
        let mut slots = self.evaluator.spare_slots.borrow_mut().pop().unwrap_or_default();
        if slots.len() <= function.arity {
            slots.resize(function.arity + 1, Dynamic::UNIT);
        }
        slots
    }

    #[inline(always)]
    pub(super) fn run(
        &self,
        function: &Function,
        slots: Vec<Dynamic>,
        mut this: This,
        at: Position,
    ) -> Fallible<Dynamic> {
        let receiver = this.as_ref().map_or(Receiver::Absent, |this| this.1);
        let body =
            function.bodies[receiver as usize].get_or_init(|| function.translate(self, receiver));
        let (mut frame, depth) = (Frame::new(slots, self), self.evaluator.depth.get() + 1);
        if frame.slots.len() < body.slots {
            frame.slots.resize(body.slots, Dynamic::UNIT);
        }
        if let Some((value, _)) = &mut this {
            put(&mut frame.slots[function.arity], value.take());
        }
        self.evaluator.depth.set(depth);
        function.region.begin(self.session);
        let result = match self.admit(body.weight, depth) {
            Ok(()) if function.region.is_due(self.session.operations()) => {
                self.by_door(function, body, receiver, &mut frame)
            }
            Ok(()) => {
                function.region.rounds.set(function.region.rounds.get() + 1);
                frame.finish(&body.code)
            }
            Err(error) => Err(error),
        };
        function.region.end(self.session);
        self.evaluator.depth.set(depth - 1);
        if let Some((value, _)) = this {
            put(value, frame.slots[function.arity].take());
        }
        release(&mut frame.slots[..body.slots]);
        self.evaluator.spare_slots.borrow_mut().push(frame.slots);
        std::mem::forget(frame.carried);
        result.map_err(|error| in_call(&function.defined.definition.name, error, at))
    }

    #[inline(always)]
    fn admit(&self, weight: u64, depth: usize) -> Fallible<()> {
        if depth % 16 == 1 && depth > 1 {
            self.check_depth(depth)?;
        }
        self.session.spend(weight)
    }

    #[cold]
    pub(super) fn check_depth(&self, depth: usize) -> Fallible<()> {
        if depth > MAX_CALL_DEPTH {
            return Err(EvalAltResult::ErrorStackOverflow(Position::NONE).into());
        }
        Ok(self.session.check_stack()?)
    }

    #[inline(never)]
    fn by_door(
        &self,
        function: &Function,
        body: &Body,
        receiver: Receiver,
        frame: &mut Frame,
    ) -> Fallible<Dynamic> {
        let (region, depth) = (&function.region, self.evaluator.depth.get());
        let entry =
            Entry { slots: &mut frame.slots, receiver, sequence: Sequence::None, turn: 0, depth };
        if let Some(Exit::End(value)) = self
            .evaluator
            .door
            .enter(region, entry, &self.context("", Position::NONE))
            .transpose()?
        {
            return Ok(value);
        }
        region.rounds.set(region.rounds.get() + 1);
        frame.finish(&body.code)
    }

    /// The user's function that a function value leads to, when it is given so many more arguments.
    pub(super) fn target(&self, function: &FnPtr, more: usize) -> Option<Rc<Function>> {
        let arity = function.curry().len() + more;
        let (targets, name) = (&self.evaluator.targets, function.fn_name());
        // A function value's copies share its name, so the name's address is a quick key for as long as one is kept.
        let recent =
            &self.evaluator.recent_targets[(name.as_ptr().addr() / 16 + arity) % RECENT_TARGETS];
        if let Some((known, target)) = &*recent.borrow()
            && std::ptr::eq(known.fn_name(), name)
            && target.arity == arity
        {
            return Some(Rc::clone(target));
        }
        let target = self.looked_up(function, arity, targets)?;
        let mut bare = function.clone();
        bare.set_curry([]);
        recent.replace(Some((bare, Rc::clone(&target))));
        Some(target)
    }

    fn looked_up(
        &self,
        function: &FnPtr,
        arity: usize,
        targets: &RefCell<HashMap<String, Targets>>,
    ) -> Option<Rc<Function>> {
        if let Some(known) = targets
            .borrow()
            .get(function.fn_name())
            .and_then(|all| all.iter().find(|it| it.0 == arity))
        {
            return known.1.clone();
        }
        let (file, name) = home_of(function.fn_name(), self.session);
        let target = self.resolver(file).target(name, arity).map(|found| self.function(found));
        targets
            .borrow_mut()
            .entry(function.fn_name().to_owned())
            .or_default()
            .push((arity, target.clone()));
        target
    }

    /// Calls a user's function with some curried values and then the arguments, which it takes.
    pub(super) fn call_with(
        &self,
        function: &Function,
        curried: &[Dynamic],
        this: This,
        args: &mut [Dynamic],
        at: Position,
    ) -> Fallible<Dynamic> {
        let mut slots = self.slots_for(function);
        let (first, rest) = slots.split_at_mut(curried.len());
        for (slot, value) in first.iter_mut().zip(curried) {
            put(slot, bound(value));
        }
        for (slot, value) in rest.iter_mut().zip(args) {
            put(slot, take(value));
        }
        self.run(function, slots, this, at)
    }

    pub(super) fn call_value(
        &self,
        function: &FnPtr,
        this: This,
        args: &mut [Dynamic],
        at: Position,
    ) -> Fallible<Dynamic> {
        if let Some(target) = self.target(function, args.len()) {
            return self.call_with(&target, function.curry(), this, args, at);
        }
        let (this, given) = (this.map(|this| this.0), args.iter_mut().map(Dynamic::take));
        if function.fn_name() == Types::MADE_FUNCTION {
            let args: Vec<Dynamic> = this.map(|this| copy(this)).into_iter().chain(given).collect();
            #[allow(clippy::disallowed_methods, reason = "a made function is Rust code")]
            return function.call_raw(&self.context(function.fn_name(), at), None, args).map(hold);
        }
        let mut args: Vec<Dynamic> = given.collect();
        let name = home_of(function.fn_name(), self.session).1;
        let builtin =
            self.builtin(name, function.curry().len() + usize::from(this.is_some()) + args.len());
        match this {
            Some(this) if !function.is_curried() => {
                let mut value = copy(this);
                let result = builtin.call(self, &mut value, &mut args, at);
                match variable_in(this) {
                    _ if is_captured_constant(this) => {}
                    Some(variable) => drop(variable.replace(value)),
                    None => put(this, value),
                }
                result
            }
            this => {
                let leading = function.iter_curry().chain(this.as_deref()).map(copy);
                builtin.call_on_copies(self, &mut leading.chain(args).collect::<Vec<_>>(), at)
            }
        }
    }
}

/// Adds a call to an error's chain of them. An error that ends the script is only moved to the call.
#[cold]
pub(super) fn in_call(
    name: &str,
    mut error: Box<EvalAltResult>,
    at: Position,
) -> Box<EvalAltResult> {
    if error.is_system_exception() || matches!(*error, EvalAltResult::Exit(..)) {
        error.set_position(at);
        return error;
    }
    EvalAltResult::ErrorInFunctionCall(name.to_owned(), String::new(), error, at).into()
}
