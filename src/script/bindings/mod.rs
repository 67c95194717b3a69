//! The script functions, one file a topic.

mod configured;
mod files;
mod games;
mod general;
mod graphs;
mod heuristics;
mod local_search;
mod own;
mod path_search;
mod path_variants;
mod queens;
mod random;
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
    ("Sliding tiles", tiles::register),
    ("Queens", queens::register),
    ("Graphs", graphs::register),
    ("Games", games::register),
    ("Games", configured::register),
    ("Problems of one's own", own::register),
    ("Random numbers", random::register),
    ("Files", files::register),
    ("General", tables::register),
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
