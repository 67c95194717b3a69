//! The hashes by which a `switch` knows its cases.

use std::hash::{BuildHasher, BuildHasherDefault};

use rhai::Dynamic;

/// Hashes a value as Rhai does for a `switch`. Rhai's tree keeps only the hashes of the cases, and
/// its own hash function is not exported.
pub(crate) fn case_hash(value: &Dynamic) -> u64 {
    match *rhai::config::hashing::get_hashing_seed() {
        Some(seeds @ [a, b, c, d]) if seeds != [0; 4] => {
            ahash::RandomState::with_seeds(a, b, c, d).hash_one(value)
        }
        _ => BuildHasherDefault::<ahash::AHasher>::default().hash_one(value),
    }
}
