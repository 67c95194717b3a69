//! Splits code that is known to compile into its outermost statements.

use std::ops::Range;

use super::lexer::{Token, TokenKind, tokens};

pub(crate) struct Statement<'a> {
    /// From its first token to its last, without a closing semicolon.
    pub(crate) span: Range<usize>,
    /// The name and the number of parameters, if it defines a function.
    pub(crate) defines: Option<(&'a str, usize)>,
    /// Whether it ends with a block, and so needs no semicolon.
    pub(crate) is_block: bool,
}

pub(crate) fn statements(code: &str) -> Vec<Statement<'_>> {
    let all: Vec<Token> = tokens(code).filter(Token::is_code).collect();
    let mut found = Vec::new();
    let mut rest = &all[..];
    while let [first, ..] = rest {
        let is_block = ["fn", "private", "if", "for", "while", "loop", "switch", "try", "{"]
            .contains(&first.text);
        let (own, after) = rest.split_at(length(rest, is_block));
        if let Some(last) = own.last() {
            found.push(Statement {
                span: first.start..last.end(),
                defines: definition(own),
                is_block,
            });
        }
        rest = after
            .split_first()
            .filter(|(next, _)| next.text == ";")
            .map_or(after, |(_, rest)| rest);
    }
    found
}

fn length(tokens: &[Token], is_block: bool) -> usize {
    let mut depth: i32 = 0;
    for (i, token) in tokens.iter().enumerate() {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            ";" if depth == 0 => return i,
            _ => {}
        }
        let goes_on = tokens.get(i + 1).is_some_and(|next| ["else", "catch"].contains(&next.text));
        if is_block && depth == 0 && token.text == "}" && !goes_on {
            return i + 1;
        }
    }
    tokens.len()
}

fn definition<'a>(tokens: &[Token<'a>]) -> Option<(&'a str, usize)> {
    let tokens = if tokens.first()?.text == "private" { &tokens[1..] } else { tokens };
    let [keyword, name, rest @ ..] = tokens else { return None };
    let parameters = rest.iter().take_while(|token| token.text != ")");
    (keyword.text == "fn")
        .then(|| (name.text, parameters.filter(|t| t.kind == TokenKind::Name).count()))
}
