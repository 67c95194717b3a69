//! What a document is made of.

use crate::report::picture::Picture;
use crate::report::table::Table;

#[derive(Clone, PartialEq)]
pub(crate) enum Part {
    Markdown(String),
    /// Text to be shown as it is, in letters of equal width.
    Verbatim(String),
    Table(Table),
    Picture(Picture),
}

#[derive(Clone, PartialEq)]
pub(crate) struct Document(pub(crate) Vec<Part>);

impl Document {
    pub(crate) fn pictures(&self) -> impl Iterator<Item = &Picture> {
        self.0.iter().filter_map(|part| if let Part::Picture(p) = part { Some(p) } else { None })
    }
}
