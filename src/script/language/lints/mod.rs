//! Notes on code that runs, but may not do what its writer thinks. Most are about habits from
//! Python. Each note has a line and a cure, and none may be given for code that is right.
//!
//! Each file looks for one kind of mistake in the syntax tree, before the script runs.

mod arithmetic;
mod copies;
mod loops;
mod shadowing;
mod writes;

use foldhash::HashSet;
use rhai::{AST, ASTNode, Expr, FnCallExpr, Position, ScriptFuncDef, Stmt};

use super::tree::{body, call_at, walk};
use crate::script::runtime::{Fallible, Namespace, Session, Source};

/// The outermost statements of a source, or the body of one of its functions.
struct Body<'a> {
    statements: &'a [Stmt],
    function: Option<&'a ScriptFuncDef>,
}

/// What every lint needs, and the notes that they have found.
struct Lints<'a> {
    session: &'a Session,
    source: &'a Source,
    bodies: &'a [Body<'a>],
    /// The functions that this source defines.
    own: &'a Namespace,
    /// What the earlier entries at the prompt have defined.
    earlier: &'a Namespace,
    notes: Vec<(Position, String)>,
    lost: HashSet<Position>,
}

/// Gives the notes on a tree, in the order of their lines, or an error for code that could be read in two ways.
pub(super) fn check(
    ast: &AST,
    source: &Source,
    earlier: &Namespace,
    session: &Session,
) -> Fallible<()> {
    let functions = ast.iter_fn_def().map(|it| Body { statements: body(it), function: Some(it) });
    let bodies: &Vec<Body> =
        &functions.chain([Body { statements: ast.statements(), function: None }]).collect();
    let own = &Namespace::default();
    ast.iter_fn_def().for_each(|function| own.define(function));
    for body in bodies {
        arithmetic::refuse_signed_powers(body, session)?;
        shadowing::record_closures(body, earlier, session);
        if writes::may_make_containers(body) {
            session.code.has_containers.set(true);
        }
    }
    let mut lints = Lints {
        session,
        source,
        bodies,
        own,
        earlier,
        notes: Vec::new(),
        lost: HashSet::default(),
    };
    for body in bodies {
        lints.shadowed_built_ins(body);
        lints.chained_comparisons(body);
        lints.whole_number_fractions(body);
        lints.writes_to_copies(body);
        lints.backtracking_on_a_copy(body);
        lints.uses_of_nothing(body);
        lints.pairs_in_loops(body);
    }
    lints.notes.sort();
    for (position, note) in &lints.notes {
        session.note_at(*position, note);
    }
    arithmetic::note_floor_division(source, session);
    Ok(())
}

impl Lints<'_> {
    /// The numbers of parameters of the user's functions of this name.
    fn arities(&self, name: &str) -> Vec<usize> {
        [self.own, self.earlier]
            .iter()
            .flat_map(|names| names.overloads(name))
            .map(|it| it.params.len())
            .collect()
    }

    fn defines(&self, name: &str) -> bool {
        self.own.defines(name) || self.earlier.defines(name)
    }
}

impl Body<'_> {
    /// Visits each call in the style of a function, with the path to it.
    fn for_each_call(&self, mut visit: impl FnMut(&FnCallExpr, Position, &[ASTNode])) {
        walk(self.statements, &mut |path| {
            if let Some((call, position)) =
                path.last().and_then(call_at).filter(|it| !it.0.is_qualified())
            {
                visit(call, position, path);
            }
        });
    }
}

/// The expression at the end of a path, unless it is only the rest of a longer chain.
fn whole_expression<'a>(path: &[ASTNode<'a>]) -> Option<&'a Expr> {
    let &ASTNode::Expr(expression) = path.last()? else { return None };
    let is_rest = matches!(path, [.., ASTNode::Expr(Expr::Dot(pair, flags, _) | Expr::Index(pair, flags, _)), _]
        if std::ptr::eq(&pair.rhs, expression) && !flags.contains(rhai::ASTFlags::BREAK));
    (!is_rest).then_some(expression)
}
