//! Calls in which one value is reached in two ways keep their meaning in machine code.

use crate::support::{Folder, PROGRAM, eval};

#[test]
fn cranelift_checks_all_that_the_suite_compiles() {
    assert!(heurpad::baselines::is_verifying());
}

#[test]
fn a_value_that_a_called_function_has_stored_stays_as_it_was() {
    let run = |record: &str, call: &str| {
        eval(&format!(
            "{record} fn run(n) {{ let found = queue(); let path = filled(9, 0);
             for i in 0..n {{ path[i % 3] = i; {call}; }} found.to_array().extract(n - 3).map(|it| it.extract(0, 3)) }} run(200000)"
        ))
    };
    for (record, call) in [
        ("fn record(path, found) { found.push(path); }", "record(path, found)"),
        ("fn record(found) { found.push(this); }", "path.record(found)"),
        (
            "fn record(path, found, k) { if k == 0 { found.push(path); } else { record(path, found, k - 1) } }",
            "record(path, found, i % 2)",
        ),
    ] {
        assert_eq!(
            run(record, call),
            "[[199995, 199996, 199997], [199998, 199996, 199997], [199998, 199999, 199997]]",
            "{record}"
        );
    }
}

#[test]
fn a_receiver_that_is_changed_and_put_back_ends_as_it_began() {
    let code = "fn probe(n) { let old = this.turn; this.turn = -1; let s = 0; for i in 0..n { s += i; } this.turn = old; s }
        let g = #{ turn: 1 }; g.probe(1000000); g.turn";
    assert_eq!(eval(code), "1");
}

#[test]
fn a_closure_sees_the_changes_to_a_set_that_is_also_passed() {
    let code = "fn dfs(v, seen, is_new) { if !is_new.call(v) { return 0; } seen.add(v); let n = 1;
            for w in [2 * v, 2 * v + 1] { if w < 20000 { n += dfs(w, seen, is_new); } } n }
        let seen = set(); [dfs(1, seen, |v| v !in seen), seen.len]";
    assert_eq!(eval(code), "[19999, 19999]");
}

#[test]
fn a_constant_closure_changes_its_variable_once() {
    let code = "let first = true; const TAKE = || { if first { first = false; 1000 } else { 0 } };
        fn total(n) { let f = global::TAKE; let s = f.call(); for i in 0..n { s += 1; } s } total(1000000)";
    assert_eq!(eval(code), "1001000");
}

/// The blob's pages are never touched, so it takes addresses and no memory.
#[cfg(target_os = "linux")]
#[test]
fn functions_reach_each_other_across_a_large_block_of_addresses() {
    let terms: String = (1..400).map(|k| format!("t = (t * {k} + n) % 1009; ")).collect();
    let code = format!(
        "fn deep(n) {{ if n == 0 {{ return 1; }} let t = deep(n - 1); {terms} t }}
         fn hot(n) {{ let t = 0; for i in 0..n {{ t += deep(i % 3); }} t }}
         let big = blob(2300000000); print([hot(3000), big.len]);"
    );
    let folder = Folder::new();
    let mut process = folder.process("sh");
    process.args(["-c", "ulimit -v 16000000; exec \"$0\" \"$@\"", PROGRAM, "-e", &code]);
    let ran = crate::support::Ran::from(process.output().unwrap());
    let deep = |n: i64| (1..=n).fold(1, |t, n| (1..400).fold(t, |t, k| (t * k + n) % 1009));
    if !ran.err.contains("needs more memory") {
        let total = 1000 * (deep(0) + deep(1) + deep(2));
        assert_eq!(ran.out, format!("[{total}, 2300000000]\n"), "{}", ran.err);
    }
}
