//! Script values: their names, their text and their JSON.

use std::any::{Any, TypeId};
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use rhai::{Array, Dynamic, DynamicReadLock, FloatWrapper, FnPtr, ImmutableString, Map};
use serde_json::Value as Json;

use super::alarm::Alarm;
use super::code::split_own_name;
use super::fault::{Fallible, fail};
use crate::cow::{copy, variable_in};
use crate::jit::{Accessor, Layout, Record, RecordKind};
use crate::report::visible;

/// What scripts have for an infinite cost. It is a whole number, so that sums of whole costs stay whole.
pub(crate) const INF: i64 = 1_000_000_000_000_000;

/// A cost or a score: an integer if it is whole, and never more than `INF`.
pub(crate) fn number(x: f64) -> Dynamic {
    match x {
        f64::INFINITY => INF.into(),
        f64::NEG_INFINITY => (-INF).into(),
        _ if x.fract() == 0.0 && x.abs() < 9e18 => (x as i64).into(),
        _ => x.into(),
    }
}

pub(crate) fn count(n: impl TryInto<i64>) -> Dynamic {
    n.try_into().unwrap_or(i64::MAX).into()
}

/// A script's map. Of two entries with one key, the later counts.
pub(crate) fn map_of<'a>(entries: impl IntoIterator<Item = (&'a str, Dynamic)>) -> Dynamic {
    // `collect` would compile a sort for each type of iterator.
    let mut map = Map::new();
    for (key, value) in entries {
        map.insert(key.into(), value);
    }
    map.into()
}

/// A float, or an integer as one.
pub(crate) fn real_of(value: &Dynamic) -> Option<f64> {
    value.as_float().ok().or_else(|| value.as_int().ok().map(|n| n as f64))
}

/// What a user calls a function. One that we made carries its name as its first curried value.
pub(crate) fn function_label(function: &FnPtr) -> String {
    match function.curry().first().and_then(|first| first.read_lock::<ImmutableString>()) {
        Some(label) if function.fn_name() == Types::MADE_FUNCTION => label.to_string(),
        _ if function.is_anonymous() => "closure".to_owned(),
        _ => split_own_name(function.fn_name()).map_or(function.fn_name(), |own| own.0).to_owned(),
    }
}

/// Labels that occur more than once get their place in the list, from 1, until no two are alike.
pub(crate) fn distinct(labels: Vec<String>) -> Vec<String> {
    let unique =
        |(label, place): (&String, usize)| match labels.iter().filter(|&l| l == label).count() {
            1 => label.clone(),
            _ => format!("{label} {place}"),
        };
    let numbered: Vec<String> = labels.iter().zip(1..).map(unique).collect();
    if numbered == labels { labels } else { distinct(numbered) }
}

/// Rhai's name for a type, in a user's words.
pub(crate) fn plain_type_name(name: &str) -> &str {
    match name.trim().trim_start_matches("&mut ").trim_start_matches('&') {
        "i64" | "INT" => "int",
        "f64" | "FLOAT" => "float",
        "Fn" | "FnPtr" => "function",
        "Array" => "array",
        "Map" => "map",
        "Blob" => "blob",
        "Dynamic" | "?" => "any",
        "Instant" => "timestamp",
        name if name.contains("Range") || name.starts_with("range") => "range",
        name if name.contains("str") || name.contains("String") => "string",
        name if name.contains("::") || name.contains('<') => "value",
        name => name,
    }
}

