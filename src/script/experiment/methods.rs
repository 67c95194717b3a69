//! The ways of searching that an experiment compares: an algorithm, a heuristic and options.

use rhai::{Dynamic, FnPtr, Map};

use super::configured::Configured;
use crate::script::evaluate;
use crate::script::interface::{Argument, Call, Callback, Options, one_or_many, option};
use crate::script::runtime::{Description, Fallible, Value, distinct, fail, function_label};
use crate::script::solving::{Analysis, Heuristic, PathAlgorithm, Run, with_seed};

#[derive(Clone)]
pub(crate) struct Method {
    pub(super) algorithm_label: String,
    /// `None` if it is given no heuristic.
    pub(super) heuristic_label: Option<String>,
    /// Stands in for the experiment's seed, if the algorithm was configured with one.
    pub(super) seed: Option<i64>,
    /// `None` for an algorithm written in script.
    pub(super) built_in: Option<Description>,
    pub(super) search: Search,
}

/// A call that lacks only its subject and its seed.
#[derive(Clone)]
pub(super) struct Search {
    pub(super) algorithm: FnPtr,
    pub(super) heuristic: Option<FnPtr>,
    pub(super) options: Map,
    pub(super) takes_seed: bool,
}

impl Search {
    /// Whatever is random in the run, in the user's functions too, follows from `seed`.
    pub(super) fn run(&self, subject: Dynamic, seed: i64, call: &Call) -> Fallible<Run> {
        let mut options = self.options.clone();
        options.extend(self.takes_seed.then(|| ("seed".into(), seed.into())));
        let mut args = vec![subject];
        args.extend(self.heuristic.clone().map(Dynamic::from));
        args.extend((!options.is_empty()).then(|| options.into()));
        let value = with_seed(seed as u64, call, || {
            evaluate::call(call.context, &self.algorithm, &mut args)
        })?;
        let wrong = || call.reject("an algorithm must return the result of a search", &value);
        value.flatten_clone().try_cast().map_or_else(wrong, Ok)
    }
}

/// Each algorithm with each heuristic, or just once if it takes none or has its own. `options` go
/// to the built-in algorithms that take them.
pub(crate) fn methods(
    algorithms: &Dynamic,
    heuristics: Option<&Dynamic>,
    options: &Map,
    call: &Call,
) -> Fallible<Vec<Method>> {
    let heuristics = heuristics.filter(|given| !given.is_unit());
    let heuristics = heuristics.map(|given| labelled(given, "heuristic", call)).transpose()?;
    let mut suits_both_ends = false;
    for (_, heuristic) in heuristics.iter().flatten() {
        let heuristic = Heuristic::read(&heuristic.clone().into(), call)?;
        suits_both_ends |= heuristic.is_some_and(|it| it.for_any_goal().is_some());
    }
    let each = labelled(algorithms, "algorithm", call)?.into_iter();
    let each = each.map(|(label, algorithm)| {
        Method::new(label, algorithm, heuristics.is_some(), options, call)
    });
    let mut each: Vec<(Method, bool)> = each.collect::<Fallible<_>>()?;
    // Experiments and journals from before `bidirectional` took a heuristic must keep their rows.
    if heuristics.is_some()
        && each.iter().any(|(method, has_room)| *has_room && !method.is_bidirectional())
    {
        for (_, has_room) in
            each.iter_mut().filter(|(method, has_room)| *has_room && method.is_bidirectional())
        {
            *has_room = false;
            if suits_both_ends {
                call.note("beside algorithms that take these heuristics, bidirectional runs once without any; to give it one, use `configured(label, bidirectional, heuristic)`");
            }
        }
    }
    let (mut methods, mut is_crossed) = (Vec::new(), false);
    for (method, has_room) in each {
        let Some(heuristics) = heuristics.as_ref().filter(|_| has_room) else {
            methods.push(method);
            continue;
        };
        is_crossed = true;
        methods.extend(heuristics.iter().cloned().map(|(label, heuristic)| Method {
            heuristic_label: Some(label),
            search: Search { heuristic: Some(heuristic), ..method.search.clone() },
            ..method.clone()
        }));
    }
    if heuristics.is_some() && !is_crossed {
        return fail(
            "compare would ignore the heuristics: each algorithm takes none, or has its own",
        );
    }
    let takes = |method: &Method, key: &str| {
        method.built_in.as_ref().is_some_and(|built_in| accepts(built_in, key, &options[key], call))
    };
    match options.keys().find(|key| !methods.iter().any(|method| takes(method, key))) {
        Some(key) => fail(format!(
            "compare would ignore the option `{key}`: no built-in algorithm among these takes it"
        )),
        None => Ok(methods),
    }
}

