//! Finds a sentence's sequel, which is the list, table or code block that the sentence introduces.

use std::ops::Range;

use super::page::{Leaf, Page, Sentence, SentenceKind};
use crate::text::words;

impl Page {
    /// The leaves of the list, table or code block that a sentence introduces.
    pub(super) fn sequel_of(&self, index: usize) -> Range<u32> {
        let at = self.sentences[index].leaf;
        let direct = at + 1..self.leaves[at as usize].sequel_end;
        let points_ahead =
            || words::split(self.words_of(index)).any(|word| matches!(word, "following" | "follows" | "below"));
        // Code after a finished sentence is only an example.
        let is_meant = || points_ahead() || (self.ends_leaf(index) && !self.leaves[at as usize + 1].is_code);
        let announced = self.announced_by(index).or_else(|| self.flattened_list_under(index));
        announced.unwrap_or_else(|| if !direct.is_empty() && is_meant() { direct } else { 0..0 })
    }

    /// The leaves of the whole block after a sentence that ends in a colon, such as a note or a set of tabs. For a
    /// table cell, they are those of the lists and code inside it.
    pub(super) fn block_after<'a>(&'a self, index: usize) -> Range<u32> {
        let at = self.sentences[index].leaf;
        let (own, later) = (&self.leaves[at as usize], &self.leaves[at as usize + 1..]);
        let is_announced = own.column != 0 || (self.ends_leaf(index) && self.introduces(index));
        let starts_section = self.sentences.get(index + 1).is_some_and(|next| next.kind == SentenceKind::Heading);
        if !is_announced || starts_section || own.next_block_end <= at {
            return 0..0;
        }
        // The box that holds a later leaf, if it is beside the sentence and not outside the sentence's own box.
        let box_of = |leaf| self.containers_of(leaf).find(|each| each.first_leaf > at && each.parent == own.container);
        let end_of_run = |holds: &dyn Fn(&&'a Leaf) -> bool| at + 1 + later.iter().take_while(holds).count() as u32;
        // In MkDocs's Markdown, the tabs of a set have no block around them.
        let tabs_end = end_of_run(&|leaf| box_of(leaf).is_some_and(|each| self.extras.get(each.kind) == "tab"));
        // Notes and block quotes may stand between a sentence and its list.
        let is_beside =
            |leaf: &&Leaf| leaf.container == own.container && leaf.heading == own.heading && own.column == 0;
        let notes_end =
            end_of_run(&|leaf| box_of(leaf).is_some() || (leaf.is_aside && !own.is_aside && is_beside(leaf)));
        let list_end = self.leaves.get(notes_end as usize).filter(is_beside).map_or(0, |next| next.structure_end);
        at + 1..own.next_block_end.max(tabs_end).max(list_end)
    }

    fn ends_leaf(&self, index: usize) -> bool {
        self.sentences.get(index + 1).is_none_or(|next| next.leaf != self.sentences[index].leaf)
    }

    /// The leaves that an unfinished sentence introduces: the lists or code blocks after it, or else the next
    /// paragraph.
    fn announced_by(&self, index: usize) -> Option<Range<u32>> {
        let Sentence { leaf, kind, .. } = self.sentences[index];
        let is_prose =
            matches!(kind, SentenceKind::Prose | SentenceKind::Bullet) && !self.leaves[leaf as usize].is_label;
        if !(is_prose && self.ends_leaf(index) && self.introduces(index)) {
            return None;
        }
        let structure_at = |from: u32| {
            let is_content = |next: &&Leaf| next.structure_end != 0 || !(next.is_label || next.text.is_empty());
            let next = self.leaves[from as usize..].iter().find(is_content);
            next.filter(|next| next.structure_end != 0)
        };
        // A list may continue after a code block that interrupts it.
        let alike = |last: &&Leaf| {
            let mut later =
                std::iter::successors(structure_at(last.structure_end), |it| structure_at(it.structure_end));
            let next = if last.is_code { later.next() } else { later.find(|next| !next.is_code) };
            next.filter(|next| next.is_code == last.is_code)
        };
        let paragraph =
            || self.sentences.get(index + 1).filter(|next| next.kind == SentenceKind::Prose).map(|it| it.leaf + 1);
        let last = std::iter::successors(structure_at(leaf + 1), alike).last();
        let end = last.map(|last| last.structure_end).or_else(paragraph)?;
        Some(leaf + 1..end)
    }

    /// Finds the items that the author may have meant to nest under an item that ends in a colon. The published page
    /// does not show where they end, so this takes all the later items, up to the next one that ends in a colon.
    fn flattened_list_under(&self, index: usize) -> Option<Range<u32>> {
        let lacks_its_list =
            |leaf: &Leaf| leaf.depth > 0 && leaf.sequel_end == 0 && self.text[leaf.text_span()].ends_with(':');
        let at = self.sentences[index].leaf;
        let own = &self.leaves[at as usize];
        if !(self.may_have_flattened_lists && self.ends_leaf(index) && lacks_its_list(own)) {
            return None;
        }
        let may_belong = |next: &&Leaf| next.depth > own.depth || (next.depth == own.depth && !lacks_its_list(next));
        let count = self.leaves[at as usize + 1..].iter().take_while(may_belong).count();
        Some(at + 1..at + 1 + count as u32)
    }

    /// Records which sentence introduces each list that has no direct lead-in, such as a list inside a note.
    pub(super) fn mark_announcers(&mut self) {
        for index in 0..self.sentences.len() {
            for at in self.flattened_list_under(index).unwrap_or_default() {
                self.leaves[at as usize].announcer = Some(index as u32);
            }
            let Some(sequel) = self.announced_by(index) else { continue };
            let mut at = sequel.start.max(self.leaves[sequel.start as usize - 1].sequel_end);
            while at < sequel.end {
                let end = self.leaves[at as usize].structure_end.max(at);
                self.leaves[at as usize..end as usize].iter_mut().for_each(|it| it.announcer = Some(index as u32));
                at = end.max(at + 1);
            }
        }
    }
}
