//! Random programs from the whole compiled subset, each run both ways.
//!
//! Some are heuristics, and some are the rules of whole problems, landscapes and games.
//! `HEURPAD_PROGRAMS=2000 cargo test random_programs` tries more of the heuristics. It works for the
//! rules too, but among several hundred of those, one grows a value until the memory is full.

use heurpad::Workbench;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::grammar::{Rule, expand};

/// Each kind of variable is in scope everywhere, and some forms give one a value of another kind, or fault.
#[rustfmt::skip]
const RULES: &[Rule] = &[
    // Variables of each kind.
    ('I', 3, &["i", "j", "k"]),
    ('N', 2, &["x", "y"]),
    ('A', 2, &["u", "v"]),
    ('B', 3, &["b", "b", "goal"]),
    // An index that is nearly always good for a board.
    ('c', 4, &["0", "1", "3", "b.blank", "abs($i % b.len)", "abs($i % 4)", "$B[$c]", "($i & 3)"]),
    // The same for an array.
    ('p', 3, &["0", "1", "-1", "($i % 2)", "abs($i % 3)", "b[$c] % 3"]),
    ('i', 9, &[
        "$I", "$I", "0", "1", "2", "(-3)", "7", "b[1]", "global::SEVEN", "($i + $i)", "($i - $i)",
        "($i * $i)", "($i / $d)", "($i % $d)", "($i ** $e)", "(-$i)", "($i & $i)", "($i | $i)",
        "($i ^ $i)", "($i << $e)", "($i >> $e)", "($i >> $i)", "abs($i)", "sign($n)", "min($i, $i)",
        "max($i, $i)", "to_int($n)", "$E", "$B[$c]", "$B[$c]", "$B.cell_of($c)", "$B.row_of($c)",
        "$B.col_of($c)", "$B.at($c % 2, $c % 2)", "$B.len", "$B.rows", "$B.cols", "$B.blank",
        "$B.neighbors()[$p % 2][$c]", "$B.neighbors().len()", "manhattan($B, $B)",
        "misplaced($B, $B)", "$B.linear_conflict($B)", "attack_score(global::Q)", "global::Q[$c]",
        "global::TABLE[$p][$p]", "global::LONG[$i % 50]", "global::MAP.whole", "$A.len", "$a.len()",
        "$a.index_of($i)", "$A[$p]", "$A[$p]", "$a[$p]", "grid[$p][$p]", "m.a", "m[\"a\"]",
        "(if $t { $i } else { $i })", "($A.pop() ?? $i)", "($A.shift() ?? $i)", "sum($a)",
        "depth($i % 5, $a)",
        "(switch $i { 0 => $i, 1 | 2 if $t => $i, -3 => $i, 3..6 => $i, 1000..=90000 if $t => $i, _ => $i })",
        "(switch $t { true => $i, _ => $i })", "first($a, $i)", "pair($i, $i)[$p]",
        "scale.call($i)", "$a.reduce(|sum, item| sum + item * k, $i)",
        "$a.index_of(|item| item > j)", "({ let z = $i; z * 2 + $i })", "({ $I += 1; $i })", "$F", "$F",
    ]),
    // A divisor, an exponent, and a number at an edge.
    ('d', 4, &["2", "3", "(-2)", "b.cols", "($i | 1)", "$i"]),
    ('e', 4, &["0", "1", "2", "3", "$c", "($c - 1)"]),
    ('E', 5, &["INF", "9223372036854775807", "(-9223372036854775807 - 1)", "4294967296", "(-1)"]),
    ('f', 4, &[
        "0.5", "(-2.25)", "0.0", "(0.1 + 0.2)", "($f + $n)", "($n - $f)", "($f * $n)", "($n / $f)",
        "($f % $n)", "($f ** $e)", "(abs($n) ** 0.5)", "sqrt(abs($n))", "to_float($n)", "floor($n)",
        "ceiling($f)", "round($f)", "int($f)", "$f.fraction", "exp($n % 3)", "ln(abs($n) + 1)",
        "log(abs($n) + 1)", "sin($n)", "cos($n)", "tanh($n)", "atan($n, $n)", "hypot($n, $n)",
        "min($f, $n)", "max($n, $f)", "PI()", "global::MAP.part", "(1e308 * $n)",
        "straight_line([$n, $n], [$i, 2])",
    ]),
    ('n', 3, &[
        "$N", "$N", "$I", "$i", "$f", "($n + $n)", "($n * $n)", "($n / $d)", "(-$n)", "abs($n)",
        "max($n, $n)", "(if $t { $i } else { $f })", "w[$p]", "m.b", "halve($n)", "(maybe ?? $n)",
        "(switch $n { 0 => $n, 0.5 => $n, _ => $n })",
    ]),
    ('t', 3, &[
        "flag", "(b[0] > 2)", "true", "($i $o $i)", "($i $o $i)", "($n $o $n)", "($f $o $n)",
        "(0.1 * 3 * $i $o 0.3 * $I)", "($t $o $t)", "($t && $t)", "($t || $t)", "(!$t)",
        "($t ^ $t)", "($t & $t)", "(maybe $o $n)", "(maybe == ())", "($i in $a)", "($n !in w)",
        "($i in $i..$i)", "$a.contains($i)", "($a == $a)", "(grid[$p] != $a)", "($B == $B)",
        "$i.is_odd", "is_even($i)", "$f.is_nan()", "is_finite($f)", "$a.is_empty()",
        "$a.some(|item| item > k)", "$a.all(|item, at| item >= at)",
    ]),
    ('o', 6, &["==", "!=", "<", "<=", ">", ">="]),
    ('a', 4, &[
        "$A", "$A", "[1, 2, 3]", "$B.to_array()", "[$i, $i, $i]", "[$i, $i, $i, $i, $i, $i]",
        "grid[$p]", "global::TABLE[$p]", "($a + $a)", "changed($a, $i)", "$a.map(|item| item + k)",
        "$a.filter(|item, at| item != at)", "(if $t { $a } else { $a })",
    ]),
    ('r', 4, &[
        "0..3", "1..=2", "b", "0..b.len", "0..$c", "$c..$c", "$c..=$c", "range($c, $c)",
        "range(5, -2, -2)", "range($c, $c + 4, $d)", "$a", "$A", "global::Q",
    ]),
    ('s', 3, &[
        "$I += 1;", "$N += 0.25;", "$A.push(k);", "$I = $i;", "$I += $i;", "$I -= $i;", "$I *= $d;",
        "$I /= $d;", "$I %= $d;", "$I ^= $i;", "$I <<= $e;", "$N = $n;", "$N += $n;", "$N *= $f;",
        "flag = $t;", "flag |= $t;", "let $I = $i;", "const Z = $i; $I += Z;", "maybe = $n;",
        "maybe = if $t { $i };", "m.a += $i;", "m.b = $n;", "m = #{ b: $n, a: $i };",
        "if $A.len < 20 { $A = $a; }", "$A.push($i);", "$A += $i;", "$A[$p] = $i;", "$A[$p] += $i;",
        "u = v;", "$A.pad($c + 2, $i);", "$A.reverse();", "$A.sort();",
        "$I += $A.remove($p); $A.push(1);", "$A.clear(); $A.pad(3, $i);", "$A.append([$i, $i]);",
        "w[$p] = $n;", "w.push($n);", "w[$p] *= $n;", "grid[$p][$p] = $i;", "grid[$p] = v;",
        "grid[$p].push($i);", "grid.push(u);", "grid[$p][$p] += 1;", "if $t { $s }",
        "if $t { $s $s } else { $s }", "if $t { $s } else if $t { $s } else { $s }",
        "for n@ in $r { $I += n@; $l $l }", "for (n@, at@) in $r { j = n@; k += at@; $l }",
        "for row@ in grid { $I += row@.len; }",
        "for other@ in b.neighbors() { $I += other@[$c]; $l }",
        "let n@ = 0; while n@ < $c && $t { n@ += 1; $l $l }",
        "let n@ = 0; $I = loop { n@ += 1; if n@ > 3 || $t { break $i; } $s };",
        "let n@ = 0; do { n@ += 1; if n@ > 4 { break; } $l } until $t;",
        "switch $i { 1 => { $s } 2 | 7 => { $s } _ => { $s } }", "if $t && $t { return $n; }",
        // A test that narrows a number, and uses of it whose checks that may spare.
        "let z@ = $z; if z@ $o $Z && z@ $o $Z { $I += v[z@] + z@ * $Z; } else { $I = z@ - $Z; }",
        "let z@ = $z; if z@ $o $Z || $t || $Z $o z@ { $I = z@ + $Z; } else { $I += b[z@ - 1] / z@; }",
        "let z@ = $z; let ok@ = z@ $o $Z && $t; $s if !ok@ { flag = z@ $o $Z; } else { $I += u[z@ + 1]; }",
        "let z@ = $c; while z@ >= $p && z@ < 4 && v[z@] != $p { z@ += 1; $l } $I += z@;",
        "let z@ = $z; if $e < abs(z@) { $I += 1; } if z@ $o $Z { z@ += 1; } $I = z@;",
        "if $i == 12345 { throw \"no\"; }", "assert($t || $t || $t);",
    ]),
    // A number to test, and a bound for it.
    ('z', 2, &["$I", "(b[0] - 4)", "$i", "$E"]),
    ('Z', 7, &["0", "1", "3", "4", "(-1)", "(-4)", "$E", "$c"]),
    // A statement within a loop.
    ('l', 1, &["$s", "$s", "$s", "if $t { break; }", "if $t { continue; }"]),
    // A string, a character, and an array that may be empty.
    ('T', 3, &[
        "text", "text", "\"ab\"", "`${$i}`", "`${$T}-${$n}`", "($T + $C)", "($C + $T)", "($T + $i)",
        "$T.sub_string($p, $c)", "text[$c..]", "$T.to_upper()", "join($V, \"\")", "`${$V}`",
        "(if $t { $T } else { $T })", "global::NAMES[$c]", "type_of($n)", "$T.split($C)[0]",
    ]),
    ('C', 2, &["'a'", "'é'", "\"abcdefghi\"[$c]", "(text.get($p) ?? 'z')", "$C.to_upper()", "text[$p]"]),
    ('V', 2, &[
        "bag", "$A", "$a", "$V.extract($p)", "$V.extract($c, $c)", "$V.extract($c..=$c)", "($V + $V)",
        "reversed($V)", "sorted($V)", "sorted($V, |item| item % 3)", "filled($c, $i)",
        "(0..$c).map(|item| item * j)", "$V.zip($V, |p, q| p - q)", "seen.values()", "shuffled($V)",
    ]),
    // A statement of a rule.
    ('S', 3, &[
        "text += $C;", "bag.push($i);", "$I += random_int(0, 3);", "$s", "$s", "text = $T;", "bag = $V;",
        "text += $T;", "text[$c % 2] = $C;", "text.replace($C, $T);", "text.truncate($c + 2);",
        "$I += $T.index_of($C);", "$I += $T.len;", "flag = $T $o $T;", "flag = $C $o $T;", "flag = $V $o $V;",
        "flag = $T in global::NAMES;", "$I += global::RANKS.get($T) ?? 0;", "bag.insert($p, $i);",
        "maybe = bag.remove($p);", "maybe = bag.pop();", "bag += $V;", "bag.splice($p, $c, $V);",
        "bag.chop($c);", "bag.dedup();", "bag.sort(|p, q| q % 4 - p % 4);", "$A += bag.split($p);",
        "bag.retain(|item| item != k);", "$A.swap($p, $p);", "$I += count($V, $i);", "$I = max($V + [0]);",
        "seen[$T] = $i;", "maybe = seen.remove($T);", "flag = $T in seen;", "m[if $t { \"a\" } else { \"b\" }] = $i;",
        "bag.add_twice($i);", "$I += $F;", "$I = 7 / (bag.len - $c);",
        "if $t { $S $S } else { $S }", "for c@ in $T { $I += c@.to_int(); $S }",
        "for n@ in $V { $I += n@; $S }", "switch $T { \"ab\" => { $S } \"\" => { $S } _ => { $S } }",
    ]),
    // What faults on some boards, or nearly does.
    ('F', 6, &[
        "(7 / (b[$c] - 2))", "b[b[$c] + 2]", "u[b[$c] - 5]", "($E + b[$c] - 3)", "(b[$c] ** 21)",
        "goal.row_of($I)", "($E * $i)", "($E / $d)", "abs($E)", "(-$E)", "$a[$i]", "b.at($c, $c)",
        "maybe", "to_int(1e19 * $n)", "grid[$c][$c]",
    ]),
];

