//! Random scripts print the same whether their functions and loops run as machine code or on the evaluator.
//!
//! The grammar aims at ownership and at effects: values that a called function stores and that are then written to, making
//! and unmaking on `this`, a container that is both captured and passed, methods on a container's items, output, errors
//! that are caught outside, and loops outside any function. Some programs also make it hard to place machine code.

use std::sync::LazyLock;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::compiled_calls::{alike, run};
use crate::grammar::{Rule, expand, seeds};

/// The variables are a number `n`, an array `a`, an array of arrays `g`, a map `o`, a queue `q`, a heap `h`, a set `s`, and
/// dicts of numbers, `d`, and of arrays, `e`.
#[rustfmt::skip]
const RULES: &[Rule] = &[
    ('D', 4, &["0", "1", "2", "3"]),
    ('p', 3, &["0", "1", "-1", "n % 2"]),
    ('N', 3, &[
        "n", "$D", "o.total", "($N + $N) % 7", "random_int(0, 5)", "d.get($K, -1)", "s.len", "(h.len - q.len)", "g[$p][$p]", "sum($A)",
        "(if $T { $N } else { $D })", "o.log.len", "a[$p]", "$A.len", "tick.call()", "o.probe($N)", "visit($D, s, is_new)",
        "global::MEMO.get($K, 0)", "remembered($N % 5)", "size.call()", "count_ones($N)", "first.call()",
    ]),
    ('T', 2, &["n % 2 == 0", "n < 3", "$N < $N", "$K in s", "is_new.call($N)", "$A == $A"]),
    ('K', 2, &["$D", "n % 5", "[n % 2, $D]", "$N", "`k${$N}`"]),
    ('A', 2, &["a", "g[$p]", "[$N, $N]", "e[$p]", "o.row", "changed($A)", "seen.call()", "$A.map(|x| x + n)"]),
    ('W', 2, &["a", "g[$p]", "o.row", "e[$p]"]),
    ('S', 4, &[
        "n = (n + $N) % 100;", "a[$p] = n;", "record(a, q);", "g[$p][$p] += 1;", "$S $S", "o.total = (o.total + $N) % 50;", "s.add($K);",
        "d[$K] = $N;", "s.remove($K);", "{ let k = $K; if k in d { n += d.remove(k) % 3; } }", "h.push($N, $A);", "record($A, q);",
        "keep(a, e);", "e[$p] = $A;", "if !h.is_empty() { $W = h.pop(); }", "if q.len > 2 { $W = q.pop(); }", "$W[$p] = $N;", "$W[$p] += 1;",
        "if $W.len < 6 { $W.push($N); }", "$W = $A;", "$W.reverse();", "$W.sort(|x, y| x % 3 - y % 3 + n - n);", "e[$p].twice();", "$W.twice();",
        "o.log.push($A);", "o.store(q);", "o.note($N, s);", "global::MEMO[$K] = $N;", "poke.call($N);", "add.call($N);",
        "if $T { $S } else { $S }", "for i@ in 0..$N % 4 { n += i@; $S $L }", "for x@ in $A { n = (n + x@) % 50; $S }",
        "for k@ in d { n = (n + d[k@]) % 9; }", "print($N);", "print(`${$A} ${o.total}`);", "if n % 7 == $D { n += a[9]; }",
        "if n % 5 == $D { throw n; }", "try { $S n += 6 / (n % 3); $S } catch { n += 1; }", "if n % 11 == $D { print(eval(`n`)); }",
        "n += churn(n);",
        "{ let m = #{ x: filled(9, 0), y: filled(9, 1) }; for i@ in 0..2 + n % 2 { m.x[(n + i@) % 9] += 1; m.y[(n + i@) % 9] += 1; $M } }", "{ let path = filled(9, 0); for i@ in 0..2 + n % 2 { path[(n + i@) % 9] += 1; $R } }",
    ]),
    // `path` is too long to lie in registers, and is written to in place.
    ('R', 3, &["record(path, q);", "keep(path, e); $S", "path.rank_in(h);", "$R $S", "if $T { $R }", "q.push(path.extract(0, 4));",
        "{ let old = path; path.truncate(8); path.push(n); q.push(old); }", "path.truncate(7); path.push(n); path.push(1); $R"]),
    ('M', 4, &["q.push(m.x);", "a = m.y;", "g[0] = m.x.extract(0, 3);", "e[0] = m.y.changed_copy();", "$M $M", "$M $S"]),
    ('L', 1, &["", "if $T { break; }", "if $T { continue; }"]),
];

