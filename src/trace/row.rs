//! One row with its whole chain: file, place in the spec, and evidence.

use super::{Drift, Facts, Standing, Trace, evidence::Implementation};
use crate::{
    ids::CheckId,
    locate::{Change, Cut, Location, Memory, QuoteState},
    results::Verdict,
    revision::Revision,
    rows::{RequirementFile, Row},
    source::{Place, Span},
    spec::{Reading, Seen, SentenceId},
    text::{keyword::Level, words},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(pub(super) usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RowId {
    pub(crate) file: FileId,
    pub(crate) row: usize,
}

/// A row of a requirement file, as it stands against the spec and the results.
#[derive(Clone, Copy)]
pub struct TracedRow<'a> {
    pub(crate) trace: &'a Trace,
    pub(crate) id: RowId,
    pub(crate) file: &'a RequirementFile,
    pub(crate) row: &'a Row,
    /// Where it stands in the revision that it links, or in the one that it is seen in.
    pub(crate) location: &'a Location,
    pub(super) standing: Standing,
}

/// A sentence of the spec that a row stands on.
#[derive(Debug, Clone, Copy)]
pub struct Quoted<'a> {
    /// As its readers see it.
    pub text: &'a str,
    /// The page's file.
    pub file: &'a str,
    /// Where it is written there.
    pub span: Span,
}

