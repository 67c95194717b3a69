//! What a picture is made of. Lengths are in pixels, with y downwards.

pub(crate) type Point = [f64; 2];

/// `0xRRGGBB`.
pub(crate) type Color = u32;

/// The series use the palette of Okabe and Ito, "Color Universal Design" (2008), which colour-blind
/// readers can tell apart.
pub(crate) mod color {
    use super::Color;

    pub(crate) const PAPER: Color = 0xffffff;
    pub(crate) const INK: Color = 0x1f2933;
    pub(crate) const MUTED: Color = 0x66727f;
    pub(crate) const RULE: Color = 0xaab3bd;
    pub(crate) const FAINT: Color = 0xe6e9ed;
    pub(crate) const BLUE: Color = 0x0072b2;
    pub(crate) const RED: Color = 0xd55e00;
    pub(crate) const GREEN: Color = 0x009e73;
    pub(crate) const PINK: Color = 0xcc79a7;
    pub(crate) const ORANGE: Color = 0xe69f00;
    pub(crate) const PALE_BLUE: Color = 0xb5dbf3;
    pub(crate) const PALE_ORANGE: Color = 0xfbd988;
    pub(crate) const SERIES: [Color; 8] = [BLUE, RED, GREEN, PINK, ORANGE, 0x56b4e9, INK, 0x999999];
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    /// Its top left corner, and its size.
    Rect(Point, Point),
    Circle(Point, f64),
    Line(Vec<Point>),
    /// An outline, then any holes.
    Polygon(Vec<Vec<Point>>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stroke {
    pub(crate) color: Color,
    pub(crate) width: f64,
    pub(crate) is_dashed: bool,
}

impl Stroke {
    /// The lengths of a dash and of a gap.
    pub(super) const DASHES: [f32; 2] = [4.0, 5.0];

    pub(crate) const fn solid(color: Color, width: f64) -> Self {
        Self { color, width, is_dashed: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

/// One line of words. `at` is level with the middle of its digits.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Text {
    pub(crate) words: String,
    pub(crate) at: Point,
    pub(crate) size: f64,
    pub(crate) color: Color,
    pub(crate) anchor: Anchor,
    /// Degrees clockwise, about `at`.
    pub(crate) turn: f64,
    /// Whether the text has an outline in the background colour, so that lines do not run through
    /// it.
    pub(crate) has_halo: bool,
    /// Whether its letters are of equal width, and every space counts.
    pub(crate) is_fixed: bool,
}

impl Text {
    pub(super) const HALO_WIDTH: f64 = 4.0;

    /// Centred text in the default colour.
    pub(crate) fn new(words: &str, at: Point, size: f64) -> Self {
        let words = words.replace(char::is_control, " ");
        Self {
            words,
            at,
            size,
            color: color::INK,
            anchor: Anchor::Middle,
            turn: 0.0,
            has_halo: false,
            is_fixed: false,
        }
    }

    pub(crate) fn anchored(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    pub(crate) fn colored(self, color: Color) -> Self {
        Self { color, ..self }
    }

    pub(super) fn baseline(&self) -> f64 {
        self.at[1] + 0.36 * self.size
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Mark {
    Shapes {
        shapes: Vec<Shape>,
        fill: Option<Color>,
        stroke: Option<Stroke>,
    },
    Text(Text),
    /// Marks moved by an offset.
    Group(Point, Vec<Mark>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Picture {
    pub(crate) size: Point,
    /// A description of the picture, for readers who cannot see it.
    pub(crate) title: String,
    pub(in crate::report) marks: Vec<Mark>,
    /// The same picture as rows of parts, if a page may wrap those as it wraps words.
    pub(in crate::report) rows: Vec<Vec<Picture>>,
}

impl Picture {
    pub(in crate::report) fn new(size: Point, title: &str) -> Self {
        Self { size, title: title.to_owned(), marks: Vec::new(), rows: Vec::new() }
    }

    pub(in crate::report) fn paint(
        &mut self,
        shapes: impl IntoIterator<Item = Shape>,
        fill: Option<Color>,
        stroke: Option<Stroke>,
    ) {
        let shapes: Vec<Shape> = shapes.into_iter().collect();
        if !shapes.is_empty() {
            self.marks.push(Mark::Shapes { shapes, fill, stroke });
        }
    }

    pub(in crate::report) fn fill(
        &mut self,
        shapes: impl IntoIterator<Item = Shape>,
        color: Color,
    ) {
        self.paint(shapes, Some(color), None);
    }

    pub(in crate::report) fn stroke(
        &mut self,
        shapes: impl IntoIterator<Item = Shape>,
        stroke: Stroke,
    ) {
        self.paint(shapes, None, Some(stroke));
    }

    pub(in crate::report) fn write(&mut self, text: Text) {
        self.marks.push(Mark::Text(text));
    }

    pub(in crate::report) fn is_only_words(&self) -> bool {
        self.marks.iter().all(|mark| matches!(mark, Mark::Text(_)))
    }

    /// Puts another picture's top left corner at a point, and grows to hold it.
    pub(in crate::report) fn place(&mut self, other: Self, at: Point) {
        self.size = [0, 1].map(|axis| self.size[axis].max(at[axis] + other.size[axis]));
        self.marks.push(Mark::Group(at, other.marks));
    }

    /// Stacks this picture above another, with both centred.
    pub(crate) fn above(self, other: Self) -> Self {
        let (width, height) = (self.size[0].max(other.size[0]), self.size[1]);
        let mut both = Self::new([width, 0.0], &self.title);
        let wraps = !(self.rows.is_empty() && other.rows.is_empty());
        for (mut part, top) in [(self, 0.0), (other, height)] {
            both.rows.extend((wraps && part.rows.is_empty()).then(|| vec![part.clone()]));
            both.rows.append(&mut part.rows);
            let left = ((width - part.size[0]) / 2.0).round();
            both.place(part, [left, top]);
        }
        both
    }
}

impl Shape {
    /// Whether the shape has holes. It is then filled by the even-odd rule, so it cannot share a
    /// path with other shapes.
    pub(in crate::report) fn has_holes(&self) -> bool {
        matches!(self, Self::Polygon(rings) if rings.len() > 1)
    }
}
