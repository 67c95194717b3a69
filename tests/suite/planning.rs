//! Planning tasks as scripts use them. `src/formats/pddl/tests` holds grounding and heuristics to their definitions.

use crate::support::{Folder, eval, eval_on, fails, in_repository};

/// Runs code after `let task = ...`, which loads the bundled task.
fn with_task(code: &str) -> String {
    let [domain, problem] = ["data/courier.pddl", "data/courier_round.pddl"].map(in_repository);
    format!("let task = load_pddl({domain:?}, {problem:?});\n{code}")
}

/// Likewise, for the van with one parcel and three places, whose cheapest plan has 5 steps.
fn with_small_task(code: &str) -> String {
    let domain = in_repository("data/courier.pddl");
    format!(
        r#"let problem_text = "(define (problem small) (:domain courier) (:objects a b c - place p spare - parcel)"
             + "(:init (road a b) (road b a) (road b c) (road c b) (van-at b) (at p a) (at spare b)) (:goal (at p c)))";
           let task = pddl(read_text({domain:?}), problem_text);
           {code}"#
    )
}

/// The code for a task that has these parts.
fn task(domain: &str, problem: &str) -> String {
    let (domain, problem) =
        (format!("(define (domain d) {domain})"), format!("(define (problem p) {problem})"));
    format!("pddl({domain:?}, {problem:?})")
}

