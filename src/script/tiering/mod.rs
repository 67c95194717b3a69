//! Moves a function or a loop from the evaluator to machine code, once it has taken long.
//!
//! The evaluator counts the work of each [`Region`], and comes to the [`Door`] when that is due. Machine code is entered
//! only where a call or a turn begins. It changes only its own copies of what it is given, and what it did takes effect
//! all at once when it leaves. If a call faults instead, nothing has happened, and the evaluator makes it. If a loop
//! does, the turns before that one are done again and kept, and the evaluator does the one turn.
//!
//! A region's `Account` and the `waste` of all regions decide whether entering pays. `attempt` makes one entry, and `watch`
//! says when to leave. `values` shows the compiler what is in containers and problems.

mod attempt;
mod values;
mod waste;
mod watch;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use rhai::{NativeCallContext, Position};

use self::attempt::{Allowance, Attempt};
use self::values::HostValues;
use self::waste::Waste;
use self::watch::Watch;
use super::evaluate::{Door, Entry, Exit, Region, RegionCode, Sequence};
use super::runtime::{Account, Fallible, Mode, OPERATION_NANOS, Session};
use crate::jit::{Effects, Memory, Procedure, Refusal, Setback};

/// The work after which a region first comes to the door, in the evaluator's operations.
const FIRST_DUE: u64 = 600_000;
/// After a setback, a region is left to the evaluator until its work has grown by this factor.
const PATIENCE: f64 = 3.0;
/// Sets the work after which a region is compiled, and has a note say what comes of each attempt. With 0, machine code
/// is entered wherever it can be, whether or not that pays. It is for tests.
const SETTING: &str = "HEURPAD_COMPILE_AFTER";

pub(super) struct Tiering {
    session: Weak<Session>,
    setting: Option<u64>,
    memory: RefCell<Memory>,
    waste: Waste,
    /// When the evaluator last left the door, and the session's operations then.
    left: Cell<(Instant, u64)>,
}

/// What is kept of a region that has come to the door.
#[derive(Default)]
struct Compiled {
    procedure: Procedure,
    account: Rc<Account>,
    /// Its rounds, its work and that of its machine code when it last left the door.
    left: [u64; 3],
    /// The evaluator's nanoseconds for one turn, when that was last measured.
    turn_nanos: Option<f64>,
    /// Whether its next turn is known to fault.
    would_fault: bool,
    /// Whether it had no code for its last entry, and could not have any yet.
    awaits_code: bool,
    /// Whether its last entry saved more than it cost.
    has_paid: bool,
    /// How many entries in a row have proved slower than the evaluator. Each such verdict lasts longer than the last.
    times_slower: i32,
    /// What its last entry spent on going in and out.
    last_passing: Duration,
}

impl Compiled {
    /// Credits the evaluator's work since the last entry, and updates the time of a turn if there were enough of them.
    fn measure(&mut self, region: &Region, slowness: f64, session: &Session) {
        let rounds = region.rounds.get() - self.left[0];
        let work = region.work(session.operations()).saturating_sub(self.left[1]);
        self.account.earn((work as f64 * slowness) as u64);
        if rounds >= 3 && work >= FIRST_DUE / 8 {
            let within = region.machine_work(session).saturating_sub(self.left[2]);
            let all = (slowness * work as f64 + within as f64) * OPERATION_NANOS;
            self.turn_nanos = Some(all / rounds as f64);
        }
    }
}

impl Tiering {
    pub(super) fn new(session: &Rc<Session>) -> Self {
        session.hooks.values.get_or_init(|| Box::new(HostValues(Rc::downgrade(session))));
        let setting = std::env::var(SETTING).ok().and_then(|text| text.parse().ok());
        let setting = if session.settings.never_compiles { Some(u64::MAX) } else { setting };
        Self {
            session: Rc::downgrade(session),
            setting,
            memory: RefCell::default(),
            waste: Waste::new(),
            left: Cell::new((Instant::now(), 0)),
        }
    }

    /// How many times longer than `OPERATION_NANOS` the evaluator's operations have lately taken, as they do on large maps.
    fn slowness(&self, session: &Session) -> f64 {
        let (then, before) = self.left.get();
        let operations = session.operations().saturating_sub(before);
        (then.elapsed().as_nanos() as f64 / operations.max(1) as f64 / OPERATION_NANOS)
            .clamp(1.0, 40.0)
    }

    fn report(&self, region: &Region, event: &str, cause: Option<&Refusal>, session: &Session) {
        if self.setting.is_some() {
            let because =
                cause.map(|cause| format!(", because {}", cause.reason)).unwrap_or_default();
            session.note_at(
                cause.map_or(Position::NONE, |it| it.position),
                &format!("{} {event}{because}", region.title()),
            );
        }
        if let Some((row, cause)) = region.row.as_ref().zip(cause) {
            row.obstacle.replace(Some(cause.clone()));
        }
    }

