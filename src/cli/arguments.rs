//! The command line.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, Command, value_parser};

use crate::script::Shard;

pub(super) enum Task {
    /// The REPL on a terminal; otherwise standard input is one script.
    Prompt,
    File(PathBuf),
    Code(String),
    Init(PathBuf),
    Check(Vec<PathBuf>),
    Test {
        paths: Vec<PathBuf>,
        update: bool,
    },
    /// Serves the Jupyter kernel that has started this process.
    Kernel,
}

pub(super) struct Arguments {
    pub(super) task: Task,
    pub(super) interactive: bool,
    pub(super) script_args: Vec<String>,
    /// The generator's seed, or `None` for a random one.
    pub(super) seed: Option<u64>,
    pub(super) max_seconds: Option<f64>,
    pub(super) max_memory: Option<usize>,
    pub(super) threads: Option<usize>,
    pub(super) never_compiles: bool,
    pub(super) profile: bool,
    pub(super) shard: Option<Shard>,
    /// Set for a script that `--test` runs, whose questions no one would answer.
    pub(super) is_under_test: bool,
    pub(super) is_rerun: bool,
    /// Whether to use colour, or `None` to decide by the terminal.
    color: Option<bool>,
}

fn command() -> Command {
    let option = |name: &'static str, value: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(value).help(help)
    };
    let for_scripts = |name, value, help| {
        option(name, value, help)
            .num_args(1..)
            .action(ArgAction::Append)
            .value_parser(value_parser!(PathBuf))
            .conflicts_with_all(["file", "code", "interactive", "init", "shard"])
    };
    Command::new("heurpad")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .override_usage("heurpad [OPTIONS] [FILE [ARG]...]")
        .after_help("With no FILE, heurpad starts its prompt, or runs what is piped to it.")
        .arg(
            Arg::new("file")
                .value_name("FILE")
                .num_args(1..)
                .trailing_var_arg(true)
                .help("A script to run; what follows it is the script's ARGS"),
        )
        .arg(
            Arg::new("code")
                .short('e')
                .value_name("CODE")
                .allow_hyphen_values(true)
                .help("Run CODE and print its value"),
        )
        .arg(
            Arg::new("interactive")
                .short('i')
                .action(ArgAction::SetTrue)
                .help("Stay at the prompt after the script"),
        )
        .arg(
            option("init", "DIR", "Write the example scripts, their data and a Makefile into DIR")
                .value_parser(value_parser!(PathBuf))
                .conflicts_with_all(["file", "code", "interactive"]),
        )
        .arg(for_scripts("check", "FILE", "Report syntax errors and notes, and run nothing"))
        .arg(
            for_scripts(
                "test",
                "PATH",
                "Run each script, or each in a folder, and compare its output with NAME.out",
            )
            .conflicts_with("check"),
        )
        .arg(
            Arg::new("update")
                .long("update")
                .action(ArgAction::SetTrue)
                .requires("test")
                .conflicts_with_all(["file", "code", "interactive", "init", "shard", "check"])
                .help("With --test, write each NAME.out"),
        )
        .arg(Arg::new("rerun").long("rerun").action(ArgAction::SetTrue).hide(true))
        .arg(Arg::new("under-test").long("under-test").action(ArgAction::SetTrue).hide(true))
        .arg(
            Arg::new("kernel")
                .long("jupyter-pipes")
                .action(ArgAction::SetTrue)
                .hide(true)
                .exclusive(true),
        )
        .arg(
            option("seed", "N|random", "Seed the random generator [default: 0]")
                .value_parser(seed)
                .allow_negative_numbers(true),
        )
        .arg(option("max-seconds", "S", "Stop the script after S seconds").value_parser(seconds))
        .arg(
            option(
                "max-memory",
                "SIZE",
                "Use at most SIZE, such as 500M or 4G [default: half of what is available]",
            )
            .value_parser(size),
        )
        .arg(
            option("threads", "N", "Use at most N threads [default: all cores]")
                .value_parser(value_parser!(u16).range(1..=1024)),
        )
        .arg(
            Arg::new("no-compile")
                .long("no-compile")
                .action(ArgAction::SetTrue)
                .help("Run nothing as machine code"),
        )
        .arg(
            Arg::new("profile")
                .long("profile")
                .action(ArgAction::SetTrue)
                .conflicts_with_all(["init", "check", "test"])
                .help("At the end, say where the time went and what ran as machine code"),
        )
        .arg(
            option("shard", "I/N", "Do share I of N of the script's experiment, then stop")
                .value_parser(shard)
                .conflicts_with_all(["init", "interactive"]),
        )
        .arg(
            option("color", "WHEN", "Use colour; auto honours NO_COLOR")
                .value_parser(["auto", "always", "never"])
                .default_value("auto"),
        )
}

