//! Closures that outlive the turn of a loop in which they were made.

use std::collections::HashMap;

use rhai::{ASTNode, Expr, Ident, ImmutableString, Stmt};

use super::{Body, Lints, whole_expression};
use crate::script::language::methods::STORING;
use crate::script::language::tree::{captures, method_of, name_of, steps, walk};

/// The variables that a loop's body declares, each with what the closures in its value capture.
type Locals = HashMap<ImmutableString, Vec<Ident>>;

impl Lints<'_> {
    /// A closure captures a variable, not its value. So all those that a loop keeps see the last
    /// value of a variable that the loop changes.
    pub(super) fn closures_kept_from_loops(&mut self, body: &Body) {
        walk(body.statements, &mut |path| match path[path.len() - 1] {
            ASTNode::Stmt(Stmt::For(parts, _)) => {
                let own = [Some(&parts.0), parts.1.as_ref()].into_iter().flatten();
                self.closures_kept_from(
                    parts.2.body.statements(),
                    own.map(|it| it.name.clone()).collect(),
                );
            }
            ASTNode::Stmt(Stmt::While(flow, _) | Stmt::Do(flow, ..)) => {
                self.closures_kept_from(flow.body.statements(), Vec::new())
            }
            _ => {}
        });
    }

    fn closures_kept_from(&mut self, statements: &[Stmt], mut changing: Vec<ImmutableString>) {
        let (mut locals, mut kept) = (Locals::new(), Vec::new());
        walk(statements, &mut |path| {
            let (target, values) = match (path[path.len() - 1], whole_expression(path)) {
                (ASTNode::Stmt(Stmt::Var(parts, ..)), _) => {
                    return drop(
                        locals.insert(parts.0.name.clone(), self.captured_in(&parts.1, &locals)),
                    );
                }
                (ASTNode::Stmt(Stmt::For(parts, _)), _) => {
                    return drop(locals.insert(parts.0.name.clone(), Vec::new()));
                }
                (ASTNode::Stmt(Stmt::Assignment(parts)), _) => {
                    let name = name_of(&parts.1.lhs);
                    // A variable that is given a new closure on each turn keeps only the last.
                    if name.is_some()
                        && (!parts.0.is_op_assignment()
                            || self.captured_in(&parts.1.rhs, &locals).is_empty())
                    {
                        return changing.extend(name.cloned());
                    }
                    (steps(&parts.1.lhs).0, std::slice::from_ref(&parts.1.rhs))
                }
                (_, Some(chain)) => {
                    let (root, steps) = steps(chain);
                    let Some(call) = steps.last().and_then(|step| method_of(step.0)) else {
                        return;
                    };
                    (root, if STORING.contains(&call.name.as_str()) { &call.args[..] } else { &[] })
                }
                _ => return,
            };
            if let Some(target) = name_of(target).filter(|target| !locals.contains_key(*target)) {
                kept.extend(
                    values
                        .iter()
                        .flat_map(|value| self.captured_in(value, &locals))
                        .filter(|it| it.name != target),
                );
            }
        });
        for Ident { name, pos } in kept
            .into_iter()
            .filter(|it| changing.contains(&it.name) && !locals.contains_key(&it.name))
        {
            let note = format!(
                "all the closures that this loop keeps share one `{name}`, and will see its last value; give each its own with `let {name} = {name};` before the closure"
            );
            self.notes.push((pos, note));
        }
    }

    /// The variables that are captured by the closures which a value holds.
    fn captured_in(&self, value: &Expr, locals: &Locals) -> Vec<Ident> {
        let inside =
            |parts: &[Expr]| parts.iter().flat_map(|part| self.captured_in(part, locals)).collect();
        let keeps_functions = |name: &str| {
            self.session
                .catalog
                .overloads(name)
                .any(|it| ["function", "problem", "landscape", "position"].contains(&it.returns))
        };
        match value {
            Expr::Variable(..) => {
                name_of(value).and_then(|name| locals.get(name)).cloned().unwrap_or_default()
            }
            Expr::Array(items, _) => inside(items),
            Expr::Map(map, _) => {
                map.0.iter().flat_map(|field| self.captured_in(&field.1, locals)).collect()
            }
            Expr::FnCall(call, _) if call.name == "+" || keeps_functions(&call.name) => {
                inside(&call.args)
            }
            _ => captures(value).into_iter().flatten().cloned().collect(),
        }
    }
}
