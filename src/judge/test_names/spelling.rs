//! Finds check ids in test names, however the language spells them: `sep-1-ping`, `sep_1_ping` or `Sep1Ping`.

use std::{cmp::Reverse, ops::Range};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use crate::results::is_go_name;

pub(super) struct Spellings<'a> {
    ids: Vec<&'a str>,
    /// The letters and digits of each id, in lower case.
    letters: AhoCorasick,
}

/// What separates a letter or digit from the one before it, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Separator {
    /// The two are in one word.
    None,
    /// The two are capitals, which may belong to two words, as in `HTTPGET`.
    Capitals,
    /// The case changes, or a number starts or ends, as in `sep1Ping`.
    CaseChange,
    /// A `-` or `_` is between them, or after a number a `.`, `/` or `::`.
    Dash,
    /// Other punctuation is between them.
    Punctuation,
    Space,
}

/// A letter or digit of a name.
struct Letter {
    character: char,
    separator: Separator,
    /// The letter's byte offset in the name.
    at: usize,
    /// The letter's byte offset in the result of `fold`.
    folded_at: usize,
}

impl<'a> Spellings<'a> {
    pub(super) fn new(ids: impl Iterator<Item = &'a str>) -> Self {
        let ids: Vec<&str> = ids.filter(|id| id.contains(char::is_alphanumeric)).collect();
        // The faster kinds of automaton take longer to build than they save.
        let mut builder = AhoCorasick::builder();
        let letters = builder.kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(ids.iter().map(|id| fold(id)));
        Self { letters: letters.expect("the ids have fewer than 2^31 letters"), ids }
    }

    /// Finds the ids in a name, each with its byte range. When two overlap, only the longer one counts.
    pub(super) fn within(&self, name: &str) -> Vec<(&'a str, Range<usize>)> {
        let folded = fold(name);
        let mut candidates = self.letters.find_overlapping_iter(&folded).peekable();
        if candidates.peek().is_none() {
            return Vec::new();
        }
        let (letters, prose) = (letters(name), Prose::of(name));
        let index = |folded_at| letters.partition_point(|letter| letter.folded_at < folded_at);
        let place = |span: &Range<usize>| letters[span.start].at..letters[span.end - 1].end();
        let mut found: Vec<(&str, Range<usize>)> = candidates
            .map(|found| (self.ids[found.pattern()], index(found.start())..index(found.end())))
            .filter(|(_, span)| !span.is_empty() && is_whole(name, &letters, span))
            .filter(|(id, span)| spells(&letters[span.clone()], id) && !prose.is_ordinary_word(id, place(span)))
            .collect();
        found.sort_by_key(|(_, span)| (Reverse(span.len()), span.start));
        let mut taken_by: Vec<Option<Range<usize>>> = vec![None; letters.len()];
        found.retain(|(_, span)| {
            let is_free = taken_by[span.clone()].iter().flatten().all(|taker| taker == span);
            if is_free {
                taken_by[span.clone()].fill(Some(span.clone()));
            }
            is_free
        });
        found.into_iter().map(|(id, span)| (id, place(&span))).collect()
    }
}

impl Letter {
    fn end(&self) -> usize {
        self.at + self.character.len_utf8()
    }
}

fn lower(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}

/// Keeps only the letters and digits of a name, in lower case.
fn fold(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    folded.extend(name.chars().filter(|character| character.is_alphanumeric()).map(lower));
    folded
}

fn letters(name: &str) -> Vec<Letter> {
    let mut letters: Vec<Letter> = Vec::with_capacity(name.len());
    for (at, character) in name.char_indices().filter(|(_, character)| character.is_alphanumeric()) {
        let (separator, folded_at) = letters.last().map_or((Separator::Space, 0), |last| {
            let separator =
                separator(last.character, &name[last.end()..at], character, &name[at + character.len_utf8()..]);
            (separator, last.folded_at + lower(last.character).len_utf8())
        });
        letters.push(Letter { character, separator, at, folded_at });
    }
    letters
}

fn separator(before: char, gap: &str, after: char, rest: &str) -> Separator {
    match gap {
        "" if before.is_numeric() != after.is_numeric() => Separator::CaseChange,
        "" if !after.is_uppercase() => Separator::None,
        "" if before.is_uppercase() && !rest.starts_with(char::is_lowercase) => Separator::Capitals,
        "" => Separator::CaseChange,
        "." | "/" | "::" if before.is_numeric() => Separator::Dash,
        _ if gap.chars().all(|mark| matches!(mark, '-' | '_' | '$')) => Separator::Dash,
        _ if gap.contains(char::is_whitespace) => Separator::Space,
        _ => Separator::Punctuation,
    }
}

