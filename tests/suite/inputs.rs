//! Files as people save them.

use std::cell::RefCell;

use heurpad::Workbench;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::{Folder, eval, fails};

const PUZZLE: &str = "2 8 3\n1 6 4\n7 x 5\n\n1 2 3\n8 x 4\n7 6 5\n";
const GRAPH: &str = "3 2\n0 0.5 0\n1 3.25 -4\n2 3 10.125\n0 1\n1 2\n";

fn as_people_save(text: &str) -> Vec<Vec<u8>> {
    let lines = |each: fn(&str) -> String| text.lines().map(each).collect::<String>();
    let texts = [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', "\n\n"),
        text.replace("\n\n", "\n"),
        text.replace(' ', "\t"),
        text.replace(' ', ","),
        text.replace(' ', ", "),
        text.replace(' ', ";"),
        text.replace(' ', "\u{a0}"),
        text.replace(' ', ";").replace('.', ","),
        text.replace('.', ","),
        text.to_uppercase(),
        text.trim_end().to_owned(),
        format!("Homework 1\nmade on 2026-01-05 at noon\n\n{text}"),
        lines(|line| format!("# a comment\n  {line} # another\n")),
        lines(|line| format!("[{line}],\n")),
        lines(|line| format!("\"{}\",,\n", line.replace(' ', "\",\""))),
    ];
    let mut all: Vec<Vec<u8>> = texts.into_iter().map(String::into_bytes).collect();
    all.push(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect());
    all
}

#[test]
fn every_variant_loads_as_the_clean_file_does() {
    let folder = Folder::new();
    for (loader, text) in [
        ("load_puzzle", PUZZLE),
        ("load_puzzle", "3\n0 1 3\n4 2 5\n7 8 6\n"),
        ("load_puzzles", "1 1 2 x 3\n2 x 1 3 2\n"),
        ("load_graph", GRAPH),
    ] {
        let clean = folder.write("clean.txt", text);
        for variant in as_people_save(text) {
            let code =
                format!("{loader}({clean}) == {loader}({})", folder.write("variant.txt", &variant));
            assert_eq!(eval(&code), "true", "{}", String::from_utf8_lossy(&variant));
        }
    }
}

#[test]
fn puzzles_in_other_layouts() {
    let folder = Folder::new();
    for text in [
        "Start:\n2 8 3\n1 6 4\n7 x 5\nGoal:\n1 2 3\n8 x 4\n7 6 5",
        "GOAL STATE\n1 2 3\n8 _ 4\n7 6 5\n\nInitial state\n2 8 3\n1 6 4\n7 b 5",
        "start: 283164705\ngoal = 1 2 3 / 8 0 4 / 7 6 5",
        "# goal\n123\n8x4\n765\n# start\n283\n164\n7x5",
        "The goal state is:\n123804765\n- - -\nAnd we start from this:\n283164705",
        "283\n164\n7x5\n-----\n123\n8x4\n765",
        "2 8 3 1 6 4 7 0 5\n1 2 3 8 0 4 7 6 5",
        "[[2, 8, 3], [1, 6, 4], [7, 0, 5]]\n[[1, 2, 3], [8, 0, 4], [7, 6, 5]]",
        "3x3\n2 8 3\n1 6 4\n\n7 x 5\n1 2 3\n8 x 4\n7 6 5",
        r#"{"start":[[2,8,3],[1,6,4],[7,0,5]],"goal":[[1,2,3],[8,0,4],[7,6,5]]}"#,
    ] {
        let code = format!(
            "load_puzzle({}) == puzzle(`283164705`, `123804765`)",
            folder.write("p.txt", text)
        );
        assert_eq!(eval(&code), "true", "{text}");
    }
}

