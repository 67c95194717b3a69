//! Distances between cities: a file of TSPLIB, or a plain matrix.
//!
//! The format and its formulas are those of G. Reinelt, *TSPLIB 95*, sections 1 and 2.

use super::error::{InputError, Parsed, quote};
use super::framing;
use super::names::note_if_summary;
use super::notes::Notes;
use super::numbers::{self, Commas};
use super::text::{self, Line};

/// The distance from each city to each other. Coordinates are kept as they are, so that the caller
/// can see whether the whole matrix would fit in memory before it is worked out.
pub(crate) enum Distances {
    Between(Vec<[f64; 2]>, Metric),
    Matrix(Vec<Vec<f64>>),
}

type Metric = fn([f64; 2], [f64; 2]) -> f64;

impl Distances {
    pub(crate) fn cities(&self) -> usize {
        match self {
            Self::Between(places, _) => places.len(),
            Self::Matrix(rows) => rows.len(),
        }
    }

    pub(crate) fn get(&self, from: usize, to: usize) -> f64 {
        match self {
            Self::Between(..) if from == to => 0.0,
            Self::Between(places, metric) => metric(places[from], places[to]),
            Self::Matrix(rows) => rows[from][to],
        }
    }

    pub(crate) fn are_whole(&self) -> bool {
        match self {
            Self::Between(..) => true,
            Self::Matrix(rows) => rows.iter().flatten().all(|distance| distance.fract() == 0.0),
        }
    }
}

/// No coordinate or distance may reach this, so that every distance is less than a script's `INF`.
const MAX_NUMBER: f64 = 1e14;

const KEYWORDS: [&str; 10] = [
    "NAME",
    "TYPE",
    "COMMENT",
    "DIMENSION",
    "CAPACITY",
    "EDGE_WEIGHT_TYPE",
    "EDGE_WEIGHT_FORMAT",
    "EDGE_DATA_FORMAT",
    "NODE_COORD_TYPE",
    "DISPLAY_DATA_TYPE",
];

pub(crate) fn parse(text: &str, notes: &mut Notes) -> Parsed<Distances> {
    let lines: Vec<Line> = text::lines(framing::before_end_marker(text, notes)).collect();
    let is_tsplib = |line: &Line| {
        matches!(
            &*keyword(line),
            "EDGE_WEIGHT_TYPE" | "NODE_COORD_SECTION" | "EDGE_WEIGHT_SECTION" | "TOUR_SECTION"
        )
    };
    if lines.iter().any(is_tsplib) {
        Tsplib::split(&lines, notes)?.distances()
    } else {
        plain_matrix(&lines, notes)
    }
}

fn words<'a>(line: &Line<'a>) -> impl Iterator<Item = &'a str> {
    line.text.split(':').flat_map(text::fields)
}

fn keyword(line: &Line) -> String {
    words(line).next().unwrap_or_default().to_ascii_uppercase()
}

fn number(field: &str, line: usize, commas: Commas) -> Parsed<f64> {
    let number = commas.real(field, line)?;
    if number.abs() >= MAX_NUMBER {
        return Err(InputError::at(
            line,
            format!("{} is too large; the limit is {MAX_NUMBER:e}", quote(field)),
        ));
    }
    Ok(number)
}

fn distance(field: &str, line: usize, commas: Commas) -> Parsed<f64> {
    match number(field, line, commas)? {
        ..0.0 => Err(InputError::at(
            line,
            format!("a distance cannot be negative, as {} is", quote(field)),
        )),
        distance => Ok(distance),
    }
}

/// A file's keywords and sections, each with its line and the lines of data that follow it.
struct Tsplib<'a>(Vec<(String, Line<'a>, Vec<Line<'a>>)>);

impl<'a> Tsplib<'a> {
    fn split(lines: &[Line<'a>], notes: &mut Notes) -> Parsed<Self> {
        let mut parts: Vec<(String, Line, Vec<Line>)> = Vec::new();
        for &line in lines {
            let name = keyword(&line);
            let is_keyword =
                KEYWORDS.contains(&&*name) || name.ends_with("_SECTION") || name == "EOF";
            let error = |cause: String| Err(InputError::at(line.number, cause));
            let is_repeated = is_keyword
                && !["COMMENT", "EOF"].contains(&&*name)
                && parts.iter().any(|part| part.0 == name);
            match parts.last_mut() {
                Some(last) if last.0 == "EOF" && name != "EOF" => {
                    return error(format!("{} comes after EOF", quote(line.text)));
                }
                _ if is_repeated => return error(format!("{name} is given twice")),
                _ if is_keyword => parts.push((name, line, Vec::new())),
                Some(last) if last.0.ends_with("_SECTION") => last.2.push(line),
                None if numbers::real(&name).is_none() => {
                    framing::note_title_of_numbers(line, notes)
                }
                _ => {
                    return error(format!(
                        "{} is neither a keyword of TSPLIB nor in a section",
                        quote(line.text)
                    ));
                }
            }
        }
        Ok(Self(parts))
    }

    fn part(&self, name: &str) -> Parsed<(Line<'a>, &[Line<'a>])> {
        let part = self.0.iter().find(|part| part.0 == name);
        part.map(|part| (part.1, &part.2[..]))
            .ok_or_else(|| InputError::new(format!("this TSPLIB file has no {name}")))
    }

