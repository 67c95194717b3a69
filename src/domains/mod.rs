//! The problems, landscapes and games that are built in.

pub(crate) mod connect_four;
pub(crate) mod graph;
pub(crate) mod grid;
pub(crate) mod mnk;
pub(crate) mod queens;
pub(crate) mod scene;
pub(crate) mod tiles;
