//! Runs scripts, and keeps what they define.

use std::io::Read;
use std::path::Path;
use std::rc::Rc;

use rhai::{
    AST, Dynamic, Engine, EvalAltResult, GlobalRuntimeState, Map, NativeCallContext, Position,
};

use super::bindings::{attach_markup, printed};
use super::complete::Vocabulary;
use super::containers::{free_cycles, share_in};
use super::diagnostics::{Error, Known, diagnose};
use super::engine;
use super::evaluate::Globals;
use super::interface::Call;
use super::language::{compile, is_incomplete};
use super::runtime::{Console, Fallible, Recorder, Session, Settings, Source, check_nesting};
use super::transcript::Transcript;
use crate::formats::files;

/// A script engine with every heurpad function in it.
///
/// Variables, functions, constants and imports last from one [`run`](Self::run) to the next, as
/// they do at the prompt. The random generator starts from the seed 0.
///
/// ```
/// let mut workbench = heurpad::Workbench::new();
/// workbench.run(r#"let p = puzzle("x13425786"); print(bfs(p).moves);"#)?;
/// assert_eq!(workbench.take_output(), "[\"right\", \"down\", \"right\", \"down\"]\n");
/// assert_eq!(workbench.run("p.start.blank")?, "0");
/// # Ok::<(), heurpad::Error>(())
/// ```
pub struct Workbench {
    engine: Engine,
    session: Rc<Session>,
    recorder: Rc<Recorder>,
    globals: Globals,
    /// What Rhai needs for any call.
    state: GlobalRuntimeState,
    transcript: Transcript,
}

/// How much of a long value the prompt shows.
const SHOWN_BYTES: usize = 1500;

impl Workbench {
    /// A workbench that keeps what scripts print, for [`take_output`](Self::take_output).
    #[must_use]
    pub fn new() -> Self {
        let recorder = Rc::new(Recorder::default());
        let mut workbench = Self::with_console(Settings::default(), recorder.clone());
        workbench.recorder = recorder;
        workbench
    }

    /// Runs code, and gives its value as `print` would show it; nothing for `()`.
    ///
    /// # Errors
    ///
    /// If the code does not parse, or stops with an error. What it had defined until then is kept.
    pub fn run(&mut self, code: &str) -> Result<String, Error> {
        self.run_named("<script>", code).map(Option::unwrap_or_default)
    }

    /// What scripts have printed since the last call.
    pub fn take_output(&mut self) -> String {
        self.recorder.output.take()
    }

    /// The notes that the program would have written to standard error since the last call.
    pub fn take_notes(&mut self) -> Vec<String> {
        self.recorder.notes.take()
    }

    pub(crate) fn with_console(settings: Settings, console: Rc<dyn Console>) -> Self {
        let (engine, session) = engine::build(settings, console);
        Self {
            state: engine.new_global_runtime_state(),
            engine,
            session,
            recorder: Rc::default(),
            globals: Globals::default(),
            transcript: Transcript::default(),
        }
    }

    pub(crate) fn run_named(&mut self, name: &str, code: &str) -> Result<Option<String>, Error> {
        self.execute(Source::typed(name, code), Purpose::Script)
    }

    pub(crate) fn run_stream(&mut self, name: &str, stream: impl Read) -> Result<(), Error> {
        let code = files::read_from(stream, 0, self.session.max_file_bytes());
        let code = code.map_err(|error| Error::bare(error.in_file(Path::new(name))))?;
        self.execute(Source::typed(name, &code), Purpose::File).map(drop)
    }

    pub(crate) fn run_file(&mut self, path: &Path) -> Result<(), Error> {
        let source = Source::file(path, self.session.read(path).map_err(Error::bare)?);
        self.session.script_dir.replace(source.folder.clone());
        self.execute(source, Purpose::File).map(drop)
    }

    /// Gives a script's notes or its syntax error, and runs none of it.
    pub(crate) fn check_file(&self, path: &Path) -> Result<(), Error> {
        let Self { engine, session, globals, .. } = self;
        let source = &Rc::new(Source::file(path, session.read(path).map_err(Error::bare)?));
        session.on_large_stack(|| {
            compile(engine, session, source, &session.code.main).map(drop).map_err(|fault| {
                diagnose(Some(&fault), None, &Known { engine, session, globals, source })
            })
        })
    }

    /// Runs an entry at the prompt: its value becomes `ans`, and a long one is shown in part.
    pub(crate) fn run_entry(&mut self, name: &str, code: &str) -> Result<Option<String>, Error> {
        self.execute(Source { is_entry: true, ..Source::typed(name, code) }, Purpose::Entry)
    }

    /// Prints help on a name, or the tour.
    pub(crate) fn help(&mut self, name: &str) -> Result<(), Error> {
        let is_users = self.globals.get(name).is_some_and(|value| !value.is_string())
            || self.session.code.main.defines(name);
        let code = if is_users || name.is_empty() {
            format!("help({name})")
        } else {
            format!("help({name:?})")
        };
        self.execute(Source::typed("<help>", &code), Purpose::Aside).map(drop)
    }

    pub(crate) fn start_profile(&self) {
        self.session.start_profile();
    }

    /// Where the time has gone since the profile was started, if one was.
    pub(crate) fn end_profile(&self) -> Option<String> {
        self.session.end_profile().map(crate::report::visible)
    }

    pub(crate) fn is_incomplete(&self, code: &str) -> bool {
        self.session.on_large_stack(|| is_incomplete(&self.engine, code))
    }

    pub(crate) fn save_transcript(&self, path: &Path) -> Result<(), Error> {
        files::write(path, self.transcript.script().as_bytes()).map_err(Error::bare)
    }

