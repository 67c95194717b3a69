//! Quick comparison of the keys of a map. Their type takes two calls to give out its text.

#![allow(unsafe_code, reason = "it reads the representation of a short string")]

use std::borrow::Borrow;
use std::cmp::Ordering;

use rhai::Identifier;

/// A key to look up in a map. It is ordered as its text is.
#[derive(PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct MapKey(Identifier);

impl MapKey {
    #[inline(always)]
    pub(crate) fn of(text: &Identifier) -> &Self {
        // SAFETY: it is a transparent wrapper.
        unsafe { &*std::ptr::from_ref(text).cast() }
    }

    /// A number that is ordered as the text is, if that has at most seven bytes.
    #[inline(always)]
    pub(crate) fn short(&self) -> Option<u64> {
        // SAFETY: the first word is an even address, or else a byte that is odd and holds the length, and then seven bytes of
        // text, which are all initialised. `check_layout` confirms that.
        let word = unsafe { std::ptr::from_ref(self).cast::<u64>().read() };
        let len = word >> 1 & 0x7f;
        let is_short = cfg!(target_endian = "little") && word & 1 == 1 && len < 8;
        is_short.then(|| (word >> 8 & ((1 << (8 * len)) - 1)).swap_bytes() | len)
    }
}

pub(super) fn check_layout() {
    let [short, long] = ["ab", "a key that is too long to lie in place"]
        .map(|text| MapKey::of(&text.into()).short());
    assert!(short.is_none_or(|word| word == 0x6162 << 48 | 2) && long.is_none());
}

impl Borrow<MapKey> for Identifier {
    #[inline(always)]
    fn borrow(&self) -> &MapKey {
        MapKey::of(self)
    }
}

impl Ord for MapKey {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.short(), other.short()) {
            (Some(a), Some(b)) => a.cmp(&b),
            _ => self.0.cmp(&other.0),
        }
    }
}

impl PartialOrd for MapKey {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
