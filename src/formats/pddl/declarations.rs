//! Types, objects, predicates and functions.

use foldhash::{HashMap, HashSet};

use super::sections::Sections;
use super::tree::{Form, Node, did_you_mean};
use crate::domains::planning::Model;
use crate::domains::planning::model::{Object, Symbol, Type, Variable};
use crate::formats::error::Parsed;

/// The type that every object has.
const OBJECT: usize = 0;

/// The most variables that may be in scope at once, and the most arguments of a predicate.
const MAX_VARIABLES: usize = 100;

/// A model that is being read, and the meanings of its names.
pub(super) struct Reader<'t> {
    pub(super) model: Model,
    types: HashMap<String, usize>,
    /// By type: those that it is a kind of.
    parents: Vec<Vec<usize>>,
    /// By type: the objects that were declared with it.
    declared: Vec<Vec<Object>>,
    pub(super) objects: HashMap<&'t str, Object>,
    pub(super) predicates: HashMap<&'t str, u32>,
    pub(super) functions: HashMap<&'t str, u32>,
    /// The variables that are in scope, the innermost last.
    pub(super) scope: Vec<Variable>,
    /// Each variable of an action, or of the goal, has a slot of its own.
    next_slot: usize,
}

/// Items, and the type that follows them after a dash.
type Run<'n, 't> = (&'n [Node<'t>], Option<Node<'t>>);

/// Splits a list such as `a b - block t - table`.
fn typed_list<'n, 't>(mut items: &'n [Node<'t>]) -> Parsed<Vec<Run<'n, 't>>> {
    let mut runs = Vec::new();
    let after_dash = |node: &Node<'t>| node.word()?.strip_prefix('-');
    while let Some(at) = items.iter().position(|item| after_dash(item).is_some()) {
        let (dash, rest) = (&items[at], &items[at + 1..]);
        let (of_type, rest) = match (after_dash(dash), rest) {
            (Some(""), [of_type, rest @ ..]) => (of_type.clone(), rest),
            (Some("") | None, _) => return dash.fail("a type must follow this `-`"),
            (Some(name), _) => (Node { line: dash.line, form: Form::Word(name) }, rest),
        };
        runs.push((&items[..at], Some(of_type)));
        items = rest;
    }
    runs.push((items, None));
    Ok(runs)
}

impl<'t> Reader<'t> {
    pub(super) fn new(domain_name: &str, name: &str) -> Self {
        let mut reader = Self {
            model: Model { domain_name: domain_name.into(), name: name.into(), ..Model::default() },
            types: HashMap::default(),
            parents: Vec::new(),
            declared: Vec::new(),
            objects: HashMap::default(),
            predicates: HashMap::default(),
            functions: HashMap::default(),
            scope: Vec::new(),
            next_slot: 0,
        };
        reader.type_named("object");
        reader
    }

    pub(super) fn declare_domain(&mut self, domain: &Sections<'_, 't>) -> Parsed<()> {
        for (names, parent) in typed_list(domain.items(":types"))? {
            // A type that is only named as a parent is declared by that.
            let parent = parent.map_or(Ok(OBJECT), |it| self.type_or_union(&it, true))?;
            for name in names {
                let child = self.type_named(name.name("the name of a type")?);
                self.parents[child].push(parent);
            }
        }
        self.declare_objects(domain.items(":constants"))?;
        for node in domain.items(":predicates") {
            let (name, symbol) = self.symbol(node, "a predicate such as `(on ?x ?y)`")?;
            declare(node, name, symbol, &mut self.predicates, &mut self.model.predicates)?;
        }
        for (nodes, of_type) in typed_list(domain.items(":functions"))? {
            for node in nodes {
                if of_type.as_ref().is_some_and(|it| it.word() != Some("number")) {
                    return node.unsupported("functions whose values are objects");
                }
                let (name, symbol) = self.symbol(node, "a function such as `(total-cost)`")?;
                declare(node, name, symbol, &mut self.functions, &mut self.model.functions)?;
            }
        }
        Ok(())
    }

