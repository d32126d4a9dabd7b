//! Implementations by revisions: who conforms?

use minijinja::{Value, context, value::Serde};

use super::{Kind, Report};
use crate::{
    revision::Revision,
    site::{Site, html},
    trace::implementation::{LegScore, Score},
};

/// Each implementation's own page has the older ones.
const MOST_REVISIONS: usize = 4;

pub(in crate::site) fn table<'a>(site: &Site, reports: impl Iterator<Item = &'a Report<'a>> + Clone) -> Value {
    let is_scored = |revision: &&Revision| {
        reports.clone().any(|report| report.implementation.scores.iter().any(|score| score.revision == **revision))
    };
    let scored: Vec<&Revision> = site.trace.sets.iter().rev().map(|set| &set.revision).filter(is_scored).collect();
    let revisions = &scored[..scored.len().min(MOST_REVISIONS)];
    let line = |report: &Report| {
        let cell = |revision: &&Revision| {
            report
                .implementation
                .scores
                .iter()
                .find(|score| score.revision == **revision)
                .map(|each| score(report, each))
        };
        context! { scores => revisions.iter().map(cell).collect::<Value>(), ..summary(site, report) }
    };
    context! {
        revisions => Serde(revisions),
        more_revisions => scored.len() - revisions.len(),
        lines => reports.clone().map(line).collect::<Value>(),
    }
}

pub(super) fn summary(site: &Site, report: &Report) -> Value {
    let implementation = report.implementation;
    let counted = |kind| Serde(report.counted(kind));
    context! {
        name => &implementation.name,
        href => &report.href,
        source => implementation.source.as_deref(),
        is_reference => site.trace.implementations.len() > 1 && implementation.index == 0,
        has_results => implementation.has_results,
        has_unread_results => implementation.has_unread_results,
        passed => counted(Kind::Pass),
        in_doubt => implementation.counts.in_doubt,
        tier => implementation.tier.as_ref().ok().copied(),
        no_tier => implementation.tier.as_ref().err().map(String::as_str),
        violations => counted(Kind::Violation),
        warnings => counted(Kind::Warning),
        expected => counted(Kind::Expected),
    }
}

pub(super) fn score(report: &Report, score: &Score) -> Value {
    let leg = |leg: &LegScore| {
        let share = leg.passed;
        let tone = if leg.is_proven { "pass" } else { "done" };
        let failed = leg.obstacles().filter(|each| !each.grade.is_missing()).count();
        context! {
            name => leg.leg.name(),
            href => report.href_of(score, leg),
            is_run => leg.is_run,
            is_proven => leg.is_proven,
            share => Serde(share),
            bar => html::bar([(tone, share.part), ("fail", failed), ("missing", share.whole - share.part - failed)]),
        }
    };
    context! {
        revision => Serde(&score.revision),
        legs => score.legs.iter().map(leg).collect::<Value>(),
        is_assumed => score.is_assumed(),
    }
}
