//! Advice on code that does not parse.

use rhai::{LexError, ParseErrorType};

use crate::script::language::{Token, tokens, visible_name};
use crate::script::runtime::{MAX_EXPRESSION_DEPTH, Spot};

pub(super) fn lower_case(sentence: &str) -> String {
    let mut chars = sentence.chars();
    chars.next().map_or(String::new(), |first| first.to_lowercase().chain(chars).collect())
}

/// What a word or a mark from another language should be in Rhai.
fn rhai_equivalent(text: &str) -> Option<&'static str> {
    Some(match text {
        "def" | "function" | "func" => "define a function as `fn name(a, b) { ... }`",
        "heurpad" | "cargo" => {
            "this is a command for the shell; at the prompt, run a script with `:load FILE`"
        }
        "lambda" => "write a closure as `|a, b| a + b`",
        "elif" => "write `else if`",
        "and" => "write `&&`",
        "or" => "write `||`",
        "not" => "write `!`",
        "var" | "int" | "double" => "declare a variable with `let`, and no type",
        "mut" => "every `let` can be changed: leave out `mut`",
        "null" | "nil" => "the empty value is `()`",
        "match" | "case" => "write `switch value { 1 => ..., _ => ... }`",
        "#" => "a comment begins with `//`, and a map with `#{`",
        "“" | "”" | "‘" | "’" => "this is a curly quote; write a plain `\"`",
        _ => return None,
    })
}

/// Explains a parse error. It may move `spot` from where the parser stopped to where the mistake
/// is.
pub(super) fn explain(error: &ParseErrorType, spot: &mut Option<Spot>) -> String {
    let message = lower_case(&visible_name(&error.to_string())).replace("expecting", "expected");
    let Some(spot) = spot else { return message };
    let (source, spot_offset) = (spot.source.clone(), spot.offset);
    let all: Vec<Token> = tokens(&source.text).filter(Token::is_code).collect();
    let (before, after) = all.split_at(all.partition_point(|token| token.end() <= spot.offset));
    let (previous, here) =
        (before.last().map_or("", |t| t.text), after.first().map_or("", |t| t.text));
    let mut move_to = |offset: usize| {
        spot.line = source.text[..offset].matches('\n').count() + 1;
        spot.offset = offset;
    };
    if here == "for" && unclosed(before).is_some_and(|open| open.text != "{") {
        return "there are no comprehensions\nwrite `items.filter(|x| ...).map(|x| ...)`"
            .to_owned();
    }
    if source.text[spot_offset..].starts_with(':') && is_in_template(&source.text[..spot_offset]) {
        return "`${...}` takes no format\nfor two decimals, write `${fixed(x, 2)}`".to_owned();
    }
    if let Some(token) = [after.first(), before.last()]
        .into_iter()
        .flatten()
        .find(|t| rhai_equivalent(t.text).is_some())
    {
        move_to(token.start);
        let problem =
            if matches!(previous, "let" | "const" | "fn") && here == token.text && here != "mut" {
                "is a reserved word"
            } else {
                "is not Rhai"
            };
        return format!(
            "`{}` {problem}\n{}",
            token.text,
            rhai_equivalent(token.text).unwrap_or_default()
        );
    }
    match error {
        ParseErrorType::Reserved(word) if !word.contains(char::is_alphabetic) => {
            format!(
                "`{word}` is not an operator in Rhai{}",
                if matches!(&**word, "++" | "--") { "\nwrite `n += 1` or `n -= 1`" } else { "" }
            )
        }
        ParseErrorType::Reserved(word) => {
            format!("`{word}` is a reserved word\nchoose another name, such as `{word}_value`")
        }
        ParseErrorType::UnknownOperator(op) if matches!(&**op, "++" | "--") => {
            format!("`{op}` is not an operator in Rhai\nwrite `n += 1` or `n -= 1`")
        }
        ParseErrorType::ExprTooDeep => {
            format!("the code is nested more than {MAX_EXPRESSION_DEPTH} deep")
        }
        ParseErrorType::BadInput(LexError::MalformedChar(_)) => {
            "single quotes hold one character\nwrite a string in double quotes".to_owned()
        }
        ParseErrorType::BadInput(LexError::MalformedEscapeSequence(sequence)) => {
            format!(
                "`{sequence}` means nothing in a string\nwrite `\\\\` for a backslash, or use `/` in a path"
            )
        }
        ParseErrorType::BadInput(LexError::UnterminatedString) => {
            "this string has no closing quote\nfor text of several lines, use backticks".to_owned()
        }
        _ if here.is_empty() && unclosed(&all).is_some() => {
            let open = unclosed(&all).expect("just seen");
            move_to(open.start);
            format!("this `{}` is never closed", open.text)
        }
        _ if previous == "let" && matches!(here, "(" | "[") => {
            "`let` declares one variable, and cannot unpack\n\
             write `let a = pair[0]; let b = pair[1];`"
                .to_owned()
        }
        _ if here == "else" => {
            "this `else` follows no `if`\nat the prompt, write `} else {` on one line".to_owned()
        }
        _ if previous == "f" && here.starts_with('"') => {
            "there are no f-strings\nwrite `text ${value}`, in backticks".to_owned()
        }
        ParseErrorType::MissingToken(token, _) if token == ")" && here == "," => {
            "there are no tuples\nwrite an array, such as `[x, y]`".to_owned()
        }
        ParseErrorType::MissingToken(..) if previous == "key" && here == "=" => {
            "arguments have no names\ngive the function alone: `max(items, |x| ...)`".to_owned()
        }
        ParseErrorType::MissingToken(token, _) if token == "," && here == "=" => {
            "arguments have no names\ngive options in a map: `#{ max_steps: 100 }`".to_owned()
        }
        _ if source.name.ends_with(".txt") => {
            format!(
                "{message}\nif this file is data, name the script first: `heurpad scripts/hw1.rhai {}`",
                source.name
            )
        }
        ParseErrorType::MissingToken(token, _) if here == ":" => match &**token {
            "]" => "there are no slices\nwrite `array.extract(1..3)`".to_owned(),
            "{" => "a block stands in braces, with no colon\nwrite `if x > 0 { ... }`".to_owned(),
            _ => format!(
                "{message}\nRhai has no type annotations; a map is written `#{{ key: value }}`"
            ),
        },
        ParseErrorType::MissingToken(token, _) if token == ";" && !before.is_empty() => {
            move_to(before[before.len() - 1].end());
            "a `;` is missing here\nevery statement but the last ends with one".to_owned()
        }
        ParseErrorType::MissingToken(token, _) if token == "{" => {
            format!("{message}\nthe body of `if`, `for` and `while` always needs braces")
        }
        _ => message,
    }
}

/// Whether a text ends within the `${...}` of a backtick string.
fn is_in_template(text: &str) -> bool {
    text.rfind("${").is_some_and(|start| !text[start + 2..].contains(['{', '}', '\n']))
}

fn unclosed<'a>(all: &'a [Token<'a>]) -> Option<&'a Token<'a>> {
    let mut open = Vec::new();
    for token in all {
        match token.text {
            "(" | "[" | "{" => open.push(token),
            ")" | "]" | "}" => drop(open.pop()),
            _ => {}
        }
    }
    open.pop()
}
