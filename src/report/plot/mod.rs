//! Lines, bars and scatter.

mod axis;
mod chart;
mod series;

pub(crate) use chart::{Chart, Kind};
pub(crate) use series::{Columns, chart_of};
