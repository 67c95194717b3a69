//! What `try` and `catch` see.

use rhai::{Dynamic, Expr, ImmutableString, Map, Position, Stmt, StmtBlock};

use super::Rewriter;
use crate::script::language::compile::visible_name;
use crate::script::language::tree::{Pass, action, apply, name_of};
use crate::script::runtime::Session;

/// Puts a marker after each `import`. Rhai's optimiser drops an import at the end of a block, with
/// its errors, unless something follows that it cannot see through.
pub(in crate::script::language) fn keep_imports(block: &mut StmtBlock) {
    struct Mark;
    impl Pass for Mark {
        fn block(&mut self, block: &mut StmtBlock) {
            let statements = block.statements_mut();
            for index in (0..statements.len()).rev() {
                if matches!(statements[index], Stmt::Import(..)) {
                    let marker = action(Vec::new(), Position::NONE, |_, _| Ok(Dynamic::UNIT));
                    statements.insert(index + 1, Stmt::Expr(Box::new(marker)));
                }
            }
        }
    }
    apply(&mut Mark, block);
}

/// Takes the markers of `keep_imports` out again.
pub(in crate::script::language) fn unmark_imports(block: &mut StmtBlock) {
    struct Unmark;
    impl Pass for Unmark {
        fn block(&mut self, block: &mut StmtBlock) {
            block.statements_mut().retain(|statement| !matches!(statement, Stmt::Expr(marker) if matches!(**marker, Expr::Custom(..))));
        }
    }
    apply(&mut Unmark, block);
}

/// Gives a caught error the lines and the names that the user wrote. Rhai counts the lines of all
/// the sources together, and knows an imported function by another name.
pub(super) struct MendCaught<'a>(pub(super) &'a Rewriter<'a>);

impl Pass for MendCaught<'_> {
    fn statement(&mut self, statement: &mut Stmt) {
        let Stmt::TryCatch(flow, _) = statement else { return };
        let Some(name) = name_of(&flow.expr).cloned() else { return };
        let mend = self.0.action(Vec::new(), Position::NONE, move |context, _, session| {
            context.scope_mut().get_mut(&name).into_iter().for_each(|error| mend(error, session));
            Ok(Dynamic::UNIT)
        });
        flow.branch.statements_mut().insert(0, Stmt::Expr(Box::new(mend)));
    }
}

/// The tag of an error that has been mended, since it may be thrown and caught again.
const MENDED: i32 = -1;

fn mend(error: &mut Dynamic, session: &Session) {
    let is_rhais = |map: &Map| {
        map.contains_key("message")
            && map.get("error").is_some_and(|kind| kind.to_string().starts_with("Error"))
    };
    if error.tag() == MENDED || !error.read_lock::<Map>().is_some_and(|map| is_rhais(&map)) {
        return;
    }
    error.set_tag(MENDED);
    let own_line = |line: u16| {
        session.locate(Position::new(line.max(1), 1)).map_or(line.into(), |spot| spot.line)
    };
    for (key, value) in error.write_lock::<Map>().iter_mut().flat_map(|map| map.iter_mut()) {
        if let Some(line) =
            value.as_int().ok().filter(|_| key == "line").and_then(|line| line.try_into().ok())
        {
            *value = (own_line(line) as i64).into();
        } else if let Some(text) =
            value.read_lock::<ImmutableString>().map(|text| visible_name(&text))
        {
            *value = with_lines(&text, own_line).into();
        }
    }
}

/// Replaces the line in each `(line 3, position 7)`.
fn with_lines(text: &str, own_line: impl Fn(u16) -> usize) -> String {
    let mend = |(index, piece): (usize, &str)| {
        let parts = piece.split_once(", position ").filter(|_| index > 0);
        let mended = parts.and_then(|(line, rest)| {
            Some(format!("{}, position {rest}", own_line(line.parse().ok()?)))
        });
        mended.unwrap_or_else(|| piece.to_owned())
    };
    text.split("(line ").enumerate().map(mend).collect::<Vec<_>>().join("(line ")
}
