//! Which runs of an experiment are done: in memory, in its journal, and in those of its shards.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use rhai::Dynamic;
use serde_json::{Value as Json, json};

use super::fingerprint::digest_of;
use super::plan::Plan;
use super::rows::{PLACE, Row, cells};
use crate::formats::journal::{self, Contents, FILES_KEY, Fields, Journal, LIMIT_KEY, Record};
use crate::report::RUN_COLUMNS;
use crate::script::interface::Call;
use crate::script::runtime::{Fallible, OrFail, RunsDone, fail};
use crate::script::runtime::{cell_json, file_digest, json_cell, real_of};
use crate::script::solving::Measures;
use crate::search::{Limit, Status};

/// A finished run, the name of the limit that ended it, and the files that it read.
#[derive(Clone)]
struct Finished {
    row: Row,
    limit: Option<String>,
    files: Option<Fields>,
}

pub(crate) struct CompletedRuns<'a> {
    call: &'a Call<'a>,
    rows: Vec<Option<Finished>>,
    /// While there is one, the session watches which files are read.
    journal: Option<Journal>,
    /// Whether the experiment's code may read files.
    reads_files: bool,
    progress: RunsDone,
}

impl<'a> CompletedRuns<'a> {
    pub(crate) fn new(plan: &Plan, call: &'a Call<'a>) -> Self {
        let progress = RunsDone { earlier: 0, now: 0, all: 0, since: Instant::now() };
        Self { call, rows: vec![None; plan.len()], journal: None, reads_files: false, progress }
    }

    /// Takes in the runs that the journal at `path` and its shards hold, and from now on appends to
    /// that journal, or to this process's shard. Nothing is changed unless all are of this plan.
    ///
    /// A seed that `is_drawn` gives way to the journal's, if both come from the same stream: at the
    /// prompt, a second call draws a different one.
    pub(crate) fn resume(&mut self, path: &Path, plan: &mut Plan, is_drawn: bool) -> Fallible<()> {
        let session = self.call.session;
        let shard = session.settings.shard;
        let own = shard.map_or(path.to_owned(), |s| journal::shard_path(path, s.index, s.count));
        session.prepare_to_write(&own)?;
        let mut header = header(plan, &mut self.reads_files, self.call)?;
        let mut may_adopt = is_drawn;
        let mut admit = |contents: &Contents, file: &Path| {
            let found = &contents.header;
            if std::mem::take(&mut may_adopt) && found["stream"] == header["stream"] {
                header["seed"] = found["seed"].as_i64().unwrap_or_default().into();
            }
            refuse_other(found, &header, file)?;
            refuse_stale(contents, file)
        };
        let others: Vec<PathBuf> =
            [path.to_owned()].into_iter().chain(journal::shards_of(path)).collect();
        let max_bytes = session.memory_limit() / 16;
        for file in others.iter().filter(|&file| *file != own) {
            if let Some(contents) = journal::read(file, max_bytes).or_fail()? {
                admit(&contents, file)?;
                self.take_in(contents, plan, file)?;
            }
        }
        let (mut journal, contents) = Journal::open(&own, max_bytes).or_fail()?;
        let mut is_own = vec![false; self.rows.len()];
        if let Some(contents) = contents {
            admit(&contents, &own)?;
            self.take_in(contents, plan, &own)?.into_iter().for_each(|run| is_own[run] = true);
        }
        plan.seed = header["seed"].as_i64().expect("the seed was put there");
        journal.begin(&header).or_fail()?;
        for (run, row) in self.rows.iter().enumerate().filter(|&(run, _)| !is_own[run]) {
            if let Some(row) = row.as_ref().filter(|_| shard.is_none()) {
                journal.append(run, &fields(row)).or_fail()?;
            }
        }
        self.journal = Some(journal);
        session.files.begin_watch();
        Ok(())
    }

