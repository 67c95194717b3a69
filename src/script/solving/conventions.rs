//! Path searches under the options `tree_search` and `tie_break: "alphabetical"`.

use super::domain::Domain;
use super::path_method::PathMethod;
use super::results::rank;
use super::task::needs_script;
use crate::script::interface::Call;
use crate::script::interface::option::Ties;
use crate::search::path::{self, Alphabet, Heuristic, Path, Strategy};
use crate::search::{Monitor, Searched};

/// `None` if the method has neither option. There is no `call` on a worker's thread.
pub(super) fn search<D: Domain>(
    method: PathMethod,
    domain: &D,
    h: &dyn Heuristic<D>,
    call: Option<&Call>,
    monitor: &mut Monitor,
) -> Option<Searched<Path<D>>> {
    let conventions = method.conventions();
    let is_alphabetical = conventions.ties == Some(Ties::Alphabetical);
    // States are ranked as script values, which only the script's thread can make.
    let by_value =
        call.map(|call| move |state: &D::State| rank(&domain.state_value(state), call.types()));
    let alphabet: Alphabet<D::State> = match &by_value {
        _ if !is_alphabetical => None,
        Some(by_value) => Some(by_value),
        None => return Some(Err(needs_script())),
    };
    if conventions.tree_search {
        let strategy = match method {
            PathMethod::BreadthFirst(goal_test, _) => Strategy::BreadthFirst(goal_test),
            PathMethod::DepthFirst(_) => Strategy::DepthFirst,
            PathMethod::Greedy(_) => Strategy::Greedy(conventions.tie_break()),
            PathMethod::UniformCost(_) | PathMethod::AStar { .. } => {
                Strategy::AStar(conventions.tie_break())
            }
            _ => unreachable!("no other algorithm has the option"),
        };
        return Some(path::tree_search(domain, h, strategy, alphabet, monitor));
    }
    let by_value = alphabet?;
    Some(match method {
        PathMethod::BreadthFirst(goal_test, _) => {
            path::breadth_first(domain, goal_test, alphabet, monitor)
        }
        PathMethod::DepthFirst(_) => path::depth_first(domain, alphabet, monitor),
        PathMethod::IterativeDeepening(_) => path::iterative_deepening(domain, alphabet, monitor),
        PathMethod::Greedy(_) => path::alphabetical(domain, h, false, false, by_value, monitor),
        PathMethod::UniformCost(_) => path::alphabetical(domain, h, true, true, by_value, monitor),
        PathMethod::AStar { reopen, .. } => {
            path::alphabetical(domain, h, true, reopen, by_value, monitor)
        }
        _ => unreachable!("no other algorithm follows this order"),
    })
}
