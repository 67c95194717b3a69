//! Planning tasks in PDDL, and plans in the format of the planning competitions.
//!
//! `tree` reads the parentheses, and `sections` finds the parts of a file. Both files are then read
//! into one `Model`: `declarations` takes the types, objects, predicates and functions, `actions` the
//! actions, and `problem` the start, the goal and the metric. `formulas` serves the last two.
//!
//! The `:requirements` are not checked, since files so often have too few or too many. What cannot be
//! read is refused where it is used.

mod actions;
mod declarations;
mod formulas;
mod plan;
mod problem;
mod sections;
#[cfg(test)]
mod tests;
mod tree;

use std::path::Path;

use declarations::Reader;
pub(crate) use plan::{parse_plan, write_plan};
use sections::{Kind, Sections};
use xxhash_rust::xxh3::xxh3_128;

use super::error::{InputError, Parsed};
use crate::domains::planning::Model;

/// The text of a file, and the path that its errors name.
pub(crate) type Source<'a> = (&'a str, &'a Path);

/// It adds a warning for what is legal but is most likely a slip.
pub(crate) fn parse(domain: Source, problem: Source, warnings: &mut Vec<String>) -> Parsed<Model> {
    let in_domain = |error: InputError| error.in_file(domain.1);
    let in_problem = |error: InputError| error.in_file(problem.1);
    let texts = [domain, problem].map(|(text, _)| text.to_lowercase());
    let domain = tree::parse(&texts[0]).map_err(in_domain)?;
    let domain = Sections::find(&domain, Kind::Domain).map_err(in_domain)?;
    let problem = tree::parse(&texts[1]).map_err(in_problem)?;
    let problem = Sections::find(&problem, Kind::Problem).map_err(in_problem)?;

    let (mut reader, mut slips) = (Reader::new(domain.name, problem.name), Vec::new());
    reader.model.digest = xxh3_128([domain.text(), problem.text()].concat().as_bytes());
    reader.declare_domain(&domain).map_err(in_domain)?;
    // Some domains name an object that only their problems declare.
    reader.declare_objects(problem.items(":objects")).map_err(in_problem)?;
    domain.all(":action").try_for_each(|it| reader.action(it)).map_err(in_domain)?;
    let model = reader.problem(&problem, &mut slips).map_err(in_problem)?;
    warnings.extend(slips.into_iter().map(|slip| in_problem(slip).to_string()));
    Ok(model)
}
