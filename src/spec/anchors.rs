//! Finds the section that an anchor, the part of a link after `#`, leads to.

use std::ops::RangeInclusive;

use super::page::Page;

/// Reduces an anchor or a heading to its letters in lower case, to compare anchors that are spelled differently.
///
/// `#cancellation-1` and `#Meta` are then the same as `#cancellation` and `#_meta`.
pub(crate) fn anchor_letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|character| character.is_alphabetic()).flat_map(char::to_lowercase)
}

impl Page {
    /// The section that an anchor leads to on the published page. Section 0 is the whole page.
    pub(crate) fn section_for_anchor(&self, anchor: &str) -> Option<usize> {
        // Every browser knows `#top`.
        let top = if anchor.eq_ignore_ascii_case("top") { Some(0) } else { None };
        self.section_with_id(anchor).or_else(|| self.format.as_ref()?.section_at(self, anchor)).or(top)
    }

    pub(super) fn section_with_id(&self, id: &str) -> Option<usize> {
        self.anchors.get(id).or_else(|| self.aliases.get(id)).copied()
    }

    /// The first section whose title has the anchor's letters and digits. duvet names headings in that way.
    pub(super) fn section_titled_like(&self, anchor: &str) -> Option<usize> {
        let digits = |name: &str| name.replace(|each: char| !each.is_numeric(), "");
        let is_alike =
            |title: &str| anchor_letters(title).eq(anchor_letters(anchor)) && digits(title) == digits(anchor);
        self.sections.iter().position(|section| anchor.contains(char::is_alphanumeric) && is_alike(&section.title))
    }

    /// The innermost section that holds these lines of the file.
    pub(super) fn section_of_lines(&self, lines: RangeInclusive<u32>) -> usize {
        let after = self.sentences.partition_point(|sentence| sentence.span.start.line <= *lines.end());
        let first = self.sentences.partition_point(|sentence| sentence.span.end.line < *lines.start());
        let Some(last) = after.checked_sub(1) else { return 0 };
        self.common_section(self.sentences[first.min(last)].section(), self.sentences[last].section())
    }
}
