//! A call on a place: `place.name(...)`, or a built-in whose first argument it is.
//!
//! A method is a function in the map that it is called on, else the user's function for that type, else the user's
//! function, else a built-in, else the function of a file's importer.

use std::ops::Range;
use std::rc::{Rc, Weak};

use rhai::{Dynamic, EvalAltResult, FnCallExpr, FnPtr, Position};

use super::Env;
use super::builtin::Builtin;
use super::chains::Prelude;
use super::frame::{Code, Frame, Outcome};
use super::functions::{Function, This};
use super::places::Place;
use super::scope::{Receiver, Translator};
use super::steps::field;
use crate::builtins::Effect;
use crate::cow::{bound, copy, hold, inside, is_plain, map_in, peek, take, variable_in};
use crate::script::containers::share_in;
use crate::script::language::File;
use crate::script::runtime::Fallible;

pub(super) struct Method {
    builtin: Rc<Builtin>,
    /// Whether it is written after a dot.
    is_dotted: bool,
    /// The user's functions that it may be: those for one type first.
    own: Vec<Weak<Function>>,
    file: File,
    at: Position,
}

impl Translator<'_> {
    pub(super) fn method(&mut self, call: &FnCallExpr, is_dotted: bool, at: Position) -> Method {
        let (name, arity, resolver) = (&call.name, call.args.len(), self.resolver());
        let typed = resolver
            .typed_methods(name)
            .into_iter()
            .filter(|it| it.definition.params.len() == arity);
        let own = typed.chain(resolver.own_function(name, arity)).filter(|_| is_dotted);
        let own = own.map(|defined| Rc::downgrade(&self.env.function(defined))).collect();
        self.weight += 2;
        Method {
            builtin: self.env.builtin(name, arity + usize::from(is_dotted)),
            is_dotted,
            own,
            file: self.file,
            at,
        }
    }
}

impl Method {
    pub(super) fn is_built_in(&self) -> bool {
        self.own.is_empty()
    }

    pub(super) fn code(
        self,
        place: Place,
        args: Range<usize>,
        prelude: Prelude,
        temporaries: Range<usize>,
    ) -> Code {
        let direct = self.builtin.direct;
        if !self.own.is_empty() || direct.read.is_none() && direct.change.is_none() {
            let is_call = self.builtin.name == "call";
            return prelude.before(temporaries, move |frame| {
                let function = is_call
                    .then(|| place.find(&frame.slots).filter(|it| peek(it).is_fnptr()).map(copy))
                    .flatten();
                outcome(match function {
                    Some(function) => self.on_function(&place, function, args.clone(), frame),
                    None => self.run(&place, args.clone(), frame),
                })
            });
        }
        prelude.before(temporaries, move |frame| {
            let env = frame.env;
            let quick = |value: &mut Dynamic, given: &mut [Dynamic]| {
                direct.change?(env, value, &mut given[..args.len()])
            };
            if direct.change.is_some()
                && let Some(result) = place.change_quickly(&mut frame.slots, args.start, quick)
            {
                return Ok(result).into();
            }
            let (slots, given) = frame.slots.split_at_mut(args.start);
            if let (Some(read), Some(value)) = (direct.read, place.find(slots))
                && self.member(value).is_none()
                && let Some(result) = read(env, value, &mut given[..args.len()])
            {
                return Ok(result).into();
            }
            outcome(self.run(&place, args.clone(), frame))
        })
    }

