//! Gives the note on a lost write when the write happens.
//!
//! A write to a parameter is lost if that holds an array, a map or a string, but not if it holds one
//! of the shared containers. Where a script has both, only running it can tell.

use std::cell::Cell;
use std::collections::HashMap;

use rhai::{Dynamic, Expr, Position, Stmt, StmtBlock};

use super::Rewriter;
use crate::script::language::tree::{Pass, name_of, steps};

/// The note for each statement, by the position of the variable that it writes to.
pub(in crate::script::language) type LostWrites = HashMap<Position, String>;

pub(super) struct NoteLostWrites<'a>(pub(super) &'a Rewriter<'a>);

impl Pass for NoteLostWrites<'_> {
    fn block(&mut self, block: &mut StmtBlock) {
        for index in (0..block.len()).rev() {
            if let Some(check) = self.check_before(&block.statements()[index]) {
                block.statements_mut().insert(index, Stmt::Expr(Box::new(check)));
            }
        }
    }
}

impl NoteLostWrites<'_> {
    fn check_before(&self, statement: &Stmt) -> Option<Expr> {
        let (root, steps) = steps(match statement {
            Stmt::Assignment(parts) => &parts.1.lhs,
            Stmt::Expr(chain) => chain,
            _ => return None,
        });
        let (at, name) = (root.position(), name_of(root)?.clone());
        let note = self.0.lost_writes.get(&at)?.clone();
        // The keys are evaluated a second time, so they must have no side effects.
        let key = |&(step, _): &(&Expr, bool)| match step {
            Expr::Property(property, at) => Some(Expr::StringConstant(property.2.clone(), *at)),
            _ => is_simple(step).then(|| step.clone()),
        };
        let keys = steps[..steps.len().saturating_sub(1)].iter().map(key).collect::<Option<_>>()?;
        let is_checked = Cell::new(false);
        Some(self.0.action(keys, at, move |context, keys, session| {
            if !is_checked.replace(true) {
                let keys: Vec<Dynamic> = keys
                    .iter()
                    .map(|key| context.eval_expression_tree(key).unwrap_or_default())
                    .collect();
                if context.scope().get(&name).is_some_and(|value| is_plain(value, &keys)) {
                    session.note_at(at, &note);
                }
            }
            Ok(Dynamic::UNIT)
        }))
    }
}

fn is_simple(key: &Expr) -> bool {
    match key {
        Expr::Variable(..) => true,
        Expr::FnCall(call, _) => call.is_operator_call() && call.args.iter().all(is_simple),
        Expr::Dot(pair, ..) | Expr::Index(pair, ..) => is_simple(&pair.lhs) && is_simple(&pair.rhs),
        _ => key.is_constant() || matches!(key, Expr::Property(..)),
    }
}

/// Whether the keys lead through arrays and maps to a value that is copied when it is passed.
fn is_plain(value: &Dynamic, keys: &[Dynamic]) -> bool {
    let Some((key, rest)) = keys.split_first() else {
        return value.is_array() || value.is_map() || value.is_string();
    };
    if let (Ok(items), Ok(index)) = (value.as_array_ref(), key.as_int()) {
        let index = if index < 0 { index + items.len() as i64 } else { index };
        return usize::try_from(index)
            .ok()
            .and_then(|index| items.get(index))
            .is_some_and(|item| is_plain(item, rest));
    }
    value
        .as_map_ref()
        .is_ok_and(|map| map.get(key.to_string().as_str()).is_some_and(|item| is_plain(item, rest)))
}
