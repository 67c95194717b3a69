//! The map of options at the end of a call.

use std::any::TypeId;

use rhai::{Dynamic, Map};

use super::arguments::{Argument, Arguments, Param};
use super::call::Call;
use super::given::Given;
use super::option::{self, Declared};
use crate::script::runtime::{Description, Fallible, Parameter, did_you_mean, fail};

/// Holds only keys that the function lists. An option set to `()` has its default.
pub(crate) struct Options<'a> {
    map: Map,
    pub(crate) function: &'a Description,
    pub(crate) call: &'a Call<'a>,
}

impl<'a> Param<'a> for Options<'a> {
    fn describe(name: &'static str) -> Option<Parameter> {
        Some(Parameter {
            name,
            kind: Parameter::OPTIONS,
            optional: true,
            dispatch: TypeId::of::<Map>(),
        })
    }

    fn take(arguments: &mut Arguments<'a>, _: &str) -> Fallible<Self> {
        let map = arguments.rest.first().and_then(|map| map.flatten_clone().try_cast::<Map>());
        Self::checked(map.unwrap_or_default(), arguments.function, arguments.call)
    }
}

impl<'a> Options<'a> {
    pub(crate) fn checked(
        map: Map,
        function: &'a Description,
        call: &'a Call<'a>,
    ) -> Fallible<Self> {
        let accepted = &function.options;
        let Some(key) = map.keys().find(|key| !accepted.contains(&key.as_str())) else {
            let options = Self { map, function, call };
            call.callbacks
                .configure(options.get(&option::compile)?, options.get(&option::max_seconds)?);
            return Ok(options);
        };
        let problem = if option::all().any(|option| option.name == key.as_str()) {
            format!("{} would ignore the option `{key}`", call.name)
        } else {
            format!("{} has no option `{key}`{}", call.name, did_you_mean(key, accepted))
        };
        fail(format!("{problem}\nits options are {}", accepted.join(", ")))
    }

    /// The option's value, or its default.
    pub(crate) fn get<T>(&self, option: &Declared<T>) -> Fallible<T> {
        (option.read)(&self.given(option.declaration.name))
    }

    /// For an option of a type that only its function's own module knows.
    pub(crate) fn get_as<T: for<'v> Argument<'v>>(
        &self,
        option: &Declared<Option<Dynamic>>,
    ) -> Fallible<Option<T>> {
        self.given(option.declaration.name).typed()
    }

    /// For a function that asks more of a count than the option itself does.
    pub(crate) fn get_at_least(
        &self,
        option: &Declared<Option<u64>>,
        least: u64,
    ) -> Fallible<Option<u64>> {
        self.given(option.declaration.name).count(least)
    }

    /// Those of a group that are set.
    pub(crate) fn among(&self, group: &[option::Declaration]) -> Map {
        let mut found = self.map.clone();
        found.retain(|key, value| {
            group.iter().any(|it| it.name == key.as_str()) && !value.is_unit()
        });
        found
    }

    /// The algorithm that the function names in its `#[method(...)]`.
    pub(crate) fn method<M: Copy + 'static>(&self) -> Option<M> {
        self.function.method?.downcast_ref().copied()
    }

    fn given(&self, name: &'static str) -> Given<'_> {
        Given { name, value: self.map.get(name).filter(|value| !value.is_unit()), call: self.call }
    }
}
