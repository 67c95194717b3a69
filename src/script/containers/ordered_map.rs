//! A hash table from states that remembers the order of their adding.

use foldhash::HashMap;

use crate::script::interface::Key;

/// A removed entry leaves a gap, and the gaps are closed once they outnumber the entries. So every
/// operation takes constant time on average.
#[derive(Clone, Default)]
pub(crate) struct OrderedMap<V> {
    entries: Vec<Option<(Key, V)>>,
    places: HashMap<Key, usize>,
    /// There are only gaps before this place.
    first: usize,
}

impl<V> OrderedMap<V> {
    /// What one entry takes, apart from what its key and its value point to.
    pub(crate) const BYTES_PER_ENTRY: usize = size_of::<(Key, V)>() + size_of::<(Key, usize)>();

    pub(crate) fn len(&self) -> usize {
        self.places.len()
    }

    /// Whether one more entry would make it allocate.
    pub(crate) fn is_full(&self) -> bool {
        self.entries.len() == self.entries.capacity() || self.places.len() == self.places.capacity()
    }

    pub(crate) fn get(&self, key: &Key) -> Option<&V> {
        self.entries[*self.places.get(key)?].as_ref().map(|entry| &entry.1)
    }

    /// Gives the value that was there. Such a key keeps its place, and its form: 1 stays 1 after 1.0.
    pub(crate) fn insert(&mut self, key: Key, value: V) -> Option<V> {
        let place = *self.places.entry(key.clone()).or_insert(self.entries.len());
        match self.entries.get_mut(place) {
            Some(entry) => entry.as_mut().map(|entry| std::mem::replace(&mut entry.1, value)),
            None => {
                self.entries.push(Some((key, value)));
                None
            }
        }
    }

    pub(crate) fn remove(&mut self, key: &Key) -> Option<V> {
        let (_, value) = self.entries[self.places.remove(key)?].take()?;
        self.first += self.entries[self.first..].iter().take_while(|gap| gap.is_none()).count();
        if self.entries.len() > 2 * self.len() + 8 {
            *self = std::mem::take(&mut self.entries).into_iter().flatten().collect();
        }
        Some(value)
    }

    /// In the order of their adding.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Key, &V)> {
        self.entries[self.first..].iter().flatten().map(|(key, value)| (key, value))
    }

    /// The first key from `place` on, which is moved past it. Begin with 0.
    pub(crate) fn next_key(&self, place: &mut usize) -> Option<&Key> {
        let mut rest = self.entries.iter().enumerate().skip(self.first.max(*place));
        let (at, (key, _)) = rest.find_map(|(at, entry)| Some((at, entry.as_ref()?)))?;
        *place = at + 1;
        Some(key)
    }
}

impl<V> FromIterator<(Key, V)> for OrderedMap<V> {
    fn from_iter<I: IntoIterator<Item = (Key, V)>>(entries: I) -> Self {
        let mut map = Self { entries: Vec::new(), places: HashMap::default(), first: 0 };
        for (key, value) in entries {
            map.insert(key, value);
        }
        map
    }
}
