//! Every example in the README and the manual runs. The reference page holds those of `help`.

use crate::support::{Folder, files_in, in_repository};

#[test]
fn every_example_runs() {
    let mut count = 0;
    for page in files_in("docs", "md").into_iter().chain([in_repository("README.md")]) {
        let text = std::fs::read_to_string(&page).unwrap().replace("\r\n", "\n");
        for block in text.split("```rhai\n").skip(1) {
            let (code, after) = block.split_once("```\n").unwrap();
            let folder = Folder::new();
            folder.write("example.rhai", code);
            let ran = folder.run(&["example.rhai"]);
            assert_eq!(ran.status, Some(0), "{page:?}:\n{code}\n{}", ran.err);
            // A block of text right after an example is what it prints.
            if let Some(shown) = after.trim_start().strip_prefix("```text\n") {
                assert_eq!(ran.out, shown.split("```").next().unwrap(), "{page:?}:\n{code}");
            }
            count += 1;
        }
    }
    assert!(count > 60);
}

#[test]
fn the_tour_runs_and_fits_a_screen() {
    let tour = Folder::new().run(&["-e", "help()"]).out;
    assert!(tour.lines().count() <= 22 && tour.lines().all(|line| line.len() < 80));
    let mut workbench = heurpad::Workbench::new();
    let mut entry = String::new();
    let mut last = String::new();
    for line in tour.lines().filter(|line| line.starts_with("    ")) {
        entry += line;
        if entry.matches('{').count() == entry.matches('}').count() {
            last = workbench.run(&std::mem::take(&mut entry)).unwrap();
        }
    }
    assert!(last.starts_with("astar with wrong_rows: solved in 20 steps"), "{last}");
}

#[test]
fn the_generated_pages_are_current() {
    heurpad::reference::assert_pages_are_current();
}

#[test]
fn everything_has_prose_and_an_example() {
    heurpad::reference::assert_everything_has_prose_and_an_example();
}

#[test]
fn no_function_is_registered_without_help() {
    heurpad::reference::assert_every_function_has_help();
}
