//! A hash table from states that remembers the order of their adding.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry as Found;

use super::key::Key;
use crate::jit::identity;

/// A removed entry leaves a gap, and the gaps are closed once they outnumber the entries. So every
/// operation takes constant time on average.
#[derive(Clone)]
pub(crate) struct OrderedMap<V> {
    entries: Vec<Option<Entry<V>>>,
    /// The index of each entry.
    indexes: HashTable<u32>,
    /// There are only gaps before this index.
    first: usize,
}

#[derive(Clone)]
struct Entry<V> {
    key: Key,
    /// Kept so that growing the table, or looking the key up in another, does not read the key.
    hash: u32,
    value: V,
}

#[inline]
fn hash_of(packed: &[u8]) -> u32 {
    let mut hasher = FixedState::default().build_hasher();
    hasher.write(identity(packed));
    (hasher.finish() >> 16) as u32
}

/// The table goes by both the lowest and the highest bits.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline]
fn is_at<V>(entries: &[Option<Entry<V>>], index: u32, hash: u32, packed: &[u8]) -> bool {
    let entry = entries[index as usize].as_ref();
    entry.is_some_and(|it| it.hash == hash && identity(it.key.packed()) == identity(packed))
}

impl<V> Default for OrderedMap<V> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl<V> OrderedMap<V> {
    /// What one entry takes, apart from what its key and its value point to.
    pub(crate) const BYTES_PER_ENTRY: usize = size_of::<Option<Entry<V>>>() + 8;

    pub(crate) fn with_capacity(len: usize) -> Self {
        Self { entries: Vec::with_capacity(len), indexes: HashTable::with_capacity(len), first: 0 }
    }

    pub(crate) fn len(&self) -> usize {
        self.indexes.len()
    }

    /// Whether one more entry would make it allocate.
    pub(crate) fn is_full(&self) -> bool {
        self.entries.len() == self.entries.capacity()
    }

    #[inline]
    fn index_of(&self, hash: u32, packed: &[u8]) -> Option<usize> {
        let found = self.indexes.find(spread(hash), |&at| is_at(&self.entries, at, hash, packed));
        found.map(|&index| index as usize)
    }

    /// The value for a key with these bytes.
    #[inline]
    pub(crate) fn get(&self, packed: &[u8]) -> Option<&V> {
        self.entries[self.index_of(hash_of(packed), packed)?].as_ref().map(|entry| &entry.value)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, packed: &[u8]) -> Option<&mut V> {
        let index = self.index_of(hash_of(packed), packed)?;
        self.entries[index].as_mut().map(|entry| &mut entry.value)
    }

    /// Gives the value that was there. Such a key keeps its place, and its form: 1 stays 1 after 1.0.
    #[inline]
    pub(crate) fn insert_packed(&mut self, packed: &[u8], value: V) -> Option<V> {
        let (hash, entries) = (hash_of(packed), &self.entries);
        let rehash = |&at: &u32| entries[at as usize].as_ref().map_or(0, |it| spread(it.hash));
        match self.indexes.entry(spread(hash), |&at| is_at(entries, at, hash, packed), rehash) {
            Found::Occupied(found) => {
                let entry = self.entries[*found.get() as usize].as_mut();
                entry.map(|entry| std::mem::replace(&mut entry.value, value))
            }
            Found::Vacant(room) => {
                room.insert(u32::try_from(entries.len()).expect("memory ends before that"));
                self.entries.push(Some(Entry { key: Key::from_packed(packed), hash, value }));
                None
            }
        }
    }

    /// Adds an entry whose key is not here yet.
    fn append(&mut self, entry: Entry<V>) {
        let entries = &self.entries;
        let rehash = |&at: &u32| entries[at as usize].as_ref().map_or(0, |it| spread(it.hash));
        self.indexes.insert_unique(spread(entry.hash), entries.len() as u32, rehash);
        self.entries.push(Some(entry));
    }

    pub(crate) fn remove(&mut self, packed: &[u8]) -> Option<V> {
        let hash = hash_of(packed);
        let found =
            self.indexes.find_entry(spread(hash), |&at| is_at(&self.entries, at, hash, packed));
        let removed = self.entries[found.ok()?.remove().0 as usize].take()?;
        self.first += self.entries[self.first..].iter().take_while(|gap| gap.is_none()).count();
        if self.entries.len() > 2 * self.len() + 8 {
            let old = std::mem::replace(self, Self::with_capacity(2 * self.len()));
            old.entries.into_iter().flatten().for_each(|entry| self.append(entry));
        }
        Some(removed.value)
    }

    /// In the order of their adding.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Key, &V)> {
        self.present().map(|entry| (&entry.key, &entry.value))
    }

    fn present(&self) -> impl Iterator<Item = &Entry<V>> {
        self.entries[self.first..].iter().flatten()
    }

    /// The first key from `index` on, which is moved past it. Begin with 0.
    pub(crate) fn next_key(&self, index: &mut usize) -> Option<&Key> {
        let mut rest = self.entries.iter().enumerate().skip(self.first.max(*index));
        let (at, entry) = rest.find_map(|(at, entry)| Some((at, entry.as_ref()?)))?;
        *index = at + 1;
        Some(&entry.key)
    }
}

/// The algebra of sets. A result has the order of the first set, and then that of the second.
impl OrderedMap<()> {
    fn has(&self, member: &Entry<()>) -> bool {
        self.index_of(member.hash, member.key.packed()).is_some()
    }

    pub(crate) fn is_subset(&self, other: &Self) -> bool {
        self.len() <= other.len() && self.present().all(|member| other.has(member))
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        let mut all = self.clone();
        all.add_all(other);
        all
    }

    pub(crate) fn add_all(&mut self, other: &Self) {
        for member in other.present() {
            if !self.has(member) {
                self.append(member.clone());
            }
        }
    }

    /// The members that the other set has too, or else those that it lacks.
    pub(crate) fn selected(&self, other: &Self, is_common: bool) -> Self {
        let mut kept = Self::default();
        self.present()
            .filter(|it| other.has(it) == is_common)
            .for_each(|it| kept.append(it.clone()));
        kept
    }
}

impl<V> FromIterator<(Key, V)> for OrderedMap<V> {
    fn from_iter<I: IntoIterator<Item = (Key, V)>>(entries: I) -> Self {
        let mut map = Self::default();
        for (key, value) in entries {
            map.insert_packed(key.packed(), value);
        }
        map
    }
}
