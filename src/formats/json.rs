//! JSON text, with errors in the form of every other input's.

use serde_json::Value;

use super::error::{InputError, Parsed, quote};
use super::foreign;

pub(crate) fn parse(text: &str) -> Parsed<Value> {
    foreign::refuse_text(text)?;
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        let cause = cause.replace("recursion limit exceeded", "it is nested more than 127 deep");
        let cause =
            cause.replace("trailing characters", "it goes on after one value, as JSON Lines do");
        InputError::at(error.line(), format!("this is not JSON: {cause}"))
    })
}

/// The members of an object that have one of these names, in any letter case, and are not null.
pub(super) fn members<'a>(object: &'a Value, keys: &[&str]) -> impl Iterator<Item = &'a Value> {
    let named = move |key: &&str| {
        let all = object.as_object().into_iter().flatten();
        all.filter(|(name, value)| name.eq_ignore_ascii_case(key) && !value.is_null())
            .map(|(_, value)| value)
            .collect::<Vec<_>>()
    };
    keys.iter().flat_map(named)
}

/// The member that has the first of these names: in that letter case, or else in any.
pub(super) fn member<'a>(object: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    let exact = |key: &&str| object.get(key).filter(|value| !value.is_null());
    keys.iter().find_map(|key| exact(key).or_else(|| members(object, &[key]).next()))
}

/// Refuses a list that is not among the `known` members, if its first item `is_data` like theirs.
pub(super) fn refuse_other_lists(
    object: &Value,
    known: &[&str],
    is_data: impl Fn(&Value) -> bool,
) -> Result<(), String> {
    let is_known = |key: &str| known.iter().any(|name| name.eq_ignore_ascii_case(key));
    let mut all = object.as_object().into_iter().flatten();
    let other = all.find(|(key, list)| !is_known(key) && list.get(0).is_some_and(&is_data));
    let Some((key, _)) = other else { return Ok(()) };
    Err(format!(
        "the list {} could be more {}; join it to those, or remove it",
        quote(key),
        known[0]
    ))
}

/// A whole number is written without a point.
pub(crate) fn number(x: f64) -> Value {
    if x.fract() == 0.0 && x.abs() < 9e15 { (x as i64).into() } else { x.into() }
}

/// Text for a file: indented, but with each list of plain values on one line.
pub(crate) fn layout(value: &Value) -> String {
    let mut text = String::new();
    lay_out(value, 0, &mut text);
    text + "\n"
}

fn lay_out(value: &Value, depth: usize, text: &mut String) {
    let (brackets, entries): (_, Vec<(Option<&String>, &Value)>) = match value {
        Value::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
        Value::Object(map) => (['{', '}'], map.iter().map(|(key, v)| (Some(key), v)).collect()),
        _ => return text.push_str(&value.to_string()),
    };
    let flat = entries.iter().all(|(_, item)| !item.is_array() && !item.is_object());
    let gap = |depth: usize| format!("\n{}", "  ".repeat(depth));
    text.push(brackets[0]);
    for (i, (key, item)) in entries.into_iter().enumerate() {
        text.extend((i > 0).then_some(if flat { ", " } else { "," }));
        text.extend((!flat).then(|| gap(depth + 1)));
        text.extend(key.map(|key| format!("{}: ", Value::from(key.as_str()))));
        lay_out(item, depth + 1, text);
    }
    text.extend((!flat).then(|| gap(depth)));
    text.push(brackets[1]);
}