    /// Gives the places of the runs. Those that memory stopped are left to be done again, since
    /// there may be more memory now. So are those of an older journal that do not say enough to be trusted.
    fn take_in(&mut self, contents: Contents, plan: &Plan, file: &Path) -> Fallible<Vec<usize>> {
        let mut runs = Vec::new();
        for record in contents.rows {
            let cells = RUN_COLUMNS.iter().map(|&name| record.fields.get(name).map(json_cell));
            let fits = |row: &Row| {
                let measures = Row { cells: row.cells[PLACE..].to_vec(), extras: Vec::new() };
                record.run < plan.len() && plan.row(record.run, measures).cells == row.cells
            };
            let extras =
                record.fields.iter().filter(|(name, _)| !RUN_COLUMNS.contains(&name.as_str()));
            let extras = extras.map(|(name, json)| (name.clone(), json_cell(json))).collect();
            let row = cells.collect::<Option<_>>().map(|cells| Row { cells, extras }).filter(fits);
            let row = row.ok_or_else(|| record.damaged().in_file(file)).or_fail()?;
            let is_final = record.limit.as_deref() != Some(Limit::Memory.name())
                && !may_be_out_of_memory(&record, plan)
                && (record.files.is_some() || !self.reads_files);
            if is_final {
                self.rows[record.run] =
                    Some(Finished { row, limit: record.limit, files: record.files });
                runs.push(record.run);
            }
        }
        Ok(runs)
    }

    /// Those of the runs that `wanted` picks that are still to do. Progress counts from here.
    pub(crate) fn missing(&mut self, wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let (done, missing): (Vec<usize>, Vec<usize>) = (0..self.rows.len())
            .filter(|&run| wanted(run))
            .partition(|&run| self.rows[run].is_some());
        let all = done.len() + missing.len();
        self.progress = RunsDone { earlier: done.len(), now: 0, all, since: Instant::now() };
        self.show_progress();
        missing
    }

    pub(crate) fn progress(&self) -> RunsDone {
        self.progress
    }

    pub(crate) fn show_progress(&self) {
        self.call.session.console.runs_done(Some(self.progress));
    }

    pub(crate) fn enter(&mut self, run: usize, plan: &Plan, measures: &Measures) -> Fallible<()> {
        let is_own_limit = measures.own_figures.is_some() && measures.status == Status::Limit;
        let limit = measures
            .limit
            .map(|limit| limit.name().to_owned())
            .or(is_own_limit.then(|| "own".to_owned()));
        let mut row =
            Finished { row: plan.row(run, cells(measures, &plan.columns)), limit, files: None };
        if let Some(journal) = &mut self.journal {
            if row.row.extras.iter().any(|(name, _)| name == LIMIT_KEY) {
                return fail(format!(
                    "a journal cannot keep a result's `{LIMIT_KEY}`, since it uses that name itself\ngive `result` another, such as `depth_limit`"
                ));
            }
            let files = self.call.session.files.end_watch();
            self.call.session.files.begin_watch();
            row.files = (self.reads_files || !files.is_empty())
                .then(|| files.into_iter().map(|(path, digest)| (path, digest.into())).collect());
            journal.append(run, &fields(&row)).or_fail()?;
        }
        self.rows[run] = Some(row);
        self.progress.now += 1;
        self.show_progress();
        Ok(())
    }

    /// The rows that there are, in order.
    pub(crate) fn close(mut self) -> Fallible<Vec<Row>> {
        self.journal.as_ref().map(Journal::sync).transpose().or_fail()?;
        Ok(self.rows.drain(..).flatten().map(|finished| finished.row).collect())
    }
}

impl Drop for CompletedRuns<'_> {
    fn drop(&mut self) {
        if self.journal.is_some() {
            self.call.session.files.end_watch();
        }
        self.call.session.console.runs_done(None);
    }
}

fn fields(Finished { row, limit, files }: &Finished) -> Fields {
    let extras = row.extras.iter().map(|(name, cell)| (name.as_str(), cell));
    let cells = RUN_COLUMNS
        .into_iter()
        .zip(&row.cells)
        .chain(extras)
        .map(|(name, cell)| (name.to_owned(), cell_json(cell)));
    let limit = limit.as_deref().map(|limit| (LIMIT_KEY.to_owned(), limit.into()));
    let files = files.clone().map(|files| (FILES_KEY.to_owned(), files.into()));
    cells.chain(limit).chain(files).collect()
}

