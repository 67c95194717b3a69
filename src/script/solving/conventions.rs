//! Path searches under the options `tree_search` and `tie_break: "alphabetical"`.

use super::domain::Domain;
use super::path::{PathMethod, PathSpec, refuse};
use super::results::rank;
use super::task::needs_script;
use crate::script::interface::Call;
use crate::script::interface::option::Ties;
use crate::search::path::{self, Alphabet, Heuristic, Path, Strategy};
use crate::search::{Monitor, Searched};

/// `None` if the spec has neither option. There is no `call` on a worker's thread.
pub(super) fn search<D: Domain>(
    spec: &PathSpec,
    domain: &D,
    h: &dyn Heuristic<D>,
    call: Option<&Call>,
    monitor: &mut Monitor,
) -> Option<Searched<Path<D>>> {
    let (method, is_alphabetical) = (spec.method, spec.ties == Some(Ties::Alphabetical));
    if spec.ties.is_some_and(|ties| !method.follows(ties)) {
        return Some(refuse(call, |call| match is_alphabetical {
            true => format!(
                "{} cannot break ties alphabetically\nbfs, dfs, iddfs, ucs, greedy and astar can",
                call.name
            ),
            false => format!(
                "{} would ignore this `tie_break`\nit has no f, and takes only \"alphabetical\"",
                call.name
            ),
        }));
    }
    if spec.tree_search && !spec.reopen {
        return Some(refuse(call, |_| "a tree search would ignore the option `reopen`".to_owned()));
    }
    // States are ranked as script values, which only the script's thread can make.
    let by_value =
        call.map(|call| move |state: &D::State| rank(&domain.state_value(state), call.types()));
    let alphabet: Alphabet<D::State> = match &by_value {
        _ if !is_alphabetical => None,
        Some(by_value) => Some(by_value),
        None => return Some(Err(needs_script())),
    };
    // A method that is not named below must not run as another one.
    let lacks =
        |option: &str| refuse(call, |call| format!("{} cannot follow this `{option}`", call.name));
    if spec.tree_search {
        let strategy = match method {
            PathMethod::BreadthFirst => Strategy::BreadthFirst(spec.goal_test),
            PathMethod::DepthFirst => Strategy::DepthFirst,
            PathMethod::Greedy => Strategy::Greedy(spec.tie_break),
            PathMethod::UniformCost | PathMethod::AStar => Strategy::AStar(spec.tie_break),
            _ => return Some(lacks("tree_search")),
        };
        return Some(path::tree_search(domain, h, strategy, alphabet, monitor));
    }
    let by_value = alphabet?;
    Some(match method {
        PathMethod::BreadthFirst => path::breadth_first(domain, spec.goal_test, alphabet, monitor),
        PathMethod::DepthFirst => path::depth_first(domain, alphabet, monitor),
        PathMethod::IterativeDeepening => path::iterative_deepening(domain, alphabet, monitor),
        PathMethod::Greedy => path::alphabetical(domain, h, false, spec.reopen, by_value, monitor),
        PathMethod::UniformCost | PathMethod::AStar => {
            path::alphabetical(domain, h, true, spec.reopen, by_value, monitor)
        }
        _ => lacks("tie_break"),
    })
}
