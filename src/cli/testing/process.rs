//! Runs one script in a process of its own, under limits.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::Instant;

use super::excerpt;
use crate::script::{Alarm, Error, Settings};

/// The most that a script may write to each of its two streams.
pub(super) const MAX_OUTPUT_BYTES: usize = 8 << 20;

/// A process keeps its own time limit. It is killed if it is still there this much later.
const GRACE_SECONDS: f64 = 5.0;

// The defaults are fixed, so that a verdict does not depend on how many scripts run at once.
const DEFAULT_SECONDS: f64 = 30.0;
pub(super) const DEFAULT_MEMORY: usize = 1 << 30;

/// What a script runs with.
pub(super) struct Conditions {
    seed: u64,
    seconds: f64,
    memory: usize,
    threads: usize,
    never_compiles: bool,
    /// Its `ARGS`, if it is `rerun` that runs it.
    rerun_args: Option<Vec<String>>,
}

impl Conditions {
    pub(super) fn new(settings: &Settings, threads: usize) -> Self {
        Self {
            seed: settings.seed,
            seconds: settings.max_seconds.unwrap_or(DEFAULT_SECONDS),
            memory: settings.max_memory.unwrap_or(DEFAULT_MEMORY),
            threads,
            never_compiles: settings.never_compiles,
            rerun_args: settings.is_rerun.then(|| settings.args.clone()),
        }
    }
}

/// Why a script failed. Both parts are safe to print.
pub(super) struct Failure {
    /// One line.
    pub(super) reason: String,
    /// The whole error or the diff; empty if the reason says everything.
    pub(super) details: String,
}

impl Failure {
    pub(super) fn new(reason: &str) -> Self {
        Self {
            reason: excerpt::line(reason.lines().next().unwrap_or_default(), 0),
            details: String::new(),
        }
    }

    /// From the last error among a process's notes and errors, if there is one.
    fn reported_in(remarks: &str) -> Option<Self> {
        let start = remarks.rfind("\nerror: ").map_or(0, |at| at + 1);
        let (error, mut failure) =
            (&remarks[start..], Self::new(remarks[start..].strip_prefix("error: ")?));
        if error.trim_end() != format!("error: {}", failure.reason) {
            failure.details = excerpt::block(&mut error.lines().map(|line| excerpt::line(line, 0)));
        }
        Some(failure)
    }
}

/// What the script printed, if it ended well.
pub(super) fn run(
    script: &Path,
    conditions: &Conditions,
    alarm: &Alarm,
) -> Result<Vec<u8>, Failure> {
    let (status, [output, remarks]) = supervise(script, conditions, alarm).map_err(|error| {
        Failure::new(&format!("the script's process could not be run: {error}"))
    })?;
    if output.len().max(remarks.len()) > MAX_OUTPUT_BYTES {
        return Err(Failure::new(&format!(
            "the script printed more than {} MB",
            MAX_OUTPUT_BYTES >> 20
        )));
    }
    let remarks = match status {
        Some(status) if status.success() => return Ok(output),
        Some(status) if status.code() == Some(1) => String::from_utf8_lossy(&remarks).into_owned(),
        Some(status) => {
            return Err(Failure::new(&format!("the script's process ended with {status}")));
        }
        None => Error::out_of_time(conditions.seconds).to_string(),
    };
    Err(Failure::reported_in(&remarks)
        .unwrap_or_else(|| Failure::new("the script failed without a message")))
}

/// What the script printed, or else one line on why it failed.
pub(in crate::cli) fn rerun(script: &Path, settings: &Settings) -> Result<String, String> {
    let conditions = Conditions::new(settings, settings.threads.unwrap_or(1));
    let output = run(script, &conditions, &settings.alarm).map_err(|failure| failure.reason)?;
    Ok(String::from_utf8_lossy(&output).into_owned())
}

/// Gives the exit status, or `None` if the process had to be killed, and its standard output and error.
fn supervise(
    script: &Path,
    conditions: &Conditions,
    alarm: &Alarm,
) -> io::Result<(Option<ExitStatus>, [Vec<u8>; 2])> {
    let Conditions { seed, seconds, memory, threads, never_compiles, ref rerun_args } = *conditions;
    let mut child = Command::new(std::env::current_exe()?)
        .args([
            format!("--seed={}", seed as i64),
            format!("--max-seconds={seconds}"),
            format!("--max-memory={memory}"),
            format!("--threads={threads}"),
        ])
        .args(never_compiles.then_some("--no-compile"))
        .args(rerun_args.is_some().then_some("--rerun"))
        .args(["--color=never", "--under-test", "--"])
        .arg(script)
        .args(rerun_args.iter().flatten())
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let streams: [Box<dyn Read + Send>; 2] = [
        Box::new(child.stdout.take().expect("it is piped")),
        Box::new(child.stderr.take().expect("it is piped")),
    ];
    let (started, flood) = (Instant::now(), &Alarm::default());
    thread::scope(|scope| {
        let readers = streams.map(|stream| {
            scope.spawn(move || {
                let mut bytes = Vec::new();
                if stream.take(MAX_OUTPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?
                    > MAX_OUTPUT_BYTES
                {
                    flood.interrupt();
                }
                io::Result::Ok(bytes)
            })
        });
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break Some(status);
            }
            if flood.has_rung()
                || alarm.has_rung()
                || started.elapsed().as_secs_f64() > seconds + GRACE_SECONDS
            {
                child.kill()?;
                child.wait()?;
                break None;
            }
            thread::sleep(Alarm::INTERVAL / 4);
        };
        let [output, remarks] =
            readers.map(|reader| reader.join().expect("reading does not panic"));
        Ok((status, [output?, remarks?]))
    })
}