impl<'a> TracedRow<'a> {
    /// The row's quote.
    pub fn text(self) -> &'a str {
        self.row.text()
    }

    /// Where the quote is written.
    pub fn place(self) -> Place {
        self.file.place_of(self.row)
    }

    /// The sentences that the quote was found in.
    pub fn sentences(self) -> impl Iterator<Item = Quoted<'a>> {
        let spec = &self.trace.spec;
        let quoted = |&id: &SentenceId| Quoted {
            text: spec.page(id.page).text_of(id.index),
            file: &spec[id.page].name,
            span: spec[id].span,
        };
        self.location.touched.iter().map(quoted)
    }

    /// None for an exclusion.
    pub fn check(self) -> Option<&'a CheckId> {
        self.row.check()
    }

    pub(crate) fn url(self) -> Option<&'a str> {
        self.file.url_of(self.row)
    }

    /// What commands call it: its check id, or a name that no edit of another row changes.
    pub fn name(self) -> &'a str {
        &self.trace.placement(self.id).name
    }

    /// Whether the spec says what a person saw.
    pub fn standing(self) -> Standing {
        self.standing
    }

    /// The same row, seen at another place.
    pub(crate) fn at(self, location: &'a Location) -> Self {
        Self { location, standing: Standing::at(location), ..self }
    }

    /// The row as it stands in each other revision that has its sentences.
    pub(crate) fn echoes(self) -> impl Iterator<Item = Self> + Clone {
        self.trace.placement(self.id).echoes.iter().map(move |echo| self.at(echo))
    }

    /// That of the place where it is seen.
    pub(crate) fn revision(self) -> Option<&'a Revision> {
        let spec = &self.trace.spec;
        spec[self.location.touched.first().map(|id| spec[id.page].area).or(self.location.target.area)?].revision()
    }

    /// The revisions in which it is green now, and would not be with this reading.
    pub(crate) fn revisions_lost_by(self, reading: Option<&Reading>) -> Vec<&'a Revision> {
        let is_lost =
            |each: &Self| !each.is_in_doubt() && reading != Some(&self.trace.spec.reading_of(&each.location.touched));
        self.echoes().chain([self]).filter(is_lost).filter_map(Self::revision).collect()
    }

    /// The rows that stand for the other ids in its `check` list, and itself.
    pub(crate) fn siblings(self) -> impl Iterator<Item = Self> {
        let rows = &self.file.rows;
        let from = rows.partition_point(|other| other.node < self.row.node);
        (from..rows.len())
            .take_while(move |&at| rows[at].node == self.row.node)
            .map(move |row| self.trace.row(RowId { row, ..self.id }))
    }

    /// False for all but the first id of a `check` list, so that what is about the quote is said once.
    pub(crate) fn speaks_for_quote(self) -> bool {
        self.id.row == 0 || self.file.rows[self.id.row - 1].node != self.row.node
    }

    /// The number of its own entry in the lock.
    pub(crate) fn entry(self) -> Option<usize> {
        self.trace.placement(self.id).entry
    }

    /// The number of another row's entry, whose alarm holds for it too.
    pub(crate) fn alarmed_by(self) -> Option<usize> {
        self.trace.placement(self.id).alarmed_by
    }

    /// What either entry has seen.
    pub(crate) fn seen(self) -> Option<&'a Seen> {
        self.trace.lock.entries[self.alarmed_by().or(self.entry())?].seen.as_ref()
    }

    /// Whether `build` and `fix` add an entry for it.
    pub(crate) fn wants_entry(self) -> bool {
        let has_entry = self.entry().is_some() && self.location.memory == Memory::Same;
        self.standing() == Standing::Confirmed && !has_entry
    }

    /// What a reader knows it by: its check id, or for other rows where they stand.
    pub(crate) fn label(self) -> String {
        self.check().map_or_else(|| self.origin(), CheckId::to_string)
    }

    /// `file:line`
    pub(crate) fn origin(self) -> String {
        format!("{}:{}", self.file.source.name, self.file.source.line(self.row.span.start))
    }

    /// The strongest keyword among the spec's words that it quotes, or else of its sentences, or else of its own text.
    pub(crate) fn level(self) -> Option<Level> {
        let spec = &self.trace.spec;
        let quoted =
            self.location.quoted.iter().map(|(id, words)| &spec.page(id.page).words_of(id.index)[words.clone()]);
        let of_sentences = || self.location.covers.iter().filter_map(|&id| spec[id].level).max();
        quoted.filter_map(Level::of).max().or_else(of_sentences).or_else(|| Level::of(&words::normal(self.text())))
    }

    /// The innermost section of each piece, first piece first.
    pub(crate) fn found_urls(self) -> Vec<String> {
        let urls: indexmap::IndexSet<String> =
            self.location.found.iter().map(|&id| self.trace.spec.url_of(id)).collect();
        urls.into_iter().collect()
    }

    pub(crate) fn drift(self) -> Option<Drift> {
        Facts::at(self.location, self.standing(), self.link_misses()).drift()
    }

    /// Whether another link would reach more of its sentences. Pieces on other pages are beyond any link.
    pub(crate) fn link_misses(self) -> bool {
        let Location { touched, target, .. } = self.location;
        touched.iter().any(|&id| id.page == touched[0].page && !self.trace.spec.reaches(target, id))
    }

    pub(crate) fn is_in_doubt(self) -> bool {
        self.standing() != Standing::Confirmed
    }

    /// What is wrong between the row and the spec, in one line.
    pub(crate) fn trouble(self) -> Option<String> {
        let location = self.location;
        let fixed = match (self.drift()?, location.cut) {
            (Drift::Keyword | Drift::Rule, _) => return location.change.map(Change::describe),
            (Drift::Reading, _) if !self.has_same_sentences() => "the sentence is not the one that was confirmed",
            (Drift::Reading, _) => "what the sentence depends on has changed since it was confirmed",
            (Drift::Gone, _) => "the sentence is gone from the spec",
            (Drift::Reworded, _) => "the spec says this in other words",
            (Drift::Cut, Some(Cut::Subject)) => "an insert stands in the place of the sentence's subject",
            (Drift::Cut, _) => "the quote leaves out a part of its sentence, and does not say so",
            (Drift::Moved, _) if !location.rivals.is_empty() => {
                "the sentence is not where the row links, and several places fit"
            }
            (Drift::Moved, _) => "the sentence stands, but not where the row links",
        };
        Some(fixed.to_owned())
    }

    /// Its sentences as they stand now.
    pub(crate) fn current(self) -> Option<String> {
        let spec = &self.trace.spec;
        let found =
            || (!self.location.touched.is_empty()).then(|| spec.as_quote(&spec.with_phrases(&self.location.touched)));
        self.location.current.clone().or_else(found)
    }

    /// The two texts that a person must compare: the reading then and now, or else the quote and its sentences.
    pub(crate) fn before_and_after(self) -> Option<(String, String)> {
        let current =
            self.current().filter(|_| self.standing().needs_decision() && self.drift() != Some(Drift::Moved))?;
        Some(match self.seen().filter(|_| self.location.memory == Memory::Different) {
            Some(seen) => (seen.reading.text(), self.trace.spec.reading_of(&self.location.touched).text()),
            None => (self.text().to_owned(), current),
        })
    }

    /// Whether its sentences have the words that were confirmed, whatever has changed around them.
    pub(crate) fn has_same_sentences(self) -> bool {
        let spec = &self.trace.spec;
        let now = spec
            .with_phrases(&self.location.touched)
            .into_iter()
            .map(|id| spec.page(id.page).marked(spec[id].text_span()));
        self.seen().is_some_and(|seen| Reading::from(seen.sentences.clone()) == Reading::from(now.collect::<Vec<_>>()))
    }

    pub(crate) fn verdict(self, implementation: &'a Implementation) -> Verdict {
        self.as_check().map_or(Verdict::Missing, |check| check.verdict(implementation))
    }

    pub(crate) fn is_exercised(self) -> bool {
        self.as_check().is_some_and(|check| check.verdicts().any(Verdict::is_exercised))
    }

    /// Whether the sentence stands only in revisions that the implementation does not claim.
    pub(super) fn is_beyond(self, implementation: &Implementation) -> bool {
        let reworded_in = self.location.target.area.filter(|_| self.location.quote == QuoteState::Reworded);
        let cited = reworded_in.and_then(|area| self.trace.spec[area].revision());
        // A quote that is word for word nowhere could belong to any revision.
        let homes: Vec<Revision> = self.location.revisions.iter().chain(cited).cloned().collect();
        !self.location.revisions.is_empty() && implementation.claims.has_none_of(&homes)
    }

    /// The revisions that the row names and its quote does not stand in.
    pub(crate) fn missing_revisions(self) -> Vec<&'a Revision> {
        let checked =
            self.row.revisions.iter().filter(|_| !matches!(self.standing(), Standing::Unchecked | Standing::Retired));
        checked.filter(|revision| !self.location.revisions.contains(revision)).collect()
    }
}
