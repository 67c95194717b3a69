//! The entries that succeeded, as a script that runs.

use super::language::{Statement, statements, tokens};

struct Entry {
    code: String,
    /// Whether its last statement gave a value to show.
    has_value: bool,
    /// Where it failed. The statements before that ran, and its functions were defined.
    failed_at: Option<usize>,
}

#[derive(Default)]
pub(super) struct Transcript(Vec<Entry>);

impl Transcript {
    pub(super) fn record(&mut self, code: &str, has_value: bool, failed_at: Option<usize>) {
        self.0.push(Entry { code: code.to_owned(), has_value, failed_at });
    }

    /// Values that were shown are printed. A file may define a function only once, so only the
    /// last definition of each is kept.
    pub(super) fn script(&self) -> String {
        let entries: Vec<(&Entry, Vec<Statement>)> =
            self.0.iter().map(|e| (e, statements(&e.code))).collect();
        let mentions_ans = |code: &str| {
            tokens(code)
                .any(|t| t.text == "ans" || (t.text.starts_with('`') && t.text.contains("ans")))
        };
        let keeps_ans = self.0.iter().any(|entry| mentions_ans(&entry.code));
        let mut script = String::new();
        for (i, (entry, own)) in entries.iter().enumerate() {
            let later = || entries[i + 1..].iter().flat_map(|(_, later)| later);
            let last = own.iter().rposition(|statement| statement.defines.is_none());
            let mut done = 0;
            for (k, statement) in own.iter().enumerate() {
                let text = &entry.code[statement.span.clone()];
                let comments =
                    entry.code[done..statement.span.start].trim_start_matches([';', ' ']).trim();
                done = statement.span.end;
                let is_kept = match statement.defines {
                    Some(function) => later().all(|other| other.defines != Some(function)),
                    None => entry.failed_at.is_none_or(|at| statement.span.end <= at),
                };
                if !is_kept {
                    continue;
                }
                script.extend((!comments.is_empty()).then(|| format!("{comments}\n")));
                script += &match (entry.has_value && last == Some(k), keeps_ans) {
                    (true, true) => format!("let ans = {text};\nprint(ans);\n"),
                    (true, false) => format!("print({text});\n"),
                    _ if statement.is_block => format!("{text}\n"),
                    _ => format!("{text};\n"),
                };
            }
        }
        script
    }
}
