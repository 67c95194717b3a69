//! Files that are no loader's data, known by how they begin.

use super::error::{Parsed, bail};

const AS_TEXT: &str = "save its data as plain text";

/// Names the kind of a file. If it decodes as text, it may still be a formatted document.
pub(super) fn refuse_bytes(bytes: &[u8], is_text: bool) -> Parsed<()> {
    let kind = match bytes {
        [b'{', b'\\', b'r', b't', b'f', ..] => "a formatted document (RTF)",
        [b'%', b'P', b'D', b'F', ..] => "a formatted document (PDF)",
        _ if is_text => return Ok(()),
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => "an office document or an archive",
        [0x1f, 0x8b, ..] | [b'B', b'Z', b'h', ..] => "a compressed file",
        [0x89, b'P', b'N', b'G', ..] => "a PNG image",
        [0xff, 0xd8, 0xff, ..] => "a JPEG image",
        [b'G', b'I', b'F', b'8', ..] => "a GIF image",
        [b'B', b'M', _, _, _, _, 0, ..] => "a BMP image",
        [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => "a TIFF image",
        [b'P', b'4'..=b'6', b'\n', ..] => "a Netpbm image",
        _ if bytes.get(8..12) == Some(b"WEBP") => "a WebP image",
        [0x80, 2..=5, ..] => "a Python pickle",
        [0x93, b'N', b'U', b'M', ..] => "a NumPy array",
        [0, 0, 0x27, 0x0a, ..] => "a shapefile",
        _ if bytes.starts_with(b"PAR1") => "a Parquet file",
        _ if bytes.starts_with(b"SQLite") => "an SQLite database or a GeoPackage",
        _ => return Ok(()),
    };
    bail!("this is {kind}; {AS_TEXT}")
}

/// Refuses text that a loader of rows would misread, or blame for the wrong reason.
pub(super) fn refuse_text(text: &str) -> Parsed<()> {
    let code = text.lines().filter(|line| !line.trim_start().starts_with(';'));
    let start = code.flat_map(str::chars).filter(|c| !c.is_whitespace()).take(400);
    let start = start.collect::<String>().to_lowercase();
    let is_tagged = |tag: &str| start.starts_with('<') && start.contains(tag);
    let size = text.lines().skip(1).find(|line| !line.starts_with('#')).unwrap_or_default();
    let has_size = size.split(' ').map(|n| n.parse::<u32>().is_ok()).eq([true; 2]);
    match text.get(..3) {
        _ if start.starts_with("(define(") => bail!("this is PDDL; `load_pddl` reads it"),
        _ if is_tagged("<svg") && !is_tagged("<graphml") => {
            bail!("this is an SVG image; {AS_TEXT}")
        }
        _ if is_tagged("<html") || is_tagged("<table") => bail!("this is HTML; {AS_TEXT}"),
        Some("P1\n" | "P2\n" | "P3\n") if has_size => bail!("this is a Netpbm image; {AS_TEXT}"),
        _ => Ok(()),
    }
}
