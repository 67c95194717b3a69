//! Runs the tests side by side, and reports them in their order.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use super::process::{self, Conditions, DEFAULT_MEMORY, Failure};
use super::{excerpt, golden, scripts};
use crate::cli::dialogue::Screen;
use crate::cli::progress;
use crate::cli::terminal::Terminal;
use crate::cli::watchdog::INTERRUPTED;
use crate::formats::files;
use crate::report::{Cell, Table};
use crate::script::{Alarm, Console, Settings, available_memory};

enum Verdict {
    Passed,
    /// It ended well, and there is no file to compare its output with.
    Ran,
    Updated,
    Failed(Failure),
}

pub(in crate::cli) fn test(
    paths: &[PathBuf],
    update: bool,
    settings: &Settings,
    terminal: &Terminal,
) -> anyhow::Result<ExitCode> {
    let scripts = scripts::find(paths)?;
    let threads =
        settings.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
    let memory = settings.max_memory.unwrap_or(DEFAULT_MEMORY);
    let at_once = threads.min(scripts.len()).min(available_memory() / 2 / memory).max(1);
    let conditions = Conditions::new(settings, threads / at_once);

    let verdicts: Vec<OnceLock<Verdict>> = scripts.iter().map(|_| OnceLock::new()).collect();
    let (next, started, alarm) = (AtomicUsize::new(0), Instant::now(), &*settings.alarm);
    let work = || loop {
        let index = next.fetch_add(1, Ordering::Relaxed);
        let Some(script) = scripts.get(index).filter(|_| !alarm.has_rung()) else { break };
        verdicts[index].get_or_init(|| {
            judge(script, update, &conditions, alarm).unwrap_or_else(Verdict::Failed)
        });
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..at_once).map(|_| scope.spawn(work)).collect();
        while !workers.iter().all(|worker| worker.is_finished()) {
            let done = || verdicts.iter().filter_map(OnceLock::get).count();
            terminal.show(started.elapsed(), || progress::of_tests(done(), scripts.len()));
            thread::sleep(Alarm::INTERVAL);
        }
    });
    terminal.end_progress();
    if alarm.has_rung() {
        return Ok(ExitCode::from(INTERRUPTED));
    }
    let verdicts: Vec<&Verdict> =
        verdicts.iter().map(|verdict| verdict.get().expect("each script has run")).collect();
    terminal
        .print_value(Some(report(&scripts, &verdicts)))
        .map_err(|_| anyhow::anyhow!("cannot write the output"))?;
    let has_failed = verdicts.iter().any(|verdict| matches!(verdict, Verdict::Failed(_)));
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn judge(
    script: &Path,
    update: bool,
    conditions: &Conditions,
    alarm: &Alarm,
) -> Result<Verdict, Failure> {
    let golden = script.with_extension("out");
    if files::extension(script) == "out" {
        return Err(Failure::new("this is a script's output: name the script, or its folder"));
    }
    let output = process::run(script, conditions, alarm)?;
    let compared = golden.symlink_metadata().is_ok().then(|| golden::compare(&output, &golden));
    match compared {
        Some(Ok(())) => Ok(Verdict::Passed),
        None if !update => Ok(Verdict::Ran),
        // A link may lead to a file that many scripts are held to, or to any other file.
        Some(Err(_)) if update && golden.is_symlink() => Err(Failure::new(&format!(
            "the output differs, and {} is a link, which is not written",
            excerpt::name(&golden)
        ))),
        Some(Err(failure)) if !update || !golden.is_file() => Err(failure),
        _ => {
            files::write(&golden, &output).map_err(|error| Failure::new(&error.to_string()))?;
            Ok(Verdict::Updated)
        }
    }
}

/// The errors and diffs, then a row for each script, then the totals.
fn report(scripts: &[PathBuf], verdicts: &[&Verdict]) -> String {
    let (mut parts, mut rows, mut failed) = (Vec::new(), Vec::new(), 0);
    for (script, verdict) in scripts.iter().zip(verdicts) {
        let name = excerpt::name(script);
        let (result, remark) = match verdict {
            Verdict::Passed => ("ok", ""),
            Verdict::Ran => ("ok", "it has no .out file"),
            Verdict::Updated => ("ok", "its .out file was written"),
            Verdict::Failed(Failure { reason, details }) => {
                failed += 1;
                parts.extend((!details.is_empty()).then(|| format!("{name}:\n{details}")));
                ("FAILED", reason.as_str())
            }
        };
        rows.push([&name, result, remark].map(|text| Cell::Text(text.to_owned())).into());
    }
    parts.push(
        Table::new(["script", "result", "remark"].map(str::to_owned).into(), rows).to_string(),
    );
    parts.push(format!("{} passed, {failed} failed", scripts.len() - failed));
    parts.join("\n\n")
}
