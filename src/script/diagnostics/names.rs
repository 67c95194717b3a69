//! Advice on a name that was not found.

use std::rc::Rc;

use rhai::Engine;

use crate::script::evaluate::Globals;
use crate::script::help::{standard_methods, standard_signatures};
use crate::script::language::{CONSTANTS, TokenKind, is_closure_name, tokens};
use crate::script::runtime::{Session, Source, did_you_mean, plain_type_name};

/// The names that exist where an error arose, from which suggestions are drawn.
pub(crate) struct Known<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) session: &'a Session,
    pub(crate) globals: &'a Globals,
    /// The text that was being run.
    pub(crate) source: &'a Rc<Source>,
}

/// Names from other languages, and what to write instead.
const FOREIGN: &[(&[&str], &str)] = &[
    (&["type"], "write `type_of(x)`"),
    (&["dir"], "write `help(x)`, which lists what a value of its type has"),
    (&["format"], "put `${x}` in a backtick string; `fixed(x, 2)` gives two decimals"),
    (&["True"], "write `true`"),
    (&["False"], "write `false`"),
    (&["None"], "the empty value is `()`"),
    (&["inf", "Infinity", "infinity"], "write `INF`"),
    (&["println", "printf", "puts"], "write `print(...)`"),
    (&["str"], "write `x.to_string()`, or put `${x}` in a backtick string"),
    (&["float"], "write `x.to_float()`, or `parse_float(text)`"),
    (&["length", "size"], "write `x.len`"),
    (
        &["heapq", "heappush", "heappop", "PriorityQueue"],
        "make a `heap()`, with `push(priority, item)` and `pop()`",
    ),
    (&["deque", "popleft"], "make a `queue()`, with `push(item)` and `pop()`"),
    (
        &["defaultdict", "Counter", "setdefault"],
        "make a `dict()`, and read it with `d.get(key, default)`",
    ),
    (&["items"], "write `for key in d.keys()`, and read `d[key]`"),
    (&["list", "tuple"], "write `x.to_array()`; an array serves as a tuple too"),
    (&["frozenset"], "write `set(items)`: a set can be part of a state"),
    (&["union", "intersection", "difference"], "write `a | b`, `a & b` or `a - b`"),
    (&["discard"], "write `s.remove(x)`"),
    (&["any"], "write `array.some(|x| ...)`"),
    (&["extend"], "write `array += other`"),
    (&["deepcopy"], "arrays and maps are copied whenever they are assigned: write `let b = a;`"),
    (&["pow"], "write `x ** y`"),
    (&["ceil"], "write `ceiling(x)`"),
    (&["enumerate"], "write `for (item, i) in array`"),
    (&["math", "Math"], "the maths functions need no prefix: write `sqrt(x)`"),
];

fn foreign(name: &str) -> Option<String> {
    FOREIGN.iter().find(|(names, _)| names.contains(&name)).map(|(_, advice)| format!("\n{advice}"))
}

