//! Pictures, pages and documents: these files turn script values into the plain data of `report`.
//!
//! `drawing` is `draw`, with help from `maps`, `trees` and `constraints`. `charts` and `search_plot` are `plot`.
//! `traces` reads a traced run for them, and for `explaining` and `page`. `documents` joins text,
//! tables and pictures, `export` makes their files, and `inline` shows them in a notebook.

mod charts;
mod constraints;
mod documents;
mod drawing;
mod explaining;
mod export;
mod inline;
mod maps;
mod page;
mod search_plot;
mod traces;
mod trees;

use crate::script::interface::Registry;

pub(super) use export::export;
pub(crate) use inline::attach_markup;

pub(super) fn register(registry: &mut Registry) {
    drawing::register(registry);
    explaining::register(registry);
    charts::register(registry);
    search_plot::register(registry);
    documents::register(registry);
    inline::register(registry);
}
