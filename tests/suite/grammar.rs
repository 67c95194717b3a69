//! Random text from a grammar, for the tests that generate programs.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

/// A rule's letter, how many of its first forms end a derivation, and its forms. In a form, `$x` stands for any form of
/// the rule `x`, and `@` for a suffix that no enclosing form has. The forms of several rules with one letter all count.
pub(crate) type Rule = (char, usize, &'static [&'static str]);

pub(crate) fn expand(
    rules: &[Rule],
    form: &str,
    depth: usize,
    rng: &mut Xoshiro256PlusPlus,
) -> String {
    let (mut text, mut chars) = (String::new(), form.chars());
    while let Some(c) = chars.next() {
        match c {
            '@' => text += &depth.to_string(),
            '$' if !chars.as_str().starts_with('{') => {
                let name = chars.next().unwrap();
                let stops = depth == 0 || (depth < 4 && rng.random_ratio(1, 3));
                let named = rules.iter().filter(|rule| rule.0 == name);
                let forms: Vec<_> = named
                    .flat_map(|&(_, ends, forms)| &forms[..if stops { ends } else { forms.len() }])
                    .collect();
                text += &expand(rules, forms.choose(rng).unwrap(), depth.saturating_sub(1), rng);
            }
            _ => text.push(c),
        }
    }
    text
}

/// How many programs a test tries. `HEURPAD_PROGRAMS=5000` asks for more, and `HEURPAD_FIRST_SEED` for others.
pub(crate) fn seeds(usual: u64) -> std::ops::Range<u64> {
    let setting =
        |name, usual| std::env::var(name).map_or(usual, |text: String| text.parse().unwrap());
    let first = setting("HEURPAD_FIRST_SEED", 0);
    first..first + setting("HEURPAD_PROGRAMS", usual)
}
