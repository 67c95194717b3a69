//! Blobs, which are tables of bytes. Eight lie in each word of an array, the first in the lowest bits.

use std::rc::Rc;

use super::maps::Change;
use super::state::{Lowered, Lowering};
use super::types::Type;
use super::value::{Array, Value};
use crate::jit::data::words_of_bytes;
use crate::jit::ir::{Interval, Op, Word};
use crate::jit::layout::Object;

const BYTE: Word = Word::Const(255);

pub(super) fn blob_type() -> Type {
    let words = Type::Array(Rc::new(Type::Int(Interval::ANY)), Interval::NATURAL);
    Type::Object(
        Object::Blob,
        vec![("$words".into(), words), ("len".into(), Type::Int(Interval::NATURAL))],
    )
}

fn blob_of(words: Value, len: Word) -> Value {
    Value::Object(Object::Blob, [("$words".into(), words), ("len".into(), Value::Int(len))].into())
}

impl Value {
    /// Its words and its length, if it is a blob.
    pub(super) fn blob(&self) -> Option<(&Self, Word)> {
        let Self::Object(Object::Blob, fields) = self else { return None };
        if let [(_, words), (_, Self::Int(len))] = &fields[..] { Some((words, *len)) } else { None }
    }
}

impl<'h> Lowering<'h> {
    pub(super) fn constant_blob(&mut self, bytes: &[u8]) -> Value {
        let words: Vec<Word> = words_of_bytes(bytes).map(Word::Const).collect();
        let (item, len) = (Rc::new(Type::Int(Interval::ANY)), Word::count(words.len()));
        let array = Array { item, address: self.ir.new_table(words), len, room: Word::ZERO };
        blob_of(Value::Array(array), Word::count(bytes.len()))
    }

    /// Lowers `blob(len, byte)`.
    pub(super) fn new_blob(&mut self, len: Word, byte: Word) -> Lowered {
        let (len, byte) =
            (self.within(len, Interval::new(0, 1 << 40))?, self.ir.binary(Op::And, byte, BYTE));
        let (beyond, word) = (
            self.ir.binary(Op::Add, len, Word::Const(7)),
            self.ir.binary(Op::Mul, byte, Word::Const(0x0101_0101_0101_0101)),
        );
        let count = self.ir.binary(Op::Shr, beyond, Word::Const(3));
        let words = self.padded(Value::list([]), count, &Value::Int(word))?;
        Ok(blob_of(Value::Array(self.in_memory(&words, &Type::Int(Interval::ANY))?), len))
    }

    /// The index of a byte's word, and the byte's shift within it. It faults if there is no such byte.
    fn place_of_byte(&mut self, index: Word, len: Word) -> Lowered<[Word; 2]> {
        let index = self.checked_index(index, len)?;
        let within = self.ir.binary(Op::And, index, Word::Const(7));
        Ok([
            self.ir.binary(Op::Shr, index, Word::Const(3)),
            self.ir.binary(Op::Mul, within, Word::Const(8)),
        ])
    }

    pub(super) fn byte(&mut self, (words, len): (&Value, Word), index: Word) -> Lowered {
        let [at, shift] = self.place_of_byte(index, len)?;
        let word = self.item_within(words, at).and_then(|word| self.int(word))?;
        let shifted = self.ir.binary(Op::Shr, word, shift);
        Ok(Value::Int(self.ir.binary(Op::And, shifted, BYTE)))
    }

    pub(super) fn with_changed_byte(
        &mut self,
        (words, len): (&Value, Word),
        index: Word,
        change: Change<'_, 'h>,
    ) -> Lowered {
        let (old, [at, shift]) = (self.byte((words, len), index)?, self.place_of_byte(index, len)?);
        let new = change(self, old.clone()).and_then(|new| self.int(new))?;
        let (old, new) = (self.int(old)?, self.ir.binary(Op::And, new, BYTE));
        let (word, flips) = (
            self.item_within(words, at).and_then(|word| self.int(word))?,
            self.ir.binary(Op::Xor, old, new),
        );
        let flips = self.ir.binary(Op::Shl, flips, shift);
        let word = self.ir.binary(Op::Xor, word, flips);
        Ok(blob_of(self.with_item(words.clone(), at, Value::Int(word))?, len))
    }
}
