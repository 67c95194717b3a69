//! Ordinary calls give the same output in machine code as on the evaluator.

use crate::support::{Folder, PROGRAM, Ran};

const AT_ONCE: &str = "0";

pub(crate) fn run(code: &str, compile_after: &str, flags: &[&str]) -> Ran {
    let folder = Folder::new();
    folder.write("lib.rhai", "const STEP = 3; fn step_of(n) { n * global::STEP } fn total(n) { let t = 0; for i in 0..n { t += step_of(i); } t }");
    folder.write("main.rhai", code);
    let mut process = folder.process(PROGRAM);
    process
        .env("HEURPAD_COMPILE_AFTER", compile_after)
        .args(flags)
        .arg("main.rhai")
        .output()
        .unwrap()
        .into()
}

/// Asserts that a script prints and fails alike both ways, and gives what was said of its compiling.
#[track_caller]
pub(crate) fn alike(code: &str) -> String {
    let (fast, slow) = (run(code, AT_ONCE, &[]), run(code, AT_ONCE, &["--no-compile"]));
    let is_trace = |line: &&str| {
        ["ran as machine code", "was refused", " faulted", "was given up"]
            .iter()
            .any(|it| line.contains(it))
    };
    let (trace, rest): (Vec<&str>, Vec<&str>) = fast.err.lines().partition(is_trace);
    assert_eq!(
        (fast.status, &fast.out, rest),
        (slow.status, &slow.out, slow.err.lines().collect()),
        "{code}"
    );
    assert!(!slow.out.is_empty(), "{code}\n{}", slow.err);
    trace.join("\n")
}

/// As `alike`, and the function `f` must have run as machine code with no setback.
#[track_caller]
pub(crate) fn compiles(code: &str) {
    let trace = alike(code);
    assert!(
        trace.contains("`f` ran") && !trace.contains("`f` was") && !trace.contains("`f` faulted"),
        "{code}\n{trace}"
    );
}

