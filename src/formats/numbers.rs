//! Numbers as people write them.

use super::error::{InputError, Parsed, bail, quote};
use super::text::{self, Line};

/// A whole number, which a spreadsheet may have written as `3.0`.
pub(super) fn whole(field: &str) -> Option<i64> {
    let digits = match field.split_once('.') {
        // `3.000` is not accepted, because the point could be a thousands mark.
        Some((digits, zeros)) if zeros.len() != 3 && zeros.bytes().all(|b| b == b'0') => digits,
        _ => field,
    };
    digits.parse().ok().or_else(|| digits.strip_prefix('−')?.parse::<i64>().ok()?.checked_neg())
}

/// Whether a field begins with a zero that a number would lose, as `007` does.
pub(super) fn is_padded(field: &str) -> bool {
    matches!(field.trim_start_matches(['-', '−']).as_bytes(), [b'0', b'0'..=b'9', ..])
}

/// A whole number that is not negative.
pub(super) fn count(field: &str) -> Option<usize> {
    usize::try_from(whole(field)?).ok()
}

/// Whether a field is a finite number, with either decimal mark.
pub(super) fn is_number(field: &str) -> bool {
    real(field).is_some() || is_comma_number(field)
}

/// Whether a field is a number, or could be one with a slip in it.
pub(super) fn starts_as_number(field: &str) -> bool {
    field.starts_with(|c: char| c.is_ascii_digit() || "-−.".contains(c))
}

/// A finite number with a decimal point.
pub(super) fn real(field: &str) -> Option<f64> {
    let number =
        field.parse().ok().or_else(|| Some(-field.strip_prefix('−')?.parse::<f64>().ok()?));
    number.filter(|x| x.is_finite())
}

/// A finite number, or an error.
pub(super) fn required(field: &str, line: usize) -> Parsed<f64> {
    real(field).ok_or_else(|| not_a_number(field, line))
}

fn not_a_number(field: &str, line: usize) -> InputError {
    let finite = if field.parse::<f64>().is_ok() { "finite " } else { "" };
    InputError::at(line, format!("{} is not a {finite}number", quote(field)))
}

/// How one file uses commas.
#[derive(Clone, Copy, Debug)]
pub(super) struct Commas {
    /// Whether they can stand inside numbers, because something else separates the fields.
    inside: bool,
    /// Whether some number shows that they are decimal marks and cannot be thousands marks.
    decimal: bool,
    /// Whether the file so clearly uses decimal commas that the point in `1.250` could be a
    /// thousands mark.
    points_may_group: bool,
}

impl Commas {
    pub(super) fn of<'a>(lines: impl Iterator<Item = Line<'a>> + Clone) -> Self {
        let all = lines.clone().flat_map(|line| text::fields_with_commas(line.text));
        let mut with_comma = all.filter(|field| is_comma_number(field));
        // A line such as `1,2` with nothing else on it shows the comma as a separator.
        let separates = |line: Line| {
            let mut fields = text::fields_with_commas(line.text);
            fields.next().is_some_and(is_comma_number) && fields.next().is_none()
        };
        let inside = with_comma.clone().next().is_some() && !lines.clone().any(separates);
        let decimal = with_comma.any(|field| !could_be_thousands(field, ','));
        Self { inside, decimal, points_may_group: false }
    }

    /// Finds how commas are used in fields that have already been split, as those of CSV have.
    pub(super) fn in_fields<'a>(mut fields: impl Iterator<Item = &'a str>) -> Self {
        let decimal = fields.any(|field| is_comma_number(field) && !could_be_thousands(field, ','));
        Self { inside: true, decimal, points_may_group: decimal }
    }

    /// The fields of a line that should have `wanted` of them. Commas separate them, unless only
    /// reading commas as parts of numbers gives that many.
    pub(super) fn split(self, text: &str, wanted: usize) -> Vec<&str> {
        let plain: Vec<&str> = text::fields(text).collect();
        if self.inside && plain.len() != wanted && text::fields_with_commas(text).count() == wanted
        {
            return text::fields_with_commas(text).collect();
        }
        plain
    }

    pub(super) fn real(self, field: &str, line: usize) -> Parsed<f64> {
        if is_comma_number(field) && !self.decimal {
            let (point, plain) = (field.replace(',', "."), field.replace(',', ""));
            bail!(line, "{} could mean {point} or {plain}; write one of those", quote(field));
        }
        if self.points_may_group && could_be_thousands(field, '.') {
            let (comma, plain) = (field.replace('.', ","), field.replace('.', ""));
            bail!(
                line,
                "beside decimal commas, {} could mean {comma} or {plain}; write one of those",
                quote(field)
            );
        }
        let number = real(field).or_else(|| real(&field.replacen(',', ".", 1)));
        number.ok_or_else(|| not_a_number(field, line))
    }
}

pub(super) fn is_comma_number(field: &str) -> bool {
    field.contains(',') && real(&field.replacen(',', ".", 1)).is_some()
}

fn could_be_thousands(field: &str, mark: char) -> bool {
    let (before, after) =
        field.trim_start_matches(['-', '−', '+']).split_once(mark).unwrap_or_default();
    (1..=3).contains(&before.len())
        && !before.starts_with('0')
        && after.len() == 3
        && after.bytes().all(|b| b.is_ascii_digit())
}
