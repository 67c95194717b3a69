//! The files in `tests/stored` were written by releases, and are never edited.

use crate::support::{Folder, in_repository};

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(in_repository("tests/stored").join(name)).unwrap()
}

fn folder_with(names: &[&str]) -> Folder {
    let folder = Folder::new();
    for name in names {
        folder.write(name, stored(name));
    }
    folder
}

#[test]
fn a_journal_and_its_tables() {
    let folder =
        folder_with(&["experiment.rhai", "journal-1.jsonl", "table-1.json", "table-1.csv"]);
    let ran = folder.run(&["experiment.rhai"]);
    assert!(ran.status == Some(0) && ran.err.contains("5 of the 12 runs came from"), "{}", ran.err);
}

#[test]
fn a_journal_with_extra_columns() {
    let ran = folder_with(&["columns.rhai", "journal-1-columns.jsonl"]).run(&["columns.rhai"]);
    assert!(ran.status == Some(0) && ran.err.contains("6 of the 6 runs came from"), "{}", ran.err);
}

#[test]
fn a_journal_of_runs_that_read_a_file() {
    let folder = folder_with(&["files.rhai", "journal-1-files.jsonl"]);
    folder.write("weight.txt", "2");
    assert!(folder.run(&["files.rhai"]).err.contains("2 of the 2 runs came from"));
    folder.write("weight.txt", "3");
    assert!(
        folder.run(&["files.rhai"]).err.contains("weight.txt, which its runs read, has changed")
    );
}

#[test]
fn a_graph_and_a_scene() {
    let folder = folder_with(&["graph-1.json", "graph-1.dot", "scene-1.json"]);
    let script = String::from_utf8(stored("values.rhai")).unwrap()
        + "for file in [`graph-1.json`, `graph-1.dot`] { assert_eq(to_json(load_graph(file)), to_json(roads)); }
           assert_eq(to_json(load_scene(`scene-1.json`)), to_json(yard));";
    let ran = folder.run(&["-e", &script]);
    assert_eq!((ran.status, ran.err.as_str()), (Some(0), ""));
}

#[test]
fn the_table_of_an_abstraction() {
    let (folder, name) =
        (folder_with(&["abstraction.rhai"]), "abstraction-d5726b921f8a30c9.v1.table");
    folder.write(&format!("home/tables/{name}"), stored(name));
    let ran = folder.run(&["abstraction.rhai"]);
    assert!(
        ran.out == "[0, 77, 69, 73, 78]\n" && !ran.err.contains("damaged"),
        "{}{}",
        ran.out,
        ran.err
    );
    // A table that it did not find would be built beside it.
    assert_eq!(std::fs::read_dir(folder.path("home/tables")).unwrap().count(), 1);
}

#[test]
fn a_pattern_table() {
    let (folder, name) = (Folder::new(), "3x6-blank0-cells-10-11-15-16-17.v1.table");
    folder.write(&format!("home/tables/{name}"), stored(name));
    let ran = folder.run(&[
        "-e",
        "let p = puzzle(`7 1 2 3 4 5 / 13 8 x 9 10 6 / 14 15 16 17 11 12`);
         pattern_database([[1, 2, 3, 7, 8]]).call(p.start, p.goal)",
    ]);
    // A table that it could not read would get a note, and one that it did not find would be built beside it.
    assert_eq!((ran.out.as_str(), ran.err.as_str()), ("16\n", ""));
    assert_eq!(std::fs::read_dir(folder.path("home/tables")).unwrap().count(), 1);
}
