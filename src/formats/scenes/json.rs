//! Scenes as plain JSON and as GeoJSON.

use serde_json::{Value, json};

use super::draft::{Draft, End};
use crate::domains::graph::Point;
use crate::domains::scene::{Plan, Polygon};
use crate::formats::error::{InputError, Parsed, quote};
use crate::formats::json::number;
use crate::formats::text;

const VERSION_KEY: &str = "heurpad_format";
const VERSION: u64 = 1;

type Read<T> = Result<T, String>;

/// A plain layout may have brackets around its rows, but not three deep.
pub(super) fn is_json(text: &str) -> bool {
    let start: String = text.chars().filter(|&c| !text::is_space(c)).take(3).collect();
    ["{\"", "{}", "[]", "[{", "[[[", "[[{", "[[]"].iter().any(|&json| start.starts_with(json))
}

pub(crate) fn to_json(plan: &Plan) -> Value {
    let point = |p: &Point| json!(p.map(number));
    let ring = |ring: &Vec<Point>| ring.iter().map(point).collect::<Value>();
    let polygon = |rings: &Polygon| match &rings[..] {
        [outline] => ring(outline),
        _ => rings.iter().map(ring).collect(),
    };
    let mut file = json!({ VERSION_KEY: VERSION });
    for (key, at) in [("start", plan.start), ("goal", plan.goal)] {
        at.inspect(|at| file[key] = point(at));
    }
    file["obstacles"] = plan.polygons.iter().map(polygon).collect();
    file
}

pub(super) fn parse(file: &Value) -> Parsed<Draft> {
    if file[VERSION_KEY].as_u64().is_some_and(|version| version > VERSION) {
        return Err(InputError::new("a newer heurpad saved this scene; upgrade to read it"));
    }
    let mut draft = Draft::default();
    let read = match file["type"].as_str() {
        Some(_) if obstacles(file).is_none() => geojson(file, None, &mut draft),
        _ => plain(file, &mut draft),
    };
    read.map(|()| draft).map_err(InputError::new)
}

/// A member, in either letter case.
fn member<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    let found = object.as_object()?.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
    found.map(|(_, value)| value).filter(|value| !value.is_null())
}

fn obstacles(file: &Value) -> Option<&Value> {
    let listed = member(file, "obstacles").or_else(|| member(file, "polygons"));
    listed.or(file.is_array().then_some(file))
}

fn plain(file: &Value, draft: &mut Draft) -> Read<()> {
    let polygons = obstacles(file).ok_or("there is no list of \"obstacles\"")?;
    for (given, n) in list(polygons)?.iter().zip(1..) {
        let rings = member(given, "vertices").or_else(|| member(given, "points")).unwrap_or(given);
        let has_rings = rings[0][0].is_array() || rings[0][0].is_object();
        let polygon = if has_rings { polygon(rings, 2) } else { ring(rings, 2).map(|r| vec![r]) };
        draft.plan.polygons.push(polygon.map_err(|cause| format!("obstacle {n}: {cause}"))?);
    }
    for (key, at) in file.as_object().into_iter().flatten().filter(|(_, at)| !at.is_null()) {
        if let Some(end) = End::named(key) {
            draft.mark(Some(end), point(at, 2).map_err(|cause| format!("the {key}: {cause}"))?)?;
        }
    }
    Ok(())
}

/// `end` is what the enclosing feature calls itself. A third coordinate is a height.
fn geojson(object: &Value, end: Option<End>, draft: &mut Draft) -> Read<()> {
    let required = |key: &str| object.get(key).ok_or(format!("there is no \"{key}\""));
    let parts = |key: &str| list(required(key)?);
    match object["type"].as_str().unwrap_or_default().to_lowercase().as_str() {
        "featurecollection" => {
            parts("features")?.iter().zip(1..).try_for_each(|(feature, n)| {
                geojson(feature, None, draft).map_err(|cause| format!("feature {n}: {cause}"))
            })?
        }
        "feature" => {
            let properties = object["properties"].as_object().into_iter().flat_map(|p| p.values());
            let end = properties.chain([&object["id"]]).find_map(|word| End::named(word.as_str()?));
            if !required("geometry")?.is_null() {
                geojson(&object["geometry"], end, draft)?;
            }
        }
        "geometrycollection" => {
            parts("geometries")?.iter().try_for_each(|part| geojson(part, end, draft))?;
        }
        "polygon" => draft.plan.polygons.push(polygon(required("coordinates")?, 3)?),
        "multipolygon" => {
            for rings in parts("coordinates")? {
                draft.plan.polygons.push(polygon(rings, 3)?);
            }
        }
        "point" => draft.mark(end, point(required("coordinates")?, 3)?)?,
        "multipoint" => {
            for at in ring(required("coordinates")?, 3)? {
                draft.mark(end, at)?;
            }
        }
        _ => {
            return Err(format!("a scene has polygons and points, not {}", shown(&object["type"])));
        }
    }
    Ok(())
}

fn shown(value: &Value) -> String {
    value.as_str().map_or_else(|| quote(&value.to_string()), quote)
}

fn list(value: &Value) -> Read<&Vec<Value>> {
    value.as_array().ok_or_else(|| format!("{} is not a list", shown(value)))
}

fn polygon(rings: &Value, max_len: usize) -> Read<Polygon> {
    list(rings)?.iter().map(|corners| ring(corners, max_len)).collect()
}

fn ring(corners: &Value, max_len: usize) -> Read<Vec<Point>> {
    list(corners)?.iter().map(|corner| point(corner, max_len)).collect()
}

fn point(value: &Value, max_len: usize) -> Read<Point> {
    let (x, y) = match value.as_array() {
        Some(numbers) if numbers.len() <= max_len => (numbers.first(), numbers.get(1)),
        _ => (member(value, "x"), member(value, "y")),
    };
    let at = x.and_then(Value::as_f64).zip(y.and_then(Value::as_f64));
    at.map(Point::from).ok_or_else(|| format!("{} is not a point, [x, y]", shown(value)))
}
