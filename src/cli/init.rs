//! `--init`: the bundled examples, written out.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::Context;

use super::terminal::Terminal;
use crate::script::Console;

/// Each file of `scripts/` and `data/`, as the build script lists them.
const BUNDLED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

pub(super) fn write_examples(folder: &Path, terminal: &Terminal) -> anyhow::Result<()> {
    let mut written: usize = 0;
    for (name, bytes) in BUNDLED {
        let path = folder.join(name);
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent)
            .with_context(|| format!("cannot make the folder {}", parent.display()))?;
        match File::create_new(&path).and_then(|mut file| file.write_all(bytes)) {
            Ok(()) => written += 1,
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                terminal.note(&format!("kept {}, which was already there", path.display()));
            }
            Err(error) => {
                return Err(error).with_context(|| format!("cannot write {}", path.display()));
            }
        }
    }
    let first = folder.join("scripts").join("hw1.rhai");
    terminal.remark(&format!("Wrote {written} files. Try: heurpad {}", first.display()));
    Ok(())
}
