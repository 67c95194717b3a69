//! Moving AI maps: `type octile`, `height H`, `width W`, `map`, then the rows.

use super::legend::{MOVING_AI, Options};
use super::rows::Rows;
use crate::formats::error::{InputError, Parsed, bail, quote};
use crate::formats::numbers;
use crate::formats::text::{self, Line};

/// A line's first word in lower case, and its second.
fn entry<'a>(line: Line<'a>) -> (String, Option<&'a str>) {
    let mut fields = text::fields(line.text);
    (fields.next().unwrap_or_default().trim_end_matches(':').to_lowercase(), fields.next())
}

pub(super) fn has_header(text: &str) -> bool {
    let is_size = |(key, value): (String, Option<&str>)| {
        matches!(key.as_str(), "height" | "width") && value.is_some()
    };
    text::lines(text).take(20).map(entry).any(is_size)
}

pub(super) fn parse<'a>(text: &str, given: &'a Options) -> Parsed<Rows<'a>> {
    let (mut width, mut height, mut last_line) = (None, None, None);
    for line in text::lines(text) {
        let size = |value: &str, known: Option<(i64, usize)>| {
            let cause = || format!("{} is not a number of cells", quote(value));
            let size = numbers::whole(value).ok_or_else(|| InputError::at(line.number, cause()))?;
            match known.filter(|&(earlier, _)| earlier != size) {
                Some((_, at)) => bail!(line.number, "line {at} gives another size"),
                None => Ok(Some((size, line.number))),
            }
        };
        match entry(line) {
            (key, Some(value)) if key == "width" => width = size(value, width)?,
            (key, Some(value)) if key == "height" => height = size(value, height)?,
            (key, None) if key == "map" && width.or(height).is_some() => {
                last_line = Some(line.number);
                break;
            }
            _ => {}
        }
    }
    let (Some(width), Some(height), Some(last_line)) = (width, height, last_line) else {
        bail!("a map begins with the lines `height H`, `width W` and `map`")
    };
    let mut rows = Rows::new(MOVING_AI.with(given));
    for line in text::lines(text).skip_while(|line| line.number <= last_line) {
        rows.add(line.number, text::fields(line.text).flat_map(str::chars))?;
    }
    let sizes = [(height, rows.height, "rows"), (width, rows.width, "columns")];
    for ((said, line), found, what) in sizes {
        if usize::try_from(said) != Ok(found) {
            bail!(line, "this line announces {said} {what}, but there are {found}");
        }
    }
    Ok(rows)
}
