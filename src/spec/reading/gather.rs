//! Collects the lines of a reading from a page.

use std::{collections::BTreeSet, ops::Range, sync::PoisonError};

use rustc_hash::FxHashMap;

use super::Reading;
use crate::spec::{
    SentenceId, Spec,
    marks::Mark,
    page::{Force, Leaf, Page, Sentence, SentenceKind},
};

/// The most bytes of a paragraph that are copied into the reading of each of its sentences. For a longer one, the
/// reading has the nearby sentences and a digest of the whole, so that any change is still noticed.
const LONGEST_PARAGRAPH: usize = 8 * 1024;

/// What one line of a reading is made from. The first number is the leaf that the line starts at.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum ReadingPart {
    Unit(u32),
    /// One sentence without the rest of its paragraph, such as a lead-in that is not quoted itself.
    Sentence(u32, usize),
    /// The digest of a very long paragraph.
    Digest(u32),
}

impl ReadingPart {
    fn leaf(&self) -> u32 {
        let (Self::Unit(leaf) | Self::Sentence(leaf, _) | Self::Digest(leaf)) = self;
        *leaf
    }
}

impl Page {
    /// Gathers the reading of some sentences. Links to `site_url`, where the spec is published, are not part of it.
    pub(crate) fn reading_of(&self, sentences: &[usize], site_url: &str) -> Reading {
        self.gather_reading(sentences, site_url, true)
    }

    pub(super) fn is_in_long_paragraph(&self, index: usize) -> bool {
        let Sentence { leaf, kind, .. } = self.sentences[index];
        matches!(kind, SentenceKind::Prose | SentenceKind::Bullet)
            && self.leaves[leaf as usize].text.len() > LONGEST_PARAGRAPH
    }

    /// The line that stands for a long paragraph in a reading.
    fn digest_line(&self, leaf: u32, site_url: &str) -> String {
        let mut digests = self.paragraph_digests.lock().unwrap_or_else(PoisonError::into_inner);
        let digest = digests.entry((leaf, site_url.to_owned())).or_insert_with(|| {
            let first = self.sentences.partition_point(|sentence| sentence.leaf < leaf);
            self.gather_reading(&[first], site_url, false).digest()
        });
        format!("(from a very long paragraph, whose digest is {digest})")
    }

    fn gather_reading(&self, sentences: &[usize], site_url: &str, may_shorten: bool) -> Reading {
        let leaf = |index: usize| &self.leaves[self.sentences[index].leaf as usize];
        let (mut lines, mut nested) = (BTreeSet::new(), FxHashMap::default());
        for &index in sentences {
            if may_shorten && self.is_in_long_paragraph(index) {
                lines.extend(self.unit_of(index).map(|at| ReadingPart::Sentence(self.sentences[at].leaf, at)));
                lines.insert(ReadingPart::Digest(self.sentences[index].leaf));
            } else {
                lines.extend([leaf(index).unit].into_iter().chain(leaf(index).head).map(ReadingPart::Unit));
            }
            let sequel = self.sequel_of(index);
            let quotes_an_item = || {
                let is_item = |&other: &usize| sequel.contains(&self.sentences[other].leaf);
                sentences.iter().any(is_item)
            };
            if !sequel.is_empty() && !quotes_an_item() {
                let own = &self.leaves[sequel.start as usize..sequel.end as usize];
                lines.extend(own.iter().map(|leaf| ReadingPart::Unit(leaf.unit)));
                let is_nested = |each: &&Leaf| each.depth > leaf(index).depth + 1 && !each.is_code;
                nested.extend(own.iter().filter(is_nested).map(|each| (each.unit, each.depth - leaf(index).depth - 1)));
            }
        }
        let announcers = |index| std::iter::successors(Some(index), |&at| Some(leaf(at).announcer? as usize)).skip(1);
        for lead_in in sentences.iter().flat_map(|&index| self.lead_ins_of(index).chain(announcers(index))) {
            if !lines.contains(&ReadingPart::Unit(leaf(lead_in).unit)) {
                lines.insert(ReadingPart::Sentence(self.sentences[lead_in].leaf, lead_in));
            }
        }
        if !self.footnotes.is_empty() {
            let notes: Vec<u32> = lines.iter().flat_map(|line| self.footnotes_of(line)).collect();
            lines.extend(notes.into_iter().map(|at| ReadingPart::Unit(self.leaves[at as usize].unit)));
        }
        let mut context = self.context_around(sentences);
        // This text is context and not a line, so that the entries of a version 1 lock, which lack it, still match.
        let announced = self.announced_leaves(sentences, &lines);
        context.extend(self.line_for_announced(&announced));
        let mut lines: Vec<ReadingPart> = lines.into_iter().collect();
        lines.sort_by_key(ReadingPart::leaf);
        let announced_marks = announced.iter().flat_map(|&at| self.marks_within(&self.leaves[at as usize].text));
        let marks = lines.iter().flat_map(|line| self.marks_in(line)).chain(announced_marks);
        context.extend(marks.filter_map(|mark| self.line_for_mark(mark, site_url)));
        let text = |line: ReadingPart| match line {
            // The nesting is recorded, because a bullet that moves under another one changes its meaning.
            ReadingPart::Unit(unit) => match nested.get(&unit) {
                Some(&levels) => "- ".repeat(levels.into()) + &self.unit_text(unit),
                None => self.unit_text(unit),
            },
            ReadingPart::Sentence(_, index) => self.marked(self.sentences[index].text_span()),
            ReadingPart::Digest(leaf) => self.digest_line(leaf, site_url),
        };
        let lines = lines.into_iter().map(text).filter(|line| !line.is_empty()).collect();
        Reading { context: Some(context.into_iter().collect()), lines }
    }