/// Whether an algorithm takes an option of the whole experiment. Of `tie_break`, some take only some values.
fn accepts(built_in: &Description, key: &str, value: &Dynamic, call: &Call) -> bool {
    let ties = || {
        let own_call = Call::new(built_in.name, call.context, call.session);
        Options::checked(Map::from([(key.into(), value.clone())]), built_in, &own_call)
            .ok()?
            .get(&option::tie_break)
            .ok()?
    };
    let method = built_in.method.and_then(|method| method.downcast_ref::<PathAlgorithm>());
    built_in.options.contains(&key)
        && method.zip(ties()).is_none_or(|(method, ties)| method.follows(ties))
}

/// One function or an array of them. Those that share a name are told apart by their place, or a
/// summary would lump them together.
fn labelled(given: &Dynamic, role: &str, call: &Call) -> Fallible<Vec<(String, FnPtr)>> {
    let items = one_or_many(given);
    let function = |item: &Dynamic| match item.flatten_clone().try_cast::<FnPtr>() {
        Some(function) => Ok(function),
        None => call.reject(&format!("each {role} must be a function, named without quotes"), item),
    };
    let functions: Vec<FnPtr> = items.iter().map(function).collect::<Fallible<_>>()?;
    if functions.is_empty() {
        return fail(format!("the array of {role}s is empty"));
    }
    let labels = distinct(functions.iter().map(function_label).collect());
    Ok(labels.into_iter().zip(functions).collect())
}

impl Method {
    fn is_bidirectional(&self) -> bool {
        self.built_in.as_ref().and_then(|it| it.method?.downcast_ref())
            == Some(&PathAlgorithm::Bidirectional)
    }

    /// Also says whether it has room for one of the experiment's heuristics, if those are offered.
    fn new(
        algorithm_label: String,
        function: FnPtr,
        is_offered: bool,
        shared: &Map,
        call: &Call,
    ) -> Fallible<(Self, bool)> {
        let Configured { algorithm, heuristic, mut options } = Configured::of(function);
        let built_in = (!Callback::is_scripted(&algorithm, call))
            .then(|| described(&algorithm, call))
            .transpose()?;
        let mut seed = None;
        let takes_heuristic;
        if let Some(built_in) = &built_in {
            takes_heuristic = built_in.parameters.iter().any(|p| p.name == "heuristic");
            for (key, value) in shared.iter().filter(|o| accepts(built_in, o.0, o.1, call)) {
                options.entry(key.clone()).or_insert_with(|| value.clone());
            }
            let own_call = Call::new(built_in.name, call.context, call.session);
            seed = Options::checked(options.clone(), built_in, &own_call)?.get(&option::seed)?;
            options.remove(option::seed.declaration.name);
        } else {
            let tail: &[&str] = if options.is_empty() { &[] } else { &["options"] };
            let [long, short] =
                [&["subject", "heuristic"][..], &["subject"]].map(|head| [head, tail].concat());
            let forms: &[&[&str]] = match (&heuristic, is_offered) {
                (Some(_), _) => &[&long],
                (None, true) => &[&long, &short],
                (None, false) => &[&short],
            };
            let callback = Callback::new(algorithm.clone(), "here an algorithm", forms, call)?;
            takes_heuristic = callback.arity() == long.len();
        }
        let has_room = takes_heuristic && heuristic.is_none();
        let takes_seed = built_in
            .as_ref()
            .is_some_and(|found| found.options.contains(&option::seed.declaration.name));
        let heuristic_label = heuristic.as_ref().map(function_label);
        let search = Search { algorithm, heuristic, options, takes_seed };
        Ok((Self { algorithm_label, heuristic_label, seed, built_in, search }, has_room))
    }
}

fn described(algorithm: &FnPtr, call: &Call) -> Fallible<Description> {
    let name = function_label(algorithm);
    let overloads = || call.session.catalog.overloads(algorithm.fn_name());
    match overloads().find(|found| found.returns == Run::NAME && !algorithm.is_curried()) {
        Some(found) => Ok(found.clone()),
        None if overloads().any(|found| found.returns == Analysis::NAME) => {
            fail(format!("`{name}` plays games\ncompare players with `tournament`"))
        }
        None => fail(format!(
            "`{name}` is not a search\nthe order is compare(subjects, algorithms, heuristics)"
        )),
    }
}
