//! Python's `for a, b in pairs`, which in Rhai gives each item and its index.

use std::collections::HashMap;

use rhai::{ASTNode, Expr, Stmt};

use super::{Body, Lints};
use crate::script::language::tree::{call_at, name_of, walk};

/// A second name that is one of these is meant as the index.
const INDEXES: [&str; 12] =
    ["i", "j", "k", "n", "idx", "index", "place", "position", "rank", "number", "row", "_"];

#[derive(Clone, Copy)]
enum Source {
    Dict,
    Pairs,
}

impl Lints<'_> {
    fn source_of(&self, value: &Expr) -> Option<Source> {
        let is_pair = |item: &Expr| matches!(item, Expr::Array(parts, _) if parts.len() == 2);
        match value {
            Expr::FnCall(call, _) if !call.is_qualified() && !self.defines(&call.name) => {
                matches!(call.name.as_str(), "dict" | "distances").then_some(Source::Dict)
            }
            Expr::Array(items, _) if !items.is_empty() && items.iter().all(is_pair) => {
                Some(Source::Pairs)
            }
            _ => None,
        }
    }

    pub(super) fn pairs_in_loops(&mut self, body: &Body) {
        let mut sources: HashMap<String, Option<Source>> = HashMap::new();
        let mut found = Vec::new();
        walk(body.statements, &mut |path| match path.last() {
            Some(ASTNode::Stmt(Stmt::Var(parts, ..))) => {
                sources.insert(parts.0.name.to_string(), self.source_of(&parts.1));
            }
            Some(ASTNode::Stmt(Stmt::For(parts, _))) => {
                let (first, Some(second), flow) = (&parts.0.name, &parts.1, &parts.2) else {
                    return;
                };
                let named = name_of(&flow.expr).and_then(|name| *sources.get(name.as_str())?);
                let (index, is_index) = (&second.name, INDEXES.contains(&second.name.as_str()));
                let note = match named.or_else(|| self.source_of(&flow.expr)) {
                    Some(Source::Dict) if !is_index => format!(
                        "`{index}` is the index of the key, not its value; write `for {first} in d`, and read `d[{first}]`"
                    ),
                    Some(Source::Pairs)
                        if is_used_as_number(first, is_index, flow.body.statements()) =>
                    {
                        format!(
                            "`{first}` is the whole pair, and `{index}` is its index; write `for pair in ...`, and read `pair[0]` and `pair[1]`"
                        )
                    }
                    _ => return,
                };
                found.push((second.pos, note));
            }
            _ => {}
        });
        self.notes.append(&mut found);
    }
}

/// `+` joins arrays and `<` compares them, so those count only if the loop's second name is not that of an index.
fn is_used_as_number(name: &str, has_index: bool, statements: &[Stmt]) -> bool {
    let (mut is_number, mut is_array) = (false, false);
    let is_it = |expression: &Expr| name_of(expression).is_some_and(|it| it == name);
    walk(statements, &mut |path| match path[path.len() - 1] {
        ASTNode::Expr(Expr::Index(pair, ..) | Expr::Dot(pair, ..)) => is_array |= is_it(&pair.lhs),
        ASTNode::Stmt(Stmt::Assignment(parts)) => {
            is_number |= parts.0.is_op_assignment() && is_it(&parts.1.rhs) && !has_index;
        }
        node => {
            if let Some((call, _)) = call_at(&node).filter(|it| it.0.args.iter().any(is_it)) {
                let is_joined = call
                    .args
                    .iter()
                    .any(|it| matches!(it, Expr::Array(..) | Expr::StringConstant(..)));
                is_number |= matches!(call.name.as_str(), "-" | "*" | "/" | "%" | "**")
                    || matches!(call.name.as_str(), "+" | "<" | "<=" | ">" | ">=")
                        && !has_index
                        && !is_joined;
            }
        }
    });
    is_number && !is_array
}
