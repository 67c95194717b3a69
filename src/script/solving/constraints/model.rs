//! The script values behind a constraint problem's numbers.

use foldhash::HashMap;
use rhai::{Array, Dynamic, Map};

use crate::cow::{array_in, hold, inside, map_in, peek};
use crate::script::containers::{Dict, Set, share_in, unpacked};
use crate::script::interface::{Call, Key};
use crate::script::runtime::{Fallible, Types};
use crate::script::solving::results::label;
use crate::search::constraints::{Csp, Network, Value};

/// Script values, numbered in the order in which they were first met.
#[derive(Default)]
pub(crate) struct Numbering {
    pub(crate) keys: Vec<Key>,
    pub(crate) values: Array,
    /// Equal values, such as 1 and 1.0, have one entry here: the first.
    firsts: HashMap<Key, u32>,
    /// The others, by their bytes.
    twins: HashMap<Vec<u8>, u32>,
    has_sets: bool,
}

/// A copy that shares no set with the value, or `None` if that holds none.
fn with_own_sets(value: &Dynamic) -> Option<Dynamic> {
    fn renew<'v>(parts: impl Iterator<Item = &'v mut Dynamic>) -> Option<()> {
        parts.filter_map(|part| with_own_sets(part).map(|own| *part = own)).reduce(|(), ()| ())
    }
    let copy = if let Some(mut items) = array_in(value).cloned() {
        renew(items.iter_mut()).map(|()| items.into())
    } else if let Some(mut map) = map_in(value).cloned() {
        renew(map.values_mut()).map(|()| map.into())
    } else {
        inside::<Set>(peek(value)).map(|set| Dynamic::from(Set::new(set.read().clone())))
    };
    copy.map(hold)
}

impl Numbering {
    pub(crate) const BYTES_PER_VALUE: usize = 80;

    /// `role` says what the value is, for a message.
    pub(crate) fn add(&mut self, value: &Dynamic, role: &str, call: &Call) -> Fallible<u32> {
        let (key, next) = (Key::of(value, role, call)?, self.keys.len() as u32);
        let mut number = *self.firsts.entry(key.clone()).or_insert(next);
        if number != next && self.keys[number as usize].packed() != key.packed() {
            number = *self.twins.entry(key.packed().to_vec()).or_insert(next);
        }
        if number == next {
            let value = hold(key.value(call.types()));
            self.has_sets |= with_own_sets(&value).is_some();
            self.values.push(value);
            self.keys.push(key);
        }
        Ok(number)
    }

    /// A value to give to the script, which may change the sets in it.
    pub(crate) fn get(&self, number: usize) -> Dynamic {
        let value = &self.values[number];
        self.has_sets.then(|| with_own_sets(value)).flatten().unwrap_or_else(|| value.clone())
    }

    pub(crate) fn first_equal(&self, number: u32) -> u32 {
        if self.twins.is_empty() { number } else { self.firsts[&self.keys[number as usize]] }
    }

    /// The number of the first value that is equal to this one.
    pub(crate) fn find(&self, value: &Dynamic, call: &Call) -> Option<u32> {
        self.firsts.get(&Key::of(value, "a value", call).ok()?).copied()
    }
}

/// How the domains were given. Assignments have the same form.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Array,
    Map,
    Dict,
}

impl Form {
    /// The form of a value, and each variable in it with its entry.
    pub(crate) fn entries(
        value: &Dynamic,
        types: &Types,
    ) -> Option<(Self, Vec<(Dynamic, Dynamic)>)> {
        if let Some(share) = share_in(value) {
            Self::entries(&share.value(), types)
        } else if let Ok(items) = value.as_array_ref() {
            Some((Self::Array, (0..).map(Dynamic::from_int).zip(items.iter().cloned()).collect()))
        } else if let Ok(map) = value.as_map_ref() {
            Some((
                Self::Map,
                map.iter().map(|(key, item)| (key.as_str().into(), item.clone())).collect(),
            ))
        } else {
            let dict = value.read_lock::<Dict>()?;
            let entries = dict
                .read()
                .iter()
                .map(|(key, item)| (unpacked(key, types), item.clone()))
                .collect();
            Some((Self::Dict, entries))
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Array => "an array",
            Self::Map => "a map",
            Self::Dict => "a dict",
        }
    }
}

pub(crate) struct Model {
    pub(crate) form: Form,
    pub(crate) variables: Numbering,
    pub(crate) values: Numbering,
    pub(crate) csp: Csp,
}

