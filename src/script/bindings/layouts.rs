//! What compiled code may do with queens and graphs that a function has captured.

use std::rc::Rc;
use std::sync::Arc;

use rhai::Dynamic;

use crate::domains::graph::{Graph, Vertex};
use crate::domains::queens::Queens;
use crate::jit::{Accessor, Column, Layout, Record};
use crate::script::runtime::count;

pub(super) fn queens(queens: &Queens) -> Record {
    let len = queens.rows().len();
    let rows = Column::Words { first: 0, len, values: 0..=len as i64 - 1 };
    let accessor = move |name: &str, _: Option<&[i64]>| {
        Some(match name {
            "len" => Accessor::Constant(count(len)),
            "[]" => Accessor::Lookup(rows.clone()),
            "for" | "to_array" => Accessor::Items(rows.clone()),
            "==" => Accessor::SameWords,
            "attack_score" => Accessor::Score(Arc::new(|rows, _, _| {
                Queens::new(rows).expect("the rows are those of a placement").attacks() as i64
            })),
            _ => return None,
        })
    };
    let layout = Layout {
        name: format!("placement of {len} queens"),
        words: len,
        accessor: Box::new(accessor),
    };
    Record { layout: Rc::new(layout), words: queens.rows().iter().map(|&row| row.into()).collect() }
}

/// `g.position(v)`, if the vertices are numbers that are dense enough for a table.
pub(super) fn positions(graph: &Graph) -> Option<Accessor> {
    let mut table = Vec::new();
    for (vertex, id) in graph.vertices().zip(0..) {
        let Vertex::Number(number) = *vertex else { return None };
        let index = usize::try_from(number).ok().filter(|&index| index < 4 * graph.len() + 1024)?;
        table.resize(table.len().max(index + 1), Dynamic::UNIT);
        table[index] =
            graph.position(id).map_or(Dynamic::UNIT, |point| point.into_iter().collect());
    }
    Some(Accessor::Table(table.into()))
}
