//! Tells words that people write from strings that a machine generated.

use std::ops::Range;

/// A shorter word is not masked for its looks alone.
pub(super) const RANDOM_CHARS: usize = 16;
/// A longer word is never prose. The limit also keeps the search linear.
pub(super) const LONGEST_WORD: usize = 200;

/// For each letter, those that often follow it. These 300 pairs are 98% of all pairs in the words of technical English.
#[rustfmt::skip]
const COMMON_PAIRS: [&str; 26] = [
    "bcdfgiklmnprstuvy", "aeijlorsuy", "acehikloprstuy", "adegilnoprsuy", "abcdefgilmnpqrstvwxy", "aefilortuy",
    "aeghilmnorsu", "aeilortuy", "abcdefglmnoprstvxz", "eos", "eins", "acdefilostuvy", "abceilmopsu",
    "abcdefgiklnoprstuvy", "abcdfgiklmnoprstuvwx", "acehiloprstu", "u", "acdefgiklmnoprstuvy", "acdehiklmoprstuvy",
    "acehilmoprstuwy", "abcdegilmnoprst", "aegio", "aehilnors", "aceipt", "eimpst", "ae",
];

/// Names that a number follows, as in `ES256` and `oauth2`.
const NUMBERED_NAMES: &str = "v h e c ts es rs hs ps rfc sep sha md utf base oauth http tls ipv int uint ed pkcs";

/// What is written where a value is absent.
const PLACEHOLDERS: &str = "null nil none undefined true false empty missing required masked redacted string str \
    bearer basic dpop";

/// Words that start talk about a credential, as in "client_secret: must be sent".
const PROSE_STARTS: &str = "a an the this that it is are was were has have no not must should may can cannot could \
    does did and or but for from in on at to by of with without when if as instead after before got want expected \
    unexpected received absent present optional valid invalid expired revoked malformed unknown unsupported wrong \
    incorrect mismatch too error failed unable denied refused rejected rejects accepts returns sends field input value \
    header headers scheme prefix token tokens credentials auth authentication client server request response number \
    object";

/// Whether a list of words with spaces between them has this word, in either case.
pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.as_bytes().split(|byte| *byte == b' ').any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}

/// The longest runs of wanted bytes within a part of the text.
pub(super) fn runs(text: &str, part: Range<usize>, is_wanted: fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut end) = (&text.as_bytes()[..part.end], part.start);
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(|byte| is_wanted(*byte))?;
        end = start + bytes[start..].iter().take_while(|byte| is_wanted(**byte)).count();
        Some(start..end)
    })
}

/// Whether a value is only a placeholder: `null`, `***`, `<token>` or `$TOKEN`.
pub(super) fn is_placeholder(value: &str) -> bool {
    let is_variable = |name: &str| name.bytes().all(|byte| byte.is_ascii_uppercase() || b"{}_".contains(&byte));
    let is_description = |inside: &str| inside.bytes().all(|byte| byte.is_ascii_alphabetic() || b" _-".contains(&byte));
    (value.len() <= 3 && !value.contains(char::is_alphanumeric))
        || value.bytes().all(|byte| byte == b'*')
        || is_among(value, PLACEHOLDERS)
        || value.strip_prefix('$').is_some_and(is_variable)
        || value.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).is_some_and(is_description)
}

/// Whether a sentence about a credential is likely to start with this word.
pub(super) fn starts_prose(word: &str) -> bool {
    let word = without_punctuation(word);
    let is_error = word.ends_with("Error") || word.ends_with("Exception");
    is_placeholder(word) || is_among(word, PROSE_STARTS) || (is_plain(word) && (is_error || word.starts_with("sep-")))
}

/// Whether a word could be part of a sentence: ordinary words, short numbers, and names or paths that are made of them.
pub(super) fn is_plain(word: &str) -> bool {
    if word.len() > LONGEST_WORD {
        return false;
    }
    let word = without_punctuation(word);
    let is_plain_piece = |piece: &str| {
        let letters = piece.trim_end_matches(|character: char| character.is_ascii_digit());
        if letters.len() == piece.len() {
            piece.chars().all(char::is_alphabetic) && !is_jumbled(piece)
        } else {
            piece.len() - letters.len() <= 5 && (letters.is_empty() || is_among(letters, NUMBERED_NAMES))
        }
    };
    is_placeholder(word) || word.split(['-', '_', '.', '/', '\'', ' ']).all(is_plain_piece)
}

fn without_punctuation(word: &str) -> &str {
    word.trim_start_matches('(').trim_end_matches(['.', ',', ';', ':', ')', '!', '?', '…'])
}

/// Whether a name has several words, as `session-header` and `sessionHeader` do.
pub(super) fn is_compound(name: &str) -> bool {
    let has_hump = name.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    has_hump || name.trim_matches(['-', '_', '.']).contains(['-', '_', '.'])
}

/// Whether a run of letters and digits is no name: it has a digit inside a word, or its letters are in a random order.
pub(super) fn is_jumbled(piece: &str) -> bool {
    let has_inner_digit =
        piece.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_lowercase());
    (has_inner_digit && piece.len() >= 5) || (piece.len() >= 8 && oddness(piece) >= 40)
}

/// Whether a word is random enough to be masked with no key before it. The longer it is, the less proof is needed.
pub(super) fn is_long_and_random(word: &str) -> bool {
    let length = word.bytes().filter(u8::is_ascii_alphanumeric).count();
    if length < RANDOM_CHARS {
        return false;
    }
    let is_hex = word.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let needed = match length {
        ..20 => 45,
        20..32 => 35,
        _ => 30,
    };
    (is_hex && word.bytes().any(|byte| byte.is_ascii_alphabetic())) || oddness(word) >= needed
}

/// The percentage of neighbouring characters that are unusual in a name. It is near 10 for names, and 60 for base64.
pub(super) fn oddness(word: &str) -> usize {
    let (mut total, mut pairs) = (0, 0);
    for pair in word.as_bytes().windows(2).filter(|pair| pair.iter().all(u8::is_ascii_alphanumeric)) {
        let [first, second] = [pair[0], pair[1]];
        pairs += 1;
        total += match (first.is_ascii_digit(), second.is_ascii_digit()) {
            (true, true) => 0,
            (true, false) | (false, true) => 100,
            _ if first.is_ascii_lowercase() && second.is_ascii_uppercase() => 60,
            _ => {
                let followers = COMMON_PAIRS[usize::from(first.to_ascii_lowercase() - b'a')];
                if followers.as_bytes().contains(&second.to_ascii_lowercase()) { 0 } else { 100 }
            }
        };
    }
    total / pairs.max(1)
}
