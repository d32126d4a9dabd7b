//! The section that a link's fragment means. A site may take more than the ids that stand on its page.

use std::ops::RangeInclusive;

use super::{
    page::Page,
    syntax::{Flavor, Syntax},
};

impl Page {
    /// Section 0 is the whole page.
    pub(crate) fn scope_of(&self, anchor: &str) -> Option<usize> {
        let by_site = || match self.syntax {
            Syntax::Rfc => self.rfc_scope(anchor),
            syntax if syntax.flavor() == Flavor::GitHub => self.github_scope(anchor),
            _ => None,
        };
        // Every browser knows `#top`.
        self.id(anchor).or_else(by_site).or_else(|| anchor.eq_ignore_ascii_case("top").then_some(0))
    }

    fn id(&self, id: &str) -> Option<usize> {
        self.anchors.get(id).or_else(|| self.aliases.get(id)).copied()
    }

    fn github_scope(&self, anchor: &str) -> Option<usize> {
        let id = anchor.strip_prefix("user-content-").unwrap_or(anchor);
        let by_lines = || {
            let line = |end: &str| end.strip_prefix('L')?.split('C').next()?.parse::<u32>().ok();
            let (first, last) = anchor.split_once('-').unwrap_or((anchor, anchor));
            let (first, last) = (line(first)?, line(last)?);
            (1..=self.lines).contains(&first).then(|| self.section_of_lines(first.min(last)..=first.max(last)))
        };
        self.id(id).or_else(by_lines).or_else(|| self.id(&id.to_lowercase()))
    }

    /// duvet takes a number with either word before it, or with none.
    fn rfc_scope(&self, anchor: &str) -> Option<usize> {
        let bare = ["section-", "appendix-"].iter().find_map(|word| anchor.strip_prefix(word)).unwrap_or(anchor);
        let (number, paragraph) = bare.split_once('-').map_or((bare, None), |(number, rest)| (number, Some(rest)));
        let number = number.trim_end_matches('.');
        let section = ["section-", "appendix-"].iter().find_map(|word| self.id(&format!("{word}{number}")))?;
        paragraph.is_none_or(|paragraph| self.may_have_paragraph(section, paragraph)).then_some(section)
    }

    /// Paragraphs are numbered in the XML, which the text does not show. But each takes a line and a blank one.
    fn may_have_paragraph(&self, section: usize, paragraph: &str) -> bool {
        let sentences = &self.sentences[self.sections[section].sentences.clone()];
        let ends = sentences.first().zip(sentences.last());
        let lines = ends.map_or(0, |(first, last)| last.span.end.line.saturating_sub(first.span.start.line));
        let numbers: Result<Vec<u32>, _> = paragraph.split('.').map(str::parse).collect();
        numbers.is_ok_and(|numbers| (1..=lines / 2).contains(&numbers[0]))
    }

    /// The innermost section that holds these lines of the file.
    pub(super) fn section_of_lines(&self, lines: RangeInclusive<u32>) -> usize {
        let after = self.sentences.partition_point(|sentence| sentence.span.start.line <= *lines.end());
        let first = self.sentences.partition_point(|sentence| sentence.span.end.line < *lines.start());
        let Some(last) = after.checked_sub(1) else { return 0 };
        self.common_section(self.sentences[first.min(last)].section(), self.sentences[last].section())
    }
}
