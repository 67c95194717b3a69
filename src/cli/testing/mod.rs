//! `--check` and `--test`, which take many scripts at once.
//!
//! `scripts` finds the scripts that some paths name. [`check`] only compiles each. [`test`] has
//! `process` run each in a process of its own, and `golden` compare its output with the file
//! `NAME.out`. Whatever comes from a script, its name included, passes through `excerpt` on its way
//! to the terminal.

mod excerpt;
mod golden;
mod process;
mod runner;
mod scripts;

use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;

pub(super) use process::rerun;
pub(super) use runner::test;

use super::terminal::Terminal;
use crate::script::{Settings, Workbench};

/// Reports each script's syntax error or its notes. A script without either gives no output.
pub(super) fn check(
    paths: &[PathBuf],
    settings: &Settings,
    terminal: &Rc<Terminal>,
) -> anyhow::Result<ExitCode> {
    let mut status = ExitCode::SUCCESS;
    for script in scripts::find(paths)? {
        if let Err(error) =
            Workbench::with_console(settings.clone(), terminal.clone()).check_file(&script)
        {
            terminal.report(&error);
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
