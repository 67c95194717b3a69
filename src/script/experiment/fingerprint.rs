//! A digest of values and of all the code that they can reach, to tell one experiment from another.
//!
//! Journals keep these, so what goes in may never change. That is why code counts by its tokens, and
//! not by Rhai's syntax tree; and so comments, layout and other functions can be edited freely.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use rhai::{Array, Dynamic, FnPtr, Map, ScriptFuncDef};
use xxhash_rust::xxh3::Xxh3;

use super::configured::Configured;
use crate::jit::Host;

use crate::cow::{copy, peek, pointers, variable_in};
use crate::script::containers::contents_of;
use crate::script::interface::{Call, Callback};
use crate::script::language::{Names, Token, code_of, definitions, made_of, tokens};
use crate::script::runtime::{Fallible, Imported, Namespace, fail, function_label};
use crate::script::solving::{Heuristic, Identity, identity_of};

/// It sets `reads_files` if the code names a function that reads one.
pub(super) fn digest_of(
    values: &[Dynamic],
    reads_files: &mut bool,
    call: &Call,
) -> Fallible<String> {
    let mut digest = Digest::new(call);
    let text = digest.of(values)?;
    *reads_files |= digest.reads_files;
    Ok(text)
}

/// The fingerprint, unless there can be none or the code reads files; and the captured variables and the containers
/// that go into it.
pub(crate) fn fingerprint_and_sources(
    values: &[Dynamic],
    call: &Call,
) -> (Option<String>, Vec<Dynamic>) {
    let mut digest = Digest::new(call);
    (digest.of(values).ok().filter(|_| !digest.reads_files), digest.sources)
}

struct Digest<'a> {
    call: &'a Call<'a>,
    hasher: Xxh3,
    /// The functions and files whose mentions have been followed: they may lead back.
    followed: HashSet<*const ()>,
    /// The digest of each graph, scene and grid, which thousands of routes may share.
    maps: HashMap<*const (), u64>,
    /// The captured variables that are being read: a closure may hold itself.
    open: Vec<*const ()>,
    /// Each container that has been met, and how many were before it: one may hold itself.
    containers: HashMap<*const (), usize>,
    reads_files: bool,
    sources: Vec<Dynamic>,
}

impl<'a> Digest<'a> {
    fn new(call: &'a Call<'a>) -> Self {
        Self {
            call,
            hasher: Xxh3::new(),
            followed: HashSet::new(),
            maps: HashMap::new(),
            open: Vec::new(),
            containers: HashMap::new(),
            reads_files: false,
            sources: Vec::new(),
        }
    }

    fn of(&mut self, values: &[Dynamic]) -> Fallible<String> {
        values.iter().try_for_each(|value| self.value(value))?;
        Ok(format!("{:016x}", self.hasher.digest()))
    }

    fn word(&mut self, word: &str) {
        self.hasher.update(&(word.len() as u64).to_le_bytes());
        self.hasher.update(word.as_bytes());
    }

