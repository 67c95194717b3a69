//! The program: from its arguments to its exit status.

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Context;
use rand::TryRng;
use rand::rngs::SysRng;

use super::arguments::{Arguments, Task};
use super::dialogue::Screen;
use super::repl::Repl;
use super::terminal::Terminal;
use super::watchdog::{INTERRUPTED, catch_interrupts, keep_time};
use super::{init, kernel, testing};
use crate::script::{Console, Error, ErrorKind, Settings, Workbench, save_address_space};

/// Runs the `heurpad` program on this process's arguments, and gives its exit status.
#[must_use]
pub fn main() -> ExitCode {
    save_address_space();
    let arguments = Arguments::parse();
    let terminal =
        Rc::new(Terminal::new(arguments.wants_color(&io::stderr()), arguments.is_under_test));
    run(&arguments, &terminal)
        .unwrap_or_else(|error| report(&Error::bare(format!("{error:#}")), &terminal))
}

fn run(arguments: &Arguments, terminal: &Rc<Terminal>) -> anyhow::Result<ExitCode> {
    if let Task::Init(folder) = &arguments.task {
        init::write_examples(folder, terminal)?;
        return Ok(ExitCode::SUCCESS);
    }
    if let Task::Kernel = arguments.task {
        kernel::serve()?;
        return Ok(ExitCode::SUCCESS);
    }
    if let Some(option) = arguments.misplaced_option() {
        terminal.note(&format!(
            "{option} went to the script; to give it to heurpad, put it before the script's name"
        ));
    }
    let has_prompt = io::stdin().is_terminal()
        && (arguments.interactive || matches!(arguments.task, Task::Prompt));
    let settings = Settings {
        seed: arguments.seed.map_or_else(|| random_seed(terminal), Ok)?,
        args: arguments.script_args.clone(),
        max_seconds: arguments.max_seconds,
        max_memory: arguments.max_memory,
        threads: arguments.threads,
        never_compiles: arguments.never_compiles,
        shard: arguments.shard,
        is_rerun: arguments.is_rerun,
        alarm: Arc::clone(&terminal.alarm),
    };
    catch_interrupts(Arc::clone(&settings.alarm), has_prompt);
    if let Task::Test { paths, update } = &arguments.task {
        return testing::test(paths, *update, &settings, terminal);
    }
    if let Task::Check(paths) = &arguments.task {
        return testing::check(paths, &settings, terminal);
    }
    if let Some(limit) = settings.max_seconds {
        keep_time(Arc::clone(&settings.alarm), limit, has_prompt);
    }
    let mut workbench = Workbench::with_console(settings.clone(), terminal.clone());
    if arguments.profile {
        workbench.start_profile();
    }
    let show_profile = |workbench: &Workbench| {
        workbench.end_profile().iter().for_each(|table| terminal.remark(table))
    };
    let mut result = match &arguments.task {
        Task::File(path) => workbench.run_file(path),
        Task::Code(code) => {
            workbench.run_named("<code>", code).and_then(|value| terminal.print_value(value))
        }
        _ => Ok(()),
    };
    if has_prompt {
        show_profile(&workbench);
        result.unwrap_or_else(|error| terminal.report(&error));
        Repl::new(workbench, settings, Rc::clone(terminal), arguments.wants_color(&io::stdout()))?
            .run()?;
        return Ok(ExitCode::SUCCESS);
    }
    if result.is_ok() && (arguments.interactive || matches!(arguments.task, Task::Prompt)) {
        result = workbench.run_stream("<stdin>", io::stdin());
    }
    if let Some(shard) = arguments.shard.filter(|_| result.is_ok()) {
        result = Err(Error::bare(format!(
            "--shard {shard} had nothing to share: the script never called `compare`"
        )));
    }
    show_profile(&workbench);
    // The system frees a script's values at once; dropping them one by one can take seconds.
    std::mem::forget(workbench);
    Ok(result.map_or_else(|error| report(&error, terminal), |()| ExitCode::SUCCESS))
}

fn report(error: &Error, terminal: &Terminal) -> ExitCode {
    terminal.report(error);
    match error.kind {
        ErrorKind::Failed => ExitCode::FAILURE,
        ErrorKind::Interrupted => ExitCode::from(INTERRUPTED),
        ErrorKind::Finished => ExitCode::SUCCESS,
    }
}

/// Draws a seed and reports it. It has only 32 bits, so that it is short enough to type again.
fn random_seed(terminal: &Terminal) -> anyhow::Result<u64> {
    let seed = SysRng.try_next_u32().context("the system gave no random seed")?;
    terminal.note(&format!("repeat this run with --seed {seed}"));
    Ok(seed.into())
}
