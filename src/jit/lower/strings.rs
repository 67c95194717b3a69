//! Strings and characters. Most of the work is done on a string's characters, as on any array.

use std::rc::Rc;

use super::slices::Span;
use super::state::{Lowered, Lowering};
use super::types::{CHARS, Fixed, Type};
use super::value::{Array, Range, Value};
use crate::jit::ir::{
    Interval, MACHINE, Maths, Op, Service, TextFunction, TextResult, Word, char_of, field,
};

/// The characters of a constant string that is longer than this are a table, instead of a list.
const MAX_LIST: usize = 64;

impl Lowering<'_> {
    /// The characters of a string, or one character, as a list or an array.
    pub(super) fn chars(&mut self, text: &Value) -> Value {
        match text {
            Value::Text(chars) => Value::Array(chars.clone()),
            Value::Fixed(Fixed::Text(text)) => {
                let words: Vec<Word> = text.chars().map(|c| Word::Const(c as i64)).collect();
                if words.len() <= MAX_LIST {
                    return Value::list(words.into_iter().map(Value::Char));
                }
                let (item, len) = (Rc::new(Type::Char), Word::count(words.len()));
                Value::Array(Array { item, address: self.ir.table(words), len, room: Word::ZERO })
            }
            _ => Value::list([text.clone()]),
        }
    }

    /// The string that a list or an array of characters spells.
    pub(super) fn text_of(&mut self, chars: &Value) -> Lowered {
        if let Value::List(chars) = chars
            && let Some(text) = chars.iter().map(constant_char).collect::<Option<String>>()
        {
            return Ok(Value::text(text));
        }
        self.in_memory(chars, &Type::Char).map(Value::Text)
    }

    /// Lowers `text[index]`. Neither may be a union.
    pub(super) fn index_text(&mut self, text: &Value, index: &Value) -> Lowered {
        let chars = self.chars(text);
        if let Value::Int(index) = *index {
            let index = self.checked_index(index, chars.len())?;
            return self.item(&chars, index);
        }
        let span = self.indexed_span(chars.len(), index)?;
        let part = self.slice(&chars, span)?;
        self.text_of(&part)
    }

    /// The characters that a range means as an index. Unlike in `sub_string`, a negative bound
    /// counts from the end.
    pub(super) fn indexed_span(&mut self, len: Word, index: &Value) -> Lowered<Span> {
        let Value::Range(Range { from, to, step: None, inclusive }) = *index else {
            return self.fault();
        };
        let least = if inclusive { Word::ZERO } else { self.ir.binary(Op::Sub, Word::ZERO, len) };
        let starts_within = self.ir.binary(Op::Le, least, from);
        self.guard(starts_within)?;
        if inclusive {
            // Rhai's answer is irregular unless such a range has at least two characters.
            let last = self.ir.checked(Op::Sub, to, Word::ONE);
            let is_regular = self.ir.binary(Op::Lt, from, last);
            self.guard(is_regular)?;
        }
        let (from, to) = (self.clamped(from, len), self.clamped(to, len));
        Ok(Span { from, to: self.ir.binary(Op::Max, from, to) })
    }

    /// Lowers a function that reads a string. No argument may be a union.
    pub(super) fn on_text(
        &mut self,
        key: usize,
        name: &str,
        text: &Value,
        args: &[Value],
    ) -> Lowered {
        let chars = self.chars(text);
        let function = match (name, args) {
            ("len" | "is_empty", [])
            | ("get", [Value::Int(_)])
            | ("contains" | "index_of", [Value::Char(_)])
            | ("index_of", [Value::Char(_), Value::Int(_)]) => {
                return self.query(key, name, &chars, args);
            }
            ("to_chars", []) => return Ok(chars),
            ("sub_string", _) => {
                let part = self.query(key, "extract", &chars, args)?;
                return self.text_of(&part);
            }
            ("starts_with" | "ends_with", [part]) if part.is_text_or_char() => {
                let (part, len) = (self.chars(part), chars.len());
                let count = self.ir.binary(Op::Min, part.len(), len);
                let span = match name {
                    "starts_with" => Span { from: Word::ZERO, to: count },
                    _ => Span { from: self.ir.binary(Op::Sub, len, count), to: len },
                };
                let end = self.slice(&chars, span)?;
                return self.arrays_equal(key, &end, &part).map(Value::Bool);
            }
            ("contains", [part]) if part.is_text() => {
                let found = self.on_text(key, "index_of", text, args)?;
                let (found, wanted) = (self.int(found)?, self.chars(part).len());
                let (is_found, is_empty) =
                    (self.ir.binary(Op::Le, Word::ZERO, found), self.ir.not(wanted));
                return Ok(Value::Bool(self.ir.binary(Op::Or, is_found, is_empty)));
            }
            ("index_of", [part, Value::Int(start)]) if part.is_text() => {
                return self.search_from(&chars, *start, &|this, rest| {
                    let rest = this.text_of(rest)?;
                    let found = this.on_text(key, name, &rest, &args[..1])?;
                    this.int(found)
                });
            }

            ("index_of", [part]) if part.is_text() => TextFunction::IndexOf,
            ("to_upper", []) => TextFunction::Upper,
            ("to_lower", []) => TextFunction::Lower,
            ("split", []) => TextFunction::SplitAtSpaces,
            ("split", [separator]) if separator.is_text_or_char() => TextFunction::Split,
            ("parse_int", []) => TextFunction::ParseInt,
            ("parse_float", []) => TextFunction::ParseFloat,
            _ => return self.no_rule(name, &[std::slice::from_ref(text), args].concat()),
        };
        self.text_function(function, &[std::slice::from_ref(text), args].concat(), Word::ZERO)
    }

    pub(super) fn on_char(&mut self, name: &str, c: Word, args: &[Value]) -> Lowered {
        let result = match (name, args) {
            ("to_int", []) => return Ok(Value::Int(c)),
            ("to_upper", []) => self.ir.unary(Op::Call(Maths::UPPER_CHAR), c),
            ("to_lower", []) => self.ir.unary(Op::Call(Maths::LOWER_CHAR), c),
            ("min", [Value::Char(other)]) => self.ir.binary(Op::Min, c, *other),
            ("max", [Value::Char(other)]) => self.ir.binary(Op::Max, c, *other),
            _ => return self.no_rule(name, &[&[Value::Char(c)], args].concat()),
        };
        Ok(Value::Char(self.ir.narrowed(result, CHARS)))
    }

    /// The string after a method that changes it, and the method's own value.
    pub(super) fn mutated_text(
        &mut self,
        key: usize,
        name: &str,
        text: Value,
        args: &[Value],
    ) -> Lowered<[Value; 2]> {
        let chars = self.chars(&text);
        let changed = match (name, args) {
            ("append", [more]) => self.appended_text(key, &text, more)?,
            ("make_upper", []) => self.on_text(key, "to_upper", &text, &[])?,
            ("make_lower", []) => self.on_text(key, "to_lower", &text, &[])?,
            ("trim", []) => self.text_function(TextFunction::Trim, &[text], Word::ZERO)?,
            ("crop", _) => self.on_text(key, "sub_string", &text, args)?,
            ("remove", [old]) if old.is_text_or_char() => {
                self.text_function(TextFunction::Replace, &[text, old.clone()], Word::ZERO)?
            }
            ("replace", [_, _]) if args.iter().all(Value::is_text_or_char) => {
                self.text_function(TextFunction::Replace, &[&[text], args].concat(), Word::ZERO)?
            }
            ("pad", [len, padding]) if padding.is_text() => {
                let padding = self.chars(padding);
                if padding.len() != Word::ONE {
                    return self.unsupported("`pad` with a string that is not one character");
                }
                let padding = self.item(&padding, Word::ZERO)?;
                return self.mutated_text(key, name, text, &[len.clone(), padding]);
            }
            ("split", [Value::Int(index)]) => {
                // Rhai counts 0 from the end, as it does a negative index.
                let (is_zero, index) = (self.ir.not(*index), self.clamped(*index, chars.len()));
                let index = self.ir.select(is_zero, chars.len(), index);
                let [head, tail] = self.around(&chars, Span { from: index, to: index })?;
                return Ok([
                    text.shared(),
                    Value::list([self.text_of(&head)?, self.text_of(&tail)?]),
                ]);
            }
            ("clear" | "pop", []) | ("truncate", [_]) | ("set" | "pad", [_, Value::Char(_)]) => {
                let [chars, result] = self.mutated_array(key, name, chars, args)?;
                return Ok([self.text_of(&chars)?, result]);
            }
            _ => return self.no_rule(name, &[&[text], args].concat()),
        };
        Ok([changed, Value::Unit])
    }

    /// Lowers `text += more`, in place if the string has one owner.
    pub(super) fn appended_text(&mut self, key: usize, text: &Value, more: &Value) -> Lowered {
        let more = self.concatenated(key, std::slice::from_ref(more))?;
        let (chars, more) = (self.chars(text), self.chars(&more));
        let chars = self.appended(&chars, &more)?;
        self.text_of(&chars)
    }

    /// Applies a function to strings or characters, and a word.
    pub(super) fn text_function(
        &mut self,
        function: TextFunction,
        texts: &[Value],
        word: Word,
    ) -> Lowered {
        use TextFunction::*;
        let number = if function == ParseFloat { Value::Float } else { Value::Int };
        let constant = |text: &Value| match text {
            Value::Fixed(Fixed::Text(text)) => Some(text.to_string()),
            _ => constant_char(text).map(String::from),
        };
        if let (Some(texts), Word::Const(word)) =
            (texts.iter().map(constant).collect::<Option<Vec<_>>>(), word)
        {
            return match function
                .apply([0, 1, 2].map(|index| texts.get(index).map_or("", String::as_str)), word)
            {
                Some(TextResult::Text(text)) => Ok(Value::text(text)),
                Some(TextResult::Texts(texts)) => {
                    Ok(Value::list(texts.into_iter().map(Value::text)))
                }
                Some(TextResult::Word(word)) => Ok(number(Word::Const(word))),
                None => self.fault(),
            };
        }
        let mut words = Vec::new();
        for text in texts {
            let chars = self.chars(text);
            let chars = self.in_memory(&chars, &Type::Char)?;
            words.extend([chars.address, chars.len]);
        }
        self.store_words(MACHINE, Word::count(field::MAILBOX), &words);
        let args = [Word::count(function as usize), word, Word::count(texts.len()), Word::ZERO];
        let succeeded = self.service(Service::Text, args);
        self.guard(succeeded)?;
        let first = self.ir.load(MACHINE, Word::count(field::MAILBOX), Interval::ANY, false);
        let len = self.ir.load(MACHINE, Word::count(field::MAILBOX + 1), Interval::NATURAL, false);
        let array = |item| Array { item: Rc::new(item), address: first, len, room: len };
        Ok(match function {
            IndexOf | Count | ParseInt | ParseFloat | Hash => number(first),
            Split | SplitAtSpaces => Value::Array(array(Type::Text(Interval::NATURAL))),
            _ => Value::Text(array(Type::Char)),
        })
    }
}

fn constant_char(value: &Value) -> Option<char> {
    if let Value::Char(Word::Const(c)) = value { Some(char_of(*c)) } else { None }
}
