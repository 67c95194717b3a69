//! The start, the goal and the metric of a problem.

use foldhash::HashSet;

use super::actions::is_total_cost;
use super::declarations::Reader;
use super::formulas::cost;
use super::sections::Sections;
use super::tree::Node;
use crate::domains::planning::Model;
use crate::domains::planning::model::{Atom, MILLION};
use crate::formats::error::{InputError, Parsed};

/// More would bury the first ones.
const MAX_SLIPS: usize = 5;

impl<'t> Reader<'t> {
    pub(super) fn problem(
        mut self,
        problem: &Sections<'_, 't>,
        slips: &mut Vec<InputError>,
    ) -> Parsed<Model> {
        if let [node] = problem.items(":domain")
            && node.word() != Some(&self.model.domain_name)
        {
            let (named, given) = (node.text(), &self.model.domain_name);
            slips.push(InputError::at(
                node.line,
                format!("this problem is for the domain `{named}`, not `{given}`"),
            ));
        }
        self.model.goal = match problem.items(":goal") {
            [] => return Err(InputError::new("this problem has no `(:goal ...)`")),
            [goal] => self.formula(goal, true)?,
            [_, second, ..] => return second.fail("join the goal's conditions by `(and ...)`"),
        };
        self.fill_types();
        self.init(problem.items(":init"), slips)?;
        match (problem.all(":metric").next(), problem.items(":metric")) {
            (None, _) => self.count_steps(slips),
            (_, [way, what]) if way.word() == Some("minimize") && is_total_cost(what) => {}
            (Some(metric), _) => {
                return metric.unsupported("metrics other than `minimize (total-cost)`");
            }
        }
        Ok(self.model)
    }

    fn init(&mut self, items: &[Node<'t>], slips: &mut Vec<InputError>) -> Parsed<()> {
        let key = |atom: &Atom| atom.key(&[], &mut Vec::new()).to_vec();
        let mut denied = Vec::new();
        for node in items {
            match node.headed() {
                Some(("=", [function, _])) if is_total_cost(function) => {}
                Some(("=", [function, value])) => {
                    let (key, value) = (key(&self.function(function)?), cost(value)?);
                    if self.model.values.insert(key, value).is_some_and(|old| old != value) {
                        return node.fail(format!("{} has another value above", function.text()));
                    }
                }
                Some(("not", [atom])) => denied.push((atom, self.atom(atom)?)),
                _ => {
                    let atom = self.atom(node)?;
                    if slips.len() < MAX_SLIPS {
                        self.check_types(node, &key(&atom), slips);
                    }
                    self.model.init.push(atom);
                }
            }
        }
        if denied.is_empty() {
            return Ok(());
        }
        let stated: HashSet<_> = self.model.init.iter().map(key).collect();
        match denied.iter().find(|(_, atom)| stated.contains(&key(atom))) {
            Some((node, _)) => node.fail(format!("`:init` has {} and its negation", node.text())),
            None => Ok(()),
        }
    }

    /// Planners take a fact whose objects have the wrong types, but it is nearly always a slip.
    fn check_types(&self, node: &Node, key: &[u32], slips: &mut Vec<InputError>) {
        let Model { predicates, types, objects, .. } = &self.model;
        let wanted = predicates[key[0] as usize].types.iter().map(|&of_type| &types[of_type]);
        if let Some((wanted, &object)) =
            wanted.zip(&key[1..]).find(|(it, object)| !it.has(**object))
        {
            let (fact, object, wanted) = (node.text(), &objects[object as usize], &wanted.name);
            slips.push(InputError::at(
                node.line,
                format!("in {fact}, `{object}` should be of type {wanted}"),
            ));
        }
    }

    /// Without a metric, the best plan is the shortest.
    fn count_steps(&mut self, slips: &mut Vec<InputError>) {
        if self.model.schemas.iter().any(|it| it.cost > 0 || !it.cost_functions.is_empty()) {
            slips.push(InputError::new(
                "every action costs 1, since this problem has no `(:metric minimize (total-cost))`",
            ));
        }
        for schema in &mut self.model.schemas {
            schema.cost = MILLION;
            schema.cost_functions.clear();
        }
    }
}