const PRELUDE: &str = "
    const SEVEN = 7;
    const Q = queens([1, 3, 0, 2, 5, 7, 4, 6, 8]);
    const TABLE = [[4, 0, -1], [2, 2, 9], [7, 5, 3]];
    const MAP = #{ whole: 3, part: 0.75 };
    const LONG = { let all = []; for n in 0..50 { all.push(n * n % 17); } all };
    const NAMES = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i'].map(|c| 'a' + c);
    const RANKS = #{ ab: 1, aba: 2, AB: 3, abz: 4, a: 5 };
    fn add_twice(n) { this.push(n); this += n; }
    fn sum(items) { let total = 0; for item in items { total += item; } total }
    fn first(items, least) { for item in items { if item >= least { return item; } } -1 }
    fn pair(a, b) { if a < b { [a, b, 0] } else { [b, a, 1] } }
    fn halve(n) { n / 2 }
    fn changed(items, item) { items[0] = item; items.push(item); items }
    fn depth(n, items) { if n <= 0 { items.len } else { items.push(n); depth(n - 1, items) + items[-1] } }
    // It tells whole numbers from floats, and is seldom too large to be an estimate.
    fn digest(n) { let rest = abs(n % 1000003); rest + rest / 7 }
    fn weigh(items) { let total = 0; for (item, at) in items { total += digest(item) * (at + 1); } total }
    let factor = 3;
    let scale = |n| n * factor;
    let puzzles = random_puzzles(3, 3, 3) + random_puzzles(4, 4, 1) + random_puzzles(3, 6, 1);
