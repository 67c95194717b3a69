//! The map that defines a problem, a landscape or a game, and the functions in it.

use rhai::{Dynamic, FnPtr, Map, Position};

use crate::script::interface::{Call, Callback, Key};
use crate::script::language::definitions;
use crate::script::runtime::{Fallible, context, did_you_mean, fail};
use crate::script::solving::Show;

/// A field's name, and the parameters of its function; none if it holds a state.
pub(super) type Field = (&'static str, &'static [&'static str]);

/// What scripts and journals can read of a problem or a landscape.
pub(crate) struct Outline {
    /// The map that the user gave, but for `show`, which has no bearing on any result.
    pub(crate) fields: Dynamic,
    pub(crate) show: Option<Show>,
    pub(crate) start: Dynamic,
}

/// Holds only known fields. A field set to `()` is absent.
pub(super) struct Definition<'a> {
    map: Map,
    fields: &'static [Field],
    call: &'a Call<'a>,
}

impl<'a> Definition<'a> {
    pub(super) fn new(value: &Dynamic, fields: &'static [Field], call: &'a Call) -> Fallible<Self> {
        let names: Vec<&str> = fields.iter().map(|field| field.0).collect();
        let Some(map) = value.flatten_clone().try_cast::<Map>() else {
            let wanted = format!("{} takes a map with the fields {}", call.name, names.join(", "));
            return call.reject(&wanted, value);
        };
        if let Some(key) = map.keys().find(|key| !names.contains(&key.as_str())) {
            return fail(format!(
                "a {} has no field `{key}`{}\nits fields are {}",
                call.name,
                did_you_mean(key, &names),
                names.join(", ")
            ));
        }
        Ok(Self { map, fields, call })
    }

    pub(super) fn get(&self, name: &str) -> Option<&Dynamic> {
        self.map.get(name).filter(|value| !value.is_unit())
    }

    pub(super) fn outline(&self, start: &Key) -> Fallible<Outline> {
        let mut fields = self.map.clone();
        fields.remove("show");
        Ok(Outline {
            fields: fields.into(),
            show: self.rule("show")?.as_ref().map(Rule::as_show),
            start: start.value(self.call.types()),
        })
    }

    /// A field as a user would write it.
    fn sample(&self, name: &str) -> String {
        match self.parameters(name) {
            [] if name == "random_state" => format!("`{name}: || ...`"),
            [] => format!("`{name}: ...`"),
            parameters => format!("`{name}: |{}| ...`", parameters.join(", ")),
        }
    }

    fn parameters(&self, name: &str) -> &'static [&'static str] {
        self.fields.iter().find(|field| field.0 == name).expect("the field is listed").1
    }

    /// Fails unless one of these fields is there.
    pub(super) fn require(&self, names: &[&str]) -> Fallible<()> {
        if names.iter().any(|name| self.get(name).is_some()) {
            return Ok(());
        }
        let samples: Vec<String> = names.iter().map(|name| self.sample(name)).collect();
        let (kind, names) = (self.call.name, names.join("` or `"));
        fail(format!("a {kind} needs the field `{names}`\nadd {}", samples.join(" or ")))
    }

    pub(super) fn state(&self, name: &str) -> Fallible<Option<Key>> {
        let key = |value| {
            let remark = || format!("`{name}` is {}", self.call.types().mention(value));
            Key::of(value, "a state", self.call).map_err(|error| context(error, remark()))
        };
        self.get(name).map(key).transpose()
    }

    pub(super) fn start(&self) -> Fallible<Key> {
        self.require(&["start"])?;
        Ok(self.state("start")?.expect("it is there"))
    }

    pub(super) fn rule(&self, name: &'static str) -> Fallible<Option<Rule>> {
        let Some(value) = self.get(name) else { return Ok(None) };
        let Some(function) = value.flatten_clone().try_cast::<FnPtr>() else {
            let wanted = format!("`{name}` must be a function, as in {}", self.sample(name));
            return self.call.reject(&wanted, value);
        };
        let found = definitions(&function, self.call.session);
        let body = found.overloads.first().map(|definition| definition.body.start_position());
        let place = body.filter(|at| !at.is_none()).unwrap_or(self.call.context.call_position());
        let forms = [self.parameters(name)];
        let callback = Callback::new(function, &format!("`{name}`"), &forms, self.call);
        Ok(Some(Rule { name, callback: callback.map_err(|error| placed(error, place))?, place }))
    }

    pub(super) fn required_rule(&self, name: &'static str) -> Fallible<Rule> {
        self.require(&[name])?;
        Ok(self.rule(name)?.expect("it is there"))
    }
}

pub(super) fn placed(
    mut error: Box<rhai::EvalAltResult>,
    place: Position,
) -> Box<rhai::EvalAltResult> {
    if error.position().is_none() {
        error.set_position(place);
    }
    error
}

/// One function of a definition.
#[derive(Clone)]
pub(super) struct Rule {
    pub(super) name: &'static str,
    pub(super) callback: Callback,
    /// Where it is written, which is where the fault lies if it returns the wrong thing.
    pub(super) place: Position,
}

impl Rule {
    pub(super) fn as_show(&self) -> Show {
        Show::Function(self.callback.clone(), self.place)
    }

    /// Interprets it, and gives its answer to `read`. Any error shows the arguments.
    pub(super) fn interpret(
        &self,
        args: &[&Key],
        call: &Call,
        read: &mut dyn FnMut(Answer) -> Fallible<()>,
    ) -> Fallible<()> {
        let value =
            |index: usize| args.get(index).map_or(Dynamic::UNIT, |arg| arg.value(call.types()));
        let checked = |value| {
            read(Answer { value, name: self.name, call }).map_err(|error| placed(error, self.place))
        };
        self.callback.call(call.context, [value(0), value(1)]).and_then(checked).map_err(|error| {
            let shown: Vec<String> =
                (0..args.len()).map(|index| call.types().mention(&value(index))).collect();
            let remark = match shown.as_slice() {
                [] => format!("in `{}`", self.name),
                [state] => format!("`{}` was given the state {state}", self.name),
                all => format!("`{}` was given {}", self.name, all.join(" and ")),
            };
            context(error, remark)
        })
    }
}

/// What a rule returned.
pub(super) struct Answer<'a> {
    pub(super) value: Dynamic,
    pub(super) name: &'static str,
    pub(super) call: &'a Call<'a>,
}

impl Answer<'_> {
    pub(super) fn reject<T>(&self, wanted: &str) -> Fallible<T> {
        let wanted = format!("`{}` must return {wanted}", self.name);
        if self.value.is_unit() {
            return fail(format!(
                "{wanted}, but it returned nothing\n\
                 end the function with its value, on every way through it"
            ));
        }
        self.call.reject(&wanted, &self.value)
    }

    pub(super) fn truth(self) -> Fallible<bool> {
        self.value.as_bool().or_else(|_| self.reject("true or false"))
    }

    /// `role` is "a state" or "a move".
    pub(super) fn key(self, role: &str) -> Fallible<Key> {
        if self.value.is_unit() {
            return self.reject(role);
        }
        Key::of(&self.value, role, self.call)
    }

    /// Reads each item of an array of `things`. An item that is `()` is a forgotten value.
    pub(super) fn items<T>(
        &self,
        things: &str,
        read: impl FnMut(&Dynamic) -> Fallible<T>,
    ) -> Fallible<Vec<T>> {
        match self.value.as_array_ref() {
            Ok(items) if !items.iter().any(Dynamic::is_unit) => items.iter().map(read).collect(),
            _ => self.reject(&format!("an array of {things}")),
        }
    }
}
