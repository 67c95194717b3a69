//! The call that made a result, kept so that a picture can show more than the result holds.

use rand::SeedableRng;
use rhai::{Array, Dynamic, Map};

use super::call::Call;
use crate::script::evaluate::call_built_in;
use crate::script::runtime::Fallible;
use crate::search::Rng;

#[derive(Clone)]
pub(crate) struct Origin {
    /// The subject, and the other arguments if the call can be repeated.
    args: Array,
    /// `None` if it cannot.
    function: Option<String>,
    seed: Option<u64>,
}

impl Origin {
    pub(crate) fn subject_of(call: &Call) -> Self {
        let args = call.args.iter().take(1).map(|arg| arg.flatten_clone()).collect();
        Self { args, function: None, seed: None }
    }

    /// A call can be repeated if it has not entered the evaluator, and so had no side effects.
    pub(crate) fn of(call: &Call, seed: Option<u64>) -> Self {
        if call.callbacks.were_interpreted(call.session) {
            return Self::subject_of(call);
        }
        let args = call.args.iter().map(|arg| arg.flatten_clone()).collect();
        Self { args, function: Some(call.name.to_owned()), seed }
    }

    pub(crate) fn subject(&self) -> Dynamic {
        self.args.first().cloned().unwrap_or_default()
    }

    /// The result of the same call with `trace: true`. It may differ, if a clock or a captured
    /// variable had a say.
    pub(crate) fn traced<T: Clone + 'static>(&self, call: &Call) -> Fallible<Option<T>> {
        let can_trace = |name: &&String| {
            call.session.catalog.overloads(name).all(|found| found.options.contains(&"trace"))
        };
        let Some(name) = self.function.as_ref().filter(can_trace) else { return Ok(None) };
        let mut args = self.args.clone();
        let mut options: Map =
            args.pop_if(|last| last.is_map()).map(Dynamic::cast).unwrap_or_default();
        options.insert("trace".into(), true.into());
        options.extend(self.seed.map(|seed| ("seed".into(), (seed as i64).into())));
        args.push(options.into());
        // Drawing a picture must not change what the script draws by lot.
        let stream = call.session.rng.replace(Rng::seed_from_u64(0));
        let again = call_built_in(call.context, name, args);
        call.session.rng.replace(stream);
        Ok(again?.try_cast())
    }
}
