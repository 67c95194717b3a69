//! Arrays and maps as text. The text is Rhai's, but Rhai goes on to the last item after Ctrl-C.

use std::any::TypeId;
use std::fmt::Write;
use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, Map, NativeCallContext};

use super::reading;
use crate::cow::{array_in, map_in, peek};
use crate::script::interface::Registry;
use crate::script::runtime::{Fallible, Session, check_nesting};

pub(super) fn register(registry: &mut Registry) {
    registry.syntax(collections);
}

fn collections(engine: &mut Engine, session: &Rc<Session>) {
    for name in ["print", "to_string", "debug", "to_debug"] {
        for kind in [TypeId::of::<Array>(), TypeId::of::<Map>()] {
            reading(engine, session, name, &[kind], |context, session, args| {
                check_nesting(args[0]).map_err(|halt| session.halt(halt))?;
                let mut text = String::new();
                write_value(args[0], &mut text, context, session).map(|()| text.into())
            });
        }
    }
}

fn write_value(
    value: &Dynamic,
    text: &mut String,
    context: &NativeCallContext,
    session: &Session,
) -> Fallible<()> {
    let mut listed =
        |[open, close]: [&str; 2], items: &mut dyn Iterator<Item = (Option<&str>, &Dynamic)>| {
            text.push_str(open);
            for (i, (key, item)) in items.enumerate() {
                session.spend(1)?;
                text.push_str(if i == 0 { "" } else { ", " });
                text.extend(key.map(|key| format!("{key:?}: ")));
                write_value(item, text, context, session)?;
            }
            text.push_str(close);
            Ok(())
        };
    if let Some(items) = array_in(value) {
        return listed(["[", "]"], &mut items.iter().map(|item| (None, item)));
    }
    if let Some(map) = map_in(value) {
        return listed(["#{", "}"], &mut map.iter().map(|(key, item)| (Some(key.as_str()), item)));
    }
    let _ = match value.as_int() {
        Ok(n) => write!(text, "{n}"),
        Err(_) => {
            match context.call_native_fn_raw("to_debug", true, &mut [&mut peek(value).clone()]) {
                Ok(shown) => write!(text, "{shown}"),
                Err(error) if error.is_system_exception() => return Err(error),
                Err(_) => write!(
                    text,
                    "{}",
                    context.engine().map_type_name(&format!("{:?}", peek(value)))
                ),
            }
        }
    };
    Ok(())
}
