//! The small functions on arrays, and the names that they share with users' own.

use crate::support::{Folder, eval, fails};

#[test]
fn arrays_compare_item_by_item() {
    let code = r#"[[1, 2] < [1, 3], [1] < [1, 0], [2] <= [2.0], [[1, "b"]] > [[1, 'a']], [] >= [0], min([1, 3], [1, 2])]"#;
    assert_eq!(eval(code), "[true, true, true, true, false, [1, 2]]");
    assert_eq!(
        eval("let a = [[2, 1], [1.5], [2, 0]]; a.sort(); [a, a.order_desc()[0]]"),
        "[[[1.5], [2, 0], [2, 1]], [2, 1]]"
    );
    assert_eq!(eval("[9007199254740993] > [9007199254740992.0]"), "true");
    fails(r#"[1] < ["a"]"#, "no order between int and string");
    fails(r#"sorted([[0, 1], [1, 1], [0, "a"]])"#, "no order between int and string");
    fails("sorted([1.0, 0.0 / 0.0])", "no order between float and NaN");
}

#[test]
fn the_small_functions_take_whatever_for_takes() {
    for (code, expected) in [
        ("[sum([]), sum(set([1, 2, 2])), sum(range(0, 10, 3)), sum([1, 0.5])]", "[0, 3, 18, 1.5]"),
        (
            "[min([[2, 0], [1, 1], [1, 2]], |p| p[0]), max([[2, 0], [2, 1]], |p| p[0]), max(0..5)]",
            "[[1, 1], [2, 0], 4]",
        ),
        ("sorted([[1, 9], [0, 5], [1, 2]], |p| p[0])", "[[0, 5], [1, 9], [1, 2]]"),
        (
            r#"[join(sorted("cab"), ""), join(reversed("ab"), '-'), join([], ",")]"#,
            r#"["abc", "b-a", ""]"#,
        ),
        (
            r#"[count([[1], 1, 1.0, "1"], 1), count("a.b.", '.'), count(board("123x"), |t| t > 1)]"#,
            "[2, 2, 2]",
        ),
        (
            "[(1..=2).to_array(), (3..1).to_array(), range(6, 0, -2).filter(|n| n > 2)]",
            "[[1, 2], [], [6, 4]]",
        ),
        (
            "[round(-2.5, 0), round(-0.001, 2), round(1e300, 20), round(-15, -1), round(7, 2)]",
            "[-3.0, 0.0, 1e300, -20, 7]",
        ),
        (r#"[#{ a: () }.get("a", 1), #{}.get("a", 1), filled(0, 1)]"#, "[(), 1, []]"),
    ] {
        assert_eq!(eval(code), expected);
    }
}

#[test]
fn bad_arguments_are_named() {
    for (code, expected) in [
        ("min([])", "min needs at least one item"),
        ("max(1, 2, 3)", "max([a, b, c])"),
        ("sum(5)", "sum needs an array"),
        ("sum(#{ a: 1 })", "map.values()"),
        (r#"sum([1, "2"])"#, "sum adds numbers"),
        ("sum([9223372036854775807, 1])", "overflow"),
        ("sorted([1, 2], |a, b| a - b)", "the key of sorted takes (item)"),
        ("count([1], |x| x)", "must give a bool"),
        (r#"", ".join([1])"#, "the items come first"),
        ("filled(-1, 0)", "cannot have -1 items"),
        ("let a = [1]; a.swap(0, 1)", "there is no index 1"),
        ("const A = [1, 2]; A.swap(0, 1)", "constant"),
    ] {
        fails(code, expected);
    }
}

#[test]
fn a_users_own_names_come_first() {
    let code = r#"fn sum(a) { "mine" } fn filled(n, x) { n } fn swap(i, j) { this = i } fn heap() { 7 }
        fn max(a, b, c) { max(a, max(b, c)) }
        let set = [1, 2]; set.set(0, 5); let queue = 1; let count = #{ count: |x| x + 1 }; let n = 0; n.swap(3, 4);
        print([sum([1]), [[1]].map(sum), filled(2, 0), heap(), set, queue, count.count(1), n, max(1, 2), max(1, 3, 2)]);"#;
    let ran = Folder::new().run(&["-e", code]);
    assert_eq!(
        (ran.out.as_str(), ran.err.as_str()),
        ("[\"mine\", [\"mine\"], 2, 7, [5, 2], 1, 2, 3, 2, 3]\n", "")
    );
}

#[test]
fn rhais_functions_call_the_users_function_and_not_the_built_in() {
    let code = r#"fn join(a, b) { `${a}+${b}` } fn max(a, b) { if a[1] > b[1] { a } else { b } }
        fn sum(x, i) { i } fn copy(x) { 0 } fn pop(q) { q.pop() }
        [["a", "b"].reduce(join, ""), [[9, 1], [1, 9]].reduce(max, [0, 0]), [[5], [5]].map(sum), [1].map(Fn("copy")), pop(queue([3]))]"#;
    assert_eq!(eval(code), r#"["+a+b", [1, 9], [0, 1], [0], 3]"#);
}

#[test]
fn a_variable_out_of_reach_is_not_taken_for_a_function() {
    fails("let count = 0; fn f() { count } f()", "a `fn` cannot see outer variables");
    fails("let max = 0; fn f() { max } f()", "a `fn` cannot see outer variables");
    fails("if true { let sum = 1; } print(sum)", "there is no variable `sum`");
    assert_eq!(eval("[[1, 2], [3]].map(sum)"), "[3, 3]");
}

#[test]
fn swap_changes_a_captured_or_nested_array() {
    let code = "let a = [[1, 2], [3, 4]]; let f = |i| a[i].swap(0, 1); f.call(0); [0].map(|i| a.swap(i, 1)); a";
    assert_eq!(eval(code), "[[3, 4], [2, 1]]");
}

#[test]
fn floats_are_sorted_around_nan() {
    let script = "let nan = 0.0 / 0.0;
        for a in [[2.0, 1.0, nan], [nan, 2.0, 1.0], [nan, nan], [3.0, nan, 1.0, 2.0]] { print(a.order_desc()); a.sort(); print(a); }";
    let ran = Folder::new().run(&["-e", script]);
    assert_eq!(
        ran.out,
        "[2.0, 1.0, NaN]\n[1.0, 2.0, NaN]\n[NaN, 2.0, 1.0]\n[NaN, 1.0, 2.0]\n[NaN, NaN]\n[NaN, NaN]\n[3.0, NaN, 2.0, 1.0]\n[1.0, NaN, 2.0, 3.0]\n"
    );
    assert_eq!(ran.err, "note: NaN has no order, so sorting leaves it where it stands\n");
}

#[test]
fn a_constant_can_be_sliced() {
    let code = "const A = [0, 1, 2, 3]; const R = 1..3;
        [A.extract(1), A.extract(-1), A.extract(-9, 2), A.extract(4), A.extract(1, -1), A.extract(-2..2), A.extract(3..1),
         A.extract(1..=2), A.extract(2..=9), A.extract(2..=0), R.contains(3)]";
    assert_eq!(
        eval(code),
        "[[1, 2, 3], [3], [0, 1], [], [], [0, 1], [], [1, 2], [2, 3], [], false]"
    );
}
