//! Moving AI scenarios: `version 1`, then `bucket map width height sx sy gx gy optimal`.

use crate::formats::error::{InputError, Parsed, bail, quote};
use crate::formats::framing;
use crate::formats::numbers::{self, Commas};
use crate::formats::text::{self, Line};

pub(crate) struct Scenario {
    pub(crate) start: [i64; 2],
    pub(crate) goal: [i64; 2],
    pub(crate) optimal: f64,
}

pub(crate) fn parse(text: &str) -> Parsed<Vec<Scenario>> {
    let text = framing::before_end_marker(text)?;
    let is_title = framing::is_title_of_numbers;
    text::lines(text).take_while(is_title).try_for_each(|title| framing::pass_title(title, 7))?;
    let has_version = text::lines(text).any(|line| line.text.to_lowercase().contains("version"));
    let lines = text::lines(text).skip_while(is_title);
    let commas = Commas::of(lines.clone());
    let scenarios: Vec<_> = lines.map(|line| scenario(line, commas)).collect::<Parsed<_>>()?;
    if scenarios.is_empty() && !has_version {
        bail!("there are no scenarios here");
    }
    Ok(scenarios)
}

fn scenario(line: Line, commas: Commas) -> Parsed<Scenario> {
    let error = |cause: String| InputError::at(line.number, cause);
    let fields = commas.split(line.text, 9);
    // The map's name may have spaces in it, but it does not end in a number.
    let (name, [width, height, sx, sy, gx, gy, optimal]) = match fields.split_last_chunk() {
        Some(([_, name @ ..], numbers)) if !name.is_empty() => (name, numbers),
        _ => (&fields[..0], &[""; 7]),
    };
    if name.is_empty()
        || (name.len() > 1 && name.last().is_some_and(|end| numbers::real(end).is_some()))
    {
        return Err(error(format!(
            "a scenario is `bucket map width height sx sy gx gy optimal`, but this is {}",
            quote(line.text)
        )));
    }
    let whole = |field: &str| {
        numbers::whole(field)
            .ok_or_else(|| error(format!("{} is not a whole number", quote(field))))
    };
    let (width, height) = (whole(width)?, whole(height)?);
    let cell = |x: &str, y: &str| match [whole(x)?, whole(y)?] {
        [x, y] if (0..width).contains(&x) && (0..height).contains(&y) => Ok([x, y]),
        [x, y] => Err(error(format!("[{x}, {y}] is off a map of {width} by {height}"))),
    };
    let optimal = commas.real(optimal, line.number)?;
    Ok(Scenario { start: cell(sx, sy)?, goal: cell(gx, gy)?, optimal })
}