impl Model {
    pub(crate) fn len(&self) -> usize {
        self.csp.domains.len()
    }

    pub(crate) fn value(&self, value: Value) -> Dynamic {
        self.values.get(value as usize)
    }

    pub(crate) fn variable_label(&self, variable: usize, types: &Types) -> String {
        bare(&self.variables.values[variable], types)
    }

    pub(crate) fn value_label(&self, value: Value, types: &Types) -> String {
        bare(&self.values.values[value as usize], types)
    }

    /// Such as `WA = red`. A variable that is a number stands in brackets, or `0 = 1` would read as a falsehood.
    pub(crate) fn assigning(&self, variable: usize, value: Value, types: &Types) -> String {
        let (name, value) = (self.variable_label(variable, types), self.value_label(value, types));
        if self.variables.values[variable].is_int() {
            format!("[{name}] = {value}")
        } else {
            format!("{name} = {value}")
        }
    }

    /// The first of some values, as many as fit a column.
    pub(crate) fn listed(&self, values: &[Value], types: &Types) -> String {
        const WIDTH: usize = 40;
        let mut text = String::new();
        for (at, &value) in values.iter().enumerate() {
            if text.chars().count() > WIDTH {
                return format!("{text} and {} more", values.len() - at);
            }
            text.extend([if at == 0 { "" } else { " " }, &self.value_label(value, types)]);
        }
        if values.is_empty() { "(empty)".to_owned() } else { text }
    }

    /// An entry for each variable, in the form of the domains.
    pub(crate) fn shaped(&self, entry: &dyn Fn(usize) -> Dynamic) -> Dynamic {
        let (entries, Numbering { keys, values, .. }) =
            ((0..self.len()).map(entry), &self.variables);
        match self.form {
            Form::Array => entries.collect::<Array>().into(),
            Form::Map => {
                let mut map = Map::new();
                map.extend(values.iter().map(|name| name.to_string().into()).zip(entries));
                map.into()
            }
            Form::Dict => Dynamic::from(Dict::new(keys.iter().cloned().zip(entries).collect())),
        }
    }

    pub(crate) fn assignment(&self, values: &[Value]) -> Dynamic {
        self.shaped(&|variable| self.value(values[variable]))
    }

    /// The values that each variable has left, as arrays.
    pub(crate) fn remaining(&self, network: &Network) -> Dynamic {
        hold(self.shaped(&|variable| {
            hold(network.remaining(variable).map(|it| self.value(it)).collect())
        }))
    }

    /// A variable is `()` unless it has exactly one value.
    pub(crate) fn partial_assignment(&self, domains: &[&[Value]]) -> Dynamic {
        self.shaped(&|variable| match domains[variable] {
            &[only] => self.value(only),
            _ => Dynamic::UNIT,
        })
    }

    /// The value of each variable in a script's assignment, or why it is not one.
    pub(crate) fn read(
        &self,
        assignment: &Dynamic,
        call: &Call,
    ) -> Fallible<Result<Vec<Value>, String>> {
        let types = call.types();
        let Some((_, entries)) = Form::entries(assignment, types) else {
            let wanted =
                format!("an assignment is {} with a value for each variable", self.form.name());
            return call.reject(&wanted, assignment);
        };
        let mut values = vec![None; self.len()];
        for (name, given) in entries {
            call.session.check()?;
            let Some(variable) = self.variables.find(&name, call) else {
                return Ok(Err(format!("There is no variable {}.", types.mention(&name))));
            };
            let (equal, domain) =
                (self.values.find(&given, call), &self.csp.domains[variable as usize]);
            let found = domain.iter().find(|&&it| Some(self.csp.first_equal[it as usize]) == equal);
            if found.is_none() && !given.is_unit() {
                let [name, given] = [name, given].map(|it| types.mention(&it));
                return Ok(Err(format!(
                    "The domain of the variable {name} does not hold {given}."
                )));
            }
            values[variable as usize] = found.copied();
        }
        let missing = |name| format!("The variable {} has no value.", types.mention(name));
        Ok(values
            .into_iter()
            .zip(&self.variables.values)
            .map(|(it, name)| it.ok_or_else(|| missing(name)))
            .collect())
    }
}

/// Without quotes.
fn bare(value: &Dynamic, types: &Types) -> String {
    if value.is_char() { value.to_string() } else { label(value, types) }
}
