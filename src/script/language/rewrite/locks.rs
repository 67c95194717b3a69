//! Lets a closure use a variable while a method of that variable is running.
//!
//! Rhai locks a captured variable for as long as a chain that begins with it runs, so it refuses
//! `cells.map(|c| cells.len())`. Where the text shows that a method may meet such a closure, the
//! method is run on a copy instead. If it may change the copy, that is stored back afterwards.

use std::collections::HashSet;
use std::mem::take;

use rhai::{
    AST, ASTNode, Array, Dynamic, EvalAltResult, EvalContext, Expr, Expression, FnCallExpr, FnPtr,
    ImmutableString, Map, Position, Stmt,
};

use super::Rewriter;
use crate::script::language::methods::{LOOKING, STORING, TAKING, VISITING};
use crate::script::language::tree::{
    Chain, Pass, Use, body, call_at, captures, method_of, name_of, steps, variable, walk,
    walk_expression,
};
use crate::script::runtime::{Declarations, Fallible, Held, Types};

/// Records which closures each variable may come to hold. Variables are told apart by name alone,
/// which can only lead to a copy that was not needed.
pub(super) fn record_holders(ast: &AST, declarations: &mut Declarations) {
    let bodies = ast.iter_fn_def().map(|function| body(function).statements());
    for statements in bodies.chain([ast.statements()]) {
        let mut record = |name: Option<&ImmutableString>, held: Vec<Held>| {
            if let Some(name) = name.filter(|_| !held.is_empty()) {
                declarations.holds.entry(name.clone()).or_default().extend(held);
            }
        };
        walk(statements, &mut |path| match path[path.len() - 1] {
            ASTNode::Stmt(Stmt::Var(parts, ..)) => record(Some(&parts.0.name), held_by(&parts.1)),
            ASTNode::Stmt(Stmt::For(parts, _)) => {
                record(Some(&parts.0.name), held_by(&parts.2.expr))
            }
            ASTNode::Stmt(Stmt::Assignment(parts)) => {
                record(name_of(steps(&parts.1.lhs).0), held_by(&parts.1.rhs))
            }
            ASTNode::Expr(chain @ (Expr::Dot(..) | Expr::Index(..))) => {
                let (root, steps) = steps(chain);
                for call in steps.iter().filter_map(|step| method_of(step.0)) {
                    // A variable that is called may have got its function from anywhere.
                    match call.name.as_str() {
                        name if STORING.contains(&name) => {
                            record(name_of(root), call.args.iter().flat_map(held_by).collect())
                        }
                        "call" => record(name_of(root), vec![Held::Unknown]),
                        _ => record(given_function(call).and_then(name_of), vec![Held::Unknown]),
                    }
                }
            }
            _ => {}
        });
    }
}

/// Whether one of Rhai's methods calls the function that it is given, and does not keep it.
fn calls_back(method: &str) -> bool {
    VISITING.contains(&method)
        || ["sort", "sort_by", "dedup", "for_each", "drain", "retain"].contains(&method)
}

/// The function that one of Rhai's methods is given, unless it is a closure that is written there.
fn given_function(call: &FnCallExpr) -> Option<&Expr> {
    // `index_of` is mostly given a value.
    let function = call
        .args
        .get(usize::from(call.name == "zip"))
        .filter(|_| calls_back(&call.name) && call.name != "index_of")?;
    (captures(function).is_none() && !function.is_constant()).then_some(function)
}

/// What the value of an expression may hold.
fn held_by(expression: &Expr) -> Vec<Held> {
    if let Some(captured) = captures(expression) {
        return captured
            .into_iter()
            .map(|variable| Held::Variable(variable.name.clone()))
            .collect();
    }
    let of_call = |call: &FnCallExpr| -> Vec<Held> {
        let keeps = |arg: &&Expr| {
            matches!(call.name.as_str(), "+" | "curry")
                || (captures(arg).is_some() || name_of(arg).is_some())
                    && !call.is_operator_call()
                    && !calls_back(&call.name)
                    && call.name != "call"
        };
        call.args.iter().filter(keeps).flat_map(held_by).collect()
    };
    match expression {
        Expr::Variable(..) => {
            name_of(expression).cloned().map(Held::ContentsOf).into_iter().collect()
        }
        Expr::Array(items, _) => items.iter().flat_map(held_by).collect(),
        Expr::Coalesce(terms, _) => terms.iter().flat_map(held_by).collect(),
        Expr::Map(map, _) => map.0.iter().flat_map(|field| held_by(&field.1)).collect(),
        Expr::FnCall(call, _) => of_call(call),
        Expr::Dot(..) | Expr::Index(..) => {
            let (root, steps) = steps(expression);
            let calls: Vec<&FnCallExpr> =
                steps.iter().filter_map(|step| method_of(step.0)).collect();
            let gives_part = calls
                .iter()
                .all(|call| matches!(call.name.as_str(), "curry" | "get" | "pop" | "shift"));
            calls
                .into_iter()
                .flat_map(of_call)
                .chain(if gives_part { held_by(root) } else { Vec::new() })
                .collect()
        }
        Expr::Stmt(_) => {
            let mut held = Vec::new();
            walk_expression(expression, &mut |path| match path {
                [.., ASTNode::Stmt(Stmt::Expr(value))]
                    if path.len() < 4
                        || matches!(**value, Expr::Variable(..))
                        || captures(value).is_some() =>
                {
                    held.extend(held_by(value))
                }
                [.., ASTNode::Stmt(Stmt::Switch(..)), ASTNode::Expr(value)] => {
                    held.extend(held_by(value))
                }
                [_, node] => {
                    held.extend(call_at(node).into_iter().flat_map(|call| of_call(call.0)))
                }
                _ => {}
            });
            held
        }
        _ => Vec::new(),
    }
}

