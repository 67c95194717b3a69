//! Notes on code that runs, but may not do what its writer thinks.

use rhai::{AST, ASTNode, Expr, FnCallExpr, Module, Position, Stmt};

use super::lexer::{Token, TokenKind, tokens};
use crate::script::runtime::{Session, Source};

/// Notes the calls that reach a built-in which the user probably meant to replace. That happens
/// because a call ignores variables, and functions with another number of parameters.
pub(super) fn note_shadowed_builtins(ast: &AST, session: &Session) {
    let mut closures = session.closure_names.borrow_mut();
    let mut defined = session.function_names.borrow_mut();
    let shadows = |name: &str| session.catalog.owns(name);
    let own = ast.iter_fn_def().filter(|function| shadows(&function.name));
    defined.extend(own.map(|function| (function.name.to_string(), function.params.len())));
    ast.walk(&mut |path: &[ASTNode]| {
        if let Some(ASTNode::Stmt(Stmt::Var(variable, ..))) = path.last()
            && shadows(&variable.0.name)
            && is_closure(&variable.1)
        {
            closures.insert(variable.0.name.to_string());
        }
        true
    });
    if closures.is_empty() && defined.is_empty() {
        return;
    }
    let check = |code: &AST, inside: &str| {
        for_each_call(code, |call, position| {
            let (name, arity) = (call.name.as_str(), call.args.len());
            // A function that wraps the built-in of its own name does so on purpose.
            if name == inside || defined.contains(&(name.to_owned(), arity)) {
                return;
            }
            let advice = if closures.contains(name) {
                format!("not your closure; to call that, write `{name}.call(...)`")
            } else if let Some((_, own)) = defined.iter().find(|(other, _)| other == name) {
                format!("because yours takes {own} and this call gives {arity} arguments")
            } else {
                return;
            };
            session.note_at(position, &format!("this calls the built-in `{name}`, {advice}"));
        });
    };
    check(&ast.clone_statements_only(), "");
    for function in ast.iter_fn_def() {
        let mut alone = Module::new();
        alone.set_script_fn(function.clone());
        check(&AST::new([], alone), &function.name);
    }
}

/// Habits from Python that are valid Rhai, and mean something else.
pub(super) fn note_python_habits(ast: &AST, source: &Source, session: &Session) {
    let is_comparison = |call: &FnCallExpr| ["<", "<=", ">", ">="].contains(&call.name.as_str());
    for_each_call(ast, |call, position| {
        if is_comparison(call)
            && matches!(call.args.first(), Some(Expr::FnCall(inner, _)) if is_comparison(inner))
        {
            session.note_at(
                position,
                "comparisons do not chain, so this is always false; write `a <= x && x < b`",
            );
        }
    });
    let all: Vec<Token> = tokens(&source.text)
        .filter(|t| t.kind != TokenKind::Space || t.text.contains('\n'))
        .collect();
    for pair in all.windows(2).filter(|pair| {
        matches!(pair[0].kind, TokenKind::Name | TokenKind::Number)
            || [")", "]"].contains(&pair[0].text)
    }) {
        let divisor = pair[1].text.strip_prefix("//").unwrap_or_default().trim();
        let is_code = divisor.ends_with(';') && !divisor.contains(' ');
        if is_code || (pair[0].kind == TokenKind::Name && divisor.parse::<u32>().is_ok()) {
            let line = source.text[..pair[1].start].matches('\n').count() + 1;
            session.note(format!(
                "{}, line {line}: `//` begins a comment; to divide whole numbers, write `/`",
                source.name
            ));
        }
    }
}

fn for_each_call(code: &AST, mut visit: impl FnMut(&FnCallExpr, Position)) {
    code.walk(&mut |path: &[ASTNode]| {
        if let Some(ASTNode::Stmt(Stmt::FnCall(call, at)) | ASTNode::Expr(Expr::FnCall(call, at))) =
            path.last()
            && !call.is_qualified()
        {
            visit(call, *at);
        }
        true
    });
}

/// Whether an expression is a closure. The parser turns one with captures into a block that shares
/// the variables and curries them in.
fn is_closure(value: &Expr) -> bool {
    match value {
        Expr::DynamicConstant(constant, _) => constant.is_fnptr(),
        Expr::Stmt(block) => matches!(block.statements().first(), Some(Stmt::Share(_))),
        _ => false,
    }
}
