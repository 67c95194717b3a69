//! Sorts arrays. The merge sort itself is Rust, which asks compiled code for each comparison.

use super::loops::Loop;
use super::state::{Lowered, Lowering};
use super::types::Type;
use super::value::Value;
use crate::jit::ir::{Interval, Op, Service, Word, merge};

/// Lowers a test of whether one item goes after another.
type GoesAfter<'a, 'h> = &'a dyn Fn(&mut Lowering<'h>, [Value; 2]) -> Lowered<Word>;

impl<'h> Lowering<'h> {
    /// Sorts items by their keys, which are the items themselves if there are none.
    pub(super) fn sorted(
        &mut self,
        key: usize,
        items: &Value,
        keys: Option<&Value>,
        descending: bool,
    ) -> Lowered {
        let array = self.in_memory(items, &Type::NEVER)?;
        let is_text = matches!(*array.item, Type::Text(_));
        if (array.item.is_plain() || is_text) && keys.is_none() {
            let copy = self.copied(&array, array.len)?;
            let service = if is_text { Service::SortTexts } else { Service::Sort };
            self.service(service, [copy.address, copy.len, Word::ZERO, Word::ZERO]);
            return if descending {
                self.reversed(&Value::Array(copy))
            } else {
                Ok(Value::Array(copy))
            };
        }
        self.merge_sorted(key, &Value::Array(array), keys, &|this, [a, b]| {
            if descending { this.precedes(key + 1, &a, &b) } else { this.precedes(key + 1, &b, &a) }
        })
    }

    /// The comparer gives a number above 0, or `false`, if its first argument goes after its second.
    /// One such as `a < b` also gives `false` for a tie, so a `false` is checked the other way round.
    pub(super) fn sorted_by(&mut self, key: usize, items: &Value, comparer: &Value) -> Lowered {
        self.merge_sorted(key, items, None, &|this, [a, b]| {
            let answer = this.call_value("sort", comparer, vec![a.clone(), b.clone()])?;
            let is_no_tie = |this: &mut Self| {
                let reverse = this.call_value("sort", comparer, vec![b.clone(), a.clone()])?;
                this.operate(key + 1, "!=", &[reverse, Value::Bool(Word::ZERO)])
            };
            let goes_after = this.split(answer, &mut |this, answer| {
                Ok(Value::Bool(match answer {
                    Value::Int(n) => this.ir.binary(Op::Lt, Word::ZERO, n),
                    Value::Float(x) => this.ir.binary(Op::FloatLt, Word::float(0.0), x),
                    Value::Bool(goes_before) => {
                        return this.choose(
                            goes_before,
                            |_| Ok(Value::Bool(Word::ZERO)),
                            is_no_tie,
                        );
                    }
                    _ => return this.fault(),
                }))
            })?;
            this.truth(goes_after)
        })
    }

    fn merge_sorted(
        &mut self,
        key: usize,
        items: &Value,
        keys: Option<&Value>,
        goes_after: GoesAfter<'_, 'h>,
    ) -> Lowered {
        let array = self.in_memory(items, &Type::NEVER)?;
        let keys = keys.map_or(Ok(array.clone()), |keys| self.in_memory(keys, &Type::NEVER))?;
        let order = self.sorted_order(key, &Value::Array(keys), goes_after)?;
        self.rearranged(&array, &|this, index| this.ir.load(order, index, Interval::ANY, false))
    }

    /// Gives the address of the items' indexes, in their sorted order.
    pub(super) fn sorted_order(
        &mut self,
        key: usize,
        items: &Value,
        goes_after: GoesAfter<'_, 'h>,
    ) -> Lowered<Word> {
        let size = self.ir.binary(Op::Mul, items.len(), Word::count(merge::WORDS_PER_ITEM));
        let size = self.ir.binary(Op::Add, size, Word::count(merge::ORDER));
        let progress = self.allocate(size)?;
        self.long_loops.insert(key);
        self.scoped(|this| {
            let answer = this.slot(Value::Int(Word::Const(-1)));
            this.repeat(&Loop {
                key,
                test: &|this| {
                    let answer = this.int(this.slots[answer].clone())?;
                    Ok(this.service(Service::Merge, [progress, items.len(), answer, Word::ZERO]))
                },
                body: &|this, _| {
                    let [a, b] = merge::PAIR.map(|word| {
                        this.ir.load(progress, Word::count(word), Interval::NATURAL, false)
                    });
                    let pair = [this.item(items, a)?, this.item(items, b)?];
                    this.slots[answer] = Value::Int(goes_after(this, pair)?);
                    Ok(())
                },
                most_turns: None,
            })
        })?;
        Ok(self.ir.binary(Op::Add, progress, Word::count(8 * merge::ORDER)))
    }
}
