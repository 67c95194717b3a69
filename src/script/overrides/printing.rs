//! Arrays and maps as text. The text is Rhai's, but Rhai goes on to the last item after Ctrl-C.

use std::fmt::Write;
use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, Map, NativeCallContext};

use crate::script::interface::Registry;
use crate::script::runtime::{Fallible, Session};

pub(super) fn register(registry: &mut Registry) {
    registry.syntax(collections);
}

fn collections(engine: &mut Engine, session: &Rc<Session>) {
    for name in ["print", "to_string", "debug", "to_debug"] {
        let [for_array, for_map] = std::array::from_fn(|_| Rc::clone(session));
        engine.register_fn(name, move |context: NativeCallContext, array: &mut Array| {
            let items = &mut array.iter_mut().map(|item| (None, item));
            listed(["[", "]"], items, &context, &for_array)
        });
        engine.register_fn(name, move |context: NativeCallContext, map: &mut Map| {
            let items = &mut map.iter_mut().map(|(key, item)| (Some(key.as_str()), item));
            listed(["#{", "}"], items, &context, &for_map)
        });
    }
}

fn listed(
    [open, close]: [&str; 2],
    items: &mut dyn Iterator<Item = (Option<&str>, &mut Dynamic)>,
    context: &NativeCallContext,
    session: &Session,
) -> Fallible<String> {
    let mut text = open.to_owned();
    for (i, (key, item)) in items.enumerate() {
        session.settings.alarm.check()?;
        text.push_str(if i == 0 { "" } else { ", " });
        text.extend(key.map(|key| format!("{key:?}: ")));
        let _ = match item.as_int() {
            Ok(n) => write!(text, "{n}"),
            Err(_) => match context.call_native_fn_raw("to_debug", true, &mut [&mut *item]) {
                Ok(shown) => write!(text, "{shown}"),
                Err(error) if error.is_system_exception() => return Err(error),
                Err(_) => write!(text, "{}", context.engine().map_type_name(&format!("{item:?}"))),
            },
        };
    }
    Ok(text + close)
}
