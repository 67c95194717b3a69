//! How a domain describes its states to the compiler.
//!
//! Compiled code reads a state from a few 64-bit words, in which a float is held as its bits.

use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use rhai::Dynamic;

use super::data::RecordKind;
use super::values::ContainerKind;

const MAX_ARRAY_INPUT: usize = 256;
pub(super) const MAX_NAME: usize = 64;

/// Describes one argument of a compiled function. The arguments that are not constants are read
/// from consecutive words of the input.
#[derive(Clone)]
pub(crate) enum Input {
    /// The same in every call, as a goal is.
    Constant(Dynamic),
    Int,
    Float,
    /// A name, as its length and then `MAX_NAME` words for its characters.
    Name,
    /// An array of fixed length: a point is `Array(vec![Float, Float])`.
    Array(Vec<Input>),
    Record(Rc<Layout>),
}

impl Input {
    /// The description of values like this one, if it is a number, a string or a short array of such.
    pub(crate) fn like(value: &Dynamic) -> Option<Self> {
        if let Ok(items) = value.as_array_ref() {
            let items = (items.len() <= MAX_ARRAY_INPUT).then_some(items)?;
            return items.iter().map(Self::like).collect::<Option<_>>().map(Self::Array);
        }
        let kinds = [
            (value.is_int(), Self::Int),
            (value.is_float(), Self::Float),
            (value.is_string(), Self::Name),
        ];
        kinds.into_iter().find(|kind| kind.0).map(|kind| kind.1)
    }

    /// Adds the words of a value. `None` if it is not like the value that was described.
    pub(crate) fn write(&self, value: &Dynamic, words: &mut Vec<i64>) -> Option<()> {
        match self {
            Self::Int => words.push(value.as_int().ok()?),
            Self::Float => words.push(value.as_float().ok()?.to_bits() as i64),
            Self::Name => {
                let (name, first) = (value.as_immutable_string_ref().ok()?, words.len() + 1);
                words.push(Some(name.chars().count()).filter(|&len| len <= MAX_NAME)? as i64);
                words.extend(name.chars().map(|c| c as i64));
                words.resize(first + MAX_NAME, 0);
            }
            Self::Array(inputs) => {
                let items =
                    value.as_array_ref().ok().filter(|items| items.len() == inputs.len())?;
                inputs
                    .iter()
                    .zip(items.iter())
                    .try_for_each(|(input, item)| input.write(item, words))?;
            }
            Self::Constant(_) | Self::Record(_) => return None,
        }
        Some(())
    }
}

/// One of the host's values that compiled code holds field by field, as it holds a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Object {
    /// What `step` makes: `state`, `label` (`()` if there is none) and `cost`, in that order.
    Step,
    /// A position in a scripted game: `state`, `turn`, `moves` and `over`.
    Position,
    /// A map whose keys vary: `keys`, `values`, a hash `index` that may be empty, and whether the keys are sorted. It
    /// exists only within a call.
    Dictionary,
    /// A container, with the number of its type among the program's. Its first field is its own number.
    Container(ContainerKind, usize),
    /// A value that only the host can read, with its type's name. Its first field is its number among
    /// the call's, and any others are parts that the host gave with it.
    Foreign(&'static str),
    /// A node within one like itself, with the number of its type among the program's. Its fields are an address, at
    /// which a spare word comes before the node's, and the depth of the node.
    Link(usize),
    /// A table of bytes: the array of its words, and its `len`.
    Blob,
    /// A set within a key or a state that has just been unpacked, as the array of its members.
    FrozenSet,
    /// One that is about to be packed, as the array that `Packer::set` takes.
    PackedSet,
}

/// Describes how a domain's type is stored in words, for one size of that type.
pub(crate) struct Layout {
    /// A name such as "3x3 board". Two layouts with the same name count as one, unless they have no
    /// words.
    pub(crate) name: String,
    /// The type as scripts name it, such as "board".
    pub(crate) type_name: &'static str,
    pub(crate) words: usize,
    /// How such a record is known when it is packed; `None` if it cannot be part of a state.
    pub(crate) kind: Option<RecordKind>,
    pub(crate) accessor: Box<Accessors>,
}

/// Finds a property or function by name. `"[]"` is indexing, `"for"` is iteration and `"=="` is
/// equality. `"new"` makes a record. It is also given the words of the second argument, if that is a constant record.
pub(crate) type Accessors = dyn Fn(&str, Option<&[i64]>) -> Option<Accessor>;

pub(crate) struct Record {
    pub(crate) layout: Rc<Layout>,
    pub(crate) words: Vec<i64>,
}

