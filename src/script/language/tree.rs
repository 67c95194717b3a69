//! Reading and changing Rhai's syntax tree.

use std::mem::take;
use std::rc::Rc;

use rhai::{
    ASTFlags, ASTNode, BinaryExpr, CustomExpr, Dynamic, Engine, EvalContext, Expr, Expression,
    FnCallExpr, Ident, ImmutableString, Namespace, Position, ScriptFuncDef, Stmt, StmtBlock,
};

use crate::script::runtime::Fallible;

/// Casts a pointer to a function's `body`, whose type Rhai does not export.
const fn block_in<Body>(body: *const Body) -> *const StmtBlock {
    const { assert!(size_of::<Body>() == size_of::<StmtBlock>()) };
    body.cast()
}

#[allow(unsafe_code, reason = "Rhai has no other way to a function's statements")]
pub(super) fn body(function: &ScriptFuncDef) -> &StmtBlock {
    // SAFETY: In the pinned version of Rhai, the parser makes every body as the variant
    // `Statements(StmtBlock)` of an enum. The enum is no larger than that field, as `block_in`
    // checks, so the field begins where the enum does.
    unsafe { &*block_in(&raw const function.body) }
}

#[allow(unsafe_code, reason = "Rhai has no other way to a function's statements")]
pub(super) fn body_mut(function: &mut ScriptFuncDef) -> &mut StmtBlock {
    // SAFETY: As in `body`. The pointer comes from a unique reference, and any block is valid there.
    unsafe { &mut *block_in(&raw mut function.body).cast_mut() }
}

pub(crate) fn is_closure_name(name: &str) -> bool {
    name.starts_with("anon$")
}

/// Whether Rhai or a rewrite made the name up, as for a closure. No user can write such a name.
pub(crate) fn is_generated_name(name: &str) -> bool {
    name.contains('$')
}

/// Calls `visit` on the path to each node, from the outermost statement on.
pub(super) fn walk(statements: &[Stmt], visit: &mut dyn FnMut(&[ASTNode])) {
    for statement in statements {
        statement.walk(&mut Vec::new(), &mut |path: &[ASTNode]| visit_node(path, visit));
    }
}

pub(super) fn walk_expression(expression: &Expr, visit: &mut dyn FnMut(&[ASTNode])) {
    expression.walk(&mut Vec::new(), &mut |path: &[ASTNode]| visit_node(path, visit));
}

fn visit_node(path: &[ASTNode], visit: &mut dyn FnMut(&[ASTNode])) -> bool {
    visit(path);
    // Rhai's walk leaves out the value of a `break`.
    if let Some(ASTNode::Stmt(Stmt::BreakLoop(Some(value), ..))) = path.last() {
        value.walk(&mut path.to_vec(), &mut |path: &[ASTNode]| visit_node(path, visit));
    }
    true
}

/// A call in the style of a function, which an operator is too.
pub(super) fn call_at<'a>(node: &ASTNode<'a>) -> Option<(&'a FnCallExpr, Position)> {
    match *node {
        ASTNode::Stmt(Stmt::FnCall(call, at)) | ASTNode::Expr(Expr::FnCall(call, at)) => {
            Some((call, *at))
        }
        _ => None,
    }
}

/// The name of a variable that no module qualifies.
pub(super) fn name_of(expression: &Expr) -> Option<&ImmutableString> {
    match expression {
        Expr::Variable(variable, ..) if variable.2.is_empty() => Some(&variable.1),
        _ => None,
    }
}

/// Whether this is a variable that the parser found no declaration of in its own function: one
/// that is captured, or is from an earlier entry at the prompt, or a function's or a built-in's name.
pub(super) fn is_outer(expression: &Expr) -> bool {
    matches!(expression, Expr::Variable(variable, None, _) if variable.0.is_none() && variable.2.is_empty())
}

/// A variable that is looked up by its name.
pub(super) fn variable(name: impl Into<ImmutableString>, at: Position) -> Expr {
    Expr::Variable(Box::new((None, name.into(), Namespace::NONE, 0)), None, at)
}

/// What a closure captures, if the expression is one. The parser turns a closure with captures into
/// a block that shares the variables and curries them in.
pub(super) fn captures(expression: &Expr) -> Option<Vec<&Ident>> {
    match expression {
        Expr::DynamicConstant(constant, _) if constant.is_fnptr() => Some(Vec::new()),
        Expr::Stmt(block) => match block.statements().first()? {
            Stmt::Share(shared) => Some(shared.iter().map(|(variable, _)| variable).collect()),
            _ => None,
        },
        _ => None,
    }
}

