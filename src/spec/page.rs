//! A parsed page: its visible text, sections and sentences. Matching, statements and rendering all use this one parse.

use std::{
    ops::Range,
    sync::{Arc, Mutex, OnceLock},
};

use rustc_hash::FxHashMap;

use super::{
    format::Format,
    lookup::Stems,
    marks::{Element, Extra, Extras, Mark},
};
use crate::{
    finding::Finding,
    source::Span,
    text::{
        code::Spelling,
        keyword::{Keyword, KeywordCase, Level},
        written,
    },
};

#[derive(Debug, Default)]
pub(crate) struct Page {
    pub(crate) title: Option<String>,
    /// What is wrong with the front matter. The finding names no file.
    pub(crate) front_matter_fault: Option<Finding>,
    /// Whether the title suggests a changelog or past rules.
    pub(super) is_history: bool,
    /// The format that parsed the page. It is None only while the page is being built.
    pub(super) format: Option<Arc<dyn Format>>,
    pub(super) has_drawn_figures: bool,
    /// Whether MkDocs publishes the page. It turns a nested list with too little indentation into more items of the
    /// outer list.
    pub(super) may_have_flattened_lists: bool,
    pub(super) line_count: u32,
    /// All visible text, with a line break after each block.
    pub(crate) text: String,
    /// The same text in the normal form of `text::words`.
    pub(crate) normal: String,
    pub(crate) keyword_case: KeywordCase,
    /// If keywords count in any case, this is `normal` with all of them in capitals.
    pub(super) with_capitals: Option<String>,
    /// The page's structure, by offset in `text`. Every `Open` has its `Close`.
    pub(crate) marks: Vec<(u32, Mark)>,
    pub(crate) extras: Extras,
    /// The code spans in `text`.
    pub(super) code: Vec<Range<u32>>,
    pub(super) leaves: Vec<Leaf>,
    pub(super) containers: Vec<Container>,
    /// For the first leaf of a table row, the cells of earlier rows that apply to it too. Those are the cells above its
    /// empty first columns, and the cells that span rows.
    pub(super) continued_cells: FxHashMap<u32, Vec<u32>>,
    /// For the first leaf of a table row, the names and columns of the row's icons, such as ticks and crosses.
    pub(super) icons: FxHashMap<u32, Vec<String>>,
    /// The leaves of each footnote.
    pub(super) footnotes: FxHashMap<u32, Range<u32>>,
    pub(crate) sentences: Vec<Sentence>,
    /// Section 0 is the whole page; the others are the headings that have an id.
    pub(crate) sections: Vec<Section>,
    /// The section that each id on the page leads to.
    pub(crate) anchors: FxHashMap<String, usize>,
    /// Other anchors that the published site has for sections. They are not rendered as ids.
    pub(super) aliases: FxHashMap<String, usize>,
    /// For each sentence, its number among the page's sentences with the same words and reading.
    pub(super) twin_numbers: OnceLock<Vec<u32>>,
    /// The first sentences of all bullets, sorted by their lead-in and then by their words.
    pub(super) sorted_bullets: OnceLock<Vec<u32>>,
    pub(super) stems: OnceLock<Stems>,
    pub(super) reading_digests: Mutex<FxHashMap<ReadingKey, String>>,
    /// The digest of each very long paragraph, by its leaf and the URL of the site.
    pub(super) paragraph_digests: Mutex<FxHashMap<(u32, String), String>>,
}

/// What decides a sentence's reading: its leaf, its sequel, its lead-in, and the length of its phrase.
type ReadingKey = (u32, Range<u32>, Option<usize>, usize);

#[derive(Debug, Default)]
pub(crate) struct Section {
    pub(crate) title: String,
    pub(crate) anchor: Option<String>,
    pub(crate) level: u8,
    pub(crate) parent: usize,
    /// Whether the title of this section, or of one around it, suggests past rules.
    pub(super) is_history: bool,
    /// The section's sentences, including those of its subsections.
    pub(crate) sentences: Range<usize>,
}

