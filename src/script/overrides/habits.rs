//! Array methods that Python has too, with another meaning. They do what Rhai's do, and give a note
//! where the call looks like Python's.

use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, FuncRegistration, NativeCallContext};

use crate::script::interface::Registry;
use crate::script::runtime::Session;

pub(super) fn register(registry: &mut Registry) {
    registry.syntax(removing);
    registry.syntax(appending);
}

fn removing(engine: &mut Engine, session: &Rc<Session>) {
    let session = Rc::clone(session);
    let remove = move |context: NativeCallContext, items: &mut Array, index: i64| -> Dynamic {
        let index = if index < 0 { index + items.len() as i64 } else { index };
        if let Some(index) = usize::try_from(index).ok().filter(|&index| index < items.len()) {
            return items.remove(index);
        }
        session.note_at(
            context.call_position(),
            "`remove` takes an index, and the array has no such index, so nothing was removed; \
             to remove a value `x`, write `array.retain(|item| item != x)`",
        );
        Dynamic::UNIT
    };
    FuncRegistration::new("remove").with_purity(false).register_into_engine(engine, remove);
}

fn appending(engine: &mut Engine, session: &Rc<Session>) {
    let session = Rc::clone(session);
    let append = move |context: NativeCallContext, items: &mut Array, more: Array| {
        // Items that are all arrays, followed by others that are not.
        if more.first().is_some_and(|first| !first.is_array())
            && items.last().is_some_and(Dynamic::is_array)
            && items.iter().all(Dynamic::is_array)
        {
            session.note_at(
                context.call_position(),
                "`append` adds the items of its argument one by one; to add it as one item, write `push`",
            );
        }
        items.extend(more);
    };
    FuncRegistration::new("append").with_purity(false).register_into_engine(engine, append);
}
