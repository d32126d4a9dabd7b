//! Finds check ids that are written as one name, however the language spells it.

use std::{cmp::Reverse, ops::Range};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use crate::results::is_go_name;

pub(super) struct Spellings<'a> {
    ids: Vec<&'a str>,
    /// The letters and digits of each id, in lower case.
    letters: AhoCorasick,
}

/// What stands between a letter or digit and the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Joint {
    /// Nothing, within a word.
    Inside,
    /// Nothing, between two capitals, where `HTTPGET` may have two words.
    Capitals,
    /// Nothing, but the case changes or a number starts or ends.
    Hump,
    /// `-` or `_`, and after a number also `.`, `/` or `::`.
    Link,
    /// Other punctuation.
    Mark,
    Space,
}

/// A letter or digit of a name.
struct Letter {
    character: char,
    joint: Joint,
    /// Its offset in the name.
    at: usize,
    /// Its offset in the folded name.
    folded_at: usize,
}

impl<'a> Spellings<'a> {
    pub(super) fn new(ids: impl Iterator<Item = &'a str>) -> Self {
        let ids: Vec<&str> = ids.filter(|id| id.contains(char::is_alphanumeric)).collect();
        // The other kinds are made from this one, and take longer to make than they save.
        let mut builder = AhoCorasick::builder();
        let letters = builder.kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(ids.iter().map(|id| fold(id)));
        Self { letters: letters.expect("the ids have fewer than 2^31 letters"), ids }
    }

    /// Each id and where it stands. Of two that overlap, only the longer counts.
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
            .filter(|(id, span)| spells(&letters[span.clone()], id) && !prose.holds(id, place(span)))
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

fn fold(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    folded.extend(name.chars().filter(|character| character.is_alphanumeric()).map(lower));
    folded
}

fn letters(name: &str) -> Vec<Letter> {
    let mut letters: Vec<Letter> = Vec::with_capacity(name.len());
    for (at, character) in name.char_indices().filter(|(_, character)| character.is_alphanumeric()) {
        let (joint, folded_at) = letters.last().map_or((Joint::Space, 0), |last| {
            let joint = joint(last.character, &name[last.end()..at], character, &name[at + character.len_utf8()..]);
            (joint, last.folded_at + lower(last.character).len_utf8())
        });
        letters.push(Letter { character, joint, at, folded_at });
    }
    letters
}

fn joint(before: char, gap: &str, after: char, rest: &str) -> Joint {
    match gap {
        "" if before.is_numeric() != after.is_numeric() => Joint::Hump,
        "" if !after.is_uppercase() => Joint::Inside,
        "" if before.is_uppercase() && !rest.starts_with(char::is_lowercase) => Joint::Capitals,
        "" => Joint::Hump,
        "." | "/" | "::" if before.is_numeric() => Joint::Link,
        _ if gap.chars().all(|mark| matches!(mark, '-' | '_' | '$')) => Joint::Link,
        _ if gap.contains(char::is_whitespace) => Joint::Space,
        _ => Joint::Mark,
    }
}

/// Whether these letters start and end with a word, and are no part of a longer number such as `1_1_3_1`.
fn is_whole(name: &str, letters: &[Letter], span: &Range<usize>) -> bool {
    let parts_at = |index: usize| {
        let [before, after] = letters.get(index.wrapping_sub(1)..).unwrap_or_default().first_chunk()?;
        let are_digits = before.character.is_numeric() && after.character.is_numeric();
        let is_one_number = are_digits && matches!(&name[before.end()..after.at], "." | "_" | "-");
        // The `O` of `OAuth` and the `I` of `IDs` are no words.
        let is_initial = after.joint == Joint::Hump
            && before.character.is_uppercase()
            && after.character.is_uppercase()
            && before.joint >= Joint::Hump
            && index == span.start;
        Some(after.joint >= Joint::Hump && !is_one_number && !is_initial)
    };
    [span.start, span.end].into_iter().all(|index| parts_at(index).unwrap_or(true))
}

/// Whether the same letters are parted as the id's are. Camel case may part more, as `JsonRpc` does `jsonrpc`.
fn spells(written: &[Letter], id: &str) -> bool {
    written.iter().zip(letters(id)).skip(1).all(|(written, of_id)| match written.joint {
        Joint::Inside => of_id.joint <= Joint::Hump,
        Joint::Capitals | Joint::Hump => true,
        Joint::Link => of_id.joint >= Joint::Hump,
        Joint::Mark | Joint::Space => of_id.joint == written.joint,
    })
}

/// Tells where an id of plain words is a part of a sentence, although no space parts them.
struct Prose<'n> {
    name: &'n str,
    has_spaces: bool,
    /// Go writes the spaces in a subtest's name as `_`.
    subtests_start: Option<usize>,
}

impl<'n> Prose<'n> {
    fn of(name: &'n str) -> Self {
        Self { name, has_spaces: name.contains(' '), subtests_start: name.find('/').filter(|_| is_go_name(name)) }
    }

    fn holds(&self, id: &str, place: Range<usize>) -> bool {
        let (before, written, after) = (&self.name[..place.start], &self.name[place.clone()], &self.name[place.end..]);
        let is_one_word = letters(written).iter().skip(1).all(|letter| letter.joint < Joint::Hump);
        let goes_on = |next: char| next.is_alphanumeric() || next == '_';
        let (is_in_sentence, separator) = if self.subtests_start.is_some_and(|start| start < place.start) {
            (is_one_word || (written.contains('_') && !id.contains('_')), "/")
        } else {
            (self.has_spaces && is_one_word && !before.ends_with(goes_on) && !after.starts_with(goes_on), " > ")
        };
        let starts_part = before.is_empty() || before.ends_with(separator);
        let is_set_off = (starts_part && (after.is_empty() || after.starts_with(separator) || after.starts_with(':')))
            || (before.ends_with(['[', '(']) && after.starts_with([']', ')']))
            || before.ends_with('@');
        is_in_sentence && !is_set_off && !id.contains(char::is_numeric)
    }
}
