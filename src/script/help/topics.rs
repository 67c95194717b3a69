//! Help at the prompt.

use std::fmt::Write;

use rhai::{Engine, FuncInfo};

use crate::script::interface::option::{self, Declaration};
use crate::script::language::{CONSTANTS, Definitions, is_closure_name};
use crate::script::runtime::{
    Catalog, Description, Fallible, Session, did_you_mean, fail, plain_type_name,
};

const TOUR: &str = r#"Type these, one at a time, to solve a puzzle:

    let p = puzzle("7 2 4 / 5 x 6 / 8 3 1")
    let run = astar(p, manhattan)
    print(report(run))

Then write a heuristic of your own, and see how it does:

    fn wrong_rows(b, goal) {
        let n = 0;
        for tile in 1..b.len {
            if b.row_of(tile) != goal.row_of(tile) { n += 1; }
        }
        n
    }
    astar(p, wrong_rows)

astar?      help on any name       functions?   list them all
"#;

const PROMPT_KEYS: &str = "\
Tab         complete a name        Ctrl-C       stop; variables are kept
ans         the last value         Ctrl-R       search the history
:vars  :load FILE  :save FILE  :time CODE  :reset  :quit";

const NOTEBOOK_KEYS: &str = "\
Tab         complete a name        Shift-Tab    help on the name at the cursor
ans         the last value         Shift-Enter  run the cell
The interrupt button stops a cell, and variables are kept.
:vars  :load FILE  :save FILE  :time CODE  :reset";

pub(crate) fn tour(is_in_notebook: bool) -> String {
    [TOUR, if is_in_notebook { NOTEBOOK_KEYS } else { PROMPT_KEYS }].concat()
}

/// A doc comment's prose, on one line, and its example.
pub(crate) fn split_doc(doc: &str) -> (String, String) {
    let indent = usize::from(doc.starts_with(' '));
    let mut parts = doc.split("```");
    let prose = parts.next().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    let lines = parts.next().unwrap_or_default().trim_end().lines().skip(1);
    (prose, lines.map(|line| line.get(indent..).unwrap_or("").to_owned() + "\n").collect())
}

/// Text in lines of at most 78 columns; each line after the first is indented by `hang`.
fn wrap(text: &str, hang: usize) -> String {
    let mut lines = vec![String::new()];
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() <= 78 => line.extend([word, " "]),
            _ => lines.push(format!("{:hang$}{word} ", "")),
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned() + "\n").collect()
}

fn explain(doc: &str, details: &str) -> String {
    let (prose, example) = split_doc(doc);
    let example: String = example.lines().map(|line| format!("    {line}\n")).collect();
    format!("{}{details}\nExample:\n{example}", wrap(&prose, 0))
}

fn option_line(key: &str) -> String {
    let line = |Declaration { name, default, meaning }: &Declaration| {
        wrap(&format!("  {name:<12} {meaning} (default: {default})"), 15)
    };
    option::all().filter(|option| option.name == key).map(line).collect()
}

fn about_function(function: &Description) -> String {
    let options: String = function.options.iter().map(|key| option_line(key)).collect();
    let heading = if options.is_empty() { "" } else { "\nOptions:\n" };
    format!("{function}\n\n{}", explain(function.doc, &format!("{heading}{options}")))
}

/// The help on everything with this name: functions, a type, an option, a constant or a property.
pub(crate) fn about(name: &str, engine: &Engine, session: &Session) -> Fallible<String> {
    let catalog = &session.catalog;
    let mut parts: Vec<String> = catalog.overloads(name).map(about_function).collect();
    parts.extend(catalog.types.named(name).map(|_| about_type(name, engine, session)));
    parts.extend((name == "functions").then(|| index(catalog)));
    parts.extend(
        CONSTANTS
            .iter()
            .filter(|c| c.0 == name)
            .map(|(name, doc)| wrap(&format!("{name}: {doc}"), 2)),
    );
    if parts.is_empty() {
        let takers: Vec<&str> = catalog
            .functions
            .iter()
            .filter(|f| f.options.contains(&name))
            .map(|f| f.name)
            .collect();
        parts.extend((!takers.is_empty()).then(|| {
            wrap(&format!("An option of {}:", takers.join(", ")), 0) + option_line(name).as_str()
        }));
        for info in &catalog.types.0 {
            let own = info.properties.iter().filter(|property| property.0 == name);
            parts.extend(own.map(|(_, doc)| wrap(&format!("{}.{name}: {doc}", info.name), 2)));
        }
    }
    if !catalog.owns(name) && catalog.types.named(name).is_none_or(|_| catalog.has(name)) {
        parts.extend(about_standard(name, engine));
    }
    if parts.is_empty() {
        let known = session
            .native_names(engine)
            .iter()
            .map(String::as_str)
            .chain(option::all().map(|option| option.name));
        return fail(format!(
            "there is no help on `{name}`{}\n`help(\"functions\")` lists the functions",
            did_you_mean(name, known)
        ));
    }
    Ok(parts.join("\n"))
}

