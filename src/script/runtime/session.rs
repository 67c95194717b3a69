//! The state that the engine's hooks and every script function share.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rhai::{Dynamic, Engine, Position};

use super::account::Accounts;
use super::allocator::{HAS_CHANGED, with_spare_blocks};
use super::catalog::Catalog;
use super::code::{Code, Imported, Namespace};
use super::console::Console;
use super::derived_tables::DerivedTables;
use super::fault::{Fallible, Halt, fail};
use super::files_read::FilesRead;
use super::hooks::{Hooks, Mode};
use super::memory::{Allowance, Budget};
use super::nesting::NestingGuard;
use super::output::Output;
use super::pattern_tables::PatternTables;
use super::profile::Profile;
use super::settings::Settings;
use super::sources::{Sources, Spot};
use crate::formats::{Parsed, files};
use crate::jit::Compiler;
use crate::search::Rng;

pub(crate) const MAX_CALL_DEPTH: usize = 10_000;

pub(crate) fn too_deep() -> String {
    format!(
        "the calls go too deep: there is room for {MAX_CALL_DEPTH} at most\n\
         a function that calls itself needs a case in which it stops"
    )
}
pub(crate) const MAX_EXPRESSION_DEPTH: usize = 500;

/// What is left of the stack when a script is stopped: enough for the operations until the next
/// look, and for the deepest value.
const STACK_RESERVE: usize = 4 << 20;

const OPERATIONS_PER_LOOK: u64 = 1 << 13;

pub(crate) struct Session {
    pub(crate) settings: Settings,
    pub(crate) console: Rc<dyn Console>,
    pub(crate) catalog: Catalog,
    pub(crate) compiler: Compiler,
    pub(crate) accounts: Accounts,
    pub(crate) hooks: Hooks,
    pub(crate) output: Output,
    profile: RefCell<Option<Rc<Profile>>>,

    pub(crate) rng: RefCell<Rng>,
    /// The seed from which `rng` last began.
    pub(crate) stream: Cell<i64>,
    pub(crate) sources: RefCell<Sources>,
    pub(crate) script_dir: RefCell<PathBuf>,
    pub(crate) imported: RefCell<Vec<Rc<Imported>>>,
    /// The variables declared outside any function, and whether each is a constant.
    pub(crate) outer_names: RefCell<HashMap<String, bool>>,
    /// The everyday words among the built-ins' names that the user has given to a variable anywhere.
    pub(crate) variable_names: RefCell<BTreeSet<String>>,
    pub(crate) code: Code,
    /// Counts the scripts and entries begun.
    pub(crate) generation: Cell<u64>,
    nesting: NestingGuard,
    pub(crate) tables: PatternTables,
    pub(crate) derived: DerivedTables,
    pub(crate) files: FilesRead,
    memory: Budget,
    started: Cell<Instant>,
    operations: Cell<u64>,
    /// The time in machine code, in the same unit.
    pub(crate) machine_work: Cell<u64>,
    /// The count of operations at which the limits are next looked at.
    next_look: Cell<u64>,
    /// When the callback that is running has outlasted its search.
    deadline: Cell<Option<Instant>>,
    /// Stays set until the script has ended, because `sort` swallows the error.
    halt: RefCell<Option<Halt>>,
    noted: RefCell<HashSet<String>>,
    native_names: OnceCell<BTreeSet<String>>,
    native_arities: OnceCell<BTreeSet<(String, usize)>>,
}

impl Session {
    pub(crate) fn new(settings: Settings, console: Rc<dyn Console>, mut catalog: Catalog) -> Self {
        catalog.types.1 = Arc::clone(&settings.alarm);
        crate::cow::check_layout();
        super::map_keys::check_layout();
        let memory = Budget::new(settings.max_memory);
        Self {
            stream: Cell::new(settings.seed as i64),
            rng: RefCell::new(Rng::seed_from_u64(settings.seed)),
            derived: DerivedTables::new(memory.limit),
            nesting: NestingGuard::new(memory.stack),
            memory,
            settings,
            console,
            catalog,
            sources: RefCell::default(),
            script_dir: RefCell::new(PathBuf::from(".")),
            imported: RefCell::default(),
            outer_names: RefCell::default(),
            variable_names: RefCell::default(),
            code: Code::default(),
            generation: Cell::new(0),
            tables: PatternTables::default(),
            files: FilesRead::default(),
            started: Cell::new(Instant::now()),
            machine_work: Cell::new(0),
            operations: Cell::new(0),
            next_look: Cell::new(0),
            deadline: Cell::new(None),
            compiler: Compiler::default(),
            hooks: Hooks::default(),
            output: Output::default(),
            profile: RefCell::default(),
            accounts: Accounts::default(),
            halt: RefCell::default(),
            noted: RefCell::default(),
            native_names: OnceCell::new(),
            native_arities: OnceCell::new(),
        }
    }

