//! Everything that there is to say about one implementation, in the sections of its page.

use minijinja::context;
use rayon::prelude::*;

use crate::{
    results::{Trial, Verdict},
    site::{
        addresses::Addresses,
        listing::{Counted, Listing, Section},
    },
    trace::{
        Check, Excuse, Implementation, Trace,
        implementation::{Grade, LegScore, ScenarioResult, Score},
    },
};

const ENTRIES_TO_A_PAGE: usize = 500;

/// A section below the scores.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::site) enum Kind {
    Violation,
    Warning,
    Expected,
    NotScored,
    NotClaimed,
    Untestable,
    Crashed,
    Stale,
    NotRun,
    Pass,
}

impl Kind {
    const ALL: [Self; 10] = [
        Self::Violation,
        Self::Warning,
        Self::Expected,
        Self::NotScored,
        Self::NotClaimed,
        Self::Untestable,
        Self::Crashed,
        Self::Stale,
        Self::NotRun,
        Self::Pass,
    ];

    /// Its anchor, its heading, and what it means.
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Violation => ["violations", "Violations", "A check failed where its rule binds this implementation."],
            Self::Warning => ["warnings", "Warnings", "As a rule, a SHOULD that it does not follow."],
            Self::Expected => ["expected", "Expected failures", "It says that it fails these. They still cost score."],
            Self::NotScored => ["not-scored", "Not scored", "These fail in scenarios that no claimed revision scores."],
            Self::NotClaimed => {
                ["not-claimed", "Not claimed", "These fail for a revision or leg that it does not claim."]
            }
            Self::Untestable => ["untestable", "Untestable", "The scenario could not observe the behaviour."],
            Self::Crashed => ["empty", "Left no results", "A run of these scenarios crashed, or was skipped."],
            Self::Stale => ["stale", "Expected to fail, and passing", "These can leave its expected-failures file."],
            Self::NotRun => ["not-run", "Skipped or missing", "These checks have neither a pass nor a failure."],
            Self::Pass => ["passed", "Passed", "A pass is in doubt while its row is not confirmed."],
        }
    }
}

pub(super) enum Entry<'a> {
    Scenario(&'a ScenarioResult),
    /// With its messages and its sentences.
    Failure(&'a Check),
    Check(&'a Check),
    Name(String),
}

pub(in crate::site) struct Report<'a> {
    pub(in crate::site) implementation: &'a Implementation,
    pub(in crate::site) href: String,
    pub(super) listing: Listing<Entry<'a>>,
}

pub(in crate::site) fn reports<'a>(trace: &'a Trace, addresses: &Addresses) -> Vec<Report<'a>> {
    let report = |(at, implementation)| Report::new(trace, implementation, addresses.implementation_stem(at));
    trace.implementations.par_iter().enumerate().map(report).collect()
}

fn score_anchor(score: &Score, leg: &LegScore) -> String {
    format!("{}-{}", score.revision.replace(|character: char| !character.is_ascii_alphanumeric(), "-"), leg.leg.name())
}

impl<'a> Report<'a> {
    fn new(trace: &'a Trace, implementation: &'a Implementation, stem: &str) -> Self {
        let mut entries = Kind::ALL.map(|_| Vec::new());
        let mut add = |kind: Kind, entry| entries[kind as usize].push(entry);
        for check in implementation.failures.iter().map(|id| &trace.checks[id]) {
            let result = check.result(implementation);
            match result.excuse {
                Some(Excuse::Expected) => add(Kind::Expected, Entry::Failure(check)),
                Some(Excuse::NotScored(_)) => add(Kind::NotScored, Entry::Failure(check)),
                Some(Excuse::NotClaimed) => add(Kind::NotClaimed, Entry::Failure(check)),
                None if result.is_violation() => add(Kind::Violation, Entry::Failure(check)),
                None => {}
            }
            if result.has_warning {
                add(Kind::Warning, Entry::Failure(check));
            }
        }
        for check in trace.checks.values() {
            match check.result(implementation).verdict {
                Verdict::Untestable => add(Kind::Untestable, Entry::Failure(check)),
                Verdict::Pass => add(Kind::Pass, Entry::Check(check)),
                Verdict::Skip => add(Kind::NotRun, Entry::Check(check)),
                Verdict::Missing if implementation.has_results && !check.rows.is_empty() => {
                    add(Kind::NotRun, Entry::Check(check))
                }
                _ => {}
            }
        }
        implementation.crashed.iter().map(Trial::to_string).for_each(|name| add(Kind::Crashed, Entry::Name(name)));
        implementation.stale.iter().for_each(|name| add(Kind::Stale, Entry::Name(name.clone())));

        let of_leg = |score: &Score, leg: &'a LegScore| {
            let mut required = Vec::from_iter(&leg.required);
            required.sort_by_key(|each| each.grade == Grade::Passed);
            let title = format!("{}, {}", score.revision, leg.leg.name());
            let not_scored: Vec<_> = (leg.not_scored.iter())
                .map(|(each, why)| context! { name => &*each.scenario.name, grade => each.grade.describe(), why })
                .collect();
            let head =
                context! { title, not_scored, is_score => true, passed => leg.passed.part, is_run => leg.is_run };
            Section::new(score_anchor(score, leg), head, required.into_iter().map(Entry::Scenario))
        };
        let of_scores =
            implementation.scores.iter().rev().flat_map(|score| score.legs.iter().map(|leg| of_leg(score, leg)));
        let others = Kind::ALL.into_iter().zip(entries).map(|(kind, entries)| {
            let [anchor, title, meaning] = kind.words();
            Section::new(anchor, context! { title, meaning }, entries)
        });
        let listing = Listing::new(stem, ENTRIES_TO_A_PAGE, of_scores.chain(others));
        Self { implementation, href: format!("{stem}.html"), listing }
    }

    pub(in crate::site) fn counted(&self, kind: Kind) -> Counted {
        self.listing.counted(kind.words()[0])
    }

    pub(in crate::site) fn href_of(&self, score: &Score, leg: &LegScore) -> Option<String> {
        self.listing.counted(&score_anchor(score, leg)).href
    }
}
