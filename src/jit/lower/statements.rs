//! Statements. Each has a value, and a block's value is that of its last statement.

use std::collections::BTreeSet;

use rhai::{ASTFlags, Dynamic, Expr, FlowControl, Ident, RangeCase, Stmt, SwitchCasesCollection};

use super::chains::nodes_of;
use super::flow::if_reached;
use super::loops::Loop;
use super::state::{Access, Exits, Lowered, Lowering, Stop, address_of};

use super::value::Value;
use crate::jit::case_hash;
use crate::jit::ir::{Maths, Op, TextFunction, Word};

/// The most arms in a `switch`. Each is translated inside the one before, so this bounds the
/// recursion.
const MAX_ARMS: usize = 256;

impl Lowering<'_> {
    pub(super) fn block(&mut self, statements: &[Stmt]) -> Lowered {
        self.scoped(|this| {
            statements.iter().try_fold(Value::Unit, |_, statement| this.statement(statement))
        })
    }

    pub(super) fn statement(&mut self, statement: &Stmt) -> Lowered {
        let key = address_of(statement);
        if let Some(refusal) = self.skipped.iter().find(|refusal| refusal.statement == Some(key)) {
            self.ir.position = refusal.position;
            return self.fault();
        }
        let mut result = self.unskipped(key, statement);
        if let Err(Stop::Refused(refusal)) = &mut result
            && refusal.statement == Some(0)
        {
            refusal.statement = Some(key);
        }
        result
    }

    fn unskipped(&mut self, key: usize, statement: &Stmt) -> Lowered {
        self.at(statement.position())?;
        match statement {
            Stmt::Noop(_) => Ok(Value::Unit),
            Stmt::Expr(expression) => self.expression(expression),
            Stmt::FnCall(call, position) => self.call(call, *position),
            Stmt::Block(block) => self.block(block.statements()),
            Stmt::Var(variable, flags, _) => {
                let value = self.expression(&variable.1)?;
                let access = if flags.contains(ASTFlags::CONSTANT) {
                    Access::Constant
                } else {
                    Access::Free
                };
                self.declare(&variable.0.name, value, access);
                Ok(Value::Unit)
            }
            Stmt::Assignment(assignment) => self.assign(key, &assignment.0, &assignment.1),
            Stmt::If(flow, _) => {
                let condition = self.condition(&flow.expr)?;
                let (yes, no) = (flow.body.statements(), flow.branch.statements());
                self.choose(condition, |this| this.block(yes), |this| this.block(no))
            }
            Stmt::Switch(switch, _) => {
                let subject = self.expression(&switch.0)?;
                self.split(subject, &mut |this, subject| this.switch(&subject, &switch.1))
            }
            Stmt::While(flow, _) => self.while_loop(key, flow),
            Stmt::Do(flow, flags, _) => self.do_loop(key, flow, flags.contains(ASTFlags::NEGATED)),
            Stmt::For(parts, _) => self.for_loop(key, &parts.0, parts.1.as_ref(), &parts.2),
            Stmt::BreakLoop(value, flags, _) => {
                let value = self.optional(value.as_deref())?;
                let way = usize::from(!flags.contains(ASTFlags::BREAK));
                let Some(mut ways) = self.frame.enclosing_loop.take() else {
                    return self.unsupported("`break` or `continue` in the head of a loop");
                };
                ways[way].edges.push(self.edge(ways[way].depth, value));
                self.frame.enclosing_loop = Some(ways);
                Err(Stop::Unreachable)
            }
            // This is `throw`.
            Stmt::Return(_, flags, _) if flags.contains(ASTFlags::BREAK) => self.fault(),
            Stmt::Return(value, ..) => {
                let value = self.optional(value.as_deref())?;
                let edge = self.edge(self.frame.returns.depth, value);
                self.frame.returns.edges.push(edge);
                Err(Stop::Unreachable)
            }
            Stmt::Share(variables) => {
                self.sharing = variables.iter().map(|variable| variable.0.name.clone()).collect();
                Ok(Value::Unit)
            }
            // An error is a fault, so the evaluator will come to the `catch`.
            Stmt::TryCatch(flow, _) => self.block(flow.body.statements()),
            _ => self.unsupported("`import`"),
        }
    }

    fn optional(&mut self, expression: Option<&Expr>) -> Lowered {
        expression.map_or(Ok(Value::Unit), |expression| self.expression(expression))
    }

    pub(super) fn condition(&mut self, expression: &Expr) -> Lowered<Word> {
        let value = self.expression(expression)?;
        self.truth(value)
    }

    /// The condition of a loop. A `break` in it would belong to the loop outside.
    pub(super) fn loop_condition(&mut self, expression: &Expr) -> Lowered<Word> {
        let outer = self.frame.enclosing_loop.take();
        let condition = self.condition(expression);
        self.frame.enclosing_loop = outer;
        condition
    }

    /// Lowers one iteration of a loop's body. The edges from `continue` are returned without being
    /// merged.
    fn turn(&mut self, flow: &FlowControl, exits: &mut Exits) -> Lowered<(Option<Value>, Exits)> {
        let continues = Exits { depth: self.slots.len(), edges: Vec::new() };
        let outer = self.frame.enclosing_loop.replace([std::mem::take(exits), continues]);
        let end = if_reached(self.block(flow.body.statements()));
        let [breaks, continues] =
            std::mem::replace(&mut self.frame.enclosing_loop, outer).unwrap_or_default();
        *exits = breaks;
        Ok((end?, continues))
    }

    pub(super) fn whole_turn(&mut self, flow: &FlowControl, exits: &mut Exits) -> Lowered<()> {
        let (end, mut continues) = self.turn(flow, exits)?;
        continues.edges.extend(end.map(|_| self.edge(continues.depth, Value::Unit)));
        self.merge(continues.edges).map(drop)
    }

    fn while_loop(&mut self, key: usize, flow: &FlowControl) -> Lowered {
        let is_endless = matches!(flow.expr, Expr::Unit(_) | Expr::BoolConstant(true, _));
        if is_endless {
            self.long_loops.insert(key);
        }
        self.repeat(&Loop {
            key,
            test: &|this| if is_endless { Ok(Word::ONE) } else { this.loop_condition(&flow.expr) },
            body: &|this, exits| this.whole_turn(flow, exits),
            most_turns: None,
        })
    }

    /// In Rhai, `continue` skips the condition of such a loop.
    pub(super) fn do_turn(
        &mut self,
        flow: &FlowControl,
        is_until: bool,
        exits: &mut Exits,
    ) -> Lowered<()> {
        let (end, mut continues) = self.turn(flow, exits)?;
        let test = |this: &mut Self| {
            let condition = this.loop_condition(&flow.expr)?;
            let goes_on = if is_until { this.ir.not(condition) } else { condition };
            this.leave_unless(goes_on, Value::Unit, exits)
        };
        if end.is_some() && if_reached({ test }(self))?.is_some() {
            continues.edges.push(self.edge(continues.depth, Value::Unit));
        }
        self.merge(continues.edges).map(drop)
    }

    pub(super) fn for_turn(
        &mut self,
        (item, counter): (&Ident, Option<&Ident>),
        flow: &FlowControl,
        value: Value,
        index: Word,
        exits: &mut Exits,
    ) -> Lowered<()> {
        self.scoped(|this| {
            if let Some(counter) = counter {
                this.declare(&counter.name, Value::Int(index), Access::Free);
            }
            this.declare(&item.name, value, Access::Free);
            this.whole_turn(flow, exits)
        })
    }

    fn do_loop(&mut self, key: usize, flow: &FlowControl, is_until: bool) -> Lowered {
        let body = |this: &mut Self, exits: &mut Exits| this.do_turn(flow, is_until, exits);
        self.long_loops.insert(key);
        self.repeat(&Loop { key, test: &|_| Ok(Word::ONE), body: &body, most_turns: None })
    }

    fn for_loop(
        &mut self,
        key: usize,
        item: &Ident,
        counter: Option<&Ident>,
        flow: &FlowControl,
    ) -> Lowered {
        self.looped_over = nodes_of(&flow.expr).1.last().map_or(0, |[node, _]| address_of(*node));
        let sequence = self.expression(&flow.expr)?.shared();
        self.split(sequence, &mut |this, sequence| {
            this.each(key, &sequence, &|this, value, index, exits| {
                this.for_turn((item, counter), flow, value, index, exits)
            })
        })
    }

    /// Rhai tries the arms with equal values, then those with ranges, then the default.
    fn switch(&mut self, subject: &Value, switch: &SwitchCasesCollection) -> Lowered {
        let hash = match subject {
            Value::Int(n) => self.ir.unary(Op::Call(Maths::HASH_INT), *n),
            Value::Float(x) if switch.ranges.is_empty() => {
                self.ir.unary(Op::Call(Maths::HASH_FLOAT), *x)
            }
            Value::Bool(truth) => {
                let [yes, no] =
                    [true, false].map(|truth| Word::Const(case_hash(&truth.into()) as i64));
                self.ir.select(*truth, yes, no)
            }
            Value::Unit => Word::Const(case_hash(&Dynamic::UNIT) as i64),
            Value::Char(c) => self.ir.unary(Op::Call(Maths::HASH_CHAR), *c),
            _ if subject.is_text() => {
                let hash = self.text_function(
                    TextFunction::Hash,
                    std::slice::from_ref(subject),
                    Word::ZERO,
                )?;
                self.int(hash)?
            }
            _ => return self.unsupported(format_args!("`switch` on {}", subject.describe())),
        };
        let cases = switch
            .cases
            .iter()
            .flat_map(|(&hash, case)| case.blocks.iter().map(move |&arm| (arm, hash)));
        let with_twin = |(arm, hash)| {
            self.host.twin_case(hash).into_iter().chain([hash]).map(move |it| (arm, it))
        };
        let cases: BTreeSet<_> = cases.flat_map(with_twin).collect();
        let mut tests: Vec<(usize, Word)> = Vec::new();
        for (arm, case) in cases {
            let is_it = self.ir.binary(Op::Eq, hash, Word::Const(case as i64));
            match tests.last_mut() {
                Some((last, any)) if *last == arm => *any = self.ir.binary(Op::Or, *any, is_it),
                _ => tests.push((arm, is_it)),
            }
        }
        for range in &switch.ranges {
            let Value::Int(n) = *subject else { break };
            let (from, to, op) = match range {
                RangeCase::ExclusiveInt(range, _) => (range.start, range.end, Op::Lt),
                RangeCase::InclusiveInt(range, _) => (*range.start(), *range.end(), Op::Le),
            };
            let (above, below) = (
                self.ir.binary(Op::Le, Word::Const(from), n),
                self.ir.binary(op, n, Word::Const(to)),
            );
            tests.push((range.index(), self.ir.binary(Op::And, above, below)));
        }
        self.first_arm(&tests, switch)
    }

    fn first_arm(&mut self, tests: &[(usize, Word)], switch: &SwitchCasesCollection) -> Lowered {
        if tests.len() > MAX_ARMS {
            return self.unsupported("a `switch` with so many arms");
        }
        let Some((&(arm, matches), rest)) = tests.split_first() else {
            return self.optional(switch.def_case.map(|arm| &switch.expressions[arm].rhs));
        };
        let arm = &switch.expressions[arm];
        let guard = |this: &mut Self| this.condition(&arm.lhs).map(Value::Bool);
        let taken = self.choose(matches, guard, |_| Ok(Value::Bool(Word::ZERO)))?;
        let taken = self.truth(taken)?;
        self.choose(taken, |this| this.expression(&arm.rhs), |this| this.first_arm(rest, switch))
    }
}
