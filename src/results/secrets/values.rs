//! Finds the value that belongs to each sensitive key, in whatever syntax the two are written.
//!
//! The search is linear: it goes on after each value that it masks, and looks only a bounded way ahead otherwise.

use std::ops::Range;

use super::{
    keys::{self, Key},
    words::{self, LONGEST_WORD, is_among, is_placeholder, is_plain, starts_prose},
};

type ValueSpan = Range<usize>;

const QUOTES: [char; 3] = ['"', '\'', '`'];
const SCHEMES: &str = "bearer basic dpop digest token negotiate ntlm apikey oauth aws4-hmac-sha256";
/// OAuth's lists of names, such as `["refresh_token", "client_credentials"]`, look like a key and its value.
const OAUTH_NAMES: &str = "authorization_code refresh_token access_token id_token client_credentials client_id \
    client_secret token_type expires_in scope code token";
/// The most words that an unquoted value is followed for.
const MOST_WORDS: usize = 32;
/// The most bytes between the two halves of a name and value pair.
const PAIR_DISTANCE: usize = 200;

pub(super) fn find(text: &str) -> Vec<ValueSpan> {
    let scanner = ValueScanner { text, is_token_request: text.contains("grant_type") };
    let (mut spans, mut done) = (Vec::new(), 0);
    let (mut previous, mut pair) = (0..0, KeyAndValue::default());
    for name in words::runs(text, 0..text.len(), is_name_byte) {
        if name.start >= done {
            let key = scanner.classify(&name, &previous);
            let value = key.and_then(|key| scanner.value_of(&name, key));
            if let Some(value) = value.or_else(|| pair.complete(&scanner, &name, &previous, key)) {
                done = value.end;
                spans.push(value);
            }
        }
        previous = name;
    }
    spans
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-.".contains(&byte)
}

/// The halves of `{"name": "password", "value": "…"}` that were seen last. They come in either order.
#[derive(Default)]
struct KeyAndValue {
    name: Option<(ValueSpan, Key)>,
    value: Option<ValueSpan>,
}

impl KeyAndValue {
    /// Notes a word that is half of a pair, and returns the value once both halves are there.
    fn complete(
        &mut self,
        scanner: &ValueScanner,
        word: &ValueSpan,
        previous: &ValueSpan,
        key: Option<Key>,
    ) -> Option<ValueSpan> {
        let text = scanner.text;
        let is_same_record = |other: &ValueSpan| {
            let has_gap = |between: &str| between.contains('}') || between.contains("/>") || between.contains("- name");
            word.start - other.end <= PAIR_DISTANCE && !has_gap(&text[other.end..word.start])
        };
        if is_among(&text[word.clone()], "value values val content string") && !text[..word.start].ends_with('/') {
            self.value = Some(word.clone());
            let (_, key) = self.name.take().filter(|(name, _)| is_same_record(name))?;
            return scanner.value_of(&self.value.take()?, key);
        }
        if !is_among(&text[previous.clone()], "name key header field param id type") {
            return None;
        }
        let key = key.filter(|key| *key != Key::Ambiguous)?;
        self.name = Some((word.clone(), key));
        scanner.value_of(&self.value.take().filter(is_same_record)?, key)
    }
}

struct ValueScanner<'a> {
    text: &'a str,
    /// In a token request, `code` is a secret. Elsewhere it names an error.
    is_token_request: bool,
}