/// Whether these letters start and end with a word, and are not part of a longer number such as `1_1_3_1`.
fn is_whole(name: &str, letters: &[Letter], span: &Range<usize>) -> bool {
    let parts_at = |index: usize| {
        let [before, after] = letters.get(index.wrapping_sub(1)..).unwrap_or_default().first_chunk()?;
        let are_digits = before.character.is_numeric() && after.character.is_numeric();
        let is_one_number = are_digits && matches!(&name[before.end()..after.at], "." | "_" | "-");
        // The `O` of `OAuth` and the `I` of `IDs` are not words.
        let is_initial = after.separator == Separator::CaseChange
            && before.character.is_uppercase()
            && after.character.is_uppercase()
            && before.separator >= Separator::CaseChange
            && index == span.start;
        Some(after.separator >= Separator::CaseChange && !is_one_number && !is_initial)
    };
    [span.start, span.end].into_iter().all(|index| parts_at(index).unwrap_or(true))
}

/// Whether the letters are split into the same words as in the id. Camel case may split more: `JsonRpc` spells `jsonrpc`.
fn spells(written: &[Letter], id: &str) -> bool {
    written.iter().zip(letters(id)).skip(1).all(|(written, of_id)| match written.separator {
        Separator::None => of_id.separator <= Separator::CaseChange,
        Separator::Capitals | Separator::CaseChange => true,
        Separator::Dash => of_id.separator >= Separator::CaseChange,
        // A spec writes its own numbers with a space, as in `Requirement 1.1.2`.
        Separator::Space if id[..of_id.at].ends_with('-') && is_dotted_number(&id[of_id.at..]) => true,
        Separator::Punctuation | Separator::Space => of_id.separator == written.separator,
    })
}

fn is_dotted_number(text: &str) -> bool {
    text.contains('.') && text.chars().all(|each| each.is_ascii_digit() || each == '.')
}

/// The other names that a list of numbers stands for: `TestRule_1_2__1_3` is also `TestRule_1_3`.
pub(super) fn with_later_numbers(name: &str) -> Vec<String> {
    const MAX_NUMBERS: usize = 16;
    let is_in_number = |each: char| each.is_ascii_digit() || each == '_';
    let Some((first, rest)) = name.split_once("__") else { return Vec::new() };
    let stem = first.trim_end_matches(is_in_number);
    let numbers = rest.split(|each| !is_in_number(each)).next().unwrap_or_default().split("__");
    // A single number after `__` is more often a parameter or a counter.
    let is_listed =
        |number: &&str| first[stem.len()..].trim_matches('_').contains('_') && number.trim_matches('_').contains('_');
    numbers.take(MAX_NUMBERS).take_while(is_listed).map(|number| format!("{stem}_{number}")).collect()
}

/// A test's name that may be a sentence. An id such as `ping` must not match an ordinary word of that sentence.
struct Prose<'n> {
    name: &'n str,
    has_spaces: bool,
    /// Go writes the spaces in a subtest's name as `_`.
    subtests_start: Option<usize>,
}

impl<'n> Prose<'n> {
    fn of(name: &'n str) -> Self {
        Self {
            name,
            has_spaces: name.contains(' '),
            subtests_start: if is_go_name(name) { name.find('/') } else { None },
        }
    }

    /// Whether the id's match at `place` is just a word of the sentence, and not a label that is set off from it.
    fn is_ordinary_word(&self, id: &str, place: Range<usize>) -> bool {
        let (before, written, after) = (&self.name[..place.start], &self.name[place.clone()], &self.name[place.end..]);
        let is_one_word = letters(written).iter().skip(1).all(|letter| letter.separator < Separator::CaseChange);
        let goes_on = |next: char| next.is_alphanumeric() || next == '_';
        let (is_in_sentence, divider) = if self.subtests_start.is_some_and(|start| start < place.start) {
            (is_one_word || (written.contains('_') && !id.contains('_')), "/")
        } else {
            (self.has_spaces && is_one_word && !before.ends_with(goes_on) && !after.starts_with(goes_on), " > ")
        };
        let starts_part = before.is_empty() || before.ends_with(divider);
        let is_set_off = (starts_part && (after.is_empty() || after.starts_with(divider) || after.starts_with(':')))
            || (before.ends_with(['[', '(']) && after.starts_with([']', ')']))
            || before.ends_with('@');
        is_in_sentence && !is_set_off && !id.contains(char::is_numeric)
    }
}
