//! The Rust types that a script function may take and return.

use std::any::TypeId;

use rhai::{Array, Dynamic, DynamicReadLock, FnPtr, ImmutableString, Map};

use super::call::Call;
use crate::script::runtime::{Description, Fallible, Parameter, Value, count, fail, real_of};

pub(crate) type Text = ImmutableString;

/// An array that is read where it lies.
pub(crate) type List<'a> = DynamicReadLock<'a, Array>;

/// A float, for which a whole number will do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Real(pub(crate) f64);

/// A type made from one script value.
pub(crate) trait Argument<'a>: Sized {
    /// What it takes, in a user's words.
    const KIND: &'static str;

    /// The one script type that it takes, if there is only one.
    fn dispatch() -> TypeId {
        TypeId::of::<Dynamic>()
    }

    /// `None` for a value of the wrong type.
    fn read(value: &'a Dynamic, call: &Call) -> Fallible<Option<Self>>;
}

macro_rules! exact_arguments {
    ($($rust:ty: $kind:literal),*) => {$(
        impl Argument<'_> for $rust {
            const KIND: &'static str = $kind;

            fn dispatch() -> TypeId {
                TypeId::of::<Self>()
            }

            fn read(value: &Dynamic, _: &Call) -> Fallible<Option<Self>> {
                Ok(value.read_lock::<Self>().map(|value| Self::clone(&value)))
            }
        }

        impl Returned for $rust {
            const KIND: &'static str = $kind;

            fn into_script(self) -> Fallible<Dynamic> {
                Ok(self.into())
            }
        }
    )*};
}

exact_arguments!(i64: "int", bool: "bool", Text: "string", FnPtr: "function", Array: "array");

impl<T: Value> Argument<'_> for T {
    const KIND: &'static str = T::NAME;

    fn dispatch() -> TypeId {
        TypeId::of::<Self>()
    }

    fn read(value: &Dynamic, _: &Call) -> Fallible<Option<Self>> {
        Ok(value.read_lock::<Self>().map(|value| Self::clone(&value)))
    }
}

impl<'a> Argument<'a> for List<'a> {
    const KIND: &'static str = "array";

    fn dispatch() -> TypeId {
        TypeId::of::<Array>()
    }

    fn read(value: &'a Dynamic, _: &Call) -> Fallible<Option<Self>> {
        Ok(value.read_lock())
    }
}

impl<'a> Argument<'a> for DynamicReadLock<'a, Map> {
    const KIND: &'static str = "map";

    fn dispatch() -> TypeId {
        TypeId::of::<Map>()
    }

    fn read(value: &'a Dynamic, _: &Call) -> Fallible<Option<Self>> {
        Ok(value.read_lock())
    }
}

impl<'a> Argument<'a> for &'a Dynamic {
    const KIND: &'static str = "any";

    fn read(value: &'a Dynamic, _: &Call) -> Fallible<Option<Self>> {
        Ok(Some(value))
    }
}

impl Argument<'_> for Real {
    const KIND: &'static str = "number";

    fn read(value: &Dynamic, _: &Call) -> Fallible<Option<Self>> {
        Ok(real_of(value).filter(|x| !x.is_nan()).map(Self))
    }
}

/// The values of a call that are not yet taken.
pub(crate) struct Arguments<'a> {
    pub(crate) call: &'a Call<'a>,
    pub(crate) function: &'a Description,
    pub(crate) rest: &'a [&'a mut Dynamic],
}

/// A parameter of a Rust function that serves scripts.
pub(crate) trait Param<'a>: Sized {
    /// `None` if scripts do not pass it.
    fn describe(name: &'static str) -> Option<Parameter>;

    fn take(arguments: &mut Arguments<'a>, name: &str) -> Fallible<Self>;
}

impl<'a, T: Argument<'a>> Param<'a> for T {
    fn describe(name: &'static str) -> Option<Parameter> {
        Some(Parameter {
            name: name.trim_start_matches('_'),
            kind: T::KIND,
            optional: false,
            dispatch: T::dispatch(),
        })
    }

    #[inline]
    fn take(arguments: &mut Arguments<'a>, name: &str) -> Fallible<Self> {
        let (value, rest) = arguments.rest.split_first().expect("Rhai has counted the arguments");
        arguments.rest = rest;
        let call = arguments.call;
        let wanted = || format!("`{name}` of {} must be of type {}", call.name, T::KIND);
        T::read(value, call)?.map_or_else(|| call.reject(&wanted(), value), Ok)
    }
}

impl<'a, T: Argument<'a>> Param<'a> for Option<T> {
    fn describe(name: &'static str) -> Option<Parameter> {
        T::describe(name).map(|parameter| Parameter { optional: true, ..parameter })
    }

    fn take(arguments: &mut Arguments<'a>, name: &str) -> Fallible<Self> {
        match arguments.rest {
            [] => Ok(None),
            [last] if last.is_map() && !arguments.function.options.is_empty() => Ok(None),
            _ => T::take(arguments, name).map(Some),
        }
    }
}

impl<'a> Param<'a> for &'a Call<'a> {
    fn describe(_: &'static str) -> Option<Parameter> {
        None
    }

    fn take(arguments: &mut Arguments<'a>, _: &str) -> Fallible<Self> {
        Ok(arguments.call)
    }
}

/// What a Rust function may hand back to a script.
pub(crate) trait Returned {
    const KIND: &'static str;

    fn into_script(self) -> Fallible<Dynamic>;
}

macro_rules! returned {
    ($($rust:ty: $kind:literal by $convert:expr),*) => {$(
        impl Returned for $rust {
            const KIND: &'static str = $kind;

            fn into_script(self) -> Fallible<Dynamic> {
                Ok($convert(self))
            }
        }
    )*};
}

returned!(
    (): "()" by Dynamic::from,
    Dynamic: "any" by std::convert::identity,
    String: "string" by Dynamic::from,
    f64: "float" by Dynamic::from,
    usize: "int" by count,
    u64: "int" by count,
    u32: "int" by count
);

impl<T: Value> Returned for T {
    const KIND: &'static str = T::NAME;

    fn into_script(self) -> Fallible<Dynamic> {
        Ok(Dynamic::from(self))
    }
}

impl<T: Returned> Returned for Fallible<T> {
    const KIND: &'static str = T::KIND;

    fn into_script(self) -> Fallible<Dynamic> {
        self?.into_script()
    }
}

/// Checks that `value` numbers one of `len` things, each called a `what`.
#[inline]
pub(crate) fn index(what: &str, value: i64, len: usize) -> Fallible<usize> {
    match usize::try_from(value) {
        Ok(index) if index < len => Ok(index),
        _ => fail(format!("there is no {what} {value}: the {what}s are 0 to {}", len as i64 - 1)),
    }
}

/// The items of an array, or else the one value.
pub(crate) fn one_or_many(value: &Dynamic) -> Array {
    value.flatten_clone().into_array().unwrap_or_else(|_| vec![value.flatten_clone()])
}
