//! The containers of the path searches. Tuning is kept here so that the searches can stay short.
//!
//! A [`Tree`] holds every node that a search has made: its state, its cost g and its parent. A node
//! is known by its [`NodeId`], which is its place in the order of making. To find the node of a
//! state, the tree has one of two indexes: `Reached`, a hash table, or `Numbered`, an array for
//! problems that number their states. Under a limit on steps it also keeps `Steps`.
//!
//! A [`Frontier`] holds the ids of the nodes that wait for expansion, in order of f. It begins as
//! an array of buckets, and becomes a `Ladder` queue when it meets a large or fractional cost.
//!
//! An [`OpenList`] is the frontier of best-first search, with its rules for ties, for reopening and for bounds.
//! A search that takes its nodes in another order than f has a [`LeastF`] beside its frontier, and
//! the frontier of focal search is a [`FocalList`].
//!
//! For each successor, a search calls `Tree::find`, which returns a `Place`. If the successor is
//! worth keeping, `Tree::attach` makes a node at that place, and `Frontier::push` queues its id.
//!
//! [`OnPath`] serves the searches that have no tree. It says whether a state is on the current
//! path.

mod focal_list;
mod frontier;
mod ladder;
mod least_f;
mod numbered;
mod on_path;
mod open_list;
mod reached;
mod steps;
mod tree;

pub(super) use focal_list::FocalList;
pub(super) use frontier::Frontier;
pub(crate) use frontier::TieBreak;
pub(super) use least_f::LeastF;
pub(super) use on_path::OnPath;
pub(super) use open_list::{OpenList, Policy};
pub(super) use tree::{Children, NodeId, ROOT, Tree};
