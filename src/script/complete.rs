//! What could be typed next.

use super::language::{KEYWORDS, Token, TokenKind, tokens};
use super::runtime::Session;

/// The names that the prompt knows at one moment.
pub(crate) struct Vocabulary<'a> {
    pub(super) session: &'a Session,
    pub(super) engine: &'a rhai::Engine,
    /// Each with its type, and its keys if it is a map.
    pub(super) variables: Vec<(String, &'static str, Vec<String>)>,
    /// The user's, each with its parameters.
    pub(super) functions: Vec<(String, Vec<String>)>,
}

pub(crate) enum Completion {
    /// The cursor is in a string that begins here.
    Path {
        start: usize,
    },
    Words {
        start: usize,
        words: Vec<String>,
    },
}

/// The innermost call that is still open.
struct OpenCall<'a> {
    name: &'a str,
    /// Whether the cursor is where a key of its options would go.
    at_key: bool,
}

impl Vocabulary<'_> {
    /// `code` ends at the cursor.
    pub(crate) fn complete(&self, code: &str) -> Completion {
        let mut all: Vec<Token> = tokens(code).collect();
        let last = all
            .pop_if(|last| last.open || matches!(last.kind, TokenKind::Name | TokenKind::Keyword));
        let (start, typed) = last.map_or((code.len(), ""), |word| (word.start, word.text));
        if last.is_some_and(|token| token.open) {
            return Completion::Path { start: start + 1 };
        }
        all.retain(Token::is_code);
        let mut words: Vec<String> = match (&all[..], open_call(&all)) {
            ([before @ .., dot], _)
                if dot.text == "." && before.last().is_some_and(|t| t.text != ".") =>
            {
                self.members(before)
            }
            (_, Some(call)) if call.at_key => {
                let keys = self
                    .session
                    .catalog
                    .overloads(call.name)
                    .flat_map(|function| &function.options);
                keys.map(|key| format!("{key}: ")).collect()
            }
            _ => self.names(&all, typed),
        };
        words.retain(|word| word.starts_with(typed));
        words.sort();
        words.dedup();
        Completion::Words { start, words }
    }

    /// The signature of the call that is being typed.
    pub(crate) fn signature(&self, code: &str) -> Option<String> {
        let all: Vec<Token> = tokens(code).filter(Token::is_code).collect();
        let name = open_call(&all)?.name;
        match self.functions.iter().find(|function| function.0 == name) {
            Some((_, parameters)) => Some(format!("{name}({})", parameters.join(", "))),
            None => self.session.catalog.overloads(name).next().map(ToString::to_string),
        }
    }

    /// Ours and the user's; Rhai's many only when none of those fits.
    fn names(&self, earlier: &[Token], typed: &str) -> Vec<String> {
        let variables = self.variables.iter().map(|variable| variable.0.as_str());
        let in_entry =
            earlier.iter().filter(|token| token.kind == TokenKind::Name).map(|token| token.text);
        let fixed = self
            .session
            .catalog
            .names()
            .chain(KEYWORDS)
            .chain(super::language::CONSTANTS.map(|c| c.0));
        let mut names: Vec<String> = fixed.chain(["print"]).map(str::to_owned).collect();
        names.extend(
            variables
                .chain(in_entry)
                .chain(self.functions.iter().map(|f| f.0.as_str()))
                .map(str::to_owned),
        );
        if !names.iter().any(|name| name.starts_with(typed)) {
            names.extend(self.session.native_names(self.engine).iter().cloned());
        }
        names
    }

    /// The properties and methods of what stands before a dot; of every type, if it is not known.
    fn members(&self, receiver: &[Token]) -> Vec<String> {
        let catalog = &self.session.catalog;
        let variable = match receiver {
            [.., dot, _] if dot.text == "." => None,
            _ => {
                self.variables.iter().find(|v| receiver.last().is_some_and(|name| name.text == v.0))
            }
        };
        let returned =
            || catalog.overloads(called_name(receiver)?).next().map(|function| function.returns);
        let kind =
            variable.map(|variable| variable.1).or_else(returned).filter(|&kind| kind != "any");
        let mut members: Vec<String> =
            variable.map(|variable| variable.2.clone()).unwrap_or_default();
        if let Some(kind) = kind.filter(|kind| catalog.types.named(kind).is_none()) {
            members.extend(
                super::help::standard_methods(kind, self.engine).into_iter().map(|name| name + "("),
            );
        }
        for info in catalog.types.0.iter().filter(|info| kind.is_none_or(|kind| kind == info.name))
        {
            members.extend(info.properties.iter().map(|property| property.0.to_owned()));
            let methods = catalog
                .functions
                .iter()
                .filter(|f| f.parameters.first().is_some_and(|p| p.kind == info.name));
            members.extend(methods.map(|function| format!("{}(", function.name)));
        }
        members
    }
}

/// The function whose call these tokens end with.
fn called_name<'a>(code: &[Token<'a>]) -> Option<&'a str> {
    let (last, before) = code.split_last()?;
    (last.text == ")").then(|| open_call(before))?.map(|call| call.name)
}

fn open_call<'a>(code: &[Token<'a>]) -> Option<OpenCall<'a>> {
    let mut open: Vec<usize> = Vec::new();
    for (i, token) in code.iter().enumerate() {
        match token.text {
            "(" | "[" | "{" => open.push(i),
            ")" | "]" | "}" => drop(open.pop()),
            _ => {}
        }
    }
    let before = |i: usize| i.checked_sub(1).map(|i| code[i]);
    let in_map = open
        .last()
        .is_some_and(|&i| code[i].text == "{" && before(i).is_some_and(|t| t.text == "#"));
    let is_block = |&i: &usize| code[i].text == "{" && before(i).is_none_or(|t| t.text != "#");
    let mut innermost = open.iter().rev().take_while(|i| !is_block(i));
    let name = innermost
        .find_map(|&i| before(i).filter(|t| code[i].text == "(" && t.kind == TokenKind::Name))?;
    Some(OpenCall { name: name.text, at_key: in_map && ["{", ","].contains(&code.last()?.text) })
}
