//! Gathers a rule's reading: all the text that its meaning depends on. The lock stores readings to notice changes.
//!
//! For the bullet "empty frames" under "This applies to UDP. A relay MUST drop:", the reading is that paragraph and
//! that bullet. For the lead-in alone, it is the paragraph and the whole list. `context` adds the headings above them.

use std::{collections::BTreeSet, ops::Range, sync::PoisonError};

use rustc_hash::FxHashMap;

use super::{
    SentenceId, Spec, context,
    marks::{Element, Mark},
    page::{Leaf, Page, Sentence, SentenceKind},
};
use crate::{
    memo::Digest,
    text::{code, words},
};

/// A paragraph with more bytes is not copied into the reading of each of its sentences. A reading has the nearby
/// sentences and a digest of the whole, so that any change is still noticed.
const LONGEST_PARAGRAPH: usize = 8 * 1024;

/// All the text that a rule depends on.
#[derive(Debug, Clone, Default)]
pub(crate) struct Reading {
    /// What is above and around the rule, and the documents that it links. A lock of version 1 did not store this.
    context: Option<Vec<String>>,
    /// One line for each paragraph, bullet, table row or code block.
    lines: Vec<String>,
}

impl Reading {
    pub(crate) fn new(context: Option<Vec<String>>, lines: Vec<String>) -> Self {
        Self { context, lines }
    }

    pub(crate) fn context(&self) -> Option<&[String]> {
        self.context.as_deref()
    }

    pub(crate) fn lines(&self) -> &[String] {
        &self.lines
    }

    /// The reading's lines, without the context.
    pub(crate) fn text(&self) -> String {
        self.lines.join("\n")
    }

    /// Gives this reading and a later one as texts for a person to compare. Each starts with the lines of its context
    /// that the other does not have, in brackets.
    pub(crate) fn texts_to_compare(&self, later: &Self) -> (String, String) {
        if self.has_same_context(later) {
            return (self.text(), later.text());
        }
        let text = |own: &Self, other: &Self| {
            let shared: Vec<String> = other.comparable_context().collect();
            let context = own.context().unwrap_or_default().iter();
            let differing = context.filter(|line| !shared.contains(&comparable_context_line(line)));
            differing.map(|line| format!("[{line}]\n")).collect::<String>() + &own.text()
        };
        (text(self, later), text(later, self))
    }

    /// A digest of the lines and the context. Readings that differ only in what is ignored have the same digest.
    pub(crate) fn digest(&self) -> String {
        Digest::of(self.comparable_context().chain([comparable_text(&self.lines)])).short(12)
    }

    /// A digest of the lines that a later reading has lost and gained. Rows with the same digest share one change.
    pub(crate) fn digest_of_change(&self, later: &Self) -> String {
        let has_contexts = self.context.is_some() && later.context.is_some();
        let [before, after] = [self, later].map(|reading| {
            let mut lines: Vec<String> = reading.lines.chunks(1).map(comparable_text).collect();
            if has_contexts {
                lines.extend(reading.comparable_context());
            }
            lines
        });
        let [before_set, after_set] = [&before, &after].map(BTreeSet::from_iter);
        if before_set == after_set {
            // The lines were only reordered or repeated.
            return Digest::of([self.digest(), later.digest()]).short(8);
        }
        let lost = before_set.difference(&after_set).map(|line| format!("-{line}"));
        Digest::of(lost.chain(after_set.difference(&before_set).map(|line| format!("+{line}")))).short(8)
    }

    /// Whether two readings have the same lines, whatever their contexts are.
    pub(crate) fn has_same_lines(&self, other: &Self) -> bool {
        is_same_text(&self.lines, &other.lines)
    }

    /// Whether one of the lines has this sentence in it.
    pub(crate) fn contains(&self, sentence: &str) -> bool {
        comparable_text(&self.lines).contains(comparable_text(&[sentence.to_owned()]).trim_end())
    }

    /// Whether each line of this reading is a line of another.
    pub(crate) fn is_part_of(&self, whole: &Self) -> bool {
        self.lines.chunks(1).all(|line| whole.lines.chunks(1).any(|other| is_same_text(line, other)))
    }

    /// A context that was never stored cannot show a change, so it counts as the same.
    pub(crate) fn has_same_context(&self, other: &Self) -> bool {
        self.context.is_none()
            || other.context.is_none()
            || self.context == other.context
            || self.comparable_context().eq(other.comparable_context())
    }

    /// The headings and other lines of the context, in the form that they are compared in.
    fn comparable_context(&self) -> impl Iterator<Item = String> {
        let mut lines: Vec<String> = self.context().unwrap_or_default().iter().map(comparable_context_line).collect();
        // A page's title and its first heading may differ only in their form.
        lines.dedup();
        lines.into_iter()
    }
}

