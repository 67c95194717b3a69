//! The bundled scripts.

use crate::support::{Folder, files_in, in_repository};

/// A script without a golden output fails here, since its snapshot is missing.
#[test]
fn every_script_gives_its_golden_output() {
    for script in files_in("scripts", "rhai") {
        let ran = Folder::new().run(&[script.to_str().unwrap()]);
        assert_eq!((ran.status, ran.err.as_str()), (Some(0), ""), "{script:?}");
        insta::with_settings!({ snapshot_path => "../golden", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(script.file_stem().unwrap().to_str().unwrap(), ran.out);
        });
    }
}

fn script(name: &str) -> String {
    in_repository("scripts").join(name).display().to_string()
}

#[test]
fn the_salesman_takes_a_tsplib_file() {
    let folder = Folder::new();
    // The corners of a rectangle and the middles of its long sides, out of order.
    folder.write("six.tsp", "DIMENSION: 6\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 80 30\n3 40 0\n4 0 30\n5 80 0\n6 40 30\n");
    let ran = folder.run(&[&script("salesman.rhai"), "six.tsp"]);
    assert!(ran.out.contains("simulated_annealing     220\n"), "{}{}", ran.out, ran.err);
}

#[test]
fn the_salesman_keeps_the_fractions_of_a_length() {
    let folder = Folder::new();
    folder.write("three.txt", "0 0.4 0.416\n0.4 0 0.4\n0.416 0.4 0\n");
    let ran = folder.run(&[&script("salesman.rhai"), "three.txt"]);
    assert_eq!(ran.out.matches(" 1.216\n").count(), 3, "{}{}", ran.out, ran.err);
}

#[test]
fn sokoban_reads_levels_as_their_format_defines_them() {
    let folder = Folder::new();
    let levels = [
        "; 1\n\n#####\n#   ###\n#@* $.#\n#######",
        "Title: #2\n--####\n###--#\n#-$+_#\n#----#\n######",
        "; 3\n#####\n#@$x.#\n#####\n#####",
        "; 4\n######\n#@$ . \n######",
        "; 5\n#####\n#$@.#\n#####",
    ];
    folder.write("levels.txt", levels.join("\n\n").replace('\n', "\r\n"));
    let (sokoban, file) = (script("sokoban.rhai"), "levels.txt");
    for (number, expected) in [
        (None, "Walk urrdR."),
        (Some("2"), "Walk dlluR."),
        (Some("3"), "has 0 players"),
        (Some("4"), "walls are open"),
        (Some("5"), "Unable to find a solution"),
        (Some("6"), "no level 6, but 5 in all"),
    ] {
        let ran = folder.run(&[&sokoban[..], file].into_iter().chain(number).collect::<Vec<_>>());
        let error = ran.err.lines().next().unwrap_or_default();
        assert!(ran.out.contains(expected) || error.contains(expected), "{}{}", ran.out, ran.err);
    }
}

#[test]
fn hw1_prefers_its_argument_then_in_txt_and_writes_the_report() {
    let folder = Folder::new();
    folder.write("in.txt", "x 1 3\n4 2 5\n7 8 6\n1 2 3\n4 5 6\n7 8 x\n");
    let ran = folder.run(&[&script("hw1.rhai")]);
    let report = folder.read("out.txt");
    assert!(ran.out.starts_with(&format!("Input: in.txt\n\n{report}")));
    assert!(report.starts_with(
        "Algorithm: Steepest-descent hill-climbing\n\
         Heuristic function: CountingTilesOutOfPlace()\n\
         Number of steps: 4\n\n\
         x 1 3   1 x 3   1 2 3   1 2 3   1 2 3\n\
         4 2 5   4 2 5   4 x 5   4 5 x   4 5 6\n\
         7 8 6   7 8 6   7 8 6   7 8 6   7 8 x\n\nAlgorithm"
    ));

    let unsolvable = in_repository("data/unsolvable.txt");
    assert_eq!(folder.run(&[&script("hw1.rhai"), unsolvable.to_str().unwrap()]).status, Some(0));
    let block = "Number of steps: 0\n\n2 8 3\n1 6 4\n7 x 5\n\nUnable to find a solution\nThe start and the goal differ in parity";
    assert_eq!(folder.read("out.txt").matches(block).count(), 6);
}

#[test]
fn hw1_from_scratch_writes_the_same_report() {
    let folder = Folder::new();
    folder.write("spiral.txt", "2 8 3\n1 6 4\n7 x 5\n\n1 2 3\n8 x 4\n7 6 5\n");
    let [bundled, unsolvable] = ["data/in.txt", "data/unsolvable.txt"]
        .map(|name| in_repository(name).display().to_string());
    for (input, seed) in [(&bundled[..], "0"), (&unsolvable, "0"), ("spiral.txt", "3")] {
        let [built_in, own] = ["hw1.rhai", "hw1_from_scratch.rhai"].map(|name| {
            let ran = folder.run(&["--seed", seed, &script(name), input]);
            assert_eq!(ran.status, Some(0), "{}", ran.err);
            let report = folder.read("out.txt");
            std::fs::remove_file(folder.path("out.txt")).unwrap();
            report
        });
        assert_eq!(own, built_in, "{input}");
    }
}

#[test]
fn a_failed_hw1_leaves_the_earlier_report() {
    let folder = Folder::new();
    folder.write("out.txt", "earlier");
    folder.write("in.txt", "1 2 3\n4 5 5\n7 8 x\n");
    let ran = folder.run(&[&script("hw1.rhai")]);
    assert_eq!((ran.status, ran.out.as_str()), (Some(1), ""));
    assert!(
        ran.err.starts_with("error: in.txt, line 2: tile 5 appears twice, and tile 6 is missing")
    );
    assert_eq!(folder.read("out.txt"), "earlier");
}

#[test]
fn hw1_does_not_pass_over_a_misnamed_input() {
    let folder = Folder::new();
    folder.write("in.txt.txt", "123x");
    assert!(folder.run(&[&script("hw1.rhai")]).err.contains("did you mean `in.txt.txt`?"));
}

#[test]
fn hw1s_own_heuristic_is_linear_conflict() {
    let source = std::fs::read_to_string(script("hw1.rhai")).unwrap();
    let functions = source.split("let files").next().unwrap();
    let check = "let puzzles = random_puzzles(3, 3, 500) + random_puzzles(3, 5, 100) + [puzzle(\"780654123\")];
        puzzles.all(|p| distance_and_conflicts(p.start, p.goal) == linear_conflict(p.start, p.goal))";
    assert_eq!(crate::support::eval(&format!("{functions}{check}")), "true");
}

#[test]
fn tictactoe_takes_a_position_and_a_mover() {
    let ran = Folder::new().run(&[&script("tictactoe.rhai"), "xx.oo....", "o"]);
    let row = ran.out.lines().find(|line| line.starts_with("alpha_beta")).unwrap();
    assert_eq!(row.split_whitespace().collect::<Vec<_>>()[1..3], ["-1", "5"]);
    assert_eq!(Folder::new().run(&[&script("tictactoe.rhai"), "xxxooo..."]).status, Some(1));
}
