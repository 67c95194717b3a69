//! Distances between cities: a file of TSPLIB, or a plain matrix.
//!
//! The format and its formulas are those of G. Reinelt, *TSPLIB 95*, sections 1 and 2.

use super::error::{InputError, Parsed, bail, quote};
use super::framing;
use super::graphs::matrix::{Matrix, is_absent};
use super::numbers::{self, Commas};
use super::text::{self, Line};

/// The distance from each city to each other, which is infinite where there is no road.
/// Coordinates are kept as they are, so that the caller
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
            Self::Matrix(rows) => {
                rows.iter().flatten().all(|&distance| distance.floor() == distance)
            }
        }
    }
}

/// No coordinate or distance may reach this, so that every distance is less than a script's `INF`.
const MAX_NUMBER: f64 = 1e14;

const KEYWORDS: &str = "NAME TYPE COMMENT DIMENSION CAPACITY EDGE_WEIGHT_TYPE EDGE_WEIGHT_FORMAT \
    EDGE_DATA_FORMAT NODE_COORD_TYPE DISPLAY_DATA_TYPE EOF";

pub(crate) fn parse(text: &str) -> Parsed<Distances> {
    let text = framing::before_end_marker(text)?;
    let lines: Vec<Line> = text::lines(text).collect();
    let signs = ["EDGE_WEIGHT_TYPE", "NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "TOUR_SECTION"];
    if lines.iter().any(|line| signs.contains(&&*keyword(line))) {
        return Tsplib::split(&lines)?.distances();
    }
    plain_matrix(text).map(Distances::Matrix)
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
        bail!(line, "{} is too large; the limit is {MAX_NUMBER:e}", quote(field));
    }
    Ok(number)
}

fn distance(field: &str, line: usize, commas: Commas) -> Parsed<f64> {
    match number(field, line, commas)? {
        ..0.0 => bail!(line, "a distance cannot be negative, as {} is", quote(field)),
        distance => Ok(distance),
    }
}

/// A file's keywords and sections, each with its line and the lines of data that follow it.
struct Tsplib<'a>(Vec<(String, Line<'a>, Vec<Line<'a>>)>);

impl<'a> Tsplib<'a> {
    fn split(lines: &[Line<'a>]) -> Parsed<Self> {
        let mut parts: Vec<(String, Line, Vec<Line>)> = Vec::new();
        for &line in lines {
            let (name, number, text) = (keyword(&line), line.number, || quote(line.text));
            let is_keyword = KEYWORDS.split(' ').any(|it| it == name) || name.ends_with("_SECTION");
            let is_single = is_keyword && !["COMMENT", "EOF"].contains(&&*name);
            let is_repeated = is_single && parts.iter().any(|part| part.0 == name);
            match parts.last_mut() {
                Some(last) if last.0 == "EOF" && name != "EOF" => {
                    bail!(number, "{} comes after EOF", text())
                }
                _ if is_repeated => bail!(number, "{name} is given twice"),
                _ if is_keyword => parts.push((name, line, Vec::new())),
                Some(last) if last.0.ends_with("_SECTION") => last.2.push(line),
                None if numbers::real(&name).is_none() => {}
                _ => bail!(number, "{} is neither a keyword of TSPLIB nor in a section", text()),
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
            bail!(line.number, "this file holds a tour, not distances; load its .tsp file");
        }
        let (dimension, line) = self.value("DIMENSION")?;
        let Some(cities @ 1..) = numbers::whole(&dimension).and_then(|n| u32::try_from(n).ok())
        else {
            bail!(line, "{} is not a number of cities", quote(&dimension))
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
                bail!(line, "the EDGE_WEIGHT_TYPE must be {known}, not {}", quote(&kind));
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
                bail!(line, "{} should be a city's number, its x and its y", quote(text))
            };
            numbered.push((city, line, [number(x, line, commas)?, number(y, line, commas)?]));
        }
        if numbered.len() != cities {
            bail!(head.number, "the DIMENSION is {cities}, but {} cities follow", numbered.len());
        }
        numbered.sort_by_key(|city| city.0);
        let first = numbered[0].0.clamp(0, 1);
        if let Some(((city, line, _), due)) =
            numbered.iter().zip(first..).find(|(it, due)| it.0 != *due)
        {
            bail!(*line, "the cities must be numbered in turn, but {city} stands for {due}");
        }
        Ok(numbered.into_iter().map(|city| city.2).collect())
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
            _ => bail!(line, "{} is no EDGE_WEIGHT_FORMAT of a matrix", quote(&format)),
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
            bail!(
                head.number,
                "{format} takes {needed} distances for {cities} cities, but {} follow",
                given.len()
            );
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
        if !self.value("TYPE").is_ok_and(|(kind, _)| kind != "TSP") {
            mirror_triangle(&mut rows);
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

/// If one triangle is all 0 or empty, fills it from the other. Empty cells are NaN.
fn mirror_triangle(rows: &mut [Vec<f64>]) {
    let cities = rows.len();
    let pairs = |is_upper| {
        let lower = (0..cities).flat_map(|a| (0..a).map(move |b| (a, b)));
        lower.map(move |(a, b)| if is_upper { (b, a) } else { (a, b) })
    };
    for is_upper in [false, true] {
        if pairs(is_upper).all(|(a, b)| rows[a][b] == 0.0 || rows[a][b].is_nan()) {
            return pairs(is_upper).for_each(|(a, b)| rows[a][b] = rows[b][a]);
        }
    }
}

fn plain_matrix(text: &str) -> Parsed<Vec<Vec<f64>>> {
    let matrix = Matrix::with_diagonal(text)?;
    let cities = matrix.len();
    if matrix.all_entries().all(|cell| !numbers::is_number(cell)) {
        let advice = "give a TSPLIB file, or a row of numbers for each city";
        bail!("there are no distances here; {advice}");
    }
    let order = matrix.checked_columns().map_err(|error| match matrix.entries(0).len() {
        2 | 3 if cities > matrix.entries(0).len() => {
            error.advising("for coordinates, use a TSPLIB file")
        }
        _ => error,
    })?;
    let (commas, mut rows) =
        (Commas::in_fields(matrix.all_entries()), vec![vec![0.0; cities]; cities]);
    let is_dash = |cell: &str| matches!(cell, "" | "-" | "–" | "—");
    for (from, row) in rows.iter_mut().enumerate() {
        for (cell, &to) in matrix.entries(from).iter().zip(&order) {
            row[to] = match is_absent(cell) {
                true if from == to => 0.0,
                true if is_dash(cell) || cell.eq_ignore_ascii_case("nan") => f64::NAN,
                true => f64::INFINITY,
                false => distance(cell, matrix.line(from), commas)?,
            };
        }
    }
    mirror_triangle(&mut rows);
    rows.iter_mut().flatten().filter(|it| it.is_nan()).for_each(|it| *it = f64::INFINITY);
    Ok(rows)
}
