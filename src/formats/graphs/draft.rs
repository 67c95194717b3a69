//! A graph as a file gives it, and the vertices that its words name.

use foldhash::HashMap;

use crate::domains::graph::{GraphBuilder, Vertex};
use crate::formats::error::{InputError, Parsed};
use crate::formats::numbers;

/// How many vertices a header may announce beyond those that its edges could touch. Each takes
/// memory though it takes no room in the file.
const MAX_UNTOUCHED: usize = 1_000_000;

/// A graph that positions can still join, and whose direction the user can still override.
pub(super) struct Draft {
    pub(super) builder: GraphBuilder,
    pub(super) directed: bool,
}

/// A whole number, unless that would lose something of the text, as with `007`.
pub(super) fn vertex(text: &str) -> Vertex {
    let digits = text.trim_start_matches(['-', '−']);
    let is_padded =
        digits.starts_with('0') && digits[1..].starts_with(|c: char| c.is_ascii_digit());
    let number = numbers::whole(text).filter(|_| !is_padded && !text.starts_with('+'));
    number.map_or_else(|| Vertex::Name(text.into()), Vertex::Number)
}

/// As `vertex`, for a format to which `1.0` and `1` are different ids.
pub(super) fn exact_vertex(id: &str) -> Vertex {
    Some(vertex(id)).filter(|v| v.to_string() == id).unwrap_or_else(|| Vertex::Name(id.into()))
}

/// Adds the `count` vertices that `line` announces, numbered from `first`.
pub(super) fn add_numbered(
    builder: &mut GraphBuilder,
    [first, count]: [usize; 2],
    edges: usize,
    line: usize,
) -> Parsed<()> {
    if count > 2 * edges + MAX_UNTOUCHED {
        let cause =
            format!("this line announces {count} vertices, far more than {edges} edges can touch");
        return Err(InputError::at(line, cause));
    }
    (first..first + count).for_each(|v| _ = builder.vertex(Vertex::Number(v as i64)));
    Ok(())
}

/// Adds the edges of a format that may list an undirected edge at both of its ends.
pub(super) struct Arcs {
    draft: Draft,
    /// How often each edge has been listed without its way back.
    unpaired: HashMap<(usize, usize, Option<u64>), usize>,
}

impl Arcs {
    pub(super) fn new(builder: GraphBuilder, directed: bool) -> Self {
        Self { draft: Draft { builder, directed }, unpaired: HashMap::default() }
    }

    pub(super) fn add(&mut self, ends: [Vertex; 2], cost: Option<f64>, line: usize) -> Parsed<()> {
        let Draft { builder, directed } = &mut self.draft;
        if !*directed {
            let [a, b] = ends.clone().map(|end| builder.vertex(end));
            let bits = cost.map(f64::to_bits);
            if let Some(count) = self.unpaired.get_mut(&(b, a, bits)).filter(|count| **count > 0) {
                *count -= 1;
                return Ok(());
            }
            *self.unpaired.entry((a, b, bits)).or_default() += 1;
        }
        let [from, to] = ends;
        builder.edge(from, to, cost).map_err(|error| InputError::at(line, error))
    }

    pub(super) fn finish(self) -> Draft {
        self.draft
    }
}

/// Holds a file's edges to one direction, where each edge may state its own.
pub(super) fn same_direction(stated: &mut Option<bool>, own: bool) -> Result<(), &'static str> {
    let agrees = *stated.get_or_insert(own) == own;
    agrees.then_some(()).ok_or("a graph cannot mix directed and undirected edges")
}
