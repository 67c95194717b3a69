//! A constraint problem as a script value, and the reading of its definition.

use std::ops::{Range, RangeInclusive};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rhai::{Array, Dynamic};

use super::script_constraint::ScriptConstraint;
use crate::cow::pointers;
use crate::script::interface::Call;
use crate::script::rules::definition::{Definition, Field, Rule, placed};
use crate::script::runtime::{
    Fallible, Property, Types, Value, context, did_you_mean, fail, property,
};
use crate::script::solving::{Form, Identity, Model, Numbering, Searchable, Show, Subject};
use crate::search::constraints::{self, Constraint, Csp};

const FIELDS: &[Field] = &[("domains", &[]), ("constraints", &[]), ("show", &["assignment"])];
const MAX_DOMAIN: i128 = 10_000_000;

pub(super) struct Defined {
    pub(super) model: Rc<Model>,
    pub(super) constraints: Vec<ScriptConstraint>,
    show: Option<Show>,
}

#[derive(Clone)]
pub(crate) struct ScriptCsp(pub(super) Rc<Defined>);

/// Gives the items of an array, a range or a container; `None` for any other value.
pub(crate) type ReadItems<'a> = &'a dyn Fn(&Dynamic) -> Fallible<Option<Array>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    /// The first and the last number.
    Range([i128; 2]),
    /// The address of a value, which its copies share.
    Cell(*const ()),
}

struct Reader<'a> {
    variables: Numbering,
    values: Numbering,
    /// The domains that have been read. Many variables often have the same.
    known: HashMap<Source, Arc<[constraints::Value]>>,
    items: ReadItems<'a>,
    call: &'a Call<'a>,
}

impl Reader<'_> {
    /// A value that is given twice counts once.
    fn domain(&mut self, given: &Dynamic) -> Fallible<Arc<[constraints::Value]>> {
        let call = self.call;
        let ends =
            (given.read_lock::<Range<i64>>().map(|it| [it.start.into(), i128::from(it.end) - 1]))
                .or_else(|| {
                    given
                        .read_lock::<RangeInclusive<i64>>()
                        .map(|it| [*it.start(), *it.end()].map(i128::from))
                });
        let source = ends.map(Source::Range).or(pointers(given).map(|it| Source::Cell(it.0)));
        if let Some(known) = source.and_then(|source| self.known.get(&source)) {
            return Ok(Arc::clone(known));
        }
        let check_len = |len: i128| match len {
            ..=MAX_DOMAIN => Ok(()),
            _ => fail(format!("a domain may have at most {MAX_DOMAIN} values, not {len}")),
        };
        ends.map_or(Ok(()), |[first, last]| check_len(last - first + 1))?;
        let Some(items) = (self.items)(given)? else {
            return call.reject("a domain must be an array or a range of values", given);
        };
        check_len(items.len() as i128)?;
        call.session.reserve(items.len(), Numbering::BYTES_PER_VALUE)?;
        let (mut domain, mut seen) = (Vec::new(), HashSet::default());
        for item in &items {
            call.session.check()?;
            let value = self.values.add(item, "a domain", call)?;
            domain.extend(
                (ends.is_some() || seen.insert(self.values.first_equal(value))).then_some(value),
            );
        }
        let domain: Arc<[constraints::Value]> = domain.into();
        self.known.extend(source.map(|source| (source, Arc::clone(&domain))));
        Ok(domain)
    }

    fn constraint(&self, constraint: &ScriptConstraint) -> Fallible<Constraint> {
        let (types, has_test) = (self.call.types(), constraint.0.test.is_some());
        let (mut variables, mut seen) = (Vec::new(), HashSet::default());
        for name in &constraint.0.variables {
            let fault = match self.variables.find(name, self.call) {
                Some(variable) if has_test || seen.insert(variable) => {
                    variables.push(variable as usize);
                    continue;
                }
                Some(_) => " twice, and a variable cannot differ from itself".to_owned(),
                None => format!(", which is not among the variables{}", self.advice_on(name)),
            };
            let message =
                format!("{} names {}{fault}", constraint.show(types), types.mention(name));
            return fail(message).map_err(|error| placed(error, constraint.0.place));
        }
        Ok(Constraint { variables, has_test })
    }

    fn advice_on(&self, unknown: &Dynamic) -> String {
        let known = &self.variables.values;
        let names =
            known.iter().filter(|it| it.is_string() && unknown.is_string()).map(Dynamic::to_string);
        Some(did_you_mean(&unknown.to_string(), names))
            .filter(|advice| !advice.is_empty())
            .unwrap_or_else(|| {
                format!("\n`domains` has {}", self.call.types().brief(&known.clone().into(), 80))
            })
    }
}