    /// Lists the normative leaves that some sentences introduce, and that `lines` do not have already. A block is left out
    /// if one of the sentences is in it, because the row is then about that part alone.
    fn announced_leaves(&self, sentences: &[usize], lines: &BTreeSet<ReadingPart>) -> Vec<u32> {
        let is_quoted = |block: &Range<u32>| sentences.iter().any(|&index| block.contains(&self.sentences[index].leaf));
        let is_missing = |&at: &u32| {
            let leaf = &self.leaves[at as usize];
            leaf.force != Some(Force::Informative) && !lines.contains(&ReadingPart::Unit(leaf.unit))
        };
        let blocks = sentences.iter().map(|&index| self.block_after(index));
        blocks.filter(|block| !block.is_empty() && !is_quoted(block)).flatten().filter(is_missing).collect()
    }

    /// The links, footnote references and other marks within a line.
    fn marks_in(&self, line: &ReadingPart) -> impl Iterator<Item = Mark> {
        let stretches: Vec<&Range<u32>> = match *line {
            ReadingPart::Unit(unit) => self.leaves_of(unit).map(|leaf| &leaf.text).collect(),
            ReadingPart::Sentence(_, index) => vec![&self.sentences[index].text],
            ReadingPart::Digest(_) => Vec::new(),
        };
        stretches.into_iter().flat_map(|text| self.marks_within(text))
    }

    fn marks_within(&self, text: &Range<u32>) -> impl Iterator<Item = Mark> {
        let from = self.marks.partition_point(|(at, _)| *at < text.start);
        self.marks[from..].iter().take_while(|(at, _)| *at <= text.end).map(|&(_, mark)| mark)
    }

    /// The leaves of the footnotes that a line refers to.
    fn footnotes_of(&self, line: &ReadingPart) -> impl Iterator<Item = u32> {
        let number = |mark| if let Mark::Footnote(number) = mark { Some(number) } else { None };
        let numbers: BTreeSet<u32> = self.marks_in(line).filter_map(number).collect();
        numbers.into_iter().filter_map(|number| self.footnotes.get(&number).cloned()).flatten()
    }

    fn leaves_of(&self, unit: u32) -> impl Iterator<Item = &Leaf> {
        let all = &self.leaves[unit as usize..self.leaves[unit as usize].unit_end as usize];
        all.iter().filter(move |leaf| leaf.unit == unit)
    }

    fn unit_text(&self, unit: u32) -> String {
        let (mut text, mut column) = (String::new(), 1);
        for leaf in self.leaves_of(unit) {
            // An empty cell has no leaf, but it needs a bar to keep the next cell in its column.
            text.push_str(&" |".repeat(leaf.column.saturating_sub(column) as usize));
            column = column.max(leaf.column);
            text.extend([" ", &self.text_to_lock(leaf)]);
        }
        text.trim().to_owned()
    }
}

impl Spec {
    /// Adds the lead-ins that govern some sentences, and returns them all in page order.
    pub(crate) fn with_phrases(&self, sentences: &[SentenceId]) -> Vec<SentenceId> {
        let phrase = |&id: &SentenceId| {
            self.page(id.page).phrase_of(id.index).into_iter().map(move |index| SentenceId { index, ..id })
        };
        let mut all: Vec<_> = sentences.iter().flat_map(phrase).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// Drops the sentences that are only context for another one: its lead-in, column header or row name.
    pub(crate) fn without_context(&self, sentences: &[SentenceId]) -> Vec<SentenceId> {
        let context =
            |&id: &SentenceId| self.page(id.page).context_of(id.index).map(move |index| SentenceId { index, ..id });
        let needed = |&id: &SentenceId| self.with_context(&[id]).into_iter().filter(move |&other| other != id);
        let mut skipped: BTreeSet<SentenceId> = sentences.iter().flat_map(|id| context(id).chain(needed(id))).collect();
        sentences.iter().copied().filter(|&id| skipped.insert(id)).collect()
    }

    pub(crate) fn reading_of(&self, sentences: &[SentenceId]) -> Reading {
        self.gather_reading(sentences, true)
    }

    /// Whether some sentences still have a reading that the lock stored.
    pub(crate) fn has_reading(&self, sentences: &[SentenceId], locked: &Reading) -> bool {
        // Version 1 of the lock, which has no contexts, stored even very long paragraphs whole.
        self.gather_reading(sentences, locked.context.is_some()) == *locked
    }

    fn gather_reading(&self, sentences: &[SentenceId], may_shorten: bool) -> Reading {
        let (mut context, mut lines) = (Vec::new(), Vec::new());
        for on_page in self.with_phrases(sentences).chunk_by(|a, b| a.page == b.page) {
            let (page, indexes) = (on_page[0].page, on_page.iter().map(|id| id.index).collect::<Vec<_>>());
            let reading = self.page(page).gather_reading(&indexes, self.site_url(self[page].area), may_shorten);
            context.extend(reading.context.into_iter().flatten());
            lines.extend(reading.lines);
        }
        Reading { context: Some(context), lines }
    }
}
