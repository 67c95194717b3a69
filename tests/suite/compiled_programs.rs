//! Random programs from the whole compiled subset, each run both ways.
//!
//! `HEURPAD_PROGRAMS=5000 cargo test random_programs` tries more of them.

use heurpad::Workbench;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// The grammar. `$x` stands for any form of the rule `x`, and `@` for a fresh suffix. The first
/// forms of a rule, up to the count given, end a derivation. Each kind of variable is in scope
/// everywhere, and some forms give one a value of another kind, or fault.
#[rustfmt::skip]
const RULES: &[(char, usize, &[&str])] = &[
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
        "if $i == 12345 { throw \"no\"; }", "assert($t || $t || $t);",
    ]),
    // A statement within a loop.
    ('l', 1, &["$s", "$s", "$s", "if $t { break; }", "if $t { continue; }"]),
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

fn expand(form: &str, depth: usize, rng: &mut Xoshiro256PlusPlus) -> String {
    let (mut text, mut chars) = (String::new(), form.chars());
    while let Some(c) = chars.next() {
        match c {
            '@' => text += &depth.to_string(),
            '$' => {
                let name = chars.next().unwrap();
                let &(_, ends, forms) = RULES.iter().find(|rule| rule.0 == name).unwrap();
                let stops = depth == 0 || (depth < 4 && rng.random_ratio(1, 3));
                let form = forms[..if stops { ends } else { forms.len() }].choose(rng).unwrap();
                text += &expand(form, depth.saturating_sub(1), rng);
            }
            _ => text.push(c),
        }
    }
    text
}

fn program(seed: u64) -> String {
    let body = expand(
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
    println!("{values} values, {errors} errors, {handed_back} values from the interpreter");
    assert!(values > errors && errors > values / 50 && handed_back < values / 50);
}
