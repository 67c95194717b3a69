//! Random programs give the same output on the evaluator as on Rhai's own walker.
//!
//! The grammar leaves out the differences that the manual lists. A program is passed over if Rhai refuses it for using a
//! variable that a method is working on, which the evaluator allows.

use std::cell::RefCell;
use std::rc::Rc;

use heurpad::Workbench;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::grammar::{Rule, expand, seeds};

#[rustfmt::skip]
const RULES: &[Rule] = &[
    ('I', 3, &["i", "j", "m.n", "u[$p]", "grid[$p][$p]", "m.row[$p]", "things[$p].n", "m[\"n\"]"]),
    ('A', 2, &["u", "v", "m.row", "grid[$p]", "things[$p].row"]),
    ('M', 1, &["m", "things[$p]"]),
    ('p', 3, &["0", "1", "-1", "(i % 2)", "($i % 3)", "{ j += 1; j % 2 }"]),
    ('o', 6, &["==", "!=", "<", "<=", ">", ">="]),
    ('w', 4, &["+", "-", "*", "^", "/", "%", "&", "|", "<<", ">>"]),
    ('i', 6, &[
        "i", "j", "1", "7", "(-3)", "global::K", "$I", "$I", "($i $w $i)", "($i $w $i)", "($i ** 2)", "(-$i)", "abs($i)",
        "min($i, $i)", "$i.max($i)", "$a.len", "len($a)", "$T.len", "$a[$p]", "$a.index_of($i)", "($A.pop() ?? $i)",
        "($A.shift() ?? 0)", "(pop(u) ?? 0)", "(if $t { $i } else { $i })", "{ let z = $i; $s z + $i }", "{ i += 1; i }",
        "(switch $i { 0 => $i, 1 | 2 if $t => $i, 3..6 => $i, _ => $i })", "(switch $a { [1, 2] => 5, _ => $i })",
        "(switch $T { \"ab\" => 1, _ => 2 })", "depth($i % 4, $a)", "$M.bump($i)", "$I.twice()", "$A.grow($i)", "tick.call()",
        "adder($i).call($i)", "add.curry($i).call($i)", "Fn(\"add\").call($i, $i)", "$M.call(bump, $i)", "call(add, $i, $i)",
        "$a.reduce(|sum, x| sum + x * j, $i)", "$a.reduce_rev(|sum, x, at| sum - x * at, 0)", "($a.find(|x| x > j) ?? -1)",
        "$a.index_of(|x| x > 1)", "first($a, $i)", "(maybe?.n ?? $i)", "(maybe?.row?[0] ?? 2)", "object.get_n()", "$C.to_int()",
        "($f).to_int()", "(loop { i += 1; if i % 3 == 0 { break $i; } })", "(for x@ in $r { if $t { break x@; } } ?? 4)",
        "$i[1..4]", "eval(\"i + 1\")", "bytes[$p]",
    ]),
    ('f', 2, &["0.5", "2.25", "($f + $i)", "($i * $f)", "($f - $f)", "to_float($i)", "floor($f)", "(-$f)"]),
    ('t', 2, &[
        "true", "(i > 2)", "($i $o $i)", "($i $o $i)", "($T $o $T)", "($C $o $T)", "($a == $a)", "($M != $M)", "($i == $T)",
        "($t && $t)", "($t || $t)", "(!$t)", "($t ^ $t)", "($i in $a)", "($a !in grid)", "($i in $i..$i)", "($T in m)",
        "($C in $T)", "$a.is_empty()", "$a.some(|x| x > j)", "$a.all(|x, at| x >= at)", "(maybe == ())", "$i[2]",
    ]),
    ('a', 3, &[
        "u", "v", "[1, 2]", "$A", "$A", "[$i, $i, $i]", "($a + $a)", "changed($a, $i)", "$a.map(|x| x + j)", "$a.map(|| this * 2)",
        "$a.filter(|x, at| x != at)", "$a.map(negated)", "$a.extract($p)", "$a.extract($p, $p)", "$a.zip($a, add)", "peek.call()",
        "$A.drain(|x| x % 2 == 0)", "$A.retain(|x| x > 0)", "$A.split(1)", "(if $t { $a } else { $a })", "{ let z = $a; z.push($i); z }",
    ]),
    ('T', 2, &[
        "text", "\"ab\"", "\"n\"", "`${$i}-${$T}`", "`${$a}${$M}`", "($T + $C)", "($T + $i)", "($i + $T)", "($T + $f)", "($T - $C)",
        "$T.sub_string($p)", "$T.to_upper()", "type_of($i)", "type_of($a)", "$i.to_string()", "text[0..2]",
    ]),
    ('C', 2, &["'a'", "'é'", "$T[$p]"]),
    ('r', 2, &["0..3", "u", "$a", "$A", "1..=$i % 4", "range(5, $p, -2)"]),
    ('s', 3, &[
        "i += 1;", "u.push(j);", "v = u;", "$I = $i;", "$I $w= $i;", "$I += $i;", "$A = $a;", "$A = $a;", "$A += $i;", "$A += $a;",
        "$A.push($i);", "push(u, $i);", "$A.insert($p, $i);", "$A.reverse();", "$A.sort();", "$A.truncate(3);", "$A.pad(3, $i);",
        "$A.for_each(|| this += 1);", "$A.sort(|p, q| q - p);", "$A.dedup();", "$A.append($a);", "$M = #{ n: $i, row: $a };", "$M = $M;",
        "m[$T] = $i;", "m += #{ extra: $a };", "m.remove($T);", "things.push($M);", "grid.push($a);", "grid = [$a, $a];", "maybe = $M;",
        "maybe = ();", "text = $T;", "text += $C;", "text += $i;", "text[$p] = $C;", "text.replace($C, $T);", "bytes[$p] = $i;",
        "$I[1] = $t;", "$M.bump($i);", "$A.grow($i);", "object.add_n($i);", "tick.call();", "poke.call($i);", "keep.push($a);",
        "{ let u = $a; $s keep.push(u); }", "{ const Z = $a; i += Z.len; }", "{ let i = $i; let f = || { i += 1; i }; j = f.call() + f.call() + i; }",
        "{ let z = $a; let f = || z; z.push(9); keep.push(f.call()); }", "print($i);", "print($a);", "print(`${$t} ${$f}`);",
        "if $t { $s }", "if $t { $s $s } else if $t { $s } else { $s }", "for x@ in $r { j += x@; $l $l }", "for (x@, at@) in $r { x@ += at@; j = x@; $l }",
        "for row@ in grid { row@.push(1); keep.push(row@); }", "for c@ in $T { i += c@.to_int(); }", "for k@ in m.keys() { text += k@; }",
        "{ let n@ = 0; while n@ < 3 && $t { n@ += 1; $l $l } }", "{ let n@ = 0; do { n@ += 1; if n@ > 3 { break; } $l } until $t; }",
        "switch $i { 1 => { $s } 2 | 7 => { $s } _ => { $s } }", "try { $s if $t { throw $a; } $s } catch (e) { print(kind(e)); $s }",
        "try { try { $s throw 1; } catch { throw; } } catch (e) { print(kind(e)); }",
    ]),
    ('l', 1, &["$s", "$s", "if $t { break; }", "if $t { continue; }"]),
];

