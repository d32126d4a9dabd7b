//! A page as its readers see it. The one parse serves matching, statements and rendering.

use std::{
    ops::Range,
    sync::{Mutex, OnceLock},
};

use rustc_hash::FxHashMap;

use super::{
    lookup::Stems,
    marks::{Extras, Mark},
    syntax::Syntax,
};
use crate::{
    source::Span,
    text::{
        code::Spelling,
        keyword::{Keyword, Level},
        written,
    },
};

#[derive(Debug, Default)]
pub(crate) struct Page {
    pub(crate) title: Option<String>,
    /// Whether that title is one of a changelog.
    pub(super) is_history: bool,
    pub(super) syntax: Syntax,
    /// How many its file has.
    pub(super) lines: u32,
    /// All visible text, with a line break after each block.
    pub(crate) text: String,
    /// The same text in the normal form of `text::words`.
    pub(crate) normal: String,
    /// The structure, by position in `text`. Every `Open` has its `Close`.
    pub(crate) marks: Vec<(u32, Mark)>,
    pub(crate) extras: Extras,
    /// The code spans in `text`.
    pub(super) code: Vec<Range<u32>>,
    pub(super) leaves: Vec<Leaf>,
    /// The leaves of each footnote.
    pub(super) footnotes: FxHashMap<u32, Range<u32>>,
    pub(crate) sentences: Vec<Sentence>,
    /// Section 0 is the whole page; the others are the headings that have an id.
    pub(crate) sections: Vec<Section>,
    /// Each id on the page, and the section that is its scope.
    pub(crate) anchors: FxHashMap<String, usize>,
    /// Other names that its site has for sections. They are no ids on the rendered page.
    pub(super) aliases: FxHashMap<String, usize>,
    /// For each sentence, its place among those with its words and its reading.
    pub(super) twin_numbers: OnceLock<Vec<u32>>,
    /// The sentences that open bullets, by their lead-in and their words.
    pub(super) sorted_bullets: OnceLock<Vec<u32>>,
    pub(super) stems: OnceLock<Stems>,
    pub(super) parties: OnceLock<Vec<Option<&'static str>>>,
    pub(super) may_have_numbers: OnceLock<bool>,
    pub(super) reading_digests: Mutex<FxHashMap<ReadingKey, String>>,
}

/// What decides a sentence's reading: its leaf, its sequel, its lead-in, and the length of its phrase.
type ReadingKey = (u32, Range<u32>, Option<usize>, usize);

#[derive(Debug, Default)]
pub(crate) struct Section {
    pub(crate) title: String,
    pub(crate) anchor: Option<String>,
    pub(crate) level: u8,
    pub(crate) parent: usize,
    /// Whether it or a section around it tells of changes or removed rules.
    pub(super) is_history: bool,
    /// With those of its subsections.
    pub(crate) sentences: Range<usize>,
}

/// A block that holds text: a paragraph, a heading, a cell or a code block. The numbers are those of other leaves.
#[derive(Debug, Clone, Default)]
pub(super) struct Leaf {
    pub(super) text: Range<u32>,
    /// The first leaf of its bullet or table row, or else itself.
    pub(super) unit: u32,
    /// On that first leaf, where the bullet or row ends.
    pub(super) unit_end: u32,
    /// For a cell, its column from 1, and the row that heads its table.
    pub(super) column: u32,
    pub(super) head: Option<u32>,
    /// Where the list, table or code block ends that follows it directly, or 0.
    pub(super) sequel_end: u32,
    /// Where the outermost list, table or code block ends that starts with it, or 0.
    pub(super) structure_end: u32,
    /// In a list or a table, the sentence that announces it from further away than a lead-in.
    pub(super) announcer: Option<u32>,
    /// How many bullets and definitions it stands in.
    pub(super) depth: u8,
    pub(super) is_code: bool,
    /// The title of a tab, a field or a folded block.
    pub(super) is_label: bool,
    /// In a callout or a block quote.
    pub(super) is_aside: bool,
}

/// A sentence of prose, or a whole heading, table cell or code block. Positions are 32 bits wide to halve its size.
#[derive(Debug, Clone)]
pub(crate) struct Sentence {
    pub(super) text: Range<u32>,
    pub(super) words: Range<u32>,
    pub(super) section: u32,
    pub(super) leaf: u32,
    pub(super) lead_in: Option<u32>,
    /// The last sentence that opens one of this sentence's bullets, or 0.
    pub(super) last_bullet: u32,
    /// Where it is written in the page's file.
    pub(crate) span: Span,
    pub(crate) kind: Kind,
    /// The keyword that its lead-in hands down.
    pub(crate) inherits: Option<Keyword>,
    /// Set when it is a statement.
    pub(crate) level: Option<Level>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Prose,
    /// The first sentence of a list item.
    Bullet,
    Heading,
    Code,
    Cell {
        row_start: u32,
        /// The cell that heads its column.
        header: Option<u32>,
        is_header: bool,
    },
}

