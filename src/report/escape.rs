//! Escapes a user's text, so that it is never read as markup or obeyed by a terminal.

/// For a terminal. Each control character but the newline and the tab is spelled out, as `\u{1b}`.
pub(crate) fn visible(text: String) -> String {
    let is_command = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    if !text.contains(is_command) {
        return text;
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_command(c) { safe.extend(c.escape_debug()) } else { safe.push(c) }
    }
    safe
}

/// For the content or a quoted attribute of HTML, SVG or Word. Characters that XML cannot hold
/// become the replacement character.
pub(super) fn xml(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            '\'' => safe.push_str("&#39;"),
            '\t' | '\n' | '\r' => safe.push(c),
            ..' ' | '\u{fffe}' | '\u{ffff}' => safe.push(char::REPLACEMENT_CHARACTER),
            _ => safe.push(c),
        }
    }
    safe
}

/// Escapes text that is to stand inside one line of Markdown, but not at its start.
pub(super) fn markdown(text: &str) -> String {
    let chars: Vec<char> = text.chars().collect();
    let is_word =
        |at: Option<usize>| at.and_then(|at| chars.get(at)).is_some_and(|c| c.is_alphanumeric());
    let mut safe = String::with_capacity(text.len());
    for (at, &c) in chars.iter().enumerate() {
        let is_inside_word = is_word(at.checked_sub(1)) && is_word(Some(at + 1));
        let is_markup = "\\`*[]<>|&~$".contains(c) || (c == '_' && !is_inside_word);
        safe.extend(is_markup.then_some('\\'));
        safe.push(if c.is_control() { ' ' } else { c });
    }
    safe
}