impl Known<'_> {
    pub(super) fn is_standard(&self, name: &str) -> bool {
        self.own_signatures(name).is_empty()
            && self.session.native_names(self.engine).contains(name)
    }

    fn function_names(&self) -> impl Iterator<Item = String> {
        let own =
            self.session.code.main.named_functions().into_iter().map(|it| it.name.to_string());
        own.chain(self.session.native_names(self.engine).iter().cloned())
    }

    fn own_signatures(&self, name: &str) -> Vec<String> {
        self.session.code.main.overloads(name).iter().map(ToString::to_string).collect()
    }

    /// The names that the code declares: after `let`, `const` or `for`, or as parameters.
    fn declared(&self) -> Vec<&str> {
        let all: Vec<_> = tokens(&self.source.text).filter(|token| token.is_code()).collect();
        let mut in_parameters = false;
        let mut names: Vec<&str> = self.globals.iter().map(|(name, _)| name).collect();
        for pair in all.windows(2) {
            in_parameters = pair[0].text == "fn" || (in_parameters && pair[0].text != ")");
            let declares = in_parameters || ["let", "const", "for", "|"].contains(&pair[0].text);
            names.extend(
                (declares && pair[0].text != "fn" && pair[1].kind == TokenKind::Name)
                    .then_some(pair[1].text),
            );
        }
        names
    }

    pub(super) fn is_outer(&self, name: &str) -> bool {
        self.session.outer_names.borrow().contains_key(name)
    }

    pub(super) fn no_variable(&self, name: &str, inside: Option<&str>) -> String {
        let outer = self.session.outer_names.borrow().get(name).copied();
        match (inside, outer) {
            (Some(function), Some(true)) => {
                format!(
                    "a `fn` cannot see outer names, so `{function}` has no `{name}`\nreach the constant as `global::{name}`"
                )
            }
            (Some(function), Some(false)) => format!(
                "a `fn` cannot see outer variables, so `{function}` has no `{name}`\n\
                 pass `{name}` as a parameter, or use a closure, which can: `let {function} = |...| ...;`"
            ),
            _ => {
                let constants = CONSTANTS.iter().map(|constant| constant.0);
                let others = self
                    .declared()
                    .into_iter()
                    .chain(constants)
                    .map(str::to_owned)
                    .chain(self.function_names());
                let advice = foreign(name)
                    .unwrap_or_else(|| did_you_mean(name, others.filter(|other| *other != name)));
                let fallback = match name.split_once("::") {
                    Some(("global", name)) => format!(
                        "\ndeclare it first, outside any function, with `const {name} = ...;`"
                    ),
                    Some((_, name)) => {
                        format!("\nthe imported file must have `export let {name} = ...;`")
                    }
                    None => format!("\ndeclare it first, with `let {name} = ...;`"),
                };
                format!(
                    "there is no variable `{name}`{}",
                    if advice.is_empty() { fallback } else { advice }
                )
            }
        }
    }

    /// `signature` is Rhai's: a name, then the types of the arguments in parentheses.
    pub(super) fn no_function(&self, signature: &str) -> String {
        let (name, types) = signature.split_once(" (").unwrap_or((signature, ")"));
        let types = types.strip_suffix(')').unwrap_or(types);
        let types: Vec<&str> =
            types.split(", ").filter(|t| !t.is_empty()).map(plain_type_name).collect();
        let given = types.join(", ");
        if is_closure_name(name) {
            let advice = if types.len() == 2 {
                "\nif it is a key to sort by, write `sorted(array, |x| ...)`"
            } else {
                ""
            };
            return format!("the closure was called with the wrong number of arguments{advice}");
        }
        if name.starts_with("index$") {
            return self.no_index(types.first().unwrap_or(&""), types.get(1).unwrap_or(&""));
        }
        if !name.contains(char::is_alphabetic) {
            let advice = if types.contains(&"()") {
                "\n`()` is the empty value: a failed search's `steps`, say, or an `if` without `else`"
            } else {
                match (name, types.first()) {
                    ("*", Some(&"array")) => {
                        "\nfor `n` copies of a value, write `filled(n, value)`"
                    }
                    ("*", Some(&"string")) => {
                        "\nto repeat a string, write `join(filled(n, text), \"\")`"
                    }
                    _ => "",
                }
            };
            return format!("`{name}` does not work on {}{advice}", types.join(" and "));
        }
        let mut forms = self.own_signatures(name);
        forms.extend(self.session.catalog.overloads(name).map(ToString::to_string));
        forms.extend(standard_signatures(name, self.engine));
        let owner = types.first().and_then(|kind| self.session.catalog.types.named(kind));
        if types.len() == 1 && owner.is_some_and(|info| info.properties.iter().any(|p| p.0 == name))
        {
            format!("`{name}` is a property, not a function\nwrite `.{name}`, without parentheses")
        } else if self.declared().contains(&name) && forms.is_empty() {
            format!(
                "`{name}` is a variable, and there is no function by that name\nto call the function that it holds, write `{name}.call(...)`"
            )
        } else if forms.is_empty() {
            let advice = foreign(name).unwrap_or_else(|| did_you_mean(name, self.function_names()));
            format!("there is no function `{name}`{advice}")
        } else {
            let advice = self.call_advice(name, &types);
            format!(
                "`{name}` cannot be called with ({given})\nit takes:\n  {}{advice}",
                forms.join("\n  ")
            )
        }
    }

    fn call_advice(&self, name: &str, types: &[&str]) -> &'static str {
        let mut pairs = self
            .session
            .catalog
            .overloads(name)
            .flat_map(|function| function.parameters.iter().zip(types));
        match pairs.find(|(parameter, kind)| parameter.kind == "function" && **kind != "function") {
            _ if matches!(name, "max" | "min") && types.len() > 2 => {
                "\nput more than two values in an array, as in `max([a, b, c])`"
            }
            _ if matches!(name, "max" | "min") => "",
            Some((_, &"string")) => "\npass a function by its bare name, without quotes",
            Some((_, &("int" | "float"))) => "\npass the function itself: write `h`, not `h(...)`",
            _ if name == "print" => "\nto print several values, write print(`${a} ${b}`)",
            _ if name == "push" && types.first() == Some(&"heap") => {
                "\ngive the priority first: `h.push(priority, item)`"
            }
            _ if types.first() == Some(&"set") && matches!(name, "push" | "append") => {
                "\nwrite `s.add(item)`"
            }
            _ if name == "append" && types.first() == Some(&"queue") => "\nwrite `q.push(item)`",
            _ if name == "pop" && types.first() == Some(&"dict") => "\nwrite `d.remove(key)`",
            _ if name == "dict" && types == ["dict"] => "\nfor a copy, write `d.copy()`",
            _ if name == "dict" => "\nmake an empty one, and fill it with `d[key] = value`",
            _ if name == "sorted" => "\nfor the greatest first, write `reversed(sorted(items))`",
            _ if name == "sum" => {
                "\nto add up a function's values, write `sum(items.map(|x| ...))`"
            }
            _ if name == "int" && types == ["string"] => "\nwrite `parse_int(text)`",
            _ if matches!(types.first(), Some(&("range" | "set" | "queue" | "heap" | "dict")))
                && !matches!(
                    name,
                    "range" | "print" | "push" | "pop" | "add" | "remove" | "get"
                ) =>
            {
                "\nif it takes an array, make one with `to_array()`"
            }
            _ if name == "append" => "\nto add one item, write `array.push(item)`",

            _ if name == "range" => "\nwrite `0..n`",
            _ => "",
        }
    }

    pub(super) fn no_index(&self, container: &str, index: &str) -> String {
        match self.session.catalog.types.named(container) {
            Some(_) if index == "int" && ["board", "queens", "position"].contains(&container) => {
                format!(
                    "a value of type {container} cannot be changed\nmake a new one; `to_array()` gives a copy that can be"
                )
            }
            Some(_) if index == "float" => {
                "an index must be an int, not a float\nconvert with `x.to_int()`".to_owned()
            }
            _ if ["heap", "queue", "set"].contains(&container) => {
                format!("a {container} has no indexes\n`to_array()` gives its items in order")
            }
            _ => format!("a value of type {container} cannot be indexed by {index}"),
        }
    }

    /// Rhai's message has the property's name, and then the type's, in single quotes.
    pub(super) fn no_property(&self, message: &str) -> String {
        let quoted: Vec<&str> = message.split('\'').skip(1).step_by(2).collect();
        let [name, kind, ..] = quoted[..] else { return super::syntax::lower_case(message) };
        let kind = plain_type_name(kind);
        let info = self.session.catalog.types.named(kind);
        let properties: Vec<&str> =
            info.iter().flat_map(|info| &info.properties).map(|p| p.0).collect();
        if properties.contains(&name) {
            return format!("the property `{name}` of type {kind} cannot be changed");
        }
        let is_method = self
            .session
            .catalog
            .overloads(name)
            .any(|f| f.parameters.first().is_some_and(|p| p.kind == kind))
            || standard_methods(kind, self.engine).iter().any(|method| method == name);
        let advice = match is_method {
            true => format!("\n`{name}` is a function: write `.{name}(...)`"),
            false => foreign(name).unwrap_or_else(|| did_you_mean(name, &properties)),
        };
        let list = if properties.is_empty() {
            String::new()
        } else {
            format!("\nit has {}", properties.join(", "))
        };
        format!("a value of type {kind} has no property `{name}`{advice}{list}")
    }
}