    /// The name, type and short text of each variable and function.
    pub(crate) fn definitions(&self) -> Vec<[String; 3]> {
        let types = &self.session.catalog.types;
        let variable = |(name, value): (&str, Dynamic)| {
            [name.to_owned(), types.name_of(&value).to_owned(), types.brief(&value, 50)]
        };
        let mut all: Vec<[String; 3]> = self.globals.iter().map(variable).collect();
        let function = |(name, parameters): (String, Vec<String>)| {
            [name, "fn".to_owned(), format!("({})", parameters.join(", "))]
        };
        all.extend(self.vocabulary().functions.into_iter().map(function));
        all.sort();
        all
    }

    pub(crate) fn vocabulary(&self) -> Vocabulary<'_> {
        let keys = |map: &Map| map.keys().take(1000).map(ToString::to_string).collect();
        let variable = |(name, value): (&str, Dynamic)| {
            let value = share_in(&value).map_or_else(|| value.clone(), |share| share.value());
            let keys = value.read_lock::<Map>().map(|map| keys(&map)).unwrap_or_default();
            (name.to_owned(), self.session.catalog.types.name_of(&value), keys)
        };
        let named = self.session.code.main.named_functions().into_iter();
        Vocabulary {
            session: &self.session,
            engine: &self.engine,
            variables: self.globals.iter().map(variable).collect(),
            functions: named
                .map(|info| {
                    (info.name.to_string(), info.params.iter().map(ToString::to_string).collect())
                })
                .collect(),
        }
    }

    fn execute(&mut self, source: Source, purpose: Purpose) -> Result<Option<String>, Error> {
        let (source, session) = (Rc::new(source), Rc::clone(&self.session));
        session.supervise(|| {
            let ast = compile(&self.engine, &session, &source, &session.code.main);
            let (compiled, defines) = (ast.is_ok(), ast.as_ref().is_ok_and(AST::has_functions));
            let result = ast
                .and_then(|ast| self.evaluate(&ast))
                .and_then(|value| self.present(value, purpose));
            let halt = session.take_halt();
            if compiled && matches!(purpose, Purpose::Entry | Purpose::File) {
                let spot = |fault: &EvalAltResult| {
                    session.locate(fault.position()).filter(|spot| spot.source == source)
                };
                let failed_at =
                    result.as_ref().err().map(|fault| spot(fault).map_or(0, |spot| spot.offset));
                self.transcript.record(&source.text, matches!(result, Ok(Some(_))), failed_at);
            }
            let outcome = match (result, halt) {
                (Ok(text), None) => Ok(text),
                (result, halt) => {
                    let Self { engine, globals, .. } = &*self;
                    let known = Known { engine, session: &session, globals, source: &source };
                    Err(diagnose(result.err().as_deref(), halt, &known))
                }
            };
            if !defines && session.profile().is_none() {
                session.sources.borrow_mut().release(&source);
            }
            outcome
        })
    }

    fn evaluate(&mut self, ast: &AST) -> Fallible<Dynamic> {
        for new in ast.iter_fn_def() {
            let mut older = self.session.code.main.overloads(&new.name).into_iter();
            let is_kept = |arity: usize| ast.shared_lib().get_script_fn(&new.name, arity).is_none();
            if let Some(old) = older.find(|old| is_kept(old.params.len())) {
                self.session.note(format!("`{new}` does not replace `{old}`, which a search may still use; :reset forgets both"));
            }
        }
        let context = NativeCallContext::new_with_all_fields(
            &self.engine,
            "",
            None,
            &self.state,
            Position::NONE,
        );
        self.globals.run(ast, &context)
    }

    fn present(&mut self, value: Dynamic, purpose: Purpose) -> Fallible<Option<String>> {
        let types = &self.session.catalog.types;
        if value.is_unit() || purpose == Purpose::File {
            return Ok(None);
        }
        check_nesting(&value).map_err(|halt| self.session.halt(halt))?;
        let (kept, value) = (
            value.clone(),
            share_in(&value).map_or_else(|| value.clone(), |share| share.value()).flatten(),
        );
        let context = NativeCallContext::new_with_all_fields(
            &self.engine,
            "print",
            None,
            &self.state,
            Position::NONE,
        );
        let call = &Call::new("print", &context, &self.session);
        if purpose != Purpose::Entry {
            return printed(&kept, call).map(Some);
        }
        let is_collection = value.is_array() || value.is_map();
        let mut text =
            if is_collection { types.brief(&kept, SHOWN_BYTES) } else { printed(&value, call)? };
        // Boards, results and the like are easier to read one to a line.
        if let Ok(items) = value.as_array_ref()
            && (80..SHOWN_BYTES).contains(&text.len())
            && items.iter().all(|item| types.of(item).is_some())
        {
            let lines: String =
                items.iter().map(|item| format!("    {},\n", types.mention(item))).collect();
            text = format!("[\n{lines}]");
        }
        if self.session.console.shows_markup() {
            attach_markup(&value, call)?;
        }
        self.globals.declare(&"ans".into(), kept, false);
        Ok(Some(text))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// Its value is wanted whole.
    Script,
    /// Its value is not wanted.
    File,
    Entry,
    /// It is no part of the user's work.
    Aside,
}

impl Default for Workbench {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for Workbench {
    fn drop(&mut self) {
        // A long chain of values is freed by recursion.
        let Self { session, globals, .. } = self;
        session.on_large_stack(|| {
            drop(std::mem::take(globals));
            session.forget_values();
            free_cycles();
        });
    }
}

impl std::fmt::Debug for Workbench {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Workbench").finish_non_exhaustive()
    }
}
