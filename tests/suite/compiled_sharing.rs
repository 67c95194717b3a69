//! Compiled code and the evaluator agree on what has several holders: containers, shared values and captured variables.

use crate::compiled_calls::{alike, compiles, run};

/// The script prints this on the evaluator, as usual, and with everything compiled at once.
#[track_caller]
fn prints(code: &str, expected: &str) {
    for (compile_after, flags) in [("0", &["--no-compile"][..]), ("", &[]), ("0", &[])] {
        let ran = run(code, compile_after, flags);
        assert_eq!(ran.out.trim_end(), expected, "{compile_after} {flags:?}\n{}", ran.err);
    }
}

#[test]
fn a_set_that_a_method_has_kept_is_not_united_in_place() {
    prints(
        "fn without(x) { this.remove(x); this }
         fn f(n) { let s = set([1, 2]); let t = s.without(n); s |= set([7]); [s, t] }
         print(f(1));",
        "[set(2, 7), set(2)]",
    );
}

#[test]
fn a_container_is_shown_as_it_is_at_that_moment() {
    prints(
        "fn f(d, s) { s.add(s.len); print(d); }
         let d = dict(); d[1] = 1; let s = set(); f(d, s); d[1] = s; f(d, s);",
        "dict(1: 1)\ndict(1: set(0, 1))",
    );
    prints(
        "let q = queue([1, 2, 3]); for i in 0..2 { print(`${q}, ${q.pop()}, ${q}`); }",
        "queue(1, 2, 3), 1, queue(2, 3)\nqueue(2, 3), 2, queue(3)",
    );
    // A sample of so large a dict misses the one set in it.
    alike(
        "let d = dict(); for i in 0..2000 { d[i] = i; } let s = set(); d[1001] = s;
         let t = 0; for i in 0..3 { s.add(i); t += `${d}`.len; } print(t);",
    );
    alike(
        "fn f(n) {
             let s = share(#{ me: () }); s.me = s;
             let x = #{ v: s, p: () }; x = #{ v: (), p: x };
             let y = #{ w: x, q: () }; y = #{ w: (), q: y };
             for i in 0..n { print(y); }
         }
         f(2);",
    );
}

#[test]
fn a_method_writes_to_where_its_path_leads_in_the_end() {
    prints(
        "fn grow(f) { f.call(); this.push(1); }
         let a = queue(); let b = queue([5]); let now = a; let switch_to_b = || { now = b; };
         for i in 0..2 { now = a; now.grow(switch_to_b); } print([a, b]);",
        "[queue(), queue(5, 1, 1)]",
    );
    for code in [
        "let a = dict(); a[0] = [1]; let b = dict(); b[0] = [1]; let now = a;
         for i in 0..1 { now = a; now[0].grow(|| { now = b; }); } print([a, b]);",
        "let o = dict(); let a = share([[1]]); let b = share([[1]]);
         for i in 0..1 { o[0] = a; o[0][0].grow(|| { o[0] = b; }); } print([a, b]);",
    ] {
        alike(&format!("fn grow(f) {{ f.call(); this.push(1); }} {code}"));
    }
}

#[test]
fn a_value_that_compiled_code_has_only_passed_on_is_unchanged() {
    prints(
        "fn touch(f) { this.push(1); f.call(); }
         let m = #{ a: [board(`123x`), step(1, `up`)], b: 0 };
         m.a.touch(|| { for i in 0..10 { m.b += 1; } }); print([m.a.len, m.b]);",
        "[3, 10]",
    );
}

