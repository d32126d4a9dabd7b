//! Heading ids, as Mintlify and GitHub make them.

use rustc_hash::FxHashMap;

use super::mount::Flavor;

/// Gives the headings of one page their ids.
pub(super) struct Slugs {
    flavor: Flavor,
    seen: FxHashMap<String, usize>,
}

impl Slugs {
    pub(super) fn new(flavor: Flavor) -> Self {
        Self { flavor, seen: FxHashMap::default() }
    }

    /// `heading` has been through `append_curled`.
    pub(super) fn next(&mut self, heading: &str, level: u8) -> Option<String> {
        let heading = heading.trim().to_lowercase();
        let slug = match self.flavor {
            Flavor::Mintlify if level > 4 => return None,
            Flavor::Mintlify => {
                let mut slug = self.numbered(hyphenate(&heading), 2);
                slug.retain(|character| !"?,;:!'\"()[]{}".contains(character) && !is_emoji(character));
                slug
            }
            Flavor::GitHub => {
                let kept = heading.chars().filter(|&c| {
                    c.is_alphanumeric() || matches!(c, '-' | '_' | ' ' | '\u{300}'..='\u{36f}' | '\u{fe0f}')
                });
                self.numbered(kept.map(|character| if character == ' ' { '-' } else { character }).collect(), 1)
            }
        };
        (!slug.is_empty()).then_some(slug)
    }

    fn numbered(&mut self, base: String, first_suffix: usize) -> String {
        let mut slug = base.clone();
        while self.seen.contains_key(&slug) {
            let repeats = self.seen.entry(base.clone()).or_default();
            slug = format!("{base}-{}", *repeats + first_suffix);
            *repeats += 1;
        }
        self.seen.insert(slug.clone(), 0);
        slug
    }
}

fn hyphenate(heading: &str) -> String {
    let mut slug = String::new();
    let mut follows_word = false;
    for part in heading.split(|gap: char| gap.is_whitespace() || "-.!~*'()".contains(gap)) {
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

/// Appends prose with its straight quotes made curly, as Mintlify does before it makes an id.
pub(super) fn append_curled(prose: &str, heading: &mut String) {
    for character in prose.chars() {
        let opens = heading.chars().next_back().is_none_or(|last| last.is_whitespace() || "([{—–“‘".contains(last));
        heading.push(match (character, opens) {
            ('"', true) => '“',
            ('"', false) => '”',
            ('\'', true) => '‘',
            ('\'', false) => '’',
            _ => character,
        });
    }
}
