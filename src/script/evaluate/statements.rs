//! Statements. Each has a value, and a block's value is that of its last statement.

use std::ops::Range;

use rhai::{
    ASTFlags, Array, Dynamic, EvalAltResult, Expr, Map, Position, RangeCase, Stmt,
    SwitchCasesCollection,
};

use super::frame::{Code, Condition, Frame, Jump, Operand, Outcome, Unwind, proceed};
use super::scope::Translator;
use crate::cow::{copy, inside, is_plain, peek};
use crate::jit::case_hash;

impl Translator<'_> {
    pub(super) fn block(&mut self, statements: &[Stmt]) -> Code {
        match self.scoped(|this| this.sequence(statements)) {
            (code, variables) if variables.is_empty() => code,
            (code, variables) => Code::raw(move |frame| {
                let result = code.outcome(frame);
                frame.release(variables.clone());
                result
            }),
        }
    }

    /// Statements whose variables the caller frees.
    pub(super) fn sequence(&mut self, statements: &[Stmt]) -> Code {
        let mut codes: Vec<Code> =
            statements.iter().map(|statement| self.statement(statement)).collect();
        let last = codes.pop().unwrap_or_else(|| Code::new(|_| Ok(Dynamic::UNIT)));
        let code = match codes.is_empty() {
            true => last,
            false => Code::raw(move |frame| {
                for code in &codes {
                    let _ = proceed!(code.outcome(frame).discard());
                }
                last.outcome(frame)
            }),
        };
        if statements.iter().any(|statement| matches!(statement, Stmt::Import(..))) {
            self.with_own_imports(code)
        } else {
            code
        }
    }

    pub(super) fn statement(&mut self, statement: &Stmt) -> Code {
        match statement {
            Stmt::Expr(expression) => self.expression(expression),
            Stmt::FnCall(call, at) => self.call(call, *at),
            Stmt::Block(block) => self.block(block.statements()),
            Stmt::Var(parts, flags, _) => {
                let value = self.operand(&parts.1);
                let slot = self.scope.declare(&parts.0.name, flags.contains(ASTFlags::CONSTANT));
                Code::raw(move |frame| value.outcome(frame).put(&mut frame.slots[slot]))
            }
            Stmt::Assignment(parts) => self.assignment(&parts.0, &parts.1),
            Stmt::If(flow, _) => {
                let (condition, yes) =
                    (self.condition(&flow.expr), self.block(flow.body.statements()));
                let no = (!flow.branch.is_empty()).then(|| self.block(flow.branch.statements()));
                Code::raw(move |frame| {
                    condition.choose(frame, |frame, truth| match (truth, &no) {
                        (true, _) => yes.outcome(frame),
                        (false, Some(no)) => no.outcome(frame),
                        (false, None) => Outcome::UNIT,
                    })
                })
            }
            Stmt::Switch(parts, _) => self.switch(&parts.0, &parts.1),
            Stmt::While(..) | Stmt::Do(..) | Stmt::For(..) => self.repetition(statement),
            Stmt::BreakLoop(value, flags, _) => self.jump(
                if flags.contains(ASTFlags::BREAK) { Jump::Break } else { Jump::Continue },
                value.as_deref(),
            ),
            Stmt::Return(value, flags, at) if flags.contains(ASTFlags::BREAK) => {
                self.throw(value.as_deref(), *at)
            }
            Stmt::Return(value, ..) => self.jump(Jump::Return, value.as_deref()),
            Stmt::TryCatch(flow, _) => self.attempt(flow),
            Stmt::Import(parts, _) => {
                self.scope.imports.push(parts.1.name.clone());
                self.import(&parts.0, &parts.1.name)
            }
            // An `export` stands only among the outermost statements, which see to it.
            _ => Code::new(|_| Ok(Dynamic::UNIT)),
        }
    }

    fn optional(&mut self, value: Option<&Expr>) -> Operand {
        value.map_or(Operand::Constant(Dynamic::UNIT), |value| self.operand(value))
    }

    fn jump(&mut self, jump: Jump, value: Option<&Expr>) -> Code {
        let value = self.optional(value);
        Code::raw(move |frame| {
            let _ = proceed!(value.outcome(frame).put(&mut frame.carried));
            frame.jump = jump;
            Err(Unwind(None)).into()
        })
    }

    fn throw(&mut self, value: Option<&Expr>, at: Position) -> Code {
        let value = self.optional(value);
        Code::new(move |frame| Err(EvalAltResult::ErrorRuntime(value.value(frame)?, at).into()))
    }

    /// Rhai tries the arms with equal values, then those with ranges, then the default.
    fn switch(&mut self, subject: &Expr, switch: &SwitchCasesCollection) -> Code {
        let mut cases: foldhash::HashMap<u64, Vec<usize>> = Default::default();
        for (hash, case) in &switch.cases {
            let twin = self.env.session.code.twin_cases.borrow().get(hash).copied();
            for hash in twin.into_iter().chain([*hash]) {
                let arms = cases.entry(hash).or_default();
                arms.extend(&case.blocks);
                arms.sort_unstable();
            }
        }
        let (subject, ranges, default): (_, Vec<RangeCase>, _) =
            (self.operand(subject), switch.ranges.to_vec(), switch.def_case);
        let arms: Vec<(Condition, Code)> = switch
            .expressions
            .iter()
            .map(|arm| (self.condition(&arm.lhs), self.expression(&arm.rhs)))
            .collect();
        Code::new(move |frame: &mut Frame| {
            let value = subject.value(frame)?;
            let value = crate::script::containers::share_in(&value)
                .map_or_else(|| copy(&value), |share| share.value());
            if is_hashable(&value, 0) {
                let equal = cases.get(&case_hash(&value)).into_iter().flatten().copied();
                for arm in equal.chain(
                    ranges.iter().filter(|range| range.contains(&value)).map(RangeCase::index),
                ) {
                    if arms[arm].0.holds(frame)? {
                        drop(value);
                        return arms[arm].1.run(frame);
                    }
                }
            }
            drop(value);
            default.map_or(Ok(Dynamic::UNIT), |arm| arms[arm].1.run(frame))
        })
    }
}

/// Whether a value can be a case, which no expression can nest deeper than this.
fn is_hashable(value: &Dynamic, depth: usize) -> bool {
    let (value, inner) = (peek(value), |item| is_hashable(item, depth + 1));
    is_plain(value)
        || value.is_string()
        || inside::<Range<i64>>(value).is_some()
        || depth < crate::script::runtime::MAX_EXPRESSION_DEPTH
            && (inside::<Array>(value).is_some_and(|items| items.iter().all(inner))
                || inside::<Map>(value).is_some_and(|map| map.values().all(inner)))
}
