//! A copy of some script values as they are at one moment, with the contents of their containers.

use std::rc::Rc;

use foldhash::HashMap;
use rhai::{Dynamic, FnPtr, Identifier, ImmutableString};

use super::packed::RecordKind;
use crate::jit::digest::Fingerprint;
use crate::jit::host::Host;
use crate::jit::values::{ContainerKind, View};

const SAMPLE: usize = 2000;
const MAX_DEPTH: usize = 980;

/// A value that shares nothing with the script. An array or a map that has several holders there has them here too.
#[derive(Clone)]
pub(in crate::jit) enum Datum {
    Unit,
    Bool(bool),
    Int(i64),
    Float(f64),
    Char(char),
    Text(ImmutableString),
    Blob(Rc<[u8]>),
    Array(Rc<[Datum]>),
    /// Sorted by key.
    Map(Rc<[(Identifier, Datum)]>),
    Step(Rc<[Datum]>),
    Record(RecordKind, Rc<[i64]>),
    /// An index into the snapshot's `functions`.
    Function(usize),
    /// An index into its `containers`.
    Container(usize),
    Foreign(Rc<Foreign>),
}

impl Datum {
    /// The address of an array or a map that has several holders.
    pub(in crate::jit) fn shared_address(&self) -> Option<usize> {
        match self {
            Self::Array(items) if Rc::strong_count(items) > 1 => Some(Rc::as_ptr(items).addr()),
            Self::Map(fields) if Rc::strong_count(fields) > 1 => Some(Rc::as_ptr(fields).addr()),
            _ => None,
        }
    }
}