/// One of our types, as scripts see it.
pub(crate) trait Value: Clone + 'static {
    const NAME: &'static str;
    /// What it is, then an example, as in a function's doc comment.
    const DOC: &'static str;

    /// What to do instead, for a user who has given it to a search that cannot take it.
    const SEARCH_ADVICE: Option<&'static str> = None;

    /// What to do instead, for a user who has put it in a state.
    const STATE_ADVICE: Option<&'static str> = None;

    /// If it can be part of a state: how it is stored in a key.
    const KEY: Option<KeyCodec<Self>> = None;

    /// If it never changes and is cheap to copy, compiled functions can hold it and pass it back to
    /// the host. These are then the properties that they read without asking. With `None` and no
    /// `KEY`, a function that is given one stays interpreted.
    const FOREIGN_PARTS: Option<&'static [&'static str]> = None;

    fn properties() -> Vec<Property<Self>>;

    /// What `for` gives, if it can go through it.
    fn items(&self) -> Option<Box<dyn Iterator<Item = Dynamic>>> {
        None
    }

    /// An address that only its copies share, if it never changes. The arrays that its properties
    /// give can then be remembered.
    fn address(&self) -> Option<*const ()> {
        None
    }

    /// As it prints by itself.
    fn show(&self, types: &Types) -> String;

    /// On one line, as it prints inside an array.
    fn brief(&self, types: &Types) -> String {
        self.show(types).replace('\n', "; ")
    }

    /// Adds `brief` to a text. A value of any size may stop once the text is `budget` bytes long.
    fn write_brief(&self, types: &Types, _budget: usize, text: &mut String) {
        text.push_str(&visible(self.brief(types)));
    }

    /// Its file in the format of `extension`, if that is not just its JSON or its printed text.
    fn to_file(&self, _extension: &str, _: &Types) -> Fallible<Option<String>> {
        Ok(None)
    }

    /// What compiled code may do with it, once a function has captured it.
    fn record(&self) -> Record {
        let value = self.clone();
        Record::constant(Self::NAME, move |name| value.constant_property(name))
    }

    fn constant_property(&self, name: &str) -> Option<Accessor> {
        let property = Self::properties().into_iter().find(|property| property.name == name)?;
        Some(Accessor::Constant((property.get)(self)))
    }

    /// By default, values are equal if their JSON is.
    fn equals(&self, other: &Self, types: &Types) -> bool {
        matches!((self.to_json(types), other.to_json(types)), (Ok(a), Ok(b)) if a == b)
    }

    /// Whether a property may differ between two runs of one script.
    fn varies(&self, property: &str) -> bool {
        property == "seconds"
    }

    /// By default, its properties, but for those that would keep output from repeating.
    fn to_json(&self, types: &Types) -> Fallible<Json> {
        let kept = Self::properties().into_iter().filter(|it| !self.varies(it.name));
        kept.map(|p| Ok((p.name, types.to_json(&(p.get)(self))?))).collect()
    }
}

/// A value as its size and the words of its `record`, and the value again.
pub(crate) struct KeyCodec<T> {
    /// No two types may have the same.
    pub(crate) tag: u8,
    pub(crate) write: fn(&T) -> (u32, Vec<i64>),
    pub(crate) read: fn(u32, &[i64]) -> T,
    pub(crate) layout: fn(u32) -> Rc<Layout>,
}

pub(crate) struct Property<T> {
    pub(crate) name: &'static str,
    pub(crate) doc: &'static str,
    pub(crate) get: fn(&T) -> Dynamic,
}

impl<T> Property<T> {
    /// For the help alone: its type's module installs a getter that takes the place of this one.
    pub(crate) fn installed_apart(name: &'static str, doc: &'static str) -> Self {
        Self { name, doc, get: |_| Dynamic::UNIT }
    }
}

pub(crate) fn property<T>(
    name: &'static str,
    doc: &'static str,
    get: fn(&T) -> Dynamic,
) -> Property<T> {
    Property { name, doc, get }
}

