//! Calls a built-in function: by its direct form if that takes the arguments, and otherwise the engine's.
//!
//! The engine finds a function by hashing its name and the types of its arguments, which takes longer than most functions
//! do. So only the first call for each list of types goes that way. The function is then taken from the engine's cache.

use std::any::TypeId;
use std::cell::RefCell;
use std::rc::Rc;

use rhai::{
    Caches, Dynamic, EvalAltResult, EvalContext, Expr, FnAccess, FnCallExpr, FnCallHashes,
    ImmutableString, Module, Namespace, Position, RhaiFunc, Scope, ScriptFuncDef,
    ScriptFuncPayload, StmtBlock, Token,
};

use super::Env;
use super::direct::{self, Direct};
use super::places::{conflict, is_unchanged};
use super::visiting::Visit;
use crate::builtins::{Effect, effect};
use crate::cow::Words;
use crate::cow::{copy, hold, own, peek};
use crate::script::containers::share_in;
use crate::script::runtime::{Fallible, placed};

/// About what a call through the engine costs, in operations.
const NATIVE_WEIGHT: u64 = 20;

/// The built-ins of one name and number of arguments.
pub(super) struct Builtin {
    pub(super) name: ImmutableString,
    pub(super) effect: Option<Effect>,
    pub(super) direct: Direct,
    visit: Option<Visit>,
    known: RefCell<Vec<Rc<Overload>>>,
}

/// Those of one name, each with its number of arguments.
pub(super) type Builtins = Vec<(usize, Rc<Builtin>)>;

pub(super) struct Overload {
    types: Vec<TypeId>,
    /// The `kinds` of those, unless one is the host's.
    kinds: Option<u64>,
    /// `None` if there is no function for these types.
    pub(super) function: Option<RhaiFunc>,
    /// For each argument, whether it is of a small type of Rhai's, such as a range. Rhai prints those oddly if they are held.
    is_small: Vec<bool>,
}

impl Env<'_> {
    pub(super) fn builtin(&self, name: &str, arity: usize) -> Rc<Builtin> {
        let builtins = &self.evaluator.builtins;
        if let Some(known) =
            builtins.borrow().get(name).and_then(|all| all.iter().find(|it| it.0 == arity))
        {
            return Rc::clone(&known.1);
        }
        let (direct, visit, known) =
            (direct::named(name, arity), Visit::named(name, arity), RefCell::default());
        let builtin = Rc::new(Builtin {
            name: name.into(),
            effect: effect(name, arity),
            direct,
            visit,
            known,
        });
        builtins
            .borrow_mut()
            .entry(name.to_owned())
            .or_default()
            .push((arity, Rc::clone(&builtin)));
        builtin
    }

    /// Has Rhai's walker evaluate a tree over some values, for which it has [`operand`]s. It gives the first value back.
    pub(super) fn walk(
        &self,
        tree: &Expr,
        values: Vec<Dynamic>,
        caches: &mut Caches,
    ) -> (Fallible<Dynamic>, Dynamic) {
        let (mut global, mut scope) = (self.global.clone(), Scope::new());
        for (index, value) in values.into_iter().enumerate() {
            scope.push_dynamic(index.to_string(), value);
        }
        let result = EvalContext::new(self.engine, &mut global, caches, &mut scope, None)
            .eval_expression_tree(&tree.into());
        (result.map(hold), scope.remove("0").unwrap_or_default())
    }
}

/// The node for one of the values that [`Env::walk`] is given.
pub(super) fn operand(index: usize, at: Position) -> Expr {
    Expr::Variable(Box::new((None, index.to_string().into(), Namespace::NONE, 0)), None, at)
}

/// The hash by which Rhai looks up a function. It gives that out only when one is defined.
fn hash_of(name: &ImmutableString, arity: usize) -> u64 {
    Module::new().set_script_fn(ScriptFuncDef {
        body: ScriptFuncPayload::Statements(StmtBlock::NONE),
        name: name.clone(),
        access: FnAccess::Public,
        this_type: None,
        params: std::iter::repeat_n(name.clone(), arity).collect(),
        comments: Default::default(),
    })
}

/// A byte for the type of each argument, if they are few and all of Rhai's own types.
#[inline(always)]
fn kinds(first: Option<&Dynamic>, rest: &[Dynamic]) -> Option<u64> {
    let kind = |arg: &Dynamic| {
        Some(peek(arg))
            .filter(|it| !it.is_variant() && !it.is_shared())
            .map(|it| u64::from(Words::at(it).kind()))
    };
    let mut all = first.map_or(Some(0), kind).filter(|_| rest.len() < 8)?;
    for arg in rest {
        all = all << 8 | kind(arg)?;
    }
    Some(all)
}

