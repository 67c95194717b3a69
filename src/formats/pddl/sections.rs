//! The parts of a domain or a problem, such as `(:predicates ...)`.

use super::tree::{Node, did_you_mean};
use crate::formats::error::{InputError, Parsed};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Domain,
    Problem,
}

impl Kind {
    fn word(self) -> &'static str {
        if self == Self::Domain { "domain" } else { "problem" }
    }

    fn keywords(self) -> &'static [&'static str] {
        match self {
            Self::Domain => {
                &[":requirements", ":types", ":constants", ":predicates", ":functions", ":action"]
            }
            Self::Problem => {
                &[":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length"]
            }
        }
    }
}

pub(super) struct Sections<'n, 't> {
    pub(super) name: &'t str,
    sections: &'n [Node<'t>],
}

impl<'n, 't> Sections<'n, 't> {
    /// The one definition of this kind in a file, which may hold one of the other kind too.
    pub(super) fn find(file: &'n [Node<'t>], kind: Kind) -> Parsed<Self> {
        let form = format!("`(define ({} NAME) ...)`", kind.word());
        let (mut found, mut other) = (None, None);
        for node in file {
            let (title, sections) = match node.headed() {
                Some(("define", [title, sections @ ..])) => (title, sections),
                // The first competition's files begin with this line of Lisp.
                Some(("in-package", _)) => continue,
                Some((keyword, _)) if keyword.starts_with(':') => {
                    return node.fail(format!("there is a `)` too many before `{keyword}`"));
                }
                _ => return node.expected(&form),
            };
            match title.headed() {
                Some((word, [name])) if word == kind.word() => {
                    if found.replace(Self { name: name.name("a name")?, sections }).is_some() {
                        return node.fail(format!("a file may define only one {word}"));
                    }
                }
                Some((word @ ("domain" | "problem"), [_])) => other = Some((node, word)),
                _ => return title.expected(&format!("`({} NAME)`", kind.word())),
            }
        }
        match (found, other) {
            (Some(found), _) => found.check(kind).map(|()| found),
            (None, Some((node, word))) => node.fail(format!(
                "this is a {word}, not a {}\nthe domain's path comes first, and then the problem's",
                kind.word()
            )),
            (None, None) => Err(InputError::new(format!("expected {form}, but the file is empty"))),
        }
    }

    fn check(&self, kind: Kind) -> Parsed<()> {
        let mut seen = Vec::new();
        for section in self.sections {
            match section.headed().map(|(keyword, _)| keyword) {
                Some(":action") if kind == Kind::Domain => {}
                Some(keyword) if seen.contains(&keyword) => {
                    return section.fail(format!("this is a second `{keyword}`; join the two"));
                }
                Some(keyword) if kind.keywords().contains(&keyword) => seen.push(keyword),
                Some(":derived" | ":axiom") => return section.unsupported("derived predicates"),
                Some(":durative-action") => return section.unsupported("durative actions"),
                Some(":process" | ":event") => return section.unsupported("processes and events"),
                Some(":constraints") => return section.unsupported("trajectory constraints"),
                Some(":task" | ":method" | ":htn") => {
                    return section.unsupported("hierarchical tasks");
                }
                Some(keyword) if keyword.starts_with(':') => {
                    let (word, known) = (kind.word(), kind.keywords());
                    return section.fail(format!(
                        "a {word} has no `{keyword}`{}\nits parts are {}",
                        did_you_mean(keyword, known.iter().copied()),
                        known.join(", ")
                    ));
                }
                _ => {
                    let wanted = format!("a part such as `({} ...)`", kind.keywords()[3]);
                    let advice = "there may be a `)` too many before it";
                    return section.expected(&wanted).map_err(|error| error.advising(advice));
                }
            }
        }
        Ok(())
    }

    /// Its words, without comments or layout. Journals keep a digest of this, so it may not change.
    pub(super) fn text(&self) -> String {
        [self.name.to_owned()].into_iter().chain(self.sections.iter().map(Node::text)).collect()
    }

    pub(super) fn all(&self, keyword: &str) -> impl Iterator<Item = &'n Node<'t>> {
        self.sections.iter().filter(move |it| it.headed().is_some_and(|(head, _)| head == keyword))
    }

    /// What follows the keyword of a section; nothing if there is no such section.
    pub(super) fn items(&self, keyword: &str) -> &'n [Node<'t>] {
        self.all(keyword).next().and_then(Node::headed).map_or(&[], |(_, items)| items)
    }
}
