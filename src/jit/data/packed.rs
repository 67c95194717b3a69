//! A value as a few bytes, which a search can hash, compare and keep by the million.
//!
//! Each value is a tag and then its contents. Counts are written seven bits to a byte, the lowest
//! first. An array of whole numbers has no tag for each item, and is packed as `numbers` says.
//!
//! Values that Rhai calls equal have the same *identity*: 1 and 1.0, `'a'` and `"a"`. Yet they
//! behave differently (`1 / 2` is 0), so the bytes also remember which of such *twins* was meant:
//!
//! ```text
//! | TWINS | length of the identity | identity | a bit for each whole number and string in it |
//! ```
//!
//! A value with no whole float and no character in it is its identity alone.

use super::numbers::{self, Numbers};
use super::short::{Short, narrowed};

const UNIT: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 2;
pub(super) const WHOLE: u8 = 3;
const REAL: u8 = 4;
pub(super) const TEXT: u8 = 5;
pub(super) const ARRAY: u8 = 6;
const MAP: u8 = 7;
const RECORD: u8 = 8;
pub(super) const TWINS: u8 = 9;
const SET: u8 = 10;
/// This plus the width of the numbers, which is at most 64, begins an array of whole numbers.
pub(super) const NUMBERS: u8 = 11;
/// From here on a tag is a small whole number itself.
pub(super) const SMALL: u8 = 76;

/// One of the host's types, such as a board, at one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RecordKind {
    pub(crate) tag: u8,
    pub(crate) size: u32,
}

/// The part of a packed value that decides whether it equals another.
#[inline]
pub(crate) fn identity(packed: &[u8]) -> &[u8] {
    if packed.first() == Some(&TWINS) { split(packed).0 } else { packed }
}

/// The identity, and the bits that mark twins.
#[inline]
fn split(packed: &[u8]) -> (&[u8], &[u8]) {
    let Some(mut rest) = packed.strip_prefix(&[TWINS]) else { return (packed, &[]) };
    let len = take(&mut rest) as usize;
    rest.split_at(len)
}

#[inline]
fn put(bytes: &mut Vec<u8>, mut n: u64) {
    while n >= 0x80 {
        bytes.push(n as u8 | 0x80);
        n >>= 7;
    }
    bytes.push(n as u8);
}

#[inline]
fn take(bytes: &mut &[u8]) -> u64 {
    let (mut n, mut shift) = (0, 0);
    loop {
        let byte = bytes[0];
        *bytes = &bytes[1..];
        n |= u64::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return n;
        }
        shift += 7;
    }
}

/// Writes one value at a time, and keeps its memory for the next.
#[derive(Default)]
pub(crate) struct Packer {
    bytes: Vec<u8>,
    twins: Vec<u8>,
    /// How many whole numbers and strings have been written.
    leaves: usize,
    /// The whole numbers among the items of the arrays and maps that are being written.
    wholes: Vec<i64>,
}

