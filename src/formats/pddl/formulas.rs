//! Conditions, atoms and numbers.

use foldhash::HashMap;

use super::declarations::Reader;
use super::tree::{Node, did_you_mean};
use crate::domains::planning::model::{Atom, Formula, MILLION, Millionths, Symbol, Term};
use crate::formats::error::Parsed;

const MAX_COST: f64 = 1e9;

impl<'t> Reader<'t> {
    /// A condition, or its negation if `is_true` is false.
    pub(super) fn formula(&mut self, node: &Node<'t>, is_true: bool) -> Parsed<Formula> {
        let joined = |is_and: bool, parts| match is_and == is_true {
            true => Formula::And(parts),
            false => Formula::Or(parts),
        };
        if node.is_empty_list() {
            return Ok(joined(true, Vec::new()));
        }
        match node.headed() {
            Some((word @ ("and" | "or"), parts)) => {
                let parts = parts.iter().map(|part| self.formula(part, is_true));
                Ok(joined(word == "and", parts.collect::<Parsed<_>>()?))
            }
            Some(("not", [part])) => self.formula(part, !is_true),
            Some(("imply", [premise, conclusion])) => Ok(joined(
                false,
                vec![self.formula(premise, !is_true)?, self.formula(conclusion, is_true)?],
            )),
            Some((word @ ("forall" | "exists"), [variables, body])) => {
                let variables = self.parameters(variables)?;
                let body = self.formula(body, is_true)?;
                self.scope.truncate(self.scope.len() - variables.len());
                let is_universal = (word == "forall") == is_true;
                let quantifier = if is_universal { Formula::Forall } else { Formula::Exists };
                Ok(variables.into_iter().rfold(body, |body, it| quantifier(it, Box::new(body))))
            }
            Some(("=", [a, b])) if a.word().and(b.word()).is_some() => {
                Ok(Formula::Equal([self.term(a)?, self.term(b)?], is_true))
            }
            Some(("=" | "<" | ">" | "<=" | ">=", [_, _])) => node.unsupported("numeric conditions"),
            _ => Ok(Formula::Atom(self.atom(node)?, is_true)),
        }
    }

    pub(super) fn atom(&self, node: &Node<'t>) -> Parsed<Atom> {
        let Some((name, arguments)) = node.headed() else {
            let advice = "each fact has one pair of parentheses, and several are joined by `and`";
            return node.expected("a fact such as `(on a b)`").map_err(|it| it.advising(advice));
        };
        let is_nested = arguments.iter().any(|argument| argument.word().is_none());
        match name {
            _ if self.predicates.contains_key(name) && !is_nested => {}
            "preference" => return node.unsupported("preferences"),
            "at" | "over" if is_nested => {
                let when = arguments[0].word().unwrap_or_default();
                if matches!(when, "start" | "end" | "all") || when.parse::<f64>().is_ok() {
                    return node.unsupported("timed facts");
                }
            }
            "oneof" | "probabilistic" | "unknown" => return node.unsupported("uncertain facts"),
            "and" | "or" | "not" | "imply" | "forall" | "exists" | "when" | "=" => {
                return node.fail(format!("`{name}` cannot be used like this\n{}", usage(name)));
            }
            _ => {}
        }
        self.applied(node, "predicate", &self.predicates, &self.model.predicates)
    }

    pub(super) fn function(&self, node: &Node<'t>) -> Parsed<Atom> {
        self.applied(node, "function", &self.functions, &self.model.functions)
    }

    /// A predicate or a function with its arguments.
    fn applied(
        &self,
        node: &Node<'t>,
        kind: &str,
        numbers: &HashMap<&str, u32>,
        symbols: &[Symbol],
    ) -> Parsed<Atom> {
        let Some((name, arguments)) = node.headed() else {
            return node.expected(&format!("a {kind} in parentheses"));
        };
        let Some(&symbol) = numbers.get(name) else {
            let advice = did_you_mean(name, numbers.keys().copied());
            return node.fail(format!(
                "the {kind} `{name}` is not declared in the domain's `:{kind}s`{advice}"
            ));
        };
        let terms = arguments.iter().map(|it| self.term(it)).collect::<Parsed<Vec<_>>>()?;
        let arity = symbols[symbol as usize].types.len();
        if terms.len() != arity {
            let plural = if arity == 1 { "" } else { "s" };
            return node
                .fail(format!("`{name}` takes {arity} argument{plural}, not {}", terms.len()));
        }
        Ok(Atom { symbol, terms })
    }

    fn term(&self, node: &Node<'t>) -> Parsed<Term> {
        let Some(name) = node.word() else {
            let advice = "a `)` may be missing before it";
            return node.expected("an object or a variable").map_err(|it| it.advising(advice));
        };
        let variables = self.scope.iter().map(|variable| variable.name.as_str());
        if let Some(variable) = self.scope.iter().rfind(|variable| variable.name == name) {
            return Ok(Term::Slot(variable.slot));
        }
        match self.objects.get(name) {
            Some(&object) => Ok(Term::Object(object)),
            None if name.starts_with('?') => node.fail(format!(
                "the variable `{name}` is not in `:parameters`, nor in a `forall` or `exists` around it{}",
                did_you_mean(name, variables)
            )),
            None if variables.clone().any(|variable| variable[1..] == *name) => {
                node.fail(format!("there is no object `{name}`\ndid you mean `?{name}`?"))
            }
            None => node.fail(format!(
                "the object `{name}` is not declared in `:objects` or `:constants`{}",
                did_you_mean(name, self.objects.keys().copied())
            )),
        }
    }
}

fn usage(word: &str) -> &'static str {
    match word {
        "not" => "it takes one condition, or in an effect one fact: `(not (on a b))`",
        "imply" => "it takes two conditions, and cannot be in an effect or in `:init`",
        "forall" => "it takes a list of variables and one part: `(forall (?x) (and ...))`",
        "exists" => "it takes a list of variables and one condition, and cannot be in an effect",
        "when" => {
            "it is an effect, and takes one condition and one effect; a condition uses `imply`"
        }
        "=" => "it compares two objects in a condition",
        _ => "an effect is facts joined by `and`, and `:init` is a plain list of facts",
    }
}

pub(super) fn cost(node: &Node) -> Parsed<Millionths> {
    let number = node.word().and_then(|word| word.parse::<f64>().ok());
    let Some(number) = number.filter(|number| (0.0..=MAX_COST).contains(number)) else {
        return node.expected(&format!("a cost from 0 to {MAX_COST}"));
    };
    let millionths = (number * MILLION as f64).round();
    if millionths / MILLION as f64 != number {
        return node.fail(format!("a cost may have at most 6 decimals, and {number} has more"));
    }
    Ok(millionths as Millionths)
}
