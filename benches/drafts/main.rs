//! First drafts of homework beside their twins in Python, each as a whole process. It needs `python3`.

#[path = "../common/mod.rs"]
mod common;

use std::process::{Command, ExitCode};

use common::{Target, best_of, report};

#[global_allocator]
static ALLOCATOR: heurpad::Allocator = heurpad::Allocator;

const DRAFTS: [&str; 6] = ["connect_four", "genetic", "knapsack", "ladder", "maze", "salesman"];

/// Makes this program act as heurpad.
const AS_HEURPAD: &str = "HEURPAD_BENCH_CHILD";

/// What a command prints, and its seconds.
fn measured(command: &mut Command) -> (Vec<u8>, f64) {
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/drafts"));
    best_of(3, || command.output().expect("it can be run").stdout)
}

fn main() -> ExitCode {
    if std::env::var_os(AS_HEURPAD).is_some() {
        return heurpad::main();
    }
    if Command::new("python3").arg("--version").output().is_err() {
        println!("The drafts are left out, since there is no python3 to compare them with.");
        return ExitCode::SUCCESS;
    }
    let twins = DRAFTS.map(|name| measured(Command::new("python3").arg(format!("{name}.py"))));
    for (tier, flags, each, mean) in
        [("", &[][..], 1.0, 3.0), (" on the evaluator", &["--no-compile"], 0.5, 1.0)]
    {
        let mut product = 1.0;
        for (name, (expected, python)) in DRAFTS.iter().zip(&twins) {
            let mut command = Command::new(std::env::current_exe().expect("it is running"));
            let (printed, seconds) =
                measured(command.env(AS_HEURPAD, "1").args(flags).arg(format!("{name}.rhai")));
            assert_eq!(printed, *expected, "{name}");
            let figures = format!("heurpad {seconds:.2} s, Python {python:.2} s");
            report(
                &format!("{name}{tier}: speed against Python"),
                &figures,
                python / seconds,
                Target::AtLeast(each),
            );
            product *= python / seconds;
        }
        let ratio = product.powf(1.0 / DRAFTS.len() as f64);
        report(&format!("the geometric mean{tier}"), "", ratio, Target::AtLeast(mean));
    }
    ExitCode::SUCCESS
}