impl Packer {
    /// Begins a new value.
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        self.twins.clear();
        self.wholes.clear();
        self.leaves = 0;
    }

    /// The bytes so far.
    pub(crate) fn len(&self) -> usize {
        self.bytes.len()
    }

    /// The value that `finish` gave.
    #[inline]
    pub(in crate::jit) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Ends the value.
    #[inline]
    pub(crate) fn finish(&mut self) -> &[u8] {
        if !self.twins.is_empty() {
            self.add_twins();
        }
        &self.bytes
    }

    /// Holds this value in place of any other, as if it had been finished.
    #[inline(always)]
    pub(super) fn hold(&mut self, short: Short) {
        self.bytes.clear();
        put_short(&mut self.bytes, short);
    }

    fn add_twins(&mut self) {
        let len = self.bytes.len();
        self.head(TWINS, len as u64);
        self.bytes.rotate_left(len);
        self.bytes.append(&mut self.twins);
    }

    pub(crate) fn unit(&mut self) {
        self.bytes.push(UNIT);
    }

    pub(crate) fn truth(&mut self, truth: bool) {
        self.bytes.push(if truth { TRUE } else { FALSE });
    }

    #[inline]
    pub(crate) fn whole(&mut self, n: i64) {
        put_short(&mut self.bytes, Short::whole(n));
        self.wholes.push(n);
        self.leaves += 1;
    }

    /// `x` must not be NaN, which equals nothing.
    pub(crate) fn real(&mut self, x: f64) {
        if x.fract() == 0.0 && x.abs() < 9e18 {
            self.mark_twin();
            self.whole(x as i64);
        } else {
            self.head(REAL, x.to_bits().swap_bytes());
        }
    }

    pub(crate) fn character(&mut self, c: char) {
        self.mark_twin();
        self.text(c.encode_utf8(&mut [0; 4]));
    }

    pub(crate) fn text(&mut self, text: &str) {
        self.bytes.push(TEXT);
        self.key(text);
        self.leaves += 1;
    }

    /// A string, from the code points of its characters.
    #[inline]
    pub(super) fn characters(&mut self, points: &[i64]) {
        if let Some(short) = Short::characters(points) {
            put_short(&mut self.bytes, short);
        } else if self.long_ascii(points).is_none() {
            let character = |&point: &i64| char::from_u32(point as u32).unwrap_or_default();
            return self.text(&points.iter().map(character).collect::<String>());
        }
        self.leaves += 1;
    }

    /// It takes eight characters at a time, of which the last eight may overlap the others.
    #[inline(always)]
    fn long_ascii(&mut self, points: &[i64]) -> Option<()> {
        let (start, (last, mut all_bits)) = (self.bytes.len(), narrowed::<8>(points.last_chunk()?));
        self.head(TEXT, points.len() as u64);
        let end = self.bytes.len() + points.len();
        for chunk in points[..points.len() - 1].as_chunks().0 {
            let (bytes, bits) = narrowed::<8>(chunk);
            self.bytes.extend_from_slice(&bytes.to_le_bytes());
            all_bits |= bits;
        }
        self.bytes.truncate(end - 8);
        self.bytes.extend_from_slice(&last.to_le_bytes());
        if all_bits >= 0x80 {
            self.bytes.truncate(start);
        }
        (all_bits < 0x80).then_some(())
    }

    /// An array, whose `len` items `items` writes.
    #[inline(always)]
    pub(crate) fn array<R>(&mut self, len: usize, items: impl FnOnce(&mut Self) -> R) -> R {
        let (start, first) = (self.bytes.len(), self.wholes.len());
        self.head(ARRAY, len as u64);
        let result = items(self);
        if len > 0 && self.wholes.len() == first + len {
            self.bytes.truncate(start);
            put_numbers(&mut self.bytes, &self.wholes[first..]);
        }
        self.wholes.truncate(first);
        result
    }

    /// A quicker way to write an array of whole numbers.
    #[inline(always)]
    pub(crate) fn numbers(&mut self, numbers: &[i64]) {
        if numbers.is_empty() {
            self.head(ARRAY, 0)
        } else {
            put_numbers(&mut self.bytes, numbers)
        }
        self.leaves += numbers.len();
    }

    /// A map, for each of whose `len` entries `entries` writes a `key` and a value, sorted by key.
    #[inline(always)]
    pub(crate) fn map<R>(&mut self, len: usize, entries: impl FnOnce(&mut Self) -> R) -> R {
        let first = self.wholes.len();
        self.head(MAP, len as u64);
        let result = entries(self);
        self.wholes.truncate(first);
        result
    }

    #[inline]
    pub(crate) fn key(&mut self, key: &str) {
        put(&mut self.bytes, key.len() as u64);
        self.bytes.extend_from_slice(key.as_bytes());
    }

    /// A set, from the words that `packed_set` gave.
    pub(crate) fn set(&mut self, words: &[i64]) {
        let bytes = &bytemuck::cast_slice(&words[2..])[..words[1] as usize];
        if bytes[0] == TWINS {
            return self.copy(&mut Unpacker::new(bytes));
        }
        self.bytes.extend_from_slice(bytes);
        self.leaves += words[0] as usize;
    }

    fn in_set(&mut self, len: usize, members: impl FnOnce(&mut Self)) {
        let first = self.wholes.len();
        self.head(SET, len as u64);
        members(self);
        self.wholes.truncate(first);
    }

    /// Copies the next value.
    pub(crate) fn copy(&mut self, source: &mut Unpacker) {
        if let Some(text) = source.ascii() {
            self.head(TEXT, text.len() as u64);
            self.bytes.extend_from_slice(text);
            self.leaves += 1;
            return;
        }
        match source.item() {
            Item::Unit => self.unit(),
            Item::Bool(truth) => self.truth(truth),
            Item::Int(n) => self.whole(n),
            Item::Float(x) => self.real(x),
            Item::Char(c) => self.character(c),
            Item::Text(text) => self.text(text),
            Item::Numbers(numbers) => {
                self.head(NUMBERS + numbers.width, numbers.len as u64);
                self.bytes.extend_from_slice(numbers.bytes);
                self.leaves += numbers.len;
            }
            Item::Array(len) => self.array(len, |this| (0..len).for_each(|_| this.copy(source))),
            Item::Set(len) => self.in_set(len, |this| (0..len).for_each(|_| this.copy(source))),
            Item::Map(len) => self.map(len, |this| {
                for _ in 0..len {
                    this.key(source.key());
                    this.copy(source);
                }
            }),
            Item::Record(kind, words) => self.record(kind, &words.iter().collect::<Vec<_>>()),
        }
    }

    pub(crate) fn record(&mut self, kind: RecordKind, words: &[i64]) {
        self.head(RECORD, u64::from(kind.size) << 8 | u64::from(kind.tag));
        put_numbers(&mut self.bytes, words);
    }

    #[inline]
    fn head(&mut self, tag: u8, n: u64) {
        self.bytes.push(tag);
        put(&mut self.bytes, n);
    }

    /// Notes that the next whole number is really a float, or the next string a character.
    fn mark_twin(&mut self) {
        self.twins.resize(self.leaves / 8 + 1, 0);
        self.twins[self.leaves / 8] |= 1 << (self.leaves % 8);
    }
}

