//! The one description of every script function, from which help, completion, errors, the
//! reference and the editor's definitions are made.

use std::any::{Any, TypeId};
use std::fmt;

use super::values::Types;

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub(crate) name: &'static str,
    /// In a user's words.
    pub(crate) kind: &'static str,
    pub(crate) optional: bool,
    /// The type by which Rhai picks among overloads.
    pub(crate) dispatch: TypeId,
}

impl Parameter {
    /// The kind of the map of options that may end a call.
    pub(crate) const OPTIONS: &'static str = "options";
}

#[derive(Clone, Debug)]
pub(crate) struct Description {
    pub(crate) name: &'static str,
    pub(crate) topic: &'static str,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) returns: &'static str,
    /// The keys that its map of options may have.
    pub(crate) options: Vec<&'static str>,
    /// The algorithm that it runs, if it is a search. The type is one of those in `solving`.
    pub(crate) method: Option<&'static dyn Any>,
    /// The doc comment: what it does, then a fenced example.
    pub(crate) doc: &'static str,
}

/// Prints as the signature.
impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameter = |p: &Parameter| {
            let mark = if p.optional { "?" } else { "" };
            let says_it_all = p.name == p.kind || matches!(p.kind, "any" | Parameter::OPTIONS);
            let kind = if says_it_all { String::new() } else { format!(": {}", p.kind) };
            format!("{}{mark}{kind}", p.name)
        };
        let parameters: Vec<String> = self.parameters.iter().map(parameter).collect();
        write!(f, "{}({})", self.name, parameters.join(", "))?;
        if matches!(self.returns, "()" | "any") {
            Ok(())
        } else {
            write!(f, " -> {}", self.returns)
        }
    }
}

/// Rhai's own functions, to which the catalog only adds forms.
const EXTENDED: [&str; 10] =
    ["filter", "get", "map", "max", "min", "pop", "push", "remove", "round", "set"];

/// Functions whose names are just as likely to be those of a user's variables.
const EVERYDAY_WORDS: [&str; 16] = [
    "add",
    "copy",
    "count",
    "dict",
    "distances",
    "filled",
    "heap",
    "is_goal",
    "join",
    "peek",
    "queue",
    "result",
    "reversed",
    "sorted",
    "sum",
    "swap",
];

#[derive(Default)]
pub(crate) struct Catalog {
    pub(crate) functions: Vec<Description>,
    pub(crate) types: Types,
}

impl Catalog {
    /// More than one if the name serves several types.
    pub(crate) fn overloads<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Description> {
        self.functions.iter().filter(move |function| function.name == name)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.overloads(name).next().is_some()
    }

    /// Whether a function is heurpad's alone, with no form that is Rhai's.
    pub(crate) fn owns(&self, name: &str) -> bool {
        self.has(name) && !EXTENDED.contains(&name)
    }

    pub(crate) fn is_everyday_word(name: &str) -> bool {
        EVERYDAY_WORDS.contains(&name)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.functions.iter().map(|function| function.name)
    }
}
