//! The algorithms that find a path, each with its own settings.

use super::heuristic::{BuiltIn, Heuristic};
use super::results::{Order, Story};
use super::spec::Method;
use crate::script::interface::Options;
use crate::script::interface::option::{self, Ties};
use crate::script::runtime::{Fallible, fail};
use crate::search::path::{GoalTest, TieBreak};
use crate::search::trace::PathLog;

/// What a script function names in its `#[method(...)]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PathAlgorithm {
    BreadthFirst,
    DepthFirst,
    IterativeDeepening,
    UniformCost,
    Bidirectional,
    Greedy,
    AStar,
    IdaStar,
    Budgeted,
    RecursiveBestFirst,
    Focal,
    Anytime,
    Beam,
    JumpPoints,
    /// Whichever exact method the domain finds best.
    Fastest,
}

impl PathAlgorithm {
    /// Whether it can follow a value of the option `tie_break`.
    pub(crate) fn follows(self, ties: Ties) -> bool {
        match self {
            Self::UniformCost | Self::Greedy | Self::AStar => true,
            // These have no f, so their only ties are among the successors of one state.
            Self::BreadthFirst | Self::DepthFirst | Self::IterativeDeepening => {
                ties == Ties::Alphabetical
            }
            Self::JumpPoints => ties != Ties::Alphabetical,
            _ => false,
        }
    }
}

/// The choices on which courses differ.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Conventions {
    pub(super) ties: Option<Ties>,
    pub(super) tree_search: bool,
}

impl Conventions {
    fn read(algorithm: PathAlgorithm, options: &Options) -> Fallible<Self> {
        let (ties, name) = (options.get(&option::tie_break)?, options.call.name);
        match ties.filter(|&ties| !algorithm.follows(ties)) {
            None => Ok(Self { ties, tree_search: options.get(&option::tree_search)? }),
            Some(Ties::Alphabetical) => fail(format!(
                "{name} cannot break ties alphabetically\nbfs, dfs, iddfs, ucs, greedy and astar can"
            )),
            Some(Ties::ByNode(_)) => fail(format!(
                "{name} would ignore this `tie_break`\nit has no f, and takes only \"alphabetical\""
            )),
        }
    }

