//! The reference page and the definitions for editors, and the checks that keep them current.
//!
//! `UPDATE_DOCS=1 cargo test --test suite docs` writes them anew. The examples are run from the
//! page, by the test that runs those of every page.
//!
//! The suite calls these checks, which are no part of the library's interface. As unit tests they
//! would reach every script function, and so have the whole library compiled a second time.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use crate::script::help::split_doc;
use crate::script::interface::option;
use crate::script::language::CONSTANTS;
use crate::script::runtime::{Catalog, Description, Parameter};

fn catalog() -> Catalog {
    crate::script::bindings::registry().take_catalog()
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|")
}

fn reference(catalog: &Catalog) -> String {
    let mut page = String::from(
        "# Reference\n\n<!-- Made from the doc comments in src/script: UPDATE_DOCS=1 cargo test --test suite docs -->\n\n\
         `name?` marks an optional argument. `f(x, y)` may also be written `x.f(y)`, and every function's name is\n\
         a value. At the prompt, `astar?` shows the same text.\n\n",
    );
    let topics: Vec<&[Description]> =
        catalog.functions.chunk_by(|a, b| a.topic == b.topic).collect();
    let link = |title: &str| {
        format!("[{title}](#{})", title.to_lowercase().replace(' ', "-").replace('\'', ""))
    };
    let titles = topics.iter().map(|topic| topic[0].topic).chain([
        "Rhai's own functions",
        "Types",
        "Options",
        "Constants",
    ]);
    page += &titles.map(link).collect::<Vec<_>>().join(" · ");
    page += "\n";
    for topic in topics {
        let _ = write!(page, "\n## {}\n", topic[0].topic);
        for function in topic {
            let (prose, example) = split_doc(function.doc);
            let keys: Vec<String> = function.options.iter().map(|key| format!("`{key}`")).collect();
            let options = if keys.is_empty() {
                String::new()
            } else {
                format!("\n\n[Options](#options): {}.", keys.join(", "))
            };
            let _ =
                write!(page, "\n### `{function}`\n\n{prose}{options}\n\n```rhai\n{example}```\n");
        }
    }
    page += "\n";
    page += include_str!("help/rhai_functions.md");
    page += "\n## Types\n";
    for info in &catalog.types.0 {
        let (prose, example) = split_doc(info.doc);
        let _ = write!(page, "\n### {}\n\n{prose}\n\n", info.name);
        if !info.properties.is_empty() {
            page += "| property | meaning |\n|---|---|\n";
            page.extend(
                info.properties.iter().map(|(name, doc)| format!("| `{name}` | {} |\n", cell(doc))),
            );
            page += "\n";
        }
        let _ = write!(page, "```rhai\n{example}```\n");
    }
    page += "\n## Options\n\nAn option that a function does not list is an error. One set to `()` has its default.\n\n\
             | option | default | meaning |\n|---|---|---|\n";
    page.extend(
        option::all()
            .map(|it| format!("| `{}` | {} | {} |\n", it.name, it.default, cell(it.meaning))),
    );
    page += "\n## Constants\n\n| name | value |\n|---|---|\n";
    page.extend(CONSTANTS.iter().map(|(name, doc)| format!("| `{name}` | {doc} |\n")));
    page
}

/// Rhai's definitions have no optional parameters, so each shape of call is listed.
fn definitions(catalog: &Catalog) -> String {
    let kind = |kind: &'static str| match kind {
        "string" => "String",
        "array" => "Array",
        Parameter::OPTIONS => "Map",
        "function" => "FnPtr",
        "int" | "float" | "bool" | "()" => kind,
        _ if catalog.types.named(kind).is_some() => kind,
        _ => "?",
    };
    let mut file = String::from(
        "/// heurpad's functions, for editors. Made from the doc comments in src/script.\nmodule static;\n",
    );
    file.extend(CONSTANTS.iter().map(|(name, doc)| format!("\n/// {doc}\nconst {name}: ?;\n")));
    for function in &catalog.functions {
        let required = function.parameters.iter().filter(|p| !p.optional).count();
        for len in required..=function.parameters.len() {
            let list: Vec<String> = function.parameters[..len]
                .iter()
                .map(|p| format!("{}: {}", p.name, kind(p.kind)))
                .collect();
            let (prose, _) = split_doc(function.doc);
            let _ = write!(
                file,
                "\n/// {prose}\nfn {}({}) -> {};\n",
                function.name,
                list.join(", "),
                kind(function.returns)
            );
        }
    }
    for info in &catalog.types.0 {
        let getter = |(name, doc): &(&str, &str)| {
            format!("\n/// {doc}\nfn get {name}(value: {}) -> ?;\n", info.name)
        };
        file.extend(info.properties.iter().map(getter));
    }
    file
}

/// The text of `heurpad.d.rhai`.
pub(crate) fn editor_definitions() -> String {
    definitions(&catalog())
}

pub fn assert_pages_are_current() {
    for (name, text) in
        [("reference.md", reference(&catalog())), ("heurpad.d.rhai", editor_definitions())]
    {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        let current = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n") == text;
        assert!(current, "docs/{name} is stale: run UPDATE_DOCS=1 cargo test --test suite docs");
    }
}

pub fn assert_everything_has_prose_and_an_example() {
    let catalog = catalog();
    for function in &catalog.functions {
        let (prose, example) = split_doc(function.doc);
        assert!(prose.ends_with('.') && example.contains(function.name), "{}", function.name);
        assert_eq!(
            function.options.is_empty(),
            function.parameters.iter().all(|p| p.kind != Parameter::OPTIONS)
        );
    }
    for info in &catalog.types.0 {
        let (prose, example) = split_doc(info.doc);
        assert!(prose.ends_with('.') && !example.is_empty(), "{}", info.name);
    }
    let taken: BTreeSet<&str> =
        catalog.functions.iter().flat_map(|f| &f.options).copied().collect();
    assert_eq!(taken, option::all().map(|option| option.name).collect());
}

pub fn assert_every_function_has_help() {
    let names = |engine: &rhai::Engine| -> BTreeSet<String> {
        let all = engine.collect_fn_metadata(None, |f| Some(f.metadata.name.to_string()), true);
        all.into_iter().filter(|name| rhai::is_valid_identifier(name)).collect()
    };
    let settings = crate::script::Settings::default();
    let (engine, session) = crate::script::engine::build(
        settings,
        std::rc::Rc::new(crate::script::runtime::Recorder::default()),
    );
    for name in names(&engine).difference(&names(&rhai::Engine::new())) {
        assert!(session.catalog.has(name), "{name} has no help");
    }
}