/// A tab, an accordion, a note or a warning.
#[derive(Debug)]
pub(super) struct Container {
    /// What the container is, such as "tab" or "warning".
    pub(super) kind: Extra,
    /// The leaf with the container's title.
    pub(super) title: Option<u32>,
    /// The container around this one, as an index into `Page::containers`.
    pub(super) parent: Option<u32>,
    pub(super) first_leaf: u32,
}

/// A block that holds text: a paragraph, heading, cell or code block. Its numbers are indexes into `Page::leaves`.
#[derive(Debug, Clone, Default)]
pub(super) struct Leaf {
    pub(super) text: Range<u32>,
    /// The first leaf of this leaf's unit. A unit is a bullet, a table row, a definition, or else the leaf alone.
    pub(super) unit: u32,
    /// On a unit's first leaf, this is where the unit ends.
    pub(super) unit_end: u32,
    /// A cell's column, counted from 1. `head` is the header row of its table.
    pub(super) column: u32,
    pub(super) head: Option<u32>,
    /// The end of the list, table or code block that directly follows this leaf, or 0.
    pub(super) sequel_end: u32,
    /// The index after the last leaf of the block that follows this leaf, such as a note or a set of tabs, or 0 if none
    /// does. For a table cell, it is the index after the last leaf inside that cell.
    pub(super) next_block_end: u32,
    /// The end of the outermost list, table or code block that starts with this leaf, or 0.
    pub(super) structure_end: u32,
    /// The sentence that introduces this leaf's list or table, if other blocks come between the two.
    pub(super) announcer: Option<u32>,
    /// The leaf of the nearest heading above. For a heading, that is the nearest one of a higher rank.
    pub(super) heading: Option<u32>,
    /// The innermost container around the leaf, as an index into `Page::containers`.
    pub(super) container: Option<u32>,
    /// How many bullets and definitions the leaf is nested in.
    pub(super) depth: u8,
    pub(super) is_code: bool,
    /// Whether the leaf is the title of a tab, a field or a folded block.
    pub(super) is_label: bool,
    /// Whether the leaf is a caption or a title in a built page, which may start with a number such as "Table 3:".
    pub(super) is_numbered_caption: bool,
    /// Whether the leaf is in a callout or a block quote.
    pub(super) is_aside: bool,
    /// What the page says about the leaf or its section. Most pages say nothing, and all their text is normative.
    pub(super) force: Option<Force>,
}

/// Whether a part of a page states rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Force {
    Normative,
    Informative,
}

/// A sentence of prose, or a whole heading, table cell or code block. Positions are 32 bits wide to halve its size.
#[derive(Debug, Clone)]
pub(crate) struct Sentence {
    pub(super) text: Range<u32>,
    pub(super) words: Range<u32>,
    pub(super) section: u32,
    pub(super) leaf: u32,
    pub(super) lead_in: Option<u32>,
    /// For a lead-in, the first sentence of its last bullet. For other sentences, 0.
    pub(super) last_bullet: u32,
    /// Where the sentence is written in the page's file.
    pub(crate) span: Span,
    pub(crate) kind: SentenceKind,
    /// The keyword that a bullet inherits from its lead-in.
    pub(crate) inherits: Option<Keyword>,
    /// The sentence's level, if it is a statement.
    pub(crate) level: Option<Level>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SentenceKind {
    Prose,
    /// The first sentence of a list item.
    Bullet,
    Heading,
    Code,
    Cell {
        row_start: u32,
        /// The header cell of the same column.
        header: Option<u32>,
        is_header: bool,
    },
}

impl Leaf {
    pub(super) fn text_span(&self) -> Range<usize> {
        self.text.start as usize..self.text.end as usize
    }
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
    /// Frees the spare capacity of the largest buffers, which would be a sixth of a build's memory.
    pub(super) fn shrink_to_fit(&mut self) {
        self.text.shrink_to_fit();
        self.normal.shrink_to_fit();
        self.marks.shrink_to_fit();
        self.leaves.shrink_to_fit();
        self.sentences.shrink_to_fit();
    }

    pub(crate) fn text_of(&self, index: usize) -> &str {
        &self.text[self.sentences[index].text_span()]
    }