/// Whether a run ended at a limit that its line does not name, and that its counts do not show.
fn may_be_out_of_memory(record: &Record, plan: &Plan) -> bool {
    let options = &plan.methods[plan.place(record.run).method].search.options;
    let limit = |option: &str| options.get(option).and_then(real_of);
    let used = |column: &str| record.fields[column].as_f64();
    let is_used_up = |(option, column)| {
        limit(option).zip(used(column)).is_some_and(|(limit, used)| used >= limit)
    };
    // The default number of iterations takes next to no memory.
    let is_short_climb = used("iterations").is_some() && limit("max_steps").is_none();
    let limits =
        [("max_nodes", "expanded"), ("max_seconds", "seconds"), ("max_steps", "iterations")];
    record.fields["status"] == Status::Limit.name()
        && record.limit.is_none()
        && !is_short_climb
        && !limits.into_iter().any(is_used_up)
}

/// All that decides the rows.
fn header(plan: &Plan, reads_files: &mut bool, call: &Call) -> Fallible<Fields> {
    let mut digest = |values: &[Dynamic]| digest_of(values, reads_files, call);
    let mut methods = Vec::new();
    for method in &plan.methods {
        let search = &method.search;
        let mut options = search.options.clone();
        options.retain(|key, value| !matches!(&**key, "compile" | "threads") && !value.is_unit());
        options.extend(method.seed.map(|seed| ("seed".into(), seed.into())));
        let heuristic = search.heuristic.clone().map(Into::into).unwrap_or_default();
        methods.push(json!({
            "algorithm": method.algorithm_label,
            "heuristic": method.heuristic_label,
            "options": digest(&[options.into()])?,
            "code": digest(&[search.algorithm.clone().into(), heuristic])?,
        }));
    }
    let entries: [(&str, Json); 6] = [
        ("seed", plan.seed.into()),
        ("stream", call.session.stream.get().into()),
        ("instances", plan.subjects.len().into()),
        ("subjects", digest(&plan.subjects)?.into()),
        ("trials", plan.trials.into()),
        ("methods", methods.into()),
    ];
    let columns =
        (!plan.columns.added.is_empty()).then(|| ("columns", plan.columns.added.clone().into()));
    Ok(entries.into_iter().chain(columns).map(|(key, value)| (key.to_owned(), value)).collect())
}

fn refuse_other(found: &Json, header: &Fields, file: &Path) -> Fallible<()> {
    let [theirs, ours] = [&found["methods"], &header["methods"]]
        .map(|methods| methods.as_array().map_or(&[][..], Vec::as_slice));
    let changed = |key: &str| ours.iter().zip(theirs).find(|(a, b)| a[key] != b[key]).map(|m| m.0);
    let name = |method: &Json| {
        let names = ["algorithm", "heuristic"].into_iter().filter_map(|key| method[key].as_str());
        names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(" with ")
    };
    let differs = |key: &&str| found[*key] != header[*key];
    let difference = if let Some(key) = ["instances", "trials"].into_iter().find(differs) {
        format!("it has {} {key}, not {}", found[key], header[key])
    } else if ours.len() != theirs.len() || changed("algorithm").or(changed("heuristic")).is_some()
    {
        format!("it compares {}", theirs.iter().map(name).collect::<Vec<_>>().join(", "))
    } else if differs(&"seed") {
        format!("its seed is {}, not {}", found["seed"], header["seed"])
    } else if differs(&"subjects") {
        "its subjects are not these".to_owned()
    } else if found.get("columns") != header.get("columns") {
        found.get("columns").map_or("it was begun without `columns`".to_owned(), |columns| {
            format!("its `columns` are {columns}")
        })
    } else if let Some(method) = changed("options") {
        format!("the options of {} have changed", name(method))
    } else if let Some(method) = changed("code") {
        format!("the code of {}, or a value that it uses, has changed", name(method))
    } else {
        return Ok(());
    };
    refuse(file, &difference)
}

/// Fails if a file that a run read is no longer what it was.
fn refuse_stale(contents: &Contents, file: &Path) -> Fallible<()> {
    let mut present = HashMap::new();
    for (path, digest) in contents.rows.iter().flat_map(|record| &record.files).flatten() {
        if digest != present.entry(path).or_insert_with(|| file_digest(Path::new(path))) {
            return refuse(file, &format!("{path}, which its runs read, has changed"));
        }
    }
    Ok(())
}

fn refuse(file: &Path, difference: &str) -> Fallible<()> {
    fail(format!(
        "{} is the journal of a different experiment: {difference}\n\
         it is left as it is; give this experiment another journal, or delete that one",
        file.display()
    ))
}
