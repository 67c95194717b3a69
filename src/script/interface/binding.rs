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
/// an `Options` parameter accepts; `#[passes_on(GROUP)]` adds those of a whole group. A search names
/// its algorithm in `#[method(...)]`, which lets `compare` run it on other threads.
macro_rules! functions {
    ($(
        $(#[doc = $doc:literal])+
        $(#[options($($option:ident),+)])?
        $(#[passes_on($group:ident)])?
        $(#[method($method:expr)])?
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
                    parameters: [None$(, <$kind as Param>::describe(stringify!($parameter)))*]
                        .into_iter()
                        .flatten()
                        .collect(),
                    returns: <$returns as Returned>::KIND,
                    options: [$($($crate::script::interface::option::$option.declaration.name),+)?]
                        .into_iter()
                        $(.chain($crate::script::interface::option::$group.iter().map(|it| it.name)))?
                        .collect(),
                    method: None$(.or(Some(&$method as &'static dyn std::any::Any)))?,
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
