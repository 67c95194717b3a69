//! A picture as a list of shapes and words, which becomes SVG or PNG.

mod canvas;
mod font;
mod png;
mod svg;

pub(super) use canvas::{Anchor, Color, Mark, Shape, Stroke, Text, color};
pub(crate) use canvas::{Picture, Point};
pub(super) use font::{clipped, width_of};