/// A program has one of these too. They use a set `t`, a dict of sets `u`, a shared map `z`, a chain of tuples `node`, a
/// string `w`, and a long array `big`.
#[rustfmt::skip]
const THEMES: [&[Rule]; 5] = [
    &[],
    &[
        ('E', 3, &["t", "u[$p]", "set([$D, n % 4])", "($E | $E)", "($E - $E)", "($E & $E)", "$E.copy()", "set($A)"]),
        ('N', 1, &["t.len", "$E.len", "sum($E)"]),
        ('K', 1, &["t", "$E", "[$E, n % 2]"]),
        ('T', 1, &["$D in t", "$E == $E", "$E.some(|x| x > n)", "$N in $E"]),
        ('S', 3, &[
            "t.add(n % 6);", "t = $E;", "u[$p].add(n % 5);", "u[$p] = $E;", "t = t | $E;", "t -= $E;", "t.remove($N);", "u[$p].remove($D);",
            "{ let old = t; t = t - set([$D]); old.add(9); }", "for k@ in t { n = (n + k@) % 9; $S }", "u[$p] = u[$p] & $E;", "print($E);",
            "{ let kept = t.without($D); t |= $E; u[1] = kept; }", "print(`${t} ${t.without($D).len} ${t}`);",
            "for k@ in d.keys() { if type_of(k@) == `set` { t = k@; k@.add(7); } }",
        ]),
    ],
    &[
        ('N', 1, &["z.k", "z.row[$p]", "draw($D + 1)", "global::BOX.row.len"]),
        ('A', 1, &["z.row"]),
        ('W', 1, &["z.row"]),
        ('S', 3, &[
            "z.k += 1;", "z.row[$p] += 1;", "{ let y = z; y.k = n; }", "z = global::BOX;", "z = share(#{ k: $N, row: $A });", "bump(z);",
            "{ let old = z.row; z.row[0] = $N; a = old; }", "{ let y = share($A); let x = y; x.push(n); n += y.len; }", "print(z);",
        ]),
    ],
    &[
        ('N', 1, &["node[0]", "descend.call($N % 4)", "depth(node)", "(node[2].len + w.len)"]),
        ('A', 1, &["node[2]"]),
        ('K', 1, &["w", "[w, n % 2]"]),
        ('S', 3, &[
            "node = [n, node, a];", "if node[1] != () { node = node[1]; }", "if w.len < 9 { w += n; }", "node = [$N, node, $A];", "node[0] = $N;",
            "node[2][$p] += 1;", "if node[1] != () { node[1][2][0] = $N; }", "for c@ in w { n += c@.to_int() % 2; $S }", "w = w[1..] + $D;",
            "{ let old = w; w += `x`; d[old] = w.len; w.pop(); }",
        ]),
    ],
    &[
        ('N', 1, &["big[n % 4]", "total(big) % 7", "lookup.call($N)"]),
        ('S', 2, &["big[n % 4] += 1;", "lookup.call(n);", "big[$D] = $N;", "{ let old = big; big[0] = $N; n += old[0] % 2; }", "q.push(big.extract(0, 3));"]),
    ],
];

