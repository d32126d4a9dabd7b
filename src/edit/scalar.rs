//! Text as a YAML scalar, in the house style.

/// In single quotes, or in double ones where that spares an escape, as Prettier writes it.
pub(super) fn quoted(text: &str) -> String {
    let prefers_double =
        text.contains('\'') && text.matches('\'').count() > text.matches('"').count() && !text.contains('\\');
    if prefers_double || has_unprintable(text) {
        double_quoted(text)
    } else {
        ["'", &text.replace('\'', "''"), "'"].concat()
    }
}

fn has_unprintable(text: &str) -> bool {
    // Without an early end, this looks at many bytes at once.
    let is_plain = text.bytes().fold(true, |is_plain, byte| is_plain & (b' '..=b'~').contains(&byte));
    !is_plain && text.contains(needs_escape)
}

fn needs_escape(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

pub(super) fn double_quoted(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if needs_escape(character) => format!("\\u{:04x}", character as u32),
        _ => character.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// Without quotes where YAML reads it back the same. In a flow mapping, fewer characters are safe.
pub(super) fn plain(text: &str, in_flow: bool) -> String {
    let is_syntax = text.ends_with([':', ' '])
        || (text.contains(' ') && [": ", " #"].iter().any(|sign| text.contains(sign)))
        || (in_flow && text.contains([',', '[', ']', '{', '}']));
    if is_syntax || has_unprintable(text) || !text.starts_with(char::is_alphabetic) {
        quoted(text)
    } else {
        text.to_owned()
    }
}