#[test]
fn what_is_wrong_or_ambiguous_names_its_line() {
    let folder = Folder::new();
    for (loader, text, message) in [
        ("load_puzzle", "", "in.txt: there is no board"),
        (
            "load_puzzle",
            &*PUZZLE.replace("8 x 4", "8 x 8"),
            "line 6: tile 8 appears twice, and tile 4 is missing",
        ),
        ("load_puzzle", &PUZZLE.replace("1 6 4", "1 6"), "line 2: row 2 has 2 tiles"),
        ("load_puzzle", &PUZZLE.replace("2 8 3", "2 8 e"), "line 1: \"e\" is not a tile"),
        ("load_puzzle", "1 2 3\n4 5 6\n7 8 x\n\n1 2\n3 x\n", "line 5: the boards differ in size"),
        ("load_puzzle", "4\n1 2 3\n4 5 6\n7 8 x\n", "line 1: this line announces a 4x4 board"),
        ("load_puzzle", "1 2\n3 x\nGoal:\n", "line 3: there is no board under this label"),
        ("load_puzzle", "1 2\n3 x\nthanks\n", "line 3: \"thanks\" is neither a row nor a label"),
        ("load_puzzle", "2831647*5\n123804765\n", "line 1: \"2831647*5\" is not a tile"),
        ("load_puzzle", "Strat: 283164705\n123804765\n", "line 1: \"Strat:\" is not a tile"),
        (
            "load_puzzle",
            "Start: o13425786\nGoal: 123804765\n",
            "line 1: \"o13425786\" is not a tile",
        ),
        ("load_puzzle", "Desired state:\n123804765\n283164705\n", "no board is labelled Start:"),
        (
            "load_puzzle",
            &PUZZLE.replace("7 6 5\n", ""),
            "line 5: the start has 3 rows, but the goal has 2",
        ),
        ("load_puzzles", "l23456708\n123406758\n", "line 1: \"l23456708\" is not a tile"),
        (
            "load_puzzles",
            "3\n123456708\n123406758\n",
            "line 1: this line announces 3 boards, but there are 2",
        ),
        ("load_puzzles", "1 2 3 x\n1 2 2 x\n", "line 2: tile 2 appears twice"),
        ("load_graph", &GRAPH.replace("1 2\n", "1 7\n"), "line 6: there is no vertex 7"),
        (
            "load_graph",
            &GRAPH.replace("3 2\n", "3 3\n"),
            "line 1: this line announces 3 edges, but there are 2",
        ),
        ("load_graph", &GRAPH.replace("-4", "four"), "line 3: \"four\" is not a number"),
        (
            "load_graph",
            "2 1\n0 0 0\n1 1,250 7\n0 1\n",
            "line 3: \"1,250\" could mean 1.250 or 1250",
        ),
        ("load_json", "{\n\"a\": }", "line 2: this is not JSON"),
    ] {
        fails(&format!("{loader}({})", folder.write("in.txt", text)), message);
    }
}

/// Runs code made from each generated case, with a fixed seed.
fn check<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value, &mut Workbench, &Folder)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..Config::default()
    };
    let (workbench, folder) = (RefCell::new(Workbench::new()), Folder::new());
    let run = |case| {
        test(case, &mut workbench.borrow_mut(), &folder);
        Ok(())
    };
    TestRunner::new(config).run(&strategy, run).unwrap();
}

#[test]
fn no_text_makes_a_loader_panic() {
    let scraps = "[0-9xXb_.,;:=#/ \t\r\n\\[\\]{}\"é−-]{0,4}|Start:|Goal:|\n|99999999999999999999|1e999|nan|\"nodes\"";
    let edits = prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, scraps), 1..5);
    let samples =
        prop::sample::select(vec![PUZZLE, GRAPH, "", "2\n1 2\n3 0", "1 1 2 0 3\n", "xo..x...."]);
    check(1500, (samples, edits, any::<Vec<u8>>()), |(sample, edits, noise), workbench, folder| {
        let mut text: Vec<char> = sample.chars().collect();
        for (at, len, scrap) in edits {
            let at = at.index(text.len() + 1);
            text.splice(at..(at + len).min(text.len()), scrap.chars());
        }
        for bytes in [text.iter().collect::<String>().into_bytes(), noise] {
            let code = format!(
                "let file = {}; let ended = 0;
                 for f in [load_puzzle, load_puzzles, load_graph, load_json, |f| board(read_text(f)), |f| tictactoe(read_text(f))] {{
                     try {{ f.call(file); }} catch (error) {{ assert_eq(type_of(error), `string`); }}
                     ended += 1;
                 }}
                 ended",
                folder.write("any.txt", bytes)
            );
            assert_eq!(workbench.run(&code).unwrap(), "6");
        }
    });
}

#[test]
fn what_is_saved_loads_back_equal() {
    check(
        60,
        (2..=10, 2..=10, any::<u32>(), "\\PC{1,8}"),
        |(rows, cols, seed, name), workbench, folder| {
            let [txt, json] = ["saved.txt", "saved.json"].map(|file| folder.write(file, ""));
            let name = folder.write("name.json", serde_json::to_string(&name).unwrap());
            let code = format!(
            "seed({seed}); let name = load_json({name});
             let pair = random_puzzles({rows}, {cols}, 2); let p = puzzle(pair[0].start, pair[1].start);
             let points = []; let edges = [];
             for v in 0..{rows} {{ points.push([v, random() * 1e4, -random()]); edges.push([v, random_int(0, {rows})]); }}
             let g = graph(edges, #{{ positions: points }});
             for file in [{txt}, {json}] {{
                 save(p, file); assert_eq(load_puzzle(file), p);
                 save(p.start, file); assert_eq(load_puzzle(file).start, p.start);
                 save(g, file); assert_eq(load_graph(file), g);
             }}
             let g = graph(edges + [[name, 0, random()], [`0`, name]], #{{ directed: true }});
             save(g, {json}); assert_eq(load_graph({json}), g);
             let data = #{{ a: [1, random(), name, (), true], b: #{{}} }};
             save(data, {json}); load_json({json}) == data"
        );
            assert_eq!(workbench.run(&code).unwrap(), "true");
        },
    );
}
