//! Notes on names that may mislead: those that look like others, and those of totals.

use std::hash::{BuildHasher, Hasher};

use foldhash::HashMap;

use super::error::{InputError, quote};
use super::notes::Notes;
use super::text::is_space;

/// Whether a row of this name most likely holds totals or means.
pub(super) fn is_summary(name: &str) -> bool {
    let labels = ["total", "totals", "grand total", "sum", "average", "avg", "mean", "median"];
    labels.iter().any(|label| label.eq_ignore_ascii_case(name.trim_end_matches(':')))
}

/// Notes the name of the row on a line, if it `is_summary`.
pub(super) fn note_if_summary(name: &str, line: usize, notes: &mut Notes) {
    if is_summary(name) {
        let name = quote(name);
        notes.at(
            line,
            format!("{name} was read as a row like the others; if it sums them up, delete it"),
        );
    }
}

/// Notes the first name that is in Unicode's decomposed form, in which macOS may give it.
pub(super) fn note_decomposed<'a>(mut names: impl Iterator<Item = &'a str>, notes: &mut Notes) {
    // Accents, the vowels of Korean syllables, and the voicing marks of Japanese.
    let joins_the_last =
        |c| matches!(c, '\u{300}'..='\u{36f}' | '\u{1161}'..='\u{1175}' | '\u{3099}' | '\u{309a}');
    if let Some(name) = names.find(|name| !name.is_ascii() && name.contains(joins_the_last)) {
        notes.add(InputError::new(format!(
            "{} has a letter that is stored in parts (NFD), so it does not equal the same name as it is \
             usually typed (NFC); if they should match, type it again in the file",
            quote(name)
        )));
    }
}

/// Notes the first two of some different names that are alike but for case, the width of their
/// letters, or spaces and full stops at their ends. Names as short as `a` and `A` are meant to differ.
pub(super) fn note_lookalikes<'a>(names: impl Iterator<Item = &'a str>, notes: &mut Notes) {
    let (mut seen, hashing) = (HashMap::default(), foldhash::fast::FixedState::default());
    for name in names.filter(|name| name.chars().nth(2).is_some()) {
        let mut hasher = hashing.build_hasher();
        plain_letters(name).for_each(|c| hasher.write_u32(c.into()));
        if let Some(other) = seen.insert(hasher.finish(), name)
            && plain_letters(other).eq(plain_letters(name))
        {
            let (first, second) = (quote(other), quote(name));
            let note = format!(
                "{first} and {second} were read as two names; if they are one, spell them alike"
            );
            return notes.add(InputError::new(note));
        }
    }
}

fn plain_letters(name: &str) -> impl Iterator<Item = char> {
    let narrow = |c: char| match c {
        '！'..='～' => char::from(b'!' + (c as u32 - '！' as u32) as u8),
        _ => c,
    };
    let bare = name.trim_end_matches(|c| c == '.' || is_space(c)).trim_start_matches(is_space);
    bare.chars().map(narrow).flat_map(char::to_lowercase)
}
