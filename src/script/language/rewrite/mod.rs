//! Rewrites the syntax tree for the interpreter, where Rhai would do the wrong or the slow thing.
//!
//! The passes are listed in [`Rewriter::rewrite`], which is called once for the outermost statements
//! of a source and once for each of its functions. [`Rewriter::finish`] then adds `watching`. The
//! compiler and journals never see the result: they ask `Code::as_written` for a function as it was.
//!
//! A pass keeps the positions of the nodes that it replaces, so errors keep their lines and
//! columns. Where it needs Rust code to run, it plants a [`tree::action`].

mod catching;
mod constants;
mod copies;
mod locks;
mod lost_writes;
mod own_names;
mod watching;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use rhai::{
    AST, ASTFlags, ASTNode, Dynamic, Engine, EvalContext, Expr, Expression, ImmutableString,
    Module, Position, ScriptFuncDef, Stmt, StmtBlock,
};

pub(super) use catching::{keep_imports, unmark_imports};
pub(super) use constants::constant_named;
pub(super) use lost_writes::LostWrites;
pub(super) use own_names::name_function_values;

use super::tree::{self, apply, body, body_mut, is_closure_name, is_outer, name_of, walk};
use crate::script::runtime::{Declarations, Fallible, Session, own_name};

/// Gives the engine what rewritten code needs.
pub(crate) fn install(engine: &mut Engine) {
    tree::install_actions(engine);
    copies::install(engine);
}

/// What the passes know about the source that is being rewritten.
pub(super) struct Rewriter<'a> {
    engine: &'a Engine,
    session: &'a Rc<Session>,
    /// The source's tree, optimised.
    written: &'a AST,
    /// Its number, if it is an imported file.
    file: Option<usize>,
    declarations: &'a Declarations,
    lost_writes: &'a LostWrites,
    /// The names of the variables that its closures capture.
    captured: HashSet<ImmutableString>,
    /// The names that it declares, at any depth, and whether any of each name is a constant.
    variables: HashMap<ImmutableString, bool>,
    /// The names under which it imports files.
    imports: HashSet<ImmutableString>,
    /// The names that its calls spell, `Fn` and `eval` among them.
    called: HashSet<ImmutableString>,
    uses_this: bool,
}

impl<'a> Rewriter<'a> {
    pub(super) fn new(
        engine: &'a Engine,
        session: &'a Rc<Session>,
        written: &'a AST,
        file: Option<usize>,
        declarations: &'a mut Declarations,
        lost_writes: &'a LostWrites,
    ) -> Self {
        locks::record_holders(written, declarations);
        let [mut captured, mut imports, mut called] = std::array::from_fn(|_| HashSet::new());
        let (mut variables, mut uses_this) = (HashMap::<_, bool>::new(), false);
        let bodies = written.iter_fn_def().map(|function| body(function).statements());
        for statements in bodies.chain([written.statements()]) {
            walk(statements, &mut |path| match path[path.len() - 1] {
                ASTNode::Stmt(Stmt::Share(shared)) => {
                    captured.extend(shared.iter().map(|it| it.0.name.clone()))
                }
                ASTNode::Stmt(Stmt::Var(parts, flags, _)) => {
                    *variables.entry(parts.0.name.clone()).or_default() |=
                        flags.contains(ASTFlags::CONSTANT);
                }
                ASTNode::Stmt(Stmt::Import(parts, _)) => {
                    imports.insert(parts.1.name.clone());
                }
                ASTNode::Expr(Expr::ThisPtr(_)) => uses_this = true,
                // The optimiser turns `Fn("name")` into a constant.
                ASTNode::Expr(Expr::DynamicConstant(value, _))
                    if own_names::holds_own_name(value) =>
                {
                    called.insert("Fn".into());
                }
                node => called.extend(tree::call_at(&node).map(|(call, _)| call.name.clone())),
            });
        }
        Self {
            engine,
            session,
            written,
            file,
            declarations,
            lost_writes,
            captured,
            variables,
            imports,
            called,
            uses_this,
        }
    }

