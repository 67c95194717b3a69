//! Loops run as machine code wherever they stand, and their effects happen once and in order.

use crate::compiled_calls::alike;
use crate::support::Folder;

/// The script's first loop must have run as machine code, and have given the same as on the evaluator.
#[track_caller]
fn compiles(code: &str) {
    let trace = alike(code);
    assert!(trace.contains("a loop ran") && !trace.contains("a loop was"), "{code}\n{trace}");
}

#[test]
fn every_kind_of_loop_outside_a_function() {
    compiles("let t = 0; for i in range(90, -5, -7) { t += i; } print(t);");
    compiles(
        "let t = []; for (x, i) in [4, 5, 6] { if i == 1 { continue; } t.push([x, i]); } print(t);",
    );
    compiles(
        "let n = 27; let steps = 0; while n != 1 { n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 }; steps += 1; } print(steps);",
    );
    compiles("let n = 0; do { n += 1; if n == 5 { continue; } } until n % 5 == 0; print(n);");
    compiles("let n = 0.5; print(loop { n *= 3; if n > 99 { break `at ${n}`; } });");
    compiles(
        "const K = [1, 2]; let t = 0; for i in 0..9 { try { t += K[i % 2]; } catch { t = -1; } } print(t);",
    );
}

#[test]
fn the_open_cells_of_a_grid() {
    for cell in ["[i % 5 - 1, i / 5 - 1]", "cells[i % 3]", "[i % 3, 1.0]"] {
        compiles(&format!(
            "let maps = [grid(`S#G\n.#.`), grid(`#..\nSG#`)]; let cells = [[0, 0], [1, 1], [2, 1]]; let seen = [];
             for i in 0..25 {{ seen.push(maps[i % 2].is_open({cell})); }} print(seen);"
        ));
    }
    alike("let map = grid(`S.G`); for cell in [[0, 0], [1, 0, 0]] { print(map.is_open(cell)); }");
}

#[test]
fn a_loop_that_returns_keeps_what_others_can_see() {
    compiles(
        "fn f(seen) { debug(seen); let own = queue([0]); let kept = queue(); this.push(0);
            for i in 0..9 { own.push(i); kept.push(i); seen.add(i); this.push(i); if i == 5 { return kept; } } }
         let a = []; let s = set(); print([a.f(s), a, s]);",
    );
}

#[test]
fn output_appears_once_though_a_turn_faults() {
    compiles(
        "let a = [1, 2, 3]; try { for i in 0..9 { print(i); print(a[i]); } } catch { print(`caught`); }",
    );
    compiles(
        "let s = set(); for i in 0..9 { print(i); s.add(i); if i % 4 == 3 { print(s - set([1])); } print(random()); }",
    );
    compiles(
        "let t = timestamp(); let a = [1, 2]; try { for i in 0..9 { if t.elapsed < 1e6 { print(i); } print(a[i]); } } catch { print(`caught`); }",
    );
}

#[test]
fn captured_and_constant_data_is_written_to() {
    compiles(
        "let calls = 0; let f = |x| { calls += 1; x }; let t = 0; for i in 0..9 { t += f.call(i); } print([t, calls]);",
    );
    compiles(
        "let calls = 0; let f = || calls += 1; for i in 0..9 { f.call(); calls *= 2; } print(calls);",
    );
    compiles(
        "const MEMO = dict(); fn fib(n) { if n !in global::MEMO { global::MEMO[n] = if n < 2 { n } else { fib(n - 1) + fib(n - 2) }; } global::MEMO[n] }
         let t = 0; for i in 0..40 { t += fib(i); } print([t, MEMO.len]);",
    );
}

#[test]
fn a_loop_is_entered_with_a_chain_of_nodes() {
    compiles(
        "let node = (); for c in \"abcdef\" { node = #{ name: c, parent: node }; } let early = node;
         for i in 0..5 { node = #{ name: 'z', parent: node.parent }; node = #{ name: 'y', parent: node }; } print([node, early]);",
    );
}

#[test]
fn the_operations_on_bits() {
    compiles(
        "let all = []; for n in [0, 1, -1, 1 << 63, 0x7fffffffffffffff, 12] {
            for by in [0, 1, 63, 64, 99] { all.push(unsigned_shr(n, by)); }
            all += [count_ones(n), trailing_zeros(n), n.leading_zeros(), wrapping_add(n, 1), wrapping_sub(0, n), wrapping_mul(n, n)];
         } print(all);",
    );
}