    /// A keyword's value, and its line's number.
    fn value(&self, name: &str) -> Parsed<(String, usize)> {
        let (line, _) = self.part(name)?;
        Ok((words(&line).skip(1).collect::<Vec<_>>().join(" ").to_ascii_uppercase(), line.number))
    }

    fn distances(&self) -> Parsed<Distances> {
        if let (Ok((line, _)), Err(_)) = (self.part("TOUR_SECTION"), self.part("EDGE_WEIGHT_TYPE"))
        {
            return Err(InputError::at(
                line.number,
                "this file holds a tour, not distances; load its .tsp file",
            ));
        }
        let (dimension, line) = self.value("DIMENSION")?;
        let Some(cities @ 1..) = numbers::whole(&dimension).and_then(|n| u32::try_from(n).ok())
        else {
            return Err(InputError::at(
                line,
                format!("{} is not a number of cities", quote(&dimension)),
            ));
        };
        let (kind, line) = self.value("EDGE_WEIGHT_TYPE")?;
        let metric: Metric = match &*kind {
            "EXPLICIT" => return self.matrix(cities as usize).map(Distances::Matrix),
            "EUC_2D" => |a, b| (squared(a, b).sqrt() + 0.5).floor(),
            "CEIL_2D" => |a, b| squared(a, b).sqrt().ceil(),
            "ATT" => |a, b| (squared(a, b) / 10.0).sqrt().ceil(),
            "GEO" => geographical,
            _ => {
                let known = "EUC_2D, CEIL_2D, ATT, GEO or EXPLICIT";
                return Err(InputError::at(
                    line,
                    format!("the EDGE_WEIGHT_TYPE must be {known}, not {}", quote(&kind)),
                ));
            }
        };
        Ok(Distances::Between(self.places(cities as usize)?, metric))
    }

    fn places(&self, cities: usize) -> Parsed<Vec<[f64; 2]>> {
        let (head, lines) = self.part("NODE_COORD_SECTION")?;
        let (commas, mut numbered) = (Commas::of(lines.iter().copied()), Vec::new());
        for &Line { number: line, text } in lines {
            let fields = commas.split(text, 3);
            let (&[_, x, y], Some(city)) =
                (&fields[..], fields.first().and_then(|city| numbers::whole(city)))
            else {
                return Err(InputError::at(
                    line,
                    format!("{} should be a city's number, its x and its y", quote(text)),
                ));
            };
            numbered.push((city, line, [number(x, line, commas)?, number(y, line, commas)?]));
        }
        if numbered.len() != cities {
            return Err(InputError::at(
                head.number,
                format!("the DIMENSION is {cities}, but {} cities follow", numbered.len()),
            ));
        }
        numbered.sort_by_key(|city| city.0);
        let first = numbered[0].0.clamp(0, 1);
        match numbered.iter().zip(first..).find(|(city, expected)| city.0 != *expected) {
            Some((&(city, line, _), expected)) => Err(InputError::at(
                line,
                format!(
                    "the cities must be numbered in turn, but city {city} stands for city {expected}"
                ),
            )),
            None => Ok(numbered.into_iter().map(|city| city.2).collect()),
        }
    }

    fn matrix(&self, cities: usize) -> Parsed<Vec<Vec<f64>>> {
        let (format, line) = self.value("EDGE_WEIGHT_FORMAT")?;
        // A triangle by columns is the other triangle by rows.
        let columns: fn(usize, usize) -> std::ops::Range<usize> = match &*format {
            "FULL_MATRIX" => |_, cities| 0..cities,
            "UPPER_ROW" | "LOWER_COL" => |row, cities| row + 1..cities,
            "LOWER_ROW" | "UPPER_COL" => |row, _| 0..row,
            "UPPER_DIAG_ROW" | "LOWER_DIAG_COL" => |row, cities| row..cities,
            "LOWER_DIAG_ROW" | "UPPER_DIAG_COL" => |row, _| 0..row + 1,
            _ => {
                return Err(InputError::at(
                    line,
                    format!("{} is no EDGE_WEIGHT_FORMAT of a matrix", quote(&format)),
                ));
            }
        };
        let (head, lines) = self.part("EDGE_WEIGHT_SECTION")?;
        let commas = Commas::of(lines.iter().copied());
        let fields = lines.iter().flat_map(|line| {
            text::fields(line.text).map(|field| distance(field, line.number, commas))
        });
        let given = fields.collect::<Parsed<Vec<f64>>>()?;
        let needed = (columns(0, cities).len() + columns(cities - 1, cities).len()) as u128
            * cities as u128
            / 2;
        if given.len() as u128 != needed {
            let cause = format!(
                "{format} takes {needed} distances for {cities} cities, but {} follow",
                given.len()
            );
            return Err(InputError::at(head.number, cause));
        }
        let mut rows = vec![vec![0.0; cities]; cities];
        let cells =
            (0..cities).flat_map(|row| columns(row, cities).map(move |column| (row, column)));
        for ((row, column), distance) in cells.zip(given) {
            rows[row][column] = distance;
            if format != "FULL_MATRIX" {
                rows[column][row] = distance;
            }
        }
        Ok(rows)
    }
}

