//! Journals and shards.

use std::process::Stdio;
use std::time::Duration;

use crate::experiments::MIXED;
use crate::support::{Folder, PROGRAM, Ran};

/// It says each time that it starts a run.
const CHATTY: &str = r#"
    fn say(q) { print("run"); first_choice(q, #{ max_steps: 50 }) }
    let starts = [random_queens(6), random_queens(6)];
    let t = compare(starts, configured("héllo", say), #{ trials: 3, journal: "j.jsonl" });
    print(to_json(t));"#;

fn runs_and_table(ran: &Ran) -> (usize, &str) {
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    (ran.out.matches("run\n").count(), ran.out.lines().last().unwrap())
}

#[test]
fn a_journal_cut_anywhere_does_only_the_missing_runs() {
    let folder = Folder::new();
    let first = folder.run(&["-e", CHATTY]);
    let (runs, table) = runs_and_table(&first);
    assert_eq!(runs, 6);
    let whole = folder.read("j.jsonl");
    let ends: Vec<usize> = whole.match_indices('\n').map(|(at, _)| at).collect();
    let inside_a_letter = whole.rfind('é').unwrap() + 1;
    for cut in [
        0,
        9,
        ends[0] - 1,
        ends[0],
        ends[0] + 1,
        ends[2] - 20,
        ends[2],
        inside_a_letter,
        whole.len(),
    ] {
        folder.write("j.jsonl", &whole.as_bytes()[..cut]);
        let kept = ends.iter().filter(|&&end| end <= cut).count().saturating_sub(1);
        assert_eq!(runs_and_table(&folder.run(&["-e", CHATTY])), (6 - kept, table), "cut at {cut}");
        assert_eq!(runs_and_table(&folder.run(&["-e", CHATTY])), (0, table), "cut at {cut}");
        assert_eq!(folder.read("j.jsonl").lines().count(), 7);
    }
    assert_eq!(folder.run(&["-e", r#"to_json(load_table("j.jsonl"))"#]).out.trim(), table);
}

#[test]
fn a_killed_experiment_goes_on_to_the_same_rows() {
    let code = |journal: &str| {
        format!(
            "to_json(compare(random_queens(12), simulated_annealing, #{{ trials: 400, max_steps: 100000, t0: 50, journal: {journal} }}))"
        )
    };
    let folder = Folder::new();
    let mut child = folder
        .process(PROGRAM)
        .args(["-e", &code("`j.jsonl`")])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    while std::fs::read_to_string(folder.path("j.jsonl")).unwrap_or_default().lines().count() < 5 {
        assert!(child.try_wait().unwrap().is_none_or(|status| status.success()));
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let resumed = folder.run(&["-e", &code("`j.jsonl`")]);
    assert!(resumed.err.contains("of the 400 runs came from the journal"), "{}", resumed.err);
    assert_eq!(resumed.out, folder.run(&["-e", &code("()")]).out);
    assert_eq!(folder.read("j.jsonl").lines().count(), 401);
}

const LIBRARY: &str = "const BONUS = 0;\nfn bonus() { global::BONUS }\n";

const GUARDED: &str = r#"
    import "library" as library;
    const SCALE = 1;
    fn unused() { 1 }
    fn deep(b) { global::SCALE * misplaced(b) + library::bonus() }
    fn h(b) { deep(b) /* the estimate */ }
    let weights = [1, 1];
    let heuristics = [h, named("w", |b, goal| weights[0] * [2].map(|b| b - 1)[0] * manhattan(b, goal)), per_tile(|tile, cell| 0)];
    let counting = problem(#{ start: 0, goal: 3, successors: |n| [n + 1] });
    compare([puzzle("x13425786")], [astar], heuristics, #{ trials: 2, max_nodes: 99, journal: "j.jsonl" });
    compare([counting, route(graph([[0, 1, 4]]))], bfs, #{ journal: "k.jsonl" });"#;

#[test]
fn the_journal_of_anything_else_is_refused_and_left_untouched() {
    let folder = Folder::new();
    folder.write("library.rhai", LIBRARY);
    assert_eq!(folder.run(&["-e", GUARDED]).status, Some(0));
    // Even a line that was cut short stays.
    folder.write("j.jsonl", folder.read("j.jsonl") + "{\"run\":");
    let before = folder.read("j.jsonl");
    let refused = |args: &[&str], reason: &str| {
        let ran = folder.run(args);
        assert!(
            ran.status == Some(1)
                && ran.err.contains("different experiment")
                && ran.err.contains(reason),
            "{args:?}\n{}",
            ran.err
        );
    };
    for (old, new, reason) in [
        ("trials: 2", "trials: 3", "it has 2 trials, not 3"),
        ("max_nodes: 99", "max_nodes: 98", "options of `astar` with `h`"),
        ("x13425786", "1x3425786", "subjects"),
        ("[astar]", "[greedy]", "it compares `astar` with `h`"),
        ("deep(b) /*", "deep(b) + 0 /*", "code of `astar` with `h`"),
        ("misplaced(b)", "manhattan(b)", "code of `astar` with `h`"),
        ("SCALE = 1", "SCALE = 2", "code of `astar` with `h`"),
        ("[1, 1]", "[2, 1]", "code of `astar` with `w`"),
        ("b - 1", "b - 2", "code of `astar` with `w`"),
        ("manhattan(b, goal))", "misplaced(b, goal))", "code of `astar` with `w`"),
        ("cell| 0", "cell| 1", "code of `astar` with `per_tile`"),
    ] {
        refused(&["-e", &GUARDED.replace(old, new)], reason);
    }
    refused(&["--seed", "5", "-e", GUARDED], "its seed is");
    folder.write("library.rhai", LIBRARY.replace('0', "1"));
    refused(&["-e", GUARDED], "code of `astar` with `h`");
    assert_eq!(folder.read("j.jsonl"), before);

    folder.write("library.rhai", LIBRARY);
    refused(&["-e", &GUARDED.replace("n + 1", "n + 3")], "subjects");
    refused(&["-e", &GUARDED.replace("1, 4]", "1, 5]")], "subjects");
    let harmless = GUARDED
        .replace("the estimate", "a guess")
        .replace("{ 1 }", "{ 2 }")
        .replace("    ", "\n\t");
    let ran = folder.run(&["--threads", "1", "-e", &format!("random(); {harmless}")]);
    assert!(ran.status == Some(0) && ran.err.contains("6 of the 6 runs came from"), "{}", ran.err);
}

#[test]
fn code_and_values_are_watched_however_they_are_reached() {
    let scaled = "fn h(b, g) { manhattan(b, g) * global::W }";
    for (library, script) in [
        (format!("const W = load_json(`w.json`); {scaled}"), "let h = l::h;"),
        (format!("export const W = parse_int(ARGS[0]); {scaled}"), "let h = l::h;"),
        ("import `deep` as d; fn h(b, g) { manhattan(b, g) * d::W }".into(), "let h = l::h;"),
        ("fn h(b, g) { manhattan(b, g) * w() }".into(), "fn w() { @ } let h = l::h;"),
        (
            String::new(),
            "fn k(x) { x * @ } let n = `k`; let h = |b, g| Fn(n).call(manhattan(b, g));",
        ),
        (String::new(), "fn contains(a, b) { @ == 1 } let h = |b| if 1 in 2 { 0 } else { 1 };"),
    ] {
        let folder = Folder::new();
        folder.write("l.rhai", &library);
        folder.write("deep.rhai", "export let W = load_json(`w.json`);");
        let [first, again, changed] = ["1", "1", "2"].map(|w| {
            let run = "compare(puzzle(`x13425786`), astar, h, #{ journal: `j.jsonl` });";
            folder.write("main.rhai", format!("import `l` as l; {} {run}", script.replace('@', w)));
            folder.write("w.json", w);
            folder.run(&["main.rhai", w]).err
        });
        assert!(!first.contains("error") && again.contains("1 of the 1"), "{first}{again}");
        assert!(changed.contains("different experiment"), "{library} {script}");
    }
    let inner = "compare(puzzle(`123x`), astar, |b| { import `l` as l; 0 }, #{ journal: `j` })";
    assert!(Folder::new().run(&["-e", inner]).err.contains("move the `import` to the top"));
}

#[test]
fn other_files_and_damage_are_named_and_left_untouched() {
    let folder = Folder::new();
    folder.run(&["-e", CHATTY]);
    let good = folder.read("j.jsonl");
    for (content, message) in [
        ("my notes".to_owned(), "not a journal"),
        ("{\"a\": 1}\n".to_owned(), "not a journal"),
        (good.replace("journal\":1", "journal\":2"), "format version 2"),
        (good.replace("{\"run\":2,", "{\"run\":"), "line 4: this line of the journal is damaged"),
        (
            good.replace("{\"run\":2,", "{\"run\":77,"),
            "line 4: this line of the journal is damaged",
        ),
    ] {
        folder.write("j.jsonl", &content);
        let ran = folder.run(&["-e", CHATTY]);
        assert!(ran.err.contains(message), "{}", ran.err);
        assert_eq!(folder.read("j.jsonl"), content);
    }
    folder.write("j.jsonl", format!("\u{feff}{}\r\n", good.replace('\n', "\r\n")));
    assert_eq!(runs_and_table(&folder.run(&["-e", CHATTY])).0, 0);

    let held = std::fs::File::open(folder.path("j.jsonl")).unwrap();
    held.lock().unwrap();
    assert!(folder.run(&["-e", CHATTY]).err.contains("another run is writing"));
}

#[test]
fn shards_equal_one_run() {
    let code = format!(
        "{MIXED} print(to_json(compare(subjects, algorithms, heuristics, options + #{{ journal: `j.jsonl` }}))); random()"
    );
    let alone = Folder::new().run(&["-e", &code]);
    let folder = Folder::new();
    // One shard of three is missing, and one of another count overlaps the rest.
    let shards = ["1/3", "3/3", "2/5"].map(|shard| {
        let mut process = folder.process(PROGRAM);
        process
            .args(["--shard", shard, "-e", &code])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    });
    for shard in shards {
        let ran = Ran::from(shard.wait_with_output().unwrap());
        assert_eq!((ran.status, ran.out.as_str()), (Some(0), ""), "{}", ran.err);
    }
    assert!(!folder.path("j.jsonl").exists());
    let gathered = folder.run(&["-e", &code]);
    assert_eq!(gathered.out, alone.out);
    assert!(gathered.err.contains("203 of the 276 runs came from"), "{}", gathered.err);
    std::fs::remove_file(folder.path("j.shard-1-of-3.jsonl")).unwrap();
    assert!(folder.run(&["-e", &code]).err.contains("276 of the 276 runs came from"));
}

#[test]
fn a_shard_that_cannot_share_says_so() {
    let folder = Folder::new();
    for wrong in ["0/2", "3/2", "2", "a/b"] {
        assert_eq!(folder.run(&["--shard", wrong, "-e", "1"]).status, Some(2));
    }
    assert_eq!(folder.run(&["--shard", "1/2", "--seed", "random", "-e", "1"]).status, Some(2));
    assert!(folder.run(&["--shard", "1/2", "-e", "1"]).err.contains("never called `compare`"));
    assert!(
        folder
            .run(&["--shard", "1/2", "-e", "compare(puzzle(`123x`), bfs)"])
            .err
            .contains("needs a journal")
    );
    let caught =
        "try { compare(puzzle(`123x`), bfs, #{ journal: `j` }); } catch {} print(`went on`)";
    assert_eq!(folder.run(&["--shard", "1/2", "-e", caught]).out, "");
}

/// Runs an experiment with a journal, and gives its notes or its error.
fn with_heuristic(folder: &Folder, heuristic: &str) -> String {
    let code = format!(
        "compare([puzzle(`12/x3`), puzzle(`x2/13`)], astar, {heuristic}, #{{ journal: `j.jsonl` }}).len"
    );
    folder.run(&["-e", &code]).err
}

#[test]
fn a_change_in_a_file_that_the_runs_read_is_noticed() {
    for (heuristic, before, after) in [
        ("|b| parse_int(read_text(`w` + `.txt`))", Some("0"), Some("1")),
        ("|b| load_json(absolute_path(`w.txt`))", Some("0"), Some("1")),
        ("|b| if file_exists(`w.txt`) { 1 } else { 0 }", None, Some("")),
        ("|b| { try { return load_json(`w.txt`); } catch {} 0 }", Some("1"), None),
        ("per_tile(|tile, cell| load_json(`w.txt`))", Some("0"), Some("1")),
    ] {
        let folder = Folder::new();
        let put = |text: Option<&str>| match text {
            Some(text) => drop(folder.write("w.txt", text)),
            None => drop(std::fs::remove_file(folder.path("w.txt"))),
        };
        put(before);
        with_heuristic(&folder, heuristic);
        let journal = folder.read("j.jsonl");
        put(after);
        let said = with_heuristic(&folder, heuristic);
        assert!(said.contains(": w.txt, which its runs read, has changed"), "{heuristic}: {said}");
        assert_eq!(folder.read("j.jsonl"), journal);
        put(before);
        assert!(with_heuristic(&folder, heuristic).contains("2 of the 2 runs came"), "{heuristic}");
        let headers = folder.run(&["-e", "load_table(`j.jsonl`).headers"]).out;
        assert!(headers.ends_with("\"generated\", \"seconds\"]\n"), "{headers}");
    }
}

#[test]
fn a_file_that_a_run_makes_for_itself_is_no_input() {
    let (folder, heuristic) =
        (Folder::new(), "|b| { save(`${b.blank % 2}`, `w.txt`); load_json(`w.txt`) }");
    with_heuristic(&folder, heuristic);
    folder.write("w.txt", "other");
    assert!(with_heuristic(&folder, heuristic).contains("2 of the 2 runs came"));
}

#[test]
fn a_line_that_does_not_say_enough_to_be_trusted_is_done_again() {
    for (heuristic, new, old) in [
        ("|b| load_json(`w.txt`)", "\"heurpad_files\"", "\"unknown\""),
        ("manhattan", "\"solved\"", "\"limit\""),
    ] {
        let folder = Folder::new();
        folder.write("w.txt", "0");
        with_heuristic(&folder, heuristic);
        folder.write("j.jsonl", folder.read("j.jsonl").replacen(new, old, 1));
        for kept in [1, 2] {
            let said = with_heuristic(&folder, heuristic);
            assert_eq!(said, format!("note: {kept} of the 2 runs came from the journal j.jsonl\n"));
        }
    }
}
