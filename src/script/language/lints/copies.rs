//! Python's ways of changing a value in place through another name, which here change a copy.

use rhai::{ASTFlags, ASTNode, Expr, Position, Stmt};

use super::{Body, Lints};
use crate::script::language::tree::{call_at, links, name_of, walk};

impl Lints<'_> {
    /// Notes `let row = grid[0]; row[0] = 1;`, if nothing reads `row` afterwards.
    pub(super) fn writes_to_named_copies(&mut self, statements: &[Stmt]) {
        let written: foldhash::HashSet<&str> = names_written(self, statements);
        for (index, statement) in statements.iter().enumerate() {
            let Stmt::Var(parts, flags, _) = statement else { continue };
            let (name, (root, path)) = (&parts.0.name, links(&parts.1));
            let is_part = matches!(root, Expr::Variable(..) | Expr::ThisPtr(_))
                && path.iter().all(|link| link.method().is_none_or(|call| call.name == "get"));
            if is_part && written.contains(name.as_str()) && !flags.contains(ASTFlags::EXPORTED) {
                let lost = self.uses(name, &statements[index + 1..]).lost_write(true);
                self.note_lost(lost, format!("this change is lost, since `{name}` is a copy; write to the value where it lies, or make it with `share(...)`"));
            }
        }
    }

    /// Notes `d.get(k).push(3);`.
    pub(super) fn write_to_what_get_gives(&mut self, chain: &Expr) {
        if let [.., get, last] = &links(chain).1[..]
            && get.method().is_some_and(|call| call.name == "get" && !self.defines("get"))
            && let Some(call) = last.method()
            && self
                .changing_method(call, call.args.len() + 1)
                .is_some_and(|name| name != "for_each")
        {
            let note = "this change is lost, since `get` gives a copy; write to the value where it lies, as in `d[key].push(x)`, or make it with `share(...)`";
            self.note_lost(Some(get.step.position()), note.to_owned());
        }
    }

    /// Notes a function that writes to a parameter, calls itself, undoes the write and gives a bool, while its caller
    /// looks for the solution in its own variable.
    pub(super) fn backtracking_on_a_copy(&mut self, body: &Body) {
        let Some(function) = body.function.filter(|_| gives_only_bools(body.statements)) else {
            return;
        };
        for (place, name) in function.params.iter().enumerate() {
            let calls = calls_of(&function.name, place, body.statements);
            let Some(&(_, recursion)) = calls.iter().find(|call| call.0 == name.as_str()) else {
                continue;
            };
            let mut writes: Vec<Position> =
                self.uses(name, body.statements).writes.iter().map(|it| it.position).collect();
            writes.sort();
            let is_undone = writes.first() < Some(&recursion) && writes.last() > Some(&recursion);
            let is_read_later = |caller: &Body| {
                calls_of(&function.name, place, caller.statements).iter().any(|(variable, at)| {
                    self.uses(variable, caller.statements)
                        .reads
                        .iter()
                        .any(|read| read.position > *at)
                })
            };
            let mut callers = self.bodies.iter().filter(|other| !std::ptr::eq(*other, body));
            if is_undone && !self.hands_out(name, body) && callers.any(is_read_later) {
                self.note_lost(writes.first().copied(), format!("the caller will not see the solution, since `{name}` is a copy of its value; make that value with `share(...)`, or return `{name}`"));
            }
        }
    }

    /// Whether a function prints or keeps a variable as a whole.
    fn hands_out(&self, name: &str, body: &Body) -> bool {
        let mut does = false;
        walk(body.statements, &mut |path| {
            let [.., user, ASTNode::Expr(variable)] = path else { return };
            does |= name_of(variable).is_some_and(|it| it == name)
                && match user {
                    ASTNode::Expr(Expr::Index(..) | Expr::Dot(..))
                    | ASTNode::Stmt(Stmt::For(..)) => false,
                    _ => call_at(user).is_none_or(|(call, _)| {
                        !self.defines(&call.name)
                            && !matches!(call.name.as_str(), "len" | "contains")
                    }),
                };
        });
        does
    }
}

fn names_written<'s>(lints: &Lints, statements: &'s [Stmt]) -> foldhash::HashSet<&'s str> {
    let mut names = foldhash::HashSet::default();
    walk(statements, &mut |path| {
        if let ASTNode::Stmt(statement) = path[path.len() - 1] {
            names.extend(lints.written_by(statement).and_then(name_of).map(|name| name.as_str()));
        }
    });
    names
}

/// The variable that each call of a function gives as one of its arguments, and where it stands.
fn calls_of(function: &str, place: usize, statements: &[Stmt]) -> Vec<(String, Position)> {
    let mut calls = Vec::new();
    walk(statements, &mut |path| {
        let call = call_at(&path[path.len() - 1]).filter(|(call, _)| call.name == function);
        let argument = call.and_then(|(call, _)| call.args.get(place));
        calls.extend(argument.and_then(|it| Some((name_of(it)?.to_string(), it.position()))));
    });
    calls
}

fn gives_only_bools(statements: &[Stmt]) -> bool {
    let is_bool = |value: &Expr| matches!(value, Expr::BoolConstant(..));
    let mut does = match statements.last() {
        Some(Stmt::Expr(value)) => is_bool(value),
        last => matches!(last, Some(Stmt::Return(Some(_), ..))),
    };
    walk(statements, &mut |path| {
        if let ASTNode::Stmt(Stmt::Return(value, ..)) = path[path.len() - 1] {
            does &= value.as_deref().is_some_and(is_bool);
        }
    });
    does
}
