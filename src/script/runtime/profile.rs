//! Where a script's time goes, for `--profile`.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rhai::Position;

use super::sources::Sources;
use crate::jit::Refusal;

const INTERVAL: Duration = Duration::from_millis(1);

/// A row with a smaller share of the time is left out.
const LEAST_SHARE: f64 = 0.01;

/// A function, a loop or a call of a search.
#[derive(Default)]
pub(crate) struct Row {
    title: String,
    position: Position,
    profile: Weak<Profile>,
    is_running: Cell<bool>,
    /// With that of all that it calls.
    time: Cell<Duration>,
    in_machine_code: Cell<Duration>,
    /// What last kept it from running as machine code.
    pub(crate) obstacle: RefCell<Option<Refusal>>,
}

impl Row {
    #[cold]
    pub(crate) fn set_running(&self, is_running: bool) {
        self.profile.upgrade().iter().for_each(|profile| profile.sample_if_due());
        self.is_running.set(is_running);
    }
}

pub(crate) struct Profile {
    rows: RefCell<Vec<Rc<Row>>>,
    began: Instant,
    sampled: Cell<Instant>,
    is_in_machine_code: Cell<bool>,
    /// A thread raises this at each interval, for as long as it lasts.
    is_due: Arc<AtomicBool>,
}

impl Profile {
    pub(super) fn start() -> Self {
        let (is_due, now) = (Arc::<AtomicBool>::default(), Instant::now());
        let flag = Arc::downgrade(&is_due);
        std::thread::spawn(move || {
            while let Some(is_due) = flag.upgrade() {
                std::thread::sleep(INTERVAL);
                is_due.store(true, Relaxed);
            }
        });
        Self {
            rows: RefCell::default(),
            began: now,
            sampled: Cell::new(now),
            is_in_machine_code: Cell::new(false),
            is_due,
        }
    }

    pub(crate) fn row(self: &Rc<Self>, title: String, position: Position) -> Rc<Row> {
        let mut rows = self.rows.borrow_mut();
        let known = rows.iter().position(|row| (row.position, &row.title) == (position, &title));
        let index = known.unwrap_or_else(|| {
            rows.push(Rc::new(Row {
                title,
                position,
                profile: Rc::downgrade(self),
                ..Row::default()
            }));
            rows.len() - 1
        });
        Rc::clone(&rows[index])
    }

    /// Runs work that is in machine code, or is not, apart from what it runs in this way itself.
    pub(crate) fn in_tier<T>(
        profile: Option<Rc<Self>>,
        is_machine_code: bool,
        work: impl FnOnce() -> T,
    ) -> T {
        let switch = |to: bool| {
            profile.as_ref().is_some_and(|it| {
                it.sample_if_due();
                it.is_in_machine_code.replace(to)
            })
        };
        let outer = switch(is_machine_code);
        let result = work();
        switch(outer);
        result
    }

    /// Gives the time since the last sample to the machine code of all that is running.
    pub(crate) fn sample_machine_code(&self) {
        let outer = self.is_in_machine_code.replace(true);
        self.sample_if_due();
        self.is_in_machine_code.set(outer);
    }

    pub(crate) fn sample_if_due(&self) {
        if self.is_due.swap(false, Relaxed) {
            self.sample();
        }
    }

    /// Gives the time since the last sample to all that is running.
    fn sample(&self) {
        let time = self.sampled.replace(Instant::now()).elapsed();
        for row in self.rows.borrow().iter().filter(|row| row.is_running.get()) {
            row.time.set(row.time.get() + time);
            row.in_machine_code
                .set(row.in_machine_code.get() + time * u32::from(self.is_in_machine_code.get()));
        }
    }

    pub(super) fn table(&self, sources: &Sources) -> String {
        let (whole, mut rows) = (self.began.elapsed().as_secs_f64(), self.rows.borrow().clone());
        rows.retain(|row| row.time.get().as_secs_f64() >= LEAST_SHARE * whole);
        rows.sort_by_key(|row| std::cmp::Reverse(row.time.get()));
        let place = |position| sources.locate(position).map(|spot| spot.to_string());
        let cells = |row: &Rc<Row>| {
            let part =
                (row.in_machine_code.get().as_secs_f64() / row.time.get().as_secs_f64()).min(1.0);
            let cause = row.obstacle.borrow().as_ref().filter(|_| part < 0.5).map(|cause| {
                format!(
                    ": {}{}",
                    cause.reason,
                    place(cause.position).map(|it| format!(" ({it})")).unwrap_or_default()
                )
            });
            let tier = if part < 0.005 { "no".to_owned() } else { format!("{:.0}%", 100.0 * part) };
            let share = format!("{:.0}%", 100.0 * row.time.get().as_secs_f64() / whole);
            [
                share,
                place(row.position).unwrap_or_default(),
                row.title.clone(),
                tier + cause.unwrap_or_default().as_str(),
            ]
        };
        let lines: Vec<[String; 4]> =
            [["time", "where", "what", "in machine code"].map(str::to_owned)]
                .into_iter()
                .chain(rows.iter().map(cells))
                .collect();
        let [at, what] = [1, 2]
            .map(|column| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0));
        let line = |[share, place, title, tier]: &[String; 4]| {
            format!("\n{share:>4}  {place:at$}  {title:what$}  {tier}")
        };
        format!(
            "profile of {whole:.3} s; a row's time includes all that it calls{}",
            lines.iter().map(line).collect::<String>()
        )
    }
}