/// Packs a set from its packed members, in any order. It gives the number of leaves, the number of bytes, and the bytes.
pub(super) fn packed_set<'m>(members: impl Iterator<Item = &'m [u8]>, len: usize) -> Box<[i64]> {
    // Most members differ in their first bytes, which are quicker to compare as a number.
    let prefix = |bytes: &[u8]| match bytes.first_chunk() {
        Some(&first) => u64::from_be_bytes(first),
        None => bytes.iter().fold(0, |all, &it| all << 8 | u64::from(it)) << (64 - 8 * bytes.len()),
    };
    let mut sorted = Vec::with_capacity(len);
    sorted.extend(members.map(|member| (prefix(identity(member)), member)));
    sorted.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| identity(a.1).cmp(identity(b.1))));
    let mut packer = Packer { bytes: Vec::with_capacity(32 + 16 * len), ..Packer::default() };
    packer.in_set(len, |packer| {
        sorted.iter().for_each(|(_, member)| packer.copy(&mut Unpacker::new(member)))
    });
    let leaves = packer.leaves;
    let bytes = packer.finish();
    let mut words = vec![0; 2 + bytes.len().div_ceil(8)];
    (words[0], words[1]) = (leaves as i64, bytes.len() as i64);
    bytemuck::cast_slice_mut(&mut words[2..])[..bytes.len()].copy_from_slice(bytes);
    words.into()
}

#[inline(always)]
fn put_short(bytes: &mut Vec<u8>, short: Short) {
    let end = bytes.len() + short.len;
    bytes.extend_from_slice(&short.bytes.to_le_bytes());
    bytes.truncate(end);
}

#[inline(always)]
fn put_numbers(bytes: &mut Vec<u8>, all: &[i64]) {
    let tag = bytes.len();
    if let Some(short) = Short::numbers(all) {
        return put_short(bytes, short);
    }
    bytes.push(NUMBERS);
    put(bytes, all.len() as u64);
    bytes[tag] = NUMBERS + numbers::pack_bytes(all, bytes);
}

