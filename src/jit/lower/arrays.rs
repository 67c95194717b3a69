//! Flattens values into words, and keeps arrays of them in the arena.

use std::rc::Rc;

use super::flow::if_reached;
use super::ownership::from_stored_words;
use super::state::{Lowered, Lowering};
use super::types::{Fixed, MAX_UNIFORM_TUPLE, Type};
use super::value::{Array, Value};
use crate::jit::ir::{Exit, Inst, Interval, MACHINE, Op, Service, Word, field};

/// More items than the arena can hold, and few enough that no size overflows.
const MAX_ITEMS: i64 = 1 << 30;

/// The least capacity of a new array, so that the first few pushes need no copy.
const LEAST_ROOM: usize = 8;

pub(super) fn characters_of(text: &str) -> Vec<Word> {
    let mut chars = Vec::with_capacity(text.len());
    chars.extend(text.chars().map(|c| Word::Const(c as i64)));
    chars
}

fn is_constant(value: &Value) -> bool {
    match value {
        Value::Bool(word) | Value::Int(word) | Value::Float(word) | Value::Char(word) => {
            word.constant().is_some()
        }
        Value::List(items) => items.iter().all(is_constant),
        _ => false,
    }
}

impl Lowering<'_> {
    /// Flattens a value into the words of type `of`, which is the value's own type or a wider one.
    pub(super) fn words(&mut self, value: &Value, of: &Type) -> Lowered<Vec<Word>> {
        if let (Value::List(items), Type::Array(item, _)) = (value, of)
            && items.is_empty()
        {
            // An empty list that becomes an array is likely to be pushed onto, so it gets spare
            // room.
            let array = self.allocate_array(item, Word::ZERO, Word::count(LEAST_ROOM))?;
            return Ok(vec![array.address, array.len, array.room]);
        }
        let mut words = Vec::new();
        self.spell(value, of, Word::ONE, &mut words)?;
        Ok(words)
    }

    /// Appends the value's words to `words`. At run time, `is_real` is false inside the inactive
    /// cases of a union, whose addresses are meaningless and must not be read.
    fn spell(
        &mut self,
        value: &Value,
        of: &Type,
        is_real: Word,
        words: &mut Vec<Word>,
    ) -> Lowered<()> {
        match (value, of) {
            (_, Type::Union(kinds)) => {
                let alone = [(Word::ONE, value.clone())];
                let cases = if let Value::Union(cases) = value { &cases[..] } else { &alone };
                for kind in kinds {
                    match cases.iter().find(|case| case.1.type_in(&self.ir).is_kin(kind)) {
                        Some((flag, case)) => {
                            words.push(*flag);
                            let is_real = self.ir.select(is_real, *flag, Word::ZERO);
                            self.spell(case, kind, is_real, words)?;
                        }
                        None => words.resize(words.len() + 1 + kind.words(), Word::ZERO),
                    }
                }
            }
            (
                Value::Bool(word)
                | Value::Int(word)
                | Value::Float(word)
                | Value::Char(word)
                | Value::Record(_, word),
                _,
            ) => {
                words.push(*word);
            }
            (Value::Range(range), _) => {
                words.extend([range.from, range.to].into_iter().chain(range.step))
            }
            (Value::List(items), Type::List(types)) => {
                for (item, of) in items.iter().zip(types) {
                    self.spell(item, of, is_real, words)?;
                }
            }
            (Value::Text(chars), _) => words.extend([chars.address, chars.len, chars.room]),
            (Value::Fixed(Fixed::Text(text)), Type::Text(_)) => {
                let chars = characters_of(text);
                let len = Word::count(chars.len());
                words.extend([self.ir.table(chars), len, Word::ZERO]);
            }
            (Value::Map(fields), Type::Map(types))
            | (Value::Object(_, fields), Type::Object(_, types)) => {
                for (field, of) in fields.iter().zip(types) {
                    self.spell(&field.1, &of.1, is_real, words)?;
                }
            }
            (Value::List(_) | Value::Array(_), Type::Array(item, _)) => {
                let array = self.array_of(value, item, is_real)?;
                words.extend([array.address, array.len, array.room]);
            }
            // An item of an array that is known to be empty: this code never runs.
            _ => words.resize(words.len() + of.words(), Word::ZERO),
        }
        Ok(())
    }

    /// The type that the items of a list or an array have in memory.
    pub(super) fn item_type(&self, items: &Value) -> Rc<Type> {
        match items.type_in(&self.ir).as_array() {
            Type::Array(item, _) => item,
            _ => Rc::new(Type::NEVER),
        }
    }

    /// Puts a list or an array in memory, with an item type that also covers the type `more`.
    pub(super) fn in_memory(&mut self, value: &Value, more: &Type) -> Lowered<Array> {
        let mut item = match value {
            Value::Array(array) => Type::clone(&array.item),
            Value::List(_) => Type::NEVER,
            _ => return self.fault(),
        };
        if let Value::List(items) = value {
            // Each function, or map with other keys, adds a case, so the type is checked as it grows.
            for one in items.iter() {
                item = item.join(&one.type_in(&self.ir).in_memory());
                self.check_weight(&item)?;
            }
        }
        let item = Rc::new(item.join(&more.in_memory()));
        self.check_weight(&item)?;
        self.array_of(value, &item, Word::ONE)
    }

    pub(super) fn array_of(
        &mut self,
        value: &Value,
        item: &Rc<Type>,
        is_real: Word,
    ) -> Lowered<Array> {
        let (len, stride) = (value.len(), item.stride());
        match value {
            Value::Array(array) if *array.item == Type::NEVER => {
                Ok(Array { item: Rc::clone(item), room: Word::ZERO, ..*array })
            }
            Value::Array(array) if array.item.has_form_of(item) => {
                Ok(Array { item: Rc::clone(item), ..*array })
            }
            // A constant is converted now, and not in every call.
            Value::Array(array @ Array { address: Word::Table(_), len: Word::Const(len), .. })
                if is_real == Word::ONE =>
            {
                let items = (0..*len).map(|index| self.glance(array, Word::Const(index)));
                let items = Value::list(items.collect::<Lowered<Vec<_>>>()?);
                self.array_of(&items, item, is_real)
            }
            Value::List(items) => {
                let mut words = Vec::new();
                for (index, value) in items.iter().enumerate() {
                    self.spell(value, item, is_real, &mut words)?;
                    words.resize((index + 1) * stride, Word::ZERO);
                }
                if !words.iter().any(|word| matches!(word, Word::Reg(_))) {
                    let address = self.ir.table(words);
                    return Ok(Array { item: Rc::clone(item), address, len, room: Word::ZERO });
                }
                let array =
                    self.allocate_array(item, len, Word::count(items.len().max(LEAST_ROOM)))?;
                self.store_words(array.address, Word::ZERO, &words);
                Ok(array)
            }
            _ => {
                let count = self.ir.select(is_real, len, Word::ZERO);
                let copy = self.allocate_array(item, len, count)?;
                self.for_each_index(Word::ZERO, count, &|this, index| {
                    let value = this.stored_item(value, index)?;
                    this.store_item(&copy, index, &value)
                })?;
                Ok(copy)
            }
        }
    }

    /// Emits a plain loop over `from..to`. It carries no slots from one iteration to the next, so
    /// it can be used in the middle of a merge, when the slots are not up to date.
    pub(super) fn for_each_index(
        &mut self,
        from: Word,
        to: Word,
        visit: &dyn Fn(&mut Self, Word) -> Lowered<()>,
    ) -> Lowered<()> {
        let (head, params) = self.ir.block(&[Interval::NATURAL]);
        self.ir.exit(Exit::Jump(head, vec![from]));
        self.ir.current = head;
        let goes_on = self.ir.binary(Op::Lt, params[0], to);
        let [body, end] = self.ir.branch(goes_on);
        self.ir.current = body;
        if if_reached(visit(self, params[0]))?.is_some() {
            let next = self.ir.binary(Op::Add, params[0], Word::ONE);
            self.ir.exit(Exit::Jump(head, vec![next]));
        }
        self.ir.current = end;
        Ok(())
    }

    /// Takes words from the arena, and faults if it is full. `TOP` is moved even past `END`, which
    /// tells the runner to try again with a larger arena.
    pub(super) fn allocate(&mut self, words: Word) -> Lowered<Word> {
        self.allocations += 1;
        let [top, end] = [field::TOP, field::END].map(Word::count);
        let address = self.ir.load(MACHINE, top, Interval::ANY, false);
        let bytes = self.ir.binary(Op::Mul, words, Word::Const(8));
        let value = self.ir.binary(Op::Add, address, bytes);
        self.ir.push(Inst::Store { base: MACHINE, index: top, value });
        let end = self.ir.load(MACHINE, end, Interval::ANY, true);
        let fits = self.ir.binary(Op::Le, value, end);
        self.guard(fits).map(|()| address)
    }

    pub(super) fn allocate_array(
        &mut self,
        item: &Rc<Type>,
        len: Word,
        room: Word,
    ) -> Lowered<Array> {
        let items = self.within(room, Interval::new(0, MAX_ITEMS))?;
        let words = self.ir.binary(Op::Mul, items, Word::count(item.stride()));
        Ok(Array { item: Rc::clone(item), address: self.allocate(words)?, len, room })
    }

    pub(super) fn service(&mut self, service: Service, args: [Word; 4]) -> Word {
        self.allocations += usize::from(matches!(service, Service::Text | Service::Turn));
        let to = self.ir.register(Interval::ANY);
        self.ir.push(Inst::Service { to, service, args });
        Word::Reg(to)
    }

    pub(super) fn copied(&mut self, array: &Array, room: Word) -> Lowered<Array> {
        let copy = self.allocate_array(&array.item, array.len, room)?;
        let words = self.ir.binary(Op::Mul, array.len, Word::count(array.item.stride()));
        self.service(Service::Copy, [copy.address, array.address, words, Word::ONE]);
        Ok(copy)
    }

    /// Gives an array that may be written in place, copying it if necessary. It has room for
    /// `needed` items, which is at least its length, and its item type covers `item`.
    pub(super) fn writable(&mut self, value: &Value, item: &Type, needed: Word) -> Lowered<Array> {
        let array = self.in_memory(value, item)?;
        let fits = match array.room {
            Word::ZERO => Word::ZERO,
            room => self.ir.binary(Op::Le, needed, room),
        };
        let grow = |this: &mut Self| {
            if needed == array.len {
                return this.copied(&array, needed).map(Value::Array);
            }
            let room = this.ir.checked(Op::Add, needed, array.len);
            let room = this.ir.binary(Op::Max, room, Word::count(LEAST_ROOM));
            this.copied(&array, room).map(Value::Array)
        };
        match self.choose(fits, |_| Ok(Value::Array(array.clone())), grow)? {
            Value::Array(owned) => Ok(Array { len: array.len, ..owned }),
            _ => self.fault(),
        }
    }

    pub(super) fn store_words(&mut self, base: Word, first: Word, words: &[Word]) {
        for (offset, &value) in words.iter().enumerate() {
            let index = self.ir.binary(Op::Add, first, Word::count(offset));
            self.ir.push(Inst::Store { base, index, value });
        }
    }

    pub(super) fn load_value(&mut self, base: Word, first: Word, of: &Type) -> Lowered {
        self.load_owned(base, first, of).map(Value::shared)
    }

    /// Reads a value with the rooms that it was stored with.
    pub(super) fn load_owned(&mut self, base: Word, first: Word, of: &Type) -> Lowered {
        if *of == Type::NEVER {
            return self.fault();
        }
        let mut words = Vec::new();
        for (offset, interval) in of.intervals().into_iter().enumerate() {
            let index = self.ir.binary(Op::Add, first, Word::count(offset));
            words.push(self.ir.load(base, index, interval, false));
        }
        Ok(from_stored_words(of, words))
    }

    /// The array must be writable at this index, for this value.
    pub(super) fn store_item(&mut self, array: &Array, index: Word, value: &Value) -> Lowered<()> {
        let words = self.words(value, &array.item)?;
        let first = self.ir.binary(Op::Mul, index, Word::count(array.item.stride()));
        self.store_words(array.address, first, &words);
        Ok(())
    }

    /// The item of a list or an array at an index that has been checked. An array among the items
    /// is always taken as shared, since a copy of the outer one would have it too.
    pub(super) fn item(&mut self, items: &Value, index: Word) -> Lowered {
        self.stored_item(items, index).and_then(|item| self.followed(item))
    }

    /// The same, but a link stays one.
    pub(super) fn stored_item(&mut self, items: &Value, index: Word) -> Lowered {
        if let (Value::List(items), Word::Const(index)) = (items, index) {
            return items
                .get(index as usize)
                .map_or_else(|| self.fault(), |it| Ok(it.clone().shared()));
        }
        if let (Value::List(items), Some(of)) = (items, self.selectable(items)) {
            let mut chosen = self.words(&items[0], &of)?;
            for (place, item) in items.iter().enumerate().skip(1) {
                let is_it = self.ir.binary(Op::Eq, index, Word::count(place));
                for (chosen, word) in chosen.iter_mut().zip(self.words(item, &of)?) {
                    *chosen = self.ir.select(is_it, word, *chosen);
                }
            }
            return Ok(Value::from_words(&of, &mut chosen.into_iter()).shared());
        }
        let array = self.in_memory(items, &Type::NEVER)?;
        self.erase_stamps(&array, index);
        self.glance(&array, index)
    }

    /// The type of the items, if this is a short list of numbers or of tuples of them, and is not constant. An item at any index
    /// is then chosen word by word, and the list need not go into memory.
    pub(super) fn selectable(&self, list: &Value) -> Option<Type> {
        let Value::List(items) = list else { return None };
        let types = items.iter().map(|item| item.type_in(&self.ir));
        let of =
            (items.len() <= MAX_UNIFORM_TUPLE).then(|| types.reduce(|all, it| all.join(&it)))??;
        let is_other = |of: &Type| !of.is_plain() && !matches!(of, Type::Float | Type::List(_));
        (!of.has(&is_other) && of.words() <= MAX_UNIFORM_TUPLE && !items.iter().all(is_constant))
            .then_some(of)
    }

    /// Like `item`, for a caller that keeps no part of the item but its own items.
    pub(super) fn glance(&mut self, array: &Array, index: Word) -> Lowered {
        let first = self.ir.binary(Op::Mul, index, Word::count(array.item.stride()));
        self.load_value(array.address, first, &array.item)
    }

    /// Checks a script's index, which counts from the end if it is negative.
    pub(super) fn checked_index(&mut self, index: Word, len: Word) -> Lowered<Word> {
        let index = self.ir.refined(index);
        let (given, least) = (self.ir.interval(index), self.ir.interval(len).low.max(0));
        let is_negative = self.ir.binary(Op::Lt, index, Word::ZERO);
        let shift = self.ir.select(is_negative, len, Word::ZERO);
        let index = self.ir.binary(Op::Add, index, shift);
        if !given.is_within(Interval::new(-least, least - 1)) {
            let inside = self.ir.binary(Op::Below, index, len);
            self.guard(inside)?;
        }
        Ok(self.ir.narrowed(index, Interval::new(0, (self.ir.interval(len).high - 1).max(0))))
    }

    /// The item at a script's index, or `()` if there is none.
    pub(super) fn item_or_unit(&mut self, items: &Value, index: Word) -> Lowered {
        let is_negative = self.ir.binary(Op::Lt, index, Word::ZERO);
        let shift = self.ir.select(is_negative, items.len(), Word::ZERO);
        let index = self.ir.binary(Op::Add, index, shift);
        let inside = self.ir.binary(Op::Below, index, items.len());
        self.choose(inside, |this| this.item_within(items, index), |_| Ok(Value::Unit))
    }

    /// The item at an index that is known to be in range, though its interval may not show that.
    pub(super) fn item_within(&mut self, items: &Value, index: Word) -> Lowered {
        let last = (self.ir.interval(items.len()).high - 1).max(0);
        let index = self.ir.narrowed(index, Interval::new(0, last));
        self.item(items, index)
    }

    pub(super) fn with_item(&mut self, items: Value, index: Word, value: Value) -> Lowered {
        if let (Value::List(items), Word::Const(index)) = (&items, index) {
            let mut items = items.to_vec();
            items[index as usize] = value;
            let items = if self.answers.is_some() { self.linked(items)? } else { items };
            return Ok(Value::List(items.into()));
        }
        if let (Value::List(old), Some(of)) = (&items, self.selectable(&items))
            && of.words() == 1
            && !matches!(of, Type::List(_))
            && of.is_kin(&value.type_in(&self.ir))
        {
            let (new, mut all) = (self.words(&value, &of)?[0], Vec::new());
            for (place, item) in old.iter().enumerate() {
                let (is_it, word) =
                    (self.ir.binary(Op::Eq, index, Word::count(place)), self.words(item, &of)?[0]);
                all.push(Value::assemble(&of, &mut || self.ir.select(is_it, new, word)));
            }
            return Ok(Value::list(all));
        }
        let array = self.writable(&items, &value.type_in(&self.ir), items.len())?;
        self.store_item(&array, index, &value)?;
        Ok(Value::Array(array))
    }

    pub(super) fn pushed(&mut self, items: Value, value: Value) -> Lowered {
        if let Value::List(items) = items {
            return Ok(Value::list(items.iter().cloned().chain([value])));
        }
        let len = self.ir.binary(Op::Add, items.len(), Word::ONE);
        let array = self.writable(&items, &value.type_in(&self.ir), len)?;
        self.store_item(&array, array.len, &value)?;
        Ok(Value::Array(Array { len: self.ir.narrowed(len, Interval::NATURAL), ..array }))
    }
}