/// Rhai's own functions whose first parameter is of a type.
pub(crate) fn standard_methods(name: &str, engine: &Engine) -> Vec<String> {
    let takes_it = |function: FuncInfo| {
        let (first, own) =
            (function.metadata.params_info.first()?, function.metadata.name.to_string());
        (parameter_type(first) == name && rhai::is_valid_identifier(&own)).then_some(own)
    };
    engine.collect_fn_metadata(None, takes_it, true)
}

pub(crate) fn about_type(name: &str, engine: &Engine, session: &Session) -> String {
    let ours = session
        .catalog
        .functions
        .iter()
        .filter(|f| f.parameters.first().is_some_and(|p| p.kind == name));
    let mut methods: Vec<String> = ours.map(|function| function.name.to_owned()).collect();
    let info = session.catalog.types.named(name);
    if info.is_none() {
        methods.extend(standard_methods(name, engine));
    }
    methods.sort();
    methods.dedup();
    let methods = if methods.is_empty() {
        String::new()
    } else {
        format!("\n{}", wrap(&format!("Functions: {}", methods.join(", ")), 2))
    };
    let Some(info) = info else { return format!("A value of type {name}.\n{methods}") };
    let properties: String = info
        .properties
        .iter()
        .map(|(name, doc)| wrap(&format!("  .{name:<11} {doc}"), 15))
        .collect();
    format!("The type {name}\n\n{}", explain(info.doc, &format!("\n{properties}{methods}")))
}

/// The help on a user's own function: its parameters and its doc comment.
pub(crate) fn about_users(found: &Definitions) -> String {
    let mut text = String::new();
    for function in &found.overloads {
        let own: Vec<&str> =
            function.params.iter().skip(found.bound.len()).map(|p| p.as_str()).collect();
        let _ = match is_closure_name(&function.name) {
            true => writeln!(text, "|{}| ...", own.join(", ")),
            false => writeln!(text, "fn {}({})", function.name, own.join(", ")),
        };
        text.extend(comment_lines(&function.comments).map(|line| format!("{line}\n")));
    }
    text
}

fn comment_lines(comments: &[impl AsRef<str>]) -> impl Iterator<Item = &str> {
    let lines = comments.iter().flat_map(|comment| comment.as_ref().lines());
    lines.map(|line| line.trim_start_matches(['/', '*', ' ']).trim_end_matches("*/"))
}

fn index(catalog: &Catalog) -> String {
    let line = |topic: &[Description]| {
        let mut names: Vec<&str> = topic.iter().map(|function| function.name).collect();
        names.dedup();
        wrap(&format!("{:<15} {}", topic[0].topic, names.join(" ")), 16)
    };
    catalog.functions.chunk_by(|a, b| a.topic == b.topic).map(line).collect()
}

fn parameter_type(info: &str) -> &str {
    plain_type_name(info.split_once(": ").map_or("?", |(_, kind)| kind))
}

/// The forms of one of Rhai's own functions, on the types that scripts commonly hold.
pub(crate) fn standard_signatures(name: &str, engine: &Engine) -> Vec<String> {
    const COMMON: [&str; 11] = [
        "int",
        "float",
        "bool",
        "char",
        "string",
        "array",
        "map",
        "function",
        "range",
        "any",
        "timestamp",
    ];
    let signature = |function: FuncInfo| {
        let info = &function.metadata.params_info;
        // Ours have no return type here, and the catalog describes them.
        let is_ours = info.is_empty()
            && function.metadata.return_type.is_empty()
            && function.metadata.comments.is_empty();
        (function.metadata.name == name && info.len() == function.metadata.num_params && !is_ours)
            .then_some(())?;
        let kinds: Vec<&str> = info.iter().map(|parameter| parameter_type(parameter)).collect();
        kinds
            .iter()
            .all(|kind| COMMON.contains(kind))
            .then(|| format!("{name}({})", kinds.join(", ")))
    };
    let mut all = engine.collect_fn_metadata(None, signature, true);
    all.sort();
    all.dedup();
    all
}

fn about_standard(name: &str, engine: &Engine) -> Option<String> {
    let summary = |function: FuncInfo| {
        (function.metadata.name == name).then_some(())?;
        let first: Vec<&str> = comment_lines(&function.metadata.comments)
            .take_while(|line| !line.is_empty())
            .collect();
        Some(first.join(" ")).filter(|text| !text.is_empty() && !text.contains("BLOB"))
    };
    let mut summaries = engine.collect_fn_metadata(None, summary, true);
    summaries.sort();
    summaries.dedup();
    let signatures = standard_signatures(name, engine);
    let summaries: String = summaries.iter().take(4).map(|summary| wrap(summary, 0)).collect();
    (!signatures.is_empty())
        .then(|| format!("{}\n\nOne of Rhai's own functions.\n{summaries}", signatures.join("\n")))
}