";

fn program(seed: u64) -> String {
    let body = expand(
        RULES,
        &"$s\n".repeat(5),
        4 + seed as usize % 2,
        &mut Xoshiro256PlusPlus::seed_from_u64(seed),
    );
    format!(
        "let h = |b, goal| {{
            let i = b[0]; let j = 2; let k = b[2] - 4; let x = 0; let y = b[3] * 0.5;
            let flag = b[1] < 4; let maybe = (); let m = #{{ a: 1, b: 2 }};
            let u = [b[4], 1, 5]; let v = [3, 1, 2, 0]; let w = [1, 2.5, i]; let grid = [[1, 2, 3], u, v];
            {body}
            let total = weigh([i, j, k, x, y, maybe ?? 9, m.a, m.b]) + weigh(u) + 2 * weigh(v) + weigh(w);
            for row in grid {{ total = digest(3 * total) + weigh(row); }}
            if flag {{ total + 1 }} else {{ total }}
        }};"
    )
}

#[test]
fn random_programs_give_the_same_results_compiled_and_interpreted() {
    let programs = std::env::var("HEURPAD_PROGRAMS").map_or(200, |count| count.parse().unwrap());
    let (mut values, mut errors, mut handed_back) = (0, 0, 0);
    for seed in 0..programs {
        let (mut workbench, program) = (Workbench::new(), program(seed));
        workbench.run(&format!("{PRELUDE}{program}")).unwrap_or_else(|error| panic!("{error}"));
        workbench.run("fn start(p, h, compile) { first_choice(p, h, #{ max_steps: 0, compile: compile }) }").unwrap();
        // Every program on the 8-puzzle, and some on each other form of board.
        for puzzle in [0, 1, 2].into_iter().chain((seed % 4 < 2).then_some(3 + seed % 4)) {
            let mut run = |compile: bool| {
                let code = format!("let run = start(puzzles[{puzzle}], h, {compile}); run.value");
                // The first lines say what went wrong and where; the later ones quote this call.
                workbench
                    .run(&code)
                    .map_err(|error| error.to_string().lines().take(2).collect::<String>())
            };
            let (interpreted, compiled) = (run(false), run(true));
            assert_eq!(compiled, interpreted, "seed {seed}, puzzle {puzzle}:\n{program}");
            match compiled {
                Ok(_) if workbench.run("run.compiled").unwrap() == "true" => values += 1,
                Ok(_) => handed_back += 1,
                Err(_) => errors += 1,
            }
        }
    }
    println!("{values} values, {errors} errors, {handed_back} values from the evaluator");
    assert!(values > errors && errors > values / 50 && handed_back < values / 50);
}

