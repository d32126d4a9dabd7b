//! Text as it is written: its words are what stands between white space.
//!
//! Every byte of a spec passes through here. So its loops avoid early ends, which lets them look at many bytes at once.

use std::borrow::Cow;

/// Each byte but the last, with the next.
fn pairs(text: &str) -> impl Iterator<Item = (u8, u8)> {
    let bytes = text.as_bytes();
    bytes.iter().copied().zip(bytes.get(1..).unwrap_or_default().iter().copied())
}

fn is_gap(byte: u8) -> bool {
    byte <= b' '
}

/// The words that have such a byte.
pub(crate) fn words_with(text: &str, is_telling: impl Fn(u8) -> bool) -> impl Iterator<Item = &str> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let within = end + bytes[end..].iter().position(|&byte| is_telling(byte) & !is_gap(byte))?;
        let start = bytes[..within].iter().rposition(|&byte| is_gap(byte)).map_or(0, |gap| gap + 1);
        end = within + bytes[within..].iter().take_while(|&&byte| !is_gap(byte)).count();
        Some(&text[start..end])
    })
}

pub(crate) fn is_printable_ascii(text: &str) -> bool {
    text.bytes().fold(true, |is_plain, byte| is_plain & (b' '..=b'~').contains(&byte))
}

/// Whether there is one plain space between the words, and none around them.
pub(crate) fn is_on_one_line(text: &str) -> bool {
    let is_ragged =
        pairs(text).fold(false, |found, (one, next)| found | (one < b' ') | ((one == b' ') & (next == b' ')));
    !is_ragged && text.trim_ascii().len() == text.len()
}

/// The text, made so.
pub(crate) fn on_one_line<'a>(text: impl Into<Cow<'a, str>>) -> Cow<'a, str> {
    let text = text.into();
    if is_on_one_line(&text) {
        return text;
    }
    let mut line = text.trim_ascii().as_bytes().to_vec();
    line.iter_mut().for_each(|byte| *byte = if byte.is_ascii_whitespace() { b' ' } else { *byte });
    line.dedup_by(|next, last| (*next == b' ') & (*last == b' '));
    String::from_utf8(line).expect("only ASCII has changed").into()
}

/// The same for any white space, as a quote may have it.
pub(crate) fn with_single_spaces(text: &str) -> String {
    let is_plain = text.is_ascii() && memchr::memchr(0xb, text.as_bytes()).is_none();
    if is_plain { on_one_line(text) } else { on_one_line(text.replace(char::is_whitespace, " ")) }.into_owned()
}