impl Record {
    /// A record whose accessors all give constants, so that it needs no words.
    pub(crate) fn constant(
        name: &'static str,
        accessor: impl Fn(&str) -> Option<Accessor> + 'static,
    ) -> Self {
        let layout = Layout {
            name: name.to_owned(),
            type_name: name,
            words: 0,
            kind: None,
            accessor: Box::new(move |name, _| accessor(name)),
        };
        Self { layout: Rc::new(layout), words: Vec::new() }
    }
}

/// A table of whole numbers within a record. An index outside it is an error.
#[derive(Clone)]
pub(crate) enum Column {
    /// Each entry takes one word, from word `first` on, and lies within `values`.
    Words { first: usize, len: usize, values: RangeInclusive<i64> },
    /// A permutation of `0..len` in the first word, at four bits an entry, lowest bits first.
    Nibbles { len: usize },
    /// The inverse of `Nibbles`: entry `n` is the index of the nibble that holds `n`.
    NibblePlaces { len: usize },
}

/// A Rust function that compiled code can call. It is given the words of two records, which may be
/// the same, and a buffer for any records that it makes.
pub(crate) type Native = Arc<dyn Fn(&[i64], &[i64], &mut [i64]) -> i64 + Send + Sync>;

pub(crate) enum Accessor {
    /// `x.name`, which is the same for every record of the layout.
    Constant(Dynamic),
    /// `x.name`, which is one entry.
    Entry(Column, usize),
    /// `x.name(i)`.
    Lookup(Column),
    /// `x.name(i)`, whose entry is then looked up in the table.
    Mapped(Column, Vec<i64>),
    /// `x.name(row, col)`, with this many columns.
    Grid(Column, usize),
    /// `x.name(i)`, from an array that is the same for every record of the layout. An entry that
    /// is `()` is left to the evaluator.
    Table(Dynamic),
    /// `x.name()`: the entries as an array.
    Items(Column),
    /// Records are equal if their words are.
    SameWords,
    /// `name(x)`: a whole number.
    Score(Native),
    /// `name(x, y)`, of two records with one layout: a whole number.
    Distance(Native),
    /// `x.name()`: an array of records of the same layout, up to the given number. The native
    /// returns how many it wrote.
    Records(usize, Native),
    /// A record made from this many whole numbers. The native returns 0 if they make none.
    FromItems(usize, Native),
    /// `x.name()`: a string of this many characters, which the native writes.
    Text(usize, Native),
    /// `name(x)`, or `name(x, goal)` with a record of this kind: a whole number.
    Estimate(RecordKind, Native),
    /// `x.name()` or `x.name("constant")`, which is the same for every record of the layout.
    Named(Rc<Constants>),
    /// `x.name(predicate, objects...)`: whether the record has a fact.
    Holds(Rc<Relations>),
    /// `x.name(predicate?)`: the facts that it has.
    Facts(Rc<Relations>),
}

pub(crate) type Constants = dyn Fn(Option<&str>) -> Option<Dynamic>;

/// Finds the facts of a predicate. Without one it gives all facts, each with its text as its one object.
/// It keeps what it gives for as long as it lives.
pub(crate) type Relations = dyn Fn(Option<&str>) -> Option<Rc<Relation>>;

/// The facts of one predicate that a record may have. Each is a row of the numbers of its objects.
pub(crate) struct Relation {
    /// By the number of an object.
    pub(crate) names: Rc<[String]>,
    pub(crate) arity: usize,
    /// A row that is not here is never true.
    pub(crate) tests: Arc<HashMap<Vec<i64>, BitTest>>,
    pub(crate) listing: Listing,
}

/// The rows that are true.
pub(crate) enum Listing {
    Constant(Vec<Vec<i64>>),
    /// The native writes at most this many, and returns how many there are.
    Varying(usize, Native),
}

/// Whether some adjacent bits of a record's word, at most 26, have certain values.
#[derive(Clone, Copy)]
pub(crate) struct BitTest {
    pub(crate) word: usize,
    pub(crate) mask: u64,
    pub(crate) bits: u64,
}

impl BitTest {
    pub(crate) const ALWAYS: Self = Self { word: 0, mask: 0, bits: 0 };
    pub(crate) const NEVER: Self = Self { word: 0, mask: 0, bits: 1 };
}

impl Column {
    pub(super) fn len(&self) -> usize {
        let (Self::Words { len, .. } | Self::Nibbles { len } | Self::NibblePlaces { len }) = self;
        *len
    }
}

/// How packed arguments reach a function's parameters.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Passing {
    OneEach,
    /// They are the state, the turn and the moves of a game that goes on, and make one position.
    AsPosition,
}
