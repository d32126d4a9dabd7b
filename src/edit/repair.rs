//! Decides what `fix` does to each row. A repair counts only if the repaired row is `exact`.

use rayon::prelude::*;

use super::rewrite::{self, Repair};
use crate::{
    error::{Error, Result},
    locate::{self, Location, Locator, QuoteState},
    revision::Revision,
    spec::{AreaId, Link, SentenceId, Spec},
    text::{self, words},
    trace::{FileId, RowId, Trace, TracedRow, findings},
};

pub(crate) struct Options<'a> {
    pub(crate) reworded: bool,
    /// Check ids, or `file:line` for exclusions.
    pub(crate) accept: &'a [String],
    pub(crate) pin: Option<&'a Revision>,
}

/// A row may get a better link and still need a person.
struct Decision {
    repair: Repair,
    left: Option<String>,
}

/// What becomes of one file.
pub(crate) struct FileRepair {
    pub(crate) file: FileId,
    pub(crate) text: String,
    pub(crate) repaired: usize,
    /// The rows that need a person, each with why.
    pub(crate) left: Vec<(RowId, String)>,
}

pub(crate) fn plan(trace: &Trace, options: Options) -> Result<Vec<FileRepair>> {
    validate(trace, &options)?;
    let planner = Planner { spec: &trace.spec, locator: Locator::new(&trace.spec), options };
    Ok(trace.par_files().map(|file| planner.file(trace, file)).collect())
}

fn validate(trace: &Trace, options: &Options) -> Result<()> {
    if let Some(name) = options.accept.iter().find(|name| !trace.rows().any(|row| is_named(row, name))) {
        let near = text::nearest(name, trace.declared_checks())
            .map_or(String::new(), |near| format!("; did you mean `{near}`?"));
        return Err(Error::CannotRun(format!("no row is named `{name}`{near}")));
    }
    let dated: Vec<&Revision> = trace.spec.revisions().filter(|revision| !revision.is_draft()).collect();
    match options.pin.filter(|pin| !dated.contains(pin)) {
        Some(pin) => {
            Err(Error::CannotRun(format!("the spec has no dated revision `{pin}`; it has: {}", text::list(&dated, 20))))
        }
        None => Ok(()),
    }
}

struct Planner<'a> {
    spec: &'a Spec,
    locator: Locator<'a>,
    options: Options<'a>,
}

