//! Decides from a key's name whether its value is a secret.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use smallvec::SmallVec;

use super::words::is_among;

/// How sure a key's name makes it that the value is a secret.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Key {
    /// `password`, `client_secret`, `api_key`
    Secret,
    /// `Authorization` and `Cookie`, whose value may have several `name=value` parts.
    Header,
    /// `token`, `credentials`, `SECRET_KEY_BASE`. After a colon, a sentence is as likely as a value.
    Likely,
    /// `key`, `code`, `signature`. The value is a secret in a query, or when it looks generated.
    Ambiguous,
}

/// A name that ends in one of these is `Secret`, however its words are joined.
const SECRET_ENDINGS: &str = "secret password passwd passphrase passcode pwd apikey privatekey secretkey accesskey \
    signingkey accountkey masterkey encryptionkey accesstoken refreshtoken idtoken authtoken apitoken sessiontoken \
    clientassertion codeverifier authorizationcode authcode devicecode secretkeybase";
/// A name with one of these among its last three words is `Likely`.
const LIKELY_WORDS: &str = "secret secrets password passwords passwd passphrase pwd apikey token tokens credential \
    credentials creds jwt cookie";
/// A name that ends in one of these is `Likely`.
const LIKELY_ENDINGS: &str = "token sessionid sessid apikeys connectionstring";
const LIKELY_LAST_WORDS: &str = "auth pass pw sid otp totp pin csrf xsrf bearer dpop hmac";
const AMBIGUOUS_LAST_WORDS: &str = "key keys code sig signature assertion session verifier ticket";

/// A last word that changes nothing, as in `token_value`.
const FILLER_WORDS: &str = "value val header raw";
/// A last word which shows that the value only describes a credential, as in `token_type`.
const DESCRIBING_WORDS: &str = "type types endpoint url uri method methods supported length len count at in expiry \
    lifetime ttl name names file path error basic post hint request response metadata required missing format scope \
    audience issuer";
/// The word before a `token` or `key` that is no credential, as in `progressToken`.
const HARMLESS_KINDS: &str = "progress page continuation cancellation public primary foreign cache sort partition \
    idempotency";

const HEADERS: &str = "authorization cookie cookies";

/// Finds any word that could make a name a key, so that most names are dismissed without being split.
static ANY_KEY_WORD: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let lists = [SECRET_ENDINGS, LIKELY_WORDS, LIKELY_ENDINGS, LIKELY_LAST_WORDS, AMBIGUOUS_LAST_WORDS, HEADERS];
    let words = lists.into_iter().flat_map(|list| list.split(' ')).chain(["connection"]);
    AhoCorasick::builder().ascii_case_insensitive(true).build(words).expect("the words are few")
});

/// Classifies a name such as `x-api-key`, `DB_PASSWORD` or `config.authToken`. Most names are no key.
pub(super) fn classify(name: &str) -> Option<Key> {
    if !ANY_KEY_WORD.is_match(name) {
        return None;
    }
    let mut words = split_words(name);
    while words.len() > 1 && words.last().is_some_and(|word| is_among(word, FILLER_WORDS)) {
        words.pop();
    }
    let (last, before) = words.split_last()?;
    let joined = words.concat().to_ascii_lowercase();
    let ends_in = |endings: &str| endings.split(' ').any(|ending| joined.ends_with(ending));
    let is_harmless = before.last().is_some_and(|kind| is_among(kind, HARMLESS_KINDS)) && is_among(last, "token key");
    if is_harmless || is_among(last, DESCRIBING_WORDS) {
        None
    } else if is_among(last, HEADERS) {
        Some(Key::Header)
    } else if ends_in(SECRET_ENDINGS) {
        Some(Key::Secret)
    } else if ends_in(LIKELY_ENDINGS)
        || is_among(last, LIKELY_LAST_WORDS)
        || (is_among(last, "key") && !before.is_empty())
        || words.iter().rev().take(3).any(|word| is_among(word, LIKELY_WORDS))
    {
        Some(Key::Likely)
    } else if is_among(last, AMBIGUOUS_LAST_WORDS) {
        Some(Key::Ambiguous)
    } else {
        None
    }
}

/// The words of a name in any spelling, without its digits: `X-APIKey2` has `X`, `API` and `Key`.
fn split_words(name: &str) -> SmallVec<[&str; 8]> {
    let mut words = SmallVec::new();
    for part in name.split(|character: char| !character.is_ascii_alphabetic()).filter(|part| !part.is_empty()) {
        let (bytes, mut start) = (part.as_bytes(), 0);
        for at in 1..bytes.len() {
            let starts_word =
                bytes[at - 1].is_ascii_lowercase() || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            if bytes[at].is_ascii_uppercase() && starts_word {
                words.push(&part[start..at]);
                start = at;
            }
        }
        words.push(&part[start..]);
    }
    words
}
