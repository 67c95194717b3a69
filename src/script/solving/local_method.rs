//! The algorithms of local search, each with its own settings.

use super::heuristic::Heuristic;
use super::spec::Method;
use crate::script::interface::Options;
use crate::script::interface::option::{self, Cooling, GivenSchedule};
use crate::script::runtime::Fallible;

/// What a script function names in its `#[method(...)]`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum LocalAlgorithm {
    SteepestDescent,
    FirstChoice,
    Annealing,
    LocalBeam,
    Genetic,
    Tabu,
}

#[derive(Clone, Copy)]
pub(crate) struct LocalMethod {
    pub(crate) attempt: Attempt,
    pub(crate) restarts: u64,
}

/// What is done between restarts.
#[derive(Clone, Copy)]
pub(crate) enum Attempt {
    SteepestDescent {
        sideways: u64,
        escape: bool,
    },
    FirstChoice {
        sideways: u64,
    },
    /// A schedule that is a user's function is in the `Job`, and takes the place of these.
    Annealing {
        t0: f64,
        cooling: Cooling,
    },
    LocalBeam {
        width: usize,
    },
    Genetic {
        population: usize,
        mutation: f64,
    },
    Tabu {
        tenure: usize,
    },
}

impl Method for LocalMethod {
    type Algorithm = LocalAlgorithm;

    fn read(algorithm: LocalAlgorithm, _: Option<&Heuristic>, options: &Options) -> Fallible<Self> {
        let attempt = match algorithm {
            LocalAlgorithm::SteepestDescent => Attempt::SteepestDescent {
                sideways: options.get(&option::sideways)?,
                escape: options.get(&option::escape)?,
            },
            LocalAlgorithm::FirstChoice => {
                Attempt::FirstChoice { sideways: options.get(&option::sideways)? }
            }
            LocalAlgorithm::Annealing => Attempt::Annealing {
                t0: options.get(&option::t0)?.unwrap_or(4.0),
                cooling: match options.get(&option::schedule)? {
                    GivenSchedule::Named(cooling) => cooling,
                    GivenSchedule::Function(_) => Cooling::default(),
                },
            },
            LocalAlgorithm::LocalBeam => {
                Attempt::LocalBeam { width: options.get(&option::width)?.unwrap_or(10) as usize }
            }
            LocalAlgorithm::Genetic => Attempt::Genetic {
                population: options.get(&option::population)?,
                mutation: options.get(&option::mutation)?,
            },
            LocalAlgorithm::Tabu => Attempt::Tabu { tenure: options.get(&option::tenure)? },
        };
        Ok(Self { attempt, restarts: options.get(&option::restarts)? })
    }
}
