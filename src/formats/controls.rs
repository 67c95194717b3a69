//! The control characters that a text file cannot keep, in the names of saved tables and graphs.
//!
//! Reading refuses NUL as a sign of a binary file, turns a carriage return into a newline, and
//! drops the SUB that ends an MS-DOS file. Each is saved as its Unicode picture, such as ␀, and an
//! invisible variation selector, which tells it from a picture that was typed.

const STAND_INS: [(&str, &str); 3] =
    [("\0", "\u{2400}\u{fe0e}"), ("\r", "\u{240d}\u{fe0e}"), ("\x1a", "\u{241a}\u{fe0e}")];

pub(crate) fn protect(text: String) -> String {
    STAND_INS.into_iter().fold(text, |text, (control, stand_in)| replaced(text, control, stand_in))
}

pub(crate) fn restore(text: String) -> String {
    if !text.contains('\u{fe0e}') {
        return text;
    }
    STAND_INS.into_iter().fold(text, |text, (control, stand_in)| replaced(text, stand_in, control))
}

fn replaced(text: String, old: &str, new: &str) -> String {
    if text.contains(old) { text.replace(old, new) } else { text }
}
