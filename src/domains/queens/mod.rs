//! N queens, one in each column.
//!
//! [`Queens`] is a state: the row of each column's queen. A [`Placement`] adds a count of the
//! queens on every line, and is the landscape that the local searches climb. [`Repair`] is the
//! min-conflicts method, which is particular to this domain and solves far larger boards.

mod placement;
mod repair;

pub(crate) use placement::{Placement, Queens};
pub(crate) use repair::Repair;
