//! What a session remembers of the code that it has been given.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::rc::Rc;

use foldhash::HashMap;
use rhai::{Dynamic, ImmutableString, Map, Module, Position, ScriptFuncDef};

use super::sources::Source;
use crate::cow::hold;

/// What `global::NAME` gives, once the constant has been declared.
pub(crate) type Constant = Rc<RefCell<Option<Dynamic>>>;

/// What one imported file has declared, or the main script with all the entries at the prompt.
#[derive(Default)]
pub(crate) struct Namespace {
    /// Those of each name, in the order of their numbers of parameters.
    functions: RefCell<HashMap<ImmutableString, Vec<Rc<ScriptFuncDef>>>>,
    constants: RefCell<HashMap<ImmutableString, Constant>>,
    /// Those in force, the latest last.
    pub(crate) imports: RefCell<Vec<(ImmutableString, Rc<Imported>)>>,
    /// The built-ins' names that have been given to closures.
    pub(crate) closure_names: RefCell<BTreeSet<String>>,
}

impl Namespace {
    /// Adds a function, in place of one with the same name, number of parameters and type of `this`.
    pub(crate) fn define(&self, new: &Rc<ScriptFuncDef>) {
        let mut functions = self.functions.borrow_mut();
        let named = functions.entry(new.name.clone()).or_default();
        named
            .retain(|old| (old.params.len(), &old.this_type) != (new.params.len(), &new.this_type));
        named.push(Rc::clone(new));
        named.sort_by_key(|function| (function.params.len(), function.this_type.clone()));
    }

    pub(crate) fn overloads(&self, name: &str) -> Vec<Rc<ScriptFuncDef>> {
        self.functions.borrow().get(name).cloned().unwrap_or_default()
    }

    /// A function, other than a method for one type such as `fn int.twice()`.
    pub(crate) fn function(&self, name: &str, arity: usize) -> Option<Rc<ScriptFuncDef>> {
        let is_it = |it: &&Rc<ScriptFuncDef>| it.params.len() == arity && it.this_type.is_none();
        self.functions.borrow().get(name)?.iter().find(is_it).cloned()
    }

    pub(crate) fn defines(&self, name: &str) -> bool {
        self.functions.borrow().contains_key(name)
    }

    /// Those that the user has named, in the order of their names.
    pub(crate) fn named_functions(&self) -> Vec<Rc<ScriptFuncDef>> {
        let functions = self.functions.borrow();
        let named = functions.iter().filter(|(name, _)| !name.contains('$'));
        let mut all: Vec<_> = named.flat_map(|(_, overloads)| overloads).cloned().collect();
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all
    }

    pub(crate) fn constant(&self, name: &str) -> Constant {
        Rc::clone(self.constants.borrow_mut().entry(name.into()).or_default())
    }

    pub(crate) fn constants(&self) -> Map {
        let declared = |(name, value): (&ImmutableString, &Constant)| {
            Some((name.as_str().into(), value.borrow().clone()?))
        };
        self.constants.borrow().iter().filter_map(declared).collect()
    }

    pub(super) fn forget_values(&self) {
        self.constants.take().values().for_each(|constant| drop(constant.take()));
        self.imports.take();
    }

    pub(crate) fn import(&self, name: &str) -> Option<Rc<Imported>> {
        self.imports.borrow().iter().rfind(|import| import.0 == name).map(|it| Rc::clone(&it.1))
    }
}

/// A file that a script imported.
pub(crate) struct Imported {
    /// Its place among the session's files, which its function values carry: see [`own_name`].
    pub(crate) number: usize,
    /// The file that was the first to import it; `None` for the main script.
    pub(crate) importer: Option<usize>,
    pub(crate) source: Rc<Source>,
    pub(crate) path: PathBuf,
    /// The entry at the prompt that loaded it. A later one loads it again, since it may have been edited.
    pub(crate) generation: u64,
    /// All its functions, by which the compiler knows the file.
    pub(crate) functions: Rc<Module>,
    pub(crate) names: Namespace,
    /// It is set once the file has run to its end.
    pub(crate) exports: OnceCell<Map>,
}

const OWN: &str = "__file";

/// The name in a function value that was made in the file with this number, so that it means the same anywhere.
pub(crate) fn own_name(name: &str, file: usize) -> String {
    format!("{name}{OWN}{file}")
}

/// The inverse of [`own_name`].
pub(crate) fn split_own_name(name: &str) -> Option<(&str, usize)> {
    // Most names end in a letter, and need no search.
    let rest = name.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((rest.strip_suffix(OWN)?, name[rest.len()..].parse().ok()?))
}

/// An array that a property gave, with the value that it belongs to.
struct Remembered {
    key: (*const (), &'static str),
    /// Keeps the address in the key from being used again.
    _owner: Dynamic,
    array: Dynamic,
}

#[derive(Default)]
pub(crate) struct Code {
    pub(crate) main: Namespace,
    /// Changes whenever an import begins or ends.
    pub(crate) imports_version: Cell<u64>,
    /// Whether any source so far may make a heap, a queue, a set, a dict or a shared value.
    pub(crate) has_containers: Cell<bool>,
    /// The notes that are due if a write turns out to be to a copy, by the position of the variable that is written to.
    pub(crate) lost_writes: RefCell<HashMap<Position, String>>,
    /// For the hash of each case of a `switch`, that of the value of another type which `==` calls equal to it.
    pub(crate) twin_cases: RefCell<HashMap<u64, u64>>,
    /// The latest last.
    arrays: RefCell<Vec<Remembered>>,
}

impl Code {
    /// The properties whose arrays are made on demand, and can be long.
    pub(crate) const LONG_PROPERTIES: [&'static str; 8] = [
        "path",
        "moves",
        "edges",
        "vertices",
        "obstacles",
        "solutions",
        "variables",
        "constraints",
    ];

    const MAX_ARRAYS: usize = 8;

    /// The array in a property of `owner`, which is known by its address and never changes. A loop can thus index it
    /// without having it made each time.
    pub(crate) fn remembered(
        &self,
        owner: &Dynamic,
        key: (*const (), &'static str),
        make: impl FnOnce() -> Dynamic,
    ) -> Dynamic {
        let known = self.arrays.borrow().iter().position(|it| it.key == key);
        let entry = match known {
            Some(index) => self.arrays.borrow_mut().remove(index),
            None => Remembered { key, _owner: owner.clone(), array: hold(make()) },
        };
        let (array, mut arrays) = (entry.array.clone(), self.arrays.borrow_mut());
        if arrays.len() == Self::MAX_ARRAYS {
            arrays.remove(0);
        }
        arrays.push(entry);
        array
    }

    pub(crate) fn forget_arrays(&self) {
        self.arrays.take();
    }
}
