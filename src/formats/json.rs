//! JSON text, with errors in the form of every other input's.

use serde_json::Value;

use super::error::{InputError, Parsed};

pub(crate) fn parse(text: &str) -> Parsed<Value> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        let cause = cause.replace("recursion limit exceeded", "it is nested more than 127 deep");
        InputError::at(error.line(), format!("this is not JSON: {cause}"))
    })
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
        text.push_str(if i == 0 {
            ""
        } else if flat {
            ", "
        } else {
            ","
        });
        text.extend((!flat).then(|| gap(depth + 1)));
        text.extend(key.map(|key| format!("{}: ", Value::from(key.as_str()))));
        lay_out(item, depth + 1, text);
    }
    text.extend((!flat).then(|| gap(depth)));
    text.push(brackets[1]);
}