    /// Runs one script or entry, on a stack with room for deep recursion.
    pub(crate) fn supervise<T>(&self, work: impl FnOnce() -> T) -> T {
        self.generation.set(self.generation.get() + 1);
        self.started.set(Instant::now());
        let limit = self.settings.max_seconds.and_then(|s| Duration::try_from_secs_f64(s).ok());
        self.settings.alarm.set(limit.and_then(|limit| self.started.get().checked_add(limit)));
        self.noted.borrow_mut().clear();
        self.memory.begin();
        self.output.reset();
        let result = self.on_large_stack(|| with_spare_blocks(work));
        self.code.forget_arrays();
        self.settings.alarm.reset();
        result
    }

    /// Lets go of the constants and the imported files.
    pub(crate) fn forget_values(&self) {
        self.code.main.forget_values();
        self.imported.take();
    }

    pub(crate) fn on_large_stack<T>(&self, work: impl FnOnce() -> T) -> T {
        stacker::grow(self.memory.stack, work)
    }

    /// Why the script has ended, if it was stopped. Its last operation may have been the one that
    /// went over the time limit.
    pub(crate) fn take_halt(&self) -> Option<Halt> {
        let _ = self.check();
        self.halt.take()
    }

    /// Lets the script go on if it was the memory limit that had stopped it, and says whether it was.
    pub(crate) fn recover_from_memory_limit(&self) -> bool {
        self.halt.borrow_mut().take_if(|halt| matches!(halt, Halt::Memory(_))).is_some()
    }

    /// The same, for calls that had gone too deep.
    pub(crate) fn recover_from_recursion(&self) -> bool {
        self.halt.borrow_mut().take_if(|halt| matches!(halt, Halt::Recursion)).is_some()
    }

    /// Ends the script, unless something else already has.
    pub(crate) fn halt(&self, halt: Halt) -> Halt {
        self.next_look.set(0);
        self.halt.borrow_mut().get_or_insert(halt).clone()
    }

