//! Scenes as plain JSON and as GeoJSON.

use serde_json::{Value, json};

use super::draft::{Draft, End};
use crate::domains::graph::Point;
use crate::domains::scene::{Plan, Polygon};
use crate::formats::error::{InputError, Parsed, bail, quote};
use crate::formats::json::{member, members, number, refuse_other_lists};
use crate::formats::text;

const VERSION_KEY: &str = "heurpad_format";
const VERSION: u64 = 1;

const OBSTACLES: [&str; 2] = ["obstacles", "polygons"];
/// The lists that an obstacle may have, if it is an object.
const PARTS: [&str; 3] = ["vertices", "points", "holes"];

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
    if plan.has_boundary {
        file["boundary"] = true.into();
    }
    file["obstacles"] = plan.polygons.iter().map(polygon).collect();
    file
}

pub(super) fn parse(file: &Value) -> Parsed<Draft> {
    if file[VERSION_KEY].as_u64().is_some_and(|version| version > VERSION) {
        bail!("a newer heurpad saved this scene; upgrade to read it");
    }
    let mut draft = Draft::default();
    let has_obstacles = file.is_array() || member(file, &OBSTACLES).is_some();
    let read = if kind(file).is_some() && !has_obstacles {
        geojson(file, None, &mut draft)
    } else {
        plain(file, &mut draft)
    };
    draft.plan.has_boundary = member(file, &["boundary"]) == Some(&Value::Bool(true));
    read.and_then(|()| ends(file, &mut draft)).map(|()| draft).map_err(InputError::new)
}

/// What GeoJSON says that an object is.
fn kind(object: &Value) -> Option<&str> {
    member(object, &["type"])?.as_str()
}

fn plain(file: &Value, draft: &mut Draft) -> Read<()> {
    let lists: Vec<&Value> =
        members(file, &OBSTACLES).chain(file.is_array().then_some(file)).collect();
    if lists.is_empty() {
        return Err("there is no list of \"obstacles\"".into());
    }
    let is_polygon = |given: &Value| obstacle(given).is_ok_and(|rings| rings[0].len() > 2);
    refuse_other_lists(file, &OBSTACLES, is_polygon)?;
    if member(file, &["boundary"]).is_some_and(Value::is_array) {
        return Err("make the boundary the first obstacle, and write \"boundary\": true".into());
    }
    for polygons in lists {
        for given in list(polygons)? {
            refuse_other_lists(given, &PARTS, is_polygon)?;
            let n = draft.plan.polygons.len() + 1;
            draft
                .plan
                .polygons
                .push(obstacle(given).map_err(|cause| format!("obstacle {n}: {cause}"))?);
        }
    }
    Ok(())
}

fn obstacle(given: &Value) -> Read<Polygon> {
    let rings = member(given, &PARTS[..2]).unwrap_or(given);
    let has_rings = rings[0][0].is_array() || rings[0][0].is_object();
    let mut all = if has_rings { polygon(rings, 2)? } else { vec![ring(rings, 2)?] };
    all.extend(member(given, &["holes"]).map_or(Ok(Vec::new()), |holes| polygon(holes, 2))?);
    Ok(all)
}

/// Reads the start and the goal, if they are members of the file's object.
fn ends(file: &Value, draft: &mut Draft) -> Read<()> {
    for (key, at) in file.as_object().into_iter().flatten().filter(|(_, at)| !at.is_null()) {
        if let Some(end) = End::named(key) {
            draft.mark(Some(end), point(at, 2).map_err(|cause| format!("the {key}: {cause}"))?)?;
        }
    }
    Ok(())
}

/// `end` is what the enclosing feature calls itself. A third coordinate is a height.
fn geojson(object: &Value, end: Option<End>, draft: &mut Draft) -> Read<()> {
    let required = |key: &str| {
        member(object, &[key]).or(object.get(key)).ok_or(format!("there is no \"{key}\""))
    };
    let parts = |key: &str| list(required(key)?);
    match kind(object).unwrap_or_default().to_lowercase().as_str() {
        "featurecollection" => {
            parts("features")?.iter().zip(1..).try_for_each(|(feature, n)| {
                geojson(feature, None, draft).map_err(|cause| format!("feature {n}: {cause}"))
            })?
        }
        "feature" => {
            let properties = members(object, &["properties"])
                .filter_map(Value::as_object)
                .flat_map(|p| p.values());
            let end = properties.chain([&object["id"]]).find_map(|word| End::named(word.as_str()?));
            if !required("geometry")?.is_null() {
                geojson(required("geometry")?, end, draft)?;
            }
        }
        "geometrycollection" => {
            parts("geometries")?.iter().try_for_each(|part| geojson(part, end, draft))?;
        }
        "polygon" => add_unless_empty(required("coordinates")?, draft)?,
        "multipolygon" => {
            for rings in parts("coordinates")? {
                add_unless_empty(rings, draft)?;
            }
        }
        "point" if parts("coordinates").is_ok_and(Vec::is_empty) => {}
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

fn add_unless_empty(rings: &Value, draft: &mut Draft) -> Read<()> {
    let polygon = polygon(rings, 3)?;
    draft.plan.polygons.extend(polygon.iter().any(|ring| !ring.is_empty()).then_some(polygon));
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
        _ => (member(value, &["x"]), member(value, &["y"])),
    };
    let at = x.and_then(Value::as_f64).zip(y.and_then(Value::as_f64));
    at.map(Point::from).ok_or_else(|| format!("{} is not a point, [x, y]", shown(value)))
}
