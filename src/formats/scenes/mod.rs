//! Reads and writes scenes of polygon obstacles.
//!
//! [`parse`] recognises the format from the text, and passes it to `json` (plain JSON or GeoJSON),
//! `wkt` (well-known text) or `plain`. Each gives a [`Draft`]: the obstacles, start and goal as
//! they were written. The scene's domain checks the geometry later, so a draft keeps each
//! obstacle's line for the error. A scene is always written as JSON.

mod draft;
mod json;
mod plain;
mod wkt;

use super::error::{InputError, Parsed, bail};
use super::{framing, text};
use crate::domains::scene::Plan;

pub(crate) use draft::Draft;
pub(crate) use json::to_json;

/// Reads any format, telling them apart by their content. `boundary` overrides the file's word.
pub(crate) fn parse(text: &str, boundary: Option<bool>) -> Parsed<Draft> {
    let mut draft = if json::is_json(text.trim_start_matches(text::is_space)) {
        json::parse(&super::json::parse(text)?)?
    } else {
        let text = framing::before_end_marker(text)?;
        if text.starts_with("<?xml") {
            let advice = r#"convert it with Python: `import geopandas; geopandas.read_file(path).to_file("scene.geojson")`"#;
            return Err(InputError::new(
                "this is XML, such as KML or GML, which load_scene does not read",
            )
            .advising(advice));
        }
        if text.lines().take(2).flat_map(text::fields).any(is_wkb) {
            let error = InputError::new("this is WKB, which load_scene does not read");
            return Err(error.advising("save the geometries as WKT or GeoJSON"));
        }
        let column = wkt::column(text);
        let text = column.as_deref().unwrap_or(text);
        if wkt::is_wkt(text) { wkt::parse(text)? } else { plain::parse(text)? }
    };
    draft.plan.has_boundary = boundary.unwrap_or(draft.plan.has_boundary);
    if draft.plan.has_boundary && draft.plan.polygons.is_empty() {
        bail!("there is no polygon here to be the boundary");
    }
    Ok(draft)
}

pub(crate) fn write(plan: &Plan, extension: &str) -> Parsed<String> {
    match extension {
        "json" => Ok(super::json::layout(&to_json(plan))),
        _ => bail!("a scene is saved as .json"),
    }
}

/// Whether it is a point, a polygon or a multipolygon in well-known binary, as hexadecimal digits.
fn is_wkb(field: &str) -> bool {
    ["01010000", "01030000", "01060000"].iter().any(|start| field.starts_with(start))
        && field.len() >= 42
        && field.bytes().all(|byte| byte.is_ascii_hexdigit())
}
