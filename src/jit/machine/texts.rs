//! The services that make strings. `Service` says what each one's arguments are.

#![allow(unsafe_code, reason = "compiled code passes raw addresses")]

use super::rows::words;
use super::services::Machine;
use crate::jit::ir::{TextFunction, TextResult, char_of, field};

pub(super) unsafe extern "C" fn digits(_: &Machine, to: *mut i64, n: i64, _: i64, _: i64) -> i64 {
    let (mut rest, sign) = (n.unsigned_abs(), usize::from(n < 0));
    let len = sign + 1 + rest.checked_ilog10().unwrap_or(0) as usize;
    // SAFETY: 20 words were just allocated there, and no number takes more characters.
    unsafe {
        to.write('-' as i64);
        for index in (sign..len).rev() {
            to.add(index).write('0' as i64 + (rest % 10) as i64);
            rest /= 10;
        }
    }
    len as i64
}

/// The string with these code points.
pub(super) fn string_of(points: &[i64]) -> String {
    if points.iter().fold(0, |all, point| all | point) >= 0x80 {
        return points.iter().copied().map(char_of).collect();
    }
    String::from_utf8(points.iter().map(|&point| point as u8).collect()).expect("it is ASCII")
}

pub(super) unsafe extern "C" fn apply(
    machine: &mut Machine,
    function: usize,
    word: i64,
    count: usize,
    _: i64,
) -> i64 {
    let mut texts = [const { String::new() }; 3];
    for (index, text) in texts.iter_mut().enumerate().take(count) {
        // SAFETY: the code has just put the address and the length of each string in the mailbox.
        let chars = unsafe {
            let [address, len] = [0, 1].map(|part| machine.get(field::MAILBOX + 2 * index + part));
            words(address as *const i64, len as usize)
        };
        machine.spend(16 * chars.len());
        *text = string_of(chars);
    }
    let result = TextFunction::ALL[function].apply(texts.each_ref().map(String::as_str), word);
    let Some([first, second]) = result.and_then(|result| store(machine, result)) else { return 0 };
    machine.fields[field::MAILBOX].write(first);
    machine.fields[field::MAILBOX + 1].write(second);
    1
}

fn store(machine: &mut Machine, result: TextResult) -> Option<[i64; 2]> {
    match result {
        TextResult::Word(word) => Some([word, 0]),
        TextResult::Text(text) => store_text(machine, &text),
        TextResult::Texts(texts) => {
            let rows = machine.allocate(3 * texts.len())?;
            for (index, text) in texts.iter().enumerate() {
                let [address, len] = store_text(machine, text)?;
                // SAFETY: three words were just allocated for each string.
                unsafe { (rows as *mut [i64; 3]).add(index).write([address, len, 0]) };
            }
            Some([rows, texts.len() as i64])
        }
    }
}

#[inline]
fn store_text(machine: &mut Machine, text: &str) -> Option<[i64; 2]> {
    if text.is_ascii() {
        let address = allocate(machine, text.len(), text.bytes().map(i64::from))?;
        return Some([address, text.len() as i64]);
    }
    let len = text.chars().count();
    Some([allocate(machine, len, text.chars().map(|c| c as i64))?, len as i64])
}

/// Puts words in the arena, and gives their address.
fn allocate(machine: &mut Machine, len: usize, words: impl Iterator<Item = i64>) -> Option<i64> {
    let address = machine.allocate(len)?;
    for (index, word) in (0..len).zip(words) {
        // SAFETY: these words of the arena were free, and are within it.
        unsafe { (address as *mut i64).add(index).write(word) };
    }
    Some(address)
}
