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
use super::text;
use crate::domains::scene::Plan;

pub(crate) use draft::Draft;
pub(crate) use json::to_json;

/// Reads any format, telling them apart by their content.
pub(crate) fn parse(text: &str) -> Parsed<Draft> {
    if json::is_json(text.trim_start_matches(text::is_space)) {
        json::parse(&super::json::parse(text)?)
    } else if wkt::is_wkt(text) {
        wkt::parse(text)
    } else {
        plain::parse(text)
    }
}

pub(crate) fn write(plan: &Plan, extension: &str) -> Parsed<String> {
    match extension {
        "json" => Ok(super::json::layout(&to_json(plan))),
        _ => Err(InputError::new("a scene is saved as .json")),
    }
}