/// The words in which compiled code holds a blob.
pub(in crate::jit) fn words_of_bytes(bytes: &[u8]) -> impl Iterator<Item = i64> {
    bytes
        .chunks(8)
        .map(|chunk| chunk.iter().rev().fold(0, |word, &byte| word << 8 | i64::from(byte)))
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
pub(in crate::jit) struct Snapshot {
    pub(in crate::jit) values: Vec<Datum>,
    pub(in crate::jit) containers: Vec<CopiedContainer>,
    /// A function is not copied, so each has a fingerprint of what it had captured, and the value that holds it.
    pub(in crate::jit) functions: Vec<(FnPtr, Fingerprint, Dynamic)>,
    /// For each of the values, its address if it is a captured variable.
    pub(in crate::jit) variables: Vec<Option<usize>>,
    by_address: HashMap<usize, usize>,
    /// The copies of the values that have several holders, each with its height. The originals keep their addresses in use.
    shared: HashMap<usize, (Datum, usize, Dynamic)>,
    deepest: usize,
    /// If it is only a sample of each container: the entries that have been left out.
    pub(in crate::jit) left_out: Option<usize>,
    obstacle: Option<String>,
    size: usize,
    limit: usize,
}

impl Snapshot {
    /// An empty snapshot, which will copy at most `limit` numbers, arrays and other parts.
    pub(in crate::jit) fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    /// The same, for values among which are these captured variables. `None` if one of them comes twice.
    pub(in crate::jit) fn with_variables(
        limit: usize,
        variables: Vec<Option<usize>>,
    ) -> Option<Self> {
        let is_repeated = |index: usize| {
            variables[index].is_some() && variables[..index].contains(&variables[index])
        };
        (!(0..variables.len()).any(is_repeated)).then(|| Self { variables, ..Self::new(limit) })
    }

    pub(in crate::jit) fn limit(&self) -> usize {
        self.limit
    }

    /// Why a value could not be added, unless it was too large.
    pub(in crate::jit) fn obstacle(self) -> Option<String> {
        self.obstacle
    }

    /// How many parts it has copied.
    pub(in crate::jit) fn size(&self) -> usize {
        self.size
    }

    /// `None` if the value is too large, or holds something that compiled code cannot.
    pub(in crate::jit) fn add(&mut self, value: &Dynamic, host: &dyn Host) -> Option<()> {
        let datum = self.copy(value, 0, host)?;
        self.values.push(datum);
        Some(())
    }

    fn spend(&mut self, parts: usize) -> Option<()> {
        self.size = Some(self.size + parts).filter(|&size| size <= self.limit)?;
        Some(())
    }

    #[inline]
    fn copy(&mut self, value: &Dynamic, depth: usize, host: &dyn Host) -> Option<Datum> {
        self.copy_in(value, value, depth, host)
    }

    /// `holder` is the value, or the shared cell that it is in.
    fn copy_in(
        &mut self,
        value: &Dynamic,
        holder: &Dynamic,
        depth: usize,
        host: &dyn Host,
    ) -> Option<Datum> {
        self.deepest = self.deepest.max(depth);
        if value.is_shared() {
            return self.copy_held(value, depth, host);
        }
        if depth > MAX_DEPTH || value.tag() != 0 {
            return self.refuse(if depth > MAX_DEPTH {
                "is nested too deeply"
            } else {
                "has a tag"
            });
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
        } else if let Ok(bytes) = value.as_blob_ref() {
            self.spend(bytes.len() / 32)?;
            Datum::Blob(bytes[..].into())
        } else if let Ok(map) = value.as_map_ref() {
            self.spend(3 * map.len())?;
            let field = |(key, item): (&Identifier, _)| {
                Some((key.clone(), self.copy(item, depth + 1, host)?))
            };
            Datum::Map(map.iter().map(field).collect::<Option<Vec<_>>>()?.into())
        } else if let Some(view) = host.values()?.view(value) {
            self.copy_view(value, view, depth, host)?
        } else if let Some(function) = value.read_lock::<FnPtr>() {
            self.copy_function(&function, holder, host)?
        } else {
            let name = host.values()?.type_name(value);
            return self.refuse(&format!("is of type {name}"));
        })
    }

    fn refuse<T>(&mut self, trait_: &str) -> Option<T> {
        self.obstacle = Some(format!("it works on a value that {trait_}"));
        None
    }

    fn copy_held(&mut self, value: &Dynamic, depth: usize, host: &dyn Host) -> Option<Datum> {
        let inner = value.read_lock::<Dynamic>()?;
        let address = std::ptr::from_ref::<Dynamic>(&inner).addr();
        if inner.is_shared()
            || !(inner.is_array() || inner.is_map())
            || !host.values()?.has_other_holders(value)
        {
            return self.copy_in(&inner, value, depth, host);
        }
        if let Some((datum, height, _)) = self.shared.get(&address) {
            self.deepest = self.deepest.max(depth + height);
            return if depth + height > MAX_DEPTH {
                self.refuse("is nested too deeply")
            } else {
                Some(datum.clone())
            };
        }
        let outer = std::mem::replace(&mut self.deepest, depth);
        let datum = self.copy(&inner, depth, host)?;
        self.shared.insert(address, (datum.clone(), self.deepest - depth, value.clone()));
        self.deepest = self.deepest.max(outer);
        Some(datum)
    }

    fn copy_function(
        &mut self,
        function: &FnPtr,
        holder: &Dynamic,
        host: &dyn Host,
    ) -> Option<Datum> {
        let Some(print) = Fingerprint::of([holder], self.limit - self.size, &self.variables, host)
        else {
            return self.refuse("is a closure which captures itself, or a great deal");
        };
        self.spend(4 + print.size)?;
        self.functions.push((function.clone(), print, holder.clone()));
        Some(Datum::Function(self.functions.len() - 1))
    }

    fn copy_all(
        &mut self,
        items: &[Dynamic],
        depth: usize,
        host: &dyn Host,
    ) -> Option<Rc<[Datum]>> {
        self.spend(2 + items.len())?;
        let mut copies = Vec::with_capacity(items.len());
        for item in items {
            copies.push(self.copy(item, depth + 1, host)?);
        }
        Some(copies.into())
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
                self.spend(words.len()).map(|()| Datum::Record(kind, words.into()))?
            }
            View::Step(parts) => Datum::Step(self.copy_all(&parts, depth, host)?),
            View::Foreign(name, parts) => {
                let part = |(name, part): &(&'static str, Dynamic)| {
                    Some((*name, self.copy(part, depth + 1, host)?))
                };
                let parts = parts.iter().map(part).collect::<Option<_>>()?;
                Datum::Foreign(Rc::new(Foreign { value: value.clone(), name, parts }))
            }
            View::Container { address, .. } if let Some(&known) = self.by_address.get(&address) => {
                Datum::Container(known)
            }
            View::Container { kind, address, len } => {
                let taken = if self.left_out.is_some() { len.min(SAMPLE) } else { len };
                self.left_out = self.left_out.map(|before| before + len - taken);
                self.spend(8 * taken)?;
                let (index, original) = (self.containers.len(), value.clone());
                self.by_address.insert(address, index);
                self.containers.push(CopiedContainer {
                    original,
                    address,
                    kind,
                    entries: Vec::new(),
                });
                for [key, item] in host.values()?.entries(value, taken) {
                    let entry =
                        [self.copy(&key, depth + 1, host)?, self.copy(&item, depth + 1, host)?];
                    self.containers[index].entries.push(entry);
                }
                Datum::Container(index)
            }
        })
    }
}