impl PartialEq for Reading {
    fn eq(&self, other: &Self) -> bool {
        self.has_same_lines(other) && self.has_same_context(other)
    }
}

fn comparable_context_line(line: &String) -> String {
    context::comparable_title(line).unwrap_or_else(|| comparable_text(std::slice::from_ref(line)))
}

/// Whether two texts differ at most in typography and in what is marked as code.
pub(crate) fn is_same_text(one: &[String], other: &[String]) -> bool {
    one == other || comparable_text(one) == comparable_text(other)
}

/// The form that lines are compared in. It has no backticks, and none of the spaces that wrapping adds to Chinese.
fn comparable_text(lines: &[String]) -> String {
    let mut plain = String::with_capacity(lines.iter().map(|line| line.len() + 1).sum());
    for line in lines {
        plain.extend(code::untypeset_text(line).split('`').chain(["\n"]));
    }
    if !plain.is_ascii() {
        let mut last = ' ';
        plain.retain(|each| !(words::is_unspaced(std::mem::replace(&mut last, each)) && each == ' '));
    }
    plain
}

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

    fn is_in_long_paragraph(&self, index: usize) -> bool {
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
        let mut lines: Vec<ReadingPart> = lines.into_iter().collect();
        lines.sort_by_key(ReadingPart::leaf);
        let mut context = self.context_around(sentences);
        for mark in lines.iter().flat_map(|line| self.marks_in(line)) {
            if let Mark::Open(Element::Link(target)) = mark {
                context.extend(context::line_for_link(self.extras.get(target), site_url));
            }
        }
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

    /// The links, footnote references and other marks within a line.
    fn marks_in(&self, line: &ReadingPart) -> impl Iterator<Item = Mark> {
        let stretches: Vec<&Range<u32>> = match *line {
            ReadingPart::Unit(unit) => self.leaves_of(unit).map(|leaf| &leaf.text).collect(),
            ReadingPart::Sentence(_, index) => vec![&self.sentences[index].text],
            ReadingPart::Digest(_) => Vec::new(),
        };
        stretches.into_iter().flat_map(|text| {
            let from = self.marks.partition_point(|(at, _)| *at < text.start);
            self.marks[from..].iter().take_while(|(at, _)| *at <= text.end).map(|&(_, mark)| mark)
        })
    }

    /// The leaves of the footnotes that a line refers to.
    fn footnotes_of(&self, line: &ReadingPart) -> impl Iterator<Item = u32> {
        let number = |mark| if let Mark::Footnote(number) = mark { Some(number) } else { None };
        let numbers: BTreeSet<u32> = self.marks_in(line).filter_map(number).collect();
        numbers.into_iter().filter_map(|number| self.footnotes.get(&number).cloned()).flatten()
    }

    /// The leaves of the list, table or code block that a sentence introduces.
    pub(super) fn sequel_of(&self, index: usize) -> Range<u32> {
        let at = self.sentences[index].leaf;
        let direct = at + 1..self.leaves[at as usize].sequel_end;
        let points_ahead =
            || words::split(self.words_of(index)).any(|word| matches!(word, "following" | "follows" | "below"));
        // Code after a finished sentence is only an example.
        let is_meant = || points_ahead() || (self.ends_leaf(index) && !self.leaves[at as usize + 1].is_code);
        self.announced_by(index).unwrap_or_else(|| if !direct.is_empty() && is_meant() { direct } else { 0..0 })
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

    /// A sentence's name for `--at`. It holds digests of the page's URL and the reading's lines, so it expires when
    /// they change. The site's permalinks use it too, which is why the context is left out.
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
        let words = self.page(id.page).words_of(id.index);
        page_name(&self[id.page].url) + &Digest::of([&self.digest_of_lines(id), words]).short(8)
    }

    /// A digest of the lines of one sentence's reading, without its context.
    pub(crate) fn digest_of_lines(&self, id: SentenceId) -> String {
        let (page, sentence) = (self.page(id.page), &self[id]);
        let digest = || Digest::of([comparable_text(&self.reading_of(&[id]).lines)]).short(16);
        if page.is_in_long_paragraph(id.index) {
            return digest();
        }
        // A paragraph's sentences mostly share one reading. Hashing it for each of them would take quadratic time.
        let shared = (sentence.leaf, page.sequel_of(id.index), sentence.lead_in(), page.phrase_of(id.index).len());
        let mut digests = page.reading_digests.lock().unwrap_or_else(PoisonError::into_inner);
        digests.entry(shared).or_insert_with(digest).clone()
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
