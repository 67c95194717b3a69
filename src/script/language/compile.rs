//! Source text to Rhai's syntax tree.

use std::cell::Cell;
use std::rc::Rc;

use rhai::{AST, ASTFlags, Dynamic, Engine, Module, OptimizationLevel, ScriptFuncDef, Stmt};

use super::lexer::{Token, TokenKind, tokens};
use super::lints;
use crate::jit::case_hash;
use crate::script::runtime::{Catalog, Fallible, Namespace, Session, Source};

const HIDDEN: &str = "__hidden";

/// Sets an engine up to parse sources for [`compile`].
pub(crate) fn prepare(engine: &mut Engine, session: &Rc<Session>) {
    // There is one tree, as it was written. Rhai's optimiser would compare floats in its own way.
    engine.set_optimization_level(OptimizationLevel::None);
    let (session, in_heading, has_switch) =
        (Rc::clone(session), Cell::new(false), Cell::new(false));
    #[allow(deprecated, reason = "Rhai marks its unstable interface so; its version is pinned")]
    engine.on_parse_token(move |token, _, _| {
        has_switch.set(has_switch.get() || token == rhai::Token::Switch);
        if let Some([case, twin]) = has_switch.get().then(|| twins(&token)).flatten() {
            session.code.twin_cases.borrow_mut().insert(case_hash(&case), case_hash(&twin));
        }
        hide_function_name(token, &in_heading)
    });
}

/// A literal, and the value of another type that `==` calls equal to it. The tree keeps only the hash of a `switch`'s case,
/// so this must be worked out from the tokens.
fn twins(token: &rhai::Token) -> Option<[Dynamic; 2]> {
    Some(match token {
        rhai::Token::CharConstant(c) => [(*c).into(), c.to_string().into()],
        rhai::Token::StringConstant(text) => {
            [text.as_str().into(), text.parse::<char>().ok()?.into()]
        }
        rhai::Token::IntegerConstant(n) if *n as f64 as i128 == i128::from(*n) => {
            [(*n).into(), (*n as f64).into()]
        }
        rhai::Token::FloatConstant(x) if *x.0 as i64 as f64 == *x.0 => {
            [x.0.into(), (*x.0 as i64).into()]
        }
        _ => return None,
    })
}

/// Keeps the parser from learning the names of functions.
///
/// If the parser knows of a function `h`, a closure does not capture a variable that is also called
/// `h`, and silently gets the function instead. So the definitions are renamed until parsing is
/// over. Every name is then captured, and a file means what it would if it were typed entry by
/// entry.
fn hide_function_name(token: rhai::Token, in_heading: &Cell<bool>) -> rhai::Token {
    // Between `fn` and `(` stands a name, or a type and a name, as in `fn int.double()`.
    match token {
        rhai::Token::Identifier(name) if in_heading.get() => {
            rhai::Token::Identifier(Box::new(format!("{name}{HIDDEN}").into()))
        }
        rhai::Token::Period | rhai::Token::StringConstant(_) => token,
        _ => {
            in_heading.set(token == rhai::Token::Fn);
            token
        }
    }
}

/// Text from Rhai's parser, with the functions in it under the names that the user gave them.
pub(crate) fn visible_name(text: &str) -> String {
    text.replace(HIDDEN, "")
}

/// Parses a source, and gives its notes. `names` has what the earlier entries at the prompt have defined.
pub(crate) fn compile(
    engine: &Engine,
    session: &Session,
    source: &Rc<Source>,
    names: &Namespace,
) -> Fallible<AST> {
    let lines_before = session.sources.borrow_mut().add(source);
    let ast = with_visible_names(
        &engine.compile("\n".repeat(lines_before) + plain(&source.text).as_str())?,
    );
    lints::check(&ast, source, names, session)?;
    let outer = outer_variables(&ast).map(|(name, is_constant)| (name.to_owned(), is_constant));
    session.outer_names.borrow_mut().extend(outer);
    session.variable_names.borrow_mut().extend(everyday_variables(&source.text));
    Ok(ast)
}

fn with_visible_names(parsed: &AST) -> AST {
    let this_type = |hidden: &str| match visible_name(hidden).as_str() {
        // The parser translates these two, unless they are hidden.
        "int" => "i64".into(),
        "float" => "f64".into(),
        name => name.into(),
    };
    let mut functions = Module::new();
    for hidden in parsed.iter_fn_def() {
        functions.set_script_fn(ScriptFuncDef {
            name: visible_name(&hidden.name).into(),
            this_type: hidden.this_type.as_deref().map(this_type),
            ..ScriptFuncDef::clone(hidden)
        });
    }
    AST::new(parsed.statements().iter().cloned(), functions)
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
fn outer_variables(ast: &AST) -> impl Iterator<Item = (&str, bool)> {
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
    // Rhai reports a missing token at the end of the one before it.
    let whole = &code[..tokens(code).filter(Token::is_code).last().map_or(0, |token| token.end())];
    let end =
        (whole.split('\n').count(), whole.rsplit('\n').next().unwrap_or_default().chars().count());
    let failure = engine.compile(plain(code) + "\n\n").err().map(|error| error.position());
    failure.is_some_and(|at| (at.line().unwrap_or(0), at.position().unwrap_or(0)) > end)
}
