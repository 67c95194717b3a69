//! A plan: an action on each line, such as `(stack a b)`, and comments after `;`.

use super::tree::{self, Form};
use crate::formats::error::Parsed;

/// The moves, in lower case and with single spaces. Many planners write a number before each, as in
/// `0: (stack a b) [1]`, which is passed over with the duration after it.
pub(crate) fn parse_plan(text: &str) -> Parsed<Vec<String>> {
    let is_number = |text: Option<&str>| text.is_some_and(|text| text.parse::<f64>().is_ok());
    let mut moves = Vec::new();
    for node in tree::parse(&text.to_lowercase())? {
        match &node.form {
            Form::List(items)
                if !items.is_empty() && items.iter().all(|it| it.word().is_some()) =>
            {
                moves.push(node.text());
            }
            Form::Word(word) if is_number(word.strip_suffix(':')) => {}
            Form::Word(word)
                if is_number(word.strip_prefix('[').and_then(|it| it.strip_suffix(']'))) => {}
            _ => return node.expected("an action such as `(stack a b)`"),
        }
    }
    Ok(moves)
}

/// `cost` is the plan's, with whether every action of its task costs 1.
pub(crate) fn write_plan(moves: impl Iterator<Item = String>, cost: Option<(f64, bool)>) -> String {
    let comment = cost.map(|(cost, is_unit)| {
        format!("; cost = {cost} ({} cost)", if is_unit { "unit" } else { "general" })
    });
    moves.chain(comment).map(|line| line + "\n").collect()
}
