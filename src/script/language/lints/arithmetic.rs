//! Python's arithmetic that is valid Rhai, and means something else.

use rhai::{ASTNode, EvalAltResult, Expr, FnCallExpr, Stmt};

use super::{Body, Lints};
use crate::script::language::lexer::{Token, TokenKind, tokens};
use crate::script::language::tree::call_at;
use crate::script::runtime::{Fallible, Session, Source};

impl Lints<'_> {
    pub(super) fn chained_comparisons(&mut self, body: &Body) {
        let is_comparison =
            |call: &FnCallExpr| ["<", "<=", ">", ">="].contains(&call.name.as_str());
        body.for_each_call(|call, position, _| {
            if is_comparison(call)
                && matches!(call.args.first(), Some(Expr::FnCall(inner, _)) if is_comparison(inner))
            {
                let note =
                    "comparisons do not chain, so this is always false; write `a <= x && x < b`";
                self.notes.push((position, note.to_owned()));
            }
        });
    }

    /// Notes a fraction of two literals that is 0, or that is cut short and then multiplied. One
    /// that is only printed or asserted is taken for an experiment with division.
    pub(super) fn whole_number_fractions(&mut self, body: &Body) {
        body.for_each_call(|call, position, path| {
            let ("/", &[Expr::IntegerConstant(a, _), Expr::IntegerConstant(b, _)]) = (call.name.as_str(), &call.args[..]) else { return };
            let Some(quotient) = a.checked_div(b).filter(|quotient| quotient * b != a) else { return };
            let mut outer = path.iter().rev().skip(1).skip_while(|node| matches!(node, ASTNode::Expr(Expr::Array(..) | Expr::InterpolatedString(..))));
            let user = outer.next();
            let is_wrong = match user.and_then(call_at).map(|(call, _)| call.name.as_str()) {
                Some("*" | "**") => true,
                Some("print" | "assert_eq" | "==") => false,
                _ if body.function.is_none() && outer.next().is_none() && matches!(user, None | Some(ASTNode::Stmt(Stmt::Expr(_)))) => false,
                _ => quotient == 0,
            };
            if is_wrong {
                self.notes.push((position, format!("`{a} / {b}` is {quotient}, since dividing whole numbers drops the fraction; write `{a}.0 / {b}`")));
            }
        });
    }
}

/// Rhai reads `-x ** 2` as `(-x) ** 2`, where mathematics and Python read `-(x ** 2)`.
pub(super) fn refuse_signed_powers(body: &Body, session: &Session) -> Fallible<()> {
    let mut found = None;
    body.for_each_call(|call, power, _| {
        let ("**", [base, _]) = (call.name.as_str(), &call.args[..]) else { return };
        let is_signed = match base {
            Expr::FnCall(inner, _) => inner.name == "-" && inner.args.len() == 1,
            other => matches!(other, Expr::IntegerConstant(..) | Expr::FloatConstant(..)),
        };
        let text = || {
            let (start, end) = (session.locate(base.position())?, session.locate(power)?);
            let before = start.source.text[..start.offset].trim_end();
            let text = start.source.text.get(start.offset..end.offset)?.trim_end();
            // The position of a negative number may be that of its digits.
            let is_negative =
                base.get_literal_value(None).is_some_and(|it| it.to_string().starts_with('-'));
            let base = text
                .strip_prefix('-')
                .or(Some(text).filter(|_| is_negative && before.ends_with('-')))?;
            let count = |mark: &str| tokens(base).filter(|token| token.text == mark).count();
            (count(")") == count("(")).then(|| base.trim_start().to_owned())
        };
        if is_signed && found.is_none() {
            found = text().map(|text| (text, base.position()));
        }
    });
    found.map_or(Ok(()), |(base, at)| {
        let message = format!(
            "a minus before `**` can be read in two ways\nwrite `-({base} ** ...)` or `(-{base}) ** ...`"
        );
        Err(EvalAltResult::ErrorRuntime(message.into(), at).into())
    })
}

pub(super) fn note_floor_division(source: &Source, session: &Session) {
    let all: Vec<Token> = tokens(&source.text)
        .filter(|t| t.kind != TokenKind::Space || t.text.contains('\n'))
        .collect();
    for pair in all.windows(2).filter(|pair| {
        matches!(pair[0].kind, TokenKind::Name | TokenKind::Number)
            || [")", "]"].contains(&pair[0].text)
    }) {
        let divisor = pair[1].text.strip_prefix("//").unwrap_or_default().trim();
        let is_code = divisor.ends_with(';') && !divisor.contains(' ');
        if is_code || (pair[0].kind == TokenKind::Name && divisor.parse::<u32>().is_ok()) {
            let line = source.text[..pair[1].start].matches('\n').count() + 1;
            session.note(format!(
                "{}, line {line}: `//` begins a comment; to divide whole numbers, write `/`",
                source.name
            ));
        }
    }
}
