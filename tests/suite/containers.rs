//! `heap`, `queue`, `set` and `dict`.

use crate::support::{Folder, eval, fails};

#[test]
fn a_heap_gives_the_least_and_the_oldest_among_equals() {
    let code = "let h = heap(); let all = [];
        for i in 0..200 { let p = random_int(0, 9); h.push(if i % 2 == 0 { p } else { p * 1.0 }, i); all.push([p, i]); }
        all.sort();
        assert_eq(h.to_array(), all.map(|entry| entry[1]));
        for entry in all { assert_eq([h.least, h.peek(), h.pop()], [entry[0], entry[1], entry[1]]); }
        h.is_empty()";
    assert_eq!(eval(code), "true");
    let arrays =
        r#"let h = heap(); for p in [[1, "a"], [1, 2], [1], [0.5, 9]] { h.push(p, 0); } h"#;
    assert_eq!(eval(arrays), r#"heap([0.5, 9]: 0, [1]: 0, [1, 2]: 0, [1, "a"]: 0)"#);
}

#[test]
fn a_priority_must_have_an_order() {
    fails("heap().push(0.0 / 0.0, 1)", "a priority must be a number or an array");
    fails(r#"heap().push("a", 1)"#, "the order is `push(priority, item)`");
    fails("heap().push([1, [0.0 / 0.0]], 1)", "which has no order");
    fails(r#"heap().push([1, board("123x")], 1)"#, "which has no order");
    fails("let h = heap(); h.push(1, 1); h.push([1], 1)", "[1] cannot be compared with 1");
    fails("heap().push([1, 2])", "give the priority first");
}

#[test]
fn an_empty_container_has_nothing_to_give() {
    for code in ["heap().pop()", "heap().peek()", "heap().least", "queue().pop()", "queue().peek()"]
    {
        fails(code, "is empty, so it has no");
    }
}

#[test]
fn keys_are_equal_as_states_are_and_keep_their_order() {
    let code = r#"let d = dict();
        for key in [2, "a", [1, #{ x: 1 }], board("123x"), 2.0, 'a', [1.0, #{ x: 1 }]] { d[key] = d.get(key, 0) + 1; }
        d.remove("a"); d["a"] = 9;
        [d.keys[0], d.keys()[-1], d.values, d.get(7), 2 in d, 3 in d]"#;
    assert_eq!(eval(code), r#"[2, "a", [2, 2, 1, 9], (), true, false]"#);
    let against_an_array = "let s = set(); let a = [];
        for i in 0..600 {
            let x = random_int(0, 40);
            if i % 200 < 90 { s.add(x); if x !in a { a.push(x); } } else { s.remove(x); a.retain(|y| y != x); }
            let seen = []; for y in s { seen.push(y); }
            assert_eq([seen, s.to_array(), s.len], [a, a, a.len]);
        }";
    eval(against_an_array);
}

#[test]
fn a_missing_key_is_an_error_that_shows_it() {
    for code in ["d[[1, 2]]", "d[[1, 2]] -= 1", "d[[1, 2]].push(1)", "d.remove([1, 2])"] {
        fails(&format!("let d = dict(); {code}"), "the dict has no key [1, 2]");
    }
    assert_eq!(eval("let d = dict(); try { d[1] += 1; } catch { d[1] = 5; } d"), "dict(1: 5)");
}

#[test]
fn values_change_in_place_and_properties_do_not_become_keys() {
    let code =
        "let d = dict(); d[2] = []; d[1] = #{ n: 1 }; d[2].push(7); d[2][0] += 1; d[1].n *= 3;
        d.keys.sort(); d.values.len(); d";
    assert_eq!(eval(code), r#"dict(2: [8], 1: #{"n": 3})"#);
    fails("let d = dict(); d.len = 3;", "`len` of type dict cannot be changed");
}

#[test]
fn containers_are_shared_until_copied() {
    let code = "fn fill(h, q, s, d) { h.push(1, 1); q.push(1); s.add(1); d[1] = 1; }
        let all = [heap(), queue(), set(), dict()];
        let copies = all.map(|c| c.copy());
        fill(all[0], all[1], all[2], all[3]);
        [all, copies, all.map(|c| c.len()), all.map(|c| 1 in c), all.map(|c| c == c.copy())]";
    assert_eq!(
        eval(code),
        "[[heap(1: 1), queue(1), set(1), dict(1: 1)], [heap(), queue(), set(), dict()], \
         [1, 1, 1, 1], [true, true, true, true], [true, true, true, true]]"
    );
    fails("problem(#{ start: [dict()], goal: 1, successors: |s| [] })", "is shared");
    fails("set().add(queue())", "is shared");
}

#[test]
fn equality_ignores_the_order_of_a_set_or_a_dict() {
    let code = "fn of(pairs) { let d = dict(); for p in pairs { d[p[0]] = p[1]; } d }
        [set([1, 2]) == set([2, 1]), set([1, 2]) == set([1, 3]), queue([1, 2]) == queue([2, 1]),
         of([[1, 2], [3, 4]]) == of([[3, 4.0], [1, 2]]), of([[1, 2]]) != of([[1, 3]]), of([[1, 2]]) == of([[2, 2]])]";
    assert_eq!(eval(code), "[true, false, false, true, true, false]");
}

#[test]
fn a_loop_fails_if_its_container_is_resized() {
    for code in [
        "let s = set([1]); for x in s { s.add(x + 1); }",
        "let q = queue([1, 2]); for x in q { q.pop(); q.push(x); }",
        "let h = heap(); h.push(1, 1); for x in h { h.pop(); }",
        "let d = dict(); d[1] = 1; for x in d { d.remove(x); }",
    ] {
        fails(code, "gained or lost an item while `for` was going through it");
    }
    assert_eq!(
        eval("let d = dict(); d[1] = 1; d[2] = 2; for k in d { d[k] *= 5; } d.values"),
        "[5, 10]"
    );
}

#[test]
fn a_container_may_hold_itself() {
    let ring = "fn ring(n) { let q = queue([n]); q.push([q]); q }";
    assert_eq!(eval(&format!("{ring} ring(1)")), "queue(1, [queue(...)])");
    assert_eq!(eval(&format!("{ring} [ring(1) == ring(1), ring(1) == ring(2)]")), "[true, false]");
    fails(&format!("{ring} to_json(ring(1))"), "JSON cannot hold a queue that holds itself");
    let doubling = "fn doubled() { let q = queue(); for i in 0..60 { q = queue([q, q]); } q }";
    assert_eq!(eval(&format!("{doubling} doubled() == doubled()")), "true");
}

#[test]
fn a_long_chain_is_printed_in_part_and_freed() {
    let chain = "let q = queue(); for i in 0..30000 { q = queue([q]); }";
    assert!(eval(&format!("{chain} q")).contains("queue(queue(...))"));
    fails(&format!("{chain} to_json(q)"), "inside 100 other containers");
    fails(
        "let d = dict(); d[0] = 0; loop { d[0] = [[[[[[[[d[0]]]]]]]]]; }",
        "nested more than 200000 deep",
    );
}

#[test]
fn json_has_an_object_only_for_keys_that_are_strings() {
    let code = r#"let a = dict(); a["z"] = set([1]); a["b"] = queue(); let b = dict(); b[[0]] = 1; to_json([a, b])"#;
    assert_eq!(eval(code), r#"[{"z":[1],"b":[]},[[[0],1]]]"#);
}

#[test]
fn containers_obey_the_memory_limit() {
    for code in [
        "let q = queue(); let a = filled(5000, 0); loop { q.push(a + [1]); }",
        "set(0..1_000_000_000)",
        "(0..1_000_000).map(|i| filled(1000, i))",
    ] {
        let ran = Folder::new().run(&["--max-memory", "30M", "-e", code]);
        assert!(ran.err.contains("more memory than the limit"), "{code}: {}", ran.err);
    }
}

#[test]
fn a_journal_knows_a_container_by_its_contents() {
    let folder = Folder::new();
    let run = |n: u32| {
        let code = format!(
            r#"let d = dict(); d[1] = {n}; d[2] = d;
            compare(puzzle("123456x78"), astar, |b, g| d[1], #{{ journal: "runs.jsonl" }}).len"#
        );
        folder.run(&["-e", &code]).err
    };
    run(0);
    assert!(run(0).contains("1 of the 1 runs came from the journal"));
    assert!(run(1).contains("or a value that it uses, has changed"));
}

#[test]
fn sets_have_unions_intersections_and_differences() {
    let code = "let a = set([3, 1, 2]); let b = set([4, 2, 3]); let all = [a | b, a & b, a - b, a | a]; b.clear(); all + [b]";
    assert_eq!(eval(code), "[set(3, 1, 2, 4), set(3, 2), set(1), set(3, 1, 2), set()]");
}

#[test]
fn a_constant_dict_serves_as_a_memo() {
    let code = "const MEMO = dict();
        fn fib(n) { if n !in global::MEMO { global::MEMO[n] = if n < 2 { n } else { fib(n - 1) + fib(n - 2) }; } global::MEMO[n] }
        [fib(50), MEMO.len]";
    assert_eq!(eval(code), "[12586269025, 51]");
}

#[test]
fn pythons_ways_get_their_equivalents() {
    for (code, advice) in [
        ("[0] * 3", "filled(n, value)"),
        ("let q = queue(); while q {}", "is_empty()"),
        ("queue().append(1)", "q.push(item)"),
        ("queue([1])[0]", "a queue has no indexes"),
        ("dict().pop(1)", "d.remove(key)"),
        ("choice(set([1]))", "to_array()"),
        ("let m = #{}; m[[1, 2]] = 1;", "use a `dict()`"),
        ("let (a, b) = [1, 2];", "cannot unpack"),
        ("[1, 2][1..]", "extract"),
        ("[2, 1].sort(|x| -x)", "sorted(array, |x| ...)"),
    ] {
        fails(code, advice);
    }
}

#[test]
fn a_loop_that_expects_a_dicts_values_gets_a_note() {
    let notes = |names: &str| {
        Folder::new()
            .run(&["-e", &format!("let d = dict(); for ({names}) in d {{ print(key); }}")])
            .err
    };
    assert!(notes("key, cost").contains("`cost` is the index of the key"));
    assert_eq!(notes("key, i"), "");
}