pub(super) struct Unlock<'a>(pub(super) &'a Rewriter<'a>);

impl Unlock<'_> {
    /// All that can be reached from what is held at the start.
    fn reach(&self, mut frontier: Vec<Held>) -> HashSet<Held> {
        let mut reached = HashSet::new();
        while let Some(held) = frontier.pop() {
            if let Held::Variable(name) | Held::ContentsOf(name) = &held
                && !reached.contains(&held)
            {
                frontier.extend(self.0.declarations.holds.get(name).into_iter().flatten().cloned());
            }
            reached.insert(held);
        }
        reached
    }

    fn unlock(&self, mut chain: Chain, name: &ImmutableString) -> Expr {
        let itself = Held::Variable(name.clone());
        let holds_itself = self.reach(vec![Held::ContentsOf(name.clone())]).contains(&itself);
        let calls_own_part = |call: &FnCallExpr| {
            holds_itself
                && ![&LOOKING[..], &STORING, &TAKING[..3]]
                    .iter()
                    .any(|methods| self.0.is_among(&call.name, methods))
        };
        let meets_closure = |call: &FnCallExpr| {
            let reached = self.reach(call.args.iter().flat_map(held_by).collect());
            reached.contains(&itself)
                || reached.contains(&Held::Unknown)
                || given_function(call).is_some()
                || calls_own_part(call)
        };
        let methods: Vec<(usize, &FnCallExpr)> = chain
            .links
            .iter()
            .enumerate()
            .filter_map(|(index, link)| Some((index, method_of(&link.step)?)))
            .collect();
        let Some(&(index, call)) = methods.iter().find(|(_, call)| meets_closure(call)) else {
            return chain.into_expression();
        };
        // What a method gives is a copy already.
        let is_on_copy = index > methods[0].0;
        if (is_on_copy || self.0.only_reads(&call.name)) && !chain.has_optional_link() {
            chain.split_at(index);
            return chain.into_expression();
        }
        let (position, calls_itself) = (
            chain.links[index].step.position(),
            methods.iter().any(|(_, call)| calls_own_part(call)),
        );
        let method = call.name.clone();
        // Rhai evaluates the arguments of all the links first. They become variables.
        let mut inputs = Vec::new();
        for link in &mut chain.links {
            let args = match &mut link.step {
                Expr::MethodCall(call, _) => &mut call.args[..],
                index if link.is_index => std::slice::from_mut(index),
                _ => &mut [],
            };
            for arg in args {
                let at = arg.start_position();
                inputs.push(std::mem::replace(arg, variable(argument_name(inputs.len()), at)));
            }
        }
        let at = chain.root.position();
        chain.root = variable(name.clone(), at);
        let call = UnlockedCall {
            name: name.clone(),
            method,
            chain: chain.into_expression(),
            calls_itself,
            position,
        };
        self.0.action(inputs, at, move |context, inputs, session| {
            call.run(context, inputs, &session.catalog.types)
        })
    }
}

impl Pass for Unlock<'_> {
    fn expression(&mut self, expression: &mut Expr, usage: Use) {
        if let Expr::Dot(pair, ..) | Expr::Index(pair, ..) = expression
            && usage != Use::Assigned
            && self.0.may_be_shared(&pair.lhs)
            && let Some(name) = name_of(&pair.lhs).filter(|name| !name.starts_with('$')).cloned()
        {
            *expression = self.unlock(Chain::of(take(expression)), &name);
        }
    }
}

fn argument_name(index: usize) -> String {
    format!("#{index}")
}

