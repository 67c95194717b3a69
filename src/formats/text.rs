//! Text as people save it: any common encoding, line ending and separator.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::error::{InputError, Parsed};

/// Bytes as text, with every line ending a plain newline.
pub(crate) fn decode(bytes: &[u8]) -> Parsed<String> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(InputError::new(
            "this is an office document or an archive; save it as plain text",
        ));
    }
    if bytes.starts_with(b"{\\rtf") || bytes.starts_with(b"%PDF") {
        return Err(InputError::new("this is a formatted document; save it as plain text"));
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess_encoding(bytes), 0));
    let (text, damaged) = encoding.decode_without_bom_handling(&bytes[mark..]);
    let text = text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n");
    if let Some(at) = text.find(|c| c == '\0' || (damaged && c == char::REPLACEMENT_CHARACTER)) {
        let cause =
            format!("this is not text: it has bytes that mean nothing in {}", encoding.name());
        return Err(InputError::at(text[..at].matches('\n').count() + 1, cause));
    }
    Ok(text)
}

/// The first line that is not UTF-8, if `decode` takes these bytes for Windows-1252.
pub(super) fn first_line_in_windows_1252(bytes: &[u8]) -> Option<usize> {
    let valid = std::str::from_utf8(bytes).err()?.valid_up_to();
    let is_guessed = Encoding::for_bom(bytes).is_none() && guess_encoding(bytes) == WINDOWS_1252;
    is_guessed.then(|| decode(&bytes[..valid]).unwrap_or_default().matches('\n').count() + 1)
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // In UTF-16, every other byte of plain letters and digits is zero.
    let sample = &bytes[..bytes.len().min(400)];
    let zeros = |skip: usize| sample.iter().skip(skip).step_by(2).filter(|&&b| b == 0).count();
    match (zeros(0), zeros(1)) {
        (0, odd) if odd * 4 > sample.len() => UTF_16LE,
        (even, 0) if even * 4 > sample.len() => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// White space of any kind, and the characters of no width that come along when text is pasted.
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// What may stand between or around fields, the comma aside.
fn is_padding(c: char) -> bool {
    is_space(c) || matches!(c, ';' | '|' | '[' | ']' | '(' | ')' | '{' | '}' | '"' | '\'')
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub(super) number: usize,
    pub(super) text: &'a str,
}

/// The lines that hold something, without their `#` comments.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let all = text.split('\n').zip(1..).map(|(text, number)| Line {
        number,
        text: text.split('#').next().unwrap_or_default().trim_matches(is_space),
    });
    all.filter(|line| fields(line.text).next().is_some())
}

/// Splits at spaces, tabs, commas, semicolons, bars, brackets and quotes.
pub(super) fn fields(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| c == ',' || is_padding(c)).filter(|field| !field.is_empty())
}

/// As `fields`, but a comma inside a field stays there, as a decimal comma must.
pub(super) fn fields_with_commas(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_padding).map(|field| field.trim_matches(',')).filter(|field| !field.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "Brașov 1\r\n2\r3\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let marked = |mark: &[u8], body: &[u8]| [mark, body].concat();
        for bytes in [
            text.as_bytes().to_vec(),
            marked(b"\xef\xbb\xbf", text.as_bytes()),
            marked(b"\xff\xfe", &little),
            marked(b"\xfe\xff", &big),
            little,
            big,
        ] {
            assert_eq!(decode(&bytes).unwrap(), "Brașov 1\n2\n3\n");
        }
        assert_eq!(decode(b"caf\xe9\xa01").unwrap(), "café\u{a0}1");
    }

    #[test]
    fn binary_is_refused() {
        assert!(decode(b"1 2\n\x00\x00\x01\x02").unwrap_err().to_string().contains("line 2"));
        assert!(decode(b"PK\x03\x04...").unwrap_err().to_string().contains("plain text"));
    }
}
