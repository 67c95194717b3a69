//! Finds the source text of a function, since Rhai's tree keeps only one position for it.

use rhai::ScriptFuncDef;

use super::lexer::{Token, TokenKind, tokens};
use super::tree::is_closure_name;
use crate::script::runtime::Spot;

/// The tokens of the function whose body holds `spot`. Where its limits are unclear, this gives too
/// many tokens rather than too few.
pub(crate) fn code_of<'a>(definition: &ScriptFuncDef, spot: &'a Spot) -> Vec<Token<'a>> {
    let all: Vec<Token> = tokens(&spot.source.text).filter(Token::is_code).collect();
    let here = all.partition_point(|token| token.end() <= spot.offset);
    let end_of = |start: usize| match &all[start..] {
        [keyword, name, ..] if keyword.text == "fn" && name.text == definition.name => {
            Some(start + function_len(&all[start..]))
        }
        rest => {
            // A closure's captures come before its own parameters.
            let own = parameters(rest).filter(|_| is_closure_name(&definition.name))?;
            let last = definition.params.iter().rev().map(|name| name.as_str());
            let is_it = own.iter().rev().copied().eq(last.take(own.len()));
            is_it.then(|| start + closure_len(rest))
        }
    };
    let holds_spot = |start: usize| end_of(start).filter(|&end| end > here).map(|end| start..end);
    let extent = (0..all.len().min(here + 1)).find_map(holds_spot).unwrap_or(0..all.len());
    all[extent].to_vec()
}

/// The names in `|a, b|`, if the code begins so.
fn parameters<'a>(code: &[Token<'a>]) -> Option<Vec<&'a str>> {
    let rest = code.split_first().filter(|(first, _)| first.text == "|")?.1;
    let is_inside = |token: &&Token| token.kind == TokenKind::Name || token.text == ",";
    let inside = rest.iter().take_while(is_inside);
    let names = inside.clone().map(|token| token.text).filter(|&text| text != ",");
    rest.get(inside.count()).filter(|last| last.text == "|").map(|_| names.collect())
}

fn nesting(token: &Token) -> i32 {
    i32::from(matches!(token.text, "(" | "[" | "{"))
        - i32::from(matches!(token.text, ")" | "]" | "}"))
}

fn function_len(code: &[Token]) -> usize {
    let mut depth = 0;
    let is_last = |token: &Token| {
        depth += nesting(token);
        depth == 0 && token.text == "}"
    };
    code.iter().position(is_last).map_or(code.len(), |last| last + 1)
}

/// A closure ends with the expression that it is part of.
fn closure_len(code: &[Token]) -> usize {
    let (mut depth, mut len) = (0, 0);
    while let Some(token) = code.get(len) {
        depth += nesting(token);
        if depth < 0 || (depth == 0 && matches!(token.text, "," | ";")) {
            break;
        }
        let bars =
            parameters(&code[len..]).map(|_| code[len + 1..].iter().position(|t| t.text == "|"));
        len += bars.flatten().map_or(1, |inside| inside + 2);
    }
    len
}