    /// The function that a map holds under the method's name.
    #[inline]
    fn member<'v>(&self, receiver: &'v Dynamic) -> Option<&'v Dynamic> {
        let map = map_in(receiver).filter(|_| self.is_dotted)?;
        field(map, &self.builtin.name).filter(|member| peek(member).is_fnptr())
    }

    #[inline(never)]
    fn run(&self, place: &Place, args: Range<usize>, frame: &mut Frame) -> Fallible<Dynamic> {
        let slots = frame.slots.len();
        if let Some(pinned) = place.pinned(frame) {
            let result = self.run(&pinned, args, frame);
            frame.slots.truncate(slots);
            return result;
        }
        let (env, at, receiver) = (frame.env, self.at, place.read(frame)?);
        if self.own.is_empty() && self.member(&receiver).is_none() {
            let given = &mut frame.slots[args.clone()];
            let read = self.builtin.direct.read.and_then(|read| read(env, &receiver, given));
            if let Some(result) =
                read.map(Ok).or_else(|| self.builtin.call_if_plain(env, &receiver, given, at))
            {
                return result;
            }
        }
        let shared = share_in(&receiver).map(|share| share.value());
        let seen = shared.as_ref().unwrap_or(&receiver);
        let is_for_it = |function: &Rc<Function>| {
            function
                .defined
                .definition
                .this_type
                .as_ref()
                .is_none_or(|kind| kind == env.engine.map_type_name(seen.type_name()))
        };
        let (member, own) = (
            self.member(seen).map(copy),
            self.own.iter().filter_map(Weak::upgrade).find(is_for_it),
        );
        drop(shared);
        match (self.builtin.name.as_str(), member, own) {
            ("call" | "curry", ..) => self.on_function(place, receiver, args, frame),
            (_, Some(member), _) => {
                let function = inside(peek(&member)).expect("it is one");
                self.with_this(place, receiver, frame, |this, slots| {
                    env.call_value(function, this, &mut slots[args], at)
                })
            }
            (_, _, Some(own)) => self.with_this(place, receiver, frame, |this, slots| {
                env.call_with(&own, &[], this, &mut slots[args], at)
            }),
            _ => match self.built_in(place, receiver, args.clone(), frame) {
                Err(error) => self.otherwise(error, place, args, frame),
                result => result,
            },
        }
    }

    /// `f.call(...)`, `f.curry(...)`, and `x.call(f, ...)`, which makes `x` the function's `this`.
    fn on_function(
        &self,
        place: &Place,
        receiver: Dynamic,
        args: Range<usize>,
        frame: &mut Frame,
    ) -> Fallible<Dynamic> {
        let (env, at, args) = (frame.env, self.at, args);
        match inside::<FnPtr>(peek(&receiver)) {
            Some(function) if self.builtin.name == "call" => {
                env.call_value(function, None, &mut frame.slots[args], at)
            }
            Some(function) => {
                let mut function = function.clone();
                function.extend(frame.slots[args].iter_mut().map(Dynamic::take));
                Ok(hold(function.into()))
            }
            None if args.is_empty() || !self.is_dotted || self.builtin.name == "curry" => {
                Err(env.mismatch("Fn", &receiver, at))
            }
            None => {
                let given = frame.slots[args.start].take();
                let function =
                    inside(peek(&given)).ok_or_else(|| env.mismatch("Fn", &given, at))?;
                self.with_this(place, receiver, frame, |this, slots| {
                    env.call_value(function, this, &mut slots[args][1..], at)
                })
            }
        }
    }

    /// Makes a call whose `this` is the value in a place. `receiver` is a copy of that.
    fn with_this(
        &self,
        place: &Place,
        mut receiver: Dynamic,
        frame: &mut Frame,
        call: impl FnOnce(This, &mut [Dynamic]) -> Fallible<Dynamic>,
    ) -> Fallible<Dynamic> {
        let (root, steps) = (&frame.slots[place.root], place.steps.len());
        let is_captured = variable_in(root).is_some();
        if is_captured && steps == 0 {
            return call(Some((&mut bound(root), Receiver::Variable)), &mut frame.slots);
        }
        if place.is_constant(frame) && matches!(place.anchor(frame, steps)?, Some(None)) {
            return call(Some((&mut receiver, Receiver::Constant)), &mut frame.slots);
        }
        // Nothing else can see a variable that is not captured, so the call may have its value meanwhile.
        let all = frame.slots.len();
        if !is_captured
            && place.change_quickly(&mut frame.slots, all, |value, _| Some(take(value))).is_some()
        {
            let result = call(Some((&mut receiver, Receiver::Variable)), &mut frame.slots);
            place.change_quickly(&mut frame.slots, all, |value, _| {
                Some(std::mem::replace(value, receiver))
            });
            return result;
        }
        let on_copy = |frame: &mut Frame, this: &mut Dynamic| {
            call(Some((this, Receiver::Variable)), &mut frame.slots)
        };
        place.change_copy(frame, receiver, (&self.builtin.name, self.at), on_copy)
    }

    fn built_in(
        &self,
        place: &Place,
        receiver: Dynamic,
        args: Range<usize>,
        frame: &mut Frame,
    ) -> Fallible<Dynamic> {
        let (env, builtin, steps) = (frame.env, &*self.builtin, place.steps.len());
        let is_share = share_in(&receiver).is_some() && builtin.looks_into_shares();
        let seen = share_in(&receiver)
            .filter(|_| is_share)
            .map_or_else(|| copy(&receiver), |share| share.value());
        if let Some(result) =
            builtin.direct.read.and_then(|read| read(env, &seen, &mut frame.slots[args.clone()]))
        {
            return Ok(result);
        }
        let overload = builtin.overload(Some(&seen), &frame.slots[args.clone()]);
        let known = overload.as_ref().and_then(|it| it.function.as_ref());
        let is_collection = seen.is_array() || seen.is_map() || seen.is_blob() || seen.is_string();
        let changes = known.map_or(
            is_collection && matches!(builtin.effect, Some(Effect::Changes | Effect::Takes)),
            |it| !it.is_pure(),
        );
        if changes
            && !is_share
            && place.is_constant(frame)
            && matches!(place.anchor(frame, steps)?, Some(None))
        {
            return Err(builtin.refuse_constant(self.at));
        }
        // Neither a callback nor a comparison may run while the value is being changed where it lies.
        let given = &frame.slots[args.clone()];
        let runs_nothing = builtin.name != "dedup"
            && given.iter().all(|arg| {
                if seen.is_string() { is_plain(arg) || arg.is_string() } else { !arg.is_fnptr() }
            });
        let change = builtin.direct.change.filter(|_| seen.is_array());
        drop(seen);
        let mut receiver = receiver;
        if changes && (change.is_some() || known.is_some() && runs_nothing) {
            let mut given: Vec<Dynamic> =
                frame.slots[args.clone()].iter_mut().map(Dynamic::take).collect();
            let in_place = |value: &mut Dynamic, _: &[Dynamic]| match (change, &overload) {
                (Some(change), _) => change(env, value, &mut given)
                    .map_or_else(|| env.session.spend(0).map(Dynamic::from), Ok),
                (_, known) => builtin.invoke(
                    env,
                    known.as_ref().expect("it is"),
                    Some(value),
                    &mut given,
                    self.at,
                ),
            };
            if let Some(result) = place.change_within(frame, steps, receiver, in_place)? {
                return result;
            }
            frame.slots[args.clone()].swap_with_slice(&mut given);
            receiver = place.read(frame)?;
        }
        let on_copy = |frame: &mut Frame, value: &mut Dynamic| {
            builtin.call(env, value, &mut frame.slots[args], self.at)
        };
        place.change_copy(frame, receiver, (&builtin.name, self.at), on_copy)
    }

    /// If there is no built-in for these arguments, tries a function that the file leaves to others to define.
    #[cold]
    fn otherwise(
        &self,
        error: Box<EvalAltResult>,
        place: &Place,
        args: Range<usize>,
        frame: &mut Frame,
    ) -> Fallible<Dynamic> {
        let (env, name) = (frame.env, &self.builtin.name);
        let is_missing = matches!(&*error, EvalAltResult::ErrorFunctionNotFound(call, at) if call.starts_with(name.as_str()) && *at == self.at);
        let arity = args.len() + usize::from(!self.is_dotted);
        let Some(found) = inherited(env, self.file, name, arity).filter(|_| is_missing) else {
            return Err(error);
        };
        let receiver = place.read(frame)?;
        if self.is_dotted {
            return self.with_this(place, receiver, frame, |this, slots| {
                env.call_with(&found, &[], this, &mut slots[args], self.at)
            });
        }
        env.call_with(&found, &[receiver], None, &mut frame.slots[args], self.at)
    }
}

pub(super) fn inherited(env: &Env, file: File, name: &str, arity: usize) -> Option<Rc<Function>> {
    Some(env.function(env.resolver(file).importers_function(name, arity)?))
}

#[inline(always)]
fn outcome(result: Fallible<Dynamic>) -> Outcome {
    result.map_err(Into::into).into()
}
