//! Tells, in a moment, whether anything that some rules read may have changed.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rhai::{Dynamic, Identifier};

use crate::cow::{copy, is_same, map_in, variable_in};
use crate::script::containers::{Dict, Heap, Queue, Set, Share, contents_of};
use crate::script::runtime::{Session, file_digest};

/// A variable or a container by its address, or one field of a variable that holds a map.
#[derive(PartialEq)]
pub(super) struct Part(*const (), Option<Identifier>);

enum Source {
    /// A captured variable, and a copy of what it held.
    Variable(Dynamic, Dynamic),
    /// The flag that a container raises at its next change.
    Container(Arc<AtomicBool>),
}

#[derive(Default)]
pub(super) struct Watch {
    /// At the prompt, a later entry may define a function anew.
    generation: u64,
    sources: Vec<(*const (), Source)>,
    /// Each with a digest of its bytes.
    files: Vec<(String, String)>,
    /// What the rules change themselves, such as a counter or a memo. No table could keep up with those.
    own: Vec<Part>,
}

fn flag_of(value: &Dynamic) -> Option<Arc<AtomicBool>> {
    (value.read_lock::<Heap>().map(|it| it.watch()))
        .or_else(|| value.read_lock::<Queue>().map(|it| it.watch()))
        .or_else(|| value.read_lock::<Set>().map(|it| it.watch()))
        .or_else(|| value.read_lock::<Dict>().map(|it| it.watch()))
        .or_else(|| value.read_lock::<Share>().map(|it| it.watch()))
}

impl Watch {
    /// Begins anew on these captured variables and containers. It remembers the files, and what is the rules' own.
    pub(super) fn begin(&mut self, sources: Vec<Dynamic>, session: &Session) {
        let watched = |value: Dynamic| match variable_in(&value) {
            Some(cell) => Some((
                cell.as_ptr().cast_const().cast(),
                Source::Variable(value.clone(), copy(&value)),
            )),
            None => Some((contents_of(&value)?.0, Source::Container(flag_of(&value)?))),
        };
        self.generation = session.generation.get();
        self.sources = sources.into_iter().filter_map(watched).collect();
    }

    /// Ends a run of the rules, which has read these files.
    pub(super) fn settle(&mut self, files: Vec<(String, String)>) {
        self.own.extend(self.changes().collect::<Vec<_>>());
        self.files = files;
    }

    /// Those of the variables and the containers.
    pub(super) fn addresses(&self) -> Vec<usize> {
        self.sources.iter().map(|source| source.0.addr()).collect()
    }

    fn have_files_changed(&self) -> bool {
        self.files.iter().any(|(file, digest)| file_digest(Path::new(file)) != *digest)
    }

    pub(super) fn may_have_changed(&self, session: &Session) -> bool {
        self.generation != session.generation.get()
            || self.changes().next().is_some()
            || self.have_files_changed()
    }

    fn changes(&self) -> impl Iterator<Item = Part> {
        let all = self.sources.iter().flat_map(|(address, source)| {
            let fields = match source {
                Source::Container(flag) => Vec::from_iter(flag.load(Relaxed).then_some(None)),
                Source::Variable(variable, before) => changed_fields(&copy(variable), before),
            };
            fields.into_iter().map(|field| Part(*address, field))
        });
        all.filter(|part| !self.own.contains(part))
    }
}

/// `None` stands for the whole value, or for the keys of a map.
fn changed_fields(now: &Dynamic, before: &Dynamic) -> Vec<Option<Identifier>> {
    match (map_in(now), map_in(before)) {
        _ if is_same(now, before) => Vec::new(),
        (Some(now), Some(before)) => {
            let changed = before
                .iter()
                .filter(|(key, old)| !now.get(*key).is_some_and(|it| is_same(it, old)));
            changed
                .map(|field| Some(field.0.clone()))
                .chain((now.len() != before.len()).then_some(None))
                .collect()
        }
        _ => vec![None],
    }
}
