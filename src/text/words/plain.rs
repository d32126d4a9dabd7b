//! The quick way through most text, whose words are just its runs of ASCII letters and digits.
//!
//! In "Send (at most) one `tools/list` in 1.5 s" that holds up to the "1.5". A table tells so for each byte, which spares
//! the processor a wrong guess at the end of every word.

use std::ops::Range;

const LETTER: u8 = 1;
const CAPITAL: u8 = 2;
const DIGIT: u8 = 4;
/// Punctuation wherever it stands.
const GAP: u8 = 8;
/// Punctuation that may be a part of a number.
const SIGN: u8 = 16;
const ANY: u8 = u8::MAX;

#[derive(Clone, Copy)]
struct Byte {
    class: u8,
    /// The classes after which it may mean more than it usually does.
    is_special_after: u8,
    normal: u8,
}

const fn describe(byte: u8) -> Byte {
    let (class, is_special_after) = match byte {
        b'a'..=b'z' => (LETTER, 0),
        // Two in a row may start a keyword.
        b'A'..=b'Z' => (CAPITAL, CAPITAL),
        b'0'..=b'9' => (DIGIT, SIGN),
        b'.' | b',' | b':' => (SIGN, 0),
        b'-' | b'/' => (SIGN, !(LETTER | CAPITAL)),
        b' ' | b'\n' | b'"' | b'(' | b')' | b']' | b'}' | b';' | b'?' | b'_' | b'`' | b'#' | b'@' => (GAP, 0),
        _ => (GAP, ANY),
    };
    Byte {
        class,
        is_special_after,
        normal: if byte.is_ascii_alphanumeric() { byte.to_ascii_lowercase() } else { b' ' },
    }
}

static BYTES: [Byte; 256] = {
    let (mut all, mut byte) = ([describe(0); 256], 0);
    while byte < all.len() {
        all[byte] = describe(byte as u8);
        byte += 1;
    }
    all
};

/// Appends the normal form of a plain start of `text`, up to a space or the end. It returns that start's length.
pub(super) fn append(text: &[u8], normal: &mut String) -> usize {
    let (mut buffer, mut filled) = ([b' '; 256], 0_u8);
    let (mut last, mut read, mut kept) = (GAP, 0, (0, 0));
    for &byte in &text[..text.len().min(buffer.len() - 2)] {
        let own = BYTES[usize::from(byte)];
        if own.is_special_after & last != 0 {
            break;
        }
        buffer[usize::from(filled)] = own.normal;
        filled += u8::from((own.class | last) & (LETTER | CAPITAL | DIGIT) != 0);
        (last, read) = (own.class, read + 1);
        kept = std::hint::select_unpredictable(byte == b' ', (read, filled), kept);
    }
    if read == text.len() {
        kept = (read, filled + u8::from(last & (GAP | SIGN) == 0));
    }
    normal.push_str(str::from_utf8(&buffer[..usize::from(kept.1)]).unwrap_or_default());
    kept.0
}

/// Where the words of a plain stretch stand.
pub(super) fn add_spans(text: &[u8], stretch: Range<usize>, spans: &mut Vec<Range<usize>>) {
    let mut start = stretch.start;
    for word in text[stretch].split(|&byte| BYTES[usize::from(byte)].normal == b' ') {
        spans.extend((!word.is_empty()).then_some(start..start + word.len()));
        start += word.len() + 1;
    }
}
