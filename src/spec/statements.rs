//! Finds the statements of a page, which are the sentences that state a rule, and the lead-ins that each one needs.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::{
    PageFileId, PageId, SentenceId, Spec,
    page::{Page, SentenceKind},
};
use crate::{
    error::{Error, Result},
    text::{
        keyword::{self, Keyword, KeywordCase, Level},
        words, written,
    },
};

/// A longer lead-in, in bytes, is not repeated with its bullets. Otherwise the output could grow quadratically.
const LONGEST_LEAD_IN: usize = 1_000;

/// A sentence that states a rule, with a keyword of its own or from its lead-in.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Statement {
    pub(crate) id: SentenceId,
    pub(crate) level: Level,
}

impl Statement {
    pub(crate) fn all_on(spec: &Spec, page: PageId) -> impl Iterator<Item = Self> {
        Self::all_in(spec, page, 0)
    }

    /// The statements in a section and its subsections. A page that does not count has none.
    pub(crate) fn all_in(spec: &Spec, page: PageId, section: usize) -> impl Iterator<Item = Self> {
        Self::written_in(spec, page, section).take_while(move |_| spec[page].is_counted)
    }

    /// Like `all_in`, but also on a page that does not count. Changelogs and generated repeats are still left out.
    pub(crate) fn written_in(spec: &Spec, page: PageId, section: usize) -> impl Iterator<Item = Self> {
        let (parsed, is_generated) = (spec.page(page), spec.is_generated(page));
        let sentences = if spec.is_changelog(page) { 0..0 } else { parsed.sections[section].sentences.clone() };
        let all = sentences.filter_map(move |index| {
            Some(Self { id: SentenceId { page, index }, level: parsed.sentences[index].level? })
        });
        all.filter(move |each| !is_generated || spec.original_of(each.id) == each.id)
    }

    pub(crate) fn all_under(spec: &Spec, prefix: &str) -> Result<Vec<Self>> {
        Ok(spec
            .sections_under(prefix)?
            .into_iter()
            .flat_map(|(page, section)| Self::all_in(spec, page, section))
            .collect())
    }

    pub(crate) fn text(self, spec: &Spec) -> Cow<'_, str> {
        spec.page(self.id.page).statement_text(self.id.index)
    }
}

impl Spec {
    /// Finds what a URL or route names: a page and those under it, or else the pages with that prefix, or else a
    /// section.
    pub(crate) fn sections_under(&self, prefix: &str) -> Result<Vec<(PageId, usize)>> {
        let (path, target) = (prefix.trim_matches('/'), self.resolve(&self.absolute_url(prefix))?);
        let is_under = |&id: &PageFileId| match target.page {
            _ if target.anchor.is_some() => false,
            Some(page) if !path.is_empty() => {
                let is_below = |rest: &str| rest.is_empty() || rest.starts_with('/') || self[page].route.is_empty();
                self[id].mount == self[page].mount
                    && self[id].route.strip_prefix(&self[page].route).is_some_and(is_below)
            }
            _ => self[id].url.starts_with(path) || self[id].route.starts_with(path),
        };
        let pages = self.read_all(self.files().filter(is_under))?;
        match target.page.zip(target.section) {
            _ if !pages.is_empty() => Ok(pages.into_iter().map(|page| (page, 0)).collect()),
            Some(section) => Ok(vec![section]),
            None => Err(Error::CannotRun(format!(
                "the spec has no page or section at {prefix} ({}); `sep-trace coverage /` lists the pages",
                target.link.name()
            ))),
        }
    }
}

/// Sets the level of each sentence that is a statement, and the keyword that each bullet inherits.
pub(super) fn mark(page: &mut Page) {
    // The keyword and level that each lead-in passes on to its bullets.
    let mut passed_on: Vec<Option<(Keyword, Level)>> = vec![None; page.sentences.len()];
    for index in 0..page.sentences.len() {
        let (sentence, words) = (&page.sentences[index], page.keyword_words_of(index));
        let inherited = match sentence.kind {
            _ if page.is_informative(index) => continue,
            SentenceKind::Code | SentenceKind::Heading => continue,
            SentenceKind::Bullet => sentence.lead_in().and_then(|lead_in| passed_on[lead_in]),
            _ => None,
        };
        let own = if is_boilerplate(words) { None } else { keyword::keywords(words).last().zip(Level::of(words)) };
        let Some((keyword, level)) = own.or(inherited) else { continue };
        let is_lead_in = sentence.last_bullet != 0 && page.introduces(index);
        if is_lead_in {
            passed_on[index] = Some((keyword, level));
        }
        // A lead-in is a statement only if its bullets have keywords of their own, and would not carry its rule.
        let is_statement = !is_lead_in
            || page.bullets_of(index).all(|at| Level::of(page.keyword_words_of(at)).is_some_and(|own| own < level))
            || page.bullets_of(index).any(|at| has_keyword_in_aside(page.text_of(at), page.keyword_case));
        page.sentences[index].inherits = inherited.map(|(keyword, _)| keyword);
        page.sentences[index].level = if is_statement { Some(level) } else { None };
    }
}