/// A problem, a landscape and a game that share one random rule. Its states begin small, and their
/// numbers, lengths and types then change.
fn subjects(seed: u64) -> String {
    let body = expand(
        RULES,
        &"$S\n".repeat(4),
        3 + seed as usize % 2,
        &mut Xoshiro256PlusPlus::seed_from_u64(seed),
    );
    let (body, path_search) =
        (body.replace("return ", "x = "), ["astar", "ida_star"][seed as usize / 3 % 2]);
    format!(
        r#"let goal = puzzles[0].goal;
        let after = |s, b| {{
            let i = s.i; let j = 2; let k = b[2] - 4; let x = 0; let y = b[3] * 0.5;
            let flag = b[1] < 4; let maybe = s.maybe; let m = #{{ a: 1, b: 2 }};
            let u = s.row; let v = [3, 1, 2, 0]; let w = [1, 2.5, i]; let grid = [[1, 2, 3], u, v];
            let text = s.text; let bag = s.bag; let seen = #{{}};
            {body}
            #{{ b: b, i: i + j + k + seen.len(), maybe: maybe, text: text.sub_string(0, 40), bag: bag.extract(0, 30),
               rest: [flag, m.a, u, v], row: b.to_array(), turn: -s.turn }}
        }};
        let start = #{{ b: puzzles[0].start, i: 0, maybe: (), text: "ab", bag: [2, 0, 1], rest: [], row: goal.to_array(), turn: 1 }};
        let worth = |s| abs(s.i % 7) + s.text.len + s.bag.len + 1;
        let search = switch {seed} % 3 {{
            0 => |options| {path_search}(problem(#{{
                start: start,
                is_goal: |s| s.i == 12345,
                successors: |s| map(s.b.neighbors(), |b| step(after.call(s, b), `to ${{b.blank}}`, 1 + b[0] / 2.0)),
            }}), worth, options + #{{ max_nodes: 20 }}),
            1 => |options| simulated_annealing(landscape(#{{
                start: start, value: worth, random_neighbor: |s| after.call(s, choice(s.b.neighbors())),
            }}), options + #{{ max_steps: 16, t0: 100 }}),
            _ => |options| alpha_beta(game(#{{
                start: start, turn: |s| s.turn, moves: |s| [0, 1], play: |s, n| after.call(s, s.b.neighbors()[n]),
                outcome: |s| if s.i % 11 == 10 {{ s.turn }},
            }}), |pos| worth.call(pos.state), options + #{{ depth: 4 }}),
        }};"#
    )
}

