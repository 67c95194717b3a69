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

use super::error::{InputError, Parsed};
use super::notes::Notes;
use super::{framing, text};
use crate::domains::scene::Plan;

pub(crate) use draft::Draft;
pub(crate) use json::to_json;

/// Reads any format, telling them apart by their content. `boundary` overrides the file's word.
pub(crate) fn parse(text: &str, boundary: Option<bool>, notes: &mut Notes) -> Parsed<Draft> {
    let mut draft = if json::is_json(text.trim_start_matches(text::is_space)) {
        json::parse(&super::json::parse(text)?, notes)?
    } else {
        let text = framing::before_end_marker(text, notes);
        if wkt::is_wkt(text) { wkt::parse(text, notes)? } else { plain::parse(text, notes)? }
    };
    draft.plan.has_boundary = boundary.unwrap_or(draft.plan.has_boundary);
    if draft.plan.has_boundary && draft.plan.polygons.is_empty() {
        return Err(InputError::new("there is no polygon here to be the boundary"));
    }
    Ok(draft)
}

pub(crate) fn write(plan: &Plan, extension: &str) -> Parsed<String> {
    match extension {
        "json" => Ok(super::json::layout(&to_json(plan))),
        _ => Err(InputError::new("a scene is saved as .json")),
    }
}