impl Builtin {
    /// Calls a function that has been called for such arguments before, if it changes none and takes no shared value.
    #[inline]
    pub(super) fn call_if_plain(
        &self,
        env: &Env,
        first: &Dynamic,
        rest: &mut [Dynamic],
        at: Position,
    ) -> Option<Fallible<Dynamic>> {
        let is_pure = |it: &Rc<Overload>| {
            self.visit.is_none() && it.function.as_ref().is_some_and(RhaiFunc::is_pure)
        };
        let known = self.overload(Some(first), rest).filter(is_pure)?;
        let has_share = || [first].into_iter().chain(&*rest).any(|arg| share_in(arg).is_some());
        (known.kinds.is_some() || !has_share())
            .then(|| self.invoke(env, &known, Some(&mut copy(first)), rest, at))
    }

    /// Calls it with values that it may take or change.
    pub(super) fn call_on_copies(
        &self,
        env: &Env,
        args: &mut [Dynamic],
        at: Position,
    ) -> Fallible<Dynamic> {
        match args.split_first_mut() {
            Some((first, rest)) => self.call(env, first, rest, at),
            None => self.native(env, None, &mut [], at),
        }
    }

    /// The first argument is changed if the function is one that does so. The others may be taken.
    pub(super) fn call(
        &self,
        env: &Env,
        first: &mut Dynamic,
        rest: &mut [Dynamic],
        at: Position,
    ) -> Fallible<Dynamic> {
        if let Some(share) = share_in(first).filter(|_| self.looks_into_shares()) {
            let (share, before) = (share.clone(), share.value());
            let mut value = copy(&before);
            let result = self.call(env, &mut value, rest, at);
            if !crate::cow::is_same(&value, &before) {
                if !is_unchanged(&share.value(), &before, &env.session.catalog.types) {
                    return result.and(conflict(&self.name, "a shared value", at));
                }
                share.change(|contents| contents.0 = value);
            }
            return result;
        }
        let mut read = || self.direct.read?(env, first, rest);
        if let Some(value) = read().or_else(|| self.direct.change?(env, first, rest)) {
            return Ok(value);
        }
        if let Some(result) =
            self.visit.and_then(|visit| visit.run(env, &self.name, first, rest, at))
        {
            return result;
        }
        if !rest.iter().any(|arg| share_in(arg).is_some()) {
            return self.native(env, Some(first), rest, at);
        }
        // A function that can keep a shared value is given that, and any other what it holds.
        match self.native(env, Some(first), &mut rest.to_vec(), at) {
            Err(_) if self.overload(Some(first), rest).is_some_and(|it| it.function.is_none()) => {
                for arg in &mut *rest {
                    *arg = share_in(arg).map_or_else(|| copy(arg), |share| share.value());
                }
                self.call(env, first, rest, at)
            }
            result => result,
        }
    }

    /// Whether it works on what a shared first argument holds.
    pub(super) fn looks_into_shares(&self) -> bool {
        !matches!(
            self.name.as_str(),
            "share" | "print" | "to_string" | "to_debug" | "debug" | "to_json"
        )
    }

    /// The engine's function for these arguments, unless it has not been asked for one yet.
    #[inline]
    pub(super) fn overload(
        &self,
        first: Option<&Dynamic>,
        rest: &[Dynamic],
    ) -> Option<Rc<Overload>> {
        let (types, kinds) = (
            || first.into_iter().chain(rest).map(|arg| Dynamic::type_id(peek(arg))),
            kinds(first, rest),
        );
        let is_it = |it: &&Rc<Overload>| {
            it.kinds == kinds && (kinds.is_some() || it.types.iter().copied().eq(types()))
        };
        self.known.borrow().iter().find(is_it).cloned()
    }

    fn native(
        &self,
        env: &Env,
        first: Option<&mut Dynamic>,
        rest: &mut [Dynamic],
        at: Position,
    ) -> Fallible<Dynamic> {
        match self.overload(first.as_deref(), rest) {
            Some(known) if known.function.is_some() => self.invoke(env, &known, first, rest, at),
            known => self.by_engine(env, known.is_none(), first, rest, at),
        }
    }

