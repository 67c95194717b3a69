//! Lists the files of `scripts/` and `data/`, so that the program can carry them.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut entries: Vec<String> = Vec::new();
    for folder in ["scripts", "data"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = format!("{folder}/{}", entry.file_name().display());
            if Path::new(&name).is_file() && !name.contains("/.") {
                let path = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {name:?})");
                entries.push(format!("({name:?}, include_bytes!({path})),"));
            }
        }
    }
    entries.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join("bundled.rs"), format!("&[{}]", entries.join("\n")))
}
