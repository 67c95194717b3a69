//! Actions and their effects.

use super::declarations::Reader;
use super::formulas::cost;
use super::tree::{Node, did_you_mean};
use crate::domains::planning::model::{Effect, Formula, Schema, Variable};
use crate::formats::error::Parsed;

const KEYWORDS: [&str; 3] = [":parameters", ":precondition", ":effect"];

pub(super) fn is_total_cost(node: &Node) -> bool {
    matches!(node.headed(), Some(("total-cost", []))) || node.word() == Some("total-cost")
}

impl<'t> Reader<'t> {
    pub(super) fn action(&mut self, node: &Node<'t>) -> Parsed<()> {
        let Some((_, [name, parts @ ..])) = node.headed() else {
            return node.fail("this action has no name");
        };
        let name = name.name("the name of an action")?.to_owned();
        let [parameters, precondition, effect] = values(parts)?;
        let mut schema = Schema {
            name,
            parameters: parameters.map_or(Ok(Vec::new()), |it| self.parameters(it))?,
            precondition: precondition
                .map_or(Ok(Formula::default()), |it| self.formula(it, true))?,
            effects: vec![Effect::default()],
            cost: 0,
            cost_functions: Vec::new(),
        };
        let Some(effect) = effect else { return node.fail("this action has no `:effect`") };
        self.effect(effect, &mut schema, 0)?;
        let inner = schema.effects.split_off(1).into_iter();
        schema.effects.extend(inner.filter(|it| !(it.add.is_empty() && it.delete.is_empty())));
        self.forget_variables();
        self.model.schemas.push(schema);
        Ok(())
    }

    /// Adds to the schema's effect number `within`, or makes new ones below it.
    fn effect(&mut self, node: &Node<'t>, schema: &mut Schema, within: usize) -> Parsed<()> {
        match node.headed() {
            None if node.is_empty_list() => {}
            Some(("and", parts)) => {
                parts.iter().try_for_each(|part| self.effect(part, schema, within))?;
            }
            Some(("not", [atom])) => schema.effects[within].delete.push(self.atom(atom)?),
            Some(("forall", [variables, body])) => {
                let variables = self.parameters(variables)?;
                let outer_scope = self.scope.len() - variables.len();
                let inner = nest(schema, within, variables, Formula::default());
                self.effect(body, schema, inner)?;
                self.scope.truncate(outer_scope);
            }
            Some(("when", [condition, body])) => {
                let inner = nest(schema, within, Vec::new(), self.formula(condition, true)?);
                self.effect(body, schema, inner)?;
            }
            Some(("increase", [target, amount])) if is_total_cost(target) => {
                match amount.headed() {
                    _ if within != 0 => return node.unsupported("costs inside `when` or `forall`"),
                    Some(("+" | "-" | "*" | "/" | "total-cost", _)) => {
                        return amount.unsupported("numeric expressions");
                    }
                    Some(_) => schema.cost_functions.push(self.function(amount)?),
                    None => schema.cost = schema.cost.saturating_add(cost(amount)?),
                }
            }
            Some((word @ ("increase" | "decrease" | "assign" | "scale-up" | "scale-down"), _))
                if !self.predicates.contains_key(word) =>
            {
                return node.unsupported("numeric effects");
            }
            _ => schema.effects[within].add.push(self.atom(node)?),
        }
        Ok(())
    }
}

/// Begins an effect that has more variables or a further condition than `outer`, and gives its number.
fn nest(schema: &mut Schema, outer: usize, variables: Vec<Variable>, condition: Formula) -> usize {
    let outer = &schema.effects[outer];
    schema.effects.push(Effect {
        variables: [outer.variables.clone(), variables].concat(),
        condition: Formula::And(vec![outer.condition.clone(), condition]),
        ..Effect::default()
    });
    schema.effects.len() - 1
}

/// What follows each of the `KEYWORDS` in an action.
fn values<'n, 't>(parts: &'n [Node<'t>]) -> Parsed<[Option<&'n Node<'t>>; 3]> {
    let mut values = [None; 3];
    for pair in parts.chunks(2) {
        let (node, word) = (&pair[0], pair[0].word().unwrap_or_default());
        let Some(at) = KEYWORDS.iter().position(|keyword| *keyword == word) else {
            let advice = match word {
                "" => "\nseveral conditions or effects are joined by `(and ...)`".to_owned(),
                _ => did_you_mean(word, KEYWORDS.into_iter()),
            };
            let error = node.expected("`:parameters`, `:precondition` or `:effect`");
            return error
                .map_err(|it| if advice.is_empty() { it } else { it.advising(&advice[1..]) });
        };
        let Some(value) = pair.get(1) else {
            return node.fail(format!("nothing follows `{word}`"));
        };
        if values[at].replace(value).is_some() {
            return node.fail(format!("this action has a second `{word}`"));
        }
    }
    Ok(values)
}