fn squared(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)
}

/// Kilometres between latitudes and longitudes that are written as degrees, a point and minutes.
#[allow(clippy::approx_constant, reason = "the published tours rest on this value of pi")]
fn geographical(a: [f64; 2], b: [f64; 2]) -> f64 {
    let radians = |angle: f64| 3.141592 * (angle.trunc() + 5.0 * angle.fract() / 3.0) / 180.0;
    let (a, b) = (a.map(radians), b.map(radians));
    let (across, apart, together) = ((a[1] - b[1]).cos(), (a[0] - b[0]).cos(), (a[0] + b[0]).cos());
    let cosine = 0.5 * ((1.0 + across) * apart - (1.0 - across) * together);
    (6378.388 * cosine.clamp(-1.0, 1.0).acos() + 1.0).trunc()
}

/// Whether a heading ends with the words of the rows' names, but in another order.
fn are_reordered(heading: &[&str], of_rows: &[&str]) -> bool {
    let of_columns = &heading[heading.len().saturating_sub(of_rows.len())..];
    let [columns, rows] = [of_columns, of_rows].map(|words| {
        let mut sorted = words.to_vec();
        sorted.sort_unstable();
        sorted
    });
    of_columns != of_rows && columns == rows
}

/// A row of numbers for each city, perhaps after its name. Above them may stand titles, the columns'
/// names, and the number of cities.
fn plain_matrix(lines: &[Line], notes: &mut Notes) -> Parsed<Distances> {
    let with_commas =
        |line: &Line| text::fields_with_commas(line.text).any(numbers::is_comma_number);
    let has_other_separators =
        lines.last().is_some_and(|line| text::fields_with_commas(line.text).count() > 1);
    let keeps_commas = has_other_separators && lines.iter().any(with_commas);
    let is_name = |field: &&str| field.starts_with(char::is_alphabetic);
    let mut rows: Vec<(Line, bool, Vec<&str>)> = Vec::new();
    let mut names: Vec<Vec<&str>> = Vec::new();
    for &line in lines {
        let mut fields: Vec<&str> = if keeps_commas {
            text::fields_with_commas(line.text).collect()
        } else {
            text::fields(line.text).collect()
        };
        let has_words = fields
            .iter()
            .any(|field| field.contains(char::is_alphabetic) && numbers::real(field).is_none());
        names.push(
            fields
                .drain(..fields.iter().position(|field| !is_name(field)).unwrap_or(fields.len()))
                .collect(),
        );
        rows.push((line, has_words, fields));
    }
    let Some(cities) = rows.iter().rev().map(|row| row.2.len()).find(|&width| width > 0) else {
        return Err(InputError::new(
            "there are no distances here; give a TSPLIB file, or a row of numbers for each city",
        ));
    };
    let above = rows.len().saturating_sub(cities);
    let is_heading = |(_, has_words, fields): &&(Line, bool, Vec<&str>)| {
        *has_words && fields.len() != cities
            || matches!(fields[..], [count] if numbers::whole(count) == Some(cities as i64))
    };
    let first = rows[..above].iter().take_while(is_heading).count();
    if let Some(heading) = first.checked_sub(1)
        && are_reordered(&names[heading], &names[first..].concat())
    {
        return Err(InputError::at(
            rows[heading].0.number,
            "the columns name the cities in another order than the rows do",
        ));
    }
    let (headings, rows) = rows.split_at(first);
    headings.iter().for_each(|heading| framing::note_title_of_numbers(heading.0, notes));
    let mut named = rows.iter().zip(&names[first..]).filter(|(_, name)| !name.is_empty());
    if let Some((row, name)) = named.next()
        && 2 * (1 + named.count()) <= rows.len()
    {
        let name = quote(&name.join(" "));
        notes.at(
            row.0.number,
            format!("{name} was read as a city's name, though other rows have none"),
        );
    }
    if let Some((row, name)) = rows.last().zip(names.last()) {
        note_if_summary(&name.join(" "), row.0.number, notes);
    }
    let commas = Commas::in_fields(rows.iter().flat_map(|row| row.2.iter().copied()));
    let read = |(line, _, fields): &(Line, bool, Vec<&str>)| {
        let row = fields
            .iter()
            .map(|field| distance(field, line.number, commas))
            .collect::<Parsed<Vec<f64>>>()?;
        if row.len() != cities {
            return Err(InputError::at(
                line.number,
                format!("this row has {} distances, but the last has {cities}", row.len()),
            ));
        }
        Ok(row)
    };
    let matrix = rows.iter().map(read).collect::<Parsed<Vec<_>>>()?;
    if matrix.len() != cities {
        let advice = if cities <= 3 { "\nfor coordinates, use a TSPLIB file" } else { "" };
        return Err(InputError::new(format!(
            "a matrix of distances is square, but this has {} rows of {cities}{advice}",
            matrix.len()
        )));
    }
    Ok(Distances::Matrix(matrix))
}