    fn look_for_reading(&mut self, code: &str) {
        let Call { session, context, .. } = self.call;
        self.reads_files |= code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| {
            ["read_text", "file_exists"].contains(&word)
                || (word.starts_with("load_")
                    && session.native_names(context.engine()).contains(word))
        });
    }

    fn value(&mut self, value: &Dynamic) -> Fallible<()> {
        self.call.session.check()?;
        self.call.session.check_stack()?;
        let Some((variable, _)) = variable_in(value).and(pointers(value)) else {
            self.word(self.call.types().name_of(peek(value)));
            return self.contents(peek(value));
        };
        if !self.open.contains(&variable) {
            self.open.push(variable);
            self.sources.push(value.clone());
            self.value(&copy(value))?;
            self.open.pop();
        }
        Ok(())
    }

    fn contents(&mut self, value: &Dynamic) -> Fallible<()> {
        let types = self.call.types();
        if let Some(items) = value.read_lock::<Array>() {
            self.word(&items.len().to_string());
            items.iter().try_for_each(|item| self.value(item))
        } else if let Some(map) = value.read_lock::<Map>() {
            self.word(&map.len().to_string());
            map.iter().try_for_each(|(key, item)| {
                self.word(key);
                self.value(item)
            })
        } else if let Some(function) = value.read_lock::<FnPtr>() {
            self.function(&function)
        } else if let Some((address, flatten)) = contents_of(value) {
            if let Some(earlier) = self.containers.get(&address) {
                self.word(&format!("the same as {earlier}"));
                return Ok(());
            }
            self.containers.insert(address, self.containers.len());
            self.sources.push(value.clone());
            self.contents(&flatten(self.call.session)?.into())
        } else {
            match identity_of(value, types) {
                Some(Identity::Definition(given)) => return self.value(&given),
                Some(Identity::OnMap(address, map)) => self.map(address, &map)?,
                Some(Identity::Json) | None => {}
            }
            let json = types.to_json(value);
            self.word(
                &json
                    .map(|json| digested(json, types.name_of(value)))
                    .map_or_else(|_| types.show(value), |json| json.to_string()),
            );
            Ok(())
        }
    }

    fn map(&mut self, address: *const (), map: &Dynamic) -> Fallible<()> {
        if !self.maps.contains_key(&address) {
            let json = self.call.types().to_json(map)?.to_string();
            self.maps.insert(address, xxhash_rust::xxh3::xxh3_64(json.as_bytes()));
        }
        self.hasher.update(&self.maps[&address].to_le_bytes());
        Ok(())
    }

    fn function(&mut self, function: &FnPtr) -> Fallible<()> {
        if let Some(heuristic) = made_of::<Heuristic>(function) {
            return self.heuristic(&heuristic);
        }
        if let Some(configured) = made_of::<Configured>(function) {
            let Configured { algorithm, heuristic, options } = Configured::clone(&configured);
            let heuristic = heuristic.map(Dynamic::from).unwrap_or_default();
            return self.value(&vec![algorithm.into(), heuristic, options.into()].into());
        }
        self.word(&function_label(function));
        self.look_for_reading(&function_label(function));
        let found = definitions(function, self.call.session);
        found.overloads.iter().try_for_each(|definition| self.definition(definition))?;
        found.bound.iter().try_for_each(|value| self.value(value))
    }

    fn heuristic(&mut self, heuristic: &Heuristic) -> Fallible<()> {
        self.word(&heuristic.label());
        match heuristic {
            Heuristic::BuiltIn(_) => Ok(()),
            Heuristic::Special(special) => {
                special.source().map_or(Ok(()), |source| self.value(source))?;
                special.function().map_or(Ok(()), |f| self.function(f))
            }
            Heuristic::Script(callback) => self.function(callback.function()),
            Heuristic::MaxOf(parts) => parts.iter().try_for_each(|part| self.heuristic(part)),
            Heuristic::Named(_, inner) => self.heuristic(inner),
        }
    }

    fn definition(&mut self, definition: &Rc<ScriptFuncDef>) -> Fallible<()> {
        let spot = self.call.session.locate(definition.body.start_position());
        let Some(spot) = spot else {
            // Without its text, there is only the tree to go by.
            self.word(&format!("{:?}", definition.body));
            return Ok(());
        };
        let code = code_of(definition, &spot);
        for token in &code {
            self.word(token.text);
            self.look_for_reading(token.text);
        }
        if !self.followed.insert(Rc::as_ptr(definition).cast()) {
            return Ok(());
        }
        let files = self.call.session.imported.borrow().clone();
        match files.iter().rfind(|file| file.source == spot.source) {
            Some(file) => self.file(file),
            None => self.mentioned(&code, None),
        }
    }

    /// The functions and constants that some code names, but for the functions of its own file.
    /// Words in its strings count too, since a string may hold code, or the name for `Fn`.
    fn mentioned(&mut self, code: &[Token], own: Option<&Namespace>) -> Fallible<()> {
        refuse_inner_imports(code)?;
        let text: Vec<&str> = code.iter().map(|token| token.text).collect();
        let text = text.join(" ").replace(" : : ", "::");
        let mut words: Vec<&str> =
            text.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).collect();
        // Rhai calls these without their being named.
        words.extend(["contains", "to_string", "to_debug"]);
        let all = if makes_up_names(code) {
            self.call.session.code.main.named_functions()
        } else {
            Vec::new()
        };
        words.extend(all.iter().map(|function| function.name.as_str()).collect::<BTreeSet<_>>());
        let names = Names { context: self.call.context, session: self.call.session };
        for word in words {
            let (module, name) = word.split_once("::").map_or((None, word), |(m, n)| (Some(m), n));
            if own.is_some_and(|own| module.is_some() || own.defines(name)) {
                continue;
            }
            let value = names.value(&Vec::new(), module, name.trim_matches(':'));
            let is_ours = |value: &Dynamic| match value.read_lock::<FnPtr>() {
                Some(function) => Callback::is_scripted(&function, self.call),
                None => name == "ARGS",
            };
            match value {
                Some(value) if module.is_some() || is_ours(&value) => self.value(&value)?,
                None if module.is_some_and(|module| module != "global") => self.all_files()?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Any function of an imported file may use any part of it, so all of it counts.
    fn file(&mut self, file: &Rc<Imported>) -> Fallible<()> {
        if !self.followed.insert(Rc::as_ptr(file).cast()) {
            return Ok(());
        }
        let code: Vec<Token> = tokens(&file.source.text).filter(Token::is_code).collect();
        let mut depth = 0;
        for token in &code {
            self.word(token.text);
            // What the file reads outside its functions is in its values.
            depth += i32::from(token.text == "{") - i32::from(token.text == "}");
            if depth > 0 {
                self.look_for_reading(token.text);
            }
        }
        // The digests that journals hold have one `()` among the file's values, in the place of this key.
        let mut values: Map = file.names.constants();
        values.extend(file.exports.get().cloned().into_iter().flatten());
        values.insert("__constants".into(), Dynamic::UNIT);
        values.values().try_for_each(|value| self.value(value))?;
        self.mentioned(&code, Some(&file.names))?;
        if code.iter().any(|token| token.text == "import") { self.all_files() } else { Ok(()) }
    }

    /// In an order that does not depend on that of the imports. Of a file that was loaded twice at
    /// the prompt, the latest.
    fn all_files(&mut self) -> Fallible<()> {
        let files = self.call.session.imported.borrow().clone();
        let latest: HashMap<&str, _> = files.iter().map(|f| (f.source.name.as_str(), f)).collect();
        let mut files: Vec<&Rc<Imported>> = latest.into_values().collect();
        files.sort_by_cached_key(|file| {
            let code = tokens(&file.source.text).filter(Token::is_code);
            (code.map(|token| token.text.to_owned()).collect::<Vec<_>>(), file.source.name.clone())
        });
        files.into_iter().try_for_each(|file| self.file(file))
    }
}

/// A value's JSON without the properties that do not count.
fn digested(mut json: serde_json::Value, type_name: &str) -> serde_json::Value {
    let left_out: &[&str] = match type_name {
        "result" => &["best_state", "best_value", "bound", "estimate", "improvements"],
        "analysis" => &["pruned"],
        "check" => &["timed_out"],
        _ => &[],
    };
    json.as_object_mut()
        .into_iter()
        .for_each(|fields| fields.retain(|key, _| !left_out.contains(&key.as_str())));
    json
}

/// Whether it may call a function whose name is only known when it runs.
fn makes_up_names(code: &[Token]) -> bool {
    let is_spelt_out = |rest: &[Token]| matches!(rest, [_, name, end, ..] if name.text.starts_with('"') && end.text == ")");
    let mut calls = code.iter().enumerate().filter(|(_, t)| ["Fn", "eval"].contains(&t.text));
    calls.any(|(at, _)| !is_spelt_out(&code[at + 1..]))
}

/// The file of such an import has not been read yet.
fn refuse_inner_imports(code: &[Token]) -> Fallible<()> {
    let mut depth = 0;
    for token in code {
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        if token.text == "import" && depth > 0 {
            return fail(
                "a journal cannot watch a file that is imported inside a function or a block\n\
                 move the `import` to the top of its script",
            );
        }
    }
    Ok(())
}
