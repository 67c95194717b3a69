//! Writes a traced search as one HTML page that works offline.
//!
//! [`page`] fills the template `page.html` with a [`Stage`] (the map or board on which states are
//! drawn) as SVG, any charts, the trace as JSON, `page.css` and four scripts. In the browser,
//! `views.js` and `attempts.js` work out what each step shows, `drawing.js` puts that on the page, and `player.js`
//! serves the buttons and keys. The opening comment of `views.js` describes the JSON.

mod stage;

pub(crate) use stage::{Stage, page};
