//! Which sentences are normative statements, and how each reads on its own.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::{
    PageFileId, PageId, SentenceId, Spec,
    page::{Kind, Page},
};
use crate::{
    error::{Error, Result},
    text::{
        keyword::{self, Keyword, Level},
        words, written,
    },
};

/// In bytes. A lead-in is repeated with each of its bullets, so without a bound output could outgrow the page.
const LONGEST_LEAD_IN: usize = 1_000;

/// A sentence that binds somebody.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Statement {
    pub(crate) id: SentenceId,
    pub(crate) level: Level,
}

impl Statement {
    pub(crate) fn all_on(spec: &Spec, page: PageId) -> impl Iterator<Item = Self> {
        Self::all_in(spec, page, 0)
    }

    /// Those in a section and its subsections, if its page counts.
    pub(crate) fn all_in(spec: &Spec, page: PageId, section: usize) -> impl Iterator<Item = Self> {
        spec[page].is_counted.then(|| Self::written_in(spec, page, section)).into_iter().flatten()
    }

    /// The same on any page. A changelog has none, and a repeat in a reference is none.
    pub(crate) fn written_in(spec: &Spec, page: PageId, section: usize) -> impl Iterator<Item = Self> {
        let (parsed, is_reference) = (spec.page(page), spec.is_reference(page));
        let sentences = if spec.is_changelog(page) { 0..0 } else { parsed.sections[section].sentences.clone() };
        let all = sentences.filter_map(move |index| {
            Some(Self { id: SentenceId { page, index }, level: parsed.sentences[index].level? })
        });
        all.filter(move |each| !is_reference || spec.original_of(each.id) == each.id)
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
    /// The page that a URL or route names, with those under it, or else the pages that start so, or else one section.
    pub(crate) fn sections_under(&self, prefix: &str) -> Result<Vec<(PageId, usize)>> {
        let (path, target) = (prefix.trim_matches('/'), self.resolve(&self.absolute_url(prefix))?);
        let is_under = |&id: &PageFileId| match target.page {
            _ if target.anchor.is_some() => false,
            Some(page) if !path.is_empty() => {
                let rest =
                    self[id].route.strip_prefix(&self[page].route).filter(|_| self[id].mount == self[page].mount);
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || self[page].route.is_empty())
            }
            _ => self[id].url.starts_with(path) || self[id].route.starts_with(path),
        };
        let pages = self.read_all(self.files().filter(is_under))?;
        match target.page.zip(target.section) {
            _ if !pages.is_empty() => Ok(pages.into_iter().map(|page| (page, 0)).collect()),
            Some(section) => Ok(vec![section]),
            None => {
                Err(Error::CannotRun(format!("the spec has no page or section at {prefix} ({})", target.link.name())))
            }
        }
    }
}

pub(super) fn mark(page: &mut Page) {
    // What each lead-in hands down. It is worked out once, since a lead-in may have many bullets.
    let mut handed_down: Vec<Option<(Keyword, Level)>> = vec![None; page.sentences.len()];
    for index in 0..page.sentences.len() {
        let sentence = &page.sentences[index];
        let words = page.words_of(index);
        if matches!(sentence.kind, Kind::Code | Kind::Heading) {
            continue;
        }
        let inherited = sentence.lead_in().filter(|_| sentence.kind == Kind::Bullet).and_then(|at| handed_down[at]);
        let last = keyword::keywords(words).last().filter(|_| !is_boilerplate(words));
        let own = last.and_then(|last| Some((last, Level::of(words)?)));
        let governing = own.or(inherited);
        let leads_in = sentence.last_bullet != 0 && page.introduces(index);
        handed_down[index] = governing.filter(|_| leads_in);
        page.sentences[index].inherits = inherited.map(|(keyword, _)| keyword);
        let stands_alone = |level: Level| {
            let mut own_levels = page.bullets_of(index).map(|at| Level::of(page.words_of(at)));
            !leads_in
                || own_levels.all(|own| own.is_some_and(|own| own < level))
                || page.bullets_of(index).any(|at| binds_in_passing(page.text_of(at)))
        };
        // A lead-in is no statement, unless its bullets have keywords of their own and its rule would be lost.
        page.sentences[index].level = governing.map(|(_, level)| level).filter(|&level| stands_alone(level));
    }
}

