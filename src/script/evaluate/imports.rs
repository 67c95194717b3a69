//! `import`: relative to the importing file, once in a script, and never in a circle.

use std::cell::OnceCell;
use std::path::Path;
use std::rc::Rc;

use rhai::{
    Dynamic, EvalAltResult, Expr, FnPtr, Ident, ImmutableString, Position, ScriptFuncDef,
    ScriptFuncPayload, Stmt, StmtBlock,
};

use super::Env;
use super::frame::{Code, Operand};
use super::outermost::Globals;
use super::scope::Translator;
use crate::cow::{hold, text_in};
use crate::script::language::tree::body;
use crate::script::language::{File, compile, definitions};
use crate::script::runtime::{Fallible, Imported, Namespace, OrFail, Source, fail};

impl Translator<'_> {
    pub(super) fn import(&mut self, path: &Expr, alias: &ImmutableString) -> Code {
        let (at, path, alias, file) =
            (path.start_position(), self.operand(path), alias.clone(), self.file);
        let folder =
            self.env.session.locate(at).map(|spot| spot.source.folder.clone()).unwrap_or_default();
        Code::new(move |frame| {
            let (env, path) = (frame.env, path.value(frame)?);
            let name = text_in(&path).ok_or_else(|| env.mismatch("string", &path, at))?;
            let imported = env.import(name, &folder, file).map_err(|mut error| {
                error.set_position(at);
                error
            })?;
            env.change_imports(file, |imports| imports.push((alias.clone(), imported)));
            Ok(Dynamic::UNIT)
        })
    }

    /// The code of a block whose imports end with it.
    pub(super) fn with_own_imports(&self, block: Code) -> Code {
        let file = self.file;
        Code::new(move |frame| {
            let before = frame.env.change_imports(file, |imports| imports.len());
            let result = block.run(frame);
            frame.env.change_imports(file, |imports| imports.truncate(before));
            result
        })
    }

    /// The function of a closure. One that is made where a block has imported a file may outlast the block, so it is given
    /// a definition of its own, which begins by importing the same file.
    pub(super) fn function_literal(&self, function: &Dynamic) -> Operand {
        let (aliases, file) = (self.scope.imports.clone(), self.file);
        let pointer = function.read_lock::<FnPtr>().filter(|_| !aliases.is_empty());
        let Some(written) =
            pointer.and_then(|it| definitions(&it, self.env.session).overloads.pop())
        else {
            return Operand::Constant(hold(function.clone()));
        };
        Operand::Code(Code::new(move |frame| {
            frame.env.session.with_names(file, |names| {
                let (mut name, mut statements) = (written.name.to_string(), Vec::new());
                for (alias, imported) in
                    aliases.iter().filter_map(|alias| Some((alias, names.import(alias)?)))
                {
                    name += &format!("_{}", imported.number);
                    let path = Expr::StringConstant(
                        imported.path.display().to_string().into(),
                        Position::NONE,
                    );
                    let alias = Ident { name: alias.clone(), pos: Position::NONE };
                    statements.push(Stmt::Import(Box::new((path, alias)), Position::NONE));
                }
                if !names.defines(&name) {
                    statements.extend_from_slice(body(&written));
                    let block = StmtBlock::new(
                        statements,
                        written.body.start_position(),
                        written.body.end_position(),
                    );
                    let body = ScriptFuncPayload::Statements(block);
                    names.define(&Rc::new(ScriptFuncDef {
                        name: name.as_str().into(),
                        body,
                        ..ScriptFuncDef::clone(&written)
                    }));
                }
                Ok(hold(FnPtr::from(names.overloads(&name).remove(0)).into()))
            })
        }))
    }
}

impl Env<'_> {
    fn change_imports<T>(
        &self,
        file: File,
        change: impl FnOnce(&mut Vec<(ImmutableString, Rc<Imported>)>) -> T,
    ) -> T {
        let version = &self.session.code.imports_version;
        version.set(version.get() + 1);
        self.session.with_names(file, |names| change(&mut names.imports.borrow_mut()))
    }

    fn import(&self, name: &str, folder: &Path, importer: File) -> Fallible<Rc<Imported>> {
        let (session, files) = (self.session, &self.session.imported);
        let path = folder.join(if name.ends_with(".rhai") {
            name.to_owned()
        } else {
            format!("{name}.rhai")
        });
        let path = path.strip_prefix(".").unwrap_or(&path);
        let loaded = |path: &Path| {
            let is_it = |file: &&Rc<Imported>| {
                file.path == path
                    && file.generation == session.generation.get()
                    && file.exports.get().is_some()
            };
            files.borrow().iter().rfind(is_it).cloned()
        };
        if let Some(file) = loaded(path) {
            return Ok(file);
        }
        let (identity, open) =
            (path.canonicalize().unwrap_or_else(|_| path.to_owned()), &self.evaluator.importing);
        if let Some(file) = loaded(&identity) {
            return Ok(file);
        }
        if open.borrow().contains(&identity) {
            let open = open.borrow();
            let circle = open.iter().skip_while(|file| **file != identity).chain([&identity]);
            let names: Vec<_> =
                circle.map(|file| file.file_name().unwrap_or_default().to_string_lossy()).collect();
            return fail(format!(
                "the imports go in a circle: {}\nmove what the files share into one that imports neither",
                names.join(" imports ")
            ));
        }
        open.borrow_mut().push(identity.clone());
        let file = self.load(path, &identity, importer);
        open.borrow_mut().pop();
        file
    }

    fn load(&self, path: &Path, identity: &Path, importer: File) -> Fallible<Rc<Imported>> {
        let (session, names) = (self.session, Namespace::default());
        let source = Rc::new(Source::file(path, session.read(path).or_fail()?));
        let in_file =
            |error| EvalAltResult::ErrorInModule(source.name.clone(), error, Position::NONE);
        let ast = compile(self.engine, session, &source, &names).map_err(in_file)?;
        ast.iter_fn_def().for_each(|function| names.define(function));
        let file = Rc::new(Imported {
            number: session.imported.borrow().len(),
            importer,
            source: Rc::clone(&source),
            path: identity.to_owned(),
            generation: session.generation.get(),
            functions: Rc::clone(ast.shared_lib()),
            names,
            exports: OnceCell::new(),
        });
        session.imported.borrow_mut().push(Rc::clone(&file));
        let exports = Globals::run_file(self, file.number, &ast).map_err(in_file)?;
        file.exports.get_or_init(|| exports);
        Ok(file)
    }
}
