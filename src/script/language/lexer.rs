//! A tolerant lexer for code that may be unfinished. Every byte belongs to some token.

pub(crate) const KEYWORDS: [&str; 26] = [
    "as", "break", "catch", "const", "continue", "do", "else", "export", "false", "fn", "for",
    "global", "if", "import", "in", "let", "loop", "private", "return", "switch", "this", "throw",
    "true", "try", "until", "while",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Space,
    Comment,
    /// A string or a character.
    Text,
    Number,
    Keyword,
    Name,
    /// Any one other character.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub(crate) kind: TokenKind,
    pub(crate) text: &'a str,
    pub(crate) start: usize,
    /// Whether this is a string or a comment that is never closed.
    pub(crate) open: bool,
}

impl Token<'_> {
    pub(crate) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub(crate) fn is_code(&self) -> bool {
        !matches!(self.kind, TokenKind::Space | TokenKind::Comment)
    }
}

pub(crate) fn tokens(code: &str) -> impl Iterator<Item = Token<'_>> + Clone {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = &code[start..];
        let (kind, len) = scan(rest, rest.chars().next()?);
        let token =
            Token { kind, text: &rest[..len.unwrap_or(rest.len())], start, open: len.is_none() };
        start = token.end();
        Some(token)
    })
}

/// The kind and length of the first token; no length if it never ends.
fn scan(rest: &str, first: char) -> (TokenKind, Option<usize>) {
    let run = |keep: fn(char) -> bool| rest.find(|c| !keep(c)).unwrap_or(rest.len());
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    match first {
        _ if crate::formats::text::is_space(first) => {
            (TokenKind::Space, Some(run(crate::formats::text::is_space)))
        }
        '/' if rest.starts_with("//") => (TokenKind::Comment, Some(run(|c| c != '\n'))),
        '/' if rest.starts_with("/*") => (TokenKind::Comment, block_comment(rest)),
        '"' | '\'' => (TokenKind::Text, quoted(rest, first)),
        '`' => (TokenKind::Text, template(rest)),
        '#' if rest[run(|c| c == '#')..].starts_with('"') => {
            let marks = run(|c| c == '#');
            let end = format!("\"{}", &rest[..marks]);
            (TokenKind::Text, rest[marks + 1..].find(&end).map(|at| at + 2 * end.len()))
        }
        '0'..='9' => {
            let whole = run(is_word);
            let after = rest[whole..]
                .strip_prefix('.')
                .filter(|s| s.starts_with(|c: char| c.is_ascii_digit()));
            let fraction = after.map_or(0, |s| 1 + s.find(|c| !is_word(c)).unwrap_or(s.len()));
            (TokenKind::Number, Some(whole + fraction))
        }
        _ if is_word(first) => {
            let is_keyword = KEYWORDS.contains(&&rest[..run(is_word)]);
            (if is_keyword { TokenKind::Keyword } else { TokenKind::Name }, Some(run(is_word)))
        }
        _ => (TokenKind::Mark, Some(first.len_utf8())),
    }
}

/// Rhai's block comments nest.
fn block_comment(rest: &str) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        match rest.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

/// The length of a quoted string or character. The end of the line also ends it, so that one
/// missing quote does not turn the rest of the code into a string.
fn quoted(rest: &str, quote: char) -> Option<usize> {
    let mut chars = rest.char_indices().skip(1);
    loop {
        match chars.next()? {
            (_, '\\') => drop(chars.next()),
            (at, '\n') => return Some(at),
            (at, c) if c == quote => return Some(at + 1),
            _ => {}
        }
    }
}

/// A backtick string, with any `${...}` and the strings inside those.
fn template(rest: &str) -> Option<usize> {
    let mut open = vec![b'`'];
    let mut at = 1;
    while let Some(&inside) = open.last() {
        match (inside, *rest.as_bytes().get(at)?) {
            (b'`', b'`') | (b'{', b'}') => drop(open.pop()),
            (b'`', b'{') if rest[..at].ends_with('$') && !rest[..at].ends_with("\\$") => {
                open.push(b'{')
            }
            (b'{', byte @ (b'{' | b'`')) => open.push(byte),
            (b'{', quote @ (b'"' | b'\'')) => at += quoted(&rest[at..], quote.into())? - 1,
            _ => {}
        }
        at += 1;
    }
    Some(at)
}
