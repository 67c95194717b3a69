//! A hash table from packed values that remembers the order of their adding. It is the set and the dict of both tiers.

use std::hash::{BuildHasher, Hasher};
use std::sync::OnceLock;

use foldhash::fast::{FixedState, FoldHasher};
use hashbrown::HashTable;

use super::packed::{identity, packed_set};
use super::short::Short;

/// A key of at most so many bytes lies in its entry.
const SHORT: usize = 16;
/// So many entries are searched one by one, and have no index.
const MAX_SCANNED: usize = 12;

/// A removed entry leaves a gap, and the gaps are closed once they outnumber the entries. So every
/// operation takes constant time on average.
#[derive(Clone)]
pub(crate) struct OrderedMap<V> {
    entries: Vec<(Head, V)>,
    long_keys: Vec<u8>,
    /// The place of each entry, if there are more than `MAX_SCANNED` of them and their gaps.
    index: HashTable<u32>,
    /// There are only gaps before this place.
    first: usize,
    len: usize,
    /// The `mark` of each key, which tells at once that most keys are not in a small set. If it has shrunk, the marks of
    /// the keys that were removed may be here too.
    marks: u64,
    has_shrunk: bool,
    /// A set that serves as a key is usually looked up several times before it changes.
    packed: OnceLock<Box<[i64]>>,
}

#[derive(Clone, Copy)]
struct Head {
    /// A short key and then zeros, or the place of a long one in `long_keys`.
    bytes: [u8; SHORT],
    /// 0 in a gap.
    len: u32,
    /// Kept so that growing the table, or looking the key up in another, does not read the key.
    hash: u32,
}

/// A key that is ready to be looked up.
#[derive(Clone, Copy)]
pub(crate) struct Probe<'k> {
    head: Head,
    packed: &'k [u8],
}