    /// The order that a frontier has.
    pub(super) fn tie_break(self) -> TieBreak {
        if let Some(Ties::ByNode(order)) = self.ties { order } else { TieBreak::default() }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PathMethod {
    BreadthFirst(GoalTest, Conventions),
    DepthFirst(Conventions),
    IterativeDeepening(Conventions),
    UniformCost(Conventions),
    Bidirectional {
        has_heuristic: bool,
    },
    Greedy(Conventions),
    /// `greedy` with the option `preferred`.
    Preferred,
    AStar {
        weight: f64,
        reopen: bool,
        conventions: Conventions,
    },
    IdaStar {
        weight: f64,
        prune: bool,
        threads: usize,
    },
    Budgeted {
        weight: f64,
        prune: bool,
    },
    RecursiveBestFirst,
    Focal {
        weight: f64,
    },
    Anytime {
        weight: f64,
    },
    Beam {
        weight: f64,
        width: usize,
    },
    JumpPoints {
        weight: f64,
        reopen: bool,
        conventions: Conventions,
    },
    Fastest {
        threads: usize,
    },
}

impl Method for PathMethod {
    type Algorithm = PathAlgorithm;

    fn read(
        algorithm: PathAlgorithm,
        heuristic: Option<&Heuristic>,
        options: &Options,
    ) -> Fallible<Self> {
        let conventions = Conventions::read(algorithm, options)?;
        let given_weight = options.get(&option::weight)?;
        let weight = given_weight.unwrap_or(1.0);
        let at_least_one = |weight: f64| match weight >= 1.0 {
            true => Ok(weight),
            false => {
                fail(format!("{} needs a `weight` of at least 1, not {weight}", options.call.name))
            }
        };
        let (reopen, prune) = (options.get(&option::reopen)?, options.get(&option::prune)?);
        let threads = options.get(&option::threads)?.map(|threads| threads as usize);
        Ok(match algorithm {
            PathAlgorithm::BreadthFirst => {
                Self::BreadthFirst(options.get(&option::goal_test)?, conventions)
            }
            PathAlgorithm::DepthFirst => Self::DepthFirst(conventions),
            PathAlgorithm::IterativeDeepening => Self::IterativeDeepening(conventions),
            PathAlgorithm::UniformCost => Self::UniformCost(conventions),
            PathAlgorithm::Bidirectional => {
                Self::Bidirectional { has_heuristic: heuristic.is_some() }
            }
            PathAlgorithm::Greedy if options.get(&option::preferred)? => {
                preferred(heuristic, conventions)?
            }
            PathAlgorithm::Greedy => Self::Greedy(conventions),
            PathAlgorithm::AStar if conventions.tree_search && !reopen => {
                return fail("a tree search would ignore the option `reopen`");
            }
            PathAlgorithm::AStar => Self::AStar { weight, reopen, conventions },
            PathAlgorithm::IdaStar => {
                Self::IdaStar { weight, prune, threads: threads.unwrap_or(1) }
            }
            PathAlgorithm::Budgeted => Self::Budgeted { weight, prune },
            PathAlgorithm::RecursiveBestFirst => Self::RecursiveBestFirst,
            PathAlgorithm::Focal => Self::Focal { weight: at_least_one(weight)? },
            PathAlgorithm::Anytime => {
                Self::Anytime { weight: at_least_one(given_weight.unwrap_or(2.0))? }
            }
            PathAlgorithm::Beam => {
                Self::Beam { weight, width: options.get(&option::width)?.unwrap_or(100) as usize }
            }
            PathAlgorithm::JumpPoints => Self::JumpPoints { weight, reopen, conventions },
            PathAlgorithm::Fastest => Self::Fastest { threads: threads.unwrap_or(usize::MAX) },
        })
    }
}

fn preferred(heuristic: Option<&Heuristic>, conventions: Conventions) -> Fallible<PathMethod> {
    if !matches!(heuristic.map(Heuristic::unnamed), Some(Heuristic::BuiltIn(BuiltIn::HFf))) {
        return fail(
            "the option `preferred` needs the heuristic `h_ff`, which says what to prefer",
        );
    }
    if conventions != Conventions::default() {
        return fail(
            "with `preferred`, the options `tie_break` and `tree_search` would be ignored",
        );
    }
    Ok(PathMethod::Preferred)
}

impl PathMethod {
    pub(crate) fn is_fastest(self) -> bool {
        matches!(self, Self::Fastest { .. })
    }

    pub(crate) fn is_bidirectional(self) -> bool {
        matches!(self, Self::Bidirectional { .. })
    }

    pub(crate) fn prunes(self) -> bool {
        matches!(self, Self::IdaStar { prune: true, .. } | Self::Budgeted { prune: true, .. })
    }

    /// Whether the user chooses its heuristic, and its result names it.
    pub(super) fn is_informed(self) -> bool {
        use PathMethod::*;
        match self {
            BreadthFirst(..)
            | DepthFirst(_)
            | IterativeDeepening(_)
            | UniformCost(_)
            | Fastest { .. } => false,
            Bidirectional { has_heuristic } => has_heuristic,
            _ => true,
        }
    }

    /// What its heuristic is multiplied by before it sees that. `focal` and `anytime` use their weights themselves.
    pub(super) fn heuristic_weight(self) -> f64 {
        use PathMethod::*;
        match self {
            AStar { weight, .. }
            | IdaStar { weight, .. }
            | Budgeted { weight, .. }
            | Beam { weight, .. }
            | JumpPoints { weight, .. } => weight,
            _ => 1.0,
        }
    }

    pub(super) fn conventions(self) -> Conventions {
        use PathMethod::*;
        match self {
            BreadthFirst(_, it)
            | DepthFirst(it)
            | IterativeDeepening(it)
            | UniformCost(it)
            | Greedy(it) => it,
            AStar { conventions, .. } | JumpPoints { conventions, .. } => conventions,
            _ => Conventions::default(),
        }
    }

    /// How a record of the search is to be read.
    pub(super) fn story(self, log: PathLog) -> Story {
        use PathMethod::*;
        let mut ties = self.conventions().ties;
        let mut weight = self.is_informed().then(|| self.heuristic_weight());
        let order = match self {
            BreadthFirst(..) | Beam { .. } => Order::Oldest,
            DepthFirst(_) => Order::Newest,
            IterativeDeepening(_) | IdaStar { .. } | Budgeted { .. } | RecursiveBestFirst => {
                Order::Path
            }
            Bidirectional { has_heuristic: true } => {
                ties = Some(Ties::ByNode(TieBreak::Deepest));
                Order::ByF
            }
            UniformCost(_) | Bidirectional { .. } => Order::ByG,
            Greedy(_) | Preferred => Order::ByH,
            AStar { .. } | JumpPoints { .. } | Fastest { .. } => Order::ByF,
            Anytime { weight: own } => {
                weight = Some(own);
                Order::ByF
            }
            Focal { weight } => Order::Focal(weight),
        };
        Story::Path { log, order, ties, weight }
    }
}
