//! Each operation on strings, arrays and maps, compiled and interpreted, on values at its edges.

use heurpad::Workbench;

/// `i` and `j` go through indexes inside, outside and at the ends of every array here. `s`, `a` and
/// `m` vary from call to call, so that compiled code cannot work them out beforehand.
const PRELUDE: &str = r#"
    fn digest(text) { let sum = 0; for c in text { sum = (sum * 131 + c.to_int()) % 1000000007; } sum }
    fn double(n) { 2 * n }
    fn is_big(n, at) { n > at }
    fn grow(n) { this.push(n); this.len }
    fn grow_twice(n) { this.grow(n); this.grow(n + 1) }
    fn total() { this.reduce(|sum, n| sum + n, 0) }
    fn float.abs(n) { 5 }
    const WORDS = { let all = []; for n in 0..300 { all.push(`w${n % 250 * 3}`); } all };
    const KNOWN = { let all = #{}; for n in 0..300 { all[`w${n * 3}`] = n; } all };
    const CELLS = { let all = []; for n in 0..40 { all.push([n % 7 - 3, n % 5]); } all };
    const ROADS = #{ a: #{ b: 1, c: 2 }, b: #{ a: 1 }, c: #{ a: 2, d: 4.5 }, d: #{} };
    const PAIRS = [[0, 0], [1, 3], [2, 1], [3, 9], [4, 2], [5, 5], [-1, 2], [-2, -1], [-9, 0], [7, -3], [2, 2]];
    fn value_at(i, j, h, compile) {
        let run = first_choice(route(graph([[(i + 9) * 20 + j + 9, 999]]), (i + 9) * 20 + j + 9, 999), h, #{ max_steps: 0, compile: compile });
        [run.value, run.compiled]
    }
"#;

/// Asserts that each piece of code compiles, and leaves the same values or gives the same error
/// either way. On some of the indexes at least, it must finish without the evaluator.
#[track_caller]
fn same(pieces: &[&str]) {
    let mut workbench = Workbench::new();
    workbench.run(PRELUDE).unwrap();
    let mut differences = Vec::new();
    for piece in pieces {
        let function = format!(
            r#"let h = |n| {{
                let i = n / 20 - 9; let j = n % 20 - 9;
                let s = if j == 0 {{ "" }} else if i > 2 {{ "aß b,c" }} else {{ "abcab" }};
                let a = if j == 0 {{ [] }} else {{ [3, i, 1, 1, j] }};
                let m = #{{ x: i, y: [j, 2] }};
                let result = {{ {piece} }};
                digest(`${{type_of(result)}} ${{[result, s, a, m]}}`)
            }};"#
        );
        workbench.run(&function).unwrap_or_else(|error| panic!("{piece}: {error}"));
        let mut has_finished = false;
        for pair in 0..11 {
            let [fast, slow] = [true, false].map(|compile| {
                let code = format!(
                    "let got = value_at(PAIRS[{pair}][0], PAIRS[{pair}][1], h, {compile}); got[0]"
                );
                let outcome = workbench
                    .run(&code)
                    .map_err(|error| error.to_string().lines().take(2).collect::<String>());
                has_finished |= outcome.is_ok() && workbench.run("got[1]").unwrap() == "true";
                outcome
            });
            if fast != slow {
                differences.push(format!("{piece}: pair {pair} gives {fast:?}, not {slow:?}"));
                break;
            }
        }
        if !has_finished {
            differences.push(format!("{piece}: never finishes in compiled code"));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn values_are_written_as_in_the_interpreter() {
    same(&[
        "`${i * 1234567} ${i > j} ${()} ${s[0]} ${i / 3.0} ${1e20 * j} ${abs(j % 10)}`",
        r#"[i / 3.0, 1e-9 * j, 1.0 * i, (), 'x', "a\"\n" + s, [[], [true]], #{ "k 1": s }]"#,
        r#"["" + a, a + "", i + s, s + (), 'x' + s, 'x' + 'y', s + 0.5, m + s, to_string(i - 9223372036854775799)]"#,
        "[1, 1.0, 'c', s, a, m, (), true, step(1)].map(|x| type_of(x))",
        "let t = step(a, `go ${i}`, j / 2.0); [t.state, t.label, t.cost, step(s).label, step(s, 1).cost]",
    ]);
}

#[test]
fn strings_are_read_as_in_the_interpreter() {
    same(&[
        "s[i]",
        "s[i..j]",
        "s[i..=j]",
        "[s[i..], s[..j]]",
        "[s.get(i), s.len, s.is_empty(), s.to_chars(), s.to_upper(), s.to_upper().to_lower()]",
        "[s.sub_string(i), s.sub_string(i, j), s.sub_string(i..j), s.sub_string(i..=j)]",
        r#"[s.index_of('b'), s.index_of('b', i), s.index_of("ab"), s.index_of("ab", i), s.index_of(""), s.index_of("", i)]"#,
        r#"['c' in s, "ca" in s, "" in s, s.starts_with("ab"), s.ends_with('c'), s.ends_with("b,c"), s.starts_with("")]"#,
        r#"[s.split(), s.split(","), s.split('b'), s.split("")]"#,
        "s.split(i)",
        r#"let t = s.sub_string(i, j); [t == "b", t == 'b', 'c' < t, t <= "bc", t > s, t != i, max(s, t), t in ['b', "c"]]"#,
        "let c = s[i]; [c.to_upper(), c.to_upper().to_lower(), c.to_int(), c >= 'b', min(c, 'b'), c == 98]",
        "[parse_int(` ${i}`), parse_float(`${i}.5 `)]",
        "parse_int(if i > 0 { s } else { `${j}` })",
        "let all = []; for (c, at) in s.chars() { all.push([c, at]); } for c in s.chars { all += c; } all",
        r#"[switch s { "" => 1, "abcab" => 2, _ => 3 }, switch s.get(i) { 'a' | 'b' => 1, "c" => 2, () => 3, _ => 4 }]"#,
    ]);
}

#[test]
fn strings_are_changed_as_in_the_interpreter() {
    same(&[
        "let old = s; s[i] = 'z'; s[j] = 'y'; old",
        r#"s[i..j] = "xyz";"#,
        "s += i; let old = s; s += 'x'; s += s; s.append(a); old",
        "let c = 'x'; c += s; c",
        r#"s.replace("ab", "_"); s.replace('c', "--"); s.replace("", '.');"#,
        r#"s -= 'a'; s.remove("c"); s - "b""#,
        "s = ` ${s} `; s.trim(); s.make_upper(); s.pad(i + 3, '.'); s.pad(j + 4, \"-\"); s.pop()",
        "s.crop(i, j);",
        "s.truncate(i); s.set(j, 'q');",
        "s += 'x'; let part = s.sub_string(0, 2); let all = s.to_chars(); s[0] = 'y'; [part, all]",
    ]);
}

#[test]
fn arrays_are_read_as_in_the_interpreter() {
    same(&[
        "[a.extract(i), a.extract(i, j), a.extract(i..j), a.extract(i..=j), a.get(i), a.index_of(1, i)]",
        "[[1, 2, 3].extract(1, 1), [1, s, 2.5].extract(i), a + [0.5] + a, [a, a].extract(j) + [[s]]]",
        "[a.find(|n| n < 2), a.find_map(|n| if n < 2 { s }), a.zip([4, 5], |x, y| x * y), a.zip(a, |x, y, at| at)]",
        "[a.map(double), a.filter(is_big), a.map(abs), a.map(|| this + 1), a.filter(|n| if n > 1 { true }), a.total()]",
        "[`w${i}` in global::WORDS, global::WORDS.index_of(`w${j + 1}`), global::CELLS.index_of([i, j]), a in global::CELLS]",
        "let sum = 0; a.for_each(|| sum += this); let add = |n| a.push(n); add.call(sum); map(a, |n| a[1] = n)",
        "let t = if i > 0 { m }; [t?.x, t?.y[0], t?.y?[1].sign()]",
        "let mixed = [s, i, 2, 3, a]; mixed[j] = mixed[j]; mixed[1] - mixed[4].len()",
        "let bits = i; bits[j] = true; bits[0] = false; [bits, bits[3], bits.get_bit(1)]",
        "[abs(i), #{ zero: |n| n + this.k, k: j }.zero(1)]",
        "board([1, 2, i, 3]).blank + board([[0, 2], [1, 3 + i * j]])[1] + board(\"1 x / 2 3\")[0]",
        "attack_score(queens([i, j, 1, 2]))",
    ]);
}

#[test]
fn arrays_are_changed_as_in_the_interpreter() {
    same(&[
        "a.insert(i, 7); let old = a; a.insert(j, s); a.insert(1, 0); old",
        "a.push(8); [a.remove(i), a.remove(0)]",
        "a.set(i, 7); a.splice(i, j, [8, 9]); a.splice(j..i, a); a.splice(i..=j, []);",
        "a.truncate(i); a.push(1); a.chop(j);",
        "a.push(0); let tail = a.split(i); a.push(6); tail",
        "[a.retain(|n| n != 1), a.drain(|n, at| at == 0)]",
        "[a.drain(i, j), a.retain(0..2)]",
        "a.dedup(); a.dedup(|x, y| x < y);",
        "a.push(0); a.retain(|n| n != a[0]); m.y.sort(|x, y| x * m.x - y * m.y[0]); a.map(|n| n + a.len)",
        "a.push(0); let part = a.extract(0, 2); a[0] = 9; part.reverse(); part",
        "let rows = [a, [i], [j, j]]; rows[i % 3].push(1); rows.reverse(); rows",
        "push(a, i); reverse(a); [a.grow_twice(j), m.y.grow(1), [1, 2].pop()]",
        "a.sort_desc(); let t = s.split(\"\"); t.sort(); let x = a.map(|n| n / 2.0); x.sort(); [t, x]",
        "let t = a.map(|n, at| [n % 3, at]); t.sort(|x, y| x[0] - y[0]); a.sort(|x, y| x > y); t",
        "a += a; a += [5, 4, 6]; a.sort(|x, y| (x * 7 + y) % 3 - 1);",
        "let t = a.map(|n, at| [n % 2, at]); t.sort(|x, y| x[0] < y[0]); [t, a.order(|x, y| y - x)]",
    ]);
}

#[test]
fn maps_are_as_in_the_interpreter() {
    same(&[
        r#"[m == #{ x: 1, y: [3, 2] }, m != #{ x: i }, "x" in m, s in m, m.keys(), m.values(), m.len(), m.get("z")]"#,
        r#"let k = ["x", "y", "z"][i]; [m.get(k), k in m, m[k]]"#,
        r#"m[["x", "y", "z"][i]] = s;"#,
        r#"m.z = 1; m += #{ x: s }; m.fill_with(#{ x: 0, w: 1 }); m.set("v", 2); [m.remove("y"), m + #{ u: 0 }]"#,
        "m.y[i % 2] = 5; let old = m; let row = m.y; m.y[0] = 6; m.y.push(7); [old, row]",
        "[`w${i}` in global::KNOWN, global::KNOWN.get(`w${j}`), global::KNOWN.w3, global::KNOWN.keys()[i]]",
        "global::KNOWN[`w${i}`]",
        r#"let from = global::ROADS[["a", "b", "c", "d"][i]]; from.keys().map(|to| [to, from[to]])"#,
        "let seen = #{}; for c in s { let k = `${c}`; if k in seen { seen[k] += 1; } else { seen[k] = 1; } }
         let old = seen; [seen.remove(`${s[i]}`), seen.keys(), seen.values(), old == seen, (seen + old).values()]",
    ]);
}

#[test]
fn functions_of_sequences_are_as_in_the_interpreter() {
    same(&[
        "[sum(a), sum(a + [0.5]), (i..j).sum(), reversed(s), reversed(i..=j), range(j, i, -2).to_array(), filled(j, s)]",
        "[min(a), a.max(), max(s), min(a, |n| n % 2), max(a, |n| [n % 2, 0.5]), min([a, [3]]), max(a, [3, 2]), max([i, 1.0 * j])]",
        "min([i, if j > 1 { s } else { 0.5 }])",
        "[sorted(a), sorted(s), sorted(a, |n| -n / 2), sorted([[j, s], [i, 'b'], [j]]), (a + [1.0, 2.5]).order_desc()]",
        r#"[count(a, 1), a.count(|n| n > 1), count(s, 'b'), count(s, "ab"), count(s, ""), count([a, []], [])]"#,
        r#"[join(a, ", "), s.to_chars().join(""), join([s, i, true], '-'), join(i..j, "")]"#,
        "a.swap(i, j); let t = [s, 1]; t.swap(0, -1); t",
        "[(i..j).map(|n| n * n), (0..40).map(|n, at| n + at + i).len, s.filter(|c| c > 'a'), (0..9).filter(|n| n % 3 == i)]",
        r#"[a < [3, 2], a >= [3, i, 1, 1, j], [s, 0.5] <= [s, i], m.get(s, 7), m.get("x", 0), round(i / 7.0, j), round(i, 2)]"#,
    ]);
}