impl Sentence {
    pub(crate) fn text_span(&self) -> Range<usize> {
        self.text.start as usize..self.text.end as usize
    }

    pub(crate) fn word_span(&self) -> Range<usize> {
        self.words.start as usize..self.words.end as usize
    }

    pub(crate) fn section(&self) -> usize {
        self.section as usize
    }

    /// The sentence just before the list or table that this one is in.
    pub(crate) fn lead_in(&self) -> Option<usize> {
        self.lead_in.map(|index| index as usize)
    }
}

impl Page {
    pub(crate) fn text_of(&self, index: usize) -> &str {
        &self.text[self.sentences[index].text_span()]
    }

    /// Whether its code blocks may be drawings, which wrapping would break.
    pub(crate) fn has_drawn_figures(&self) -> bool {
        self.syntax == Syntax::Rfc
    }

    /// The code spans in a stretch of `text`, from its start.
    fn code_in(&self, text: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let first = self.code.partition_point(|span| span.end as usize <= text.start);
        let spans = self.code[first..].iter().map(|span| span.start as usize..span.end as usize);
        let within =
            move |span: Range<usize>| span.start.saturating_sub(text.start)..span.end.min(text.end) - text.start;
        spans.take_while(move |span| span.start < text.end).map(within)
    }

    /// A stretch of `text` with its code spans.
    pub(crate) fn spelling(&self, text: Range<usize>) -> Spelling {
        Spelling { text: self.text[text.clone()].to_owned(), spans: self.code_in(text).collect() }
    }

    /// The same on one line, with backticks round its code.
    pub(crate) fn marked(&self, text: Range<usize>) -> String {
        let whole = &self.text[text.clone()];
        let (mut marked, mut written) = (String::with_capacity(whole.len() + 8), 0);
        // Among backticks that are text, marks would be misread.
        let has_backticks = memchr::memchr(b'`', whole.as_bytes()).is_some();
        for span in self.code_in(text).take_while(|_| !has_backticks) {
            marked.extend([&whole[written..span.start], "`", &whole[span.clone()], "`"]);
            written = span.end;
        }
        written::on_one_line(marked + &whole[written..]).into_owned()
    }

    pub(crate) fn words_of(&self, index: usize) -> &str {
        &self.normal[self.sentences[index].word_span()]
    }

    /// The first sentence of each bullet under a lead-in.
    pub(crate) fn bullets_of(&self, lead_in: usize) -> impl Iterator<Item = usize> {
        (lead_in + 1..=self.sentences[lead_in].last_bullet as usize).filter(move |&index| {
            self.sentences[index].kind == Kind::Bullet && self.sentences[index].lead_in() == Some(lead_in)
        })
    }

    /// The lead-ins above a sentence, innermost first.
    pub(crate) fn lead_ins_of(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.sentences[index].lead_in(), |&lead_in| self.sentences[lead_in].lead_in())
    }

    /// The sentences that a reader needs beside this one: its lead-ins, and for a cell its row and column.
    pub(crate) fn context_of(&self, index: usize) -> impl Iterator<Item = usize> {
        let (row, header) = match self.sentences[index].kind {
            Kind::Cell { row_start, header, .. } => (Some(row_start as usize).filter(|&start| start != index), header),
            _ => (None, None),
        };
        row.into_iter().chain(header.map(|header| header as usize)).chain(self.lead_ins_of(index))
    }

    /// The sentences of its paragraph, bullet or table row that are near it, itself included.
    pub(crate) fn unit_of(&self, index: usize) -> impl DoubleEndedIterator<Item = usize> {
        const REACH: usize = 4;
        let unit = move |at: usize| self.leaves[self.sentences[at].leaf as usize].unit;
        let leaves = unit(index)..self.leaves[unit(index) as usize].unit_end;
        let is_among = |at: &usize| self.sentences.get(*at).is_some_and(|each| leaves.contains(&each.leaf));
        let before = (0..index).rev().take(REACH).take_while(is_among).count();
        let after = (index + 1..).take(REACH).take_while(is_among).count();
        (index - before..index + after + 1).filter(move |&at| unit(at) == unit(index))
    }

    /// Those of them that stand before it, and its lead-in.
    pub(crate) fn neighbours_of(&self, index: usize) -> impl Iterator<Item = usize> {
        self.unit_of(index).filter(move |&at| at < index).chain(self.sentences[index].lead_in())
    }

    /// The id that leads to a section. Where something earlier has the same id, that of a section around it.
    pub(crate) fn anchor_of(&self, section: usize) -> Option<&str> {
        let Section { anchor, parent, .. } = &self.sections[section];
        let anchor = anchor.as_deref()?;
        if self.anchors.get(anchor) == Some(&section) { Some(anchor) } else { self.anchor_of(*parent) }
    }

    /// The innermost section that holds both sections.
    pub(crate) fn common_section(&self, mut first: usize, mut second: usize) -> usize {
        while first != second {
            let later = if first > second { &mut first } else { &mut second };
            *later = self.sections[*later].parent;
        }
        first
    }
}
