//! Sorts one implementation's results into the sections of its page.

use minijinja::context;
use rayon::prelude::*;

use crate::{
    results::Verdict,
    site::{
        addresses::Addresses,
        listing::{LinkedCount, Listing, ListingSection},
    },
    trace::{
        Check, Excuse, Implementation, Trace,
        implementation::{Grade, LegScore, ScenarioResult, Score},
    },
};

const ENTRIES_PER_PAGE: usize = 500;

/// The sections that follow the scores on an implementation's page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::site) enum ResultCategory {
    Violation,
    Warning,
    Expected,
    NotScored,
    NotClaimed,
    Untestable,
    Crashed,
    StaleBaseline,
    NotRun,
    Pass,
}

impl ResultCategory {
    const ALL: [Self; 10] = [
        Self::Violation,
        Self::Warning,
        Self::Expected,
        Self::NotScored,
        Self::NotClaimed,
        Self::Untestable,
        Self::Crashed,
        Self::StaleBaseline,
        Self::NotRun,
        Self::Pass,
    ];

    /// Returns the anchor, the heading and the explanation of the category's section.
    fn section_text(self) -> [&'static str; 3] {
        match self {
            Self::Violation => {
                ["violations", "Violations", "These checks fail, and their rules apply to this implementation."]
            }
            Self::Warning => [
                "warnings",
                "Warnings",
                "These checks gave a warning, which usually means that a SHOULD is not followed.",
            ],
            Self::Expected => [
                "expected",
                "Expected failures",
                "The implementation’s baseline lists these as known failures. They still lower its score.",
            ],
            Self::NotScored => [
                "not-scored",
                "Failures that are not scored",
                "These checks fail in scenarios that do not count towards any of its scores.",
            ],
            Self::NotClaimed => [
                "not-claimed",
                "Failures outside its claims",
                "These checks fail for a revision or a leg (client or server) that it does not claim to support.",
            ],
            Self::Untestable => {
                ["untestable", "Untestable", "The scenario could not observe the behaviour that these checks test."]
            }
            Self::Crashed => ["empty", "Left no results", "A run of each of these scenarios crashed or was skipped."],
            Self::StaleBaseline => [
                "stale",
                "Expected to fail, but passing",
                "These now pass. Remove them from the baseline, the list of expected failures.",
            ],
            Self::NotRun => [
                "not-run",
                "Skipped or missing",
                "These checks were skipped, or have a row but do not appear in its results.",
            ],
            Self::Pass => ["passed", "Passed", "A pass is in doubt until its quote is confirmed against the spec."],
        }
    }
}

pub(super) enum ImplementationEntry<'a> {
    Scenario(&'a ScenarioResult),
    /// A check that did not pass, shown with its failure messages and the sentences that it tests.
    Failure(&'a Check),
    /// A check that is shown only by its id and its verdict.
    Check(&'a Check),
    /// A scenario or a baseline entry that is shown only by its name.
    Name(String),
}

/// The contents of one implementation's page. Other pages use it to link to its sections.
pub(in crate::site) struct ImplementationPage<'a> {
    pub(in crate::site) implementation: &'a Implementation,
    pub(in crate::site) href: String,
    pub(super) listing: Listing<ImplementationEntry<'a>>,
}

pub(in crate::site) fn pages<'a>(trace: &'a Trace, addresses: &Addresses) -> Vec<ImplementationPage<'a>> {
    let page =
        |each: &'a Implementation| ImplementationPage::new(trace, each, addresses.implementation_stem(each.index));
    trace.implementations.par_iter().map(page).collect()
}

fn score_anchor(score: &Score, leg: &LegScore) -> String {
    format!("{}-{}", score.revision.replace(|character: char| !character.is_ascii_alphanumeric(), "-"), leg.leg.name())
}

impl<'a> ImplementationPage<'a> {
    fn new(trace: &'a Trace, implementation: &'a Implementation, stem: &str) -> Self {
        let mut sections = Vec::new();
        for score in implementation.scores.iter().rev() {
            sections.extend(score.legs.iter().map(|leg| score_section(score, leg)));
        }
        for (category, entries) in ResultCategory::ALL.into_iter().zip(entries_by_category(trace, implementation)) {
            let [anchor, title, meaning] = category.section_text();
            sections.push(ListingSection::new(anchor, context! { title, meaning }, entries));
        }
        let listing = Listing::new(stem, ENTRIES_PER_PAGE, sections);
        Self { implementation, href: format!("{stem}.html"), listing }
    }

    pub(in crate::site) fn linked_count(&self, category: ResultCategory) -> LinkedCount {
        self.listing.linked_count(category.section_text()[0])
    }

    /// Returns the address of the section that lists the scenarios of one leg of a score.
    pub(in crate::site) fn href_of(&self, score: &Score, leg: &LegScore) -> Option<String> {
        self.listing.linked_count(&score_anchor(score, leg)).href
    }
}

/// Builds the section for one leg of a score. It lists the required scenarios, with those that passed last.
fn score_section<'a>(score: &Score, leg: &'a LegScore) -> ListingSection<ImplementationEntry<'a>> {
    let mut required: Vec<_> = leg.required.iter().collect();
    required.sort_by_key(|each| each.grade == Grade::Passed);
    let title = format!("{}, {}", score.revision, leg.leg.name());
    let not_scored: Vec<_> = (leg.not_scored.iter())
        .map(|(each, why)| context! { name => &*each.scenario.name, grade => each.grade.describe(), why })
        .collect();
    let heading = context! { title, not_scored, is_score => true, passed => leg.passed.part, is_run => leg.is_run };
    ListingSection::new(score_anchor(score, leg), heading, required.into_iter().map(ImplementationEntry::Scenario))
}

/// Returns the entries of each category, in the order of `ResultCategory::ALL`.
fn entries_by_category<'a>(trace: &'a Trace, implementation: &Implementation) -> Vec<Vec<ImplementationEntry<'a>>> {
    let mut entries = ResultCategory::ALL.map(|_| Vec::new());
    let mut add = |category: ResultCategory, entry| entries[category as usize].push(entry);
    for check in implementation.failures.iter().map(|id| &trace.checks[id]) {
        let result = check.result(implementation);
        match result.excuse {
            Some(Excuse::Expected) => add(ResultCategory::Expected, ImplementationEntry::Failure(check)),
            Some(Excuse::NotScored(_)) => add(ResultCategory::NotScored, ImplementationEntry::Failure(check)),
            Some(Excuse::NotClaimed) => add(ResultCategory::NotClaimed, ImplementationEntry::Failure(check)),
            None if result.is_violation() => add(ResultCategory::Violation, ImplementationEntry::Failure(check)),
            None => {}
        }
        if result.has_warning {
            add(ResultCategory::Warning, ImplementationEntry::Failure(check));
        }
    }
    for check in trace.checks.values() {
        match check.result(implementation).verdict {
            Verdict::Untestable => add(ResultCategory::Untestable, ImplementationEntry::Failure(check)),
            Verdict::Pass => add(ResultCategory::Pass, ImplementationEntry::Check(check)),
            Verdict::Skip => add(ResultCategory::NotRun, ImplementationEntry::Check(check)),
            Verdict::Missing if implementation.has_results && !check.rows.is_empty() => {
                add(ResultCategory::NotRun, ImplementationEntry::Check(check))
            }
            _ => {}
        }
    }
    for scenario in &implementation.crashed {
        add(ResultCategory::Crashed, ImplementationEntry::Name(scenario.to_string()));
    }
    for name in &implementation.stale {
        add(ResultCategory::StaleBaseline, ImplementationEntry::Name(name.clone()));
    }
    entries.into()
}