#[test]
fn random_rules_give_the_same_searches_compiled_and_interpreted() {
    let programs = std::env::var("HEURPAD_PROGRAMS").map_or(60, |count| count.parse().unwrap());
    let (mut compiled, mut errors) = (0, 0);
    for seed in 0..programs {
        let (mut workbench, program) = (Workbench::new(), subjects(seed));
        workbench.run(&format!("{PRELUDE}{program}")).unwrap_or_else(|error| panic!("{error}"));
        let figures = match seed % 3 {
            2 => "run.value, run.line, run.nodes",
            _ => {
                "run.status, run.state, run.path, run.value, run.expanded, run.generated, run.reached"
            }
        };
        let [slow, fast] = ["false", "\"all\""].map(|mode| {
            let code = format!("seed(1); let run = search.call(#{{ compile: {mode} }}); `${{[{figures}, random()]}}`");
            workbench.run(&code).map_err(|error| error.to_string().lines().take(2).collect::<String>())
        });
        assert_eq!(fast, slow, "seed {seed}:\n{program}");
        match fast {
            Ok(_) => compiled += u64::from(workbench.run("run.compiled").unwrap() == "true"),
            Err(_) => errors += 1,
        }
    }
    println!("{compiled} searches wholly compiled, {errors} errors");
    assert!(compiled > programs / 3 && errors > 0);
}
