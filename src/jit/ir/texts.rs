//! The functions of strings that compiled code performs by calling Rust. Lowering calls the same
//! functions at once if their arguments are constants.

use rhai::FloatWrapper;

use crate::jit::case_hash;

/// A longer result would not fit in the largest arena, so it is left to the evaluator.
const MAX_BYTES: usize = 1 << 24;

/// A function of up to three strings and one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextFunction {
    Upper,
    Lower,
    Trim,
    /// The first string, with the third in place of the second wherever that occurs.
    Replace,
    /// A string as it is written inside an array.
    Quote,
    /// The word, which is a float, as it prints by itself.
    ShowFloat,
    /// The same as it prints inside an array.
    QuoteFloat,
    Split,
    SplitAtSpaces,
    /// Where the second string first occurs in the first, or -1.
    IndexOf,
    /// How often the second string occurs in the first, without overlapping.
    Count,
    ParseInt,
    ParseFloat,
    /// The hash by which `switch` knows a string.
    Hash,
}

pub(crate) enum TextResult<'a> {
    Text(String),
    Texts(Vec<&'a str>),
    Word(i64),
}

impl TextFunction {
    /// Every function, in the order of their declaration, so that code can name one by number.
    pub(crate) const ALL: [Self; 14] = [
        Self::Upper,
        Self::Lower,
        Self::Trim,
        Self::Replace,
        Self::Quote,
        Self::ShowFloat,
        Self::QuoteFloat,
        Self::Split,
        Self::SplitAtSpaces,
        Self::IndexOf,
        Self::Count,
        Self::ParseInt,
        Self::ParseFloat,
        Self::Hash,
    ];

    /// Gives `None` where the evaluator must take over.
    pub(crate) fn apply(self, [text, old, new]: [&str; 3], word: i64) -> Option<TextResult<'_>> {
        use TextResult::{Text, Texts, Word};
        let float = FloatWrapper::new(f64::from_bits(word as u64));
        Some(match self {
            Self::Upper => Text(text.to_uppercase()),
            Self::Lower => Text(text.to_lowercase()),
            Self::Trim => Text(text.trim().into()),
            Self::Replace if text.is_empty() => Text(String::new()),
            Self::Replace if text.matches(old).count() * new.len() > MAX_BYTES => return None,
            Self::Replace => Text(text.replace(old, new)),
            Self::Quote => Text(format!("{text:?}")),
            Self::ShowFloat => Text(float.to_string()),
            Self::QuoteFloat => Text(format!("{float:?}")),
            Self::Split if text.is_empty() => Texts(vec![""]),
            Self::Split => Texts(text.split(old).collect()),
            Self::SplitAtSpaces => Texts(text.split_whitespace().collect()),
            Self::IndexOf if text.is_empty() => Word(-1),
            Self::IndexOf => {
                Word(text.find(old).map_or(-1, |at| text[..at].chars().count() as i64))
            }
            Self::Count => Word(text.matches(old).count() as i64),
            Self::ParseInt => Word(text.trim().parse().ok()?),
            Self::ParseFloat => Word(text.trim().parse::<f64>().ok()?.to_bits() as i64),
            Self::Hash => Word(case_hash(&text.into()) as i64),
        })
    }
}