    /// `function` is the one whose body this is, if any.
    fn rewrite(&self, block: &mut StmtBlock, function: Option<&ScriptFuncDef>) {
        let is_closure = function.is_some_and(|function| is_closure_name(&function.name));
        apply(&mut lost_writes::NoteLostWrites(self), block);
        apply(&mut copies::ReadInPlace(self), block);
        apply(&mut copies::Unshare { rewriter: self, is_closure }, block);
        apply(&mut constants::ReadConstants(self), block);
        if let Some(file) = self.file {
            apply(&mut own_names::OwnNames { rewriter: self, file, is_closure }, block);
            own_names::add_prologue(self, file, block, function);
        }
        apply(&mut locks::Unlock(self), block);
        apply(&mut catching::MendCaught(self), block);
    }

    /// The tree that the interpreter runs.
    pub(super) fn finish(&self) -> AST {
        let mut functions = Module::new();
        for written in self.written.iter_fn_def() {
            let mut function = ScriptFuncDef::clone(written);
            self.rewrite(body_mut(&mut function), Some(written));
            watching::watch_function(self, body_mut(&mut function), written);
            if let Some(file) = self.file.filter(|_| !is_closure_name(&function.name)) {
                own_names::export(&function, &mut functions);
                function.name = own_name(&function.name, file).into();
                function.access = rhai::FnAccess::Private;
            }
            let function = Rc::new(function);
            self.session.code.add_rewritten(&function, written);
            functions.set_script_fn(function);
        }
        let mut block = StmtBlock::NONE;
        block.statements_mut().extend(self.written.statements().iter().cloned());
        self.rewrite(&mut block, None);
        watching::watch_outer_loops(self, &mut block);
        AST::new(block.statements_mut().drain(..), functions)
    }

    /// A [`tree::action`] that is given the session. It does not own that, since the session keeps
    /// the tree.
    fn action(
        &self,
        inputs: Vec<Expr>,
        at: Position,
        run: impl Fn(&mut EvalContext, &[Expression], &Session) -> Fallible<Dynamic> + 'static,
    ) -> Expr {
        let session = Rc::downgrade(self.session);
        tree::action(inputs, at, move |context, inputs| {
            run(context, inputs, &session.upgrade().expect("the engine that runs the tree owns it"))
        })
    }

    /// Whether this is a variable that a closure may have captured.
    fn may_be_shared(&self, expression: &Expr) -> bool {
        is_outer(expression) || name_of(expression).is_some_and(|name| self.captured.contains(name))
    }

    /// Whether a call by this name is one of the listed methods of Rhai's, and not the user's own.
    fn is_among(&self, name: &str, methods: &[&str]) -> bool {
        methods.contains(&name) && !self.declarations.defines(name)
    }

    /// Whether a method is known to leave its receiver as it is.
    fn only_reads(&self, name: &str) -> bool {
        use super::methods::{LOOKING, VISITING, changes};
        // A visiting function can change an item through `this`.
        let is_ours =
            || self.session.catalog.has(name) && !changes(name) && !self.declarations.defines(name);
        self.is_among(name, &LOOKING)
            || if VISITING.contains(&name) {
                self.is_among(name, &VISITING) && !self.uses_this
            } else {
                is_ours()
            }
    }

    /// The hash by which Rhai looks up a function. It gives that out only when one is defined.
    fn hash_of(&self, name: &str, arity: usize) -> u64 {
        thread_local!(static EMPTY: std::cell::OnceCell<ScriptFuncDef> = const { std::cell::OnceCell::new() });
        let parse = || {
            let ast = self.engine.compile("fn empty() {}").expect("it is valid");
            ScriptFuncDef::clone(ast.iter_fn_def().next().expect("it defines a function"))
        };
        let empty = EMPTY.with(|empty| empty.get_or_init(parse).clone());
        let params = std::iter::repeat_n(ImmutableString::new(), arity).collect();
        Module::new().set_script_fn(ScriptFuncDef { name: name.into(), params, ..empty })
    }
}
