//! Gathers a rule's reading: all the text that its meaning depends on. The lock stores readings to notice changes.
//!
//! For the bullet "empty frames" under "This applies to UDP. A relay MUST drop:", the reading is that paragraph and
//! that bullet. For the lead-in alone, it is the paragraph and the whole list.

use std::{collections::BTreeSet, ops::Range, sync::PoisonError};

use rustc_hash::FxHashMap;

use super::{
    SentenceId, Setting, Spec,
    marks::Mark,
    page::{Kind, Leaf, Page, Sentence},
};
use crate::{
    memo::Digest,
    text::{code, words},
};

/// The text that a rule depends on, with one line for each paragraph, bullet, table row or code block.
#[derive(Debug, Clone, Default)]
pub(crate) struct Reading(Vec<String>);

/// What a person saw when they confirmed a row.
#[derive(Debug, Clone)]
pub(crate) struct Seen {
    /// The URL of the section that held the sentence.
    pub(crate) url: String,
    /// The URLs of other sections that held pieces of the quote.
    pub(crate) sections: Vec<String>,
    pub(crate) setting: Setting,
    /// The row's sentences with the lead-ins that govern them, in page order.
    pub(crate) sentences: Vec<String>,
    pub(crate) reading: Reading,
    /// Other sections that already had the same sentence. If it is now found only there, it was deleted and not moved.
    pub(crate) twins: Vec<String>,
}

impl Reading {
    pub(crate) fn lines(&self) -> &[String] {
        &self.0
    }

    pub(crate) fn text(&self) -> String {
        self.0.join("\n")
    }

    pub(crate) fn digest(&self) -> String {
        self.hash().short(12)
    }

    fn hash(&self) -> Digest {
        Digest::of([self.plain()])
    }

    pub(crate) fn is_part_of(&self, whole: &Self) -> bool {
        self.0.iter().all(|line| whole.0.iter().any(|other| Self(vec![line.clone()]) == Self(vec![other.clone()])))
    }

    /// The text that readings are compared by. It has no backticks, and none of the spaces that wrapping adds to
    /// Chinese.
    fn plain(&self) -> String {
        let mut plain = String::with_capacity(self.0.iter().map(|line| line.len() + 1).sum());
        for line in &self.0 {
            plain.extend(code::untypeset_text(line).split('`').chain(["\n"]));
        }
        if !plain.is_ascii() {
            let mut last = ' ';
            plain.retain(|each| !(words::is_unspaced(std::mem::replace(&mut last, each)) && each == ' '));
        }
        plain
    }
}

impl From<Vec<String>> for Reading {
    fn from(lines: Vec<String>) -> Self {
        Self(lines)
    }
}

impl PartialEq for Reading {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.plain() == other.plain()
    }
}

/// What one line of a reading is made from. The first number is the leaf that the line starts at.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum ReadingPart {
    Unit(u32),
    /// A lead-in that is not quoted itself. It is read without the rest of its paragraph.
    LeadIn(u32, usize),
}

impl ReadingPart {
    fn leaf(&self) -> u32 {
        let (Self::Unit(leaf) | Self::LeadIn(leaf, _)) = self;
        *leaf
    }
}

