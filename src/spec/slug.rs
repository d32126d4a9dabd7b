//! The ids that Mintlify, GitHub and Python-Markdown give headings and components.

use rustc_hash::FxHashMap;
use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_normalization::UnicodeNormalization;

use super::syntax::{Flavor, MkDocs, Slugify};

/// Hands out the ids of one page, each once.
pub(super) struct Slugs {
    flavor: Flavor,
    /// Each id that is taken, and how far its repeats have counted.
    seen: FxHashMap<String, usize>,
}

impl Slugs {
    pub(super) fn new(flavor: Flavor) -> Self {
        Self { flavor, seen: FxHashMap::default() }
    }

    pub(super) fn reserve(&mut self, id: String) {
        self.seen.entry(id).or_default();
    }

    /// `heading` has been through `append_curled`.
    pub(super) fn next(&mut self, heading: &str, level: u8) -> Option<String> {
        let slug = match self.flavor {
            Flavor::Mintlify if level > 4 => return None,
            Flavor::Mintlify => {
                let mut slug = self.numbered(hyphenate(&heading.trim().to_lowercase()), 2);
                slug.retain(|character| {
                    !matches!(character, '?' | ',' | ';' | ':' | '!' | '\'' | '"' | '(' | ')' | '[' | ']' | '{' | '}')
                        && !is_emoji(character)
                });
                slug
            }
            // The space beside an image or a tag becomes a hyphen there.
            Flavor::GitHub => self.numbered(github(heading), 1),
            Flavor::Other => self.numbered(github(heading.trim()), 1),
            Flavor::MkDocs(site) => self.numbered_as_python(python(heading, site)),
        };
        (!slug.is_empty()).then_some(slug)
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

    /// A repeat of `a` is `a_1`, and one of `a_7` is `a_8`. No id is empty.
    fn numbered_as_python(&mut self, base: String) -> String {
        let counted = base.rsplit_once('_').and_then(|(stem, count)| Some((stem, count.parse::<u32>().ok()?)));
        let (stem, mut count) = counted.map_or((&*base, 0), |(stem, count)| (stem, count as usize));
        let (mut slug, mut passed) = (base.clone(), Vec::new());
        while let Some(taken) = self.seen.get(&slug).copied().or(slug.is_empty().then_some(0)) {
            count = count.max(taken) + 1;
            passed.push(std::mem::replace(&mut slug, format!("{stem}_{count}")));
        }
        // So that no later search passes them one by one.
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
        // Meant for "it's" and "don't", this also turns "Model T" into "modelt".
        let joins = follows_word && (part == "s" || part == "t");
        if !part.is_empty() && !slug.is_empty() && !joins {
            slug.push('-');
        }
        slug.push_str(part);
        follows_word = !joins && part.ends_with(|last: char| last.is_ascii_alphanumeric());
    }
    slug
}

fn is_emoji(character: char) -> bool {
    matches!(character, '\u{1f000}'..='\u{1faff}' | '\u{2600}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}' | '\u{fe0f}' | '\u{200d}')
}

fn github(heading: &str) -> String {
    use GeneralCategory::*;
    let is_kept = |character: char| {
        character.is_alphabetic()
            || matches!(character, '-' | ' ')
            || matches!(
                get_general_category(character),
                DecimalNumber | ConnectorPunctuation | NonspacingMark | SpacingMark | EnclosingMark
            )
    };
    let mut slug = heading.to_lowercase();
    slug.retain(is_kept);
    slug.replace(' ', "-")
}

fn python(heading: &str, MkDocs { slugify, separator, .. }: MkDocs) -> String {
    let is_word =
        |character: char| character == '_' || get_general_category(character).abbreviation().starts_with(['L', 'N']);
    if let Slugify::Pymdownx { keeps_case } = slugify {
        let text: String = heading.trim().nfc().collect();
        let text = if keeps_case { text } else { text.to_lowercase() };
        let kept = text.chars().filter(|&character| is_word(character) || matches!(character, '-' | ' '));
        return kept.map(|character| if character == ' ' { separator } else { character }).collect();
    }
    let mut text = if slugify == Slugify::Ascii { ascii(heading) } else { heading.to_owned() };
    text.retain(|character| is_word(character) || character.is_whitespace() || character == '-');
    parted_by(&text.trim().to_lowercase(), separator, char::is_whitespace)
}

/// Letters lose their accents, and what has no ASCII form goes.
pub(super) fn ascii(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { text.nfkd().filter(char::is_ascii).collect() }
}

/// Each run of gaps and separators becomes one separator.
pub(super) fn parted_by(text: &str, separator: char, is_gap: impl Fn(char) -> bool) -> String {
    let mut parted = String::with_capacity(text.len());
    for character in text.chars().map(|character| if is_gap(character) { separator } else { character }) {
        if character != separator || !parted.ends_with(separator) {
            parted.push(character);
        }
    }
    parted
}

/// Letters and digits in lower case, with a hyphen for all that stands between them.
pub(super) fn plain(text: &str) -> String {
    parted_by(&ascii(text).to_lowercase(), '-', |gap| !gap.is_ascii_alphanumeric()).trim_matches('-').to_owned()
}

/// The id that Mintlify makes from an accordion's title, or with `parts_humps` from a field's name.
pub(super) fn component(text: &str, parts_humps: bool) -> String {
    let mut spelled = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let last = spelled.chars().next_back().unwrap_or(' ');
        let starts_word = last.is_lowercase()
            || last.is_ascii_digit()
            || (last.is_uppercase() && characters.peek().is_some_and(|&next| next.is_lowercase() && next != 's'));
        spelled.extend((parts_humps && character.is_uppercase() && starts_word).then_some(' '));
        if character == '&' { spelled.push_str(" and ") } else { spelled.push(character) }
    }
    hyphenate(&plain(&spelled))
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