impl ScriptCsp {
    pub(crate) fn new(definition: &Dynamic, items: ReadItems, call: &Call) -> Fallible<Self> {
        let definition = Definition::new(definition, FIELDS, call)?;
        let field = |name: &str| {
            definition.require(&[name]).map(|()| definition.get(name).expect("it is there"))
        };
        let (given, listed) = (field("domains")?, field("constraints")?);
        let Some((form, entries)) = Form::entries(given, call.types()) else {
            return call.reject(
                "`domains` must be a map, a dict or an array, with each variable's values",
                given,
            );
        };
        let [variables, values] = Default::default();
        let mut reader = Reader { variables, values, known: HashMap::default(), items, call };
        let mut domains = Vec::new();
        for (name, given) in &entries {
            call.session.check()?;
            reader.variables.add(name, "a variable", call)?;
            let remark =
                || format!("that is the domain of the variable {}", call.types().mention(name));
            domains.push(reader.domain(given).map_err(|error| context(error, remark()))?);
        }

        let Some(listed) = items(listed)? else {
            return call.reject("`constraints` must be an array", listed);
        };
        let (mut constraints, mut numbered) = (Vec::new(), Vec::new());
        for item in &listed {
            call.session.check()?;
            let Some(constraint) = item.read_lock::<ScriptConstraint>() else {
                return call.reject(
                    "each of `constraints` must come from `constraint` or `all_different`",
                    item,
                );
            };
            numbered.push(reader.constraint(&constraint)?);
            constraints.push(constraint.clone());
        }
        let Reader { variables, values, .. } = reader;
        let first_equal =
            (0..values.keys.len() as u32).map(|value| values.first_equal(value)).collect();
        let csp = Csp { domains, first_equal, constraints: numbered };
        let show = definition.rule("show")?.as_ref().map(Rule::as_show);
        Ok(Self(Rc::new(Defined {
            model: Rc::new(Model { form, variables, values, csp }),
            constraints,
            show,
        })))
    }

    pub(crate) fn model(&self) -> &Model {
        &self.0.model
    }

    fn domains(&self) -> Dynamic {
        let model = self.model();
        model.shaped(&|variable| {
            model.csp.domains[variable].iter().map(|&it| model.value(it)).collect()
        })
    }
}

impl Value for ScriptCsp {
    const NAME: &'static str = "csp";
    const DOC: &'static str = r"A constraint problem: variables, their domains, and constraints on them.
```
let p = csp(#{ domains: [1..3, [5]], constraints: [] });
assert_eq([p.variables, p.domains], [[0, 1], [[1, 2], [5]]]);
```";
    const SEARCH_ADVICE: Option<&'static str> =
        Some("a constraint problem is searched by `solve`, `backtracking` or `min_conflicts`");

    fn properties() -> Vec<Property<Self>> {
        vec![
            property("variables", "an array of them, in order", |it| {
                (0..it.model().len()).map(|x| it.model().variables.get(x)).collect()
            }),
            property(
                "domains",
                "each variable's values as an array, in the form in which they were given",
                Self::domains,
            ),
            property("constraints", "an array of them", |it| {
                it.0.constraints.iter().cloned().map(Dynamic::from).collect()
            }),
        ]
    }

    fn address(&self) -> Option<*const ()> {
        Some(Rc::as_ptr(&self.0).cast())
    }

    fn show(&self, _: &Types) -> String {
        let counted =
            |n: usize, thing: &str| format!("{n} {thing}{}", if n == 1 { "" } else { "s" });
        let (variables, constraints) = (self.model().len(), self.0.constraints.len());
        format!(
            "csp with {} and {}",
            counted(variables, "variable"),
            counted(constraints, "constraint")
        )
    }

    fn equals(&self, other: &Self, _: &Types) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Subject for ScriptCsp {
    fn searchable(&self) -> Searchable {
        Searchable::Constraints
    }

    fn identity(&self) -> Identity {
        let constraints = self.0.constraints.iter().map(ScriptConstraint::definition).collect();
        Identity::Definition(vec![self.domains(), constraints].into())
    }

    fn own_show(&self) -> Option<Show> {
        self.0.show.clone()
    }
}