/// The bytes of a short key as one number.
#[inline(always)]
fn padded(bytes: &[u8]) -> u128 {
    let len = bytes.len();
    if let (Some(&low), Some(&high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let high = u64::from_le_bytes(high).unbounded_shr(8 * (SHORT - len) as u32);
        return u128::from(high) << 64 | u128::from(u64::from_le_bytes(low));
    }
    if let (Some(&low), Some(&high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let (low, high) = (u64::from(u32::from_le_bytes(low)), u64::from(u32::from_le_bytes(high)));
        return (high << (8 * (len - 4)) | low).into();
    }
    let byte = |at: usize| u64::from(bytes[at]) << (8 * at);
    (byte(0) | byte(len / 2) | byte(len - 1)).into()
}

impl<'k> Probe<'k> {
    #[inline(always)]
    pub(crate) fn of(packed: &'k [u8]) -> Self {
        let short = if packed.len() <= SHORT { padded(packed) } else { 0 };
        Self::hashed(packed, short, |hasher| match identity(packed) {
            long if long.len() > SHORT => hasher.write(long),
            same if same.len() == packed.len() => hasher.write_u128(short),
            other => hasher.write_u128(padded(other)),
        })
    }

    /// The same, for a key that is also at hand as a number, as is its identity.
    #[inline(always)]
    pub(super) fn of_short(packed: &'k [u8], short: Short, identity: Short) -> Self {
        Self::hashed(packed, short.bytes, |hasher| hasher.write_u128(identity.bytes))
    }

    #[inline(always)]
    fn hashed(packed: &'k [u8], short: u128, write: impl FnOnce(&mut FoldHasher)) -> Self {
        let state = FixedState::default();
        let mut hasher = state.build_hasher();
        write(&mut hasher);
        let hash = (hasher.finish().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
        Self { head: Head { bytes: short.to_le_bytes(), len: packed.len() as u32, hash }, packed }
    }
}

impl Head {
    #[inline(always)]
    fn mark(&self) -> u64 {
        1 << (self.hash >> 16 & 63)
    }

    /// The index goes by both the lowest and the highest bits.
    #[inline(always)]
    fn spread(&self) -> u64 {
        u64::from(self.hash) << 32 | u64::from(self.hash)
    }
}

impl<V> Default for OrderedMap<V> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl<V> OrderedMap<V> {
    /// What one entry takes, apart from a long key and what its value points to.
    pub(crate) const BYTES_PER_ENTRY: usize = size_of::<(Head, V)>() + 8;

    pub(crate) fn with_capacity(len: usize) -> Self {
        let (entries, index) = (Vec::with_capacity(len), HashTable::new());
        Self {
            entries,
            long_keys: Vec::new(),
            index,
            first: 0,
            len: 0,
            marks: 0,
            has_shrunk: false,
            packed: OnceLock::new(),
        }
    }

    /// Empties it, and keeps its memory.
    #[inline]
    pub(in crate::jit) fn clear(&mut self) {
        self.entries.clear();
        self.long_keys.clear();
        self.index.clear();
        self.packed.take();
        (self.first, self.len, self.marks, self.has_shrunk) = (0, 0, 0, false);
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Whether one more entry would make it allocate.
    pub(crate) fn is_full(&self) -> bool {
        self.entries.len() == self.entries.capacity()
    }

    /// The memory of its keys and its index.
    pub(crate) fn bytes(&self) -> usize {
        self.entries.capacity() * Self::BYTES_PER_ENTRY + self.long_keys.capacity()
    }

    #[inline(always)]
    fn key<'a>(&'a self, head: &'a Head) -> &'a [u8] {
        match head.len as usize {
            len @ ..=SHORT => &head.bytes[..len],
            len => &self.long_keys[u128::from_le_bytes(head.bytes) as usize..][..len],
        }
    }

    #[inline(always)]
    fn is_key(&self, head: &Head, probe: &Probe) -> bool {
        let is_same = || head.len == probe.head.len && head.bytes == probe.head.bytes;
        head.hash == probe.head.hash
            && (head.len as usize <= SHORT && is_same() || self.has_identity(head, probe.packed))
    }

    #[inline(never)]
    fn has_identity(&self, head: &Head, packed: &[u8]) -> bool {
        identity(self.key(head)) == identity(packed)
    }

    #[inline(always)]
    fn place_of(&self, probe: &Probe) -> Option<usize> {
        if self.marks & probe.head.mark() == 0 {
            return None;
        }
        if self.entries.len() <= MAX_SCANNED {
            return self.entries.iter().position(|entry| self.is_key(&entry.0, probe));
        }
        let is_it = |&at: &u32| self.is_key(&self.entries[at as usize].0, probe);
        self.index.find(probe.head.spread(), is_it).map(|&at| at as usize)
    }

    #[inline]
    pub(crate) fn get(&self, packed: &[u8]) -> Option<&V> {
        self.find(Probe::of(packed))
    }

    #[inline(always)]
    pub(crate) fn find(&self, probe: Probe) -> Option<&V> {
        Some(&self.entries[self.place_of(&probe)?].1)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, packed: &[u8]) -> Option<&mut V> {
        let place = self.place_of(&Probe::of(packed))?;
        Some(&mut self.entries[place].1)
    }

    /// The value of a key, which `make` gives if the key is new. An old key keeps its place, and its form: 1 stays 1
    /// after 1.0.
    #[inline]
    pub(crate) fn get_or_insert(&mut self, packed: &[u8], make: impl FnOnce() -> V) -> &mut V {
        self.find_or_insert(Probe::of(packed), make)
    }

    #[inline(always)]
    pub(crate) fn find_or_insert(&mut self, probe: Probe, make: impl FnOnce() -> V) -> &mut V {
        let place = self.place_of(&probe).unwrap_or_else(|| self.append(&probe, make()));
        &mut self.entries[place].1
    }

    /// Gives the value that was there.
    #[inline]
    pub(crate) fn insert(&mut self, packed: &[u8], value: V) -> Option<V> {
        let mut new = Some(value);
        let slot = self.get_or_insert(packed, || new.take().expect("it is called once"));
        new.map(|new| std::mem::replace(slot, new))
    }

    /// Adds an entry whose key is not here yet, and gives its place.
    #[inline(always)]
    fn append(&mut self, &Probe { mut head, packed }: &Probe, value: V) -> usize {
        if packed.len() > SHORT {
            head.bytes = (self.long_keys.len() as u128).to_le_bytes();
            self.long_keys.extend_from_slice(packed);
        }
        let place = self.entries.len();
        self.packed.take();
        self.entries.push((head, value));
        self.len += 1;
        self.marks |= head.mark();
        if place >= MAX_SCANNED {
            self.add_to_index(place);
        }
        place
    }

    fn add_to_index(&mut self, place: usize) {
        let spread = |&at: &u32| self.entries[at as usize].0.spread();
        if place == MAX_SCANNED {
            self.index.reserve(self.entries.capacity(), spread);
        }
        for at in if place == MAX_SCANNED { 0 } else { place }..place + 1 {
            let at = u32::try_from(at).expect("memory ends before that");
            self.index.insert_unique(spread(&at), at, spread);
        }
    }

    /// The set of its keys, as `Packer::set` takes it.
    pub(crate) fn packed(&self) -> &[i64] {
        self.packed.get_or_init(|| packed_set(self.iter().map(|entry| entry.0), self.len))
    }

    /// In the order of their adding.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&[u8], &V)> {
        self.probes().map(|(probe, value)| (probe.packed, value))
    }

    #[inline(always)]
    fn probes(&self) -> impl Iterator<Item = (Probe<'_>, &V)> {
        let present = self.entries[self.first..].iter().filter(|entry| entry.0.len > 0);
        present.map(|(head, value)| (Probe { head: *head, packed: self.key(head) }, value))
    }

    /// The first entry from `place` on, which is moved past it. Begin with 0.
    #[inline]
    pub(crate) fn next(&self, place: &mut usize) -> Option<(&[u8], &V)> {
        let from = self.first.max(*place);
        *place = from + 1 + self.entries.get(from..)?.iter().position(|entry| entry.0.len > 0)?;
        let (head, value) = &self.entries[*place - 1];
        Some((self.key(head), value))
    }

    /// The same keys with other values, unless `value_of` gives `None`.
    pub(crate) fn try_map<W: Default>(
        &self,
        mut value_of: impl FnMut(&[u8], &V) -> Option<W>,
    ) -> Option<OrderedMap<W>> {
        let mut entries = Vec::with_capacity(self.entries.len());
        for (head, value) in &self.entries {
            let new = if head.len > 0 { value_of(self.key(head), value)? } else { W::default() };
            entries.push((*head, new));
        }
        let (long_keys, index) = (self.long_keys.clone(), self.index.clone());
        Some(OrderedMap {
            entries,
            long_keys,
            index,
            first: self.first,
            len: self.len,
            marks: self.marks,
            has_shrunk: self.has_shrunk,
            packed: OnceLock::new(),
        })
    }
}

impl<V: Default> OrderedMap<V> {
    pub(crate) fn remove(&mut self, packed: &[u8]) -> Option<V> {
        let probe = Probe::of(packed);
        let place = self.place_of(&probe)?;
        (self.len, self.has_shrunk) = (self.len - 1, true);
        self.packed.take();
        if self.entries.len() <= MAX_SCANNED && self.long_keys.is_empty() {
            return Some(self.entries.remove(place).1);
        }
        if let Ok(found) = self.index.find_entry(probe.head.spread(), |&at| at as usize == place) {
            found.remove();
        }
        self.entries[place].0.len = 0;
        let value = std::mem::take(&mut self.entries[place].1);
        self.first += self.entries[self.first..].iter().take_while(|gap| gap.0.len == 0).count();
        if self.entries.len() <= MAX_SCANNED || self.entries.len() > 2 * self.len {
            self.close_gaps();
        }
        Some(value)
    }

    fn close_gaps(&mut self) {
        let mut old = std::mem::replace(self, Self::with_capacity(2 * self.len));
        for (head, value) in std::mem::take(&mut old.entries).into_iter().filter(|it| it.0.len > 0)
        {
            self.append(&Probe { head, packed: old.key(&head) }, value);
        }
    }
}

/// The algebra of sets. A result has the order of the first set, and then that of the second. It is put in an empty set,
/// which may have memory already.
impl<V: Copy> OrderedMap<V> {
    #[inline(always)]
    pub(crate) fn is_subset(&self, other: &Self) -> bool {
        (self.marks & !other.marks == 0 || self.has_shrunk) && self.are_all_in(other)
    }

    #[inline(never)]
    fn are_all_in(&self, other: &Self) -> bool {
        self.probes().all(|(member, _)| other.place_of(&member).is_some())
    }

    pub(crate) fn fill_with_union(&mut self, a: &Self, b: &Self) {
        self.entries.reserve(a.entries.len() + b.len.min(MAX_SCANNED));
        self.fill_with_copy(a);
        self.add_all(b);
    }

    #[inline]
    pub(in crate::jit) fn fill_with_copy(&mut self, a: &Self) {
        self.entries.extend_from_slice(&a.entries);
        self.long_keys.extend_from_slice(&a.long_keys);
        if !a.index.is_empty() {
            self.index.clone_from(&a.index);
        }
        (self.first, self.len, self.marks, self.has_shrunk) =
            (a.first, a.len, a.marks, a.has_shrunk);
    }

    pub(crate) fn add_all(&mut self, other: &Self) {
        for (member, &value) in other.probes() {
            if self.place_of(&member).is_none() {
                self.append(&member, value);
            }
        }
    }

    /// Takes the members of `a` that `b` has too, or else those that it lacks.
    #[inline(always)]
    pub(crate) fn fill_with_selection(&mut self, a: &Self, b: &Self, is_common: bool) {
        self.entries.reserve(a.len.min(MAX_SCANNED));
        for (member, &value) in a.probes() {
            if b.place_of(&member).is_some() == is_common {
                self.append(&member, value);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::OrderedMap;
    use crate::jit::Packer;

    #[test]
    fn it_agrees_with_a_list_as_it_fills_and_drains() {
        let (mut map, mut expected, mut random) = (OrderedMap::default(), Vec::new(), 1_u64);
        for turn in 0..40_000 {
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let (number, mut packer) = (random >> 58, Packer::default());
            // The keys have every length up to some that are long, and each has a twin.
            packer.array(2, |packer| {
                packer.text(&"k".repeat(number as usize % 23));
                if random >> 40 & 1 == 0 {
                    packer.whole(number as i64)
                } else {
                    packer.real(number as f64)
                }
            });
            let key = packer.finish();
            let place = expected.iter().position(|it: &(u64, Vec<u8>, i32)| it.0 == number);
            if (random >> 32) % 32 < if turn / 500 % 2 == 0 { 24 } else { 2 } {
                let old = place.map(|at| std::mem::replace(&mut expected[at].2, turn));
                expected.extend(old.is_none().then(|| (number, key.to_vec(), turn)));
                assert_eq!(map.insert(key, turn), old);
            } else {
                assert_eq!(map.remove(key), place.map(|at| expected.remove(at).2));
            }
            assert_eq!(map.len(), expected.len());
            assert!(map.iter().eq(expected.iter().map(|it| (&it.1[..], &it.2))));
        }
    }
}
