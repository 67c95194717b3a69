//! Tables as JSON: our own layout, or an array of objects.

use serde_json::{Value as Json, json};

use super::Sheet;
use crate::formats::error::{InputError, Parsed, bail};
use crate::formats::json;

const VERSION: u64 = 1;

pub(crate) fn write(Sheet { headers, rows, view }: Sheet) -> Json {
    let mut table = json!({ "heurpad_format": VERSION, "headers": headers, "rows": rows });
    if !view.is_null() {
        table["view"] = view;
    }
    table
}

pub(super) fn parse(text: &str, headers: Option<&[String]>) -> Parsed<Sheet> {
    let mut table = match (json::parse(text)?, headers) {
        (Json::Array(rows), Some(headers)) if rows.iter().all(Json::is_array) => {
            json!({ "headers": headers, "rows": rows })
        }
        (_, Some(_)) => return Err(super::has_own_headers()),
        (Json::Array(objects), None) => return of_objects(objects),
        (table, None) => table,
    };
    if let Some(version) = table.get("heurpad_format").filter(|&version| version != VERSION) {
        bail!(
            "this table has format version {version}, and this heurpad reads version {VERSION}\n\
             use a newer heurpad"
        );
    }
    let mut take = |key: &str| table.get_mut(key).map(Json::take).unwrap_or_default();
    let (Ok(headers), Ok(rows)) =
        (serde_json::from_value(take("headers")), serde_json::from_value(take("rows")))
    else {
        return Err(not_a_table());
    };
    let sheet = Sheet { headers, rows, view: take("view") };
    match sheet.rows.iter().position(|row| row.len() != sheet.headers.len()) {
        Some(at) => bail!(
            "row {} has {} cells, but there are {} headers",
            at + 1,
            sheet.rows[at].len(),
            sheet.headers.len()
        ),
        None => Ok(sheet),
    }
}

/// The headers are the keys, in the order in which they first appear.
pub(super) fn of_objects(objects: Vec<Json>) -> Parsed<Sheet> {
    let mut keys = serde_json::Map::new();
    for object in &objects {
        for key in object.as_object().ok_or_else(not_a_table)?.keys() {
            keys.entry(key).or_insert(Json::Null);
        }
    }
    let row = |mut object: Json| keys.keys().map(|key| object[key].take()).collect();
    let rows = objects.into_iter().map(row).collect();
    Ok(Sheet { headers: keys.keys().cloned().collect(), rows, view: Json::Null })
}

fn not_a_table() -> InputError {
    InputError::new(
        "this JSON is not a table\n\
         a table is an object with `headers` and `rows`, or an array with an object for each row; \
         an array of arrays needs the option `headers`\n\
         pandas writes one with `to_json(path, orient=\"records\")`",
    )
}
