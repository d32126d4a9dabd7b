//! Starts a section at each heading, and gives it its id.

use super::{Builder, OpenLeaf, OpenedBy};
use crate::spec::{marks::Mark, normative, page::Section};

impl Builder<'_> {
    pub(super) fn start_section(&mut self, heading: &OpenLeaf, level: u8) {
        let Some(anchor) = self.heading_id.take().or_else(|| self.id_of(heading, level)) else { return };
        self.end_sections(level);
        let page = &mut self.page;
        let parent = std::mem::replace(&mut self.section, page.sections.len());
        // An element may have taken the id already, and a page has each id once.
        if !page.anchors.contains_key(&anchor) {
            page.marks.insert(heading.mark, (heading.start as u32, Mark::Id(page.extras.add(&anchor))));
            self.fresh_ids.push(anchor.clone());
        }
        page.anchors.extend(self.fresh_ids.drain(..).map(|id| (id, self.section)));
        let title = page.text[heading.start..].trim().to_owned();
        let is_history = page.sections[parent].is_history || normative::names_history(&title);
        page.sections.push(Section {
            title,
            anchor: Some(anchor),
            level,
            parent,
            is_history,
            sentences: page.sentences.len()..0,
        });
    }

    fn id_of(&mut self, heading: &OpenLeaf, level: u8) -> Option<String> {
        let is_html = self.blocks.last().is_some_and(|block| block.opened_by != OpenedBy::Markdown);
        if is_html && !self.dialect.names_html_headings {
            return self.fresh_ids.last().cloned();
        }
        if self.dialect.takes_custom_ids
            && let Some(id) = self.take_custom_id(heading)
        {
            return Some(id);
        }
        let text = if is_html { self.heading.trim() } else { &self.heading };
        Some((self.dialect.heading_id)(&mut self.slugs, text, level)).filter(|id| !id.is_empty())
    }

    /// Removes a final `{#id}` from the heading's text, and returns the id.
    fn take_custom_id(&mut self, heading: &OpenLeaf) -> Option<String> {
        let (title, id) = self.page.text[heading.start..].trim_end().strip_suffix('}')?.rsplit_once("{#")?;
        if self.dialect.python_extensions.is_some() && !title.is_empty() && !title.ends_with(' ') {
            return None;
        }
        let (end, id) = (heading.start + title.trim_end().len(), id.trim().to_owned());
        self.page.text.truncate(end);
        self.page.code.truncate(self.page.code.partition_point(|span| span.end as usize <= end));
        self.page.marks[heading.mark..].iter_mut().for_each(|(at, _)| *at = (*at).min(end as u32));
        Some(id).filter(|id| !id.is_empty())
    }

    /// Ends the sections whose headings are at this leaf or after it. The next text belongs to the section around them.
    pub(in super::super) fn end_headings_after(&mut self, first_leaf: u32) {
        let kept = self.headings.partition_point(|&(_, leaf)| leaf < first_leaf);
        if let Some(&(level, _)) = self.headings.get(kept) {
            self.end_sections(level);
            self.headings.truncate(kept);
        }
    }

    /// Ends the open sections that a heading of this level does not belong to.
    pub(super) fn end_sections(&mut self, level: u8) {
        while self.section != 0 && self.page.sections[self.section].level >= level {
            let section = &mut self.page.sections[self.section];
            section.sentences.end = self.page.sentences.len();
            self.section = section.parent;
        }
    }
}
