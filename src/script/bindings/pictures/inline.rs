//! Values that a notebook shows as more than text.

use std::rc::Rc;

use rhai::{Dynamic, Engine, NativeCallContext};

use super::documents::SharedDocument;
use super::drawing::{SharedPicture, picture_of};
use super::page::page;
use crate::report::document::{Document, Part};
use crate::report::{Markup, Picture, Table};
use crate::script::bindings::tables::SharedTable;
use crate::script::interface::{Call, Registry};
use crate::script::runtime::{Fallible, Session};
use crate::script::solving::Run;

const MAX_ROWS: usize = 100;

/// More than this makes a notebook slow to show and to save.
const MAX_BYTES: usize = 10 << 20;

pub(super) fn register(registry: &mut Registry) {
    registry.syntax(printing);
}

/// `print` shows pictures and documents too, since their text says only how to save them.
fn printing(engine: &mut Engine, session: &Rc<Session>) {
    fn print(
        value: &Dynamic,
        context: &NativeCallContext,
        session: &Rc<Session>,
    ) -> Fallible<String> {
        attach_markup(value, &Call::new("print", context, session))?;
        Ok(session.catalog.types.show(value))
    }
    if session.console.shows_markup() {
        let [for_picture, for_document] = std::array::from_fn(|_| Rc::clone(session));
        engine.register_fn("print", move |context: NativeCallContext, picture: SharedPicture| {
            print(&Dynamic::from(picture), &context, &for_picture)
        });
        engine.register_fn("print", move |context: NativeCallContext, document: SharedDocument| {
            print(&Dynamic::from(document), &context, &for_document)
        });
    }
}

/// Has the console show a picture, a table, a document or a traced run in place of its text, which
/// must be the next thing printed.
pub(crate) fn attach_markup(value: &Dynamic, call: &Call) -> Fallible<()> {
    let markup = if let Some(picture) = value.read_lock::<SharedPicture>() {
        let copy = Picture::clone(&picture);
        call.wait_for(move || Markup::of_picture(&copy))?
    } else if let Some(table) = value.read_lock::<SharedTable>() {
        Markup::of_document(&top_of(&table))
    } else if let Some(document) = value.read_lock::<SharedDocument>() {
        let copy = Document(document.0.clone());
        call.wait_for(move || Markup::of_document(&copy))?
    } else if let Some(run) = value.read_lock::<Run>().filter(|run| run.is_traced()) {
        Markup::of_page(&page(&run, call)?, picture_of(value, call).ok().as_ref())
    } else {
        return Ok(());
    };
    match markup.bytes() {
        ..=MAX_BYTES => call.session.console.attach(markup),
        bytes => call.note(&format!(
            "at {} MB this is too large to show here; `save` writes it to a file",
            bytes >> 20
        )),
    }
    Ok(())
}

fn top_of(table: &Table) -> Document {
    let rows = table.rows.iter().take(MAX_ROWS).cloned().collect();
    let top = Part::Table(Table { headers: table.headers.clone(), rows, view: table.view.clone() });
    let all = table.rows.len();
    let rest = (all > MAX_ROWS).then(|| {
        Part::Markdown(format!(
            "These are the first {MAX_ROWS} of {all} rows; `print(ans)` shows everything."
        ))
    });
    Document([top].into_iter().chain(rest).collect())
}