/// Each would take hours if it were quadratic.
#[test]
fn a_loop_that_is_linear_on_the_evaluator_stays_so() {
    for (setup, turn, result) in [
        (
            "let o = #{ log: [], name: `x` };",
            "o.log.push(i); if o.name == `y` { n += 1; }",
            "o.log.len - 1",
        ),
        (
            "fn last() { this[-1] } let a = [[-1]];",
            "let p = a.last(); a.push([p[0] + 1]);",
            "a[-1][0]",
        ),
        ("let a = [];", "a.push(i); n += sum(a.extract(-3));", "a[-1]"),
        ("let a = [];", "let mark = a.len; a.push(i); a.push(i); a.truncate(mark + 1);", "a[-1]"),
        (
            "let d = dict(); for k in 0..50000 { d[k] = 0; }",
            "let k = i % 50000; d[k] = d.remove(k); for first in d { break; } n = i;",
            "n",
        ),
    ] {
        let code = format!("{setup} let n = 0; for i in 0..1000000 {{ {turn} }} {result}");
        let ran = Folder::new().run(&["--max-seconds", "120", "-e", &code]);
        assert_eq!(ran.out, "999999\n", "{code}\n{}", ran.err);
    }
}

#[test]
fn the_profile_names_what_is_not_compiled() {
    let code =
        "fn slow(s) { eval(s) }\nlet s = `1`; let n = 0;\nfor i in 0..1_000_000 { n += slow(s); }";
    let ran = Folder::new().run(&["--profile", "-e", code]);
    let row = ran.err.lines().find(|line| line.contains("line 3") && line.contains("a loop"));
    assert!(
        row.is_some_and(|row| row.contains("no: it uses `eval`") && row.ends_with("line 1)")),
        "{}",
        ran.err
    );
}

#[test]
fn a_blob_is_filled_and_read() {
    compiles(
        "let b = blob(19, 200); let old = b; for i in 0..30 { b[i % 19 - 9] += i * 7; b[-1] = -i; } print([b, old]);",
    );
    compiles(
        "let all = []; for n in 0..20 { let b = blob(n); if n > 0 { b[n / 2] = 300; } let t = 0; for x in b { t += x; } all.push(b); print([t, b.len, len(b)]); } print(all);",
    );
    compiles("let b = blob(3); try { for i in 0..9 { b[i] = 1; } } catch { print(b); }");
    let heuristic = "let table = blob(9, 0); for i in 0..9 { table[i] = i / 3; } astar(puzzle(`123405786`), |b| table[8 - b.blank], #{ compile: true }).steps";
    assert_eq!(Folder::new().run(&["-e", heuristic]).out, "2\n");
}

#[test]
fn a_method_that_changes_its_receiver_is_never_lost() {
    for code in [
        "let d = dict(); d[1] = dict(); d[1][2] = []; for i in 0..3 { d.get(1)[2].push(i); } print(d);",
        "const D = dict(); D[2] = []; fn t() { global::D } for i in 0..3 { t()[2].push(i); } print(D);",
        "fn grow() { this = this.copy(); this.add(this.len()); } let d = set(); let f = || d.grow(); for i in 0..3 { f.call(); } print(d);",
        "fn reset() { this = dict(); } let d = dict(); d[1] = 1; let a = [d]; for i in 0..2 { a.for_each(|| this.reset()); } print(a);",
        "fn inc() { this = (this ?? 0) + 1; } let a = [(), 1]; for i in 0..2 { a[i]?.inc(); } print(a);",
        "fn m(d) { d.remove(1); this.push(3); } let d = dict(); d[1] = [1]; try { for i in 0..1 { d[1].m(d); } } catch { print(d); }",
        "let o = #{ n: 0, items: [1, 2, 3] }; o.items.for_each(|| { o.n += this; this *= 2; }); print(o);",
        "let n = 3; let f = || n; fn r(f) { f.call() } print(r(f).tag); n.tag = 4; print(r(f).tag);",
        "fn f(b) { let s = 0; for x in b { s += x; } s } print([f(blob(3, 2)), sum(blob(3, 2))]);",
    ] {
        alike(code);
    }
}

#[test]
fn an_array_that_recursion_keeps_in_a_container_is_not_written_in_place() {
    compiles(
        "fn walk(path, n) { let d = dict(); if n == 0 { d[0] = path; return d; } walk(path, n - 1) }
         let p = []; let o = []; for i in 0..3 { p.push(i); o.push(walk(p, i)); p.pop(); p.push(9); } print(o);",
    );
    compiles(
        "fn rec(x, node, n) { if n > 0 { return rec(x, node, n - 1); } node.p.c.push(x); 1 } let q = queue(); let a = [0];
         for i in 0..3 { a.push(i); rec(a, #{ c: (), p: #{ c: q, p: () } }, i); a[0] = i + 10; } print(q);",
    );
}

#[test]
fn a_games_rules_see_what_a_loop_has_changed() {
    for (setup, value) in [("let k = 1;", "k"), ("let d = dict(); d[0] = 1;", "d[0]")] {
        alike(&format!(
            "{setup} let g = game(#{{ start: 0, turn: |s| 1, moves: |s| [1, 2], play: |s, m| s + m * {value}, outcome: |s| if s > 10000000 {{ 1 }} }});
             let t = 0; for i in 0..3000 {{ {value} += 1; t += g.play(1).state; }} print(t);"
        ));
    }
}
