//! Source text to Rhai's syntax tree.

use std::cell::Cell;
use std::rc::Rc;

use rhai::{AST, ASTFlags, Engine, Module, ScriptFuncDef, Stmt};

use super::lexer::{Token, TokenKind, tokens};
use super::lints;
use crate::script::runtime::{Catalog, Fallible, Session, Source};

const HIDDEN: &str = "__hidden";

/// Keeps the parser from learning the names of functions.
///
/// If the parser knows of a function `h`, a closure does not capture a variable that is also called
/// `h`, and silently gets the function instead. So the definitions are renamed until parsing is
/// over. Every name is then captured, and a file means what it would if it were typed entry by
/// entry.
pub(crate) fn hide_function_names(engine: &mut Engine) {
    let after_fn = Cell::new(false);
    #[allow(deprecated, reason = "Rhai marks its unstable interface so; its version is pinned")]
    engine.on_parse_token(move |token, _, _| {
        match (after_fn.replace(token == rhai::Token::Fn), token) {
            (true, rhai::Token::Identifier(name)) => {
                rhai::Token::Identifier(Box::new(format!("{name}{HIDDEN}").into()))
            }
            (_, token) => token,
        }
    });
}

/// Text from the parser, with the functions in it under their own names.
pub(crate) fn visible_name(text: &str) -> String {
    text.replace(HIDDEN, "")
}

pub(crate) fn compile(engine: &Engine, session: &Session, source: &Rc<Source>) -> Fallible<AST> {
    let lines_before = session.sources.borrow_mut().add(source);
    let parsed = engine.compile("\n".repeat(lines_before) + plain(&source.text).as_str())?;
    let mut functions = Module::new();
    for hidden in parsed.iter_fn_def() {
        functions.set_script_fn(ScriptFuncDef {
            name: visible_name(&hidden.name).into(),
            this_type: hidden.this_type.as_deref().map(|name| visible_name(name).into()),
            ..ScriptFuncDef::clone(hidden)
        });
    }
    let ast = AST::new(parsed.statements().iter().cloned(), functions);
    let mut outer_names = session.outer_names.borrow_mut();
    for (name, is_constant) in outer_variables(&ast) {
        outer_names.retain(|(known, _)| known != name);
        outer_names.push((name.to_owned(), is_constant));
    }
    session.variable_names.borrow_mut().extend(everyday_variables(&source.text));
    lints::note_shadowed_builtins(&ast, session);
    lints::note_python_habits(&ast, source, session);
    Ok(ast)
}

/// The variables, at any depth, that are named like a built-in such as `count` or `result`.
fn everyday_variables(text: &str) -> Vec<String> {
    let code: Vec<Token> = tokens(text).filter(Token::is_code).collect();
    let declared = code.windows(2).filter(|pair| ["let", "const", "for"].contains(&pair[0].text));
    declared
        .map(|pair| pair[1].text)
        .filter(|name| Catalog::is_everyday_word(name))
        .map(str::to_owned)
        .collect()
}

/// The names that the outermost statements declare, and whether each is a constant.
pub(super) fn outer_variables(ast: &AST) -> impl Iterator<Item = (&str, bool)> {
    ast.statements().iter().filter_map(|statement| match statement {
        Stmt::Var(variable, flags, _) => {
            Some((variable.0.as_str(), flags.contains(ASTFlags::CONSTANT)))
        }
        _ => None,
    })
}

/// The code without a shebang line, and with the odd spaces that come from pasting made plain.
/// Each character keeps its place.
fn plain(code: &str) -> String {
    let shebang = if code.starts_with("#!") { code.find('\n').unwrap_or(code.len()) } else { 0 };
    let mut text = String::with_capacity(code.len());
    for token in tokens(&code[shebang..]) {
        match token.kind {
            TokenKind::Space => {
                text.extend(token.text.chars().map(|c| if c == '\n' { c } else { ' ' }))
            }
            _ => text.push_str(token.text),
        }
    }
    text
}

/// Whether more lines could make the code whole.
pub(crate) fn is_incomplete(engine: &Engine, code: &str) -> bool {
    let Some(last) = tokens(code).filter(|token| token.kind != TokenKind::Space).last() else {
        return false;
    };
    if last.open {
        return last.text.starts_with(['`', '/', '#']) || code.ends_with('\\');
    }
    let awaits_function = last.text.starts_with("///") && !last.text.starts_with("////");
    if awaits_function || tokens(code).filter(Token::is_code).last().is_some_and(|t| t.text == "|")
    {
        return true;
    }
    // An error inside a block waits for the block's end, so that the rest is not lost.
    let braces = |brace: &str| tokens(code).filter(|token| token.text == brace).count();
    if braces("{") > braces("}") {
        return true;
    }
    let last_line = code.split('\n').count() + 2;
    let failure = engine.compile(plain(code) + "\n\n").err();
    failure.is_some_and(|error| error.position().line() == Some(last_line))
}
