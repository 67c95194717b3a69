//! N queens, one in each column.

mod placement;
mod repair;

pub(crate) use placement::{Placement, Queens};
pub(crate) use repair::Repair;