/// Whether a bullet has a keyword only in an aside, as in "Hex (it MUST be lower case)" or "Hex, which MUST be short".
fn has_keyword_in_aside(bullet: &str, keywords: KeywordCase) -> bool {
    let Some((main, rest)) = bullet.split_once(", which ").or_else(|| bullet.split_once('(')) else { return false };
    let binds = |text: &str| Level::of(&keywords.capitalise(&words::normal(text))).is_some();
    let (aside, after) = rest.rsplit_once(')').unwrap_or((rest, ""));
    binds(aside) && !binds(main) && !binds(after)
}

/// Whether a sentence explains the keywords, as BCP 14's does. Such a sentence lists keywords, and uses none on its own.
pub(super) fn is_boilerplate(normal: &str) -> bool {
    const SUBJECTS: [&str; 5] = ["2119 ", "8174 ", "bcp 14 ", "key words ", "keywords "];
    if keyword::keywords(normal).count() < 3 || !SUBJECTS.iter().any(|subject| normal.contains(subject)) {
        return false;
    }
    let significant = words::split(normal).filter(|word| !matches!(*word, "and" | "or" | "not"));
    let is_keyword: Vec<bool> = significant.map(|word| Keyword::parse(word).is_some()).collect();
    !is_keyword.chunk_by(|a, b| a == b).any(|run| run == [true])
}

impl Page {
    /// Whether a sentence is incomplete without what follows it, as when it ends in a colon.
    pub(crate) fn introduces(&self, index: usize) -> bool {
        let (text, words) = (self.text_of(index), self.keyword_words_of(index));
        let breaks_off =
            |last: &str| Keyword::parse(last).is_some() || matches!(last, "either" | "both" | "of" | "to" | "that");
        let is_open = text.ends_with(char::is_alphabetic) && words::split(words).next_back().is_some_and(breaks_off);
        text.ends_with([':', '…'])
            || text.ends_with("...")
            || is_open
            || words.ends_with("the following ")
            || words.ends_with("as follows ")
    }

    /// A sentence's phrase: the lead-ins that it needs to make sense, outermost first, and then the sentence.
    pub(crate) fn phrase_of(&self, index: usize) -> SmallVec<[usize; 4]> {
        let mut phrase = SmallVec::from_slice(&[index]);
        let mut inner = index;
        while let Some(lead_in) = self.sentences[inner].lead_in().filter(|&lead_in| self.needs_lead_in(inner, lead_in))
        {
            phrase.insert(0, lead_in);
            inner = lead_in;
        }
        phrase
    }

    fn needs_lead_in(&self, index: usize, lead_in: usize) -> bool {
        let (sentence, words) = (&self.sentences[index], self.keyword_words_of(index));
        let lacks_subject = || words::split(words).next().and_then(Keyword::parse).is_some();
        let lacks_keyword = || sentence.inherits.is_some() && Level::of(words).is_none();
        let under_condition = || ["if ", "when "].iter().any(|start| self.words_of(lead_in).starts_with(start));
        sentence.kind == SentenceKind::Bullet
            && self.text_of(lead_in).len() <= LONGEST_LEAD_IN
            && (lacks_subject() || lacks_keyword() || under_condition())
            && self.introduces(lead_in)
    }

    pub(crate) fn statement_text(&self, index: usize) -> Cow<'_, str> {
        match self.phrase_of(index)[..] {
            [only] => written::on_one_line(self.text_of(only)),
            ref several => self.join(several.iter().copied()),
        }
    }

    /// Joins sentences into one line.
    pub(crate) fn join(&self, sentences: impl IntoIterator<Item = usize>) -> Cow<'_, str> {
        written::on_one_line(sentences.into_iter().map(|index| self.text_of(index)).collect::<Vec<_>>().join(" "))
    }
}
