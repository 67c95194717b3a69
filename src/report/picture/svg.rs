//! A picture as SVG.

use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::canvas::{Anchor, Color, Mark, Picture, Point, Shape, Stroke, Text, color};
use super::font::COLUMN;
use crate::report::escape::xml;
use crate::report::text_art::columns;

impl Picture {
    pub(crate) fn to_svg(&self) -> String {
        self.svg_around(&self.svg_content())
    }

    /// The SVG elements of the picture's marks, without the `<svg>` element around them.
    pub(in crate::report) fn svg_content(&self) -> String {
        let mut svg = String::new();
        write_marks(&self.marks, &mut svg);
        svg
    }

    /// The SVG in a frame for a web page. The frame's style gives its width, its shape, and the
    /// least width at which its smallest words are legible; a narrower page must scroll it.
    pub(in crate::report) fn html_around(&self, content: &str) -> String {
        const LEGIBLE_SIZE: f64 = 10.0;
        fn smallest(marks: &[Mark]) -> f64 {
            let size = |mark: &Mark| match mark {
                Mark::Text(text) => text.size,
                Mark::Group(_, inner) => smallest(inner),
                Mark::Shapes { .. } => f64::INFINITY,
            };
            marks.iter().map(size).fold(f64::INFINITY, f64::min)
        }
        let [width, height] = self.size.map(f64::ceil);
        let legible = (width * (LEGIBLE_SIZE / smallest(&self.marks)).min(1.0)).ceil();
        format!(
            "<div class=\"picture\" style=\"--width: {width}px; --ratio: {:.3}; --legible: {legible}px\">\n{}</div>\n",
            width / height.max(1.0),
            self.svg_around(content)
        )
    }

    /// An image that holds its own SVG. Jupyter keeps it in a notebook that is not trusted, where it
    /// would remove an `<svg>` element.
    pub(in crate::report) fn to_img(&self) -> String {
        let (title, svg) = (xml(&self.title), STANDARD.encode(self.to_svg()));
        format!("<img alt=\"{title}\" src=\"data:image/svg+xml;base64,{svg}\">")
    }

    fn svg_around(&self, content: &str) -> String {
        let [width, height] = self.size.map(f64::ceil);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"DejaVu Sans, Verdana, sans-serif\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\">\n<title>{}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"{}\"/>\n{content}</svg>\n",
            xml(&self.title),
            hex(color::PAPER)
        )
    }
}

fn hex(color: Color) -> String {
    format!("#{color:06x}")
}

/// Rounds a length to a hundredth of a pixel, to keep the file short.
fn short(x: f64) -> f64 {
    (x * 100.0).round() / 100.0 + 0.0
}

fn pair([x, y]: Point) -> String {
    format!("{} {}", short(x), short(y))
}

fn write_marks(marks: &[Mark], svg: &mut String) {
    for mark in marks {
        match mark {
            Mark::Shapes { shapes, fill, stroke } => write_shapes(shapes, *fill, *stroke, svg),
            Mark::Text(text) => write_text(text, svg),
            Mark::Group(offset, inner) => {
                let _ = writeln!(svg, "<g transform=\"translate({})\">", pair(*offset));
                write_marks(inner, svg);
                svg.push_str("</g>\n");
            }
        }
    }
}

fn outline(shape: &Shape) -> String {
    let through = |points: &[Point]| {
        format!("M{}", points.iter().copied().map(pair).collect::<Vec<_>>().join(" "))
    };
    match *shape {
        Shape::Rect(at, [w, h]) => {
            format!("M{}h{}v{}h{}z", pair(at), short(w), short(h), short(-w))
        }
        Shape::Circle([x, y], r) => {
            let (r, half) = (short(r), format!("a{} 0 1 0 ", pair([r, r])));
            format!("M{}{half}{} 0{half}{} 0z", pair([x - r, y]), 2.0 * r, -2.0 * r)
        }
        Shape::Line(ref points) if points.len() < 2 => String::new(),
        Shape::Line(ref points) => through(points),
        Shape::Polygon(ref rings) => rings.iter().map(|ring| through(ring) + "z").collect(),
    }
}

/// Long paths are split, because some XML readers refuse a very long attribute.
const SHAPES_PER_PATH: usize = 2000;

fn write_shapes(shapes: &[Shape], fill: Option<Color>, stroke: Option<Stroke>, svg: &mut String) {
    let mut paint = format!("fill=\"{}\"", fill.map_or("none".to_owned(), hex));
    paint.extend(shapes.iter().any(Shape::has_holes).then_some(" fill-rule=\"evenodd\""));
    if let Some(Stroke { color, width, is_dashed }) = stroke {
        let _ = write!(paint, " stroke=\"{}\" stroke-width=\"{}\"", hex(color), short(width));
        let [dash, gap] = Stroke::DASHES;
        paint.extend(is_dashed.then(|| format!(" stroke-dasharray=\"{dash} {gap}\"")));
    }
    for part in shapes.chunks(SHAPES_PER_PATH) {
        let _ =
            writeln!(svg, "<path {paint} d=\"{}\"/>", part.iter().map(outline).collect::<String>());
    }
}

fn write_text(text: &Text, svg: &mut String) {
    let anchor = match text.anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    let (x, y, size) = (short(text.at[0]), short(text.baseline()), short(text.size));
    let mut place = format!("x=\"{x}\" y=\"{y}\" font-size=\"{size}\" text-anchor=\"{anchor}\"");
    let turn = || format!(" transform=\"rotate({} {})\"", text.turn, pair(text.at));
    place.extend((text.turn != 0.0).then(turn));
    if text.is_fixed {
        // The length keeps the columns in place in whichever font the reader has.
        let _ = write!(
            place,
            " font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\" xml:space=\"preserve\" \
             style=\"white-space: pre\" textLength=\"{}\"",
            short(columns(&text.words) as f64 * COLUMN * text.size)
        );
    }
    // Word and some other readers do not know `paint-order`, so a halo is text of its own.
    let (paper, width) = (hex(color::PAPER), Text::HALO_WIDTH);
    let halo = format!(
        "fill=\"{paper}\" stroke=\"{paper}\" stroke-width=\"{width}\" aria-hidden=\"true\""
    );
    for paint in
        text.has_halo.then_some(halo).into_iter().chain([format!("fill=\"{}\"", hex(text.color))])
    {
        let _ = writeln!(svg, "<text {place} {paint}>{}</text>", xml(&text.words));
    }
}
