//! Constraint problems as scripts see them. The core knows variables and values only by number.
//!
//! A `Model` holds those numbers' script values, and turns assignments into the user's form and back. `Found` is
//! the part of a result that only a constraint problem has, and `explanation` makes a table of its attempts.

mod explanation;
mod found;
mod model;

pub(crate) use found::Found;
pub(crate) use model::{Form, Model, Numbering};
