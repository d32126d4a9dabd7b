//! Text that binds nobody, although it may have a rule's very words.

use super::{
    SentenceId, Spec, Target,
    page::{Kind, Page},
};
use crate::text::words;

/// Whether the title of a page or a section is that of a changelog, or of history or removed rules.
pub(crate) fn names_history(title: &str) -> bool {
    let title = words::normal(title);
    let is_numbering = |word: &&str| words::is_quantity(word) || *word == "appendix" || word.len() == 1;
    let words: Vec<&str> = words::split(&title).skip_while(is_numbering).collect();
    match words[..] {
        ["history" | "changes" | "removals"] | ["removed" | "obsolete" | "superseded" | "historical", ..] => true,
        ["changes", "since" | "from", ..] | ["change", "log", ..] | ["release", "notes", ..] => true,
        ["revision" | "version" | "change" | "document", "history", ..] => true,
        _ => words.contains(&"changelog"),
    }
}

impl Page {
    /// `name` is the last part of its route.
    pub(super) fn is_history(&self, name: &str) -> bool {
        names_history(name) || self.title.as_deref().is_some_and(names_history)
    }

    /// Whether a sentence is prose that binds. History does only for a row that links that very page or section.
    ///
    /// `name` is the last part of the page's route. `cited` is the section that the row links, if it links this page.
    pub(crate) fn binds(&self, name: &str, index: usize, cited: Option<usize>) -> bool {
        let sentence = &self.sentences[index];
        let is_cited =
            |cited: usize| self.sections[cited].is_history && self.sections[cited].sentences.contains(&index);
        if sentence.kind == Kind::Code && self.has_drawn_figures() {
            // An RFC defines its formats and grammars in figures.
            cited.is_some_and(|cited| self.sections[cited].sentences.contains(&index))
        } else if matches!(sentence.kind, Kind::Code | Kind::Heading) {
            false
        } else if self.is_history(name) {
            cited.is_some()
        } else {
            !self.sections[sentence.section()].is_history || cited.is_some_and(is_cited)
        }
    }
}

impl Spec {
    pub(crate) fn is_normative(&self, id: SentenceId, target: &Target) -> bool {
        let cited = (target.page == Some(id.page)).then(|| target.section.unwrap_or(0));
        self.page(id.page).binds(self[id.page].name_in_route(), id.index, cited)
    }
}
