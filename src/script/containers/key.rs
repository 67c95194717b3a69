//! A script value that a search can hash, compare and keep by the million.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};

use inline_array::InlineArray;
use rhai::{Array, Dynamic, ImmutableString, Map};

use super::{OrderedMap, Set};
use crate::cow::{float_in, held_array, inside, int_in, peek};
use crate::jit::{Item, Packer, RecordKind, Unpacker, identity};
use crate::script::runtime::{Fallible, MAX_NESTING, Types, fail};

/// The most bytes in a key. An array that holds another many times over can be far larger when packed than it is in memory.
const MAX_BYTES: usize = 1 << 28;

thread_local! {
    static PACKER: RefCell<Packer> = RefCell::default();
}

/// A packed value. Values that Rhai calls equal have equal keys, yet each keeps its own type. A key
/// takes one word, and a block of memory too if it has more than seven bytes.
#[derive(Clone, Debug)]
pub(crate) struct Key(InlineArray);

impl Key {
    /// `role` says what the value is, for a message: "a state".
    pub(crate) fn of(value: &Dynamic, role: &str, types: &impl AsRef<Types>) -> Fallible<Self> {
        Self::lend(value, role, types.as_ref(), Self::from_packed)
    }

    /// Gives the bytes that a value's key would have to `read`, which must not make a key of another value.
    #[inline]
    pub(crate) fn lend<T>(
        value: &Dynamic,
        role: &str,
        types: &Types,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Fallible<T> {
        PACKER.with_borrow_mut(|packer| {
            packer.clear();
            pack(value, 0, packer, role, types)?;
            Ok(read(packer.finish()))
        })
    }

    /// The array of some values.
    pub(crate) fn array<'k>(items: impl ExactSizeIterator<Item = &'k Self>) -> Self {
        let mut packer = Packer::default();
        packer.array(items.len(), |packer| {
            items.for_each(|item| packer.copy(&mut Unpacker::new(item.packed())))
        });
        Self::from_packed(packer.finish())
    }

    #[inline]
    pub(crate) fn from_packed(packed: &[u8]) -> Self {
        Self(packed.into())
    }

    #[inline]
    pub(crate) fn packed(&self) -> &[u8] {
        &self.0
    }

    /// The key's one word: its bytes if they are few, and otherwise their address. Two keys that exist at the same time
    /// and have the same word hold the very same value.
    #[inline(always)]
    #[allow(unsafe_code, reason = "`inline-array` has no way to compare two arrays by address")]
    pub(crate) fn word(&self) -> u64 {
        const { assert!(size_of::<InlineArray>() == 8) };
        // SAFETY: the size is right, and `InlineArray` writes all eight of its bytes.
        unsafe { std::mem::transmute_copy::<InlineArray, u64>(&self.0) }
    }

    /// Whether its word is the same just if its value is. That holds of a few bytes that mark no twins.
    #[inline(always)]
    fn is_one_word(&self) -> bool {
        let packed = self.packed();
        packed.len() < 8 && identity(packed).len() == packed.len()
    }

    pub(crate) fn value(&self, types: &Types) -> Dynamic {
        unpacked(self.packed(), types)
    }
}

pub(crate) fn unpacked(packed: &[u8], types: &Types) -> Dynamic {
    unpack(&mut Unpacker::new(packed), types)
}

impl<V> FromIterator<(Key, V)> for OrderedMap<V> {
    fn from_iter<I: IntoIterator<Item = (Key, V)>>(entries: I) -> Self {
        let mut map = Self::default();
        for (key, value) in entries {
            map.insert(key.packed(), value);
        }
        map
    }
}

impl PartialEq for Key {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.word() == other.word()
            || (!(self.is_one_word() && other.is_one_word())
                && identity(self.packed()) == identity(other.packed()))
    }
}

impl Eq for Key {}

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match identity(self.packed()) {
            _ if self.is_one_word() => hasher.write_u64(self.word()),
            short if short.len() < 8 => hasher.write_u64(Self::from_packed(short).word()),
            long => hasher.write(long),
        }
    }
}

fn pack(
    value: &Dynamic,
    depth: usize,
    packer: &mut Packer,
    role: &str,
    types: &Types,
) -> Fallible<()> {
    if depth > MAX_NESTING {
        return fail(format!("{role} may be nested at most {MAX_NESTING} deep"));
    }
    if packer.len() > MAX_BYTES {
        return fail(format!("{role} may take at most {} MB", MAX_BYTES >> 20));
    }
    let inner = |item: &Dynamic, packer: &mut Packer| match int_in(item) {
        Some(n) => {
            packer.whole(n);
            Ok(())
        }
        None => pack(item, depth + 1, packer, role, types),
    };
    let value = peek(value);
    if let Some(n) = int_in(value) {
        packer.whole(n);
    } else if let Some(array) = inside::<Array>(value) {
        packer
            .array(array.len(), |packer| array.iter().try_for_each(|item| inner(item, packer)))?;
    } else if let Some(text) = inside::<ImmutableString>(value) {
        packer.text(text);
    } else if let Some(map) = inside::<Map>(value) {
        // Rhai keeps a map sorted by key.
        packer.map(map.len(), |packer| {
            map.iter().try_for_each(|(key, item)| {
                packer.key(key);
                inner(item, packer)
            })
        })?;
    } else if let Some(x) = float_in(value).filter(|x| !x.is_nan()) {
        packer.real(x);
    } else if let Ok(truth) = value.as_bool() {
        packer.truth(truth);
    } else if let Ok(c) = value.as_char() {
        packer.character(c);
    } else if value.is_unit() {
        packer.unit();
    } else if let Some(set) = inside::<Set>(value) {
        packer.set(set.read().packed());
    } else if let Some(codec) = types.of(value).and_then(|info| info.key.as_ref()) {
        let (size, words) = (codec.write)(value);
        packer.record(RecordKind { tag: codec.tag, size }, &words);
    } else {
        let advice = types.of(value).and_then(|info| info.state_advice).unwrap_or(
            "make it of numbers, strings, characters, bools, arrays, maps, sets, boards and queens",
        );
        return fail(format!("{role} cannot hold {}\n{advice}", types.describe(value)));
    }
    Ok(())
}

fn unpack(source: &mut Unpacker, types: &Types) -> Dynamic {
    match source.item() {
        Item::Unit => Dynamic::UNIT,
        Item::Bool(truth) => truth.into(),
        Item::Int(n) => n.into(),
        Item::Float(x) => x.into(),
        Item::Char(c) => c.into(),
        Item::Text(text) => text.into(),
        Item::Numbers(numbers) => held_array(numbers.iter().map(Dynamic::from_int).collect()),
        Item::Array(len) => held_array((0..len).map(|_| unpack(source, types)).collect()),
        Item::Map(len) => {
            let mut map = Map::new();
            for _ in 0..len {
                map.insert(source.key().into(), unpack(source, types));
            }
            Dynamic::from_map(map).into_shared()
        }
        Item::Set(len) => {
            let (mut members, packer) = (OrderedMap::with_capacity(len), &mut Packer::default());
            for _ in 0..len {
                packer.clear();
                packer.copy(source);
                members.insert(packer.finish(), ());
            }
            Dynamic::from(Set::new(members)).into_shared()
        }
        Item::Record(kind, words) => {
            let codec = types.codec(kind).expect("it wrote this");
            (codec.read)(kind.size, &words.iter().collect::<Vec<_>>()).into_shared()
        }
    }
}
