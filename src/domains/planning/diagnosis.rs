//! Says why a step of a plan fails, or why a state is no goal, in the words of the model.

use super::condition::{Instantiator, Truth};
use super::model::{Formula, Object, Schema, Term};
use super::packing::State;
use super::task::Task;
use crate::search::{Monitor, Searched};

impl Task {
    /// Why a move, such as `(stack a b)`, does not apply. `None` if it is not written as moves are.
    pub(crate) fn why_not_applicable(
        &self,
        step: &str,
        state: &State,
        monitor: &mut Monitor,
    ) -> Searched<Option<String>> {
        let words = step.strip_prefix('(').and_then(|step| step.strip_suffix(')'));
        let words: Vec<&str> = words.map_or(Vec::new(), |words| words.split(' ').collect());
        let Some((name, arguments)) = words.split_first() else { return Ok(None) };
        let Some(schema) = self.model.schemas.iter().find(|schema| schema.name == *name) else {
            let advice =
                if name.contains(char::is_uppercase) { "; names are in lower case" } else { "" };
            return Ok(Some(format!("there is no action `{name}`{advice}")));
        };
        let mut values = Instantiator::new(&self.model, monitor);
        if let Err(reason) = self.bind(schema, arguments, &mut values.binding) {
            return Ok(Some(reason));
        }
        if let Some(condition) = self.first_unmet(&schema.precondition, state, &mut values)? {
            return Ok(Some(format!("{step} needs {condition}, which does not hold")));
        }
        Ok(self.model.cost(schema, &values.binding).err().map(|function| {
            let name = &self.model.functions[function.symbol as usize].name;
            let function = self.atom_text(name, &function.terms, &values.binding, &[]);
            format!("{step} costs {function}, which has no value")
        }))
    }

    /// The first part of the goal that does not hold.
    pub(crate) fn unmet_goal(
        &self,
        state: &State,
        monitor: &mut Monitor,
    ) -> Searched<Option<String>> {
        self.first_unmet(&self.model.goal, state, &mut Instantiator::new(&self.model, monitor))
    }

    pub(crate) fn goal_text(&self) -> String {
        self.formula_text(&self.model.goal, &[], &mut Vec::new())
    }

    fn bind(&self, schema: &Schema, words: &[&str], binding: &mut [Object]) -> Result<(), String> {
        let (name, arity) = (&schema.name, schema.parameters.len());
        if words.len() != arity {
            let plural = if arity == 1 { "" } else { "s" };
            return Err(format!("`{name}` takes {arity} object{plural}, not {}", words.len()));
        }
        for (parameter, word) in schema.parameters.iter().zip(words) {
            let object = self.object(word).ok_or_else(|| format!("there is no object `{word}`"))?;
            let wanted = &self.model.types[parameter.of_type];
            if !wanted.has(object) {
                let (variable, wanted) = (&parameter.name, &wanted.name);
                return Err(format!(
                    "{variable} of `{name}` is of type {wanted}, and `{word}` is not"
                ));
            }
            binding[parameter.slot] = object;
        }
        Ok(())
    }

    fn first_unmet(
        &self,
        formula: &Formula,
        state: &State,
        values: &mut Instantiator,
    ) -> Searched<Option<String>> {
        if let Formula::And(_) | Formula::Forall(..) = formula {
            let mut unmet = None;
            values.all_parts(formula, &mut |values, part| {
                unmet = self.first_unmet(part, state, values)?;
                Ok(unmet.is_none())
            })?;
            return Ok(unmet);
        }
        let known = &mut |key: &[u32]| {
            Truth::Always(self.facts().find(key).is_some_and(|it| self.holds(it, state.words())))
        };
        let fails = values.condition(formula, known)?.is_none();
        Ok(fails.then(|| self.formula_text(formula, &values.binding, &mut Vec::new())))
    }

    /// `quantified` has the slots and names of the variables that are written as such.
    fn formula_text<'f>(
        &self,
        formula: &'f Formula,
        binding: &[Object],
        quantified: &mut Vec<(usize, &'f str)>,
    ) -> String {
        let signed = |text: String, is_true: bool| match is_true {
            true => text,
            false => format!("(not {text})"),
        };
        match formula {
            Formula::Atom(atom, is_true) => {
                let name = &self.model.predicates[atom.symbol as usize].name;
                signed(self.atom_text(name, &atom.terms, binding, quantified), *is_true)
            }
            Formula::Equal(terms, is_true) => {
                signed(self.atom_text("=", terms, binding, quantified), *is_true)
            }
            Formula::And(parts) | Formula::Or(parts) => {
                let word = if matches!(formula, Formula::And(_)) { "and" } else { "or" };
                let text = |part| format!(" {}", self.formula_text(part, binding, quantified));
                format!("({word}{})", parts.iter().map(text).collect::<String>())
            }
            Formula::Forall(variable, body) | Formula::Exists(variable, body) => {
                let word = if matches!(formula, Formula::Forall(..)) { "forall" } else { "exists" };
                quantified.push((variable.slot, &variable.name));
                let body = self.formula_text(body, binding, quantified);
                quantified.pop();
                let of_type = &self.model.types[variable.of_type].name;
                format!("({word} ({} - {of_type}) {body})", variable.name)
            }
        }
    }

    fn atom_text(
        &self,
        name: &str,
        terms: &[Term],
        binding: &[Object],
        quantified: &[(usize, &str)],
    ) -> String {
        let word = |&term: &Term| {
            let variable =
                quantified.iter().find(|it| matches!(term, Term::Slot(at) if at == it.0));
            variable.map_or_else(|| &*self.model.objects[term.value(binding) as usize], |it| it.1)
        };
        let words: Vec<&str> = [name].into_iter().chain(terms.iter().map(word)).collect();
        format!("({})", words.join(" "))
    }
}