/// The root of a chain such as `a[i].row.abs()`, and its steps, each with whether it is an index.
/// Anything else is a root with no steps.
pub(super) fn steps(chain: &Expr) -> (&Expr, Vec<(&Expr, bool)>) {
    let (Expr::Dot(first, ..) | Expr::Index(first, ..)) = chain else { return (chain, Vec::new()) };
    let (mut node, mut steps) = (chain, Vec::new());
    // The parser nests a chain to the right.
    while let Expr::Dot(pair, flags, _) | Expr::Index(pair, flags, _) = node {
        let is_index = matches!(node, Expr::Index(..));
        match &pair.rhs {
            Expr::Dot(rest, ..) | Expr::Index(rest, ..) if !flags.contains(ASTFlags::BREAK) => {
                steps.push((&rest.lhs, is_index));
                node = &pair.rhs;
            }
            last => {
                steps.push((last, is_index));
                break;
            }
        }
    }
    (&first.lhs, steps)
}

pub(super) fn method_of(step: &Expr) -> Option<&FnCallExpr> {
    if let Expr::MethodCall(call, _) = step { Some(call) } else { None }
}

/// A chain, taken apart so that it can be changed.
pub(super) struct Chain {
    pub(super) root: Expr,
    pub(super) links: Vec<Link>,
}

pub(super) struct Link {
    /// An index, a property or a method.
    pub(super) step: Expr,
    pub(super) is_index: bool,
    /// Whether it is written `?.` or `?[`.
    pub(super) is_optional: bool,
    pub(super) position: Position,
}

impl Chain {
    pub(super) fn of(expression: Expr) -> Self {
        let (mut parts, mut links, mut rest) = (Vec::new(), Vec::new(), expression);
        loop {
            let is_index = matches!(rest, Expr::Index(..));
            let (Expr::Dot(pair, flags, position) | Expr::Index(pair, flags, position)) = rest
            else {
                break;
            };
            let is_optional = flags.contains(ASTFlags::NEGATED);
            links.push(Link { step: Expr::default(), is_index, is_optional, position });
            parts.push(pair.lhs);
            rest = pair.rhs;
            if flags.contains(ASTFlags::BREAK) {
                break;
            }
        }
        parts.push(rest);
        let root = parts.remove(0);
        links.iter_mut().zip(parts).for_each(|(link, step)| link.step = step);
        Self { root, links }
    }

    pub(super) fn into_expression(mut self) -> Expr {
        let Some(last) = self.links.last_mut() else { return self.root };
        let (mut rhs, mut is_last) = (take(&mut last.step), true);
        while let Some(link) = self.links.pop() {
            let lhs = take(self.links.last_mut().map_or(&mut self.root, |before| &mut before.step));
            let mut flags = ASTFlags::empty();
            flags.set(ASTFlags::NEGATED, link.is_optional);
            flags.set(ASTFlags::BREAK, is_last && link.is_index);
            let node = if link.is_index { Expr::Index } else { Expr::Dot };
            (rhs, is_last) = (node(Box::new(BinaryExpr { lhs, rhs }), flags, link.position), false);
        }
        rhs
    }

    /// Makes the links before this one into the root, so that the others work on a copy of their value.
    pub(super) fn split_at(&mut self, link: usize) {
        let start = Self { root: take(&mut self.root), links: self.links.drain(..link).collect() };
        self.root = copied(start.into_expression());
    }

    pub(super) fn has_optional_link(&self) -> bool {
        self.links.iter().any(|link| link.is_optional)
    }
}

/// The same value, but never a captured variable itself. A block gives a copy of that.
pub(super) fn copied(expression: Expr) -> Expr {
    let at = expression.start_position();
    in_block(expression, at)
}

pub(super) fn in_block(expression: Expr, at: Position) -> Expr {
    Expr::Stmt(Box::new(StmtBlock::new([Stmt::Expr(Box::new(expression))], at, Position::NONE)))
}

type Action = Rc<dyn Fn(&mut EvalContext, &[Expression]) -> Fallible<Dynamic>>;

/// No script can spell this, so only `action` makes such a node.
const ACTION: &str = "$action";

/// An expression that runs Rust code. That code is given the `inputs`, not yet evaluated.
pub(super) fn action(
    inputs: Vec<Expr>,
    at: Position,
    run: impl Fn(&mut EvalContext, &[Expression]) -> Fallible<Dynamic> + 'static,
) -> Expr {
    let node = CustomExpr {
        inputs: inputs.into_iter().collect(),
        tokens: [ACTION.into()].into_iter().collect(),
        state: Dynamic::from(Rc::new(run) as Action),
        scope_may_be_changed: false,
        self_terminated: false,
    };
    Expr::Custom(Box::new(node), at)
}

