//! The script functions, one file a topic.
//!
//! Each topic has a `register`, which adds its types and its `functions!` to the `Registry`. A
//! function here only reads its arguments, hands the work to the core or to `solving`, and returns
//! the result. A built-in domain's file also says how scripts see its values (`Value`) and how they
//! are searched (`Subject`, and `Domain` or `BuiltInGame`).

mod arrangements;
mod arrays;
mod bits;
mod checking;
mod configured;
mod constraints;
mod containers;
mod experiments;
mod files;
mod games;
mod general;
mod graphs;
mod grids;
mod heuristics;
mod items;

mod local_search;
mod paired;
mod path_search;
mod path_variants;
mod pictures;
mod planning;
mod points;
mod queens;
mod random;
mod rerun;
mod routes;
mod scenes;
mod showing;
mod solve;
mod streams;
mod user_defined;
mod user_search;
mod verify;

mod tables;
mod tiles;

use super::interface::Registry;

pub(super) use pictures::attach_markup;
pub(super) use showing::printed;

type Register = fn(&mut Registry);

/// In the order of the reference page.
const TOPICS: &[(&str, Register)] = &[
    ("Path search", path_search::register),
    ("Path search", path_variants::register),
    ("Path search", solve::register),
    ("Local search", local_search::register),
    ("Heuristics", heuristics::register),
    ("Heuristics", checking::register),
    ("Sliding tiles", tiles::register),
    ("Queens", queens::register),
    ("Constraints", constraints::register),
    ("Navigation", routes::register),
    ("Navigation", graphs::register),
    ("Navigation", scenes::register),
    ("Navigation", grids::register),
    ("Planning", planning::register),
    ("Games", games::register),
    ("Problems of one's own", user_defined::register),
    ("Problems of one's own", showing::register),
    ("Algorithms of one's own", user_search::register),
    ("Containers", containers::register),
    ("Arrays and numbers", arrays::register),
    ("Arrays and numbers", arrangements::register),
    ("Arrays and numbers", bits::register),
    ("Experiments", experiments::register),
    ("Experiments", paired::register),
    ("Experiments", verify::register),
    ("Experiments", configured::register),
    ("Tables", tables::register),
    ("Pictures and documents", pictures::register),
    ("Random numbers", random::register),
    ("Files", files::register),
    ("Files", streams::register),
    ("General", general::register),
    ("General", rerun::register),
    ("General", super::overrides::register),
];

pub(super) fn registry() -> Registry {
    let mut registry = Registry::default();
    for &(topic, register) in TOPICS {
        registry.topic = topic;
        register(&mut registry);
    }
    registry
}
