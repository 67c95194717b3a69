//! Words and the parentheses around them.

use crate::formats::error::{InputError, Parsed, quote};
use crate::formats::text::is_space;

/// The most parentheses that may be open at once.
const MAX_NESTING: usize = 100;

#[derive(Clone)]
pub(super) struct Node<'t> {
    pub(super) line: usize,
    pub(super) form: Form<'t>,
}

#[derive(Clone)]
pub(super) enum Form<'t> {
    Word(&'t str),
    List(Vec<Node<'t>>),
}

impl<'t> Node<'t> {
    pub(super) fn word(&self) -> Option<&'t str> {
        if let Form::Word(word) = self.form { Some(word) } else { None }
    }

    /// The first word of a list, and its other items.
    pub(super) fn headed(&self) -> Option<(&'t str, &[Self])> {
        let Form::List(items) = &self.form else { return None };
        let (first, rest) = items.split_first()?;
        Some((first.word()?, rest))
    }

    pub(super) fn is_empty_list(&self) -> bool {
        matches!(&self.form, Form::List(items) if items.is_empty())
    }

    /// The items of a list. `wanted` says what should be here.
    pub(super) fn list(&self, wanted: &str) -> Parsed<&[Self]> {
        if let Form::List(items) = &self.form { Ok(items) } else { self.expected(wanted) }
    }

    /// A word that is no variable or keyword.
    pub(super) fn name(&self, wanted: &str) -> Parsed<&'t str> {
        let name = self.word().filter(|word| !word.starts_with(['?', ':']));
        name.map_or_else(|| self.expected(wanted), Ok)
    }

    pub(super) fn fail<T>(&self, cause: impl std::fmt::Display) -> Parsed<T> {
        Err(InputError::at(self.line, cause))
    }

    pub(super) fn expected<T>(&self, wanted: &str) -> Parsed<T> {
        self.fail(format!("expected {wanted}, but found {}", quote(&self.text())))
    }

    /// An error for a part of PDDL that is beyond classical planning.
    pub(super) fn unsupported<T>(&self, feature: &str) -> Parsed<T> {
        self.fail(format!(
            "{feature} are not supported: {}\nonly STRIPS and ADL are read, with action costs",
            quote(&self.text())
        ))
    }

    pub(super) fn text(&self) -> String {
        match &self.form {
            Form::Word(word) => (*word).to_owned(),
            Form::List(items) => {
                format!("({})", items.iter().map(Self::text).collect::<Vec<_>>().join(" "))
            }
        }
    }
}

/// The lists and words at the top of a text.
pub(super) fn parse(text: &str) -> Parsed<Vec<Node<'_>>> {
    // The lists that are open, each with its line and the items before it.
    let (mut open, mut items) = (Vec::<(usize, Vec<Node>)>::new(), Vec::new());
    for (text, line) in text.split(['\n', '\r']).zip(1..) {
        for token in tokens(text) {
            match token {
                "(" if open.len() == MAX_NESTING => {
                    let cause = format!("parentheses may be nested at most {MAX_NESTING} deep");
                    return Err(InputError::at(line, cause));
                }
                "(" => open.push((line, std::mem::take(&mut items))),
                ")" => {
                    let unmatched = || InputError::at(line, "this `)` closes nothing");
                    let (line, outer) = open.pop().ok_or_else(unmatched)?;
                    let list = std::mem::replace(&mut items, outer);
                    items.push(Node { line, form: Form::List(list) });
                }
                word if word.contains(|c| matches!(c, '\u{2010}'..='\u{2015}' | '\u{2212}')) => {
                    let cause =
                        format!("{} has a typographer's dash; write a plain `-`", quote(word));
                    return Err(InputError::at(line, cause));
                }
                word => {
                    check_depth(word, line, &open, items.is_empty())?;
                    items.push(Node { line, form: Form::Word(word) });
                }
            }
        }
    }
    match open.last() {
        Some((line, _)) => Err(InputError::at(*line, "a `(` on this line is never closed")),
        None => Ok(items),
    }
}

/// A keyword has one place, so it shows a missing or spare `)` near where that is.
fn check_depth(word: &str, line: usize, open: &[(usize, Vec<Node>)], is_first: bool) -> Parsed<()> {
    let is_placed = matches!(word, ":parameters" | ":precondition" | ":effect")
        || (is_first && matches!(word, ":action" | ":predicates" | ":objects" | ":init" | ":goal"));
    match open.len() {
        2 => Ok(()),
        _ if !is_placed => Ok(()),
        0 | 1 => Err(InputError::at(
            line,
            format!("there is a `)` too many before `{word}`, or a `(` too few"),
        )),
        depth => {
            let (first_line, _) = open[depth - 1 - usize::from(is_first)];
            let cause = format!("a `(` on this line is still open at `{word}`, on line {line}");
            Err(InputError::at(first_line, cause).advising("a `)` is missing between them"))
        }
    }
}

/// The parentheses and words of a line, up to its comment. A `?` begins a new word.
fn tokens(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line.split(';').next().unwrap_or_default();
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(is_space);
        let first = rest.chars().next()?;
        let ends_word = |c: char| is_space(c) || matches!(c, '(' | ')' | '?');
        let after_first = &rest[first.len_utf8()..];
        let more = match first {
            '(' | ')' => 0,
            _ => after_first.find(ends_word).unwrap_or(after_first.len()),
        };
        let token;
        (token, rest) = rest.split_at(first.len_utf8() + more);
        Some(token)
    })
}

/// A line of advice that names the nearest of some names, or nothing.
pub(super) fn did_you_mean<'n>(name: &str, known: impl Iterator<Item = &'n str>) -> String {
    let near = known.filter(|other| other.len().abs_diff(name.len()) <= 2 && other.len() < 100);
    let nearest = near.map(|other| (strsim::osa_distance(name, other), other)).min();
    match nearest {
        Some((edits, other)) if edits <= 2 && 2 * edits < name.len() => {
            format!("\ndid you mean `{other}`?")
        }
        _ => String::new(),
    }
}
