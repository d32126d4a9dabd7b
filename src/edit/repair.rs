//! Decides what `fix` does to each row. A repair counts only if the repaired row is `exact`.

use crate::{
    spec::{AreaId, Link, SentenceId, Spec},
    text::words,
    trace::{
        Trace, TracedRow, findings,
        locate::{self, Location, Locator, Quote},
    },
};

pub(crate) struct Options<'a> {
    pub(crate) reworded: bool,
    /// Check ids, or `file:line` for exclusions.
    pub(crate) accept: &'a [String],
    pub(crate) pin: Option<&'a str>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Repair {
    pub(crate) url: Option<String>,
    pub(crate) text: Option<String>,
}

/// A row may get a better link and still need a person.
pub(crate) struct Decision {
    pub(crate) repair: Repair,
    pub(crate) left: Option<String>,
}

pub(crate) struct Planner<'a> {
    spec: &'a Spec,
    locator: Locator<'a>,
    options: Options<'a>,
}

impl<'a> Planner<'a> {
    pub(crate) fn new(trace: &'a Trace, options: Options<'a>) -> Self {
        Self { spec: &trace.spec, locator: Locator::new(&trace.spec), options }
    }

    pub(crate) fn decide(&self, row: TracedRow) -> Decision {
        let location = row.location;
        let outcome = match location.quote {
            Quote::Exact | Quote::Unchecked => Ok(Repair::default()),
            Quote::Moved => self
                .exact_url(row.row.text(), location)
                .map(|url| Repair { url: Some(url), text: None })
                .ok_or_else(|| findings::advice(row)),
            Quote::Reworded if self.may_reword(row) => self.reword(row),
            Quote::Reworded | Quote::Gone => Err(findings::advice(row)),
        };
        let (mut repair, mut left) = (outcome.clone().unwrap_or_default(), outcome.err());
        if location.citation.link == Link::Redirected && repair.url.is_none() {
            repair.url = self.spec.direct_url(&location.citation);
        }
        if let Some(revision) = self.options.pin {
            let (text, url) = (repair.text.as_deref().unwrap_or(row.row.text()), repair.url.as_deref().or(row.url()));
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
        self.locator.locate(text, self.spec.resolve(url), None)
    }

    /// The innermost section that holds all that the location touches, if `text` is `exact` there.
    fn exact_url(&self, text: &str, location: &Location) -> Option<String> {
        let page = location.touched.first().filter(|_| location.rivals.is_empty())?.page;
        let section_of =
            |id: &SentenceId| (id.page == page).then(|| self.spec.page(page).sentences[id.index].section());
        let sections: Vec<usize> = location.touched.iter().map(section_of).collect::<Option<_>>()?;
        let common = sections.into_iter().reduce(|first, second| self.spec.page(page).common_section(first, second))?;
        Some(self.spec.section_url(page, common)).filter(|url| self.locate(text, url).quote == Quote::Exact)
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
            .is_some_and(|now| now.quote == Quote::Exact && now.covers == self.locate(&text, &url).covers);
        Ok(Repair { url: (!still_fits).then_some(url), text: Some(text) })
    }

    /// None for a link that is not to the draft.
    fn pin(&self, text: &str, url: &str, revision: &str) -> Option<Result<String, String>> {
        let named = |name: &'static str| move |area: &AreaId| self.spec.areas[*area].revision() == Some(name);
        let draft = self.spec.resolve(url).area.filter(named("draft"))?;
        let target =
            self.spec.revisions_beside(draft).find(|&area| self.spec.areas[area].revision() == Some(revision))?;
        let pinned = url.replacen(
            &format!("/{}", self.spec.areas[draft].route),
            &format!("/{}", self.spec.areas[target].route),
            1,
        );
        let location = self.locate(text, &pinned);
        let url = match (location.quote, location.citation.link) {
            (Quote::Exact, Link::Ok) => Some(pinned),
            (Quote::Exact | Quote::Moved, _) if location.citation.area == Some(target) => {
                self.exact_url(text, &location)
            }
            _ => None,
        };
        Some(url.ok_or_else(|| format!("not pinned, since it does not stand word for word in one place of {revision}")))
    }
}

/// Whether `--accept NAME` means this row.
pub(crate) fn is_named(row: TracedRow, name: &str) -> bool {
    row.check() == Some(name) || row.origin() == name || row.origin().ends_with(&format!("/{name}"))
}

/// What the author added to the quote, as final inserts: each `[…]`, a final `(…)`, and sentences of their own.
fn annotation(row: TracedRow, current: &str) -> Option<String> {
    let text = row.row.text().trim();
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
