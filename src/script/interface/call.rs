//! One call of a script function.

use std::path::Path;
use std::rc::Rc;

use rhai::{Dynamic, NativeCallContext};

use super::callbacks::Callbacks;
use crate::formats::text::Encoding;
use crate::formats::{Parsed, controls, files};
use crate::script::runtime::{Fallible, OrFail, Profile, Session, Types, fail};
use crate::search::{Limit, Limits, Monitor, Progress, Searched, Stop, Supervisor};

pub(crate) struct Call<'a> {
    pub(crate) name: &'a str,
    pub(crate) context: &'a NativeCallContext<'a>,
    pub(crate) session: &'a Rc<Session>,
    pub(crate) callbacks: Callbacks,
    /// Empty if no script made the call.
    pub(super) args: &'a [&'a mut Dynamic],
}

impl<'a> Call<'a> {
    pub(crate) fn new(
        name: &'a str,
        context: &'a NativeCallContext<'a>,
        session: &'a Rc<Session>,
    ) -> Self {
        Self { name, context, session, callbacks: Callbacks::new(session), args: &[] }
    }

    pub(crate) fn types(&self) -> &Types {
        &self.session.catalog.types
    }

    /// Its first argument, as the script gave it.
    pub(crate) fn subject(&self) -> Option<&Dynamic> {
        self.args.first().map(|first| &**first)
    }

    /// An error for a value that is not what was `wanted`.
    pub(crate) fn reject<T>(&self, wanted: &str, value: &Dynamic) -> Fallible<T> {
        fail(format!("{wanted}, not {}", self.describe(value)))
    }

    /// A value with its type, for a message.
    pub(crate) fn describe(&self, value: &Dynamic) -> String {
        self.types().describe(value)
    }

    pub(crate) fn note(&self, text: &str) {
        self.session.note_at(self.context.call_position(), text);
    }

    /// Reads a file through the one input layer. That happens on another thread, so that a parser
    /// need not look out for Ctrl-C or the time limit.
    pub(crate) fn load<T: Send + 'static>(
        &self,
        path: &str,
        parse: impl FnOnce(&str) -> Parsed<T> + Send + 'static,
    ) -> Fallible<T> {
        self.load_as(path, None, parse)
    }

    /// As `load`, in the encoding that the user has named.
    pub(crate) fn load_as<T: Send + 'static>(
        &self,
        path: &str,
        encoding: Option<Encoding>,
        parse: impl FnOnce(&str) -> Parsed<T> + Send + 'static,
    ) -> Fallible<T> {
        self.session.files.reading(Path::new(path));
        let (file, max_bytes) = (Path::new(path).to_owned(), self.session.max_file_bytes());
        let loaded = self.wait_for(move || {
            let text = files::read_as(&file, max_bytes, encoding).map(controls::restore);
            text.and_then(|text| parse(&text)).map_err(|error| error.in_file(&file))
        });
        self.session.settle_memory();
        loaded?.or_fail()
    }

    /// Does long work that has no place to stop; see `Alarm::wait_for`.
    pub(crate) fn wait_for<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Fallible<T> {
        Ok(self.types().alarm().wait_for(work)?)
    }

    /// Runs a search under the run's limits and Ctrl-C. The inner result is how the search ended;
    /// the outer is an error that ends the call.
    pub(crate) fn monitored<T>(
        &self,
        limits: Limits,
        search: impl FnOnce(&mut Monitor) -> Searched<T>,
    ) -> Fallible<(Searched<T>, Monitor<'_>)> {
        let mut monitor = Monitor::new(limits, self);
        let outcome = self.profiled(|| search(&mut monitor));
        self.session.console.end_progress();
        self.session.settle_memory();
        match outcome {
            Ok(found) => Ok((Ok(found), monitor)),
            Err(stop) => Ok((Err(self.unless_error(stop, &monitor)?), monitor)),
        }
    }

    /// Gives a search its row in the profile. Its own time is in machine code, and that of its callbacks may not be.
    fn profiled<T>(&self, search: impl FnOnce() -> T) -> T {
        let profile = self.session.profile();
        let row = profile
            .as_ref()
            .map(|it| it.row(format!("`{}`", self.name), self.context.call_position()));
        row.iter().for_each(|row| row.set_running(true));
        let result = Profile::in_tier(profile, true, search);
        row.iter().for_each(|row| row.set_running(false));
        result
    }

    /// Turns a stop that carries a script's error back into that error.
    fn unless_error(&self, stop: Stop, monitor: &Monitor) -> Fallible<Stop> {
        match stop {
            // The memory ran out in a callback. Once the search is under way, it is most likely the
            // search that has filled it, and that memory is now free again.
            Stop::Abort(_)
                if monitor.counts.expanded > 1 && self.session.recover_from_memory_limit() =>
            {
                Ok(Stop::Limit(Limit::Memory))
            }
            Stop::Abort(cause) => Err(cause.downcast().expect("scripts abort with their errors")),
            stop => Ok(stop),
        }
    }

    /// Runs work that has no result unless it finishes.
    pub(crate) fn to_the_end<T>(
        &self,
        work: impl FnOnce(&mut Monitor) -> Searched<T>,
    ) -> Fallible<(T, Monitor<'_>)> {
        self.to_the_end_within(Limits::default(), work)
    }

    pub(crate) fn to_the_end_within<T>(
        &self,
        limits: Limits,
        work: impl FnOnce(&mut Monitor) -> Searched<T>,
    ) -> Fallible<(T, Monitor<'_>)> {
        let (outcome, monitor) = self.monitored(limits, work)?;
        Ok((
            outcome.or_else(|stop| fail(format!("{} could not finish. {stop}", self.name)))?,
            monitor,
        ))
    }
}

impl AsRef<Types> for Call<'_> {
    fn as_ref(&self) -> &Types {
        self.types()
    }
}

/// A script's error, on its way out of a search.
pub(crate) fn abort(error: Box<rhai::EvalAltResult>) -> Stop {
    Stop::Abort(error)
}

impl Supervisor for Call<'_> {
    fn poll(&self, progress: Progress) -> Searched<()> {
        self.session.console.progress(self.name, progress);
        self.session.check().map_err(|halt| Stop::Abort(Box::<rhai::EvalAltResult>::from(halt)))
    }

    fn may_go_on(&self) -> bool {
        self.session.check().is_ok() && self.callbacks.outlasted().is_none()
    }

    fn has_room(&self, bytes: usize) -> bool {
        self.session.has_room(bytes)
    }
}
