//! Masks the credentials in text that comes from a test run. When in doubt, it masks.
//!
//! `values` finds what follows a sensitive key, and `shapes` finds secrets that need no key. Both know plain syntax only:
//! `escapes` undoes one layer of escaping at a time, and each layer is searched again.

mod escapes;
mod keys;
mod shapes;
#[cfg(test)]
mod tests;
mod values;
mod words;

use std::{borrow::Cow, ops::Range, path::MAIN_SEPARATOR};

const MASK: &str = "[masked]";
/// How many layers of escaping are undone, as for JSON in JSON in a URL.
const MOST_LAYERS: usize = 6;

/// Returns the text with `[masked]` in place of each secret.
pub(super) fn mask(text: &str) -> Cow<'_, str> {
    replace(text, secrets_in(text))
}

/// Prepares a message or a test's name for an output: masks its secrets, and makes its local paths relative.
pub(super) fn for_output(text: &str) -> String {
    mask(&without_working_directory(text)).into_owned()
}

/// Masks a test's name, but keeps whatever could be a check id or could match a `tests` pattern.
///
/// A redacted copy is made without knowing the declared ids, and its tests must still join the same checks.
pub(super) fn mask_keeping_ids(name: &str) -> Cow<'_, str> {
    let mut spans = Vec::new();
    for secret in secrets_in(name) {
        let is_phrase = name[secret.clone()].contains(' ') && !name[..secret.start].ends_with(['"', '\'']);
        let parts = words::runs(name, secret, |byte| {
            byte.is_ascii_alphanumeric() || b"_-.".contains(&byte) || !byte.is_ascii()
        });
        for part in parts.filter(|part| &name[part.clone()] != "masked") {
            let word = &name[part.clone()];
            if words::is_compound(word) && !words::is_long_and_random(word) {
                let pieces = words::runs(name, part, |byte| byte.is_ascii_alphanumeric());
                spans.extend(pieces.filter(|piece| words::is_jumbled(&name[piece.clone()])));
            } else if !(is_phrase && words::is_plain(word)) {
                spans.push(part);
            }
        }
    }
    replace(name, spans)
}

/// Removes a terminal's colour codes, which could otherwise separate a key from its value.
pub(super) fn without_colours(text: &str) -> Cow<'_, str> {
    let has_codes = text.bytes().any(|byte| byte.is_ascii_control());
    if has_codes { anstream::adapter::strip_str(text).to_string().into() } else { text.into() }
}

/// Makes the paths into the working directory relative, because their start can name a user or a machine.
fn without_working_directory(text: &str) -> Cow<'_, str> {
    if !text.contains(MAIN_SEPARATOR) {
        return text.into();
    }
    let folder = std::env::current_dir().ok().filter(|folder| folder.parent().is_some());
    let Some(prefix) = folder.map(|folder| format!("{}{MAIN_SEPARATOR}", folder.display())) else { return text.into() };
    let (mut relative, mut copied) = (String::new(), 0);
    // In a URL or in a longer path, the same letters name another folder.
    let continues_path = |before: &str| {
        !before.ends_with("file://") && before.ends_with(|last: char| last.is_alphanumeric() || "./-_".contains(last))
    };
    for (at, _) in text.match_indices(&prefix).filter(|(at, _)| !continues_path(&text[..*at])) {
        relative.push_str(text[copied..at].trim_end_matches("file://"));
        copied = at + prefix.len();
    }
    if copied == 0 { text.into() } else { (relative + &text[copied..]).into() }
}

/// The places of all secrets, in order. No two overlap or touch.
fn secrets_in(text: &str) -> Vec<Range<usize>> {
    let mut spans = secrets_in_layers(text, MOST_LAYERS);
    spans.retain(|span| !span.is_empty());
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|later, earlier| {
        let touches = later.start <= earlier.end;
        if touches {
            earlier.end = earlier.end.max(later.end);
        }
        touches
    });
    spans
}

fn secrets_in_layers(text: &str, layers: usize) -> Vec<Range<usize>> {
    let mut spans = values::find(text);
    spans.extend(shapes::find(text));
    if layers > 0
        && let Some(decoded) = escapes::decode_one_layer(text)
    {
        spans.extend(secrets_in_layers(&decoded.text, layers - 1).into_iter().map(|span| decoded.source_of(span)));
    }
    spans
}

fn replace(text: &str, spans: Vec<Range<usize>>) -> Cow<'_, str> {
    if spans.is_empty() {
        return text.into();
    }
    let (mut masked, mut copied) = (String::new(), 0);
    for span in spans {
        masked.extend([&text[copied..span.start], MASK]);
        copied = span.end;
    }
    (masked + &text[copied..]).into()
}