impl Arguments {
    /// On wrong usage, `--help` or `--version`, this prints and ends the process.
    pub(super) fn parse() -> Self {
        let mut matches = command().get_matches();
        let mut words = matches.remove_many::<String>("file").into_iter().flatten();
        let [to_check, to_test] = ["check", "test"]
            .map(|id| matches.remove_many::<PathBuf>(id).into_iter().flatten().collect::<Vec<_>>());
        let task = match (matches.remove_one("init"), matches.remove_one("code")) {
            _ if !to_check.is_empty() => Task::Check(to_check),
            _ if !to_test.is_empty() => {
                Task::Test { paths: to_test, update: matches.get_flag("update") }
            }
            _ if matches.get_flag("kernel") => Task::Kernel,
            (Some(folder), _) => Task::Init(folder),
            (None, Some(code)) => Task::Code(code),
            (None, None) => words.next().map_or(Task::Prompt, |file| Task::File(file.into())),
        };
        let script_args: Vec<String> = words.collect();
        if matches!(task, Task::Code(_))
            && script_args.first().is_some_and(|word| word.ends_with(".rhai"))
        {
            command()
                .error(ErrorKind::ArgumentConflict, "give either -e CODE or a FILE, not both")
                .exit();
        }
        let (seed, shard) =
            (matches.remove_one("seed").unwrap_or(Some(0)), matches.remove_one("shard"));
        if shard.is_some() && seed.is_none() {
            let message = "all shards need the same seed: give --seed a number";
            command().error(ErrorKind::ArgumentConflict, message).exit();
        }
        if shard.is_some() && matches!(task, Task::Prompt) && std::io::stdin().is_terminal() {
            command().error(ErrorKind::MissingRequiredArgument, "--shard needs a script").exit();
        }
        Self {
            task,
            shard,
            script_args,
            interactive: matches.get_flag("interactive"),
            is_rerun: matches.get_flag("rerun"),
            is_under_test: matches.get_flag("under-test"),
            never_compiles: matches.get_flag("no-compile"),
            profile: matches.get_flag("profile"),
            seed,
            max_seconds: matches.remove_one("max-seconds"),
            max_memory: matches.remove_one("max-memory"),
            threads: matches.remove_one::<u16>("threads").map(usize::from),
            color: matches
                .remove_one::<String>("color")
                .filter(|when| when != "auto")
                .map(|when| when == "always"),
        }
    }

    /// One of the script's arguments that looks meant for heurpad itself.
    pub(super) fn misplaced_option(&self) -> Option<&str> {
        let mut options = self.script_args.iter().filter_map(|word| word.split('=').next());
        options.find(|word| {
            word.strip_prefix("--").is_some_and(|name| {
                command().get_arguments().any(|own| own.get_long() == Some(name))
            })
        })
    }

    pub(super) fn wants_color(&self, stream: &impl IsTerminal) -> bool {
        let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || std::env::var_os("TERM").is_some_and(|value| value == "dumb");
        self.color.unwrap_or(stream.is_terminal() && !is_refused)
    }
}

fn seed(text: &str) -> Result<Option<u64>, &'static str> {
    match text {
        "random" => Ok(None),
        _ => text
            .parse::<i64>()
            .map(|n| Some(n as u64))
            .or(Err("a seed is a whole number, or `random`")),
    }
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
    let shard = numbers.map(|(index, count)| Shard { index, count });
    shard
        .filter(|shard| (1..=shard.count).contains(&shard.index))
        .ok_or("give I/N with I from 1 to N, such as 2/8")
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&s: &f64| s > 0.0 && s.is_finite())
        .ok_or("give a number of seconds above 0")
}

fn size(text: &str) -> Result<usize, &'static str> {
    let upper = text.to_uppercase();
    let (number, unit) = upper.split_at(upper.find(char::is_alphabetic).unwrap_or(upper.len()));
    let unit = unit.trim_end_matches('B').trim_end_matches('I');
    let power = ["", "K", "M", "G", "T"].iter().position(|known| *known == unit);
    let bytes = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(power)
        .map(|(n, power)| n * 1024_f64.powi(power as i32));
    let least = f64::from(8 << 20);
    bytes
        .filter(|&bytes| bytes >= least)
        .map(|bytes| bytes as usize)
        .ok_or("give a size of at least 8M, such as 500M or 4G")
}
