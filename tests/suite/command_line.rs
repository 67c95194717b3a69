use std::process::Stdio;

use crate::support::{Folder, PROGRAM, Ran, files_in};

#[test]
fn scripts_come_from_files_arguments_and_pipes() {
    let folder = Folder::new();
    folder.write("sub/a.rhai", "print([SCRIPT_DIR] + ARGS); let x = 7; x");
    assert_eq!(folder.run(&["sub/a.rhai", "--seed", "-e"]).out, "[\"sub\", \"--seed\", \"-e\"]\n");
    assert!(folder.run(&["sub/a.rhai", "--seed", "1"]).err.contains("put it before"));
    assert_eq!(folder.run(&["-e", "-1 + 3"]).out, "2\n");
    assert_eq!(folder.run(&["-e", "let x = 1;"]).out, "");
    assert_eq!(folder.run_with_input(&[], "print(f());\nfn f() {\n1\n}").out, "1\n");
    assert_eq!(folder.run_with_input(&["-i", "sub/a.rhai"], "print(x)").out, "[\"sub\"]\n7\n");
    assert_eq!(folder.run_with_input(&[], "print(1); if true {").status, Some(1));
}

#[test]
fn exit_statuses() {
    let folder = Folder::new();
    let status = |args: &[&str]| folder.run(args).status.unwrap();
    assert_eq!(status(&["-e", "astar(puzzle(`213456780`))"]), 0);
    assert_eq!(status(&["-e", "throw 1"]), 1);
    assert_eq!(status(&["missing.rhai"]), 1);
    for wrong in [
        &["--nonsense"][..],
        &["--seed", "x"],
        &["--max-memory", "lots"],
        &["--max-seconds", "0"],
        &["-e"],
    ] {
        assert_eq!(status(wrong), 2);
    }
}

#[test]
fn a_random_seed_is_reported_and_repeats() {
    let folder = Folder::new();
    let first = folder.run(&["--seed", "random", "-e", "random()"]);
    let seed = first.err.split_whitespace().last().unwrap();
    assert_eq!(folder.run(&["--seed", seed, "-e", "random()"]).out, first.out);
    assert_eq!(folder.run(&["-e", &format!("seed({seed}); random()")]).out, first.out);
    assert_ne!(folder.run(&["-e", "random()"]).out, first.out);
}

#[test]
fn colour_is_only_for_terminals_or_on_request() {
    let folder = Folder::new();
    assert!(!folder.run(&["-e", "oops"]).err.contains('\x1b'));
    assert!(folder.run(&["--color", "always", "-e", "oops"]).err.contains('\x1b'));
}

#[test]
fn init_writes_the_examples_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.write("course/scripts/queens.rhai", "mine");
    let ran = folder.run(&["--init", "course"]);
    assert!(ran.status == Some(0) && ran.err.contains("kept"));
    assert_eq!(folder.read("course/scripts/queens.rhai"), "mine");
    for script in files_in("scripts", "rhai") {
        assert!(folder.path("course/scripts").join(script.file_name().unwrap()).exists());
    }
    assert!(folder.run(&["course/scripts/hw1.rhai"]).out.starts_with("Input: the bundled"));
}

#[cfg(unix)]
#[test]
fn init_writes_what_runs_the_first_assignment_and_what_editors_need() {
    let folder = Folder::new();
    folder.run(&["--init", "."]);
    // These are the Makefile's own commands, since the tests must not need `make`.
    let makefile = folder.read("Makefile");
    let recipe = makefile.split("hw1:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let ran = folder
        .process("sh")
        .args(["-ec", &format!("{recipe}\n./hw1 data/unsolvable.txt")])
        .output()
        .unwrap();
    assert!(ran.status.success() && folder.read("out.txt").contains("Unable to find a solution"));
    assert!(folder.read("heurpad.d.rhai").contains("fn astar("));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    let mut command = folder.process(PROGRAM);
    command
        .args(["-e", "loop { try { print(1); } catch {} }"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!((ran.status, ran.err.as_str()), (Some(0), ""));
}

#[cfg(unix)]
#[test]
fn saving_keeps_a_link_and_names_a_missing_folder() {
    let folder = Folder::new();
    folder.write("real.txt", "old");
    std::os::unix::fs::symlink("real.txt", folder.path("link.txt")).unwrap();
    folder.run(&["-e", "save(`new`, `link.txt`)"]);
    assert_eq!(folder.read("real.txt"), "new");
    assert!(folder.run(&["-e", "save(`x`, `no/a.txt`)"]).err.contains("its folder does not exist"));
    assert!(folder.run(&["-e", "save([1], `real.txt`)"]).err.contains("saved as .json"));
    assert_eq!(folder.read("real.txt"), "new");
}
