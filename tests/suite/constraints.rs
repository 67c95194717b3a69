//! Constraint problems, as scripts meet them. The tests in `search/constraints` hold the core to brute force.

use crate::support::{Folder, eval, eval_on, fails, in_repository};

const MODELS: &str = r#"
    fn n_queens(n) {
        let pairs = [];
        for i in 0..n { for j in 0..i { pairs.push(constraint([i, j], |a, b| a != b && abs(a - b) != i - j)); } }
        csp(#{ domains: filled(n, 0..n), constraints: pairs })
    }
    fn australia(domains) {
        for region in ["WA", "NT", "Q", "NSW", "V", "SA", "T"] {
            if !(region in domains) { domains[region] = ["r", "g", "b"]; }
        }
        let borders = [["WA", "NT"], ["NT", "Q"], ["Q", "NSW"], ["NSW", "V"]];
        csp(#{ domains: domains, constraints: borders.map(|pair| all_different(pair + ["SA"])) })
    }
    fn fewest(variable, domains) { domains[variable].len }
"#;

#[track_caller]
fn gives(code: &str, expected: &str) {
    assert_eq!(eval(&format!("{MODELS}{code}")), expected, "{code}");
}

#[track_caller]
fn refuses(code: &str, expected: &str) {
    fails(&format!("{MODELS}{code}"), expected);
}

#[test]
fn queens_have_their_known_counts() {
    gives(
        "(1..9).map(|n| solve(n_queens(n), #{ solutions: `count` }).count)",
        "[1, 0, 0, 2, 10, 4, 40, 92]",
    );
    gives("[4, 8].map(|n| backtracking(n_queens(n)).generated)", "[26, 876]");
    gives(
        "backtracking(n_queens(4), #{ solutions: `all` }).solutions",
        "[[1, 3, 0, 2], [2, 0, 3, 1]]",
    );
    gives(
        "let r = solve(n_queens(6), #{ solutions: `count` }); [r.count, r.solutions == [r.state]]",
        "[4, true]",
    );
    gives("[3, 9].map(|n| solve(n_queens(6), #{ solutions: n }).solutions.len)", "[3, 4]");
    gives("attack_score(min_conflicts(n_queens(20)).state)", "0");
    gives(
        "let r = solve(n_queens(3)); [r.status, r.state, r.count, r.solutions]",
        r#"["unsolvable", (), 0, []]"#,
    );
}

#[test]
fn australia_comes_out_as_in_the_book() {
    gives("solve(australia(#{}), #{ solutions: `count` }).count", "18");
    gives("ac3(australia(#{ WA: [`r`], Q: [`g`] })).values().contains([])", "true");
    gives(
        "let first = #{ WA: `r`, Q: `g`, V: `b` };
        let row = explain(backtracking(australia(dict()), #{
            inference: `forward`,
            variable: |region, domains| if region in first { 0 } else { 1 },
            value: |region, colour, domains| if first.get(region) == colour { 0 } else { 1 },
        }))[2];
        [row.variable, row.value, row.result, row.NT, row.NSW, row.SA, row.T]",
        r#"["V", "b", "empty", ["b"], ["r"], [], ["r", "g", "b"]]"#,
    );
    // The degree heuristic begins with SA, and the least constraining value for Q leaves SA its blue.
    gives("explain(backtracking(australia(#{}), #{ variable: `mrv_degree` }))[0].variable", "SA");
    gives(
        "let d = dict(); d[`WA`] = [`r`]; d[`NT`] = [`g`]; d[`Q`] = [`b`, `r`];
        [`first`, `lcv`].map(|order| explain(backtracking(australia(d), #{ value: order }))[2].value)",
        r#"["b", "r"]"#,
    );
}

#[test]
fn every_combination_of_options_finds_what_brute_force_does() {
    gives(
        "let total = 0;
        for round in 0..4 {
            let domains = (0..4).map(|x| shuffled([1, 2, 3, 4]).extract(random_int(0, 2)));
            let k = random_int(2, 5);
            let p = csp(#{ domains: domains, constraints: [
                all_different([0, 1, 2]), constraint([3, 0], |a, b| a <= b + 1),
                constraint([0, 1, 2, 3, 0], |a, b, c, d, e| (a + b * c + d + e) % k != 0),
            ] });
            let all = [];
            for a in domains[0] { for b in domains[1] { for c in domains[2] { for d in domains[3] {
                if a != b && a != c && b != c && d <= a + 1 && (2 * a + b * c + d) % k != 0 { all.push([a, b, c, d]); }
                assert_eq(verify(p, [a, b, c, d]).valid, [a, b, c, d] in all);
            } } } }
            assert_eq(backtracking(p, #{ solutions: `all` }).solutions, all);
            assert_eq(sorted(solve(p, #{ solutions: `all` }).solutions), sorted(all));
            for inference in [`none`, `forward`, `arc`] { for variable in [`first`, `mrv`, `mrv_degree`, fewest] {
                for value in [`first`, `lcv`, |x, value, domains| -value] {
                    let run = backtracking(p, #{ inference: inference, variable: variable, value: value, solutions: `all` });
                    assert_eq(sorted(run.solutions), sorted(all));
                    assert_eq(explain(run).len, run.generated);
                }
            } }
            total += all.len;
        }
        total > 20",
        "true",
    );
}

#[test]
fn an_order_of_ones_own_matches_the_built_in_one() {
    for problem in ["n_queens(6)", "australia(#{})", "australia(dict())"] {
        gives(
            &format!(
                "let methods = [`mrv`, fewest].map(|order| configured(`${{order}}`, backtracking, #{{ variable: order }}));
                [`none`, `forward`, `arc`].all(|inference| {{
                    let t = compare({problem}, methods, #{{ inference: inference, solutions: `all`, columns: `count` }});
                    t[0].generated == t[1].generated && t[0].expanded == t[1].expanded && t[1].count >= 4
                }})"
            ),
            "true",
        );
    }
    gives(
        "backtracking(n_queens(4), #{ value: |x, row, domains| [row % 2, -row] }).state",
        "[2, 0, 3, 1]",
    );
    refuses(
        "backtracking(n_queens(4), #{ variable: |x| 0 })",
        "`variable` takes (variable, domains)",
    );
    refuses("backtracking(n_queens(4), #{ value: |x, v, d| `a` })", "`value` must return a number");
    refuses("backtracking(n_queens(4), #{ variable: `most` })", r#"one of "first", "mrv""#);
}

#[cfg(feature = "jit")]
#[test]
fn orders_and_tests_compile() {
    let options =
        "#{ variable: fewest, value: |x, value, domains| [domains[x].len, 0], compile: `all` }";
    for problem in ["n_queens(4)", "australia(#{})"] {
        gives(
            &format!("let run = backtracking({problem}, {options}); [run.solved, run.compiled]"),
            "[true, true]",
        );
    }
    refuses(
        "backtracking(australia(dict()), #{ variable: fewest, compile: true })",
        "`domains` is a dict",
    );
}

#[test]
fn solutions_have_the_form_of_the_domains() {
    gives(
        "let d = dict(); d[[1, 0]] = range(9, 0, -4); d[[0, 1]] = set([9]);
        backtracking(csp(#{ domains: d, constraints: [all_different(d.keys)] })).state",
        "dict([1, 0]: 5, [0, 1]: 9)",
    );
    // Equal values count once, and yet each keeps its type.
    gives(
        "let p = csp(#{ domains: #{ a: [1, 1, 1.0, 2], b: [1.0, 2.0] }, constraints: [all_different(['a', 'b'])] });
        backtracking(p, #{ solutions: `all` }).solutions",
        r#"[#{"a": 1, "b": 2.0}, #{"a": 2, "b": 1.0}]"#,
    );
    gives("solve(csp(#{ domains: [], constraints: [] }), #{ solutions: `all` }).solutions", "[[]]");
    gives(
        "[solve, backtracking, min_conflicts].map(|f| f.call(csp(#{ domains: [0..2, 5..5], constraints: [] })).status)",
        r#"["unsolvable", "unsolvable", "unsolvable"]"#,
    );
}

#[test]
fn large_constraints_and_domains_are_tested() {
    gives(
        "let total = constraint(0..12, |a, b, c, d, e, f, g, h, i, j, k, l| a + b + c + d + e + f + g + h + i + j + k + l == 20);
        solve(csp(#{ domains: filled(12, 0..10), constraints: [total] })).state.sum()",
        "20",
    );
    gives(
        "let p = csp(#{ domains: filled(2, 0..20000), constraints: [constraint([0, 1], |a, b| a > b)] });
        [solve(p).state, ac3(p).map(|values| values.len)]",
        "[[1, 0], [19999, 19999]]",
    );
    let code = "ac3(csp(#{ domains: filled(4, 0..40), constraints: [constraint(0..4, |a, b, c, d| a == 0)] }))[0].len";
    let (len, note) = eval_on("", code);
    assert!(len == "40" && note.contains("left out the constraint on [0, 1, 2, 3]"), "{note}");
    refuses(
        "csp(#{ domains: [0..1_000_000_000_000], constraints: [] })",
        "at most 10000000 values",
    );
}

#[test]
fn limits_hold_and_keep_what_was_found() {
    for search in ["solve", "backtracking"] {
        gives(
            &format!(
                "let run = {search}(n_queens(7), #{{ solutions: `all`, max_nodes: 50 }});
                [run.status, run.expanded, run.count in 1..40, run.solutions.len == run.count]"
            ),
            r#"["limit", 50, true, true]"#,
        );
    }
    for search in ["solve", "backtracking", "min_conflicts"] {
        let endless = "csp(#{ domains: [0..2, 0..2], constraints: [constraint([0, 1], |a, b| { loop {} })] })";
        gives(&format!("{search}({endless}, #{{ max_seconds: 0.05 }}).status"), "limit");
    }
    gives(
        "let r = min_conflicts(n_queens(3), #{ max_steps: 40 }); [r.status, r.iterations, r.best_value]",
        r#"["limit", 40, 1]"#,
    );
}

#[test]
fn mistakes_are_shown() {
    let with = |constraint: &str| {
        format!(
            "solve(csp(#{{ domains: #{{ left: 0..2, right: 0..2 }}, constraints: [{constraint}] }}))"
        )
    };
    for (constraint, message) in [
        (
            "all_different([`left`, `rihgt`])",
            r#"all_different(["left", "rihgt"]) names "rihgt", which is not"#,
        ),
        ("constraint(`rihgt`, |a| true)", "did you mean `right`?"),
        ("all_different([`left`, `left`])", r#"names "left" twice"#),
        (
            "constraint([`left`, `right`], |a| true)",
            "takes (left, right), but this closure takes (a)",
        ),
        ("constraint([`left`, `right`], |a, b| a - b)", "must return true or false, not 0"),
        (
            "constraint([`left`, `right`], |a, b| a / b == 1)",
            r#"constraint(["left", "right"], closure) was given [0, 0]"#,
        ),
        ("constraint([], || true)", "at least one variable"),
        ("|a, b| a != b", "must come from `constraint` or `all_different`"),
    ] {
        refuses(&with(constraint), message);
    }
    refuses("csp(#{ domains: #{ a: `red` }, constraints: [] })", "must be an array or a range");
    refuses("csp(#{ domains: [] })", "needs the field `constraints`");
    refuses("astar(n_queens(4))", "searched by `solve`, `backtracking` or `min_conflicts`");
    refuses("solve(n_queens(4), #{ solutions: 0 })", "at least 1");
    refuses("solve(puzzle(`123x`), #{ solutions: 2 })", "would ignore the option `solutions`");
    refuses("plot(backtracking(n_queens(4)))", "no values to plot");
    refuses("explain(solve(n_queens(4)))", "other than `solve`");
}

#[test]
fn verify_names_the_first_fault() {
    for (assignment, verdict) in [
        ("[1, 3, 0, 2]", "valid"),
        ("solve(n_queens(4))", "valid"),
        ("[1, 3, 0, 0]", "not valid. constraint([3, 2], closure) is broken by [3] = 0, [2] = 0."),
        ("[1, 3, 0, 4]", "not valid. The domain of the variable 3 does not hold 4."),
        ("[1, 3, 0]", "not valid. The variable 3 has no value."),
        ("[1, 3, 0, 2, 2]", "not valid. There is no variable 4."),
    ] {
        gives(&format!("verify(n_queens(4), {assignment})"), verdict);
    }
}

#[test]
fn a_long_search_is_repeated_for_its_table_and_drawn_in_part() {
    let folder = Folder::new();
    let code = "let run = backtracking(n_queens(7), #{ solutions: `all` });
        assert(run.generated > 1000 && explain(run).len == run.generated && run.trace == ());
        save(draw(run, #{ tree: true }), `tree.svg`);
        save(draw(solve(australia(#{ T: [`<b>`] }))), `graph.svg`);
        save(plot(min_conflicts(n_queens(8))), `plot.svg`);
        assert_eq(backtracking(n_queens(4), #{ trace: true }).trace.len, 26);";
    let ran = folder.run(&["-e", &format!("{MODELS}{code}")]);
    assert_eq!((ran.status, ran.err.as_str()), (Some(0), ""));
    let tree = folder.read("tree.svg");
    assert!(tree.contains("after 120 values") && tree.contains("[1] = 2"));
    assert!(folder.read("graph.svg").contains("&lt;b&gt;"));
}

#[test]
fn a_journal_tells_one_test_from_another() {
    let folder = Folder::new();
    let run = |least: u32| {
        let code = format!(
            "let least = {least};
            let p = csp(#{{ domains: [0..9], constraints: [constraint(0, |a| a >= least)] }});
            print(compare(p, [backtracking, solve, min_conflicts], #{{ journal: `runs.jsonl` }}).len)"
        );
        folder.run(&["-e", &code])
    };
    assert_eq!(run(1).out, "3\n");
    assert!(run(1).err.contains("3 of the 3 runs came from the journal"));
    assert_eq!(run(2).status, Some(1));
}

#[test]
fn sudoku_reads_puzzles_as_people_write_them() {
    const PUZZLE: &str =
        "..3.2.6..9..3.5..1..18.64....81.29..7.......8..67.82....26.95..8..2.3..9..5.1.3..";
    const SOLVED: &str =
        "483921657967345821251876493548132976729564138136798245372689514814253769695417382";
    let (folder, script) = (Folder::new(), in_repository("scripts/sudoku.rhai"));
    let run = |text: &str| {
        folder.write("in.txt", text);
        folder.run(&[script.to_str().unwrap(), "in.txt"])
    };
    let rows = |write: &dyn Fn(&str) -> String| {
        (0..9).map(|row| write(&PUZZLE[9 * row..][..9]) + "\n").collect::<String>()
    };
    let spaced =
        |row: &str, between: &str| Vec::from_iter(row.chars().map(String::from)).join(between);
    let forms = [
        format!("# easy\n{PUZZLE}  1.2\n\n"),
        format!("quizzes,solutions\r\n{},{SOLVED}\r\n", PUZZLE.replace('.', "0")),
        format!("Grid 01\n{}", rows(&|row| row.replace('.', "0"))),
        rows(&|row| format!("| {} | {} | {} |\n+---+---+---+", &row[..3], &row[3..6], &row[6..])),
        rows(&|row| spaced(row, ";").replace('.', "")),
        rows(&|row| spaced(row, " ").replace('.', "-")),
    ];
    assert_eq!(run(&forms.concat()).out, format!("{SOLVED}\n").repeat(forms.len()));
    let out = run(&format!("33{}\n{}", &PUZZLE[2..], ".".repeat(81))).out;
    assert!(
        out.starts_with("no solution\n") && out.ends_with("(one of several solutions)\n"),
        "{out}"
    );
    assert!(run(&format!("{PUZZLE}\n{}", &PUZZLE[1..])).err.contains("line 2: it has 80 cells"));
    assert!(run(&forms[2][..48]).err.contains("ends after 4 rows"));
}

#[test]
fn a_test_that_changes_a_set_leaves_the_domain_as_it_was() {
    let code = "let test = |a, b| { a[0].add(0); a[0].len + b[0].len == 3 && a != b };
        let p = csp(#{ domains: filled(2, [[set([1])], [set([2])]]), constraints: [constraint([0, 1], test)] });
        let counts = [false, `all`].map(|mode| backtracking(p, #{ solutions: `all`, compile: mode }).count);
        let first = p.domains[0][0][0]; first.clear(); [counts, p.domains[0]]";
    assert_eq!(eval(code), "[[4, 4], [[set(1)], [set(2)]]]");
}
