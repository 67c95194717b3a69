use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use heurpad::Workbench;
use tempfile::TempDir;

/// The value of some code, as it prints.
#[track_caller]
pub(crate) fn eval(code: &str) -> String {
    Workbench::new().run(code).unwrap()
}

/// Asserts that some code fails with a message that has `expected` in it, outside the quoted source.
#[track_caller]
pub(crate) fn fails(code: &str, expected: &str) {
    let message = Workbench::new().run(code).unwrap_err().to_string();
    let is_source = |line: &str| {
        line.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').starts_with('|')
    };
    assert!(message.lines().any(|line| !is_source(line) && line.contains(expected)), "{message}");
}

/// Runs code in which `@` stands for the path of a file with this text. Gives the value and the notes.
#[track_caller]
pub(crate) fn eval_on(text: impl AsRef<[u8]>, code: &str) -> (String, String) {
    let (folder, mut workbench) = (Folder::new(), Workbench::new());
    match workbench.run(&code.replace('@', &folder.write("in.txt", &text))) {
        Ok(value) => (value, workbench.take_notes().join("\n")),
        Err(error) => panic!("{}\n{error}", String::from_utf8_lossy(text.as_ref())),
    }
}

/// Asserts the value of such code, and that its notes have `note` in them, or are none if it is empty.
#[track_caller]
pub(crate) fn gives(text: &str, code: &str, value: &str, note: &str) {
    let (found, notes) = eval_on(text, code);
    assert_eq!(found, value, "{text}");
    assert!(notes.contains(note) && notes.is_empty() == note.is_empty(), "{text}\n{notes}");
}

/// As `fails`, for such code.
#[track_caller]
pub(crate) fn fails_on(text: &str, code: &str, expected: &str) {
    let folder = Folder::new();
    fails(&code.replace('@', &folder.write("in.txt", text)), expected);
}

pub(crate) fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files of one of the repository's folders that have an extension, in order.
pub(crate) fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let all = std::fs::read_dir(in_repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        all.filter(|path| path.extension().is_some_and(|e| e == extension)).collect();
    files.sort();
    assert!(!files.is_empty());
    files
}

pub(crate) struct Ran {
    pub(crate) status: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

/// An empty working directory, which is also the program's home.
pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and gives its path as a string in Rhai.
    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        format!("{:?}", self.path(name))
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn process(&self, program: &str) -> std::process::Command {
        let mut command = std::process::Command::new(program);
        command
            .current_dir(self.0.path())
            .env("HEURPAD_HOME", self.path("home"))
            .env_remove("NO_COLOR");
        command
    }

    pub(crate) fn run_with_input(&self, args: &[&str], input: &str) -> Ran {
        let mut command = self.process(PROGRAM);
        command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            // The program may print before it has read everything, or end without reading.
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            child.wait_with_output().unwrap().into()
        })
    }

    pub(crate) fn run(&self, args: &[&str]) -> Ran {
        self.run_with_input(args, "")
    }
}

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_heurpad");
