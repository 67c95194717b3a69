//! The three plain layouts of a scene.
//!
//! ```text
//! labelled             counted              with vertex counts
//! start 0,1            1                    1
//! goal 4,1             1,0 3,0 2,2          3
//! polygon 1,0 3,0 2,2  0,1                  1 0
//!                      4,1                  3 0
//!                                           2 2
//! ```

use super::draft::{Draft, End};
use crate::domains::graph::Point;
use crate::formats::error::{InputError, Parsed, bail, quote};
use crate::formats::framing;
use crate::formats::numbers::{self, Commas};
use crate::formats::text::{self, Line};

#[derive(Clone, Copy, PartialEq)]
enum Label {
    End(End),
    Polygon,
}

#[derive(Clone, Copy)]
struct Row<'a> {
    line: Line<'a>,
    label: Option<Label>,
}

fn is_number(field: &str) -> bool {
    field.parse::<f64>().is_ok() || numbers::real(field).is_some()
}

impl<'a> Row<'a> {
    fn of(line: Line<'a>) -> Self {
        let text =
            line.text.trim_start_matches(|c: char| !c.is_alphanumeric() && !"-−.".contains(c));
        let (word, rest) =
            text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
        let is_polygon = ["polygon", "obstacle"].iter().any(|w| w.eq_ignore_ascii_case(word));
        let label = End::named(word).map(Label::End).or(is_polygon.then_some(Label::Polygon));
        // What stands before a colon belongs to the label, as in `Polygon 2:`.
        let rest = rest.split_once([':', '=']).map_or(rest, |(_, after)| after);
        let is_prose = text::fields(rest).next().is_some() && !text::fields(rest).any(is_number);
        match label {
            Some(_) if !is_prose => Self { line: Line { text: rest, ..line }, label },
            _ => Self { line, label: None },
        }
    }

    fn fields(&self) -> usize {
        text::fields(self.line.text).count()
    }

    /// The row as a lone count.
    fn count(&self) -> Option<usize> {
        let count = numbers::whole(text::fields(self.line.text).next()?)?;
        usize::try_from(count).ok().filter(|_| self.label.is_none() && self.fields() == 1)
    }

    fn error(&self, cause: impl std::fmt::Display) -> InputError {
        InputError::at(self.line.number, cause)
    }
}

pub(super) fn parse(text: &str) -> Parsed<Draft> {
    let mut rows: Vec<Row> = Vec::new();
    for row in text::lines(text).map(Row::of) {
        let is_heading =
            matches!(row.line.text.to_lowercase().trim_end_matches(':'), "polygons" | "obstacles");
        match rows.last_mut() {
            _ if is_heading => {}
            None if row.label.is_none() && framing::is_title(row.line.text, is_number) => {
                framing::pass_title(row.line, 2)?;
            }
            // A label may stand above its numbers.
            Some(above) if above.fields() == 0 && row.label.is_none() => above.line = row.line,
            _ => rows.push(row),
        }
    }
    let Some(first) = rows.first() else { bail!("there is no scene here") };
    let mut reader = Reader::new(&rows)?;
    let announced = first.count();
    let mut rest = &rows[usize::from(announced.is_some())..];
    while let [row, after @ ..] = rest {
        rest = match row.count() {
            Some(count) => reader.counted_polygon(row, count, after)?,
            None => {
                let is_outermost =
                    after.is_empty() || rest.len() == rows.len() - usize::from(announced.is_some());
                reader.whole_row(row, is_outermost).map(|()| after)?
            }
        };
    }
    match (announced, reader.draft.plan.polygons.len()) {
        (Some(said), found) if said != found => {
            Err(first.error(format!("this line announces {said} obstacles, but there are {found}")))
        }
        _ => Ok(reader.draft),
    }
}

struct Reader {
    /// Given if a row that holds one point shows that commas are decimal marks.
    decimal_commas: Option<Commas>,
    draft: Draft,
}

