//! Changes that are lost, because Rhai copies an array where Python would share it, and methods whose
//! result is used although they have none.

use rhai::{ASTNode, Expr, FnCallExpr, Position, Stmt};

use super::{Body, Lints, whole_expression};
use crate::builtins::{Effect, effect};
use crate::script::language::tree::{
    Link, call_at, is_closure_name, is_outer, links, name_of, walk,
};

/// Whether the code may make one of the shared containers, itself or through another file.
pub(super) fn may_make_containers(body: &Body) -> bool {
    let mut may = false;
    walk(body.statements, &mut |path| {
        let node = &path[path.len() - 1];
        let makes = |call: &FnCallExpr| {
            ["heap", "queue", "set", "dict", "distances", "share"].contains(&call.name.as_str())
        };
        may |= matches!(node, ASTNode::Stmt(Stmt::Import(..)))
            || call_at(node).is_some_and(|it| makes(it.0));
    });
    may
}

/// Where a variable is used, and the loops that repeat that use.
pub(super) struct Occurrence {
    pub(super) position: Position,
    loops: Vec<*const Stmt>,
}

/// How some statements use one variable.
#[derive(Default)]
pub(super) struct Uses {
    pub(super) writes: Vec<Occurrence>,
    /// Those in a statement that writes to the variable are left out, since they serve only that.
    pub(super) reads: Vec<Occurrence>,
    /// Whether the name is declared again or captured, so that the uses cannot be told.
    is_unclear: bool,
}

impl Uses {
    /// The first write, if nothing can read any of them.
    pub(super) fn lost_write(&self, has_effect: bool) -> Option<Position> {
        let sees = |read: &Occurrence, write: &Occurrence| {
            read.position > write.position || read.loops.iter().any(|it| write.loops.contains(it))
        };
        let is_seen = has_effect
            && self.writes.iter().any(|write| self.reads.iter().any(|read| sees(read, write)));
        self.writes
            .iter()
            .map(|write| write.position)
            .min()
            .filter(|_| !self.is_unclear && !is_seen)
    }
}

