//! The one font: DejaVu Sans, built in, so that a picture is the same on every machine.

use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId};

pub(super) static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the font is built in"));

/// A character's glyph, or the empty box, and its advance at size 1.
pub(super) fn glyph(c: char) -> (GlyphId, f64) {
    let found = FACE.glyph_index(c);
    let advance = found.and_then(|id| FACE.glyph_hor_advance(id)).unwrap_or(FACE.units_per_em());
    (found.unwrap_or(GlyphId(0)), f64::from(advance) / f64::from(FACE.units_per_em()))
}

pub(crate) fn width_of(words: &str, size: f64) -> f64 {
    words.chars().map(|c| glyph(c).1 * size).sum()
}

/// The words, or as many of their letters as fit in `width` before an ellipsis.
pub(crate) fn clipped(words: &str, size: f64, width: f64) -> String {
    if width_of(words, size) <= width {
        return words.to_owned();
    }
    let mut left = width - width_of("…", size);
    let fits = |c: &char| {
        left -= glyph(*c).1 * size;
        left >= 0.0
    };
    words.chars().take_while(fits).chain(['…']).collect()
}
