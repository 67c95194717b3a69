//! A planning task as it is written, with variables. Every name has become a number.

use foldhash::HashMap;

/// An index into `Model::objects`.
pub(crate) type Object = u32;

/// The value of a variable that has none yet.
pub(super) const UNBOUND: Object = Object::MAX;

#[derive(Default)]
pub(crate) struct Model {
    pub(crate) domain_name: String,
    pub(crate) name: String,
    /// Of the words of both files. Models with the same digest give the same task.
    pub(crate) digest: u128,
    pub(crate) objects: Vec<String>,
    pub(crate) types: Vec<Type>,
    pub(crate) predicates: Vec<Symbol>,
    /// The functions whose values are the costs of actions.
    pub(crate) functions: Vec<Symbol>,
    pub(crate) schemas: Vec<Schema>,
    pub(crate) init: Vec<Atom>,
    /// By a function's `Atom::key`.
    pub(crate) values: HashMap<Vec<u32>, Millionths>,
    pub(crate) goal: Formula,
    /// The most slots that the variables of one schema, or of the goal, take in a binding.
    pub(crate) slots: usize,
}

/// A cost, exactly as it was written.
pub(crate) type Millionths = u64;
pub(crate) const MILLION: Millionths = 1_000_000;

pub(crate) struct Type {
    pub(crate) name: String,
    /// In order, with those of its subtypes.
    pub(crate) members: Vec<Object>,
}

impl Type {
    pub(crate) fn has(&self, object: Object) -> bool {
        self.members.binary_search(&object).is_ok()
    }
}

/// A predicate or a function.
pub(crate) struct Symbol {
    pub(crate) name: String,
    /// The type of each argument.
    pub(crate) types: Vec<usize>,
}

/// An action with parameters. They take the first slots of a binding.
pub(crate) struct Schema {
    pub(crate) name: String,
    pub(crate) parameters: Vec<Variable>,
    pub(crate) precondition: Formula,
    /// The first has no variables and no condition.
    pub(crate) effects: Vec<Effect>,
    /// It costs this, and the values of `cost_functions`.
    pub(crate) cost: Millionths,
    pub(crate) cost_functions: Vec<Atom>,
}

#[derive(Clone)]
pub(crate) struct Variable {
    pub(crate) name: String,
    /// Where a binding, which is an array of objects, holds its value.
    pub(crate) slot: usize,
    pub(crate) of_type: usize,
}

/// For all values of the variables that meet the condition, some facts are deleted and some added.
#[derive(Default)]
pub(crate) struct Effect {
    pub(crate) variables: Vec<Variable>,
    pub(crate) condition: Formula,
    pub(crate) add: Vec<Atom>,
    pub(crate) delete: Vec<Atom>,
}

#[derive(Clone, Copy)]
pub(crate) enum Term {
    Object(Object),
    Slot(usize),
}

impl Term {
    #[inline]
    pub(super) fn value(self, binding: &[Object]) -> Object {
        match self {
            Self::Object(object) => object,
            Self::Slot(slot) => binding[slot],
        }
    }
}

/// A predicate or a function, with its arguments.
#[derive(Clone)]
pub(crate) struct Atom {
    pub(crate) symbol: u32,
    pub(crate) terms: Vec<Term>,
}

impl Atom {
    /// Its symbol and then its objects, which are written in `buffer`.
    pub(crate) fn key<'b>(&self, binding: &[Object], buffer: &'b mut Vec<u32>) -> &'b [u32] {
        buffer.clear();
        buffer.push(self.symbol);
        buffer.extend(self.terms.iter().map(|term| term.value(binding)));
        buffer
    }
}

/// A condition in which only atoms and equalities are negated. Each has the truth value that it needs.
#[derive(Clone)]
pub(crate) enum Formula {
    Atom(Atom, bool),
    Equal([Term; 2], bool),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Forall(Variable, Box<Formula>),
    Exists(Variable, Box<Formula>),
}

impl Default for Formula {
    fn default() -> Self {
        Self::And(Vec::new())
    }
}

impl Formula {
    /// The parts that must all hold, none of which is an `And`.
    pub(crate) fn conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::And(parts) => parts.iter().flat_map(Self::conjuncts).collect(),
            other => vec![other],
        }
    }
}

impl Model {
    /// A fact or a move as PDDL writes it: `(stack a b)`.
    pub(super) fn text(&self, name: &str, objects: &[Object]) -> String {
        let words = objects.iter().flat_map(|&object| [" ", &self.objects[object as usize]]);
        ["(", name].into_iter().chain(words).chain([")"]).collect()
    }

    /// What an action costs, or else the function that has no value for it.
    pub(super) fn cost<'s>(
        &self,
        schema: &'s Schema,
        binding: &[Object],
    ) -> Result<Millionths, &'s Atom> {
        schema.cost_functions.iter().try_fold(schema.cost, |sum, function| {
            let value = self.values.get(function.key(binding, &mut Vec::new()));
            Ok(sum.saturating_add(*value.ok_or(function)?))
        })
    }
}
