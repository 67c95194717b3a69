use crate::support::{eval, fails};

#[test]
fn attack_scores() {
    let code = "[[0,0,0,0,0,0,0,0], [4,5,6,3,4,5,6,5], [0,4,7,5,2,6,1,3]].map(|rows| attack_score(queens(rows)))";
    assert_eq!(eval(code), "[28, 17, 0]");
    fails("queens([1, 2])", "the rows are 0 to 1");
    fails("random_queens(0)", "there must be 1 to");
    fails("first_choice(random_queens(8), manhattan)", "takes no heuristic");
}

#[test]
fn two_or_three_queens_have_no_solution() {
    let code = "[1, 2, 3].map(|n| simulated_annealing(random_queens(n)).status)";
    assert_eq!(eval(code), r#"["solved", "unsolvable", "unsolvable"]"#);
}

#[test]
fn success_rates_are_the_known_ones() {
    for (algorithm, options, percent) in [
        ("simulated_annealing", "", 77.0),
        ("simulated_annealing", "max_steps: 50000", 100.0),
        ("first_choice", "", 14.0),
        ("first_choice", "max_steps: 50000", 14.0),
        ("first_choice", "sideways: true", 97.0),
        ("first_choice", "sideways: true, max_steps: 50000", 97.0),
        ("steepest_descent", "", 14.0),
        ("steepest_descent", "sideways: 100", 94.0),
    ] {
        let code = format!(
            "let n = 0; for i in 0..2000 {{ if {algorithm}(random_queens(8), #{{ {options} }}).solved {{ n += 1; }} }} n / 20.0"
        );
        let measured: f64 = eval(&code).parse().unwrap();
        assert!((measured - percent).abs() < 2.5, "{algorithm} {options}: {measured}");
    }
}

#[test]
fn a_result_describes_its_last_state() {
    let code = "let q = queens([0,0,0,0,0,0,0,0]); let r = first_choice(q, #{ max_steps: 9 });
        [r.status, r.iterations, r.value == attack_score(r.state), r.path == [q], r.steps, r.reached, q[7]]";
    assert_eq!(eval(code), r#"["limit", 9, true, true, (), (), 0]"#);
}

#[test]
fn a_schedule_may_be_a_function() {
    let code = "let q = random_queens(8);
        let own = simulated_annealing(q, #{ seed: 3, schedule: |step| 4 * (1 - step / 5000.0) });
        own == simulated_annealing(q, #{ seed: 3 }) && own != simulated_annealing(q, #{ seed: 4 })";
    assert_eq!(eval(code), "true");
    fails("simulated_annealing(random_queens(8), #{ t0: 1, schedule: |step| 1 })", "would ignore");
}

#[test]
fn accept_next_has_the_boltzmann_probability() {
    let rate: f64 =
        eval("let n = 0; for i in 0..20000 { if accept_next(-2, 4) { n += 1; } } n / 20000.0")
            .parse()
            .unwrap();
    assert!((rate - (-0.5f64).exp()).abs() < 0.01);
    assert_eq!(
        eval("[accept_next(1, -1), accept_next(-1, -1), accept_next(-0.001, 0)]"),
        "[true, false, false]"
    );
}

/// Stored results depend on this stream; a new version of the generator's crate must not move it.
#[test]
fn the_seeded_stream_is_pinned() {
    let code = "[random(), random_int(0, 1000), shuffled([1, 2, 3, 4, 5]), choice([1, 2, 3]), random_queens(6),
        random_puzzles(3, 3, 1)[0].start, simulated_annealing(random_queens(8)).iterations]";
    let expected = r#"[0.3245752680314067, 382, [4, 2, 1, 3, 5], 1, queens([2, 0, 5, 5, 1, 0]), board("2 x 4 / 3 8 5 / 6 1 7"), 4732]"#;
    assert_eq!(eval(code), expected);
}

#[test]
fn min_conflicts_solves_every_size_that_can_be() {
    let code = "fn is_solution(q) {
            let lines = #{};
            for (row, column) in q { for line in [`r${row}`, `d${row + column}`, `a${row - column}`] { lines[line] = true; } }
            lines.len() == 3 * q.len
        }
        let unsolved = [];
        for n in [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 30, 300] {
            let runs = [];
            for trial in 0..10 { runs += [min_conflicts(n), min_conflicts(random_queens(n))]; }
            if !runs.all(|r| r.solved && r.state.len == n && is_solution(r.state)) { unsolved.push([n, runs[0].status]); }
        }
        unsolved";
    assert_eq!(eval(code), r#"[[2, "unsolvable"], [3, "unsolvable"]]"#);
    // However many queens, all but a few are placed at once.
    assert_eq!(
        eval("let r = min_conflicts(300_000); [attack_score(r.state), r.iterations < 20000]"),
        "[0, true]"
    );
    assert_eq!(
        eval(
            "let r = min_conflicts(random_queens(99), #{ max_steps: 3 }); [r.status, r.iterations]"
        ),
        r#"["limit", 3]"#
    );
}
