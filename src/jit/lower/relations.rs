//! Lowers `holds` and `facts`, for a record that holds facts about named objects.

use std::rc::Rc;
use std::sync::Arc;

use super::names::ROW_WORDS;
use super::state::{Lowered, Lowering, address_of};
use super::types::{Fixed, Kind, Type};
use super::value::{Array, Value};
use crate::jit::ir::{Interval, NativeCall, Op, Service, Word};
use crate::jit::layout::{BitTest, Listing, Relation, Relations};

/// A relation with more combinations of objects than this is looked up in Rust, and not in a table.
const MAX_TABLE: usize = 1 << 18;

/// Constant facts are a list up to this many, so that a loop over them can be done while compiling.
const MAX_LIST: usize = 128;

/// A test as one word.
///
/// ```text
/// | word: 25 bits | value: 26 bits | width: 6 bits | shift: 6 bits |
/// ```
fn encoded(BitTest { word, mask, bits }: BitTest) -> i64 {
    let shift = mask.trailing_zeros() % 64;
    (word as i64) << 38 | ((bits >> shift) as i64) << 12 | i64::from(mask.count_ones() << 6 | shift)
}

impl Lowering<'_> {
    /// `record.holds(predicate, objects...)`, where the objects may also be one array, or `record.holds(text)`.
    pub(super) fn holds(
        &mut self,
        (kind, address): (&Kind, Word),
        relations: &Relations,
        args: &[Value],
    ) -> Lowered {
        let named = match args {
            [Value::Fixed(Fixed::Text(name)), rest @ ..] => relations(Some(name)).zip(Some(rest)),
            _ => None,
        };
        let (relation, objects) = match (named, args) {
            (Some(named), _) => named,
            (None, [_]) if let Some(texts) = relations(None) => (texts, args),
            (None, [Value::Fixed(_), ..]) => return self.fault(),
            _ => return self.unsupported("`holds` with a predicate that varies"),
        };
        let objects = match objects {
            [array] if array.is_array() => {
                let has_all = self.ir.binary(Op::Eq, array.len(), Word::count(relation.arity));
                self.guard(has_all)?;
                let items = (0..relation.arity).map(|at| self.item(array, Word::count(at)));
                items.collect::<Lowered<_>>()?
            }
            _ if objects.len() == relation.arity => objects.to_vec(),
            _ => return self.fault(),
        };
        let names = self.names(&relation.names);
        let numbers = objects.into_iter().map(|name| self.number_of(&names, name));
        let numbers = numbers.collect::<Lowered<Vec<_>>>()?;
        let test = self.test_of(kind, &relation, &numbers)?;
        let ir = &mut self.ir;
        let [shift, width, value, word] =
            [(0, 6), (6, 6), (12, 26), (38, 25)].map(|(low, bits)| {
                let shifted = ir.binary(Op::Shr, test, Word::Const(low));
                ir.binary(Op::And, shifted, Word::Const((1 << bits) - 1))
            });
        let word = ir.binary(Op::Min, word, Word::count(kind.0.words - 1));
        let word = ir.load(address, word, Interval::ANY, true);
        let (shifted, end) =
            (ir.binary(Op::Shr, word, shift), ir.binary(Op::Shl, Word::ONE, width));
        let mask = ir.binary(Op::Sub, end, Word::ONE);
        let field = ir.binary(Op::And, shifted, mask);
        Ok(Value::Bool(ir.binary(Op::Eq, field, value)))
    }

    /// The encoded test of the fact that has these objects.
    fn test_of(&mut self, kind: &Kind, relation: &Relation, numbers: &[Word]) -> Lowered<Word> {
        let (tests, base) = (Arc::clone(&relation.tests), relation.names.len());
        let test = move |numbers: &[i64]| encoded(*tests.get(numbers).unwrap_or(&BitTest::NEVER));
        if let Some(numbers) = numbers.iter().map(|it| it.constant()).collect::<Option<Vec<_>>>() {
            return Ok(Word::Const(test(&numbers)));
        }
        let Some(size) = base.checked_pow(numbers.len() as u32).filter(|&it| it <= MAX_TABLE)
        else {
            let address = self.allocate(Word::count(numbers.len()))?;
            self.store_words(address, Word::ZERO, numbers);
            let code = Arc::new(move |numbers: &[i64], _: &[i64], _: &mut [i64]| test(numbers));
            let index = Word::count(self.natives.len());
            self.natives.push(NativeCall { code, words: numbers.len(), room: 0 });
            return Ok(self.service(Service::Native, [index, address, address, Word::ZERO]));
        };
        let key = (address_of(relation), "holds".to_owned(), None);
        let (_, table) = self.members.entry(key).or_insert_with(|| {
            let mut table = vec![Word::Const(encoded(BitTest::NEVER)); size];
            for (numbers, &test) in &*relation.tests {
                let index = numbers.iter().fold(0, |index, &it| index * base + it as usize);
                table[index] = Word::Const(encoded(test));
            }
            (kind.clone(), Value::Int(self.ir.table(table)))
        });
        let table = table.clone();
        let table = self.int(table)?;
        let index = numbers.iter().fold(Word::ZERO, |index, &number| {
            let scaled = self.ir.binary(Op::Mul, index, Word::count(base));
            self.ir.binary(Op::Add, scaled, number)
        });
        Ok(self.ir.load(table, index, Interval::NATURAL, true))
    }

    /// `record.facts(predicate)`, or `record.facts()`.
    pub(super) fn facts(
        &mut self,
        (kind, address): (&Kind, Word),
        relations: &Relations,
        args: &[Value],
    ) -> Lowered {
        let relation = match args {
            [] if let Some(texts) = relations(None) => texts,
            [] => return self.unsupported("`facts()` of so large a task"),
            [Value::Fixed(Fixed::Text(name))] => {
                relations(Some(name)).map_or_else(|| self.fault(), Ok)?
            }
            _ => return self.unsupported("`facts` of a predicate that varies"),
        };
        let (arity, are_arrays) = (relation.arity, !args.is_empty());
        let names = self.names(&relation.names);
        let (most, code) = match &relation.listing {
            Listing::Varying(most, code) => (*most, Arc::clone(code)),
            Listing::Constant(facts) => {
                let fact = |objects: &Vec<i64>| {
                    let mut names =
                        objects.iter().map(|&it| Value::text(&relation.names[it as usize]));
                    if are_arrays {
                        Value::list(names)
                    } else {
                        names.next().unwrap_or(Value::Unit)
                    }
                };
                let list = Value::list(facts.iter().map(fact));
                return match facts.len() {
                    ..=MAX_LIST => Ok(list),
                    _ => self.in_memory(&list, &Type::NEVER).map(Value::Array),
                };
            }
        };
        let (count, numbers) = self.native(kind, code, [address; 2], most * arity)?;
        let count = self.within(count, Interval::new(0, most as i64))?;
        let len = self.ir.binary(Op::Mul, count, Word::count(arity));
        let all = self.allocate_array(&names.array.item, len, len)?;
        self.for_each_index(Word::ZERO, len, &|this, index| {
            let number = this.ir.load(numbers, index, Interval::ANY, false);
            let number = this.within(number, names.all())?;
            let name = this.glance(&names.array, number)?;
            this.store_item(&all, index, &name)
        })?;
        if !are_arrays {
            return Ok(Value::Array(all));
        }
        // Each fact is a slice of all the names.
        let item =
            Rc::new(Type::Array(Rc::clone(&all.item), Interval::new(arity as i64, arity as i64)));
        let facts = self.allocate_array(&item, count, count)?;
        self.for_each_index(Word::ZERO, count, &|this, index| {
            let bytes = this.ir.binary(Op::Mul, index, Word::count(8 * ROW_WORDS * arity));
            let address = this.ir.binary(Op::Add, all.address, bytes);
            let fact = Array {
                item: Rc::clone(&all.item),
                address,
                len: Word::count(arity),
                room: Word::ZERO,
            };
            this.store_item(&facts, index, &Value::Array(fact))
        })?;
        Ok(Value::Array(facts))
    }
}
