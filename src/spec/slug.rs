//! Makes the ids that site generators give to headings and components.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;
use unicode_general_category::get_general_category;
use unicode_normalization::UnicodeNormalization;

/// Matches each character that Unicode counts as an emoji, and those that join emoji or choose their style.
static EMOJI: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\p{Emoji}\u200d\ufe0e\ufe0f--\x00-\x7f]").expect("the pattern is valid"));

/// Hands out the ids of one page, and numbers the repeats. An empty id means that the heading gets none.
#[derive(Default)]
pub(super) struct Slugs {
    /// Each id that is taken, and how far its repeats have counted.
    seen: FxHashMap<String, usize>,
}

impl Slugs {
    pub(super) fn reserve(&mut self, id: String) {
        self.seen.entry(id).or_default();
    }

    /// Mintlify drops punctuation only after it has numbered the repeats.
    pub(super) fn mintlify(&mut self, heading: &str) -> String {
        let mut slug = self.numbered(hyphenate(&heading.trim().to_lowercase()), 2);
        slug.retain(|character| !"?,;:!'\"()[]{}".contains(character));
        if slug.is_ascii() { slug } else { EMOJI.replace_all(&slug, "").into_owned() }
    }

    pub(super) fn github(&mut self, heading: &str) -> String {
        let is_kept = |character: char| {
            let category = get_general_category(character).abbreviation();
            character.is_alphabetic() || "- ".contains(character) || ["Nd", "Pc", "Mn", "Mc", "Me"].contains(&category)
        };
        let mut slug = heading.to_lowercase();
        slug.retain(is_kept);
        self.numbered(slug.replace(' ', "-"), 1)
    }

    pub(super) fn numbered(&mut self, base: String, first_suffix: usize) -> String {
        let mut slug = base.clone();
        while self.seen.contains_key(&slug) {
            let repeats = self.seen.entry(base.clone()).or_default();
            slug = format!("{base}-{}", *repeats + first_suffix);
            *repeats += 1;
        }
        self.seen.insert(slug.clone(), 0);
        slug
    }

    /// Numbers repeats as Python-Markdown does: `a` is followed by `a_1`, and `a_7` by `a_8`. No id is empty.
    pub(super) fn numbered_as_python(&mut self, base: String) -> String {
        let counted = base.rsplit_once('_').and_then(|(stem, count)| Some((stem, count.parse::<u32>().ok()?)));
        let (stem, mut count) = counted.map_or((&*base, 0), |(stem, count)| (stem, count as usize));
        let (mut slug, mut passed) = (base.clone(), Vec::new());
        while let Some(taken) = self.seen.get(&slug).copied().or(slug.is_empty().then_some(0)) {
            count = count.max(taken) + 1;
            passed.push(std::mem::replace(&mut slug, format!("{stem}_{count}")));
        }
        // Later searches can then jump over these ids, which keeps many repeats linear.
        self.seen.extend(passed.into_iter().map(|id| (id, count)));
        self.seen.insert(slug.clone(), 0);
        slug
    }
}

fn hyphenate(heading: &str) -> String {
    let mut slug = String::new();
    let mut follows_word = false;
    for part in
        heading.split(|gap: char| gap.is_whitespace() || matches!(gap, '-' | '.' | '!' | '~' | '*' | '\'' | '(' | ')'))
    {
        // Mintlify means this for "it's" and "don't", but it also turns "Model T" into "modelt".
        let joins = follows_word && (part == "s" || part == "t");
        if !part.is_empty() && !slug.is_empty() && !joins {
            slug.push('-');
        }
        slug.push_str(part);
        follows_word = !joins && part.ends_with(|last: char| last.is_ascii_alphanumeric());
    }
    slug
}

/// Removes accents, and drops the characters that have no ASCII form.
pub(super) fn ascii(text: &str) -> String {
    text.nfkd().filter(char::is_ascii).collect()
}

/// Replaces each run of gaps and separators with one separator.
pub(super) fn with_separator(text: &str, separator: char, is_gap: impl Fn(char) -> bool) -> String {
    let mut parted = String::with_capacity(text.len());
    for character in text.chars().map(|character| if is_gap(character) { separator } else { character }) {
        if character != separator || !parted.ends_with(separator) {
            parted.push(character);
        }
    }
    parted
}

/// Keeps the letters and digits in lower case, and puts one hyphen for whatever is between them.
pub(super) fn plain(text: &str) -> String {
    with_separator(&ascii(text).to_lowercase(), '-', |gap| !gap.is_ascii_alphanumeric()).trim_matches('-').to_owned()
}

/// The id that Mintlify makes from an accordion's title or a field's name. `splits_camel_case` is for the latter.
pub(super) fn component(text: &str, splits_camel_case: bool) -> String {
    let mut spelled = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let last = spelled.chars().next_back().unwrap_or(' ');
        let starts_word = last.is_lowercase()
            || last.is_ascii_digit()
            || (last.is_uppercase() && characters.peek().is_some_and(|&next| next.is_lowercase() && next != 's'));
        if splits_camel_case && character.is_uppercase() && starts_word {
            spelled.push(' ');
        }
        if character == '&' { spelled.push_str(" and ") } else { spelled.push(character) }
    }
    hyphenate(&plain(&spelled))
}

/// Appends prose in which two or three hyphens are a dash, as with Python-Markdown's `smarty`.
pub(super) fn append_with_dashes(prose: &str, heading: &mut String) {
    let mut rest = prose;
    while let Some(start) = rest.find('-') {
        let after = rest[start..].trim_start_matches('-');
        let hyphens = &rest[start..rest.len() - after.len()];
        heading.extend([&rest[..start], if matches!(hyphens, "--" | "---") { "–" } else { hyphens }]);
        rest = after;
    }
    heading.push_str(rest);
}

/// Appends prose with its straight quotes made curly, as Mintlify does before it makes an id.
pub(super) fn append_curled(prose: &str, heading: &mut String) {
    for character in prose.chars() {
        let opens = || heading.chars().next_back().is_none_or(|last| last.is_whitespace() || "([{—–“‘".contains(last));
        heading.push(match character {
            '"' if opens() => '“',
            '"' => '”',
            '\'' if opens() => '‘',
            '\'' => '’',
            _ => character,
        });
    }
}
