//! Runs a whole source: a script, an entry at the prompt, or an imported file.

use rhai::{
    AST, ASTFlags, Dynamic, EvalAltResult, ImmutableString, Map, NativeCallContext, Position, Stmt,
};

use super::Env;
use super::frame::{Frame, Unwind};
use super::scope::{Scope, Translator};
use crate::cow::{bound, copy, hold, is_same, pointers, put, variable_in};
use crate::script::language::File;
use crate::script::runtime::Fallible;

/// The variables that are declared outside any block, which last from one entry to the next.
#[derive(Default)]
pub(crate) struct Globals {
    scope: Scope,
    slots: Vec<Dynamic>,
}

impl Globals {
    /// Runs a script or an entry, and gives its value.
    pub(crate) fn run(&mut self, ast: &AST, context: &NativeCallContext) -> Fallible<Dynamic> {
        let env = &Env::of(context);
        ast.iter_fn_def().for_each(|function| env.session.code.main.define(function));
        env.evaluator.functions.take();
        env.evaluator.targets.take();
        env.evaluator.recent_targets.iter().for_each(|recent| drop(recent.take()));
        let replaced = self.captured_and_declared_again(ast);
        let result = self.run_in(env, None, ast, &mut Vec::new());
        for (name, old, at) in replaced {
            let is_stale = pointers(&old).is_some_and(|(_, count)| count > 1)
                && self.get(&name).is_some_and(|new| !is_same(&new, &copy(&old)));
            if is_stale {
                env.session.note_at(at, &format!("this makes a new `{name}`, and a closure keeps the old one that it captured; to change that one, write `{name} = ...` without `let`"));
            }
        }
        // Whoever marks a notebook or a rerun must not take work that was cut short for a success.
        let must_finish = env.session.settings.is_rerun || env.session.console.shows_markup();
        result.or_else(|error| match *error {
            EvalAltResult::Exit(_, at) if must_finish => Err(EvalAltResult::ErrorRuntime(
                "`exit` was called before the work was done".into(),
                at,
            )
            .into()),
            EvalAltResult::Exit(value, _) => Ok(value),
            _ => Err(error),
        })
    }

    /// The variables of earlier entries that this one is about to replace, where a closure has captured them.
    fn captured_and_declared_again(&self, ast: &AST) -> Vec<(ImmutableString, Dynamic, Position)> {
        let replaced = |statement: &Stmt| {
            let Stmt::Var(parts, ..) = statement else { return None };
            let variable = self.scope.find(&parts.0.name).filter(|it| !it.is_constant)?;
            let old = &self.slots[variable.slot];
            variable_in(old).map(|_| (parts.0.name.clone(), bound(old), parts.0.pos))
        };
        let mut all: Vec<_> = ast.statements().iter().filter_map(replaced).collect();
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all.dedup_by(|a, b| a.0 == b.0);
        all
    }

    /// Runs an imported file, and gives what it exports.
    pub(super) fn run_file(env: &Env, file: usize, ast: &AST) -> Fallible<Map> {
        let (mut globals, mut exports) = (Self::default(), Vec::new());
        match globals.run_in(env, Some(file), ast, &mut exports) {
            Err(error) if !matches!(*error, EvalAltResult::Exit(..)) => return Err(error),
            _ => {}
        }
        let value = |[name, alias]: [ImmutableString; 2]| {
            Some((alias.as_str().into(), globals.get(&name)?))
        };
        Ok(exports.into_iter().filter_map(value).collect())
    }

    /// Each statement is translated only when its turn comes, since those before it may import methods.
    fn run_in(
        &mut self,
        env: &Env,
        file: File,
        ast: &AST,
        exports: &mut Vec<[ImmutableString; 2]>,
    ) -> Fallible<Dynamic> {
        let mut last = Dynamic::UNIT;
        for statement in ast.statements() {
            drop(last.take());
            let mut translator = Translator {
                env,
                scope: &mut self.scope,
                file,
                in_function: false,
                is_in_call: false,
                weight: 1,
            };
            let code = match statement {
                Stmt::Var(parts, ..) => translator.expression(&parts.1),
                Stmt::Import(parts, _) => translator.import(&parts.0, &parts.1.name),
                _ => translator.statement(statement),
            };
            let weight = translator.weight;
            env.session
                .spend(weight)
                .map_err(|error| crate::script::runtime::placed(error, statement.position()))?;
            self.slots.resize(self.scope.size, Dynamic::UNIT);
            let mut frame = Frame::new(std::mem::take(&mut self.slots), env);
            let result = code.run(&mut frame);
            frame.slots.truncate(self.scope.used);
            (self.slots, self.scope.size) = (frame.slots, self.scope.used);
            last = match result {
                Err(Unwind(error)) => return error.map_or(Ok(frame.carried), Err),
                Ok(value) => value,
            };
            match statement {
                Stmt::Var(parts, flags, _) => {
                    let (name, is_constant) = (&parts.0.name, flags.contains(ASTFlags::CONSTANT));
                    if is_constant {
                        env.session.with_names(file, |names| {
                            names.constant(name).replace(Some(copy(&last)))
                        });
                    }
                    self.declare(name, last.take(), is_constant);
                    exports.extend(
                        flags.contains(ASTFlags::EXPORTED).then(|| [name.clone(), name.clone()]),
                    );
                }
                Stmt::Export(names, _) => {
                    let (name, alias) = (&names.0.name, &names.1.name);
                    self.scope.find(name).ok_or_else(|| {
                        EvalAltResult::ErrorVariableNotFound(name.to_string(), names.0.pos)
                    })?;
                    exports.push(
                        [name, if alias.is_empty() { name } else { alias }].map(Clone::clone),
                    );
                }
                _ => {}
            }
        }
        Ok(last)
    }

    /// A closure keeps an earlier variable of this name, if it has captured that.
    pub(crate) fn declare(&mut self, name: &ImmutableString, value: Dynamic, is_constant: bool) {
        let slot = self.scope.declare(name, is_constant);
        self.slots.resize(self.scope.size, Dynamic::UNIT);
        put(&mut self.slots[slot], hold(value));
    }

    pub(crate) fn get(&self, name: &str) -> Option<Dynamic> {
        Some(copy(&self.slots[self.scope.find(name)?.slot]))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, Dynamic)> {
        self.scope
            .variables
            .iter()
            .map(|variable| (variable.name.as_str(), copy(&self.slots[variable.slot])))
    }
}
