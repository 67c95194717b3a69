//! Lets the session's watcher see the calls and the outer loops that may take long.

use std::mem::take;
use std::rc::Rc;

use rhai::{ASTNode, Expr, Position, ScriptFuncDef, Stmt, StmtBlock};

use super::Rewriter;
use crate::script::language::tree::{action, body, call_at, walk};
use crate::script::runtime::Wrapper;

/// `block` is the rewritten body of `written`.
pub(super) fn watch_function(
    rewriter: &Rewriter,
    block: &mut StmtBlock,
    written: &Rc<ScriptFuncDef>,
) {
    if let Some(watcher) =
        rewriter.session.hooks.watcher.get().filter(|_| may_take_long(rewriter, written))
    {
        let statements = take(block.statements_mut());
        block
            .statements_mut()
            .push(wrapped(statements, Rc::clone(watcher).function(written, rewriter.file)));
    }
}

pub(super) fn watch_outer_loops(rewriter: &Rewriter, block: &mut StmtBlock) {
    let Some(watcher) = rewriter.session.hooks.watcher.get() else { return };
    for statement in block.statements_mut().iter_mut().filter(|statement| is_loop(statement)) {
        let wrapper = Rc::clone(watcher).outer_loop(statement.position());
        *statement = wrapped([take(statement)], wrapper);
    }
}

fn wrapped(statements: impl IntoIterator<Item = Stmt>, wrapper: Wrapper) -> Stmt {
    let code = Expr::Stmt(Box::new(StmtBlock::new(statements, Position::NONE, Position::NONE)));
    Stmt::Expr(Box::new(action(vec![code], Position::NONE, move |context, code| {
        wrapper(context, &code[0])
    })))
}

fn is_loop(statement: &Stmt) -> bool {
    matches!(statement, Stmt::For(..) | Stmt::While(..) | Stmt::Do(..))
}

/// Whether a function has a loop, or may call another of the user's.
fn may_take_long(rewriter: &Rewriter, function: &ScriptFuncDef) -> bool {
    let mut may = false;
    walk(body(function).statements(), &mut |path| {
        let node = &path[path.len() - 1];
        let call = match node {
            ASTNode::Expr(Expr::MethodCall(call, _)) => Some(&**call),
            _ => call_at(node).map(|(call, _)| call),
        };
        may |= match node {
            ASTNode::Stmt(statement) if is_loop(statement) => true,
            ASTNode::Expr(Expr::DynamicConstant(value, _)) => value.is_fnptr(),
            _ => call.is_some_and(|call| {
                call.is_qualified()
                    || call.name == "call"
                    || rewriter.declarations.defines(&call.name)
            }),
        };
    });
    may
}
