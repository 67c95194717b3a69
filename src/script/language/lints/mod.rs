//! Notes on code that runs, but may not do what its writer thinks. Most are about habits from
//! Python. Each note has a line and a cure, and none may be given for code that is right.
//!
//! Each file looks for one kind of mistake in the syntax tree, before the script runs.

mod arithmetic;
mod closures;
mod dicts;
mod shadowing;
mod writes;

use rhai::{AST, ASTNode, Expr, FnCallExpr, Position, ScriptFuncDef, Stmt};

use super::rewrite::LostWrites;
use super::tree::{body, call_at, walk};
use crate::script::runtime::{Declarations, Session, Source};

/// The outermost statements of a source, or the body of one of its functions.
struct Body<'a> {
    statements: &'a [Stmt],
    function: Option<&'a ScriptFuncDef>,
}

/// What every lint needs, and the notes that they have found.
struct Lints<'a> {
    session: &'a Session,
    declarations: &'a Declarations,
    notes: Vec<(Position, String)>,
    lost_writes: LostWrites,
}

/// Gives the notes on a tree that has not been optimised, in the order of their lines. It returns
/// those that must wait until the code runs.
pub(super) fn note_all(
    ast: &AST,
    source: &Source,
    declarations: &mut Declarations,
    session: &Session,
) -> LostWrites {
    let functions =
        ast.iter_fn_def().map(|it| Body { statements: body(it).statements(), function: Some(it) });
    let bodies: Vec<Body> =
        functions.chain([Body { statements: ast.statements(), function: None }]).collect();
    for body in &bodies {
        shadowing::record_closures(body, declarations, session);
        if writes::may_make_containers(body) {
            session.code.has_containers.set(true);
        }
    }
    let mut lints =
        Lints { session, declarations, notes: Vec::new(), lost_writes: LostWrites::new() };
    for body in &bodies {
        lints.shadowed_built_ins(body);
        lints.chained_comparisons(body);
        lints.whole_number_fractions(body);
        lints.infinities(body);
        lints.writes_to_copies(body);
        lints.uses_of_nothing(body);
        lints.pairs_of_dicts(body);
        lints.closures_kept_from_loops(body);
    }
    lints.notes.sort();
    for (position, note) in &lints.notes {
        session.note_at(*position, note);
    }
    arithmetic::note_floor_division(source, session);
    lints.lost_writes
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