const PRELUDE: &str = "
    const K = 5;
    fn kind(e) { if type_of(e) == `map` { `error` } else { e } }
    fn add(a, b) { a + b }
    fn negated(n) { -n }
    fn adder(n) { |x| x + n }
    fn twice() { this *= 2; this }
    fn grow(n) { this.push(n); this.len }
    fn bump(n) { this.n += n; this.row.push(n); this.n }
    fn changed(items, item) { items.push(item); items[0] = item; items }
    fn first(items, least) { for item in items { if item >= least { return item; } } -1 }
    fn depth(n, items) { if n <= 0 { items.len } else { items.push(n); depth(n - 1, items) + items[-1] } }
    let i = 3; let j = 2; let u = [4, 1, 5]; let v = [3, 1, 2, 0]; let grid = [[1, 2, 3], u, v]; let text = `abc`;
    let m = #{ n: 1, row: u }; let things = [m, #{ n: 2, row: [7, 8] }]; let maybe = (); let keep = []; let bytes = blob(3, 9);
    let object = #{ n: 0, get_n: || this.n, add_n: |by| this.n += by };
";

/// Closures that capture the variables, and closures that leave them free.
const CLOSURES: [&str; 2] = [
    "let tick = || { i += 1; i }; let peek = || v; let poke = |n| m.row.push(n);",
    "let ticks = [0]; let tick = || { ticks[0] += 1; ticks[0] }; let peek = || ticks; let poke = |n| ticks.push(n);",
];

fn program(seed: u64) -> String {
    let step = "try { $s } catch (e) { print(kind(e)); }\nprint([i, j, u, v, grid, m, things, maybe, keep, text, object.n, bytes]);\n";
    let body = expand(
        RULES,
        &step.repeat(8),
        4 + seed as usize % 2,
        &mut Xoshiro256PlusPlus::seed_from_u64(seed),
    );
    format!("{PRELUDE}{}\n{body}", CLOSURES[seed as usize / 2 % 2])
}

/// `None` if Rhai finds a variable in use.
fn on_rhai(program: &str) -> Option<String> {
    let (mut engine, output) = (rhai::Engine::new(), Rc::new(RefCell::new(String::new())));
    let printed = Rc::clone(&output);
    engine
        .set_optimization_level(rhai::OptimizationLevel::None)
        .set_fail_on_invalid_map_property(true)
        .set_max_expr_depths(0, 0);
    engine.on_print(move |text| printed.borrow_mut().extend([text, "\n"]));
    let watched = program.replace(
        "if type_of(e) == `map` {",
        "if type_of(e) == `map` { if `${e}`.contains(`ace`) { print(`in use`); }",
    );
    let result =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| engine.run(&watched))).ok()?;
    Some(output.take()).filter(|output| result.is_ok() && !output.contains("in use"))
}

#[test]
fn random_programs_give_the_same_on_the_evaluator_and_on_rhai() {
    let (mut compared, mut differing) = (0, Vec::new());
    for seed in seeds(400) {
        let program = program(seed);
        let Some(expected) = on_rhai(&program) else { continue };
        let mut workbench = Workbench::new();
        let error =
            workbench.run(&program).err().map(|error| error.to_string()).unwrap_or_default();
        let found = workbench.take_output() + error.as_str();
        if let Some(line) = found
            .lines()
            .zip(expected.lines())
            .position(|(a, b)| a != b)
            .or((found != expected).then_some(0))
        {
            let step = expected.lines().take(line).filter(|line| line.ends_with("]]")).count();
            let code = program
                .lines()
                .filter(|line| line.starts_with("try"))
                .nth(step)
                .unwrap_or_default();
            let [found, expected] =
                [&found, &expected].map(|text| text.lines().nth(line).unwrap_or_default());
            differing.push(format!(
                "seed {seed}: {code}\n  heurpad: {found}\n     Rhai: {expected}\n{error}"
            ));
        }
        compared += 1;
    }
    differing.sort_by_key(String::len);
    assert!(
        differing.is_empty(),
        "{} of {compared} differ:\n{}",
        differing.len(),
        differing[..differing.len().min(12)].join("")
    );
    assert!(compared > seeds(400).count() / 2, "only {compared} were compared");
}
