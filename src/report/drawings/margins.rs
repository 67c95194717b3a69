//! What goes around a drawing: captions and legends.

use crate::report::picture::{Anchor, Color, Picture, Shape, Stroke, Text, clipped, width_of};

pub(super) const MARGIN: f64 = 12.0;
const SIZE: f64 = 13.0;
const LINE: f64 = 20.0;

/// Centred lines of words, broken to fit `width` where they can be.
pub(crate) fn words(text: &str, width: f64) -> Picture {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        for word in paragraph.split(' ') {
            if !line.is_empty() && width_of(&format!("{line} {word}"), SIZE) > width {
                lines.push(std::mem::take(&mut line));
            }
            line.extend([if line.is_empty() { "" } else { " " }, &clipped(word, SIZE, width)]);
        }
        lines.push(line);
    }
    let width = lines.iter().map(|line| width_of(line, SIZE)).fold(0.0, f64::max) + 2.0 * MARGIN;
    let mut picture = Picture::new([width, LINE * lines.len() as f64 + MARGIN / 2.0], text);
    for (i, line) in lines.iter().enumerate() {
        picture.write(Text::new(line, [width / 2.0, LINE * (i as f64 + 0.5)], SIZE));
    }
    picture
}

/// The caption becomes its title too.
pub(crate) fn captioned(picture: Picture, caption: &str) -> Picture {
    let under = words(caption, (picture.size[0] - 2.0 * MARGIN).max(340.0));
    Picture { title: caption.to_owned(), ..picture.above(under) }
}

/// The symbol of one entry in a legend.
#[derive(Clone, Copy)]
pub(in crate::report) enum Key {
    Dot(Color),
    Square(Color),
    Ring(Color),
    Line(Stroke),
}

/// Draws a legend, in rows no wider than `width`.
pub(in crate::report) fn legend(entries: &[(Key, &str)], width: f64) -> Picture {
    let mut picture = Picture::new([0.0, 0.0], "");
    let [mut x, mut y] = [MARGIN, LINE / 2.0];
    for &(key, label) in entries {
        let label = clipped(label, 12.0, width.max(200.0) - 70.0);
        let room = 26.0 + width_of(&label, 12.0) + 16.0;
        if x > MARGIN && x + room > width {
            [x, y] = [MARGIN, y + LINE];
        }
        let middle = [x + 10.0, y];
        match key {
            Key::Dot(fill) => picture.fill([Shape::Circle(middle, 5.5)], fill),
            Key::Square(fill) => picture.fill([Shape::Rect([x + 4.0, y - 6.0], [12.0; 2])], fill),
            Key::Ring(rim) => picture.stroke([Shape::Circle(middle, 5.5)], Stroke::solid(rim, 2.5)),
            Key::Line(stroke) => picture.stroke([Shape::Line(vec![[x, y], [x + 20.0, y]])], stroke),
        }
        picture.write(Text::new(&label, [x + 26.0, y], 12.0).anchored(Anchor::Start));
        x += room;
        picture.size = [picture.size[0].max(x), y + LINE / 2.0 + 4.0];
    }
    picture
}