#[test]
fn every_search_takes_a_task() {
    let code = r#"
        for search in [bfs, ucs, iddfs, astar, ida_star, rbfs, focal, anytime, beam, solve] {
            let run = search.call(task);
            assert_eq([run.cost, verify(task, run.moves).optimal, result(task, run.path).cost], [5, true, 5]);
        }
        for run in [dfs(task), greedy(task, goal_count), greedy(task, h_ff, #{ preferred: true }), tabu(task, h_add)] {
            assert(verify(task, run).valid && is_goal(task, run.state));
        }
        assert_eq(greedy(task, h_ff, #{ preferred: true, max_steps: 4 }).status, "limit");
        assert_eq(astar(task, h_max, #{ trace: true }).expanded, astar(task, h_max).expanded);
        assert(check_heuristic(task, lm_cut).admissible && !check_heuristic(task, |s| 2 * h_ff(s)).admissible);
        [goal_count, h_max, h_add, h_ff, lm_cut].map(|h| h.call(task.start, task.goal))"#;
    assert_eq!(eval(&with_small_task(code)), "[1, 3, 4, 4, 4]");
    fails(&with_small_task("bidirectional(task)"), "goal is a condition");
    fails(&with_small_task("astar(task, manhattan)"), "try `lm_cut`");
    fails(
        &with_small_task("greedy(task, h_add, #{ preferred: true })"),
        "needs the heuristic `h_ff`",
    );
    fails(r#"greedy(puzzle("x123"), h_ff)"#, "not a heuristic for sliding tiles");
}

#[test]
fn an_action_that_cannot_help_is_legal_but_is_not_searched() {
    let code = r#"
        assert_eq(successors(task, task.start).map(|s| s.label).filter(|m| "spare" in m), ["(load spare b)"]);
        assert(verify(task, ["(load spare b)"] + solve(task).moves).valid);
        [distances(task).len, bfs(task).reached <= 12]"#;
    assert_eq!(eval(&with_small_task(code)), "[48, true]");
}

#[test]
fn states_and_goals_are_read_by_name() {
    let code = r#"
        let s = task.start;
        let goal = task.goal;
        assert(s.holds("road", "a", "b") && !s.holds("road", "a", "c") && s.holds("at", ["p", "a"]));
        assert(s.holds("(van-at b)") && goal.holds("at", "p", "c") && !goal.holds("road", "a", "b"));
        assert_eq([s.facts("at"), s.facts("loaded"), goal.facts()], [[["p", "a"], ["spare", "b"]], [], ["(at p c)"]]);
        assert_eq([s.facts().len, task.objects("parcel"), task.actions[0]], [7, ["p", "spare"], "(drive a b)"]);
        solve(task).path[2]"#;
    assert_eq!(
        eval(&with_small_task(code)),
        "  (van-at a)\n- (at p a)\n  (at spare b)\n+ (loaded p)"
    );
    for (code, message) in [
        (r#"task.start.holds("van_at", "a")"#, "no predicate `van_at`"),
        (r#"task.goal.holds("at", "p", "z")"#, "no object `z`"),
        (r#"task.start.holds("at", "p")"#, "`at` takes 2 objects, not 1"),
        (r#"task.start.holds("at", 0, 1)"#, "named by a string"),
        (r#"task.holds("at", "p", "a")"#, "such as `task.start`"),
        (r#"task.objects("parcels")"#, "did you mean `parcel`?"),
        (r#"astar(task, |s| if s.holds("at", "p", "z") { 1 } else { 0 })"#, "no object `z`"),
    ] {
        fails(&with_small_task(code), message);
    }
    fails(
        &with_task(&format!("let other = task; {}", with_small_task("is_goal(task, other.start)"))),
        "another task",
    );
}

#[test]
fn a_state_in_a_set_outlives_its_task() {
    let inner = with_small_task("set(solve(task).path + [task.start])");
    let code = format!(
        "fn seen() {{ {inner} }} let all = seen(); let texts = []; for s in all {{ texts.push(s); }} [texts.len, texts[1]]"
    );
    assert_eq!(eval(&code), "[6, start +(van-at a) -(van-at b)]");
}

/// Each is a heuristic's body. Between them they use every form that compiles.
#[cfg(feature = "jit")]
const STYLES: &[&str] = &[
    r#"goal.facts("at").filter(|f| !s.holds("at", f[0], f[1])).len"#,
    r#"s.facts("at").filter(|f| !goal.holds("at", f)).len + s.facts("loaded").len"#,
    r#"goal.facts().filter(|f| !s.holds(f)).len + s.facts().filter(|f| f.starts_with("(lo")).len"#,
    r#"let here = s.facts("van-at")[0][0]; s.objects("place").filter(|p| s.holds("road", here, p)).len"#,
    r#"let n = 0; for p in goal.objects("parcel") { if s.holds("at", p, "har" + s.facts("van-at")[0][0].sub_string(0, 0) + "bour") { n += p.len; } } n"#,
    r#"let want = #{}; for f in goal.facts("at") { want[f[0]] = f[1]; }
       let at = #{}; for f in s.facts("at") { at[f[0]] = f[1]; }
       want.keys().filter(|p| p !in at || at[p] != want[p]).len"#,
    r#"let done = #{}; for f in goal.facts("at") { if s.holds("at", f[0], f[1]) { done[f[0]] = true; } } 4 - done.len()"#,
    r#"let seen = set(); for f in s.facts("at") { seen.add(f[1]); } seen.len + if s.holds("(van-at farm)") { 0 } else { 1 }"#,
    r#"let n = 0; for name in ["loaded", "van-at"] { n += s.facts(name).len; } n + s.facts("road").len"#,
    "max(h_max(s), lm_cut(s, goal)) + h_ff(s) / 2 + goal_count(s) + h_add(s, goal)",
];

#[test]
#[cfg(feature = "jit")]
fn compiled_heuristics_agree_with_interpreted_ones() {
    for body in STYLES {
        let code = format!(
            "fn h(s, goal) {{ {body} }}
             let runs = [true, false].map(|it| astar(task, h, #{{ compile: it, trace: true, max_nodes: 150 }}));
             assert_eq(runs[0].trace, runs[1].trace);
             runs[0].compiled"
        );
        assert_eq!(eval(&with_task(&code)), "true", "{body}");
    }
}

#[test]
fn verify_names_the_step_and_the_condition() {
    for (moves, reason) in [
        (
            r#""(drive b a)", "(load p b)""#,
            "Step 2 is not legal: (load p b) needs (van-at b), which does not hold.",
        ),
        (
            r#""(drive b b)""#,
            "Step 1 is not legal: (drive b b) needs (road b b), which does not hold.",
        ),
        (r#""(drive b p)""#, "?to of `drive` is of type place, and `p` is not"),
        (r#""(fly b a)""#, "there is no action `fly`"),
        (r#""(drive b)""#, "`drive` takes 2 objects, not 1"),
        (r#""(drive b a)""#, "the goal needs (at p c), which does not hold at the end"),
    ] {
        let found = eval(&with_small_task(&format!("verify(task, [{moves}]).reason")));
        assert!(found.contains(reason), "{found}");
    }
}

#[test]
fn a_plan_is_saved_and_loaded() {
    let folder = Folder::new();
    let path = folder.write("best.plan", "");
    let code = format!("save(solve(task), {path}); verify(task, load_plan({path})).optimal");
    assert_eq!(eval(&with_small_task(&code)), "true");
    fails(
        &with_small_task(&format!("save(bfs(task, #{{ max_nodes: 1 }}), {path})")),
        "no plan to save",
    );
    let plan =
        "(drive b a)\n(load p a)\n(drive a b)\n(drive b c)\n(unload p c)\n; cost = 5 (unit cost)\n";
    assert_eq!(folder.read("best.plan"), plan);
    assert_eq!(eval_on("0: ( DRIVE  b a ) [1]\r\n; done", "load_plan(@)").0, r#"["(drive b a)"]"#);
}

#[test]
fn a_journal_tells_tasks_apart_by_their_words() {
    let journal = Folder::new();
    let code = r#"
        let other = problem_text; other.replace("(van-at b)", "(van-at a)");
        let domain = read_text(DOMAIN);
        let run = |text| compare(pddl(domain, text), astar, lm_cut, #{ journal: JOURNAL })[0].cost;
        assert_eq([run.call(problem_text), run.call(problem_text.to_upper() + " ; again")], [5, 5]);
        run.call(other)"#
        .replace("DOMAIN", &format!("{:?}", in_repository("data/courier.pddl")))
        .replace("JOURNAL", &format!("{:?}", journal.path("runs.jsonl")));
    fails(&with_small_task(&code), "its subjects are not these");
}

#[test]
fn costs_are_exact_and_follow_the_metric() {
    let domain = "(:predicates (at ?x)) (:functions (total-cost) (toll ?x ?y) - number)
        (:action go :parameters (?x ?y) :precondition (at ?x) :effect (and (not (at ?x)) (at ?y) (increase (total-cost) (toll ?x ?y))))";
    let problem = "(:objects a b c) (:init (at a) (= (toll a b) 0.1) (= (toll b c) 0.2) (= (toll a c) 0.31)) (:goal (at c))";
    let priced = task(domain, &format!("{problem} (:metric minimize (total-cost))"));
    let (value, notes) =
        eval_on("", &format!("let t = {priced}; [solve(t).cost, lm_cut(t.start), t.actions.len]"));
    assert_eq!(value, "[0.3, 0.3, 3]");
    assert!(notes.contains("(toll a a) has no value"), "{notes}");
    let (value, notes) = eval_on("", &format!("solve({}).moves", task(domain, problem)));
    assert_eq!(value, r#"["(go a c)"]"#);
    assert!(notes.contains("every action costs 1"), "{notes}");
}

#[test]
fn conditional_effects_and_hopeless_goals() {
    let domain = "(:predicates (p) (q) (r)) (:action flip :effect (and (when (p) (and (not (p)) (q))) (when (not (p)) (p))))";
    let flips = task(domain, "(:goal (and (p) (q)))");
    assert_eq!(
        eval(&format!("let run = astar({flips}); [run.steps, run.heuristic]")),
        r#"[3, "h_max"]"#
    );
    fails(&format!("astar({flips}, lm_cut)"), "conditional effects, such as those of (flip)");
    fails(&format!("astar({flips}, |s| lm_cut(s))"), "conditional effects");
    let hopeless = task(domain, "(:goal (r))");
    assert_eq!(
        eval(&format!(
            "let t = {hopeless}; [solve(t).status, t.goal.facts(), h_ff(t.start) == INF]"
        )),
        r#"["unsolvable", ["(r)"], true]"#
    );
}

#[test]
fn a_wide_state_and_a_long_goal_are_searched() {
    let objects: String = (0..300).map(|n| format!("o{n} ")).collect();
    let lamps = task(
        "(:predicates (lit ?x) (near ?x ?y ?z)) (:action light :parameters (?x) :effect (lit ?x))",
        &format!("(:objects {objects}) (:init (near o0 o1 o299)) (:goal (forall (?x) (lit ?x)))"),
    );
    let code = format!(
        r#"let t = {lamps};
           let h = |s, goal| 300 - s.facts("lit").len + s.facts("lit").filter(|f| s.holds("near", "o0", "o1", f[0])).len;
           let next = successors(t, t.start).map(|it| h.call(it.state, t.goal));
           assert_eq([next[0], next[299], greedy(t, h, #{{ max_nodes: 3 }}).estimate], [299, 300, 300]);
           [h_max(t.start), h_add(t.start), lm_cut(t.start), greedy(t, h_ff, #{{ preferred: true }}).steps]"#
    );
    assert_eq!(eval(&code), "[1, 300, 300, 300]");
}

#[test]
fn a_file_is_read_as_people_save_it() {
    let [domain, problem] = ["data/courier.pddl", "data/courier_round.pddl"]
        .map(|path| std::fs::read_to_string(in_repository(path)).unwrap());
    let changes: [fn(&str) -> String; 4] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.replace('\n', "\r").to_uppercase(),
        |text| {
            text.replace("- place", "-place")
                .replace(" ?", "?")
                .replace("(:requirements :strips :typing)", "")
        },
        |text| format!("(in-package \"PDDL\") ; Zoë's\n{}", text.replace("market", "MARCHÉ")),
    ];
    for change in changes {
        let folder = Folder::new();
        let paths = [folder.write("d", change(&domain)), folder.write("p", change(&problem))];
        assert_eq!(eval(&format!("solve(load_pddl({})).cost", paths.join(", "))), "16");
    }
}

#[test]
fn an_error_names_the_file_the_line_and_the_cure() {
    let [domain, problem] = ["data/courier.pddl", "data/courier_round.pddl"]
        .map(|path| std::fs::read_to_string(in_repository(path)).unwrap());
    let action = "(:action drive";
    for (old, new, message) in [
        (
            "(road ?from ?to))",
            "(raod ?from ?to))",
            "d.pddl, line 13: the predicate `raod` is not declared",
        ),
        ("(road ?from ?to))", "(raod ?from ?to))", "did you mean `road`?"),
        ("(road ?from ?to))", "(road ?from))", "line 13: `road` takes 2 arguments, not 1"),
        ("(road ?from ?to))", "(road ?from to))", "did you mean `?to`?"),
        ("(road ?from ?to))", "(road ?from ?too))", "the variable `?too` is not in `:parameters`"),
        (
            "(road ?from ?to))",
            "(road ?from ?to)",
            "line 13: a `(` on this line is still open at `:effect`",
        ),
        (
            "(road ?from ?to))",
            "(road ?from ?to)))",
            "line 14: there is a `)` too many before `:effect`",
        ),
        ("(road ?from ?to))", "(> (fuel) 0))", "numeric conditions are not supported"),
        ("(van-at ?to))", "(decrease (fuel) 1))", "numeric effects are not supported"),
        (
            action,
            "(:derived (loaded ?p) (and)) (:action drive",
            "derived predicates are not supported",
        ),
        (action, "(:durative-action drive", "durative actions are not supported"),
        (":precondition", ":preconditions", "did you mean `:precondition`?"),
        ("fish - parcel", "fish - parcl", "p.pddl, line 8: the type `parcl` is not declared"),
        ("fish - parcel", "fish – parcel", "write a plain `-`"),
        ("(at eggs farm)", "(at egg farm)", "p.pddl, line 17: the object `egg` is not declared"),
        ("(van-at depot)", "(at 10 (van-at depot))", "timed facts are not supported"),
        ("(van-at depot)", "(van-at depot) (not (van-at depot))", "and its negation"),
        ("(van-at depot)", &"(".repeat(100), "nested at most 100 deep"),
    ] {
        let folder = Folder::new();
        let [d, p] = [("d.pddl", &domain), ("p.pddl", &problem)]
            .map(|(name, text)| folder.write(name, text.replacen(old, new, 1)));
        fails(&format!("load_pddl({d}, {p})"), message);
    }
    let swapped = ["data/courier_round.pddl", "data/courier.pddl"].map(in_repository);
    fails(
        &format!("load_pddl({:?}, {:?})", swapped[0], swapped[1]),
        "the domain's path comes first",
    );
}

#[test]
fn grounding_obeys_its_limit_and_the_clock() {
    let objects: String = (0..100).map(|n| format!("o{n} ")).collect();
    let problem = format!("(:objects {objects}) (:goal (p))");
    let many =
        task("(:predicates (p)) (:action a :parameters (?a ?b ?c ?d ?e ?f) :effect (p))", &problem);
    fails(&many, "more than 2000000 ground actions");
    let endless = task(
        "(:predicates (p) (q ?x)) (:action a :precondition (exists (?a ?b ?c ?d ?e ?f) (q ?f)) :effect (p))",
        &problem,
    );
    let ran = Folder::new().run(&["--max-seconds", "0.2", "-e", &endless]);
    assert!(ran.status != Some(0) && ran.err.contains("max-seconds"), "{}", ran.err);
}

#[test]
fn reports_and_pages_mark_what_a_move_changed() {
    let folder = Folder::new();
    let page = folder.write("run.html", "");
    let code = format!(
        r#"let run = astar(task, lm_cut, #{{ trace: true }});
           save(run, {page});
           assert_eq(explain(bfs(task))[1].state, "start +(van-at a) -(van-at b)");
           report([run])"#
    );
    assert!(eval(&with_small_task(&code)).contains("+ (loaded p)"));
    assert!(
        folder.read("run.html").contains(r"  (van-at a)\n- (at p a)\n  (at spare b)\n+ (loaded p)")
    );
}
