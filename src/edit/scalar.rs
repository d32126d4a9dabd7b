//! Writes text as a YAML scalar, with the quotes and escapes that it needs.

/// Puts `text` in single quotes, or in double quotes if that needs fewer escapes. Prettier makes the same choice.
pub(super) fn quoted(text: &str) -> String {
    let count = |mark| memchr::memchr_iter(mark, text.as_bytes()).count();
    let apostrophes = count(b'\'');
    if (apostrophes > 0 && apostrophes > count(b'"') && count(b'\\') == 0) || text.contains(needs_escape) {
        double_quoted(text)
    } else if apostrophes > 0 {
        ["'", &text.replace('\'', "''"), "'"].concat()
    } else {
        ["'", text, "'"].concat()
    }
}

fn needs_escape(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

pub(super) fn double_quoted(text: &str) -> String {
    let mut scalar = String::with_capacity(text.len() + 2) + "\"";
    for character in text.chars() {
        match character {
            '"' | '\\' => scalar.extend(['\\', character]),
            _ if needs_escape(character) => scalar.push_str(&format!("\\u{:04x}", character as u32)),
            _ => scalar.push(character),
        }
    }
    scalar + "\""
}

/// Writes `text` without quotes if YAML would read it back unchanged, and with quotes otherwise. `in_flow` says that
/// the value is inside `{ … }`, where commas and brackets need quotes too.
pub(super) fn plain(text: &str, in_flow: bool) -> String {
    let is_syntax = text.ends_with([':', ' '])
        || (text.contains(' ') && [": ", " #"].iter().any(|sign| text.contains(sign)))
        || (in_flow && text.contains([',', '[', ']', '{', '}']));
    if is_syntax || text.contains(needs_escape) || !text.starts_with(char::is_alphabetic) {
        quoted(text)
    } else {
        text.to_owned()
    }
}