    /// Calls a function that `overload` gave.
    pub(super) fn invoke(
        &self,
        env: &Env,
        overload: &Overload,
        first: Option<&mut Dynamic>,
        rest: &mut [Dynamic],
        at: Position,
    ) -> Fallible<Dynamic> {
        let function = overload.function.as_ref().expect("the caller has seen that there is one");
        for (arg, _) in rest.iter_mut().zip(overload.is_small.iter().skip(1)).filter(|it| *it.1) {
            *arg = arg.take().flatten();
        }
        let mut spare;
        let first = match first {
            None => None,
            Some(first) if !function.is_pure() => {
                rest.iter().try_for_each(|arg| env.session.watch_nesting(arg))?;
                Some(own(first))
            }
            Some(first) => {
                // Rhai may lock the cell for the whole call, so nothing else may be reading it, now or in a callback.
                spare = copy(first);
                let is_free = !rest.iter().any(|arg| peek(arg).is_fnptr())
                    && spare.write_lock::<Dynamic>().is_some();
                if overload.is_small[0] || !is_free {
                    spare = spare.flatten();
                }
                Some(&mut spare)
            }
        };
        let context = function.has_context().then(|| env.context(&self.name, at));
        let run = |args: &mut [&mut Dynamic]| match (
            function.get_plugin_fn(),
            function.get_native_fn(),
        ) {
            (Some(plugin), _) => plugin.call(context, args),
            (_, native) => native.expect("it is no script's function")(context, args),
        };
        let result = match (first, rest) {
            (None, _) => run(&mut []),
            (Some(a), []) => run(&mut [a]),
            (Some(a), [b]) => run(&mut [a, b]),
            (Some(a), [b, c]) => run(&mut [a, b, c]),
            (Some(a), rest) => run(&mut [a].into_iter().chain(rest).collect::<Vec<_>>()),
        };
        finished(env, result.map(hold), at)
    }

    #[cold]
    fn by_engine(
        &self,
        env: &Env,
        is_new: bool,
        first: Option<&mut Dynamic>,
        rest: &mut [Dynamic],
        at: Position,
    ) -> Fallible<Dynamic> {
        let given: Vec<&Dynamic> = first.as_deref().into_iter().chain(&*rest).collect();
        let kinds = kinds(first.as_deref(), rest);
        let types = given.iter().map(|arg| Dynamic::type_id(arg)).collect();
        let is_small = |arg: &&Dynamic| {
            let arg = peek(arg);
            (arg.is_variant() || arg.is_timestamp()) && env.session.catalog.types.of(arg).is_none()
        };
        let is_small = given.iter().map(is_small).collect();
        let call = FnCallExpr {
            namespace: Namespace::NONE,
            name: self.name.clone(),
            hashes: FnCallHashes::from_native_only(hash_of(&self.name, given.len())),
            args: (0..given.len()).map(|index| operand(index, at)).collect(),
            capture_parent_scope: false,
            op_token: Token::lookup_symbol_from_syntax(&self.name),
        };
        // Rhai keeps a function only if this filter says that it has been asked for before.
        let mut caches = Caches::new();
        let filter = &mut caches.fn_resolution_cache_mut().bloom_filter;
        for hash in 0..8 * size_of_val(filter) as u64 {
            filter.mark(hash);
        }
        let values = given.into_iter().map(Dynamic::flatten_clone).collect();
        let (result, after) = env.walk(&Expr::FnCall(call.into(), at), values, &mut caches);
        let function = caches
            .fn_resolution_cache_mut()
            .dict
            .drain()
            .next()
            .map(|(_, found)| found.map(|it| it.func));
        if let (Some(first), Some(Some(function))) = (first, &function)
            && !function.is_pure()
        {
            *first = hold(after);
        }
        // It is the engine that writes what these two give.
        let is_kept = is_new && !matches!(self.name.as_str(), "print" | "debug");
        if let Some(function) = function.filter(|_| is_kept) {
            self.known.borrow_mut().push(Rc::new(Overload { types, kinds, function, is_small }));
        }
        finished(env, result, at)
    }

    #[cold]
    pub(super) fn refuse_constant(&self, at: Position) -> Box<EvalAltResult> {
        EvalAltResult::ErrorNonPureMethodCallOnConstant(self.name.to_string(), at).into()
    }
}

#[inline]
fn finished(env: &Env, result: Fallible<Dynamic>, at: Position) -> Fallible<Dynamic> {
    let checked = |value| {
        env.session.spend(NATIVE_WEIGHT)?;
        env.session.check_alarm()?;
        env.session.watch_nesting(&value).map(|()| value)
    };
    result.and_then(checked).map_err(|error| placed(error, at))
}
