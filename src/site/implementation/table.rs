//! Builds the table of scores, with a line for each implementation and a column for each revision.

use minijinja::{Value, context, value::Serde};

use super::{ImplementationPage, ResultCategory};
use crate::{
    revision::Revision,
    site::{SiteContext, html, marks},
    text,
    trace::{
        Mark,
        implementation::{LegScore, Score},
    },
};

/// The table shows this many of the newest revisions. Each implementation's page shows all of them.
const MAX_REVISIONS: usize = 4;

pub(in crate::site) fn table_view<'a>(
    site: &SiteContext,
    pages: impl Iterator<Item = &'a ImplementationPage<'a>> + Clone,
) -> Value {
    let is_scored = |revision: &&Revision| pages.clone().any(|page| score_for(page, revision).is_some());
    let scored: Vec<&Revision> = site.trace.sets.iter().rev().map(|set| &set.revision).filter(is_scored).collect();
    let revisions = &scored[..scored.len().min(MAX_REVISIONS)];
    let line = |page: &ImplementationPage| {
        let cell = |revision: &&Revision| score_for(page, revision).map(|score| score_view(page, score));
        context! { scores => revisions.iter().map(cell).collect::<Value>(), ..summary_view(site, page) }
    };
    context! {
        revisions => Serde(revisions),
        more_revisions => scored.len() - revisions.len(),
        lines => pages.clone().map(line).collect::<Value>(),
    }
}

fn score_for<'a>(page: &ImplementationPage<'a>, revision: &Revision) -> Option<&'a Score> {
    page.implementation.scores.iter().find(|score| score.revision == *revision)
}

pub(super) fn summary_view(site: &SiteContext, page: &ImplementationPage) -> Value {
    let implementation = page.implementation;
    let count_of = |category| Serde(page.linked_count(category));
    context! {
        name => &implementation.name,
        href => &page.href,
        source => implementation.source.as_deref(),
        is_reference => site.trace.implementations.len() > 1 && implementation.index == 0,
        has_results => implementation.has_results,
        has_unread_results => implementation.has_unread_results,
        passed => count_of(ResultCategory::Pass),
        is_assumed => implementation.scores.iter().any(Score::is_assumed),
        in_doubt => implementation.counts.in_doubt,
        tier => implementation.tier.as_ref().ok().copied(),
        revisions_without_set => text::join(&implementation.revisions_without_set),
        no_tier => implementation.tier.as_ref().err().map(|why| why.reason.as_str()),
        violations => count_of(ResultCategory::Violation),
        warnings => count_of(ResultCategory::Warning),
        expected => count_of(ResultCategory::Expected),
    }
}

pub(super) fn score_view(page: &ImplementationPage, score: &Score) -> Value {
    let leg = |leg: &LegScore| {
        context! {
            name => leg.leg.name(),
            href => page.href_of(score, leg),
            is_run => leg.is_run,
            is_proven => leg.is_proven,
            share => Serde(leg.passed),
            bar => scenario_bar(leg),
        }
    };
    context! {
        revision => Serde(&score.revision),
        legs => score.legs.iter().map(leg).collect::<Value>(),
        is_assumed => score.is_assumed(),
    }
}

/// Draws a leg's required scenarios, each in the colour that its line on the implementation's page has.
fn scenario_bar(leg: &LegScore) -> Value {
    let parts = [
        (Mark::Pass, "passed"),
        (Mark::Violation, "failed"),
        (Mark::Excused, "expected to fail"),
        (Mark::Untestable, "passed no check or left no results"),
        (Mark::Missing, "not run"),
    ];
    html::labelled_bar(parts.map(|(mark, label)| {
        let class = if mark == Mark::Pass && !leg.is_proven { "done" } else { marks::class(mark) };
        (class, label, leg.required.iter().filter(|each| each.mark() == mark).count())
    }))
}
