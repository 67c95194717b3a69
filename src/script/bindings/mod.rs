//! The script functions, one file a topic.

mod cells;
mod checking;
mod configured;
mod experiments;
mod files;
mod games;
mod general;
mod graphs;
mod grids;
mod heuristics;
mod layouts;
mod local_search;
mod own;
mod path_search;
mod path_variants;
mod pictures;
mod points;
mod queens;
mod random;
mod routes;
mod scenes;
mod solve;
mod sorting;
mod standard;
mod subjects;
mod tables;
mod tiles;

use super::interface::Registry;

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
    ("Navigation", routes::register),
    ("Navigation", graphs::register),
    ("Navigation", scenes::register),
    ("Navigation", grids::register),
    ("Games", games::register),
    ("Problems of one's own", own::register),
    ("Experiments", experiments::register),
    ("Experiments", configured::register),
    ("Tables", tables::register),
    ("Pictures and documents", pictures::register),
    ("Random numbers", random::register),
    ("Files", files::register),
    ("General", general::register),
    ("General", sorting::register),
    ("General", standard::register),
];

pub(super) fn registry() -> Registry {
    let mut registry = Registry::default();
    for &(topic, register) in TOPICS {
        registry.topic = topic;
        register(&mut registry);
    }
    registry
}
