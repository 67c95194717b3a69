//! Reading Rhai's syntax tree.

use rhai::{
    ASTFlags, ASTNode, Expr, FnCallExpr, Ident, ImmutableString, Position, ScriptFuncDef,
    ScriptFuncPayload, Stmt,
};

pub(crate) fn body(function: &ScriptFuncDef) -> &[Stmt] {
    let ScriptFuncPayload::Statements(block) = &function.body;
    block.statements()
}

pub(crate) fn is_closure_name(name: &str) -> bool {
    name.starts_with("anon$")
}

/// Calls `visit` on the path to each node, from the outermost statement on.
pub(crate) fn walk<'a>(statements: &'a [Stmt], visit: &mut dyn FnMut(&[ASTNode<'a>])) {
    let path = &mut Vec::new();
    statements.iter().for_each(|statement| descend(ASTNode::Stmt(statement), path, visit));
}

/// Rhai's own walk leaves some nodes out, and does not let them outlast the visit.
fn descend<'a>(
    node: ASTNode<'a>,
    path: &mut Vec<ASTNode<'a>>,
    visit: &mut dyn FnMut(&[ASTNode<'a>]),
) {
    path.push(node);
    visit(path);
    let (mut parts, mut blocks): (Vec<&Expr>, [&[Stmt]; 2]) = Default::default();
    match node {
        ASTNode::Stmt(Stmt::FnCall(call, _))
        | ASTNode::Expr(Expr::FnCall(call, _) | Expr::MethodCall(call, _)) => {
            parts.extend(&call.args)
        }
        ASTNode::Stmt(Stmt::If(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..)) => {
            parts.push(&flow.expr);
            blocks = [flow.body.statements(), flow.branch.statements()];
        }
        ASTNode::Stmt(Stmt::TryCatch(flow, _)) => {
            blocks = [flow.body.statements(), flow.branch.statements()]
        }
        ASTNode::Stmt(Stmt::For(all, _)) => {
            parts.push(&all.2.expr);
            blocks[0] = all.2.body.statements();
        }
        ASTNode::Stmt(Stmt::Switch(all, _)) => {
            parts.push(&all.0);
            parts.extend(all.1.expressions.iter().flat_map(|arm| [&arm.lhs, &arm.rhs]));
        }
        ASTNode::Stmt(Stmt::Var(all, ..)) => parts.push(&all.1),
        ASTNode::Stmt(Stmt::Import(all, _)) => parts.push(&all.0),
        ASTNode::Stmt(Stmt::Assignment(all)) => parts.extend([&all.1.lhs, &all.1.rhs]),
        ASTNode::Stmt(Stmt::Block(block)) | ASTNode::Expr(Expr::Stmt(block)) => {
            blocks[0] = block.statements()
        }
        ASTNode::Stmt(
            Stmt::Expr(value) | Stmt::BreakLoop(Some(value), ..) | Stmt::Return(Some(value), ..),
        ) => parts.push(value),
        ASTNode::Expr(Expr::Array(items, _) | Expr::InterpolatedString(items, _)) => {
            parts.extend(items)
        }
        ASTNode::Expr(Expr::And(terms, _) | Expr::Or(terms, _) | Expr::Coalesce(terms, _)) => {
            parts.extend(&***terms)
        }
        ASTNode::Expr(Expr::Map(map, _)) => parts.extend(map.0.iter().map(|field| &field.1)),
        ASTNode::Expr(Expr::Index(pair, ..) | Expr::Dot(pair, ..)) => {
            parts.extend([&pair.lhs, &pair.rhs])
        }
        _ => {}
    }
    parts.into_iter().for_each(|part| descend(ASTNode::Expr(part), path, visit));
    blocks
        .into_iter()
        .flatten()
        .for_each(|statement| descend(ASTNode::Stmt(statement), path, visit));
    path.pop();
}

/// A call in the style of a function, which an operator is too.
pub(crate) fn call_at<'a>(node: &ASTNode<'a>) -> Option<(&'a FnCallExpr, Position)> {
    match *node {
        ASTNode::Stmt(Stmt::FnCall(call, at)) | ASTNode::Expr(Expr::FnCall(call, at)) => {
            Some((call, *at))
        }
        _ => None,
    }
}

/// The name of a variable that no module qualifies.
pub(crate) fn name_of(expression: &Expr) -> Option<&ImmutableString> {
    match expression {
        Expr::Variable(variable, ..) if variable.2.is_empty() => Some(&variable.1),
        _ => None,
    }
}

/// Whether this is a variable that the parser found no declaration of in its own function: one
/// that is captured, or is from an earlier entry at the prompt, or a function's or a built-in's name.
pub(crate) fn is_outer(expression: &Expr) -> bool {
    matches!(expression, Expr::Variable(variable, None, _) if variable.0.is_none() && variable.2.is_empty())
}

/// What a closure captures, if the expression is one. The parser turns a closure with captures into
/// a block that shares the variables and curries them in.
pub(crate) fn captures(expression: &Expr) -> Option<Vec<&Ident>> {
    match expression {
        Expr::DynamicConstant(constant, _) if constant.is_fnptr() => Some(Vec::new()),
        Expr::Stmt(block) => match block.statements().first()? {
            Stmt::Share(shared) => Some(shared.iter().map(|(variable, _)| variable).collect()),
            _ => None,
        },
        _ => None,
    }
}

/// One step of a chain.
#[derive(Clone, Copy)]
pub(crate) struct Link<'e> {
    /// An index, a property or a method.
    pub(crate) step: &'e Expr,
    pub(crate) is_index: bool,
    /// Whether it is written `?.` or `?[`.
    pub(crate) is_optional: bool,
    /// That of its dot or its bracket.
    pub(crate) position: Position,
}

impl<'e> Link<'e> {
    pub(crate) fn method(&self) -> Option<&'e FnCallExpr> {
        if let Expr::MethodCall(call, _) = self.step { Some(call) } else { None }
    }
}

/// The root of a chain such as `a[i].row.abs()`, and its links. Anything else is a root with no links.
pub(crate) fn links(chain: &Expr) -> (&Expr, Vec<Link<'_>>) {
    let (Expr::Dot(first, ..) | Expr::Index(first, ..)) = chain else { return (chain, Vec::new()) };
    let (mut node, mut links) = (Some(chain), Vec::new());
    // The parser nests a chain to the right.
    while let Some(
        parent @ (Expr::Dot(pair, flags, position) | Expr::Index(pair, flags, position)),
    ) = node
    {
        let step;
        (step, node) = match &pair.rhs {
            Expr::Dot(rest, ..) | Expr::Index(rest, ..) if !flags.contains(ASTFlags::BREAK) => {
                (&rest.lhs, Some(&pair.rhs))
            }
            last => (last, None),
        };
        links.push(Link {
            step,
            is_index: matches!(parent, Expr::Index(..)),
            is_optional: flags.contains(ASTFlags::NEGATED),
            position: *position,
        });
    }
    (&first.lhs, links)
}
