//! No loader passes over a line of data: if one line of a valid file is changed, then the result
//! changes, or it is an error.

use heurpad::Workbench;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::Folder;

const GRAPH: &str = "to_json(load_graph(@))";
const SCENE: &str = "to_json(load_scene(@))";
const GRID: &str = "to_json(load_grid(@))";
const PUZZLE: &str = "to_json(load_puzzle(@))";
const TABLE: &str = "to_json(load_table(@))";

/// A line that begins with `~` adds nothing to the result, and is left as it is. So is what precedes `^`.
const FILES: &[(&str, &str)] = &[
    (GRAPH, "Ash Elm 5\nElm Oak 4\nOak Yew 12\n~END OF INPUT"),
    (GRAPH, "~Trees\nAsh Elm\nElm Oak\nOak Yew"),
    (GRAPH, "1 2\n2 3\n7 1\n9 4"),
    (GRAPH, "~from,to,cost\nOld Town,Elm,2.5\nElm,Oak,4"),
    (GRAPH, "a b {'weight': 3}\nb c {'weight': 4}"),
    (GRAPH, "~4\n~3\n0 1 0.5\n1 2 0.25\n0 3 2"),
    (GRAPH, "Ash: Elm,5 Oak,12\nElm: Oak,4\nYew: Ash,1"),
    (GRAPH, "1: 2 3 4\n2: 3\n3: 1 4"),
    (GRAPH, "1 2,5 3,9\n2 3,7\n3 1,2"),
    (GRAPH, "0 2 9 0\n2 0 3 0\n9 3 0 1\n0 0 1 0"),
    (GRAPH, "~,a,b,c\na,0,2,9\nb,4,0,3\nc,1,1,0"),
    (GRAPH, "3 2\n0 0 0\n1 3 4\n2 3 10\n0 1\n1 2"),
    (GRAPH, "~c roads\n~p sp 3 2\na 1 2 5\na 2 3 6"),
    (GRAPH, "~digraph {\na -> b [weight=2]\nb -> c\n~}"),
    (
        GRAPH,
        "~{\"nodes\": [{\"id\": 1}, {\"id\": 2}], \"edges\": [\n{\"source\": 1, \"target\": 2, \"weight\": 3}\n~]}",
    ),
    (
        GRAPH,
        "~<graphml><key id='d' attr.name='weight'/><graph><node id='a'/><node id='b'/>\n~<edge source='a' target='b'><data key='d'>\n3\n~</data></edge></graph></graphml>",
    ),
    (
        "save(\"a b\\nb c\", @ + `.edges`); to_json(load_graph(@ + `.edges`, #{ positions: @ }))",
        "a,1,2\nb,3,4\nc,3,10",
    ),
    (SCENE, "start 5,1\ngoal 4,1\npolygon 1,0 3,0 2,2"),
    (SCENE, "1\n3\n1 0\n3 0\n2 2\n5 1\n4 1"),
    (SCENE, "(10, 0), (30, 0), (20, 20)\n(5, 10), (40, 10)"),
    (SCENE, "POINT (5 1)\nPOLYGON ((1 0, 3 0, 2 2))"),
    (SCENE, "~{\"obstacles\": [\n[[1, 0], [3, 0], [2, 2]]\n~]}"),
    (GRID, "S..#\n.#..\n#..G"),
    (GRID, "%%%%\n%P.%\n%%%%"),
    (GRID, "~type octile\n~height 2\n~width 3\n~map\n.T.\n..W"),
    (PUZZLE, "2 8 3\n1 6 4\n7 0 5\n1 2 3\n8 0 4\n7 6 5"),
    ("to_json(load_puzzles(@))", "1 2 0 3\n3 1 2 0"),
    ("to_json(load_scenarios(@))", "~version 1\n0 a.map 9 9 ^0 1 3 2 3.5"),
    ("load_distances(@)", "0 5 9\n4 0 3\n8 2 0\n~END OF INPUT"),
    (
        "load_distances(@)",
        "~DIMENSION: 2\n~EDGE_WEIGHT_TYPE: EXPLICIT\n~EDGE_WEIGHT_FORMAT: FULL_MATRIX\n~EDGE_WEIGHT_SECTION\n0 5\n4 0\n~EOF",
    ),
    (TABLE, "name,cost\nab,1.5\ncd,2\nef,3"),
    (TABLE, "name cost\nab 1.5\ncd 2"),
];

/// A line with one of the slips that people make.
fn changed(line: &str, rng: &mut Rng) -> String {
    let mut chars: Vec<char> = line.chars().collect();
    let places = |holds: fn(&char) -> bool| -> Vec<usize> {
        (0..line.len()).filter(|&at| holds(&(line.as_bytes()[at] as char))).collect()
    };
    let (digits, data) =
        (places(char::is_ascii_digit), places(|c| c.is_ascii_digit() || "#%.".contains(*c)));
    match (rng.random_range(0..8), digits.choose(rng), data.choose(rng)) {
        (0, Some(&at), _) => chars[at] = if chars[at] == '7' { '8' } else { '7' },
        (1, _, Some(&at)) => chars[at] = *['O', 'l', '?'].choose(rng).unwrap(),
        (2, Some(&at), _) if chars[at] != '0' => chars.insert(at, '6'),
        (3, ..) => return format!("Old Town {line}"),
        (4, ..) => return format!("{line} 17"),
        (5, ..) => return format!("{line}\nFar Away {line}"),
        (6, ..) => return format!("Far Away {line}\n{line}"),
        _ => return String::new(),
    }
    chars.into_iter().collect()
}

#[test]
fn a_changed_line_is_never_passed_over_in_silence() {
    let (folder, mut workbench) = (Folder::new(), Workbench::new());
    let mut load = |code: &str, lines: &[String]| {
        workbench
            .run(&code.replace('@', &folder.write("in.txt", lines.join("\n").replace('^', ""))))
            .ok()
    };
    let mut silent = Vec::new();
    for (seed, &(code, file)) in (0..).zip(FILES) {
        let rng = &mut Rng::seed_from_u64(seed);
        let lines: Vec<String> =
            file.lines().map(|line| line.trim_start_matches('~').into()).collect();
        let data: Vec<usize> = (0..)
            .zip(file.lines())
            .filter(|(_, line)| !line.starts_with('~'))
            .map(|(at, _)| at)
            .collect();
        let clean = load(code, &lines);
        assert!(clean.is_some(), "{file}");
        for &at in data.iter().cycle().take(16 * data.len()) {
            let mut edited = lines.clone();
            let (kept, rest) = lines[at].split_once('^').unwrap_or(("", &lines[at]));
            edited[at] = format!("{kept}{}", changed(rest, rng));
            // Words above the first line are a title, unless they could be a row that the file lacks.
            let is_title = at == 0
                && (edited[0].starts_with("Far Away")
                    || (code == TABLE && !edited[0].contains(|c: char| c.is_ascii_digit())));
            if load(code, &edited) == clean && !is_title {
                silent.push(edited.join("\n"));
            }
        }
    }
    silent.sort();
    silent.dedup();
    assert!(silent.is_empty(), "{}", silent.join("\n\n"));
}
