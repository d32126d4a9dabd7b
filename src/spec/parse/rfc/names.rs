//! Makes the `#name-…` anchors that an RFC's HTML gives its sections, figures and tables.

use rustc_hash::FxHashSet;

use crate::spec::slug;

/// xml2rfc cuts a name to this length. It takes up to `LONGEST` bytes if that tells the name from an earlier one.
const USUAL: usize = 32;
const LONGEST: usize = 40;
const MOST_REPEATS: usize = 99;

#[derive(Default)]
pub(super) struct NameAnchors(FxHashSet<String>);

impl NameAnchors {
    pub(super) fn next(&mut self, title: &str) -> String {
        let is_gap = |character: char| character.is_whitespace() || character == '/';
        let mut text = slug::ascii(&format!("name-{title}")).to_lowercase();
        text.retain(|character| character.is_alphanumeric() || is_gap(character) || matches!(character, '-' | '_'));
        let whole = slug::with_separator(text.trim(), '-', is_gap);
        let cut = |length: usize| &whole[..length.min(whole.len())];
        let free = (USUAL..=LONGEST).map(|length| cut(length).to_owned());
        let numbered = (2..=MOST_REPEATS).map(|repeat| format!("{}-{repeat}", cut(LONGEST)));
        let name = free.chain(numbered).find(|name| !self.0.contains(name)).unwrap_or(whole.clone());
        self.0.insert(name.clone());
        name
    }
}

/// The name that duvet gives an unnumbered section.
pub(super) fn duvet_name(title: &str) -> String {
    format!("name-{}", slug::plain(title))
}
