//! What Rhai's own methods do to the value that they are called on.

/// They only look at a part of it, and call no function of the user's.
pub(super) const LOOKING: [&str; 6] = ["len", "is_empty", "contains", "get", "keys", "values"];

/// They call a function on its items, and leave it as it is.
pub(super) const VISITING: [&str; 12] = [
    "map",
    "filter",
    "some",
    "all",
    "find",
    "find_map",
    "index_of",
    "reduce",
    "reduce_rev",
    "zip",
    "order",
    "order_by",
];

/// They change it, and give `()`.
pub(super) const CHANGING: [&str; 23] = [
    "push",
    "append",
    "insert",
    "set",
    "pad",
    "clear",
    "truncate",
    "chop",
    "reverse",
    "swap",
    "splice",
    "sort",
    "sort_by",
    "sort_desc",
    "dedup",
    "for_each",
    "mixin",
    "fill_with",
    "trim",
    "replace",
    "crop",
    "make_upper",
    "make_lower",
];

/// They take something out of it, and give that.
pub(super) const TAKING: [&str; 6] = ["pop", "shift", "remove", "drain", "retain", "split"];

/// Those of `CHANGING` that keep their arguments in it.
pub(super) const STORING: [&str; 8] =
    ["push", "append", "insert", "set", "pad", "splice", "mixin", "fill_with"];

pub(super) fn changes(method: &str) -> bool {
    CHANGING.contains(&method) || TAKING.contains(&method)
}