    /// For Rust code that may run long, to call now and then.
    pub(crate) fn check(&self) -> Result<(), Halt> {
        self.check_flags()?;
        if self.deadline.get().is_some_and(|deadline| Instant::now() > deadline) {
            // It is not kept as the script's halt: the search that set the deadline catches it.
            return Err(Halt::Interrupted);
        }
        match self.settings.max_seconds {
            Some(limit) if self.started.get().elapsed().as_secs_f64() > limit => {
                Err(self.halt(Halt::Seconds(limit)))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn check_flags(&self) -> Result<(), Halt> {
        if self.settings.alarm.is_interrupted() {
            return Err(self.halt(Halt::Interrupted));
        }
        self.halt.borrow().clone().map_or(Ok(()), Err)
    }

    /// Runs script code that is stopped, with an error that it cannot catch, at the deadline.
    pub(crate) fn until<T>(&self, deadline: Option<Instant>, work: impl FnOnce() -> T) -> T {
        let outer = self.deadline.get();
        self.deadline.set(outer.into_iter().chain(deadline).min());
        let result = work();
        self.deadline.set(outer);
        result
    }

    /// About how many nodes of the syntax tree have been evaluated.
    #[inline]
    pub(crate) fn operations(&self) -> u64 {
        self.operations.get()
    }

    /// Adds work, without a look at the limits.
    pub(crate) fn count(&self, operations: u64) {
        self.operations.set(self.operations.get() + operations);
    }

    pub(crate) fn profile(&self) -> Option<Rc<Profile>> {
        self.profile.borrow().clone()
    }

    pub(crate) fn start_profile(&self) {
        self.profile.replace(Some(Rc::new(Profile::start())));
    }

    pub(crate) fn end_profile(&self) -> Option<String> {
        Some(self.profile.take()?.table(&self.sources.borrow()))
    }

    /// Runs work that is no part of the script, so that its operations are not counted.
    pub(crate) fn without_counting<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.operations.get();
        let result = work();
        self.operations.set(before);
        result
    }

    /// Counts some of the evaluator's work, and ends the script on Ctrl-C or at a limit.
    #[inline(always)]
    pub(crate) fn spend(&self, operations: u64) -> Fallible<()> {
        let now = self.operations.get() + operations;
        self.operations.set(now);
        if now >= self.next_look.get() || HAS_CHANGED.load(Relaxed) {
            return self.look();
        }
        Ok(())
    }

    /// For after a built-in, which the alarm may have cut short.
    #[inline]
    pub(crate) fn check_alarm(&self) -> Fallible<()> {
        if self.settings.alarm.has_rung() { self.look() } else { Ok(()) }
    }

    #[cold]
    fn look(&self) -> Fallible<()> {
        HAS_CHANGED.store(false, Relaxed);
        if self.memory.is_spent() {
            return Err(self.halt(Halt::Memory(self.memory.limit)).into());
        }
        self.check()?;
        self.next_look.set(self.operations.get() + OPERATIONS_PER_LOOK);
        Ok(())
    }

    /// Ends the script if a value that it builds of others has become too deep.
    #[inline(always)]
    pub(crate) fn watch_nesting(&self, value: &Dynamic) -> Fallible<()> {
        self.nesting.watch(value).map_err(|halt| self.halt(halt).into())
    }

    /// The names of an imported file, or of the main script.
    pub(crate) fn with_names<T>(
        &self,
        file: Option<usize>,
        read: impl FnOnce(&Namespace) -> T,
    ) -> T {
        match file.map(|file| Rc::clone(&self.imported.borrow()[file])) {
            Some(file) => read(&file.names),
            None => read(&self.code.main),
        }
    }

    /// The bytes of stack that a script may still use.
    pub(crate) fn free_stack(&self) -> usize {
        stacker::remaining_stack().unwrap_or(0).saturating_sub(STACK_RESERVE)
    }

    pub(crate) fn check_stack(&self) -> Result<(), Halt> {
        match stacker::remaining_stack() {
            Some(left) if left < STACK_RESERVE => Err(self.halt(Halt::Recursion)),
            _ => Ok(()),
        }
    }

    /// The most threads that anything may use.
    pub(crate) fn threads(&self) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        self.settings.threads.unwrap_or(*CORES).min(self.memory.max_threads())
    }

    pub(crate) fn memory_limit(&self) -> usize {
        self.memory.limit
    }

    pub(crate) fn has_room(&self, bytes: usize) -> bool {
        self.memory.has_room(bytes)
    }

    /// The test of `has_room`, for other threads.
    pub(crate) fn allowance(&self) -> Allowance {
        self.memory.allowance()
    }

    /// Ends the script unless `count` things of `size` bytes each fit within the memory limit.
    pub(crate) fn reserve(&self, count: usize, size: usize) -> Fallible<()> {
        if self.has_room(count.saturating_mul(size)) {
            return Ok(());
        }
        Err(self.halt(Halt::Memory(self.memory.limit)).into())
    }

    /// Collects items whose size is not known beforehand, and ends the script if they fill the memory.
    pub(crate) fn collect<T, C: FromIterator<T>>(
        &self,
        items: impl Iterator<Item = T>,
    ) -> Fallible<C> {
        let mut is_cut = false;
        let collected = items
            .take_while(|_| {
                is_cut = !self.has_room(0);
                !is_cut
            })
            .collect();
        if is_cut { Err(self.halt(Halt::Memory(self.memory.limit)).into()) } else { Ok(collected) }
    }

    /// To be called after a search, whose large blocks say nothing of what the script will need.
    pub(crate) fn settle_memory(&self) {
        self.memory.settle();
    }

    /// Parsing a file can take many times its size, so it must leave room for that.
    pub(crate) fn max_file_bytes(&self) -> usize {
        self.memory.limit / 32
    }

    /// To be called before a script's file is written.
    pub(crate) fn prepare_to_write(&self, path: &Path) -> Fallible<()> {
        self.files.writing(path);
        match self.settings.is_rerun {
            true => fail(format!(
                "{} may not be written by a script that `rerun` began",
                path.display()
            )),
            false => Ok(()),
        }
    }

    pub(crate) fn read(&self, path: &Path) -> Parsed<String> {
        files::read(path, self.max_file_bytes())
    }

    pub(crate) fn print(&self, text: &str) {
        // The alarm may have cut the text short.
        if self.settings.alarm.has_rung()
            || !self.output.admits(text, self.hooks.mode() == Mode::Tentative)
        {
            return;
        }
        match self.console.print(text) {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                drop(self.halt(Halt::OutputClosed))
            }
            Err(error) => drop(self.halt(Halt::OutputFailed(error.to_string()))),
        }
    }

    /// Says a thing once in a script, however often it comes up.
    pub(crate) fn note(&self, text: String) {
        if !self.noted.borrow().contains(&text) {
            self.console.note(&text);
            self.noted.borrow_mut().insert(text);
        }
    }

    pub(crate) fn note_at(&self, position: Position, text: &str) {
        self.note(self.locate(position).map_or(text.to_owned(), |spot| format!("{spot}: {text}")));
    }

    pub(crate) fn locate(&self, position: Position) -> Option<Spot> {
        self.sources.borrow().locate(position)
    }

    /// Every built-in function's name, Rhai's included. The list is slow to make, so it waits
    /// until it is needed.
    pub(crate) fn native_names(&self, engine: &Engine) -> &BTreeSet<String> {
        self.native_names
            .get_or_init(|| self.native_arities(engine).iter().map(|it| it.0.clone()).collect())
    }

    /// Whether a built-in function of this name takes so many arguments.
    pub(crate) fn has_native(&self, engine: &Engine, name: &str, arity: usize) -> bool {
        self.native_arities(engine).contains(&(name.to_owned(), arity))
    }

    fn native_arities(&self, engine: &Engine) -> &BTreeSet<(String, usize)> {
        self.native_arities.get_or_init(|| {
            let form = |function: rhai::FuncInfo| {
                Some((function.metadata.name.to_string(), function.metadata.num_params))
            };
            let forms = engine.collect_fn_metadata(None, form, true).into_iter();
            forms.filter(|(name, _)| rhai::is_valid_identifier(name)).collect()
        })
    }
}
