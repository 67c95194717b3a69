//! Reading what a script gave for one option, with an error that says what was wanted.

use rhai::Dynamic;

use super::arguments::Argument;
use super::call::Call;
use crate::script::runtime::{Fallible, real_of};

/// Each method gives `None` if the option was not set.
pub(crate) struct Given<'a> {
    pub(super) name: &'static str,
    pub(super) value: Option<&'a Dynamic>,
    pub(super) call: &'a Call<'a>,
}

impl Given<'_> {
    /// `read` gives `None` for anything but what is `wanted`.
    pub(super) fn read<T>(
        &self,
        wanted: &str,
        read: impl FnOnce(&Dynamic) -> Option<T>,
    ) -> Fallible<Option<T>> {
        let reject = |value| {
            self.call.reject(&format!("the option `{}` must be {wanted}", self.name), value)
        };
        self.value.map(|value| read(value).map_or_else(|| reject(value), Ok)).transpose()
    }

    pub(super) fn typed<T: for<'v> Argument<'v>>(&self) -> Fallible<Option<T>> {
        let found = self.value.map(|value| T::read(value, self.call)).transpose()?;
        self.read(&format!("of type {}", T::KIND), |_| found.flatten())
    }

    /// A whole number, for which a float such as `1e6` will do.
    pub(super) fn count(&self, least: u64) -> Fallible<Option<u64>> {
        self.read(&format!("a whole number, at least {least}"), |value| {
            let float = value.as_float().ok().filter(|x| x.fract() == 0.0).map(|x| x as i64);
            u64::try_from(value.as_int().ok().or(float)?).ok().filter(|&n| n >= least)
        })
    }

    pub(super) fn amount(&self) -> Fallible<Option<f64>> {
        self.read("a number, at least 0", |value| {
            real_of(value).filter(|x| (0.0..f64::INFINITY).contains(x))
        })
    }

    pub(super) fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Fallible<Option<T>> {
        if self.value.is_none() {
            return Ok(None);
        }
        let names: Vec<String> = choices.iter().map(|(name, _)| format!("{name:?}")).collect();
        self.read(&format!("one of {}", names.join(", ")), |value| {
            let name = value.as_immutable_string_ref().ok()?;
            choices.iter().find(|choice| choice.0 == name.as_str()).map(|choice| choice.1)
        })
    }
}