impl Reader {
    fn new(rows: &[Row]) -> Parsed<Self> {
        let shows_it = |row: &Row| {
            row.label != Some(Label::Polygon)
                && matches!(row.fields(), 3 | 4)
                && text::fields_with_commas(row.line.text).count() == 2
                && !row.line.text.contains('.')
        };
        let commas = || Commas::of(rows.iter().map(|row| row.line));
        let showing: Vec<&Row> = rows.iter().filter(|row| shows_it(row)).collect();
        let has_one_comma = |field: &str| field.matches(',').count() == 1;
        let is_pairs = |row: &Row| {
            row.count().is_some() || text::fields_with_commas(row.line.text).all(has_one_comma)
        };
        let is_decimal = match showing[..] {
            _ if rows.iter().any(|row| has_bracketed_point(row.line.text)) => false,
            // This is a start and a goal, or a start alone among numbers of which none is whole.
            [row]
                if row.label.is_none()
                    && rows.iter().all(is_pairs)
                    && !row.line.text.contains(';') =>
            {
                let is_even = |row: &Row| row.count().is_some() || row.fields().is_multiple_of(4);
                if rows.iter().all(is_even) && rows.iter().all(|row| row.fields() != 8) {
                    return Err(row.error(
                        "these commas could stand between x and y, or be decimal marks\n\
                         write points as (0,20), or decimals with a point",
                    ));
                }
                false
            }
            _ => !showing.is_empty(),
        };
        let decimal_commas = is_decimal.then(commas);
        Ok(Self { decimal_commas, draft: Draft::default() })
    }

    fn points(&self, row: &Row) -> Parsed<Vec<Point>> {
        let Line { text, number } = row.line;
        let numbers: Vec<f64> = match self.decimal_commas {
            Some(commas) => {
                text::fields_with_commas(text).map(|f| commas.real(f, number)).collect()
            }
            None if has_stray_commas(text) => Err(row.error(
                "these commas could be decimal marks or separators; write decimals with a point",
            )),
            None => text::fields(text).map(|field| numbers::required(field, number)).collect(),
        }?;
        match numbers.as_chunks() {
            (points, []) => Ok(points.to_vec()),
            _ => Err(row.error(format!("{} has an x without its y", quote(text.trim())))),
        }
    }

    /// The first or the last row may hold both the start and the goal.
    fn whole_row(&mut self, row: &Row, is_outermost: bool) -> Parsed<()> {
        let points = self.points(row)?;
        match (row.label, &points[..]) {
            (Some(Label::End(end)), &[at]) => {
                self.draft.mark(Some(end), at).map_err(|e| row.error(e))
            }
            (Some(Label::End(_)), _) => Err(row.error("a start or a goal is one point: `x y`")),
            (None, ends @ ([_] | [_, _])) if ends.len() == 1 || is_outermost => {
                ends.iter().try_for_each(|&at| self.draft.mark(None, at)).map_err(|e| row.error(e))
            }
            _ => {
                self.draft.add(vec![points], row.line.number);
                Ok(())
            }
        }
    }

    /// Reads the corners under a count, and gives the rows after them.
    fn counted_polygon<'r, 'a>(
        &mut self,
        header: &Row,
        count: usize,
        rows: &'r [Row<'a>],
    ) -> Parsed<&'r [Row<'a>]> {
        let mut corners = Vec::new();
        let mut used = 0;
        let listed = rows.iter().take_while(|row| row.label.is_none() && row.count().is_none());
        // Only the last polygon can be followed by a start and a goal.
        let is_last = listed.clone().count() == rows.len();
        let are_ends = |rest: &[Row]| match rest {
            [both] => self.points(both).is_ok_and(|points| points.len() == 2),
            _ => rest.len() == 2,
        };
        for row in listed.clone() {
            if corners.len() == count && is_last && are_ends(&rows[used..]) {
                break;
            }
            corners.extend(self.points(row)?);
            used += 1;
        }
        if corners.len() != count {
            let found = corners.len();
            return Err(
                header.error(format!("this line announces {count} corners, but there are {found}"))
            );
        }
        self.draft.add(vec![corners], header.line.number);
        Ok(&rows[used..])
    }
}

/// Whether a pair of brackets holds just two numbers with a comma between, as `(10,11)` does.
fn has_bracketed_point(text: &str) -> bool {
    text.split(['(', '[']).skip(1).any(|opened| {
        let pair = opened.split_once([')', ']']).and_then(|(inside, _)| inside.split_once(','));
        pair.is_some_and(|(x, y)| is_number(x.trim()) && is_number(y.trim()))
    })
}

/// Whether commas stand in some fields only, and not as they do in `x y,x y,x y`.
fn has_stray_commas(text: &str) -> bool {
    let has_comma: Vec<bool> = text::fields_with_commas(text).map(|f| f.contains(',')).collect();
    let between_points =
        matches!(&has_comma[..], [false, inner @ .., false] if !inner.contains(&false));
    has_comma.contains(&true)
        && has_comma.contains(&false)
        && has_comma.len().is_multiple_of(2)
        && !between_points
        && !text.contains('.')
}
