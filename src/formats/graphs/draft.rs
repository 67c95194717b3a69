//! A graph as a file gives it, and the vertices that its words name.

use foldhash::HashMap;

use crate::domains::graph::{GraphBuilder, Vertex};
use crate::formats::error::{InputError, Parsed, bail, quote};
use crate::formats::numbers;

/// How many vertices a header may announce beyond those that its edges could touch. Each takes
/// memory though it takes no room in the file.
const MAX_UNTOUCHED: usize = 1_000_000;

/// A graph that positions can still join, and whose direction the user can still override.
pub(super) struct Draft {
    pub(super) builder: GraphBuilder,
    /// `None` if neither the file nor its format says.
    pub(super) directed: Option<bool>,
}

/// A whole number, unless that would lose something of the text, as with `007`.
pub(super) fn vertex(text: &str) -> Vertex {
    let number =
        numbers::whole(text).filter(|_| !numbers::is_padded(text) && !text.starts_with('+'));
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
        bail!(line, "this line announces {count} vertices, far more than {edges} edges can touch");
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
        Self { draft: Draft { builder, directed: Some(directed) }, unpaired: HashMap::default() }
    }

    pub(super) fn add(&mut self, ends: [Vertex; 2], cost: Option<f64>, line: usize) -> Parsed<()> {
        let Draft { builder, directed } = &mut self.draft;
        if *directed == Some(false) {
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

/// Adds a vertex of a format that lists each one once.
pub(super) fn declare(
    builder: &mut GraphBuilder,
    vertex: Vertex,
    at: Option<&[f64]>,
) -> Result<(), String> {
    if builder.has(&vertex) {
        return Err(format!("vertex {vertex} is listed twice"));
    }
    builder.vertex(vertex.clone());
    at.map_or(Ok(()), |at| builder.place_in_space(vertex, at).map_err(|error| error.to_string()))
}

/// The coordinates among the texts that a node gives as its position. Such attributes may also hold
/// something else, as `pos` may hold a part of speech.
pub(super) fn coordinates(texts: &[&str]) -> Result<Option<Vec<f64>>, String> {
    if texts.len() < 2 || !texts[..2].iter().all(|text| numbers::starts_as_number(text)) {
        return Ok(None);
    }
    let real = |text: &&str| {
        numbers::real(text).ok_or_else(|| format!("the coordinate {} is not a number", quote(text)))
    };
    texts.iter().map(real).collect::<Result<_, _>>().map(Some)
}

/// Holds a file's edges to one direction, where each edge may state its own.
pub(super) fn same_direction(
    stated: &mut Option<Option<bool>>,
    own: Option<bool>,
) -> Result<(), &'static str> {
    let agrees = stated.get_or_insert(own).unwrap_or(false) == own.unwrap_or(false);
    agrees.then_some(()).ok_or("a graph cannot mix directed and undirected edges")
}