impl ValueScanner<'_> {
    fn classify(&self, name: &ValueSpan, previous: &ValueSpan) -> Option<Key> {
        let (written, before) = (&self.text[name.clone()], &self.text[..name.start]);
        // "API key" and "session id" are keys of two words.
        if is_among(written, "key id") && is_among(&self.text[previous.clone()], "api secret private access session") {
            return keys::classify(&self.text[previous.start..name.end]);
        }
        let after = &self.text[name.end..];
        let is_place =
            written.contains('.') && after.strip_prefix(':').is_some_and(|line| line.starts_with(char::is_numeric));
        if is_place || (written == "PASS" && before.ends_with("--- ")) {
            return None;
        }
        let key = match written {
            "-p" | "-u" | "--user" | "Basic" => Key::Ambiguous,
            _ => keys::classify(written)?,
        };
        let is_parameter = before.ends_with(['?', '&']) || (self.is_token_request && written == "code");
        Some(if key == Key::Ambiguous && is_parameter { Key::Likely } else { key })
    }

    /// The secret that follows a key, if there is one.
    fn value_of(&self, name: &ValueSpan, key: Key) -> Option<ValueSpan> {
        let is_quoted = self.text[name.end..].starts_with(QUOTES);
        // Passes over the end of `headers["token"]`, `tokens[0]` and `**token**`.
        let after = self.skip(name.end, |character| "\"'`[0123456789]*".contains(character));
        let next = self.skip(after, |character| character == ' ' || character == '\t');
        let rest = &self.text[next..];
        let is_tag =
            self.text[..name.start].trim_end_matches(':').trim_end_matches(char::is_alphanumeric).ends_with('<');
        if rest.starts_with("::") {
            None
        } else if rest.starts_with([':', '=']) || rest.starts_with("->") {
            let operator = ["===", "==", "=>", ":=", "->"].iter().find(|operator| rest.starts_with(**operator));
            let start = next + operator.map_or(1, |operator| operator.len());
            self.assigned(name, key, start, rest.starts_with('=') && next == name.end)
        } else if key != Key::Ambiguous && (is_tag || (is_quoted && rest.starts_with('>'))) {
            self.element_text(name)
        } else if is_quoted && rest.starts_with(',') {
            self.next_in_list(next + 1, key)
        } else if next == name.end && (rest.starts_with("(\"") || rest.starts_with("('")) {
            self.quoted(next + 1, key)
        } else if next > after {
            self.after_space(name, key, next)
        } else if key != Key::Ambiguous && self.text[name.end..].starts_with([',', '(', '[']) {
            self.generated_word(self.skip(name.end + 1, |character| character == ' '))
        } else {
            None
        }
    }

    /// The value after `key=` (`is_tight`), `key:` or `key =`.
    fn assigned(&self, name: &ValueSpan, key: Key, operator_end: usize, is_tight: bool) -> Option<ValueSpan> {
        let mut start = self.skip(operator_end, char::is_whitespace);
        let is_block = self.text[start..].starts_with(['|', '>'])
            && self.text[self.skip(start + 1, |mark| "+-\r".contains(mark))..].starts_with('\n');
        if is_block {
            start = self.skip(start, |mark| "|>+-".contains(mark) || mark.is_whitespace());
        }
        let rest = &self.text[start..];
        if rest.starts_with(QUOTES) {
            return self.quoted(start, key);
        }
        if key == Key::Ambiguous {
            return self.generated_word(start);
        }
        if self.text[operator_end..start].contains('\n')
            && !rest.starts_with(['[', '{'])
            && let Some(block) = self.indented_block(name, start)
        {
            return Some(block);
        }
        let may_be_empty = start > operator_end && (is_tight || self.text[operator_end..start].contains('\n'));
        if may_be_empty && self.is_field_at(start, key) {
            return None;
        }
        let value = self.after_scheme(start);
        let key = if value > start && key == Key::Likely { Key::Secret } else { key };
        self.unquoted(name, key, value, is_tight && start == operator_end)
    }

    /// An unquoted value runs to the end of its line or to the next field, less any prose that it ends in.
    fn unquoted(&self, name: &ValueSpan, key: Key, start: usize, is_tight: bool) -> Option<ValueSpan> {
        let first = start..self.word_end(start);
        if is_tight && (key == Key::Likely || is_placeholder(&self.text[first.clone()])) {
            return self.unless_harmless(first, key);
        }
        let mut spans = vec![first];
        while spans.len() < MOST_WORDS
            && let Some(last) = spans.last()
        {
            let next = self.skip(last.end, |character| " \t,;.".contains(character));
            let word = next..self.word_end(next);
            if word.is_empty() || !self.text[last.end..next].contains([' ', '\t']) || self.is_field_at(next, key) {
                break;
            }
            spans.push(word);
        }
        let word = |index: usize| &self.text[spans[index].clone()];
        let last = spans.len() - 1;
        // The words from this index on are all plain.
        let plain_from = (0..=last).rfind(|index| !is_plain(word(*index))).map_or(0, |index| index + 1);
        if plain_from == 0 && !is_tight && (starts_prose(word(0)) || (key == Key::Likely && last > 0)) {
            return None;
        }
        let starts_line = self.text[..name.start].trim_end_matches([' ', '\t', '-']).ends_with('\n') || name.start == 0;
        let takes_all = key == Key::Secret && (starts_line || self.text[spans[last].end..].starts_with(';'));
        let is_prose = |index: &usize| {
            *index == plain_from || starts_prose(word(*index)) || spans[*index].start > spans[index - 1].end + 1
        };
        let prose = if takes_all { None } else { (plain_from.max(1)..=last).find(is_prose) };
        self.unless_harmless(start..spans[prose.map_or(last, |index| index - 1)].end, key)
    }

    /// The inside of the string that opens at `open`. The message may end before the string does.
    fn quoted(&self, open: usize, key: Key) -> Option<ValueSpan> {
        if key == Key::Ambiguous {
            return self.generated_word(open + 1);
        }
        let end = self.string_end(open);
        let value = self.after_scheme(open + 1).min(end)..end;
        let is_error_name = self.is_token_request && self.text[value.clone()].starts_with("invalid_");
        if is_error_name { None } else { self.unless_harmless(value, key) }
    }

    /// The second string of `("x-api-key", "…")`.
    fn next_in_list(&self, start: usize, key: Key) -> Option<ValueSpan> {
        let start = self.skip(start, char::is_whitespace);
        let open = if self.text[start..].starts_with(['b', 'u', '[']) { start + 1 } else { start };
        if !self.text[open..].starts_with(QUOTES) {
            return None;
        }
        let name = open + 1..self.skip(open + 1, |character| character.is_ascii() && is_name_byte(character as u8));
        let is_next_key =
            self.text[name.end..].strip_prefix(QUOTES).is_some_and(|rest| rest.trim_start().starts_with(':'));
        if is_next_key || is_among(&self.text[name], OAUTH_NAMES) { None } else { self.quoted(open, key) }
    }

    /// The value in `--password x`, `Bearer x` or "the token is x". Most words that follow a key like this are prose.
    fn after_space(&self, name: &ValueSpan, key: Key, start: usize) -> Option<ValueSpan> {
        let written = &self.text[name.clone()];
        let verb = ["is ", "was ", "of ", "| "].iter().find(|verb| self.text[start..].starts_with(**verb));
        let start = self.after_scheme(start + verb.map_or(0, |verb| verb.len()));
        let is_flag = written.starts_with('-') && key != Key::Ambiguous;
        if self.text[start..].starts_with(QUOTES) {
            let is_certain = is_flag || (key == Key::Secret && !self.text[name.end..].starts_with(QUOTES));
            return if is_certain { self.quoted(start, key) } else { self.generated_word(start + 1) };
        }
        let word = self.short_word(start);
        let is_credential = is_among(written, "bearer") && word.contains(['-', '_', '.']) && !starts_prose(word);
        if is_among(written, "-u --user") {
            let password = start + word.len() + 1;
            if self.text[password - 1..].starts_with(':') { Some(password..self.word_end(password)) } else { None }
        } else if word.starts_with('-') || (!is_flag && self.is_field_at(start, key)) {
            None
        } else if is_flag || is_credential {
            self.unless_harmless(start..self.word_end(start), key)
        } else if key == Key::Ambiguous && !is_among(written, "-p basic") {
            None
        } else {
            self.generated_word(start)
        }
    }

    /// The content of `<password>…</password>`, with any elements inside it.
    fn element_text(&self, name: &ValueSpan) -> Option<ValueSpan> {
        let tag_length = self.text[name.end..].bytes().take(LONGEST_WORD).position(|byte| byte == b'>')?;
        let start = name.end + tag_length + 1;
        let content = &self.text[start..];
        let next_tag = content.find(['<', '>']).unwrap_or(content.len());
        let end = if self.text[..start].ends_with("/>") {
            start
        } else if content[next_tag..].starts_with("</") {
            start + next_tag
        } else if content.trim_start().starts_with('<') {
            let closing = content.find(&format!("{}>", &self.text[name.clone()]));
            start + closing.and_then(|at| content[..at].rfind('<')).unwrap_or(content.len())
        } else {
            // Either the message was cut off, or this is a placeholder such as `<token>`.
            self.word_end(start)
        };
        self.unless_harmless(start..end, Key::Secret)
    }

    /// The lines from `start` on that YAML would give to the key on an earlier line.
    fn indented_block(&self, name: &ValueSpan, start: usize) -> Option<ValueSpan> {
        let line_start = |at: usize| self.text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let indent = |line: &str| line.bytes().take_while(|byte| b" \t".contains(byte)).count();
        let key_indent = indent(&self.text[line_start(name.start)..]);
        let belongs = |line: &&str| indent(line) > key_indent || line[indent(line)..].starts_with("- ");
        let length: usize =
            self.text[line_start(start)..].split_inclusive('\n').take_while(belongs).map(str::len).sum();
        let end = self.text[..line_start(start) + length].trim_end().len();
        if end > start { Some(start..end) } else { None }
    }

    /// The word at `start`, if it has letters and is neither a plain word nor a URL.
    fn generated_word(&self, start: usize) -> Option<ValueSpan> {
        let word = self.short_word(start);
        let is_generated = word.len() >= 6 && word.contains(char::is_alphabetic) && !is_plain(word);
        if is_generated && !self.is_field_at(start, Key::Likely) { Some(start..self.word_end(start)) } else { None }
    }

    fn unless_harmless(&self, span: ValueSpan, key: Key) -> Option<ValueSpan> {
        let value = self.text[span.clone()].trim();
        // `max_tokens=100`, or the status in "POST /token: 401".
        let is_count = key == Key::Likely && value.len() <= 3 && value.bytes().all(|byte| byte.is_ascii_digit());
        if is_count || is_placeholder(value) { None } else { Some(span) }
    }

    /// Skips the `Bearer ` of `Bearer x`, which tells a reader what was sent.
    fn after_scheme(&self, start: usize) -> usize {
        let end = start + self.short_word(start).len();
        let has_scheme = is_among(&self.text[start..end], SCHEMES) && self.text[end..].starts_with(' ');
        if has_scheme { self.skip(end, |character| character == ' ') } else { start }
    }

    /// Whether `name=`, `name: ` or `"name":` starts here. Within a header's value, `name=` is part of the value.
    fn is_field_at(&self, start: usize, key: Key) -> bool {
        let is_quoted = self.text[start..].starts_with(QUOTES);
        let start = start + usize::from(is_quoted);
        let rest = &self.text.as_bytes()[start..];
        let length = rest.iter().take(LONGEST_WORD).take_while(|byte| is_name_byte(**byte)).count();
        let is_name = length > 0 && is_plain(&self.text[start..start + length]);
        match &rest[length..] {
            [b'"' | b'\'', b':', ..] => is_quoted,
            [b':', b' ' | b'\r' | b'\n' | b'[', ..] => is_name,
            [b'=', next, ..] => is_name && key != Key::Header && !b"= ".contains(next),
            _ => false,
        }
    }

    /// The start of the word at `start`, as far as it has neither quotes, brackets nor separators.
    fn short_word(&self, start: usize) -> &str {
        let is_part = |byte: &u8| byte.is_ascii_graphic() && !b"\"'`()[]{}<>,;:=&\\".contains(byte);
        let length =
            self.text.as_bytes()[start..].iter().take(LONGEST_WORD + 1).take_while(|byte| is_part(byte)).count();
        self.text[start..start + length].trim_end_matches('.')
    }

    /// Where an unquoted word ends. It takes in brackets and what they hold, as in `Some("a b")` and `["a", "b"]`.
    fn word_end(&self, start: usize) -> usize {
        let bytes = self.text.as_bytes();
        let (mut at, mut depth) = (start, 0_usize);
        while let Some(&byte) = bytes.get(at) {
            let goes_on = bytes.get(at + 1).is_some_and(|next| !b" \t\r\n,;.:)]}>/\\\"'".contains(next));
            match byte {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' if depth > 0 => depth -= 1,
                b'"' | b'\''
                    if depth > 0 || matches!(&bytes[start..at], [] | [b'b' | b'u'] | [.., b'=']) && goes_on =>
                {
                    at = self.string_end(at);
                }
                _ if depth > 0 => {}
                b')' | b']' | b'}' | b'"' | b'\'' | b'`' if !goes_on => break,
                b'&' | b';' | b',' if self.is_field_at(at + 1, Key::Secret) => break,
                b'<' if bytes.get(at + 1) == Some(&b'/') => break,
                // The next layer has these escapes undone.
                b'\\' if bytes.get(at + 1).is_some_and(|next| b"\"'rn".contains(next)) => break,
                _ if byte.is_ascii_whitespace() => break,
                _ => {}
            }
            at += 1;
        }
        start + self.text[start..at.min(bytes.len())].trim_end_matches([',', ';', '.']).len()
    }

    /// The offset of the quote that closes the one at `open`, or the end of the text.
    fn string_end(&self, open: usize) -> usize {
        let (bytes, mut at) = (self.text.as_bytes(), open + 1);
        while let Some(&byte) = bytes.get(at) {
            let next = bytes.get(at + 1);
            if byte == b'\\' || (byte == bytes[open] && next == Some(&byte)) {
                at += 1;
            } else if byte == bytes[open] && !next.is_some_and(u8::is_ascii_alphanumeric) {
                return at;
            }
            at += 1;
        }
        bytes.len()
    }

    fn skip(&self, start: usize, is_skipped: impl Fn(char) -> bool) -> usize {
        self.text.len() - self.text[start..].trim_start_matches(is_skipped).len()
    }
}