impl Lints<'_> {
    /// The method, if a call is one of Rhai's that change their receiver and give `()`.
    pub(super) fn changing_method<'c>(
        &self,
        call: &'c FnCallExpr,
        arity: usize,
    ) -> Option<&'c str> {
        let name = call.name.as_str();
        let is_ours = self
            .session
            .catalog
            .overloads(name)
            .any(|it| it.returns != "()" && it.parameters.len() >= arity);
        (effect(name, arity) == Some(Effect::Changes)
            && !call.is_qualified()
            && !self.defines(name)
            && !is_ours)
            .then_some(name)
    }

    /// The variable whose contents a statement changes.
    pub(super) fn written_by<'s>(&self, statement: &'s Stmt) -> Option<&'s Expr> {
        match statement {
            Stmt::Assignment(parts) => {
                let (root, steps) = links(&parts.1.lhs);
                (!steps.is_empty()
                    || parts.0.is_op_assignment() && matches!(parts.1.rhs, Expr::Array(..)))
                .then_some(root)
            }
            Stmt::Expr(chain) => {
                let (root, steps) = links(chain);
                let (last, path) = steps.split_last()?;
                let call =
                    last.method().filter(|_| path.iter().all(|step| step.method().is_none()))?;
                // `for_each` is mostly used to visit the items.
                self.changing_method(call, call.args.len() + 1)
                    .filter(|&name| name != "for_each")
                    .map(|_| root)
            }
            _ => None,
        }
    }

    pub(super) fn uses(&self, name: &str, statements: &[Stmt]) -> Uses {
        let mut uses = Uses::default();
        let is_it = |expression: &Expr| {
            name_of(expression).is_some_and(|it| it == name) && !is_outer(expression)
        };
        walk(statements, &mut |path| match path[path.len() - 1] {
            ASTNode::Stmt(Stmt::Var(parts, ..)) => uses.is_unclear |= parts.0.name == name,
            ASTNode::Stmt(Stmt::For(parts, _)) => uses.is_unclear |= parts.0.name == name,
            ASTNode::Stmt(Stmt::Export(parts, _)) => uses.is_unclear |= parts.0.name == name,
            ASTNode::Stmt(Stmt::Share(shared)) => {
                uses.is_unclear |= shared.iter().any(|it| it.0.name == name)
            }
            ASTNode::Expr(variable) if is_it(variable) => {
                let repeats = |pair: &[ASTNode]| match *pair {
                    // What a `for` goes through is evaluated once.
                    [ASTNode::Stmt(it @ Stmt::For(..)), ASTNode::Stmt(_)]
                    | [ASTNode::Stmt(it @ (Stmt::While(..) | Stmt::Do(..))), _] => {
                        Some(&raw const *it)
                    }
                    _ => None,
                };
                let occurrence = Occurrence {
                    position: variable.position(),
                    loops: path.windows(2).filter_map(repeats).collect(),
                };
                let statement = path
                    .iter()
                    .rposition(|node| matches!(node, ASTNode::Stmt(_)))
                    .map(|index| &path[index..]);
                let written = statement.and_then(|path| {
                    if let ASTNode::Stmt(it) = path[0] { self.written_by(it) } else { None }
                });
                // A function that is handed the variable may do anything with it.
                let is_passed = || {
                    statement
                        .into_iter()
                        .flatten()
                        .filter_map(call_at)
                        .any(|it| !it.0.is_operator_call())
                };
                match written.filter(|written| is_it(written)) {
                    Some(written) if std::ptr::eq(written, variable) => {
                        uses.writes.push(occurrence)
                    }
                    Some(_) if !is_passed() => {}
                    _ => uses.reads.push(occurrence),
                }
            }
            _ => {}
        });
        uses
    }

    /// If the value may be a shared one, only running the script can tell, and so the note waits for that.
    pub(super) fn note_lost(&mut self, position: Option<Position>, note: String) {
        let Some(position) = position.filter(|&position| self.lost.insert(position)) else {
            return;
        };
        if self.session.code.has_containers.get() {
            self.session.code.lost_writes.borrow_mut().insert(position, note);
        } else {
            self.notes.push((position, note));
        }
    }

    pub(super) fn writes_to_copies(&mut self, body: &Body) {
        for name in body.function.into_iter().flat_map(|function| &function.params) {
            let is_closure = body.function.is_some_and(|function| is_closure_name(&function.name));
            let lost = self
                .uses(name, body.statements)
                .lost_write(is_closure || has_effect(body.statements));
            self.note_lost(lost, format!("this change is lost, since `{name}` is a copy of the caller's value; return `{name}`, and have the caller assign the result, or pass it `share(...)`"));
        }
        // A later entry at the prompt may read the outermost variables.
        if body.function.is_some() || !self.source.is_entry {
            self.writes_to_named_copies(body.statements);
        }
        walk(body.statements, &mut |path| match path[path.len() - 1] {
            ASTNode::Stmt(Stmt::For(parts, _)) => {
                let name = &parts.0.name;
                let lost = self.uses(name, parts.2.body.statements()).lost_write(true);
                self.note_lost(lost, format!("this change is lost, since the loop's `{name}` is a copy of the item; loop over the indexes, as in `for i in 0..items.len`, and change `items[i]`"));
                self.writes_to_named_copies(parts.2.body.statements());
            }
            ASTNode::Stmt(Stmt::If(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..)) => {
                self.writes_to_named_copies(flow.body.statements());
                self.writes_to_named_copies(flow.branch.statements());
            }
            ASTNode::Stmt(Stmt::Expr(chain)) => self.write_to_what_get_gives(chain),
            _ => {}
        });
    }

    pub(super) fn uses_of_nothing(&mut self, body: &Body) {
        walk(body.statements, &mut |path| {
            let Some(expression) = whole_expression(path) else { return };
            let (root, steps) = links(expression);
            let is_used = match path[path.len() - 2] {
                ASTNode::Stmt(statement @ Stmt::Expr(_)) => {
                    self.is_lost_result(statement, body, root)
                }
                ASTNode::Stmt(Stmt::Switch(..)) => false,
                // A `return` may only be meant to leave, after a change that lasts.
                ASTNode::Stmt(Stmt::Return(..)) => {
                    !is_outer(root)
                        && !matches!(root, Expr::ThisPtr(_))
                        && !self.may_be_shared(&steps)
                }
                _ => true,
            };
            let mut note = |call: &FnCallExpr, arity, position| {
                if let Some(name) = self.changing_method(call, arity) {
                    self.notes.push((position, format!("`{name}` changes its value in place and gives `()`; call it in a statement of its own, and then use the variable")));
                }
            };
            if let Expr::FnCall(call, position) = expression
                && is_used
                && !call.args.is_empty()
            {
                note(call, call.args.len(), *position);
            }
            for (index, link) in steps.iter().enumerate() {
                if let Some(call) = link.method().filter(|_| is_used || index + 1 < steps.len()) {
                    note(call, call.args.len() + 1, link.step.position());
                }
            }
        });
    }

    /// Whether the last method of a chain may be one of a shared container.
    fn may_be_shared(&self, steps: &[Link]) -> bool {
        let method = steps.last().and_then(|step| step.method());
        self.session.code.has_containers.get()
            && method.is_some_and(|call| {
                ["push", "insert", "set", "clear", "append"].contains(&call.name.as_str())
            })
    }

    /// Whether a statement ends a function by changing a variable that the function declared.
    fn is_lost_result(&self, statement: &Stmt, body: &Body, root: &Expr) -> bool {
        let Some(function) = body
            .function
            .filter(|_| body.statements.last().is_some_and(|last| std::ptr::eq(last, statement)))
        else {
            return false;
        };
        let is_local =
            !is_outer(root) && name_of(root).is_some_and(|name| !function.params.contains(name));
        is_local
            && self.written_by(statement).is_some()
            && !matches!(statement, Stmt::Expr(chain) if self.may_be_shared(&links(chain).1))
    }
}

/// Whether a `fn` may give a value, or do anything but change its own variables.
fn has_effect(statements: &[Stmt]) -> bool {
    let mut has =
        !matches!(statements.last(), Some(Stmt::For(..) | Stmt::While(..) | Stmt::Assignment(_)));
    let is_harmless = |call: &FnCallExpr, receivers: usize| {
        call.is_operator_call()
            || effect(&call.name, call.args.len() + receivers) == Some(Effect::Looks)
    };
    let mut targets = Vec::new();
    walk(statements, &mut |path| {
        has |= match path[path.len() - 1] {
            ASTNode::Stmt(Stmt::Return(Some(_), ..) | Stmt::BreakLoop(Some(_), ..))
            | ASTNode::Expr(Expr::ThisPtr(_)) => true,
            // One of two variables may be a shared container, which keeps what is read from the other.
            ASTNode::Stmt(Stmt::Assignment(parts)) if name_of(&parts.1.lhs).is_none() => {
                targets.push(name_of(links(&parts.1.lhs).0).cloned());
                targets.first() != targets.last()
            }
            ASTNode::Expr(Expr::MethodCall(call, _)) => !is_harmless(call, 1),
            node => call_at(&node).is_some_and(|it| !is_harmless(it.0, 0)),
        };
    });
    has
}