impl Planner<'_> {
    fn file(&self, trace: &Trace, file: FileId) -> FileRepair {
        let (mut repairs, mut left) = (Vec::new(), Vec::new());
        for row in trace.rows_of(file) {
            let decision = self.decide(row);
            left.extend(decision.left.map(|why| (row.id, why)));
            repairs.extend((decision.repair != Repair::default()).then_some((row.id.row, decision.repair)));
        }
        let rewrite = rewrite::apply(&trace[file], &repairs);
        let shared = "its YAML cannot be changed without changing more, as when an anchor shares it; change it by hand";
        left.extend(rewrite.refused.iter().map(|&row| (RowId { file, row }, shared.to_owned())));
        FileRepair { file, text: rewrite.text, repaired: repairs.len() - rewrite.refused.len(), left }
    }

    fn decide(&self, row: TracedRow) -> Decision {
        let location = row.location;
        let outcome = match location.quote {
            QuoteState::Exact | QuoteState::Unchecked => Ok(Repair::default()),
            QuoteState::Moved => self
                .exact_url(row.text(), location)
                .map(|url| Repair { url: Some(url), text: None })
                .ok_or_else(|| findings::advice(row)),
            QuoteState::Reworded if self.may_reword(row) => self.reword(row),
            QuoteState::Reworded | QuoteState::Gone => Err(findings::advice(row)),
        };
        let (mut repair, mut left) = (outcome.clone().unwrap_or_default(), outcome.err());
        if location.target.link == Link::Redirected && repair.url.is_none() {
            repair.url = self.spec.direct_url(&location.target);
        }
        if let Some(revision) = self.options.pin {
            let (text, url) = (repair.text.as_deref().unwrap_or(row.text()), repair.url.as_deref().or(row.url()));
            match url.and_then(|url| self.pin(text, url, revision)) {
                Some(Ok(url)) => (repair.url, left) = (Some(url), None),
                Some(Err(why)) => left = Some(left.map_or(why.clone(), |left| format!("{why}; {left}"))),
                None => {}
            }
        }
        repair.url.take_if(|url| Some(url.as_str()) == row.url());
        Decision { repair, left }
    }

    fn may_reword(&self, row: TracedRow) -> bool {
        self.options.accept.iter().any(|name| is_named(row, name))
            || (self.options.reworded && row.location.change.is_none() && !row.location.is_loose)
    }

    fn locate(&self, text: &str, url: &str) -> Location {
        self.locator.locate(text, self.spec.resolve(url).unwrap_or_default(), None)
    }

    /// The innermost section that holds all that the location touches, if `text` is `exact` there.
    fn exact_url(&self, text: &str, location: &Location) -> Option<String> {
        let page = location.touched.first().filter(|_| location.rivals.is_empty())?.page;
        let section_of =
            |id: &SentenceId| (id.page == page).then(|| self.spec.page(page).sentences[id.index].section());
        let sections: Vec<usize> = location.touched.iter().map(section_of).collect::<Option<_>>()?;
        let common = sections.into_iter().reduce(|first, second| self.spec.page(page).common_section(first, second))?;
        Some(self.spec.section_url(page, common)).filter(|url| self.locate(text, url).quote == QuoteState::Exact)
    }

    fn reword(&self, row: TracedRow) -> Result<Repair, String> {
        let current = row.location.current.as_deref().unwrap_or_default();
        let text =
            annotation(row, current).map_or_else(|| current.to_owned(), |annotation| format!("{current} {annotation}"));
        let Some(url) = self.exact_url(&text, row.location) else {
            let why = if self.exact_url(current, row.location).is_some() {
                "its annotation holds a keyword or negation that the sentence lacks; move that into a comment"
            } else {
                "its sentences now stand on different pages; give each a row of its own"
            };
            return Err(why.to_owned());
        };
        // A link that already leads to the new words stays as its author wrote it.
        let still_fits = row
            .url()
            .map(|url| self.locate(&text, url))
            .is_some_and(|now| now.quote == QuoteState::Exact && now.covers == self.locate(&text, &url).covers);
        Ok(Repair { url: (!still_fits).then_some(url), text: Some(text) })
    }

    /// None for a link that is not to the draft.
    fn pin(&self, text: &str, url: &str, revision: &Revision) -> Option<Result<String, String>> {
        let is_draft = |area: &AreaId| self.spec[*area].revision().is_some_and(Revision::is_draft);
        let draft = self.spec.resolve(url).ok()?.area.filter(is_draft)?;
        let target = self.spec.revisions_beside(draft).find(|&area| self.spec[area].revision() == Some(revision))?;
        let pinned = url.replacen(&format!("/{}", self.spec[draft].route), &format!("/{}", self.spec[target].route), 1);
        let location = self.locate(text, &pinned);
        let url = match (location.quote, location.target.link) {
            (QuoteState::Exact, Link::Ok) => Some(pinned),
            (QuoteState::Exact | QuoteState::Moved, _) if location.target.area == Some(target) => {
                self.exact_url(text, &location)
            }
            _ => None,
        };
        Some(url.ok_or_else(|| format!("not pinned, since it does not stand word for word in one place of {revision}")))
    }
}

/// Whether `--accept NAME` means this row.
fn is_named(row: TracedRow, name: &str) -> bool {
    row.check().is_some_and(|check| check.as_str() == name)
        || row.origin() == name
        || row.origin().ends_with(&format!("/{name}"))
}

/// What the author added to the quote, as final inserts: each `[…]`, a final `(…)`, and sentences of their own.
fn annotation(row: TracedRow, current: &str) -> Option<String> {
    let text = row.text().trim();
    let spoken = words::normal(current);
    let adds_words = |insert: &String| {
        words::split(&words::normal(insert))
            .any(|word| !words::is_filler(word) && !words::split(&spoken).any(|known| known == word))
    };
    // One in mid-sentence may only have stood in for words that the sentence now has.
    let is_final = |insert: &String| text.trim_end_matches('.').ends_with(&format!("[{insert}]"));
    let inserts = locate::inserts(text).into_iter().filter(|insert| is_final(insert) || adds_words(insert));
    let aside = || {
        let (_, aside) = text.trim_end_matches('.').strip_suffix(')')?.rsplit_once(" (")?;
        // Where the spec's sentence ends on an aside too, the row's is an older wording of it.
        let is_quoted = current.trim_end_matches(['.', ':']).ends_with(')') || spoken.ends_with(&words::normal(aside));
        let is_example = ["e.g", "i.e", "see "].iter().any(|start| aside.starts_with(start));
        (!is_quoted && !is_example).then(|| aside.to_owned())
    };
    let remarks = &row.location.remarks;
    let own = inserts.chain(aside()).filter(|own| !remarks.iter().any(|remark| remark.contains(own)));
    let all: Vec<String> = remarks.iter().cloned().chain(own).map(|words| format!("[{words}]")).collect();
    (!all.is_empty()).then(|| all.join(" "))
}