/// "Hex (it MUST be lower case)" and "Hex, which MUST be lower case" complete their lead-in, and add a rule.
fn binds_in_passing(bullet: &str) -> bool {
    let Some((main, rest)) = bullet.split_once(", which ").or_else(|| bullet.split_once('(')) else { return false };
    let binds = |text: &str| Level::of(&words::normal(text)).is_some();
    let (aside, after) = rest.rsplit_once(')').unwrap_or((rest, ""));
    binds(aside) && !binds(main) && !binds(after)
}

/// Whether a sentence explains the keywords, as BCP 14's does. Such a sentence lists keywords, and uses none on its own.
pub(super) fn is_boilerplate(normal: &str) -> bool {
    const SUBJECTS: [&str; 5] = ["2119 ", "8174 ", "bcp 14 ", "key words ", "keywords "];
    if keyword::keywords(normal).count() < 3 || !SUBJECTS.iter().any(|subject| normal.contains(subject)) {
        return false;
    }
    let significant = words::split(normal).filter(|word| !matches!(*word, "and" | "or"));
    let is_keyword: Vec<bool> = significant.map(|word| Keyword::parse(word).is_some()).collect();
    !is_keyword.chunk_by(|a, b| a == b).any(|run| run == [true])
}

impl Page {
    /// Whether a sentence is unfinished without what follows it.
    pub(crate) fn introduces(&self, index: usize) -> bool {
        let (text, words) = (self.text_of(index), self.words_of(index));
        let breaks_off =
            |last: &str| Keyword::parse(last).is_some() || matches!(last, "either" | "both" | "of" | "to" | "that");
        let is_open = text.ends_with(char::is_alphabetic) && words::split(words).next_back().is_some_and(breaks_off);
        text.ends_with([':', '…'])
            || text.ends_with("...")
            || is_open
            || words.ends_with("the following ")
            || words.ends_with("as follows ")
    }

    /// The sentence with the lead-ins that it makes no sense without, outermost first.
    pub(crate) fn phrase_of(&self, index: usize) -> SmallVec<[usize; 4]> {
        let mut phrase = SmallVec::from_slice(&[index]);
        let mut inner = index;
        while let Some(lead_in) = self.sentences[inner].lead_in().filter(|&lead_in| self.leans_on(inner, lead_in)) {
            phrase.insert(0, lead_in);
            inner = lead_in;
        }
        phrase
    }

    fn leans_on(&self, index: usize, lead_in: usize) -> bool {
        let (sentence, words) = (&self.sentences[index], self.words_of(index));
        let lacks_subject = || words::split(words).next().and_then(Keyword::parse).is_some();
        let lacks_keyword = || sentence.inherits.is_some() && Level::of(words).is_none();
        let under_condition = || ["if ", "when "].iter().any(|start| self.words_of(lead_in).starts_with(start));
        sentence.kind == Kind::Bullet
            && self.text_of(lead_in).len() <= LONGEST_LEAD_IN
            && (lacks_subject() || lacks_keyword() || under_condition())
            && self.introduces(lead_in)
    }

    pub(crate) fn statement_text(&self, index: usize) -> Cow<'_, str> {
        self.join(self.phrase_of(index))
    }

    /// Sentences on one line.
    pub(crate) fn join(&self, sentences: impl IntoIterator<Item = usize>) -> Cow<'_, str> {
        match sentences.into_iter().map(|index| self.text_of(index)).collect::<SmallVec<[_; 4]>>()[..] {
            [only] => written::on_one_line(only),
            ref several => written::on_one_line(several.join(" ")),
        }
    }
}