const PRELUDE: &str = "
    const MEMO = dict();
    fn remembered(k) { if k !in global::MEMO { global::MEMO[k] = if k <= 0 { 1 } else { remembered(k - 1) + k }; } global::MEMO[k] }
    fn record(path, found) { found.push(path); }
    fn keep(path, all) { all[1] = path; }
    fn changed_copy() { changed(this) }
    fn rank_in(h) { h.push(this[0], this); }
    fn changed(row) { row[0] += 1; row }
    fn twice() { this[0] = this[0] * 2 % 9; }
    fn store(q) { q.push(this.row); this.row[0] += 1; }
    fn note(n, s) { s.add(n); this.total += 1; if n % 4 > 0 { this.note(n % 4 - 1, s); } }
    fn probe(n) { let old = this.total; this.total = -1; let t = 0; for i in 0..n % 4 { t += this.total; } this.total = old; t }
    fn visit(v, s, is_new) { if v > 9 || !is_new.call(v) { return 0; } s.add(v); 1 + visit(2 * v + 1, s, is_new) }
    fn churn(n) { let rows = []; for i in 0..9 { rows.push(filled(4000, n + i)); } rows[n % 9][7] % 2 }
    const BOX = share(#{ k: 5, row: [8, 9] });
    fn draw(n) { let state = global::BOX; state.k = (state.k * 7 + 3) % 101; state.k % n }
    fn without(x) { this.remove(x); this }
    fn bump(z) { z.row[1] += 1; }
    fn depth(node) { if node[1] == () { 0 } else { 1 + depth(node[1]) } }
    fn total(row) { let t = 0; for i in 0..5 { t += row[i]; } t }
    let t = set([0, 2]); let u = dict(); u[0] = t; u[1] = set([1]); u[-1] = set([3, 1]); let z = share(#{ k: 1, row: [1, 2] });
    let node = [0, (), [1, 1]]; let w = `ab`; let big = filled(2000, 1); let table = big; let lookup = |i| table[i % 4];
    let calls = 0; let descend = (); descend = |k| { calls += 1; if k > 0 { descend.call(k - 1) + calls % 2 } else { 0 } };
    let n = 0; let a = [0, 1, 2]; let g = [[0, 1], [2, 3], a]; let o = #{ total: 0, log: [], row: [5, 6] };
    let q = queue(); let h = heap(); let s = set([1]); let d = dict(); let e = dict(); e[0] = a; e[1] = [4, 4]; e[-1] = [7, 8];
    let is_new = |v| v !in s; let size = || s.len; let add = |v| s.add(v);
    let is_first = true; let first = || if is_first { is_first = false; 9 } else { 0 };
";

/// Closures that capture the variables which the code also names, and closures that have their own.
const CLOSURES: [&str; 2] = [
    "let tick = || { n += 1; n }; let seen = || a; let poke = |v| g[0][0] = v;",
    "let ticks = 0; let row = [3, 3]; let tick = || { ticks += 1; ticks }; let seen = || row; let poke = |v| row[0] = v;",
];

const VARIABLES: &str = "n, a, g, o, q, h, s, d, e, is_new, size, add, first, tick, seen, poke, t, u, z, node, w, big, lookup, descend";

/// Definitions and a statement for one program in seven: a call of a long recursive function, beside a blob that is longer
/// than a call instruction can reach. The blob is never touched, but it counts against the limit on memory.
fn far_call(seed: u64) -> (String, &'static str) {
    static HAS_ROOM: LazyLock<bool> =
        LazyLock::new(|| !run("blob(3000000000);", "0", &[]).err.contains("needs more memory"));
    if !seed.is_multiple_of(7) || !*HAS_ROOM {
        return (String::new(), "");
    }
    let terms: String = (1..100).map(|k| format!("t = (t * {k} + k) % 1009; ")).collect();
    let definitions = format!(
        "fn far(k) {{ if k <= 0 {{ return 1; }} let t = far(k - 1); {terms} t }} let wall = blob(2300000000);"
    );
    (definitions, "n += far(n % 3) % 2;\n")
}

fn program(seed: u64) -> String {
    let (far_definitions, far_statement) = far_call(seed);
    let body = expand(
        &[RULES, THEMES[seed as usize % THEMES.len()]].concat(),
        &format!("{far_statement}{}", "$S\n".repeat(4)),
        2 + seed as usize % 2,
        &mut Xoshiro256PlusPlus::seed_from_u64(seed),
    );
    let (definition, work) = match seed % 3 {
        0 => (String::new(), format!("for turn in 0..9 {{\n{body}}}")),
        1 => (
            format!("let f = || {{ let turn = 0; while turn < 5 {{ turn += 1;\n{body}}} }};"),
            "f.call();".to_owned(),
        ),
        _ => (
            format!(
                "fn f({VARIABLES}) {{ for turn in 0..5 {{\n{body} if n == 7 {{ return a; }} }} [n, a, g, o, node, w, total(big)] }}"
            ),
            format!("print(f({VARIABLES}));"),
        ),
    };
    format!(
        "{PRELUDE}{far_definitions}{}\n{definition}
        for round in \"ab\" {{
            try {{ {work} }} catch (error) {{ print(if type_of(error) == `map` {{ error.error }} else {{ error }}); }}
            print([n, a, g, o, q, h, s, d, e, MEMO, is_first, seen.call(), tick.call(), random()]);
            print([t, u, z, BOX, node, w, big.extract(0, 5), table[0], calls]);
        }}",
        CLOSURES[seed as usize / 6 % 2]
    )
}

#[test]
fn random_scripts_print_the_same_compiled_and_on_the_evaluator() {
    let is_compiled = |&seed: &u64| {
        let trace = alike(&program(seed));
        let has_run = trace.contains(["a loop ran", "a closure ran", "`f` ran"][seed as usize % 3]);
        if !has_run {
            println!(
                "{seed}: {}",
                trace.lines().find(|it| it.contains("because")).unwrap_or_default()
            );
        }
        has_run
    };
    let (compiled, all) = (seeds(300).filter(is_compiled).count(), seeds(300).count());
    println!("{compiled} of {all} ran as machine code");
    assert!(compiled > all * 2 / 3, "only {compiled} of {all} ran as machine code");
}
