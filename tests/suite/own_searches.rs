//! Searches of one's own: `is_goal`, `distances` and `result`.

use crate::support::{Folder, eval, fails};

const SEARCH: &str = "
fn my_astar(p, h) {
    let frontier = heap();
    let best = dict();
    let expanded = 0;
    let peak = 0;
    frontier.push(h.call(p.start, p.goal), [p.start]);
    best[p.start] = 0;
    while !frontier.is_empty() {
        peak = max(peak, frontier.len);
        let path = frontier.pop();
        let state = path[-1];
        if is_goal(p, state) { return result(p, path, #{ expanded: expanded, peak: peak }); }
        expanded += 1;
        for next in successors(p, state) {
            let g = best[state] + next.cost;
            if g < best.get(next.state, INF) {
                best[next.state] = g;
                frontier.push(g + h.call(next.state, p.goal), path + [next.state]);
            }
        }
    }
    result(p, (), #{ expanded: expanded })
}";

const TRIP: &str =
    r#"let p = route(graph([["s", "a", 2], ["a", "g", 3], ["s", "g", 9]]), "s", "g");"#;

#[test]
fn one_search_serves_every_kind_of_problem() {
    let code = r#"
        for p in [
            puzzle("1 2 / x 3"),
            route(graph([["s", "a", 2.5], ["a", "g", 3], ["s", "g", 9]]), "s", "g"),
            route(grid("...\n.#.\n..."), [0, 0], [2, 2]),
            route(scene([[[1, -1], [2, -1], [2, 2], [1, 2]]]), [0, 0], [3, 0]),
            problem(#{ start: 1, is_goal: |n| n == 6, successors: |n| if n < 6 { [step(n + 1, "slow", 2), step(n + 1, "fast")] } else { [] } }),
        ] {
            let mine = my_astar(p, zero);
            let theirs = ucs(p);
            assert_eq([mine.cost, mine.steps, mine.state], [theirs.cost, theirs.steps, theirs.state]);
            assert_eq(result(p, theirs.path).moves, theirs.moves);
            assert(verify(p, mine).optimal && draw(mine).width > 0);
            let d = distances(p);
            assert_eq([d[mine.state], d.keys[0], d.values], [mine.cost, p.start, sorted(d.values)]);
        }"#;
    let ran = Folder::new().run(&["-e", &format!("{SEARCH}{code}")]);
    assert_eq!((ran.status, ran.err.as_str()), (Some(0), ""));
}

#[test]
fn a_result_shows_what_was_reported_and_no_more() {
    let run = |code: &str| eval(&format!("{SEARCH}{TRIP}{code}"));
    assert_eq!(
        run("my_astar(p, zero)"),
        "my_astar: solved in 2 steps, at a cost of 5\nexpanded 2, peak 2"
    );
    assert_eq!(run("let r = my_astar(p, zero); [r.peak, r.generated, r.seconds]"), "[2, (), ()]");
    assert!(run("to_json(my_astar(p, zero))").ends_with(r#""peak":2}"#));
    assert_eq!(run("result(p, ())"), "search: stuck. The search found no path.");
    assert_eq!(
        run(r#"result(p, ["s", "a"], #{ status: "limit", algorithm: "walk", heuristic: zero })"#),
        r#"walk with zero: limit. The path ends at "a", which is not a goal."#
    );
    fails(&format!("{SEARCH}{TRIP} my_astar(p, zero).peek"), "no property `peek`");
    let same = r#"let p = puzzle("123456x78"); report(result(p, astar(p).path, #{ algorithm: "astar", heuristic: manhattan })) == report(astar(p, manhattan))"#;
    assert_eq!(eval(same), "true");
}

#[test]
fn a_result_cannot_claim_what_its_path_does_not_show() {
    for (arguments, expected) in [
        (r#"["s", "a", "a"]"#, r#"step 2 of the path is not legal: no move leads from "a" to "a""#),
        (r#"["g", "a", "s"]"#, "reversed(path)"),
        (r#"["a", "g"]"#, "a path includes the start"),
        (r#"["s", "x"]"#, "item 1 of the path"),
        ("[]", "give `()`"),
        ("7", "a path is an array of states"),
        (r#"["s"], #{ status: "solved" }"#, "which is not a goal"),
        (r#"["s", "g"], #{ status: "stuck" }"#, "which is a goal"),
        (r#"(), #{ status: "failed" }"#, "`status` of a result must be"),
        (r#"["s", "g"], #{ cost: 5 }"#, "that of the path is 9"),
        ("(), #{ expanded: -1 }", "a whole number, at least 0"),
        ("(), #{ run: 1 }", "cannot be given `run`"),
    ] {
        fails(&format!("{TRIP} result(p, {arguments})"), expected);
    }
    let ran =
        Folder::new().run(&["-e", r#"result(puzzle("123x"), (), #{ status: "unsolvable" });"#]);
    assert!(ran.err.contains("but the problem has a solution"), "{}", ran.err);
}

#[test]
fn its_own_columns_reach_tables_summaries_and_journals() {
    let code = r#"
        let t = compare([p, p], [astar, my_astar], zero, #{ journal: "runs.jsonl" });
        assert_eq([t[0].peak, t[1].peak, t[1].expanded, t[1].generated], [(), 2, 2, ()]);
        assert(t[1].seconds > 0);
        save(t, "runs.csv");
        for same in [t, load_table("runs.jsonl"), load_table("runs.csv")] {
            assert_eq([`${same}`, summarize(same)[1].mean_peak], [`${t}`, 2]);
        }
        print(t);"#;
    let folder = Folder::new();
    let [first, again] = [(); 2].map(|()| folder.run(&["-e", &format!("{SEARCH}{TRIP}{code}")]));
    assert!(first.out.lines().next().is_some_and(|line| line.ends_with("peak")), "{}", first.err);
    assert!(again.out == first.out && again.err.contains("4 of the 4 runs came from the journal"));
}

#[test]
fn the_distances_of_an_endless_problem_end_at_the_memory_limit() {
    let code = "distances(problem(#{ start: 0, goal: -1, successors: |n| [n + 1] }))";
    assert!(Folder::new().run(&["--max-memory", "6M", "-e", code]).err.contains("memory"));
}

#[test]
fn queens_may_be_a_plain_array() {
    let code = "let rows = [0, 1, 2, 3]; seed(1); let next = next_position(rows); seed(1);
        [attack_score(rows), next == next_position(queens(rows)).to_array()]";
    assert_eq!(eval(code), "[6, true]");
    fails("attack_score([0, 2])", "row");
}

#[test]
fn an_imported_search_keeps_its_name() {
    let folder = Folder::new();
    folder.write("student.rhai", SEARCH);
    let ran = folder.run(&[
        "-e",
        &format!(r#"import "student" as s; {TRIP} print(s::my_astar(p, zero).algorithm);"#),
    ]);
    assert_eq!((ran.out.as_str(), ran.err.as_str()), ("my_astar\n", ""));
}