pub(super) fn install_actions(engine: &mut Engine) {
    engine.register_custom_syntax_with_state_raw(
        ACTION,
        |_, _, _| Ok(None),
        false,
        |context, inputs, state| {
            state.read_lock::<Action>().expect("`action` made the node")(context, inputs)
        },
    );
}

/// How an expression's value is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    /// It must be true or false.
    Tested,
    /// It is only looked at, as an index is, or it is copied into a variable.
    Read,
    /// It may be kept as it is: as an argument, an item or a result.
    Kept,
    /// It is the root of a chain, or one of its properties or methods.
    InChain,
    /// It is assigned to, or is the root of a chain that is.
    Assigned,
}

/// One change to a tree. Each hook is called on a node after it has been called on the node's parts.
pub(super) trait Pass {
    fn block(&mut self, _: &mut StmtBlock) {}
    fn statement(&mut self, _: &mut Stmt) {}
    fn expression(&mut self, _: &mut Expr, _: Use) {}
}

pub(super) fn apply(pass: &mut dyn Pass, block: &mut StmtBlock) {
    block.statements_mut().iter_mut().for_each(|statement| in_statement(pass, statement));
    pass.block(block);
}

fn in_statement(pass: &mut dyn Pass, statement: &mut Stmt) {
    match statement {
        Stmt::If(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..) => {
            in_expression(pass, &mut flow.expr, Use::Tested);
            apply(pass, &mut flow.body);
            apply(pass, &mut flow.branch);
        }
        Stmt::TryCatch(flow, _) => {
            apply(pass, &mut flow.body);
            apply(pass, &mut flow.branch);
        }
        Stmt::For(parts, _) => {
            in_expression(pass, &mut parts.2.expr, Use::Kept);
            apply(pass, &mut parts.2.body);
        }
        Stmt::Switch(parts, _) => {
            in_expression(pass, &mut parts.0, Use::Read);
            for case in &mut parts.1.expressions {
                in_expression(pass, &mut case.lhs, Use::Tested);
                in_expression(pass, &mut case.rhs, Use::Kept);
            }
        }
        Stmt::Var(parts, ..) => in_expression(pass, &mut parts.1, Use::Read),
        Stmt::Import(parts, _) => in_expression(pass, &mut parts.0, Use::Read),
        Stmt::Assignment(parts) => {
            let usage = if parts.0.is_op_assignment() { Use::Kept } else { Use::Read };
            in_expression(pass, &mut parts.1.rhs, usage);
            in_expression(pass, &mut parts.1.lhs, Use::Assigned);
        }
        Stmt::FnCall(call, at) => {
            let mut expression = Expr::FnCall(call.clone(), *at);
            in_expression(pass, &mut expression, Use::Kept);
            *statement = match expression {
                Expr::FnCall(call, at) => Stmt::FnCall(call, at),
                other => Stmt::Expr(Box::new(other)),
            };
        }
        Stmt::Block(block) => apply(pass, block),
        Stmt::Expr(value) | Stmt::BreakLoop(Some(value), ..) | Stmt::Return(Some(value), ..) => {
            in_expression(pass, value, Use::Kept)
        }
        _ => {}
    }
    pass.statement(statement);
}

fn in_expression(pass: &mut dyn Pass, expression: &mut Expr, usage: Use) {
    let mut each = |parts: &mut [Expr], usage| {
        parts.iter_mut().for_each(|part| in_expression(pass, part, usage))
    };
    match expression {
        Expr::Array(items, _) => each(items, Use::Kept),
        Expr::InterpolatedString(parts, _) => each(parts, Use::Read),
        Expr::And(terms, _) | Expr::Or(terms, _) => each(terms, Use::Tested),
        Expr::Coalesce(terms, _) => each(terms, Use::Kept),
        Expr::Custom(node, _) => each(&mut node.inputs, Use::Kept),
        Expr::FnCall(call, _) | Expr::MethodCall(call, _) => {
            // Of the operators, only `+` keeps its operands: it joins arrays.
            let usage =
                if call.is_operator_call() && call.name != "+" { Use::Read } else { Use::Kept };
            each(&mut call.args, usage);
        }
        Expr::Map(map, _) => {
            map.0.iter_mut().for_each(|(_, value)| in_expression(pass, value, Use::Kept))
        }
        Expr::Stmt(block) => apply(pass, block),
        Expr::Dot(..) | Expr::Index(..) => {
            let mut chain = Chain::of(take(expression));
            in_expression(
                pass,
                &mut chain.root,
                if usage == Use::Assigned { usage } else { Use::InChain },
            );
            for link in &mut chain.links {
                in_expression(
                    pass,
                    &mut link.step,
                    if link.is_index { Use::Read } else { Use::InChain },
                );
            }
            *expression = chain.into_expression();
        }
        _ => {}
    }
    pass.expression(expression, usage);
}
