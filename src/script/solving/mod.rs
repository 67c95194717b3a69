//! From a script's call to a search algorithm, and back to a result.
//!
//! A binding makes a `Job` of its options: a `SearchSpec`, which is plain data, together with the
//! call and the user's functions. The value to be searched is a `Subject`, and one dynamic call
//! leads into code that is generic over its `Domain`. There `estimator` turns the `Heuristic` that
//! the script named into one that the algorithms can call, and `path`, `local`, `game` or `audit`
//! runs the algorithm. What the script gets back is in `results`.
//!
//! A `Task` is a search that needs no evaluator, and so can run on any thread.

mod audit;
mod both_ends;
mod bound;
mod built_in_game;
mod constraints;
mod conventions;
mod domain;
mod estimator;
mod evaluation;
mod game;
mod heuristic;
mod job;
mod local;
mod local_method;
mod path;
mod path_method;
mod position;
mod repair;
mod results;
mod seeds;
mod show;
mod spec;
mod subject;
mod sums;
mod task;
mod user_search;
mod verify;

pub(super) use audit::AuditJob;
pub(super) use built_in_game::BuiltInGame;
pub(super) use constraints::{Form, Found, Model, Numbering};
pub(super) use domain::{Domain, Estimator, SharedHeuristic, steps_from};
pub(super) use estimator::{erased, unsuited};
pub(super) use evaluation::{Readable, interpret_evaluation};
pub(super) use game::{GameAlgorithm, GameJob, GameMethod, GameSpec, Playable, endless};
pub(super) use heuristic::{BuiltIn, GoalTables, Heuristic, Special, as_estimate, interpret};
pub(super) use job::Job;
pub(super) use local::LocalJob;
pub(super) use local_method::{Attempt, LocalAlgorithm};
pub(super) use path::PathJob;
pub(super) use path_method::PathAlgorithm;
pub(super) use position::{AnyPosition, Match, Played, Position};
pub(super) use repair::{MinConflicts, repair_queens};
pub(super) use results::{
    Analysis, Check, Dominance, Measures, Order, Reported, Run, Step, Story, Trace, Trail, Verdict,
    Visited, label,
};
pub(super) use results::{Climb, Outcome, cap_for};
pub(super) use results::{expansion_numbers, explanation, leaving_order};
pub(super) use seeds::{rules_generator, seed_of, with_seed};
pub(super) use show::Show;
pub(super) use spec::limits;
pub(super) use subject::{
    AnyJob, AnyLandscape, AnyProblem, Identity, LocalSubject, PathSubject, Searchable, Subject,
    identity_of, register_subject, show_of,
};
pub(super) use task::{Reuse, Task, needs_script};
pub(super) use user_search::{checked_result, distances, is_goal};
pub(super) use verify::follow;
