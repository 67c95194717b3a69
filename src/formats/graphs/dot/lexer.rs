//! The words and marks of DOT.

use crate::formats::error::{InputError, Parsed, bail};
use crate::formats::text::is_space;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// A name, a number or a keyword.
    Word(&'a str),
    /// What stood in quotes or angle brackets, and so is never a keyword.
    Text(String),
    Mark(&'static str),
    End,
}

const MARKS: [&str; 11] = ["--", "->", "{", "}", "[", "]", "=", ";", ",", ":", "+"];

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    rest: &'a str,
    pub(super) line: usize,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    pub(super) fn next(&mut self) -> Parsed<Token<'a>> {
        self.skip_comments()?;
        let Some(first) = self.rest.chars().next() else { return Ok(Token::End) };
        if let Some(mark) = MARKS.into_iter().find(|mark| self.rest.starts_with(mark)) {
            self.advance(mark.len());
            return Ok(Token::Mark(mark));
        }
        let is_letter =
            |c: char| !is_space(c) && (!c.is_ascii() || c.is_alphanumeric() || "_.".contains(c));
        match first {
            '"' => self.quoted(),
            '<' => self.html(),
            _ if first == '-' || is_letter(first) => {
                let mut ends = self.rest.char_indices().skip(1).filter(|&(at, c)| {
                    // Programs write `1e-05` without the quotes that DOT asks for.
                    let is_exponent = || {
                        "+-".contains(c) && format!("{}1", &self.rest[..=at]).parse::<f64>().is_ok()
                    };
                    !is_letter(c) && !is_exponent()
                });
                let end = ends.next().map_or(self.rest.len(), |(at, _)| at);
                Ok(Token::Word(self.advance(end)))
            }
            _ => bail!(self.line, "{first:?} must be inside quotes"),
        }
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let (passed, rest) = self.rest.split_at(bytes);
        self.line += passed.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        passed
    }

    fn unclosed(&self, what: &str) -> InputError {
        InputError::at(self.line, format!("{what} begins here and is never closed"))
    }

    fn skip_comments(&mut self) -> Parsed<()> {
        loop {
            self.advance(self.rest.len() - self.rest.trim_start_matches(is_space).len());
            let length = if self.rest.starts_with('#') || self.rest.starts_with("//") {
                self.rest.find('\n').unwrap_or(self.rest.len())
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                comment.find("*/").ok_or_else(|| self.unclosed("a comment"))? + 4
            } else {
                return Ok(());
            };
            self.advance(length);
        }
    }

    fn quoted(&mut self) -> Parsed<Token<'a>> {
        let mut text = String::new();
        let mut chars = self.rest.char_indices().skip(1);
        while let Some((at, c)) = chars.next() {
            match c {
                '"' => {
                    self.advance(at + 1);
                    return Ok(Token::Text(text));
                }
                '\\' => match chars.next().map(|(_, escaped)| escaped) {
                    Some('\n') | None => {}
                    Some('"') => text.push('"'),
                    Some(c) => text.extend(['\\', c]),
                },
                _ => text.push(c),
            }
        }
        Err(self.unclosed("a quote"))
    }

    fn html(&mut self) -> Parsed<Token<'a>> {
        let mut depth = 0_usize;
        let end = self.rest.find(|c| {
            depth = depth + usize::from(c == '<') - usize::from(c == '>');
            depth == 0
        });
        let end = end.ok_or_else(|| self.unclosed("an angle bracket"))?;
        Ok(Token::Text(self.advance(end + 1)[1..end].into()))
    }
}