/// A `Value`, without its Rust type.
pub(crate) struct TypeInfo {
    pub(crate) name: &'static str,
    pub(crate) doc: &'static str,
    /// Each name, and what it holds.
    pub(crate) properties: Vec<(&'static str, &'static str)>,
    pub(crate) search_advice: Option<&'static str>,
    pub(crate) state_advice: Option<&'static str>,
    pub(crate) key: Option<KeyCodec<Dynamic>>,
    pub(crate) foreign_parts: Option<&'static [&'static str]>,
    /// The functions by which `solving` searches it, if it is the subject of a search.
    pub(crate) subject: Option<Box<dyn Any>>,
    id: TypeId,
    show: fn(&Dynamic, &Types) -> String,
    write_brief: fn(&Dynamic, &Types, usize, &mut String),
    equals: fn(&Dynamic, &Dynamic, &Types) -> bool,
    to_json: fn(&Dynamic, &Types) -> Fallible<Json>,
    pub(crate) items: fn(&Dynamic) -> Option<Box<dyn Iterator<Item = Dynamic>>>,
    pub(crate) record: fn(&Dynamic) -> Record,
    pub(crate) to_file: fn(&Dynamic, &str, &Types) -> Fallible<Option<String>>,
}

impl TypeInfo {
    pub(crate) fn of<T: Value>() -> Self {
        fn typed<T: Value>(value: &Dynamic) -> DynamicReadLock<'_, T> {
            value.read_lock().expect("the type was looked up by its id")
        }
        Self {
            name: T::NAME,
            doc: T::DOC,
            properties: T::properties().iter().map(|p| (p.name, p.doc)).collect(),
            search_advice: T::SEARCH_ADVICE,
            state_advice: T::STATE_ADVICE,
            key: T::KEY.map(|KeyCodec { tag, layout, .. }| KeyCodec {
                tag,
                layout,
                write: |value| (T::KEY.expect("it has one").write)(&typed(value)),
                read: |size, words| Dynamic::from((T::KEY.expect("it has one").read)(size, words)),
            }),
            foreign_parts: T::FOREIGN_PARTS,
            subject: None,
            id: TypeId::of::<T>(),
            show: |value, types| visible(typed::<T>(value).show(types)),
            write_brief: |value, types, budget, text| {
                typed::<T>(value).write_brief(types, budget, text)
            },
            to_json: |value, types| typed::<T>(value).to_json(types),
            equals: |a, b, types| typed::<T>(a).equals(&typed(b), types),
            items: |value| typed::<T>(value).items(),
            record: |value| typed::<T>(value).record(),
            to_file: |value, extension, types| typed::<T>(value).to_file(extension, types),
        }
    }
}

/// All our types, and the alarm, since a value can take long to turn into text. Once that has
/// rung, any text may be cut short, and must not be used.
#[derive(Default)]
pub(crate) struct Types(pub(crate) Vec<TypeInfo>, pub(super) Arc<Alarm>);

impl AsRef<Self> for Types {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl Types {
    /// The name of every function that the host makes for a script.
    pub(crate) const MADE_FUNCTION: &'static str = "heurpad_function";

    pub(crate) fn alarm(&self) -> &Alarm {
        &self.1
    }

    pub(crate) fn of(&self, value: &Dynamic) -> Option<&TypeInfo> {
        let id = Dynamic::type_id(value.read_lock::<Dynamic>()?.deref());
        self.0.iter().find(|info| info.id == id)
    }

    pub(crate) fn codec(&self, kind: RecordKind) -> Option<&KeyCodec<Dynamic>> {
        self.0.iter().filter_map(|info| info.key.as_ref()).find(|codec| codec.tag == kind.tag)
    }

    pub(crate) fn named(&self, name: &str) -> Option<&TypeInfo> {
        self.0.iter().find(|info| info.name == name)
    }

    pub(crate) fn name_of(&self, value: &Dynamic) -> &'static str {
        self.of(value).map_or_else(|| plain_type_name(value.type_name()), |info| info.name)
    }

    /// Both must be of the same one of our types.
    pub(crate) fn are_equal(&self, a: &Dynamic, b: &Dynamic) -> bool {
        self.of(a).is_some_and(|info| (info.equals)(a, b, self))
    }

    /// As `print` would show it.
    pub(crate) fn show(&self, value: &Dynamic) -> String {
        match self.of(value) {
            Some(info) => (info.show)(value, self),
            None if value.is_string() || value.is_char() => value.to_string(),
            None => self.brief(value, usize::MAX),
        }
    }

