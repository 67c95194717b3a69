//! The types of all that a function or a loop has been given, and of what its code has met since.

use foldhash::HashMap;
use rhai::{Dynamic, Position};

use super::entry::Translation;
use super::typer::{Mode, Tables, Typer, light, too_varied};
use super::types::Type;
use crate::jit::door::{Given, Role, Setback};
use crate::jit::host::{Host, OuterName, Refusal};
use crate::jit::inputs::{Inputs, current};
use crate::jit::machine::Subject;
use crate::jit::values::variable_address;

/// The most constants that hold containers or captured variables, and so must be inputs.
const MAX_REACHED: usize = 32;

#[derive(Default)]
pub(in crate::jit) struct Arguments {
    /// For each input.
    pub(super) types: Vec<Type>,
    /// Its role, and whether it is a captured variable.
    pub(super) roles: Vec<(Role, bool)>,
    /// How many of the inputs are the caller's own. The values of the `reached` names come next.
    pub(super) own: usize,
    pub(super) reached: Vec<OuterName>,
    pub(super) tables: Tables,
    /// That of the items of a `for`.
    pub(super) item: Option<Type>,
    /// By the topic of their questions.
    pub(super) answers: HashMap<String, Type>,
}

impl Arguments {
    pub(in crate::jit) fn roles(&self) -> &[(Role, bool)] {
        &self.roles
    }

    /// The inputs, apart from what their closures have captured.
    pub(in crate::jit) fn inputs(
        &self,
        own: &[(&Dynamic, Role)],
        host: &dyn Host,
    ) -> Option<Inputs> {
        let reached =
            self.reached.iter().map(|name| name.value(host)).collect::<Option<Vec<_>>>()?;
        Inputs::new(own.iter().copied().chain(reached.iter().map(|it| (it, Role::Constant))))
    }

    /// Widens the types to hold what is given too, and has `lower` translate the code for them. `sequence` is what a
    /// procedure goes through, and `None` for a rule.
    pub(in crate::jit) fn translate(
        &mut self,
        given: &Given,
        sequence: Option<&[Dynamic]>,
        host: &dyn Host,
        lower: &mut dyn FnMut(&Self) -> Result<Translation, Refusal>,
    ) -> Result<Translation, Setback> {
        if self.reached.iter().any(|name| name.value(host).is_none()) {
            self.reached.clear();
        }
        loop {
            // Other captured values are other inputs, whose types have nothing to do with these.
            let had_types = !self.types.is_empty();
            let is_alike = self.observe(given, sequence, host);
            if !is_alike.as_ref().is_ok_and(|&it| it) && !matches!(is_alike, Err(Setback::TooLarge))
            {
                self.forget_types();
                if had_types {
                    continue;
                }
            }
            is_alike?;
            match lower(self) {
                Ok(mut lowered) => {
                    (self.tables.containers, self.tables.links) =
                        std::mem::take(&mut lowered.tables);
                    return Ok(lowered);
                }
                Err(Refusal { wanted: Some(name), .. }) if self.reached.len() < MAX_REACHED => {
                    self.reached.push(*name);
                    self.forget_types();
                }
                Err(refusal) => return Err(Setback::Refused(refusal)),
            }
        }
    }

    fn forget_types(&mut self) {
        let (reached, answers) =
            (std::mem::take(&mut self.reached), std::mem::take(&mut self.answers));
        *self = Self { reached, answers, ..Self::default() };
    }

    /// Gives false if the inputs are not those that it had before.
    fn observe(
        &mut self,
        given: &Given,
        sequence: Option<&[Dynamic]>,
        host: &dyn Host,
    ) -> Result<bool, Setback> {
        let refused = |reason| Setback::Refused(Refusal::new(reason, Position::NONE));
        let inputs = self
            .inputs(given.values, host)
            .ok_or_else(|| refused("it has two names for one variable"))?;
        let mode = if sequence.is_some() { Mode::Inputs } else { Mode::Captured };
        let mut typer = Typer::new(mode, &mut self.tables, given.most_parts, host);
        typer.inputs = Some(inputs);
        let mut types = Vec::new();
        while let Some((value, _)) = typer.inputs.as_ref().and_then(|it| it.values.get(types.len()))
        {
            let value = current(value)
                .ok_or_else(|| refused("it reads a variable while that is being changed"))?;
            types.push(typer.type_of(&value, types.len() as u64)?);
        }
        let inputs = typer.inputs.take().unwrap_or_default().values;
        let roles: Vec<_> =
            inputs.iter().map(|it| (it.1, variable_address(&it.0).is_some())).collect();
        if let Some(items) = sequence.filter(|it| !it.is_empty()) {
            let known = self.item.get_or_insert(Type::NEVER);
            *known = wider(known, &typer.type_of_sample(items)?)?;
        }
        typer.finish()?;
        if !self.types.is_empty() && self.roles != roles {
            return Ok(false);
        }
        self.types.resize(types.len(), Type::NEVER);
        for (known, seen) in self.types.iter_mut().zip(&types) {
            *known = wider(known, seen)?;
        }
        (self.roles, self.own) = (roles, given.values.len());
        Ok(true)
    }

    /// Takes note of a value that running code has met, and was not made for.
    pub(in crate::jit) fn learn(
        &mut self,
        subject: Subject,
        value: &Dynamic,
        host: &dyn Host,
    ) -> Result<(), Setback> {
        let (mode, path) = match subject {
            Subject::Answer(_) => (Mode::Answer, 0),
            Subject::Key(_) => (Mode::Key, 0),
            Subject::Turn => (Mode::Inputs, Typer::SEQUENCE),
            Subject::Item(of) => (Mode::Inputs, self.tables.containers[of].path_of_items()),
        };
        let before = self.tables.links.clone();
        let mut typer = Typer::new(mode, &mut self.tables, usize::MAX, host);
        let seen = typer.type_of(value, path)?;
        typer.finish()?;
        let known = match subject {
            Subject::Answer(topic) => self.answers.entry(topic).or_insert(Type::NEVER),
            Subject::Turn => self.item.get_or_insert(Type::NEVER),
            Subject::Key(of) => &mut self.tables.containers[of].columns[0],
            Subject::Item(of) => &mut self.tables.containers[of].columns[1],
        };
        let old = std::mem::replace(known, wider(known, &seen)?);
        if old == *known && before == self.tables.links { Err(too_varied()) } else { Ok(()) }
    }
}

/// Once a length has varied, its bounds are dropped altogether, so that the code is not compiled again and again.
fn wider(known: &Type, seen: &Type) -> Result<Type, Setback> {
    light(known.widen(seen).loosened())
}