/// The next part of a packed value.
#[derive(Clone, Copy)]
pub(crate) enum Item<'a> {
    Unit,
    Bool(bool),
    Int(i64),
    Float(f64),
    Char(char),
    Text(&'a str),
    /// So many items follow.
    Array(usize),
    /// A whole array of integers.
    Numbers(Numbers<'a>),
    /// So many keys follow, each with its value.
    Map(usize),
    /// So many members follow.
    Set(usize),
    Record(RecordKind, Numbers<'a>),
}

/// Reads what a `Packer` wrote.
#[derive(Clone)]
pub(crate) struct Unpacker<'a> {
    rest: &'a [u8],
    twins: &'a [u8],
    leaves: usize,
    /// Numbers that are being given out one at a time, and how many of them are left.
    spread: (Numbers<'a>, usize),
}

impl<'a> Unpacker<'a> {
    #[inline]
    pub(crate) fn new(packed: &'a [u8]) -> Self {
        let (rest, twins) = split(packed);
        Self { rest, twins, leaves: 0, spread: Default::default() }
    }

    #[inline(always)]
    pub(crate) fn item(&mut self) -> Item<'a> {
        if let (numbers, left @ 1..) = self.spread {
            self.spread.1 -= 1;
            return self.whole(numbers.get(numbers.len - left));
        }
        let unfold = |folded: u64| (folded >> 1) as i64 ^ -((folded & 1) as i64);
        match self.bytes(1)[0] {
            small @ SMALL.. => self.whole(unfold((small - SMALL).into())),
            tag @ NUMBERS.. => {
                let (numbers, first) = (self.numbers(tag), self.leaves);
                self.leaves += numbers.len;
                let has_floats =
                    !self.twins.is_empty() && (first..self.leaves).any(|leaf| self.is_twin(leaf));
                if has_floats {
                    self.one_at_a_time(Item::Numbers(numbers))
                } else {
                    Item::Numbers(numbers)
                }
            }
            UNIT => Item::Unit,
            FALSE => Item::Bool(false),
            TRUE => Item::Bool(true),
            WHOLE => {
                let folded = take(&mut self.rest);
                self.whole(unfold(folded))
            }
            REAL => Item::Float(f64::from_bits(take(&mut self.rest).swap_bytes())),
            TEXT => {
                let (text, is_character) = (self.key(), self.next_is_twin());
                text.chars().next().filter(|_| is_character).map_or(Item::Text(text), Item::Char)
            }
            ARRAY => Item::Array(take(&mut self.rest) as usize),
            SET => Item::Set(take(&mut self.rest) as usize),
            MAP => Item::Map(take(&mut self.rest) as usize),
            _ => {
                let (kind, tag) = (take(&mut self.rest), self.bytes(1)[0]);
                Item::Record(
                    RecordKind { tag: kind as u8, size: (kind >> 8) as u32 },
                    self.numbers(tag),
                )
            }
        }
    }

    /// The next value, if it is a string of ASCII. This is quicker than `item`.
    #[inline(always)]
    pub(super) fn ascii(&mut self) -> Option<&'a [u8]> {
        let &[TEXT, len @ ..0x80, ref rest @ ..] = self.rest else { return None };
        let (text, rest) = rest.split_at_checked(len.into())?;
        let is_plain = self.spread.1 == 0 && !self.is_twin(self.leaves);
        // Two words cover most strings, and spare the call.
        let is_ascii = match (text.first_chunk(), text.last_chunk()) {
            (Some(&first), Some(&last)) if len <= 16 => {
                (u64::from_le_bytes(first) | u64::from_le_bytes(last)) & 0x8080_8080_8080_8080 == 0
            }
            _ => text.is_ascii(),
        };
        (is_plain && is_ascii).then_some(())?;
        (self.rest, self.leaves) = (rest, self.leaves + 1);
        Some(text)
    }

    /// Turns the `Numbers` that were just read into an `Array`, whose items follow.
    #[inline]
    pub(crate) fn one_at_a_time(&mut self, item: Item<'a>) -> Item<'a> {
        let Item::Numbers(numbers) = item else { return item };
        self.leaves -= numbers.len;
        self.spread = (numbers, numbers.len);
        Item::Array(numbers.len)
    }

    /// Passes over one whole value.
    pub(super) fn skip(&mut self) {
        match self.item() {
            Item::Array(len) | Item::Set(len) => (0..len).for_each(|_| self.skip()),
            Item::Map(len) => (0..len).for_each(|_| {
                self.key_bytes();
                self.skip();
            }),
            _ => {}
        }
    }

    /// The next key of a map.
    pub(crate) fn key(&mut self) -> &'a str {
        str::from_utf8(self.key_bytes()).expect("it was text")
    }

    #[inline]
    pub(super) fn key_bytes(&mut self) -> &'a [u8] {
        let len = take(&mut self.rest) as usize;
        self.bytes(len)
    }

    #[inline]
    fn bytes(&mut self, len: usize) -> &'a [u8] {
        let (bytes, rest) = self.rest.split_at(len);
        self.rest = rest;
        bytes
    }

    #[inline]
    fn numbers(&mut self, tag: u8) -> Numbers<'a> {
        let (len, width) = (take(&mut self.rest) as usize, tag - NUMBERS);
        Numbers { bytes: self.bytes(numbers::byte_len(len, width)), len, width }
    }

    #[inline]
    fn whole(&mut self, n: i64) -> Item<'a> {
        if self.next_is_twin() { Item::Float(n as f64) } else { Item::Int(n) }
    }

    #[inline]
    fn next_is_twin(&mut self) -> bool {
        self.leaves += 1;
        self.is_twin(self.leaves - 1)
    }

    #[inline]
    fn is_twin(&self, leaf: usize) -> bool {
        self.twins.get(leaf / 8).is_some_and(|bits| bits >> (leaf % 8) & 1 == 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packed(write: impl FnOnce(&mut Packer)) -> Vec<u8> {
        let mut packer = Packer::default();
        write(&mut packer);
        packer.finish().to_vec()
    }

    #[test]
    fn numbers_come_back_at_every_width_and_pack_alike_either_way() {
        for edge in (0..63)
            .flat_map(|bits| [(1 << bits) - 1, 1 << bits, -(1 << bits), !(1 << bits)])
            .chain([i64::MIN, i64::MAX])
        {
            for len in [1, 5, 10, 40, 41, 200] {
                let numbers: Vec<i64> =
                    (0..len).map(|i| if i % 3 == 0 { edge } else { i % 2 }).collect();
                let bytes = packed(|it| it.numbers(&numbers));
                assert_eq!(
                    bytes,
                    packed(|it| it
                        .array(numbers.len(), |it| numbers.iter().for_each(|&n| it.whole(n))))
                );
                let (Item::Numbers(read), mut words) =
                    (Unpacker::new(&bytes).item(), vec![0; len as usize])
                else {
                    panic!()
                };
                assert!(read.unpack(&mut words, edge.min(0), edge.max(1)));
                assert_eq!([&words, &read.iter().collect()], [&numbers; 2]);
                assert!(edge == i64::MIN || !read.unpack(&mut words, i64::MIN, edge - 1));
            }
        }
    }

    #[test]
    fn strings_of_every_length_pack_alike_from_their_code_points() {
        for (len, at) in (0..40).flat_map(|len| (0..=len).map(move |at| (len, at))) {
            let text: String =
                (0..len).map(|i| if i == at { 'é' } else { (b'0' + i) as char }).collect();
            let points: Vec<i64> = text.chars().map(|c| c as i64).collect();
            let bytes = packed(|it| it.characters(&points));
            assert_eq!(bytes, packed(|it| it.text(&text)));
            assert_eq!(Unpacker::new(&bytes).ascii().is_some(), at == len);
        }
    }

    #[test]
    fn twins_share_an_identity_and_keep_their_types() {
        let floats = packed(|it| {
            it.array(2, |it| {
                it.whole(1);
                it.real(2.0);
            })
        });
        assert_eq!(identity(&floats), packed(|it| it.numbers(&[1, 2])));
        let mut read = Unpacker::new(&floats);
        assert!(matches!(
            [read.item(), read.item(), read.item()],
            [Item::Array(2), Item::Int(1), Item::Float(2.0)]
        ));
        let character = packed(|it| it.character('é'));
        assert_eq!(identity(&character), packed(|it| it.text("é")));
        assert!(matches!(Unpacker::new(&character).item(), Item::Char('é')));
    }
}