    /// An object that is declared twice has both types.
    pub(super) fn declare_objects(&mut self, items: &[Node<'t>]) -> Parsed<()> {
        for (names, of_type) in typed_list(items)? {
            let of_type = self.type_of(of_type)?;
            for node in names {
                let name = node.name("the name of an object")?;
                if name.contains(',') {
                    return node.fail("objects are separated by spaces, without commas");
                }
                let object = *self.objects.entry(name).or_insert_with(|| {
                    self.model.objects.push(name.to_owned());
                    self.model.objects.len() as Object - 1
                });
                self.declared[of_type].push(object);
            }
        }
        Ok(())
    }

    fn symbol(&mut self, node: &Node<'t>, wanted: &str) -> Parsed<(&'t str, Symbol)> {
        let Some((name, parameters)) = node.headed().filter(|it| !it.0.starts_with(['?', ':']))
        else {
            return node.expected(wanted);
        };
        let types = self.variables(parameters)?.iter().map(|it| it.of_type).collect();
        self.forget_variables();
        Ok((name, Symbol { name: name.to_owned(), types }))
    }

    /// Brings a list such as `?x ?y - block` into scope.
    pub(super) fn variables(&mut self, items: &[Node<'t>]) -> Parsed<Vec<Variable>> {
        let first = self.scope.len();
        for (names, of_type) in typed_list(items)? {
            let of_type = self.type_of(of_type)?;
            for node in names {
                let Some(name) = node.word().filter(|it| it.len() > 1 && it.starts_with('?'))
                else {
                    let advice = "a type is written after a dash and spaces: `?x - block`";
                    return node.expected("a variable").map_err(|error| error.advising(advice));
                };
                if self.scope.len() == MAX_VARIABLES {
                    return node.fail(format!("at most {MAX_VARIABLES} variables may be in scope"));
                }
                self.scope.push(Variable { name: name.into(), slot: self.next_slot, of_type });
                self.next_slot += 1;
            }
        }
        self.model.slots = self.model.slots.max(self.next_slot);
        Ok(self.scope[first..].to_vec())
    }

    pub(super) fn forget_variables(&mut self) {
        self.scope.clear();
        self.next_slot = 0;
    }

    /// As `variables`, for a list in parentheses whose names must differ.
    pub(super) fn parameters(&mut self, list: &Node<'t>) -> Parsed<Vec<Variable>> {
        let variables = self.variables(list.list("a list of variables such as `(?x - block)`")?)?;
        let mut names = HashSet::default();
        match variables.iter().find(|variable| !names.insert(&variable.name)) {
            Some(twice) => list.fail(format!("`{}` is in this list twice", twice.name)),
            None => Ok(variables),
        }
    }

    fn type_of(&mut self, node: Option<Node>) -> Parsed<usize> {
        node.map_or(Ok(OBJECT), |node| self.type_or_union(&node, false))
    }

    fn type_or_union(&mut self, node: &Node, may_be_new: bool) -> Parsed<usize> {
        if let Some(("either", options)) = node.headed() {
            let union = self.type_named(&node.text());
            for option in options {
                let option = self.type_or_union(option, may_be_new)?;
                if !self.parents[option].contains(&union) {
                    self.parents[option].push(union);
                }
            }
            return Ok(union);
        }
        match node.name("the name of a type")? {
            name if may_be_new || self.types.contains_key(name) => Ok(self.type_named(name)),
            "number" => node.unsupported("numeric variables"),
            name => node.fail(format!(
                "the type `{name}` is not declared in the domain's `:types`{}",
                did_you_mean(name, self.types.keys().map(String::as_str))
            )),
        }
    }

    fn type_named(&mut self, name: &str) -> usize {
        *self.types.entry(name.to_owned()).or_insert_with(|| {
            self.model.types.push(Type { name: name.to_owned(), members: Vec::new() });
            self.parents.push(vec![OBJECT]);
            self.declared.push(Vec::new());
            self.parents.len() - 1
        })
    }

    /// Gives each type its members. It comes after the last `either`.
    pub(super) fn fill_types(&mut self) {
        for (first, objects) in self.declared.iter().enumerate().filter(|it| !it.1.is_empty()) {
            let (mut pending, mut seen) = (vec![first], HashSet::default());
            while let Some(ancestor) = pending.pop() {
                if seen.insert(ancestor) {
                    self.model.types[ancestor].members.extend(objects);
                    pending.extend(&self.parents[ancestor]);
                }
            }
        }
        for Type { members, .. } in &mut self.model.types {
            members.sort_unstable();
            members.dedup();
        }
    }
}

fn declare<'t>(
    node: &Node,
    name: &'t str,
    symbol: Symbol,
    numbers: &mut HashMap<&'t str, u32>,
    symbols: &mut Vec<Symbol>,
) -> Parsed<()> {
    let number = *numbers.entry(name).or_insert(symbols.len() as u32);
    match symbols.get_mut(number as usize) {
        None => symbols.push(symbol),
        Some(old) if old.types.len() == symbol.types.len() => {
            let differing =
                old.types.iter_mut().zip(symbol.types).filter(|(old, new)| **old != *new);
            differing.for_each(|(old, _)| *old = OBJECT);
        }
        Some(_) => {
            return node.fail(format!("`{name}` is declared again, with other arguments"));
        }
    }
    Ok(())
}