    fn attempt(
        &self,
        attempt: &Attempt,
        entry: Entry,
        compiled: &mut Compiled,
    ) -> Option<Fallible<Exit>> {
        let (Attempt { region, session, .. }, began) = (attempt, Instant::now());
        let Compiled { procedure, account, turn_nanos, .. } = compiled;
        // Within recursion, a loop's turns hold other turns of its own, which machine code does not count.
        let is_comparable =
            !region.is_recursive.get() || matches!(region.code, RegionCode::Function(_));
        let nanos = turn_nanos.filter(|_| is_comparable && self.setting != Some(0));
        let watch = Watch::new(
            session,
            matches!(region.code, RegionCode::Loop { .. }),
            entry.turn,
            nanos,
            compiled.last_passing,
        );
        let is_unlimited = self.setting == Some(0);
        let allowance = Allowance {
            most_parts: if is_unlimited {
                usize::MAX
            } else {
                account.affordable_parts(work_to_come(region, &entry, session))
            },
            may_compile: is_unlimited || account.work_before_compiling() == 0,
            deadline: (!is_unlimited).then(|| account.deadline()),
            poll: &|progress| watch.poll(progress),
        };
        session.profile().iter().for_each(|profile| profile.sample_if_due());
        let outcome = attempt.run(&entry, &allowance, procedure, &mut self.memory.borrow_mut());
        session
            .profile()
            .iter()
            .filter(|_| outcome.is_ok())
            .for_each(|profile| profile.sample_machine_code());
        let compiling = procedure.take_compiling_time();
        if !compiling.is_zero() {
            account.note_compiling(compiling);
        }
        let refusal = |reason| Refusal::new(reason, Position::NONE);
        let (mut exit, mut worth) = (None, 0.0);
        match outcome {
            Ok(effects @ Effects { time, turns, .. }) => {
                self.report(region, "ran as machine code", None, session);
                effects
                    .fault
                    .iter()
                    .for_each(|cause| self.report(region, "faulted", Some(cause), session));
                compiled.would_fault = effects.fault.is_some();
                worth = time.as_nanos() as f64
                    + account.note_machine_code(time, nanos.map(|nanos| nanos * turns as f64));
                exit = Some(Ok(attempt.commit(effects, entry)));
                // The regions around this one can save what passing the door costs, but little of the time beyond it.
                let (passing, work) =
                    (began.elapsed().saturating_sub(time + compiling), |time: Duration| {
                        (time.as_nanos() as f64 / OPERATION_NANOS) as u64
                    });
                session.machine_work.update(|before| before + work(time));
                session.count(work(passing));
                account.pay(passing);
                compiled.last_passing = passing;
            }
            // It has other functions or types than before, so its turns may take another time too.
            Err(Setback::NoCode) => (compiled.awaits_code, *turn_nanos) = (true, None),
            Err(Setback::Fault(cause)) => {
                self.report(region, "faulted", Some(&cause), session);
                account.pay(began.elapsed().saturating_sub(compiling));
            }
            Err(setback) => {
                let cause = if let Setback::Refused(cause) = setback {
                    cause
                } else {
                    refusal("its values are too large to copy for so little work")
                };
                self.report(region, "was refused", Some(&cause), session);
                account.pay(began.elapsed());
                account.give_up(PATIENCE);
            }
        }
        if watch.is_slower.get() {
            self.report(
                region,
                "was given up",
                Some(&refusal("its machine code is slower than the evaluator")),
                session,
            );
            compiled.times_slower += 1;
            account.give_up(PATIENCE.powi(compiled.times_slower.min(3).pow(2)));
        } else if watch.is_judged.get() {
            compiled.times_slower = 0;
        }
        compiled.has_paid = worth > began.elapsed().saturating_sub(compiling).as_nanos() as f64;
        self.waste.add(began.elapsed().as_nanos() as f64 - worth);
        session.check().map_or_else(|halt| Some(Err(halt.into())), |()| exit)
    }
}

/// A guess at the work of the turns that a `for` has left.
fn work_to_come(region: &Region, entry: &Entry, session: &Session) -> u64 {
    let turns = match entry.sequence {
        Sequence::Numbers([.., count]) => count,
        Sequence::Array(items) => items.len() as i64,
        Sequence::Other(_, len, _) => len.unwrap_or(0) as i64,
        Sequence::None => 0,
    };
    let left = (turns - entry.turn).max(0) as u64;
    // A few turns say little of the rest, as the first ones of a sieve show.
    let rounds = region.rounds.get().max(1);
    (region.work(session.operations()) / rounds)
        .saturating_mul(left.min(rounds * (rounds / 4).min(16)))
}

impl Door for Tiering {
    fn first_due(&self) -> u64 {
        self.setting.unwrap_or(FIRST_DUE)
    }

    fn enter(
        &self,
        region: &Rc<Region>,
        entry: Entry,
        context: &NativeCallContext,
    ) -> Option<Fallible<Exit>> {
        let session = &self.session.upgrade()?;
        let work = region.work(session.operations());
        if session.hooks.mode() != Mode::Script {
            region.due.set(work + self.setting.unwrap_or(FIRST_DUE).min(FIRST_DUE));
            return None;
        }
        let compiled = region.compiled.get_or_init(|| {
            let account = match &region.code {
                RegionCode::Function(definition) => session.accounts.of(definition),
                RegionCode::Loop { .. } => Rc::default(),
            };
            Rc::new(RefCell::new(Compiled { account, ..Compiled::default() }))
        });
        let compiled = &mut *compiled.downcast_ref::<RefCell<Compiled>>()?.borrow_mut();
        if std::mem::take(&mut compiled.would_fault) {
            return None;
        }
        let wait = if compiled.has_paid || self.setting == Some(0) { 0 } else { self.waste.wait() };
        if wait > 0 {
            region.due.set(work + wait.max(FIRST_DUE / 8));
            return None;
        }
        let slowness = self.slowness(session);
        compiled.measure(region, slowness, session);
        let exit = self.attempt(&Attempt { region, context, session }, entry, compiled);
        let work = region.work(session.operations());
        let for_code = std::mem::take(&mut compiled.awaits_code)
            .then(|| compiled.account.work_before_compiling());
        let wait = compiled.account.work_before_entering().max(for_code.unwrap_or(0));
        region.due.set(if self.setting == Some(0) {
            0
        } else {
            work + (wait as f64 / slowness) as u64
        });
        compiled.left = [region.rounds.get(), work, region.machine_work(session)];
        self.left.set((Instant::now(), session.operations()));
        exit
    }
}
