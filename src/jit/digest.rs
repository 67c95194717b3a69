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
    let print = Fingerprint::of(values, budget, &[], host)?;
    (print.is_lasting && print.kept.is_empty()).then_some(print.digest)
}

/// A digest that also takes values which cannot be read through, such as graphs, by their addresses.
pub(super) struct Fingerprint {
    pub(super) digest: u128,
    /// False if it rests on an address that another value may have later on.
    pub(super) is_lasting: bool,
    /// The values that hold the other addresses on which it rests. They cannot change while they are here.
    pub(super) kept: Vec<Dynamic>,
    /// The number of parts that were read.
    pub(super) size: usize,
}

impl PartialEq for Fingerprint {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

/// The addresses of the captured variables that code is given. Such a variable counts by its index, and not by its value.
type Variables<'a> = &'a [Option<usize>];

impl Fingerprint {
    pub(super) fn of<'a>(
        values: impl IntoIterator<Item = &'a Dynamic>,
        budget: usize,
        variables: Variables,
        host: &dyn Host,
    ) -> Option<Self> {
        let mut digest = Digest {
            hasher: Xxh3Default::new(),
            budget,
            variables,
            host,
            is_lasting: true,
            kept: Vec::new(),
        };
        values.into_iter().try_for_each(|value| digest.value(value, 0))?;
        let Digest { hasher, is_lasting, kept, .. } = digest;
        Some(Self { digest: hasher.digest128(), is_lasting, kept, size: budget - digest.budget })
    }
}

struct Digest<'a> {
    hasher: Xxh3Default,
    budget: usize,
    variables: Variables<'a>,
    host: &'a dyn Host,
    is_lasting: bool,
    kept: Vec<Dynamic>,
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
            let variable = variable_address(value);
            if let Some(index) =
                variable.and_then(|_| self.variables.iter().position(|&it| it == variable))
            {
                self.word(11, index as i64);
                return Some(());
            }
            variable.is_none_or(|address| !self.host.is_lent(address)).then_some(())?;
            let was_lasting = std::mem::replace(&mut self.is_lasting, true);
            self.value(&*value.read_lock::<Dynamic>()?, depth)?;
            if !self.is_lasting && variable.is_none() {
                self.kept.push(value.clone());
                self.is_lasting = true;
            }
            self.is_lasting &= was_lasting;
            return Some(());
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
            self.is_lasting = false;
            self.word(10, std::ptr::from_ref::<Dynamic>(&*value.read_lock()?).addr() as i64);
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
