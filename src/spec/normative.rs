//! Tells normative text from text that may only repeat a rule's words, such as code, headings and changelogs.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    SentenceId, Spec, Target,
    page::{Page, SentenceKind},
};
use crate::text::{keyword::Level, words};

/// The kind of text that a rule is in, strongest first. The same words in weaker text may be a copy of an old rule.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TextKind {
    #[default]
    Body,
    /// A callout or a block quote.
    Aside,
    NotNormative,
}

/// Whether a quote is normative. It may run into a heading or code, as long as none of its keywords is there.
///
/// Each part is the quote's normal words in one sentence, and whether that sentence is normative.
pub(crate) fn binds_as_a_whole<'a>(mut parts: impl Iterator<Item = (&'a str, bool)> + Clone) -> bool {
    parts.clone().any(|(_, binds)| binds) && parts.all(|(words, binds)| binds || Level::of(words).is_none())
}

/// Whether the title of a page or a section suggests a changelog, history or removed rules.
pub(crate) fn names_history(title: &str) -> bool {
    let title = words::normal(title);
    let is_numbering = |word: &&str| words::is_quantity(word) || *word == "appendix" || word.len() == 1;
    let words: SmallVec<[&str; 8]> = words::split(&title).skip_while(is_numbering).collect();
    match words[..] {
        ["history" | "changes" | "removals"] | ["removed" | "obsolete" | "superseded" | "historical", ..] => true,
        ["changes", "since" | "from", ..] | ["change", "log", ..] | ["release", "notes", ..] => true,
        ["revision" | "version" | "change" | "document", "history", ..] => true,
        _ => words.contains(&"changelog"),
    }
}

impl Page {
    /// Whether a sentence is normative. One in a history is so only for a row that links that very page or section.
    ///
    /// `is_named_history` is about the file's name. `cited` is the section that the row links, if it links this page.
    pub(crate) fn binds(&self, is_named_history: bool, index: usize, cited: Option<usize>) -> bool {
        let sentence = &self.sentences[index];
        let is_cited =
            |cited: usize| self.sections[cited].is_history && self.sections[cited].sentences.contains(&index);
        if sentence.kind == SentenceKind::Code && self.has_drawn_figures() {
            // An RFC defines its formats and grammars in figures.
            cited.is_some_and(|cited| self.sections[cited].sentences.contains(&index))
        } else if matches!(sentence.kind, SentenceKind::Code | SentenceKind::Heading) || self.is_informative(index) {
            false
        } else if is_named_history || self.is_history {
            cited.is_some()
        } else {
            !self.sections[sentence.section()].is_history || cited.is_some_and(is_cited)
        }
    }

    /// Whether a sentence starts inside quotation marks, which may have opened in an earlier sentence.
    pub(crate) fn is_in_quotation(&self, index: usize) -> bool {
        let own = self.sentences[index].text_span();
        let start = self.unit_of(index).next().map_or(own.start, |first| self.sentences[first].text_span().start);
        let first_word = own.end - self.text_of(index).trim_start_matches(['"', '“']).len();
        self.text[start..first_word].rsplit_once(['"', '“', '”']).is_some_and(|(before, after)| {
            !before.ends_with(|last: char| !last.is_whitespace() && last != '(') && !after.starts_with(' ')
        })
    }
}

impl Spec {
    /// The kind of text that some sentences are in. It ignores the row's link, so that editing a row cannot change it.
    pub(crate) fn setting_of(&self, sentences: &[SentenceId]) -> TextKind {
        let part = |&id: &SentenceId| {
            (self.page(id.page).keyword_words_of(id.index), self.is_normative(id, &Target::default()))
        };
        if !binds_as_a_whole(sentences.iter().map(part)) {
            TextKind::NotNormative
        } else if sentences.iter().any(|&id| self.page(id.page).leaves[self[id].leaf as usize].is_aside) {
            TextKind::Aside
        } else {
            TextKind::Body
        }
    }

    pub(crate) fn is_normative(&self, id: SentenceId, target: &Target) -> bool {
        let cited = if target.page == Some(id.page) { Some(target.section.unwrap_or(0)) } else { None };
        self.page(id.page).binds(self[id.page].is_named_history, id.index, cited)
    }
}
