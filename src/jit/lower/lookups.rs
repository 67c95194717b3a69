//! Calls of the host's functions that look a state up in a table, as an abstraction does.

#![allow(unsafe_code, reason = "its natives read values where compiled code has put them")]

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::shapes::shape_of;
use super::state::{Lowered, Lowering};
use super::types::Closure;
use super::value::Value;
use crate::jit::data::{Output, Packer, identity};
use crate::jit::host::{IntegerTable, Lookup, PackedTable};
use crate::jit::ir::{NativeCall, Op, Service, Word};

thread_local!(static PACKER: RefCell<Packer> = RefCell::default());

impl Lowering<'_> {
    pub(super) fn look_up(&mut self, lookup: Lookup, args: &[Value]) -> Lowered {
        let Lookup { key, table, of_integers, sources, is_whole, goal } = lookup;
        self.plan.table_sources.extend(sources);
        let state = match args {
            [state] | [state, Value::Unit] => state,
            [state, given] => {
                self.read_table(
                    given,
                    Arc::new(move |given| if identity(given) == &*goal { 0.0 } else { f64::NAN }),
                    None,
                )?;
                state
            }
            _ => return self.fault(),
        };
        let key = Rc::new(Closure { pointer: key, captures: Vec::new(), digest: None });
        let key = self.call_closure(0, &key, vec![state.clone().shared()])?;
        let number = self.read_table(&key, table, of_integers)?;
        let whole = self.ir.unary(Op::ToInt, number);
        if is_whole {
            return Ok(Value::Int(whole));
        }
        let rounded = self.ir.unary(Op::ToFloat, whole);
        let is_whole = self.ir.binary(Op::FloatEq, rounded, number);
        self.choose(is_whole, |_| Ok(Value::Int(whole)), |_| Ok(Value::Float(number)))
    }

    /// Gives the table's float for the value. It faults on NaN, and on a value that cannot be a state.
    fn read_table(
        &mut self,
        value: &Value,
        table: PackedTable,
        of_integers: Option<IntegerTable>,
    ) -> Lowered<Word> {
        let of = value.type_in(&self.ir);
        let (words, shape) = (self.words(value, &of)?, shape_of(&of));
        let address = self.allocate(Word::count(words.len()))?;
        self.store_words(address, Word::ZERO, &words);
        let code = move |words: &[i64], _: &[i64], _: &mut [i64]| {
            // SAFETY: these are the words that were stored above, for a value of this shape. Nothing is
            // written while a native runs.
            let value = unsafe { Output::at(words.as_ptr() as i64, &shape) };
            if let Some((table, integers)) = of_integers.as_ref().zip(value.integers()) {
                return table(integers).to_bits() as i64;
            }
            let number = PACKER.with_borrow_mut(|packer| {
                value.packed(packer).filter(|_| !value.is_unit()).map(&*table)
            });
            number.unwrap_or(f64::NAN).to_bits() as i64
        };
        let index = Word::count(self.natives.len());
        self.natives.push(NativeCall { code: Arc::new(code), words: words.len(), room: 0 });
        let number = self.service(Service::Native, [index, address, address, Word::ZERO]);
        let is_number = self.ir.binary(Op::FloatEq, number, number);
        self.guard(is_number).map(|()| number)
    }
}
