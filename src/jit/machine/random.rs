//! Random numbers for compiled code. Each function makes the very call to `rand` that the script
//! function does, so that both draw the same numbers.
#![allow(unsafe_code, reason = "compiled code passes raw addresses")]

use std::cell::RefMut;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use super::services::Machine;
use crate::jit::ir::Draw;

pub(super) fn address_of(draw: Draw) -> *const () {
    match draw {
        Draw::Fraction => fraction as *const (),
        Draw::Between => between as *const (),
        Draw::Index => index as *const (),
        Draw::Order => order as *const (),
    }
}

fn generator<'a>(machine: &Machine<'a>) -> RefMut<'a, Xoshiro256PlusPlus> {
    machine.context.rng.expect("code that draws is given a generator").borrow_mut()
}

extern "C" fn fraction(machine: &Machine, _: i64, _: i64, _: i64, _: i64) -> i64 {
    generator(machine).random::<f64>().to_bits() as i64
}

extern "C" fn between(machine: &Machine, low: i64, high: i64, _: i64, _: i64) -> i64 {
    generator(machine).random_range(low..high)
}

extern "C" fn index(machine: &Machine, len: usize, _: i64, _: i64, _: i64) -> usize {
    generator(machine).random_range(..len)
}

unsafe extern "C" fn order(
    machine: &Machine,
    indexes: *mut i64,
    len: usize,
    _: i64,
    _: i64,
) -> i64 {
    // SAFETY: `len` words were just allocated there, and are written before they are lent.
    let indexes = unsafe {
        (0..len).for_each(|index| indexes.add(index).write(index as i64));
        std::slice::from_raw_parts_mut(indexes, len)
    };
    indexes.shuffle(&mut *generator(machine));
    0
}
