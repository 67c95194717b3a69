//! What a name means, for the evaluator and the compiler alike.
//!
//! A bare name is the user's variable, else the user's function, else a built-in. In an imported file a name means the
//! file's own function, else a built-in, else the function of the nearest importer that has one.

use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, FnPtr, ScriptFuncDef};

use super::tree::is_closure_name;
use crate::script::runtime::{INF, Imported, Session, own_name, split_own_name};

/// The constants that every script and function sees, and what each holds.
pub(crate) const CONSTANTS: [(&str, &str); 3] = [
    (
        "INF",
        "the integer 10^15, larger than any cost; an estimate of `INF` or more marks a dead end",
    ),
    ("ARGS", "the arguments after the script's name, as an array of strings"),
    ("SCRIPT_DIR", "the folder of the script that was run; `\".\"` if there is none"),
];

/// The number of an imported file; `None` for the main script.
pub(crate) type File = Option<usize>;

/// A user's function, and the file in which it is written.
#[derive(Clone)]
pub(crate) struct Defined {
    pub(crate) definition: Rc<ScriptFuncDef>,
    pub(crate) file: File,
}

/// The file in which the name of a function value has its meaning, and that name as it was written.
pub(crate) fn home_of<'n>(name: &'n str, session: &Session) -> (File, &'n str) {
    if let Some((name, file)) =
        split_own_name(name).filter(|it| it.1 < session.imported.borrow().len())
    {
        return (Some(file), name);
    }
    // A closure's name is unique, so it may be looked for in every file.
    let is_imported = is_closure_name(name) && !session.code.main.defines(name);
    let files = session.imported.borrow();
    (is_imported.then(|| files.iter().rposition(|file| file.names.defines(name))).flatten(), name)
}

/// Resolves the names in the code of one file.
#[derive(Clone, Copy)]
pub(crate) struct Resolver<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) session: &'a Session,
    pub(crate) file: File,
}

impl Resolver<'_> {
    /// From the nearest to the main script.
    fn importers(self) -> impl Iterator<Item = File> {
        let importer = move |file: &File| Some(self.session.imported.borrow()[(*file)?].importer);
        std::iter::successors(importer(&self.file), importer)
    }

    fn function_of(self, file: File, name: &str, arity: usize) -> Option<Defined> {
        let definition = self.session.with_names(file, |names| names.function(name, arity))?;
        Some(Defined { definition, file })
    }

    pub(crate) fn own_function(self, name: &str, arity: usize) -> Option<Defined> {
        self.function_of(self.file, name, arity)
    }

    /// The function that takes a call which neither the file nor a built-in does.
    pub(crate) fn importers_function(self, name: &str, arity: usize) -> Option<Defined> {
        self.importers().find_map(|file| self.function_of(file, name, arity))
    }

    /// The user's function that a function value with this name leads to.
    pub(crate) fn target(self, name: &str, arity: usize) -> Option<Defined> {
        let is_free = |_: &Defined| !self.session.native_names(self.engine).contains(name);
        self.own_function(name, arity)
            .or_else(|| self.importers_function(name, arity).filter(is_free))
    }

    /// The methods of this name that are for one type, as `fn int.twice()` is. Those of this file come first, and the
    /// public ones of every other file count too.
    pub(crate) fn typed_methods(self, name: &str) -> Vec<Defined> {
        let others = (0..self.session.imported.borrow().len()).rev().map(Some).chain([None]);
        let of_file = |file: File| {
            let overloads = self.session.with_names(file, |names| names.overloads(name));
            let is_seen = move |it: &Rc<ScriptFuncDef>| {
                it.this_type.is_some() && (file == self.file || it.access.is_public())
            };
            overloads
                .into_iter()
                .filter(is_seen)
                .map(move |definition| Defined { definition, file })
        };
        [self.file]
            .into_iter()
            .chain(others.filter(|&file| file != self.file))
            .flat_map(of_file)
            .collect()
    }

    /// The file that a path such as `library` or `library::base` leads to.
    pub(crate) fn module(self, path: &str) -> Option<Rc<Imported>> {
        let mut names = path.split("::");
        let root = names.next()?;
        let mut files = [self.file].into_iter().chain(self.importers());
        let first =
            files.find_map(|file| self.session.with_names(file, |names| names.import(root)))?;
        names.try_fold(first, |file, name| file.names.import(name))
    }

    /// What `module::name(...)` calls.
    pub(crate) fn exported_function(
        self,
        module: &Imported,
        name: &str,
        arity: usize,
    ) -> Option<Defined> {
        self.function_of(Some(module.number), name, arity)
            .filter(|it| it.definition.access.is_public())
    }

    /// The value of `module::name`.
    pub(crate) fn qualified_value(self, module: &str, name: &str) -> Option<Dynamic> {
        let Some(file) = self.module(module) else {
            let constant = self.session.with_names(self.file, |names| names.constant(name));
            return constant.borrow().clone().filter(|_| module == "global");
        };
        let is_public = || file.names.overloads(name).iter().any(|it| it.access.is_public());
        let function = || Some(pointer(name, Some(file.number)).filter(|_| is_public())?.into());
        file.exports.get()?.get(name).cloned().or_else(function)
    }

    /// The value of a bare name that is no variable's. `in_function` says whether it stands in a `fn`, from which the
    /// outer variables are hidden.
    pub(crate) fn value(self, name: &str, in_function: bool) -> Option<Dynamic> {
        let (session, defines) = (self.session, |&file: &File| self.defines(file, name));
        if defines(&self.file) {
            return self.function_value(name).map(Dynamic::from);
        }
        if let Some(value) = constant(name, session) {
            return Some(value);
        }
        // After `if found { let result = 1; }`, `print(result)` must fail, and not print a function. And if the user has a
        // variable named `max` or `values`, they did not mean Rhai's function.
        let is_built_in = !session.variable_names.borrow().contains(name)
            && (session.catalog.owns(name)
                || !(in_function && session.outer_names.borrow().contains_key(name))
                    && session.native_names(self.engine).contains(name));
        let function = match is_built_in {
            true => self.function_value(name),
            false => pointer(name, self.importers().find(defines)?),
        };
        function.map(Dynamic::from)
    }

    /// What `Fn(name)` gives. A built-in keeps its plain name where it can, since searches know it by that.
    pub(crate) fn function_value(self, name: &str) -> Option<FnPtr> {
        let is_anyones =
            [self.file].into_iter().chain(self.importers()).any(|file| self.defines(file, name));
        pointer(name, self.file.filter(|_| is_anyones))
    }

    fn defines(self, file: File, name: &str) -> bool {
        self.session.with_names(file, |names| names.defines(name))
    }
}

fn pointer(name: &str, file: File) -> Option<FnPtr> {
    FnPtr::new(file.map_or(name.to_owned(), |file| own_name(name, file))).ok()
}

fn constant(name: &str, session: &Session) -> Option<Dynamic> {
    match name {
        "INF" => Some(INF.into()),
        "ARGS" => {
            Some(session.settings.args.iter().cloned().map(Dynamic::from).collect::<Array>().into())
        }
        "SCRIPT_DIR" => Some(session.script_dir.borrow().display().to_string().into()),
        _ => None,
    }
}
