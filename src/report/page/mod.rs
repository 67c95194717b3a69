//! Writes a traced search as one HTML page that works offline.
//!
//! [`page`] fills the template `page.html` with a [`Stage`] (the map or board on which states are
//! drawn) as SVG, any charts, the trace as JSON, and the files `page.css` and `player.js`. That
//! script steps through the trace in the browser, and its opening comment describes the JSON.

mod stage;

pub(crate) use stage::{Stage, page};
