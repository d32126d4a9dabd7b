//! Drift as the author of a spec's page sees it: on the sentence, and not on the row.

use super::{Standing, Trace, TracedRow, findings};
use crate::{
    finding::{AboutRow, Finding},
    locate::{Location, Memory, Query},
    source::Place,
    spec::{PageId, Seen, Target},
    text::diff,
};

/// A row that was green on a page when the page was opened.
///
/// It shows what an edit breaks where the lock cannot: a row without an entry, and one that links another revision.
pub(crate) struct Witness {
    name: String,
    text: String,
    seen: Seen,
}

impl Trace {
    pub(crate) fn witnesses_on(&self, page: PageId) -> Vec<Witness> {
        let (locator, rows) = (self.locator(), self.quotes().filter(|row| row.speaks_for_quote()));
        let is_here = |row: &TracedRow| !row.is_in_doubt() && row.location.touched.iter().any(|id| id.page == page);
        let witness = |row: TracedRow| {
            let seen = locator.snapshot(&row.location.touched)?;
            Some(Witness { name: row.name().to_owned(), text: row.text().to_owned(), seen })
        };
        rows.flat_map(|row| row.echoes().chain([row])).filter(is_here).filter_map(witness).collect()
    }

    /// The rows that have drifted, each with its place on the page.
    pub(crate) fn drifted_on(&self, page: PageId) -> Vec<(TracedRow<'_>, Place)> {
        let place = |row: TracedRow| {
            let locked = row.seen().and_then(|seen| self.spec.resolve(&seen.url).ok());
            self.place_on(page, row.location, locked.iter().chain([&row.location.target]))
        };
        let drifted = self.quotes().filter(|row| row.speaks_for_quote() && row.drift().is_some());
        drifted.filter_map(|row| Some((row, place(row)?))).collect()
    }

    /// Its sentence, or else the heading of the first of the `homes` that is on the page.
    fn place_on<'t>(&self, page: PageId, at: &Location, mut homes: impl Iterator<Item = &'t Target>) -> Option<Place> {
        if at.touched.is_empty() {
            let home = homes.find(|home| home.page == Some(page))?;
            return Some(self.place_of_section(page, home.section.unwrap_or(0)));
        }
        at.touched.iter().find(|id| id.page == page)?;
        self.spec.principal(&at.touched).into_iter().find(|id| id.page == page).map(|id| self.place_of(id))
    }

    pub(crate) fn findings_on(&self, page: PageId, witnesses: &[Witness]) -> Vec<Finding> {
        let drifted = self.drifted_on(page);
        let mirrored = |(row, place): &(TracedRow, Place)| {
            let finding = on_page(*row, place.clone(), &row.trouble()?)?;
            Some(finding.note("quote", row.text().trim()).help_if(row.advice()))
        };
        let unseen = witnesses.iter().filter(|witness| drifted.iter().all(|(row, _)| row.name() != witness.name));
        drifted.iter().filter_map(mirrored).chain(self.broken(page, unseen)).collect()
    }

    fn broken<'w>(&self, page: PageId, witnesses: impl Iterator<Item = &'w Witness>) -> Vec<Finding> {
        let (spec, locator) = (&self.spec, self.locator());
        let report = |Witness { name, text, seen }: &Witness| {
            let is_own = |row: &TracedRow| row.name() == name && row.text() == text;
            let row = self.quotes().find(is_own).filter(|row| row.standing() != Standing::Retired)?;
            let mut places = row.echoes().chain([row]);
            let is_here = |each: &TracedRow| each.location.touched.iter().any(|id| id.page == page);
            let is_kept = |each: TracedRow| {
                each.location.memory == Memory::Same || spec.reading_of(&each.location.touched) == seen.reading
            };
            (!places.by_ref().filter(is_here).any(is_kept)).then_some(())?;

            let (target, is_citation) = (spec.resolve(&seen.url).ok()?, row.citation().is_some());
            let now = locator.locate(Query { text, target, is_citation, seen: Some(seen), ..Query::default() });
            let place = self.place_on(page, &now, [&now.target].into_iter()).filter(|_| now.memory != Memory::Same)?;
            let (was, finding) = (seen.reading.text(), on_page(row.at(&now), place, "what it rests on has changed")?);
            let changes =
                diff::in_brief(&was, &spec.reading_of(&now.touched).text()).filter(|_| !now.touched.is_empty());
            let finding = changes.map_or(finding.clone().note("was", &was), |changes| finding.note("diff", changes));
            Some(finding.note("note", "this is since the page was opened; `sep-trace impact` shows it for any change"))
        };
        witnesses.filter_map(report).collect()
    }
}

fn on_page(row: TracedRow, place: Place, trouble: &str) -> Option<Finding> {
    let finding = Finding::new(findings::code_of(row.drift()?), place, format!("{}: {trouble}", row.label()));
    let about = AboutRow { name: row.name().to_owned(), current: None, repair: None, written_at: Some(row.place()) };
    Some(Finding { about: Some(Box::new(about)), ..finding })
}
