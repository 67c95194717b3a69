//! A digest of the values that code is compiled with, to tell whether they are still the same.

use rhai::{Dynamic, FnPtr};
use xxhash_rust::xxh3::Xxh3Default;

use super::host::Host;
use super::values::variable_address;

const MAX_DEPTH: usize = 32;

/// `None` if the values have more than `budget` parts, or one that cannot be read through.
pub(crate) fn digest<'a>(
    values: impl IntoIterator<Item = &'a Dynamic>,
    budget: usize,
    host: &dyn Host,
) -> Option<u128> {
    let mut digest = Digest { hasher: Xxh3Default::new(), budget, host };
    values.into_iter().try_for_each(|value| digest.value(value, 0))?;
    Some(digest.hasher.digest128())
}

struct Digest<'a> {
    hasher: Xxh3Default,
    budget: usize,
    host: &'a dyn Host,
}

impl Digest<'_> {
    fn word(&mut self, tag: u8, word: i64) {
        self.hasher.update(&[tag]);
        self.hasher.update(&word.to_le_bytes());
    }

    fn text(&mut self, text: &str) {
        self.word(0, text.len() as i64);
        self.hasher.update(text.as_bytes());
    }

    fn value(&mut self, value: &Dynamic, depth: usize) -> Option<()> {
        if value.is_shared() {
            variable_address(value)
                .is_none_or(|address| !self.host.is_lent(address))
                .then_some(())?;
            return self.value(&*value.read_lock::<Dynamic>()?, depth);
        }
        self.budget =
            self.budget.checked_sub(1).filter(|_| depth < MAX_DEPTH && value.tag() == 0)?;
        if let Ok(n) = value.as_int() {
            self.word(1, n);
        } else if let Ok(x) = value.as_float() {
            self.word(2, x.to_bits() as i64);
        } else if let Ok(truth) = value.as_bool() {
            self.word(3, truth.into());
        } else if let Ok(c) = value.as_char() {
            self.word(4, u32::from(c).into());
        } else if value.is_unit() {
            self.word(5, 0);
        } else if let Ok(text) = value.as_immutable_string_ref() {
            self.budget = self.budget.checked_sub(text.len() / 64)?;
            self.text(&text);
        } else if let Ok(items) = value.as_array_ref() {
            self.word(6, items.len() as i64);
            items.iter().try_for_each(|item| self.value(item, depth + 1))?;
        } else if let Ok(bytes) = value.as_blob_ref() {
            self.budget = self.budget.checked_sub(bytes.len() / 256)?;
            self.word(12, bytes.len() as i64);
            self.hasher.update(&bytes);
        } else if let Ok(map) = value.as_map_ref() {
            self.word(7, map.len() as i64);
            for (key, item) in map.iter() {
                self.text(key);
                self.value(item, depth + 1)?;
            }
        } else if let Some(function) = value.read_lock::<FnPtr>() {
            self.function(&function, depth)?;
        } else if let Some(record) =
            self.host.record(value).filter(|record| record.layout.kind.is_some())
        {
            self.text(&record.layout.name);
            record.words.iter().for_each(|&word| self.word(9, word));
        } else {
            return None;
        }
        Some(())
    }

    fn function(&mut self, function: &FnPtr, depth: usize) -> Option<()> {
        self.word(8, function.curry().len() as i64);
        self.text(function.fn_name());
        self.host.edition(function).inspect(|&edition| self.word(12, edition as i64));
        function.curry().iter().try_for_each(|item| self.value(item, depth + 1))
    }
}