impl Page {
    pub(crate) fn reading_of(&self, sentences: &[usize]) -> Reading {
        let leaf = |index: usize| &self.leaves[self.sentences[index].leaf as usize];
        let (mut lines, mut nested) = (BTreeSet::new(), FxHashMap::default());
        for &index in sentences {
            lines.extend([leaf(index).unit].into_iter().chain(leaf(index).head).map(ReadingPart::Unit));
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
                lines.insert(ReadingPart::LeadIn(self.sentences[lead_in].leaf, lead_in));
            }
        }
        if !self.footnotes.is_empty() {
            let notes: Vec<u32> = lines.iter().flat_map(|line| self.footnotes_of(line)).collect();
            lines.extend(notes.into_iter().map(|at| ReadingPart::Unit(self.leaves[at as usize].unit)));
        }
        let mut lines: Vec<ReadingPart> = lines.into_iter().collect();
        lines.sort_by_key(ReadingPart::leaf);
        let text = |line: ReadingPart| match line {
            // The nesting is recorded, because a bullet that moves under another one changes its meaning.
            ReadingPart::Unit(unit) => match nested.get(&unit) {
                Some(&levels) => "- ".repeat(levels.into()) + &self.unit_text(unit),
                None => self.unit_text(unit),
            },
            ReadingPart::LeadIn(_, index) => self.marked(self.sentences[index].text_span()),
        };
        Reading(lines.into_iter().map(text).filter(|line| !line.is_empty()).collect())
    }

    /// The leaves of the footnotes that a line refers to.
    fn footnotes_of(&self, line: &ReadingPart) -> impl Iterator<Item = u32> {
        let stretches: Vec<&Range<u32>> = match *line {
            ReadingPart::Unit(unit) => self.leaves_of(unit).map(|leaf| &leaf.text).collect(),
            ReadingPart::LeadIn(_, index) => vec![&self.sentences[index].text],
        };
        let marks = stretches.into_iter().flat_map(|text| {
            let from = self.marks.partition_point(|(at, _)| *at < text.start);
            self.marks[from..].iter().take_while(|(at, _)| *at <= text.end)
        });
        let numbers: BTreeSet<&u32> =
            marks.filter_map(|(_, mark)| if let Mark::Footnote(number) = mark { Some(number) } else { None }).collect();
        numbers.into_iter().filter_map(|number| self.footnotes.get(number).cloned()).flatten()
    }

    /// The leaves of the list, table or code block that a sentence introduces.
    pub(super) fn sequel_of(&self, index: usize) -> Range<u32> {
        let at = self.sentences[index].leaf;
        let direct = at + 1..self.leaves[at as usize].sequel_end;
        let points_ahead =
            || words::split(self.words_of(index)).any(|word| matches!(word, "following" | "follows" | "below"));
        // Code after a finished sentence is only an example.
        let is_meant = || points_ahead() || (self.ends_leaf(index) && !self.leaves[at as usize + 1].is_code);
        self.announced_by(index).or_else(|| (!direct.is_empty() && is_meant()).then_some(direct)).unwrap_or(0..0)
    }

    fn ends_leaf(&self, index: usize) -> bool {
        self.sentences.get(index + 1).is_none_or(|next| next.leaf != self.sentences[index].leaf)
    }

    /// The leaves that an unfinished sentence introduces: the lists or code blocks after it, or else the next
    /// paragraph.
    fn announced_by(&self, index: usize) -> Option<Range<u32>> {
        let Sentence { leaf, kind, .. } = self.sentences[index];
        let is_prose = matches!(kind, Kind::Prose | Kind::Bullet) && !self.leaves[leaf as usize].is_label;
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
        let paragraph = || self.sentences.get(index + 1).filter(|next| next.kind == Kind::Prose).map(|it| it.leaf + 1);
        let last = std::iter::successors(structure_at(leaf + 1), alike).last();
        let end = last.map(|last| last.structure_end).or_else(paragraph)?;
        Some(leaf + 1..end)
    }

    /// Records which sentence introduces each list that has no direct lead-in, such as a list inside a note.
    pub(super) fn mark_announcers(&mut self) {
        for index in 0..self.sentences.len() {
            let Some(sequel) = self.announced_by(index) else { continue };
            let mut at = sequel.start.max(self.leaves[sequel.start as usize - 1].sequel_end);
            while at < sequel.end {
                let end = self.leaves[at as usize].structure_end.max(at);
                self.leaves[at as usize..end as usize].iter_mut().for_each(|it| it.announcer = Some(index as u32));
                at = end.max(at + 1);
            }
        }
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
            text.extend([" ", &self.marked(leaf.text.start as usize..leaf.text.end as usize)]);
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
    pub(crate) fn principal(&self, sentences: &[SentenceId]) -> Vec<SentenceId> {
        let context =
            |&id: &SentenceId| self.page(id.page).context_of(id.index).map(move |index| SentenceId { index, ..id });
        let needed = |&id: &SentenceId| self.in_full(&[id]).into_iter().filter(move |&other| other != id);
        let mut skipped: BTreeSet<SentenceId> = sentences.iter().flat_map(|id| context(id).chain(needed(id))).collect();
        sentences.iter().copied().filter(|&id| skipped.insert(id)).collect()
    }

    pub(crate) fn reading_of(&self, sentences: &[SentenceId]) -> Reading {
        let on_page = |same: &[SentenceId]| {
            self.page(same[0].page).reading_of(&same.iter().map(|id| id.index).collect::<Vec<_>>()).0
        };
        Reading(self.with_phrases(sentences).chunk_by(|a, b| a.page == b.page).flat_map(on_page).collect())
    }

    /// A sentence's name for `--at`. It holds digests of the page's URL and the reading, so it expires when they
    /// change.
    ///
    /// If a page repeats a sentence with the same reading, the later names end in `-2`, `-3` and so on.
    pub(crate) fn name_of(&self, id: SentenceId) -> String {
        let (page, stem) = (self.page(id.page), self.unnumbered_name(id));
        let number_all = || {
            let mut seen: FxHashMap<String, u32> = FxHashMap::default();
            let number = |index| {
                let has_twin = self.sentences_on_page_with(id.page, page.words_of(index)).nth(1).is_some();
                if !has_twin {
                    return 1;
                }
                *seen
                    .entry(self.unnumbered_name(SentenceId { index, ..id }))
                    .and_modify(|count| *count += 1)
                    .or_insert(1)
            };
            (0..page.sentences.len()).map(number).collect()
        };
        let is_first = self.sentences_on_page_with(id.page, page.words_of(id.index)).next() == Some(id);
        match if is_first { 1 } else { page.twin_numbers.get_or_init(number_all)[id.index] } {
            1 => stem,
            number => format!("{stem}-{number}"),
        }
    }

    fn unnumbered_name(&self, id: SentenceId) -> String {
        let (page, sentence) = (self.page(id.page), &self[id]);
        // A paragraph's sentences mostly share one reading. Hashing it for each of them would take quadratic time.
        let shared = (sentence.leaf, page.sequel_of(id.index), sentence.lead_in(), page.phrase_of(id.index).len());
        let mut digests = page.reading_digests.lock().unwrap_or_else(PoisonError::into_inner);
        let reading = digests.entry(shared).or_insert_with(|| self.reading_of(&[id]).hash().short(16));
        page_name(&self[id.page].url) + &Digest::of([reading, page.words_of(id.index)]).short(8)
    }

    /// Finds the sentence that `name_of` gave a name. Returns None if the name has expired.
    pub(crate) fn sentence_named(&self, name: &str) -> Option<SentenceId> {
        let files = self.files().filter(|&file| name.starts_with(&page_name(&self[file].url)));
        let all_on = |page| (0..self.page(page).sentences.len()).map(move |index| SentenceId { page, index });
        let mut sentences = files.filter_map(|file| self.read(file).ok()).flat_map(all_on);
        sentences.find(|&id| name.starts_with(&self.unnumbered_name(id)) && self.name_of(id) == name)
    }
}

fn page_name(url: &str) -> String {
    format!("s{}-", Digest::of([url]).short(4))
}
