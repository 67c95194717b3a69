//! What a search can tell an observer, and the observers that keep a record of it.

mod climb;
mod event;
mod expansions;
mod game_tree;
mod states;

pub(crate) use climb::{ClimbLog, ClimbRecorder};
pub(crate) use event::{Event, Observer};
pub(crate) use expansions::{PathLog, PathRecorder};
pub(crate) use game_tree::{TreeRecorder, Visit};