/// A chain whose method may both change its variable and meet a closure that has captured it.
struct UnlockedCall {
    name: ImmutableString,
    method: ImmutableString,
    chain: Expr,
    /// Whether the closure may be a part of the variable's own value.
    calls_itself: bool,
    position: Position,
}

impl UnlockedCall {
    fn run(
        &self,
        context: &mut EvalContext,
        inputs: &[Expression],
        types: &Types,
    ) -> Fallible<Dynamic> {
        let args =
            inputs.iter().map(|input| context.eval_expression_tree(input).map(Dynamic::flatten));
        let args = args.collect::<Fallible<Vec<Dynamic>>>()?;
        let is_met = |variable: &&Dynamic| {
            let reaches =
                |address| args.iter().any(|arg| reaches(arg, address, &mut HashSet::new()));
            address_of(variable).is_some_and(|address| self.calls_itself || reaches(address))
        };
        let variable = context.scope().get(&self.name).filter(is_met).cloned();
        let depth = context.scope().len();
        for (index, arg) in args.into_iter().enumerate() {
            context.scope_mut().push(argument_name(index), arg);
        }
        let result = match variable {
            Some(variable) => self.run_on_copy(context, variable, types),
            None => context.eval_expression_tree(&(&self.chain).into()),
        };
        context.scope_mut().rewind(depth);
        result
    }

    fn run_on_copy(
        &self,
        context: &mut EvalContext,
        mut variable: Dynamic,
        types: &Types,
    ) -> Fallible<Dynamic> {
        let before = variable.flatten_clone();
        let copy =
            if variable.is_read_only() { before.clone().into_read_only() } else { before.clone() };
        context.scope_mut().push_dynamic(self.name.as_str(), copy);
        let result = context.eval_expression_tree(&(&self.chain).into());
        let copy = context.scope_mut().get_mut(&self.name).map(take);
        if let Some(copy) = copy.filter(|copy| !are_same(copy, &before, types)) {
            match variable.write_lock::<Dynamic>().filter(|now| are_same(now, &before, types)) {
                Some(mut now) => *now = copy,
                // Either change would undo the other.
                None => {
                    let Self { name, method, .. } = self;
                    let message = format!(
                        "`{method}` changed `{name}`, and so did a closure while `{method}` was running\nlet the closure only read `{name}`, or do this in a `for` loop"
                    );
                    return result.and(Err(EvalAltResult::ErrorRuntime(
                        message.into(),
                        self.position,
                    )
                    .into()));
                }
            }
        }
        result
    }
}

/// Tells one captured variable from another. It is `None` for any other value, and while it is locked.
fn address_of(value: &Dynamic) -> Option<*const Dynamic> {
    value.read_lock::<Dynamic>().filter(|_| value.is_shared()).map(|inner| &raw const *inner)
}

/// Whether a value holds, however indirectly, the captured variable at an address.
fn reaches(value: &Dynamic, variable: *const Dynamic, seen: &mut HashSet<*const Dynamic>) -> bool {
    match address_of(value) {
        Some(address) if address == variable => return true,
        Some(address) if !seen.insert(address) => return false,
        _ => {}
    }
    let inside = |item: &Dynamic| reaches(item, variable, seen);
    if let Some(items) = value.read_lock::<Array>() {
        items.iter().any(inside)
    } else if let Some(map) = value.read_lock::<Map>() {
        map.values().any(inside)
    } else {
        value.read_lock::<FnPtr>().is_some_and(|function| function.iter_curry().any(inside))
    }
}

/// Whether nothing tells two values apart. Unlike `==`, this is exact, and takes any types.
fn are_same(a: &Dynamic, b: &Dynamic, types: &Types) -> bool {
    let all = |a: &[Dynamic], b: &[Dynamic]| {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_same(a, b, types))
    };
    if a.is_shared() || b.is_shared() {
        address_of(a) == address_of(b)
    } else if let (Some(a), Some(b)) = (a.read_lock::<Array>(), b.read_lock::<Array>()) {
        all(&a, &b)
    } else if let (Some(a), Some(b)) = (a.read_lock::<Map>(), b.read_lock::<Map>()) {
        a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| are_same(a, b, types))
    } else if let (Some(a), Some(b)) = (a.read_lock::<FnPtr>(), b.read_lock::<FnPtr>()) {
        a.fn_name() == b.fn_name() && all(a.curry(), b.curry())
    } else if let (Ok(a), Ok(b)) = (a.as_int(), b.as_int()) {
        a == b
    } else if types.of(a).is_some() {
        a.type_id() == b.type_id() && types.are_equal(a, b)
    } else {
        a.type_id() == b.type_id() && format!("{a:?}") == format!("{b:?}")
    }
}
