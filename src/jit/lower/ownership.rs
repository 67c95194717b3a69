//! Writes in place to an array that is itself an item of an array, as `grid[row][col] = x` does.
//!
//! An item is normally taken as shared, and would be copied for each such write. So once an inner array
//! has been written, the word that holds its room is given a *stamp*, made from that word's own address.
//! While the stamp fits the address and the outer array has one owner, the inner one has too. Copying or
//! moving the outer array's items thus ends that by itself, and taking an item out erases its stamp.

use super::maps::Change;
use super::state::{Lowered, Lowering};
use super::types::Type;
use super::value::{Array, Value};
use crate::jit::ir::{Exit, Inst, Interval, Op, Word, stamp};
use crate::jit::layout::Object;
use crate::jit::values::ContainerKind;

/// Adds the offset of a word of each part of a value that starts at `first`. `word_in` says which, if the part has one.
fn add_offsets(
    of: &Type,
    mut first: usize,
    word_in: fn(&Type) -> Option<usize>,
    offsets: &mut Vec<usize>,
) {
    let mut add = |part: &Type, flags: usize| {
        add_offsets(part, first + flags, word_in, offsets);
        first += flags + part.words();
    };
    match of {
        _ if let Some(word) = word_in(of) => offsets.push(first + word),
        Type::List(items) => items.iter().for_each(|item| add(item, 0)),
        Type::Map(fields) | Type::Object(_, fields) => {
            fields.iter().for_each(|field| add(&field.1, 0))
        }
        Type::Union(cases) => cases.iter().for_each(|case| add(case, 1)),
        _ => {}
    }
}

pub(super) fn rooms_in(of: &Type) -> Vec<usize> {
    let mut rooms = Vec::new();
    add_offsets(of, 0, |of| matches!(of, Type::Array(..) | Type::Text(_)).then_some(2), &mut rooms);
    rooms
}

/// The value with some words that were read from memory, where a set always counts as having other holders.
pub(super) fn from_stored_words(of: &Type, mut words: Vec<Word>) -> Value {
    let (mut flags, is_set) = (Vec::new(), |of: &Type| {
        matches!(of, Type::Object(Object::Container(ContainerKind::Set, _), _)).then_some(1)
    });
    add_offsets(of, 0, is_set, &mut flags);
    flags.into_iter().for_each(|flag| words[flag] = Word::ZERO);
    Value::from_words(of, &mut words.into_iter())
}

impl<'h> Lowering<'h> {
    /// The array with a change to the item at an index that has been checked.
    pub(super) fn with_changed_item(
        &mut self,
        items: Value,
        index: Word,
        change: Change<'_, 'h>,
    ) -> Lowered {
        let array = match &items {
            Value::Array(array) if self.answers.is_some() && !rooms_in(&array.item).is_empty() => {
                array
            }
            Value::List(all) if let Word::Const(place) = index => {
                let old = self.followed(all[place as usize].clone())?;
                let new = change(self, old)?;
                return self.with_item(items, index, new);
            }
            _ => {
                let old = self.item_within(&items, index)?;
                let new = change(self, old)?;
                return self.with_item(items, index, new);
            }
        };
        self.is_stale |= !std::mem::replace(&mut self.has_stamps, true);
        let (restart, collections) = (self.way_back(), self.collections);
        let is_owned = self.ir.binary(Op::Le, array.len, array.room);
        let mut new = self.owned_item(array, index, is_owned).and_then(|old| change(self, old))?;
        // An array that gets items of another form reads all its old ones. The change may have written addresses into this
        // one, and the collector have freed what they lead to.
        let item = array.item.join(&new.type_in(&self.ir).in_memory());
        if !array.item.has_form_of(&item) && self.collections > collections {
            restart(self);
            new = self.owned_item(array, index, Word::ZERO).and_then(|old| change(self, old))?;
        }
        let array = self.writable(&items, &new.type_in(&self.ir), array.len)?;
        let (cell, mut words) = (self.address_at(&array, index), self.words(&new, &array.item)?);
        for offset in rooms_in(&array.item) {
            let stamp = self.stamp_at(cell, offset);
            words[offset] = self.ir.binary(Op::Or, words[offset], stamp);
        }
        self.store_words(cell, Word::ZERO, &words);
        Ok(Value::Array(array))
    }

    /// An item that is about to be replaced. If the array `is_owned`, its own arrays keep the room that they are stamped with.
    fn owned_item(&mut self, array: &Array, index: Word, is_owned: Word) -> Lowered {
        let cell = self.address_at(array, index);
        let load = |(offset, interval)| self.ir.load(cell, Word::count(offset), interval, false);
        let mut words: Vec<Word> =
            array.item.intervals().into_iter().enumerate().map(load).collect();
        for offset in rooms_in(&array.item) {
            let stamp = self.stamp_at(cell, offset);
            let room = self.ir.binary(Op::Xor, words[offset], stamp);
            let fits = self.ir.binary(Op::Below, room, Word::Const(stamp::LEAST));
            let is_own = self.ir.binary(Op::And, fits, is_owned);
            let room = self.ir.select(is_own, room, Word::ZERO);
            words[offset] = self.ir.narrowed(room, Interval::NATURAL);
        }
        self.followed(from_stored_words(&array.item, words))
    }

    /// This is `stamp::at`, in compiled code.
    fn stamp_at(&mut self, cell: Word, offset: usize) -> Word {
        let address = self.ir.binary(Op::Add, cell, Word::count(8 * offset));
        let low = self.ir.binary(Op::And, address, Word::Const(stamp::REACH - 1));
        let high = self.ir.binary(Op::Shl, low, Word::Const(stamp::SHIFT));
        self.ir.binary(Op::Or, high, Word::Const(stamp::LEAST))
    }

    /// Notes that an item has another holder now. A table has no stamps, and so is never written.
    pub(super) fn erase_stamps(&mut self, array: &Array, index: Word) {
        for offset in
            rooms_in(&array.item).into_iter().filter(|_| self.has_stamps).collect::<Vec<_>>()
        {
            let (base, index) = (self.address_at(array, index), Word::count(offset));
            let room = self.ir.load(base, index, Interval::ANY, false);
            let is_stamped = self.ir.binary(Op::Le, Word::Const(stamp::LEAST), room);
            let (arms, next) = (self.ir.branch(is_stamped), self.ir.block(&[]).0);
            for arm in arms {
                self.ir.current = arm;
                if arm == arms[0] {
                    self.ir.push(Inst::Store { base, index, value: Word::ZERO });
                }
                self.ir.exit(Exit::Jump(next, Vec::new()));
            }

            self.ir.current = next;
        }
    }
}