    /// Whether a sentence is in a note, an example or a section that the page marks as not normative.
    pub(super) fn is_informative(&self, index: usize) -> bool {
        self.leaves[self.sentences[index].leaf as usize].force == Some(Force::Informative)
    }

    /// The tabs, accordions, notes and warnings that hold a leaf, innermost first.
    pub(super) fn containers_of(&self, leaf: &Leaf) -> impl Iterator<Item = &Container> {
        let at = |index: Option<u32>| Some(&self.containers[index? as usize]);
        std::iter::successors(at(leaf.container), move |inner| at(inner.parent))
    }

    /// The titles of the headings of level 1.
    pub(super) fn top_headings(&self) -> impl Iterator<Item = &str> {
        let headings = self.marks.iter().filter(|(_, mark)| *mark == Mark::Open(Element::Heading(1)));
        headings.filter_map(|&(at, _)| self.text[at as usize..].lines().next().map(str::trim))
    }

    /// Whether the page's code blocks may be drawings, which wrapping would break.
    pub(crate) fn has_drawn_figures(&self) -> bool {
        self.has_drawn_figures
    }

    /// The code spans in a range of `text`, as offsets from the range's start.
    pub(super) fn code_in(&self, text: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let first = self.code.partition_point(|span| span.end as usize <= text.start);
        let spans = self.code[first..].iter().map(|span| span.start as usize..span.end as usize);
        let within =
            move |span: Range<usize>| span.start.saturating_sub(text.start)..span.end.min(text.end) - text.start;
        spans.take_while(move |span| span.start < text.end).map(within)
    }

    /// A range of `text`, with its code spans.
    pub(crate) fn spelling(&self, text: Range<usize>) -> Spelling {
        Spelling { text: self.text[text.clone()].to_owned(), spans: self.code_in(text).collect() }
    }

    /// A range of `text` on one line, with backticks around its code.
    pub(crate) fn marked(&self, text: Range<usize>) -> String {
        let whole = &self.text[text.clone()];
        // If the text has backticks of its own, added ones would be misread.
        if whole.contains('`') {
            return written::on_one_line(whole).into_owned();
        }
        let (mut marked, mut written) = (String::new(), 0);
        for span in self.code_in(text) {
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
            self.sentences[index].kind == SentenceKind::Bullet && self.sentences[index].lead_in() == Some(lead_in)
        })
    }

    /// The lead-ins above a sentence, innermost first.
    pub(crate) fn lead_ins_of(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.sentences[index].lead_in(), |&lead_in| self.sentences[lead_in].lead_in())
    }

    /// The sentences that a reader needs to understand this one: its lead-ins, and a cell's row name and column header.
    pub(crate) fn context_of(&self, index: usize) -> impl Iterator<Item = usize> {
        let (row, header) = match self.sentences[index].kind {
            SentenceKind::Cell { row_start, header, .. } => {
                (Some(row_start as usize).filter(|&start| start != index), header)
            }
            _ => (None, None),
        };
        row.into_iter().chain(header.map(|header| header as usize)).chain(self.lead_ins_of(index))
    }

    /// The nearby sentences of the same paragraph, bullet or table row, including this one.
    pub(crate) fn unit_of(&self, index: usize) -> impl DoubleEndedIterator<Item = usize> {
        const REACH: usize = 4;
        let unit = move |at: usize| self.leaves[self.sentences[at].leaf as usize].unit;
        let leaves = unit(index)..self.leaves[unit(index) as usize].unit_end;
        let is_among = |at: &usize| self.sentences.get(*at).is_some_and(|each| leaves.contains(&each.leaf));
        let before = (0..index).rev().take(REACH).take_while(is_among).count();
        let after = (index + 1..).take(REACH).take_while(is_among).count();
        (index - before..index + after + 1).filter(move |&at| unit(at) == unit(index))
    }

    /// The nearby earlier sentences of the same paragraph, bullet or table row, and the lead-in.
    pub(crate) fn neighbours_of(&self, index: usize) -> impl Iterator<Item = usize> {
        self.unit_of(index).filter(move |&at| at < index).chain(self.sentences[index].lead_in())
    }

    /// The anchor that leads to a section. If an earlier element took its id, this is the anchor of an enclosing
    /// section.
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