#[test]
fn loops_recursion_and_this() {
    compiles(
        "fn f(n) { if n < 2 { n } else { f(n - 1) + f(n - 2) } } print(f(12)); print(f(5.0));",
    );
    compiles(
        "fn f(n) { this += 1; if n > 0 { this.f(n - 1); this.f(n - 1); } } let c = 5; c.f(6); c.f(3); print(c);",
    );
    compiles("fn f(n) { this.seen.push(n); this.best = max(this.best, n % 7); if n > 0 { this.f(n - 1) } else { `end` } }
              let o = #{ seen: [], best: -1, name: `x`, again: f }; print(o.f(40)); print(o);");
    compiles(
        "fn f(a) { for i in 0..99 { a[i % 3] += random_int(0, 9); } a } let a = [1, 2, 3]; print([f(a), a, f(a), random()]);",
    );
    compiles("fn f(n, g) { let t = 0; for i in 0..n { t += g.call(i); } t } let k = 2; let g = |x| x * k;
              print(f(200, g)); k = 5; print(f(200, g)); print(f(200, |x| -x)); print(f(200, abs));");
    compiles(
        "import `lib` as lib; fn step_of(n) { 0 } fn f(n) { lib::total(n) + step_of(1) } print([f(300), lib::total(300)]);",
    );
    compiles(
        "const K = 1; fn f() { let t = 0; for i in 0..300 { t += global::K; } t } print(f()); const K = 2; print(f());",
    );
}

#[test]
fn a_call_that_cannot_compile_does_nothing_twice() {
    for code in [
        "fn f() { for i in 0..400 { this += random_int(0, 5); if i % 100 == 0 { print(this); } } } let n = 0; n.f(); print(n);",
        "fn f(s) { for i in 0..400 { s.push(random()); } 1 / (s.len - 400) } let q = queue(); try { f(q); } catch { print(q.len); } print(q.peek()); f(queue());",
        "fn f() { for i in 0..400 { this.push(i); } this[400] } let a = []; try { a.f(); } catch (e) { print(e); } print(a.len);",
        "fn f(g) { let t = 0; for i in 0..400 { t += g.call(); } t } let first = true; print(f(|| if first { first = false; 1000 } else { 1 }));",
        "fn f() { for i in 0..400 { if i > 300 { this += 1; } } } const N = 1; print(N); N.f();",
        "fn f(s) { for i in 0..400 { s.add(-1); s.remove(-1); } } let s = set([1, 2]); print(s); for x in s { f(s); }",
        "fn f(s, g) { let t = 0; for i in 0..200 { s.add(i); t += g.call(); } t } let s = set(); print(f(s, || s.len));",
        "fn f(p) { let n = 0; for i in 0..99 { n += i; } result(p, [0, 1]).cost + n }
         print(f(problem(#{ start: 0, goal: 1, successors: |n| { print(n); [n + 1] } })));",
    ] {
        let trace = alike(code);
        assert!(trace.contains("`f` "), "{code}");
    }
}

#[test]
fn recursion_has_the_interpreters_limit() {
    let trace =
        alike("fn f(n) { if n == 0 { 0 } else { 1 + f(n - 1) } } print(f(900)); print(f(20000));");
    assert!(trace.contains("`f` ran") && trace.contains("`f` faulted"), "{trace}");
}

#[test]
fn containers_are_made_changed_and_shared() {
    compiles("fn f(n) { let h = heap(); let out = []; for i in 0..n { h.push([i % 3, `k${i % 5}`, -0.5 * (i % 2)], i); if i % 4 == 3 { out.push(h.pop()); } }
              [out, h.least, h.to_array(), h, h.copy()] } let r = f(50); r[3].pop(); print(r);");
    compiles("fn f(d, e) { for i in 0..90 { d[[i % 4, 'a']] = i; e[[1.0 * (i % 7), `a`]] = e.get([i % 7, `a`], 0) + 1; } d.remove([0, 'a']); d }
              let d = dict(); d[`old`] = 1; let r = f(d, d); r[1] = 2; print(d);");
    compiles(
        "fn f(all) { for i in 0..90 { all[i % 3].add(i % 10); } all.map(|s| sum(s)) } let s = set([20]); let all = [s, set(), s]; print([f(all), all, s]);",
    );
    compiles(
        "fn f(q) { for i in 0..300 { q.push(i); if i % 3 > 0 { q.pop(); } } q.push(q); q.len } let q = queue([-1]); print(f(q)); print(q);",
    );
    compiles(
        "fn f(d) { for i in 0..200 { d[i % 2] += 1; } } let d = dict(); for k in [7, 8, 0, 1] { d[k] = 0; } d.remove(7); f(d); f(d); print(d);",
    );
    compiles(
        "const T = { let d = dict(); d[1] = 5; d }; fn f() { let t = 0; for i in 0..300 { t += global::T.get(i % 3, 0); } t } print(f()); let t = T; t[2] = 1; print(f());",
    );
}

#[test]
fn a_rule_reads_a_captured_container_as_it_is_now() {
    let code = "let walls = set([3]); let seen = dict();
        let p = problem(#{ start: 0, goal: 400, successors: |n| [n + 1, n + 2].filter(|m| m !in walls) });
        let run = astar(p, |n| if n in walls { 1 } else { 0 }, #{ compile: `all` }); print([run.compiled, run.steps]);
        walls.add(4); print(bfs(p, #{ compile: `all` }).status);
        let marking = problem(#{ start: 0, goal: 300, successors: |n| { seen[n + 1] = 1; [n + 1, n + 2] } });
        print([true, false].map(|compile| { for k in seen.keys { seen.remove(k); } greedy(marking, |n| 9 - 5 * seen.get(n, 0), #{ compile: compile }).steps }));";
    let ran = run(code, "4000000000", &[]);
    let lines: Vec<&str> = ran.out.lines().collect();
    assert_eq!((lines[0], lines[2]), ("[true, 200]", "[200, 200]"), "{}", ran.err);
    assert_ne!(lines[1], "solved");
}

const ASTAR: &str = "fn f(p, h) {
    let frontier = heap(); let best = dict(); let labels = [];
    frontier.push(h.call(p.start, p.goal), [p.start]); best[p.start] = 0;
    while !frontier.is_empty() {
        let path = frontier.pop(); let state = path[-1];
        if is_goal(p, state) { return result(p, path, #{ expanded: labels.len, labels: labels }); }
        for next in successors(p, state) {
            let g = best[state] + next.cost; labels.push(next.label);
            if g < best.get(next.state, INF) { best[next.state] = g; frontier.push(g + h.call(next.state, p.goal), path + [next.state]); }
        }
    }
    result(p, ())
}
fn show(run) { print([run.status, run.cost, run.moves, run.algorithm]); if run.status == `solved` { print(run.labels); } }";

#[test]
fn problems_and_positions() {
    for subjects in [
        "show(f(puzzle(`413726580`), manhattan)); show(f(puzzle(`2 3 x / 1 4 5`), max_of([misplaced, manhattan]))); show(f(puzzle(`213x`), zero));",
        "show(f(route(graph([[`a`, `b`, 1.5], [`b`, 3, 2], [`a`, 3, 7], [3, `z`, 1]]), `a`, `z`), zero));",
        "show(f(route(grid(`....\n.##.\n....`), [0, 0], [3, 2]), manhattan));",
        "show(f(problem(#{ start: [1, 0.5], is_goal: |s| s[0] == 11, successors: |s| [[s[0] + 1, 0.5], step([2 * s[0], 1.0], `double`, 1.5)] }), |s, goal| 0));",
    ] {
        compiles(&format!("{ASTAR}\n{subjects}"));
    }
    compiles("fn f(pos) { if pos.over { return winner(pos); } let all = []; for m in pos.moves { all.push(f(pos.play(m)) + 0 * pos[m]); } if pos.turn == 1 { max(all) } else { min(all) } }
              print(f(tictactoe(`xo.x.o...`)));");
    compiles(
        "fn f(b) { let all = []; for i in 0..20 { b = choice(b.neighbors()); all.push(`${b}`); } all } print(f(board(`123456780`))); print(f(random_puzzles(4, 5, 1)[0].start));",
    );
}

#[test]
fn maps_gain_and_lose_keys() {
    compiles("fn f(n) { let old = []; for i in 0..n { let k = `k${i * 7 % 41}`; if k in this && i % 3 == 0 { this.remove(k); } else if k in this { this[k].push(i); } else { this[k] = [i]; }
              if i % 50 == 0 { old.push(this); } } [this.keys(), this.values(), old, old[1] == this, this == this + #{}] } let m = #{}; print(m.f(200)); print(m.f(120)); print(m);");
}

#[test]
fn a_row_that_was_taken_out_does_not_change() {
    compiles("fn f(n) { let g = filled(n, filled(n, 0)); let kept = [];
              for i in 0..200 { g[i % n][i % 3] += i; g[1].push(i);
                  switch i % 9 { 0 => kept.push(g[0]), 2 => { let copy = g; copy[1][0] = -i; kept.push(copy[1]); }, 4 => { g.insert(0, [7, 7, 7]); kept.push(g[2]); g.remove(0); }, 6 => g.swap(0, 1), 7 => { g[2] = g[1]; } }
                  if g[1].len > 9 { g[1].truncate(4); } }
              [g, kept] } print(f(4));");
}

/// The evaluator would take minutes, and without a collector the arena would take gigabytes.
#[test]
fn millions_of_arrays_fit_in_little_memory() {
    let code = "fn leaves(a, depth) { if depth == 0 { a.len } else { leaves(a + [1], depth - 1) + leaves(a + [2], depth - 1) } }
        fn f(n) {
            let state = filled(50, 0); let kept = dict(); let rows = filled(3, filled(n / n * 40, 0));
            for i in 0..n {
                let next = state; next[i % 50] += 1; state = next; rows[i % 3][i % 40] += 1;
                if i % 1000 == 0 { let box = queue([state]); kept[i / 1000 % 7] = box; rows[0] = rows[0] + []; }
            }
            [sum(state), kept.values.map(|box| sum(box.peek())), rows.map(|row| sum(row)), leaves(state, 20)]
        }
        print(f(3_000_000));";
    let ran = run(code, "1000", &["--max-memory", "64M"]);
    let kept = "[2996001, 2997001, 2998001, 2999001, 2993001, 2994001, 2995001]";
    assert_eq!(
        ran.out.trim(),
        format!("[3000000, {kept}, [1000000, 1000000, 1000000], 73400320]"),
        "{}",
        ran.err
    );
    // On a busy machine, compiling may first be put off.
    let notes: Vec<_> = ran.err.lines().filter(|line| !line.ends_with("than it has run")).collect();
    assert_eq!(notes, ["note: a loop ran as machine code", "note: `leaves` ran as machine code"]);
}

#[test]
fn compile_false_keeps_helpers_interpreted() {
    let code = "fn f(n) { let t = 0; for i in 0..200 { t += i; } 0 }
        let run = astar(puzzle(`123456078`), |b| f(b[0]), #{ compile: false }); print(run.compiled);";
    let ran = run(code, AT_ONCE, &[]);
    assert_eq!((ran.out.trim(), ran.err.as_str()), ("false", ""));
}

#[test]
fn arrays_of_short_lists_of_mixed_kinds() {
    for work in [
        "a[1][0] += 5; a[2][1] = `z`; a.swap(0, 3);",
        "a.sort(|x, y| y[0] - x[0]); a.push(a.pop()); a.remove(2); a.reverse();",
        "a.sort(); a.dedup(); a.push([a.index_of([3, `s3`, 1.5]), `${a[0] == a[1]}`, 0.0]);",
        "a.push([1, 2]); a[0].push(());",
        "a[0] = [`s`, 1, true]; a[1] = [[1], 2, 3]; a[1][0].push(4);",
        "for i in 0..n { a[i][i % 3] = a[(i + 1) % n][(i + 1) % 3]; }",
        "let b = a; b[0][1] += `!`; a += b.extract(0, 2).map(|x| [x[1], x[0]]);",
        "let m = #{}; for x in a { m[x[1]] = [x[0], 'c']; } m.s1[0] += 1; a = m.values();",
        "for i in 0..40000 { a[i % n] = [i, `t${i}`, a[(i + 1) % n][2]]; }",
    ] {
        compiles(&format!(
            "fn f(n) {{ let a = []; for i in 0..n {{ a.push([i * 7 % 5, `s${{i % 4}}`, i / 2.0]); }} {work} a }} print(f(9));"
        ));
    }
}

#[test]
fn a_heuristic_is_given_one_goal_after_another() {
    compiles(
        "fn f(boards) { let all = []; for a in boards { for b in boards { all.push([manhattan(a, b), misplaced(a, b), linear_conflict(a, b), a.to_string()]); } } all }
         for size in [3, 4, 5] { print(f([0, 1, 2].map(|turn| board((0..size * size).map(|i| (i * 7 + turn) % (size * size)))))); }",
    );
}

#[test]
fn nodes_that_hold_their_parents() {
    let search = "fn child(node, next) { #{ state: next.state, parent: node, action: next.label, cost: node.cost + next.cost } }
        fn f(p) {
            let frontier = heap(); let reached = dict();
            frontier.push(0, #{ state: p.start, parent: (), action: (), cost: 0 }); reached[p.start] = 0;
            loop {
                let node = frontier.pop();
                if is_goal(p, node.state) { END }
                for next in successors(p, node.state) {
                    let made = child(node, next);
                    if made.cost < reached.get(made.state, INF) { reached[made.state] = made.cost; frontier.push(made.cost + manhattan(made.state, p.goal), made); }
                }
            }
        }
        print(f(puzzle(`7 2 4 / 5 x 6 / 8 3 1`)));";
    for end in [
        "return node;",
        "let all = []; while node.parent != () { all.push(node.action); node = node.parent; } return all;",
    ] {
        compiles(&search.replace("END", end));
    }
    // A tree that is changed in place, while the collector runs and an earlier version of it is kept.
    compiles("fn insert(key) {
            if this == () { this = #{ key: key, names: [], left: (), right: () }; }
            if key < this.key { this.left.insert(key); } else if key > this.key { this.right.insert(key); } else { this.names.push(`n${key}`); }
        }
        fn f() { let tree = (); let early = (); for i in 0..3000 { tree.insert(i * i % 31); if i == 40 { early = tree; } } [early, tree, tree.left?.left, tree[`right`].key] }
        print(f());");
    compiles("fn wrap(node) { #{ items: [], up: node } }
        fn f() { let node = wrap(()); for i in 0..5 { node.items.push(i); let next = wrap(node); node.items[0] = -1; next.up.items.push(9); node = next; } [node.remove(`up`), node] }
        print(f());");
    let chain = "fn f(n) { let node = (); for i in 0..n { node = #{ n: i, up: node }; } END } print(f(5)); print(f(3000));";
    for end in [
        "node.up.n",
        "node == node.up",
        "node.values()[1].n",
        "`${node}`.len",
        "let s = set(); s.add(node); s.len",
    ] {
        alike(&chain.replace("END", end));
    }
}

#[test]
fn a_kind_that_an_item_never_has_does_not_keep_it_from_compiling() {
    compiles("fn f(n) {
            let node = #{ act: (), up: () }; for i in 0..n { node = #{ act: `U`, up: node }; }
            let stack = [[node, ``]]; let acts = []; let code = ``;
            while stack.len > 0 { let top = stack.pop(); code = top[1]; if top[0].up != () { acts.push(top[0].act); stack.push([top[0].up, top[1] + `0`]); } }
            [code, join(acts, `-`)]
        } print(f(5));");
    alike(
        "fn f(n) { let acts = []; for i in 0..n { acts.push(if i != 2 { `U` }); } join(acts, `-`) } print(f(5));",
    );
}
