//! What the built-in functions do to their first argument, for the lints, the evaluator and the compiler.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    /// It reads the value, and calls no function of the user's.
    Looks,
    /// It calls a function on the items, and leaves the value as it is.
    Visits,
    /// It changes the value, and gives `()`.
    Changes,
    /// It takes something out of the value, and gives that.
    Takes,
}

/// The effect of a built-in that is given `arity` arguments, the first among them. It is `None` for those that this table
/// does not list, none of which changes an argument.
pub(crate) fn effect(name: &str, arity: usize) -> Option<Effect> {
    Some(match (name, arity) {
        ("len" | "is_empty" | "keys" | "values" | "abs", 1)
        | ("contains" | "min" | "max", 2)
        | ("get" | "range", 2 | 3) => Effect::Looks,
        ("map" | "filter" | "some" | "all" | "order" | "order_by", 2)
        | ("find" | "find_map" | "index_of" | "reduce" | "reduce_rev", 2 | 3)
        | ("zip", 3) => Effect::Visits,
        ("clear" | "reverse" | "sort_desc" | "trim" | "make_upper" | "make_lower", 1)
        | ("sort" | "dedup", 1 | 2)
        | ("append" | "truncate" | "chop" | "sort_by" | "for_each" | "mixin" | "fill_with", 2)
        | ("push" | "crop", 2 | 3)
        | ("insert" | "set" | "pad" | "swap" | "replace", 3)
        | ("splice", 3 | 4) => Effect::Changes,
        ("pop", 1 | 2) | ("shift", 1) | ("remove", 2) | ("drain" | "retain", 2 | 3) => {
            Effect::Takes
        }
        _ => return None,
    })
}
