//! A copy of some script values as they are at one moment, with the contents of their containers.

use foldhash::HashMap;
use rhai::{Dynamic, FnPtr, Identifier, ImmutableString};

use super::packed::RecordKind;
use crate::jit::digest::Fingerprint;
use crate::jit::host::Host;
use crate::jit::values::{ContainerKind, View};

const MAX_DEPTH: usize = 24;

/// A value that shares nothing with the script.
pub(in crate::jit) enum Datum {
    Unit,
    Bool(bool),
    Int(i64),
    Float(f64),
    Char(char),
    Text(ImmutableString),
    Array(Vec<Datum>),
    /// Sorted by key.
    Map(Vec<(Identifier, Datum)>),
    Step(Vec<Datum>),
    Record(RecordKind, Vec<i64>),
    /// An index into the snapshot's `functions`.
    Function(usize),
    /// An index into its `containers`.
    Container(usize),
    Foreign(Box<Foreign>),
}

pub(in crate::jit) struct Foreign {
    pub(in crate::jit) value: Dynamic,
    pub(in crate::jit) name: &'static str,
    pub(in crate::jit) parts: Vec<(&'static str, Datum)>,
}

pub(in crate::jit) struct CopiedContainer {
    pub(in crate::jit) original: Dynamic,
    pub(in crate::jit) address: usize,
    pub(in crate::jit) kind: ContainerKind,
    pub(in crate::jit) entries: Vec<[Datum; 2]>,
}

#[derive(Default)]
pub(crate) struct Snapshot {
    pub(in crate::jit) values: Vec<Datum>,
    pub(in crate::jit) containers: Vec<CopiedContainer>,
    /// A function is not copied, so each has a fingerprint of what it had captured.
    pub(in crate::jit) functions: Vec<(FnPtr, Fingerprint)>,
    by_address: HashMap<usize, usize>,
    size: usize,
    limit: usize,
}

impl Snapshot {
    /// An empty snapshot, which will copy at most `limit` numbers, arrays and other parts.
    pub(crate) fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    /// How many parts it has copied.
    pub(crate) fn size(&self) -> usize {
        self.size
    }

    /// `None` if the value is too large, or holds something that compiled code cannot.
    pub(crate) fn add(&mut self, value: &Dynamic, host: &dyn Host) -> Option<()> {
        let datum = self.copy(&*value.read_lock::<Dynamic>()?, 0, host)?;
        self.values.push(datum);
        Some(())
    }

    /// Whether what its functions have captured is still as it was.
    pub(in crate::jit) fn is_current(&self, host: &dyn Host) -> bool {
        self.functions.iter().all(|(function, before)| {
            before.is_lasting
                && Fingerprint::of_function(function, self.limit, host) == Some(*before)
        })
    }

    fn spend(&mut self, parts: usize) -> Option<()> {
        self.size = Some(self.size + parts).filter(|&size| size <= self.limit)?;
        Some(())
    }

    fn copy(&mut self, value: &Dynamic, depth: usize, host: &dyn Host) -> Option<Datum> {
        if depth > MAX_DEPTH || value.is_shared() || value.tag() != 0 {
            return None;
        }
        Some(if let Ok(n) = value.as_int() {
            Datum::Int(n)
        } else if let Ok(items) = value.as_array_ref() {
            Datum::Array(self.copy_all(&items, depth, host)?)
        } else if let Ok(x) = value.as_float() {
            Datum::Float(x)
        } else if let Ok(truth) = value.as_bool() {
            Datum::Bool(truth)
        } else if let Ok(c) = value.as_char() {
            Datum::Char(c)
        } else if value.is_unit() {
            Datum::Unit
        } else if let Ok(text) = value.as_immutable_string_ref() {
            self.spend(text.len() / 4)?;
            Datum::Text(text.clone())
        } else if let Ok(map) = value.as_map_ref() {
            self.spend(3 * map.len())?;
            let field = |(key, item): (&Identifier, _)| {
                Some((key.clone(), self.copy(item, depth + 1, host)?))
            };
            Datum::Map(map.iter().map(field).collect::<Option<_>>()?)
        } else if let Some(view) = host.values()?.view(value) {
            self.copy_view(value, view, depth, host)?
        } else {
            let function = value.read_lock::<FnPtr>()?.clone();
            let print = Fingerprint::of_function(&function, self.limit - self.size, host)?;
            self.spend(4 + print.size)?;
            self.functions.push((function, print));
            Datum::Function(self.functions.len() - 1)
        })
    }

    fn copy_all(&mut self, items: &[Dynamic], depth: usize, host: &dyn Host) -> Option<Vec<Datum>> {
        self.spend(2 + items.len())?;
        let mut copies = Vec::with_capacity(items.len());
        for item in items {
            copies.push(self.copy(item, depth + 1, host)?);
        }
        Some(copies)
    }

    fn copy_view(
        &mut self,
        value: &Dynamic,
        view: View,
        depth: usize,
        host: &dyn Host,
    ) -> Option<Datum> {
        self.spend(4)?;
        Some(match view {
            View::Record(kind, words) => {
                self.spend(words.len()).map(|()| Datum::Record(kind, words))?
            }
            View::Step(parts) => Datum::Step(self.copy_all(&parts, depth, host)?),
            View::Foreign(name, parts) => {
                let part = |(name, part): &(&'static str, Dynamic)| {
                    Some((*name, self.copy(part, depth + 1, host)?))
                };
                let parts = parts.iter().map(part).collect::<Option<_>>()?;
                Datum::Foreign(Box::new(Foreign { value: value.clone(), name, parts }))
            }
            View::Container { address, .. } if let Some(&known) = self.by_address.get(&address) => {
                Datum::Container(known)
            }
            View::Container { kind, address, len } => {
                self.spend(8 * len)?;
                let (index, original) = (self.containers.len(), value.clone());
                self.by_address.insert(address, index);
                self.containers.push(CopiedContainer {
                    original,
                    address,
                    kind,
                    entries: Vec::new(),
                });
                for [key, item] in host.values()?.entries(value) {
                    let entry =
                        [self.copy(&key, depth + 1, host)?, self.copy(&item, depth + 1, host)?];
                    self.containers[index].entries.push(entry);
                }
                Datum::Container(index)
            }
        })
    }
}
