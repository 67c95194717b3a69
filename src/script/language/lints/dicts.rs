//! Python's `for key, value in d.items()`, which in Rhai gives the key and its index.

use std::collections::HashMap;

use rhai::{ASTNode, Expr, Stmt};

use super::{Body, Lints};
use crate::script::language::tree::{name_of, walk};

/// A second name that is one of these is meant as the index.
const INDEXES: [&str; 12] =
    ["i", "j", "k", "n", "idx", "index", "place", "position", "rank", "number", "row", "_"];

impl Lints<'_> {
    pub(super) fn pairs_of_dicts(&mut self, body: &Body) {
        let makes_dict = |value: &Expr| {
            matches!(value, Expr::FnCall(call, _) if matches!(call.name.as_str(), "dict" | "distances")
                && !call.is_qualified()
                && !self.declarations.defines(&call.name))
        };
        let mut is_dict: HashMap<String, bool> = HashMap::new();
        let mut found = Vec::new();
        walk(body.statements, &mut |path| match path.last() {
            Some(ASTNode::Stmt(Stmt::Var(parts, ..))) => {
                is_dict.insert(parts.0.name.to_string(), makes_dict(&parts.1));
            }
            Some(ASTNode::Stmt(Stmt::For(parts, _))) => {
                let (key, second, source) = (&parts.0.name, &parts.1, &parts.2.expr);
                let is_known = name_of(source)
                    .is_some_and(|name| is_dict.get(&name.to_string()) == Some(&true));
                if let Some(second) =
                    second.as_ref().filter(|it| !INDEXES.contains(&it.name.as_str()))
                    && (is_known || makes_dict(source))
                {
                    let note = format!(
                        "`{}` is the index of the key, not its value; write `for {key} in d`, and read `d[{key}]`",
                        second.name
                    );
                    found.push((second.pos, note));
                }
            }
            _ => {}
        });
        self.notes.append(&mut found);
    }
}
