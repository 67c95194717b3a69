//! The tables of abstractions: ranked ones, their files, and when they are made again.

use crate::derived::check;
use crate::support::{Folder, eval};

/// Three dials, of which the first has sixty marks. `wrap` makes a state of their array.
const DIALS: &str = "
    fn turned(s, by, is_one_way) {
        let next = [];
        for i in 0..3 { for d in [-1, 1] {
            let t = s;
            t[i] += d;
            let low = if d * by > 0 { s } else { t };
            let mixed = 7 * (s[0] + t[0]) + 3 * (s[1] + t[1]) + s[2] + t[2];
            if t[i] < -2 || t[i] >= [58, 6, 6][i] || (is_one_way && low == s && mixed % 5 == 0) { continue; }
            next.push(step(t, i, [1, 2.5, 1][mixed % 3]));
        } }
        next
    }";

#[test]
fn ranked_tables_agree_with_those_that_store_their_states() {
    // A state in a map is never ranked.
    check(&format!(
        "{DIALS} for variant in 0..6 {{
            let is_one_way = variant % 2 == 1;
            let rules = |wrap, unwrap| {{
                let wrapped = |by| |s| turned(unwrap.call(s), by, is_one_way).map(|it| step(wrap.call(it.state), it.label, it.cost));
                let rules = #{{ start: wrap.call([50, 5, 5]), successors: wrapped.call(1) }};
                if variant < 4 {{ rules.goal = wrap.call([20, 0, 1]); }} else {{ rules.is_goal = |s| unwrap.call(s)[0] == 3; }}
                if variant < 2 {{ rules.predecessors = wrapped.call(-1); }}
                problem(rules)
            }};
            let ranked = abstraction(rules.call(|s| s, |s| s), |s| s);
            let stored = abstraction(rules.call(|s| #{{ dials: s }}, |s| s.dials), |s| s);
            for i in 0..200 {{
                let s = [random_int(-4, 60), random_int(-3, 7), random_int(-2, 6)];
                assert_eq(ranked.call(s), stored.call(#{{ dials: s }}));
            }}
        }}"
    ));
}

#[test]
fn a_table_of_tiles_has_their_true_distances() {
    check(
        "let slides = |s| {
            let blank = s.index_of(0);
            [blank - 3, blank + 3, blank - 1, blank + 1].filter(|to| to >= 0 && to < 9 && (to / 3 == blank / 3 || to % 3 == blank % 3))
                .map(|to| { let t = s; t.swap(blank, to); t })
        };
        let merge = |s| s.map(|v| min(v, 4));
        let h = abstraction(problem(#{ start: [8, 0, 6, 5, 4, 7, 2, 3, 1], goal: in_order(9), successors: slides }), merge);
        for i in 0..5 {
            let s = shuffled(in_order(9));
            assert_eq(h.call(s), bfs(problem(#{ start: merge.call(s), goal: merge.call(in_order(9)), successors: slides })).cost);
        }",
    );
}

#[test]
fn budgeted_search_needs_few_passes_where_costs_are_real() {
    let code = "let p = problem(#{ start: [4, 0, 5, 2, 6, 3, 1], goal: in_order(7), successors: |s| flips(s).map(|it| step(it.state, it.label, sqrt(1.0 * it.label + s[0]))) });
        let h = |s| 1.4 * in_order(6).filter(|i| abs(s[i] - s[i + 1]) > 1).len;
        let runs = [budgeted(p, h), budgeted(p, h, #{ compile: false }), budgeted(p, h, #{ compile: () })];
        for run in runs { assert_eq([run.cost, run.bound, run.generated], [astar(p, h).cost, run.cost, runs[0].generated]); }
        assert(10 * runs[0].expanded < ida_star(p, h).expanded);
        for tiles in [manhattan, pattern_database([[1, 2, 3, 4], [5, 6, 7, 8]])] {
            assert_eq(budgeted(puzzle(`867254301`), tiles).steps, 31);
        }";
    check(code);
}

/// The way through 1 costs 2 * toll, and the direct way 5. `h` is made while the toll is 10.
fn after_a_change(toll: &str, before: &str, change: &str) -> String {
    format!(
        "{before}; let p = problem(#{{ start: 0, goal: 2, successors: |n| [[step(1, 1, {toll}), step(2, 2, 5)], [step(2, 2, {toll})], []][n] }});
        let h = abstraction(p, |n| n);
        let own = |n| h.call(n);
        fn total(h) {{ let sum = 0; for i in 0..30000 {{ sum += h.call(1); }} sum / 30000 }}
        assert_eq([astar(p, h).cost, astar(p, own).cost, total(h)], [5, 5, 10]);
        {change};"
    )
}

#[test]
fn a_table_is_made_again_when_what_the_rules_read_has_changed() {
    for (toll, before, change) in [
        ("toll", "let toll = 10", "toll = 1"),
        ("tolls[0][1]", "let tolls = [[0, 10]]", "tolls[0][1] = 1"),
        ("tolls[7]", "let tolls = dict(); tolls[7] = 10", "tolls[7] = 1"),
        (
            "global::TOLLS[7]",
            "let tolls = dict(); tolls[7] = 10; const TOLLS = tolls",
            "tolls[7] = 1",
        ),
        ("price.call()", "let toll = 10; let price = || toll", "toll = 1"),
        ("price.call()", "let price = || 10", "price = || 1"),
        ("{ it.calls += 1; it.toll }", "let it = #{ calls: 0, toll: 10 }", "it.toll = 1"),
    ] {
        let compile = if cfg!(feature = "jit") { "true" } else { "()" };
        for (asked, expected) in [
            ("astar(p, h).cost".to_owned(), "2"),
            (format!("ida_star(p, own, #{{ compile: {compile} }}).cost"), "2"),
            ("compare([p, p], astar, own).column(`cost`)".to_owned(), "[2, 2]"),
            ("h.call(1)".to_owned(), "1"),
            ("total(h)".to_owned(), "1"),
        ] {
            let code = after_a_change(toll, before, change) + asked.as_str();
            assert_eq!(eval(&code), expected, "{code}");
        }
    }
}

#[test]
fn a_table_is_made_again_when_a_file_that_the_rules_read_has_changed() {
    let toll = "parse_int(read_text(`toll.txt`))";
    let code = after_a_change(toll, "save(`10`, `toll.txt`)", "save(`1`, `toll.txt`)");
    for asked in ["astar(p, h).cost", "astar(p, abstraction(p, |n| n)).cost", "2 * h.call(1)"] {
        let ran = Folder::new().run(&["-e", &format!("{} {asked}", code.replace("30000", "30"))]);
        assert_eq!(ran.out, "2\n", "{}", ran.err);
    }
}

#[test]
fn a_compiled_loop_that_changes_the_rules_gets_the_new_table() {
    for (toll, before) in
        [("toll", "let toll = 10"), ("tolls[7]", "let tolls = dict(); tolls[7] = 10")]
    {
        let sum = format!(
            "let sum = 0; for i in 0..300000 {{ if i == 299000 {{ {toll} = 1; }} sum += h.call(1); }} sum"
        );
        assert_eq!(eval(&format!("{} {sum}", after_a_change(toll, before, ""))), "2991000");
    }
}

#[test]
fn rules_that_count_their_calls_keep_their_table() {
    let code = after_a_change("{ calls += 1; 10 }", "let calls = 0", "calls = 0");
    assert_eq!(eval(&format!("{code} h.call(1); calls")), "0");
}

#[cfg(feature = "jit")]
#[test]
fn a_large_table_is_kept_on_disk_for_the_same_rules_only() {
    let folder = Folder::new();
    let run = |cost: u32| {
        let ran = folder.run(&["-e", &crate::derived::with_problems(&format!(
            "let cost = {cost};
            let turns = |s| [step(s.extract(1) + [s[0]], 0, cost), step([s[1], s[0]] + s.extract(2), 1, cost)];
            let p = problem(#{{ start: [1, 0] + in_order(18).extract(2), goal: in_order(18), successors: turns }});
            abstraction(p, |s| s.map(|v| min(v, 5))).call(p.start)"
        ))]);
        assert_eq!(ran.out, format!("{cost}\n"), "{}", ran.err);
        ran.err.contains("is damaged, and is being built again")
    };
    let files = || -> Vec<_> {
        std::fs::read_dir(folder.path("home/tables"))
            .unwrap()
            .map(|it| it.unwrap().path())
            .collect()
    };
    assert!(!run(1) && !run(1));
    let [file] = &files()[..] else { panic!("{:?}", files()) };
    let mut bytes = std::fs::read(file).unwrap();
    bytes[500_000] ^= 1;
    std::fs::write(file, bytes).unwrap();
    assert!(run(1) && !run(1) && !run(2));
    assert_eq!(files().len(), 2);
}
