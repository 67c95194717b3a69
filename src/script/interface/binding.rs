//! A script function: its description and its code, both from one Rust definition.

use rhai::Dynamic;

use super::arguments::Arguments;
use crate::script::runtime::{Description, Fallible};

pub(crate) struct Binding {
    pub(crate) description: Description,
    pub(crate) run: for<'a> fn(&mut Arguments<'a>) -> Fallible<Dynamic>,
}

/// Defines Rust functions, and `bindings()`, which offers them to scripts under the same names.
///
/// The parameters' names and types make the signature that users see, and the doc comment is the
/// help. It ends with a fenced example, which a test runs. `#[options(...)]` lists the keys that
/// an `Options` parameter accepts.
macro_rules! functions {
    ($(
        $(#[doc = $doc:literal])+
        $(#[options($($option:ident),+)])?
        fn $name:ident($($parameter:ident: $kind:ty),* $(,)?) -> $returns:ty $body:block
    )+) => {
        $(fn $name($($parameter: $kind),*) -> $returns $body)+

        fn bindings() -> Vec<$crate::script::interface::Binding> {
            #[allow(unused_imports, reason = "some functions have no parameters")]
            use $crate::script::interface::{Binding, Param, Returned};
            vec![$(Binding {
                description: $crate::script::runtime::Description {
                    name: stringify!($name),
                    topic: "",
                    parameters: [$(<$kind as Param>::describe(stringify!($parameter))),*]
                        .into_iter()
                        .flatten()
                        .collect(),
                    returns: <$returns as Returned>::KIND,
                    options: &[$($(stringify!($option)),+)?],
                    doc: concat!($($doc, "\n"),+),
                },
                run: |_arguments| {
                    $name($(<$kind as Param>::take(_arguments, stringify!($parameter))?),*)
                        .into_script()
                },
            }),+]
        }
    };
}

pub(crate) use functions;
