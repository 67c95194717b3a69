//! A table's cells, as script values and as JSON.

use rhai::Dynamic;
use serde_json::{Value as Json, json};

use super::values::Types;
use crate::report::Cell;

pub(crate) fn value_cell(value: &Dynamic, types: &Types) -> Cell {
    let cell = |x: f64| if x.is_finite() { Cell::Real(x) } else { Cell::Infinite(x) };
    let real = value.as_float().ok().filter(|x| !x.is_nan()).map(cell);
    match value.as_int().map(Cell::Whole).or(value.as_bool().map(Cell::Bool)).ok().or(real) {
        Some(cell) => cell,
        None if value.is_unit() => Cell::Empty,
        None => Cell::Text(types.show(value)),
    }
}

pub(crate) fn cell_value(cell: &Cell) -> Dynamic {
    match cell {
        Cell::Empty => Dynamic::UNIT,
        Cell::Bool(value) => (*value).into(),
        Cell::Whole(value) => (*value).into(),
        Cell::Real(value) | Cell::Infinite(value) => (*value).into(),
        Cell::Text(text) => text.as_str().into(),
        Cell::List(list) => list.0.iter().map(cell_value).collect(),
    }
}

pub(crate) fn cell_json(cell: &Cell) -> Json {
    match cell {
        Cell::Empty => Json::Null,
        Cell::Bool(value) => json!(value),
        Cell::Whole(value) => json!(value),
        Cell::Real(value) => json!(value),
        Cell::Infinite(value) => json!(value.to_string()),
        Cell::Text(text) => json!(text),
        Cell::List(list) => list.0.iter().map(cell_json).collect(),
    }
}

pub(crate) fn json_cell(json: &Json) -> Cell {
    match json {
        Json::Null => Cell::Empty,
        Json::Bool(value) => Cell::Bool(*value),
        Json::Number(n) => n.as_i64().map_or(Cell::Real(n.as_f64().unwrap_or(0.0)), Cell::Whole),
        Json::String(text) => Cell::Text(text.clone()),
        nested => Cell::Text(nested.to_string()),
    }
}