#[test]
fn a_function_in_a_shared_map_comes_before_one_of_the_same_name() {
    prints(
        "fn area() { 1 } fn f(s) { let t = 0; for i in 0..3 { t += s.area(); } t }
         print([f(share(#{ w: 1 })), f(share(#{ w: 1, area: || 5 }))]);",
        "[3, 15]",
    );
}

#[test]
fn a_rule_sees_what_another_has_written_by_any_way() {
    let cases = [
        (
            "let d = dict(); d[0] = || { c += 1; };",
            "|n| c >= 60000",
            "|n| { d[0].call(); [n + 1] }",
        ),
        (
            "const GET = || c; fn goal(n) { global::GET.call() >= 60000 }",
            "goal",
            "|n| { c += 1; [n + 1] }",
        ),
        (
            "const BUMP = || { c += 1; }; fn next(n) { global::BUMP.call(); [n + 1] }",
            "|n| c >= 60000",
            "next",
        ),
    ];
    for (before, is_goal, successors) in cases {
        let code = format!(
            "let c = 0; {before}
             let p = problem(#{{ start: 1, is_goal: {is_goal}, successors: {successors} }});
             print(bfs(p, #{{ max_nodes: 100000 }}).steps);"
        );
        prints(&code, "60000");
    }
    // The rule that writes does so only for states of a type that comes late.
    prints(
        "let c = 0;
         let is_goal = |n| { let t = 0; for j in 0..20000 { t += j % 2; } c >= 100 || n > 400 };
         let successors = |n| { if type_of(n) != type_of(1) { c += 1; } [n + if n == 50 { 0.5 } else { 1 }] };
         print(bfs(problem(#{ start: 1, is_goal: is_goal, successors: successors })).steps);",
        "150",
    );
    prints(
        "let c = 0;
         let h = max_of([|b, g| { c += 1; 0 }, |b, g| if c > 500 { manhattan(b, g) } else { 0 }]);
         print([astar(puzzle(`7 2 4 / 5 x 6 / 8 3 1`), h).steps, c]);",
        "[20, 942]",
    );
}

#[test]
fn the_rules_of_a_game_see_the_writes_of_the_loop_that_plays_it_and_run_once() {
    let game =
        "game(#{ start: [7, 1], turn: |s| 1, moves: allowed, outcome: |s| if s[0] <= 0 { 1 },
                        play: |s, n| [s[0] - n, if n == 2 { 0.5 } else { 1 }] })";
    prints(
        &format!(
            "const MOST = share([3]); fn allowed(s) {{ [1, 2, 3].filter(|n| n <= global::MOST[0]) }}
             let p = {game}; for i in 1..4 {{ MOST[0] = i; print(p.play(1).moves); }}"
        ),
        "[1]\n[1, 2]\n[1, 2, 3]",
    );
    prints(
        &format!(
            "const LOG = dict(); LOG[0] = 0;
             fn allowed(s) {{ if type_of(s[1]) == type_of(0.5) {{ global::LOG[0] += 1; }} [1, 2] }}
             let p = {game}; try {{ for i in 1..4 {{ p.play(1); p.play(2); print(10 / (3 - i)); }} }} catch {{}}
             print(LOG);"
        ),
        "5\n10\ndict(0: 3)",
    );
}

#[test]
fn an_item_that_a_method_has_dropped_is_not_read_again() {
    prints(
        "fn row(n, x) { let a = []; a.pad(n, x); a }
         fn churn(n) {
             for j in 0..n {
                 let garbage = row(9000, 5);
                 if j < 3 { this[0] = row(9 + j, row(9 + j, row(n, j))); }
                 if j == 3 { this = []; }
             }
             this.push([[[0.5]]]);
         }
         fn f(n, k) {
             let g = row(n, row(n, row(n, row(n, row(n, k))))); g[k][0] = g[0][1];
             g[k].churn(n * 9); g[k]
         }
         print(f(6, 2));",
        "[[[[0.5]]]]",
    );
}

#[test]
fn survivors_of_many_collections_stay_whole() {
    compiles(
        "fn f(n) {
             let kept = dict(); let rows = []; let text = ``; let node = #{ row: [0], parent: () };
             for i in 0..n {
                 let garbage = filled(700, i);
                 kept[i % 900] = [`n${i}`, garbage.extract(0, 20)];
                 rows.push(filled(i % 30 + 1, i)); rows[i * 7 % rows.len].push(i);
                 if i % 50 == 0 { node = #{ row: rows[i / 2], parent: node }; text += i; }
                 if i % 2000 == 1999 { rows = rows.extract(0).map(|row| row.extract(0, 2)); }
             }
             let total = 0; while node != () { total += sum(node.row); node = node.parent; }
             [total, sum(rows.map(|row| sum(row))), kept[5], sum(kept.values.map(|it| it[1][3])), text]
         }
         print(f(7000));",
    );
}

#[test]
fn the_scripts_containers_keep_their_order_through_compiled_changes() {
    compiles(
        "fn f(d, s, k) { d[k] = d.remove(k) + 1; d[`new${k}`] = s.len; s.add([k, `x`]); s.remove(k); d.len }
         let d = dict(); let s = set(0..500); for i in 0..500 { d[i] = i; } d[`new`] = 0; s.add([0, `y`]);
         print([f(d, s, 7), f(d, s, 3), f(d, s, 7)]); print([d.keys.extract(-5), s.to_array().extract(-4), d[7]]);",
    );
}

#[test]
fn keys_of_every_length_are_found_by_both_tiers() {
    for keys in [
        "texts",
        "numbers",
        "`aé~`.to_chars()",
        "numbers.map(|n| [n, 1])",
        "texts.map(|t| [t, t.len])",
        "numbers.map(|n| [[1, 2], n])",
    ] {
        compiles(&format!(
            "fn f(d, keys) {{ keys.map(|k| {{ d[k] = d.get(k, 0) + 1; d[k] }}) }}
             let texts = (0..20).map(|n| `abcdefghijklmnopqrstuvwxyz`.sub_string(0, n)) + [`é`, `aé`];
             let numbers = (0..63).map(|n| (1 << n) * (n % 2 * 2 - 1)); let keys = {keys};
             let d = dict(); keys.extract(0, 9).for_each(|| {{ d[this] = 10; }});
             print(f(d, keys)); print(keys.map(|k| d[k])); print(d.keys == keys);"
        ));
    }
}

#[test]
fn a_long_array_is_loaded_again_once_it_has_changed() {
    compiles(
        "fn f(row, i) { row[i] + row[0] }
         let row = filled(5000, 1); let old = row;
         print([f(row, 9), f(row, 9)]); row[9] = 5; print([f(row, 9), f(old, 9)]); row[0] = 2; print(f(row, 9));",
    );
}

#[test]
fn a_container_can_be_searched_by_a_function() {
    prints(
        "fn f(s) { [s.some(|x| x > 2), s.all(|x| x > 2), s.find(|x| x > 1), s.find(|x| x > 9)] }
         print(f(set([1, 3, 2]))); print(f(queue([3, 4])));",
        "[true, false, 3, ()]\n[true, true, 3, ()]",
    );
}

#[test]
fn one_rule_serves_instances_that_capture_other_values() {
    alike(
        "for size in 300..330 {
             let walls = set((0..size).filter(|n| n % (size % 7 + 5) == 3)); let jumps = [1, size % 3 + 2];
             let successors = |n| jumps.map(|by| n + by).filter(|next| next !in walls && next < 9 * size);
             print(bfs(problem(#{ start: 0, is_goal: |n| n > 8 * size, successors: successors })).steps);
         }",
    );
}

#[test]
fn a_set_within_a_key_is_frozen_as_it_was() {
    prints(
        "fn f(d) { let s = set([2, 1]); d[s] = 1; s.add(3); d[[s, 0]] = 2; d[set([1.0, 2])] += 10; for k in d { if k.len == 2 && 1 in k { k.clear(); } } d }
         print(f(dict()));",
        "dict(set(1, 2): 11, [set(1, 2, 3), 0]: 2)",
    );
    for body in [
        "let seen = set(); for i in 0..40 { seen.add(set([i % 3, i % 5])); } [seen, set([2, 0]) in seen, set() in seen]",
        "let d = dict(); for i in 0..9 { d[set([`p${i % 2}`, `q${i % 3}`])] = i; } [d.keys(), d.remove(set([`q1`, `p0`])), d]",
        "let d = dict(); for i in 0..9 { d[#{ at: i % 2, left: set([[i % 3, 1], [0, 1]]) }] = i; } d.keys().map(|k| k.left.len)",
        "let all = set(); for i in 0..9 { all.add(set([set([i % 2]), set([i % 3, 0])])); } all.to_array()",
        "let d = dict(); d[set()] = 0; d[[]] = 1; d[set([1])] = 2; d[[1]] = 3; d[set(['a'])] = 4; d[set([`a`])] = 5; d",
    ] {
        compiles(&format!("fn f() {{ {body} }} print(f());"));
    }
}

#[test]
fn a_set_is_looked_up_as_it_is_after_each_change() {
    prints(
        "fn f(d) { let s = set([1, 2]); d[set([7])] = [1, 2]; d[s] = s; d[s].remove(1); d } print(f(dict()));",
        "dict(set(7): [1, 2], set(1, 2): set(2))",
    );
    prints(
        "fn f(s) {
             let seen = set([s]); let found = [];
             s.add(2); found.push(s in seen); s.remove(2); found.push(s in seen); found.push((s | set([3])) in seen);
             s |= set([4]); found.push(s in seen); s.clear(); s.add(1.0); found.push(s in seen); found
         }
         print(f(set([1])));",
        "[false, true, false, false, true]",
    );
    compiles(
        "fn f(d) { for n in 0..9 { d[filled(n % 3 + 1, 0).map(|x, j| set([j, 1]))] = n; for k in d.keys() { d[k] += k[0].len; } } d }
         print(f(dict()));",
    );
}
