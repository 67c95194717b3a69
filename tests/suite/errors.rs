//! The wrong scripts in `tests/errors`, each with its message beside it.

use crate::support::{Folder, files_in};

#[test]
fn wrong_scripts_get_their_messages() {
    for script in files_in("tests/errors", "rhai") {
        let (folder, name) = (Folder::new(), script.file_name().unwrap().to_str().unwrap());
        folder.write(name, std::fs::read(&script).unwrap());
        let ran = folder.run(&[name]);
        assert_eq!(ran.status, Some(1), "{name}");
        for internal in
            ["anon$", "i64", "f64", "heurpad::", "alloc::", "Immutable", "__hidden", "Dynamic"]
        {
            assert!(!ran.err.contains(internal), "{}", ran.err);
        }
        insta::with_settings!({ snapshot_path => "../errors", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name.trim_end_matches(".rhai"), ran.err);
        });
    }
}
