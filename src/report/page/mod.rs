//! A traced search as one HTML page that works offline. `player.js` describes the data.

mod stage;

pub(crate) use stage::{Stage, page};