    /// A value with its type, for a message.
    pub(crate) fn describe(&self, value: &Dynamic) -> String {
        match (self.name_of(value), self.mention(value)) {
            (kind, text) if text.starts_with(kind) || matches!(kind, "int" | "bool") => text,
            (kind, text) => format!("the {kind} {text}"),
        }
    }

    /// For a message: short, and with strings in quotes.
    pub(crate) fn mention(&self, value: &Dynamic) -> String {
        let text = self.brief(value, 200);
        match text.char_indices().nth(400) {
            Some((end, _)) => format!("{}...", &text[..end]),
            None => text,
        }
    }

    /// On one line. Arrays and maps are cut, with a count, once the text is `budget` bytes long.
    pub(crate) fn brief(&self, value: &Dynamic, budget: usize) -> String {
        let mut text = String::new();
        self.write_brief(value, budget, &mut text);
        text
    }

    pub(crate) fn write_brief(&self, value: &Dynamic, budget: usize, text: &mut String) {
        if variable_in(value).is_some() {
            self.write_brief(&copy(value), budget, text);
        } else if let Some(array) = value.read_lock::<Array>() {
            self.write_items(["[", "]"], array.iter().map(|item| (None, item)), budget, text);
        } else if let Some(map) = value.read_lock::<Map>() {
            let entries = map.iter().map(|(key, item)| (Some(key.as_str()), item));
            self.write_items(["#{", "}"], entries, budget, text);
        } else if let Some(function) = value.read_lock::<FnPtr>() {
            text.push_str(&function_label(&function));
        } else if let Some(info) = self.of(value) {
            (info.write_brief)(value, self, budget, text);
        } else if let Ok(x) = value.as_float() {
            text.push_str(&FloatWrapper::new(x).to_string());
        } else if let Some(string) = value.read_lock::<ImmutableString>() {
            text.push_str(&format!("{:?}", string.chars().take(budget).collect::<String>()));
            text.extend(string.chars().nth(budget).map(|_| "..."));
        } else {
            text.push_str(&format!("{:?}", value.flatten_clone()));
        }
    }

    fn write_items<'a>(
        &self,
        [open, close]: [&str; 2],
        items: impl ExactSizeIterator<Item = (Option<&'a str>, &'a Dynamic)>,
        budget: usize,
        text: &mut String,
    ) {
        text.push_str(open);
        let len = items.len();
        for (i, (key, item)) in items.enumerate() {
            text.push_str(if i == 0 { "" } else { ", " });
            if text.len() >= budget || self.alarm().has_rung() {
                text.push_str(&format!("... {} more", len - i));
                break;
            }
            text.extend(key.map(|key| format!("{key:?}: ")));
            stacker::maybe_grow(1 << 16, 1 << 22, || self.write_brief(item, budget, text));
        }
        text.push_str(close);
    }

    pub(crate) fn to_json(&self, value: &Dynamic) -> Fallible<Json> {
        self.alarm().check()?;
        if let Some(array) = value.read_lock::<Array>() {
            array.iter().map(|item| self.to_json(item)).collect()
        } else if let Some(map) = value.read_lock::<Map>() {
            map.iter().map(|(key, item)| Ok((key.as_str(), self.to_json(item)?))).collect()
        } else if let Some(info) = self.of(value) {
            (info.to_json)(value, self)
        } else if value.is_string() || value.is_char() {
            Ok(value.to_string().into())
        } else if value.is_unit() {
            Ok(Json::Null)
        } else {
            let float = value.as_float().ok().filter(|x| x.is_finite()).map(Json::from);
            let plain = value.as_int().map(Json::from).or(value.as_bool().map(Json::from)).ok();
            plain.or(float).map_or_else(
                || {
                    fail(format!(
                        "JSON cannot hold the {} {}",
                        self.name_of(value),
                        self.mention(value)
                    ))
                },
                Ok,
            )
        }
    }
}
