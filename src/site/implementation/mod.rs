//! Writes a page for each implementation, which shows its scores and what it fails, and the list of all
//! implementations.

mod page;
mod table;

use minijinja::{Value, context};
use page::ImplementationEntry;
pub(super) use page::{ImplementationPage, ResultCategory, pages};
use rayon::prelude::*;
pub(super) use table::table_view;

use super::{
    SiteContext,
    listing::Listing,
    marks::{self, VerdictLabel},
    rows,
};
use crate::{
    error::Result,
    results::Verdict,
    text,
    trace::{
        Check, Implementation, Run,
        implementation::{CommonFailure, ScenarioResult},
    },
};

const IMPLEMENTATIONS_PER_PAGE: usize = 100;
const MAX_CHECKS_PER_SCENARIO: usize = 40;
const MAX_SCENARIOS_PER_MESSAGE: usize = 100;

pub(super) fn write(site: &SiteContext) -> Result<()> {
    site.implementation_pages.par_iter().try_for_each(|page| write_page(site, page))?;
    let index = Listing::without_headings("implementation/index", IMPLEMENTATIONS_PER_PAGE, &site.implementation_pages);
    index.write(site, "implementations.html", &context! {}, |shown, _| table_view(site, shown.iter().copied()))
}

fn write_page(site: &SiteContext, page: &ImplementationPage) -> Result<()> {
    let implementation = page.implementation;
    let shared = context! {
        implementation => table::summary_view(site, page),
        scores => implementation.scores.iter().rev().map(|score| table::score_view(page, score)).collect::<Value>(),
        revisions => text::join(&implementation.support.revisions),
        is_spotless => implementation.is_spotless,
        common_failures => implementation.common_failures.iter().map(|each| common_failure_view(site, each)).collect::<Value>(),
        contents => page.listing.contents(),
        badge => site.addresses.implementation_badge(implementation.index),
    };
    let view = |entry: &ImplementationEntry| match entry {
        ImplementationEntry::Scenario(result) => scenario_view(site, implementation, result),
        ImplementationEntry::Failure(check) => failure_view(site, implementation, check),
        ImplementationEntry::Check(check) => {
            let mark = VerdictLabel::of(check.result(implementation)).html();
            context! { name => &*check.id, href => site.addresses.check(check), mark }
        }
        ImplementationEntry::Name(name) => context! { name },
    };
    page.listing.write(site, "implementation.html", &shared, |shown, _| shown.iter().map(view).collect())
}

fn common_failure_view(site: &SiteContext, failure: &CommonFailure) -> Value {
    let checks = failure.checks.iter().take(MAX_CHECKS_PER_SCENARIO).map(|id| &site.trace.checks[id]);
    let link = |check: &Check| context! { id => &*check.id, href => site.addresses.check(check) };
    context! {
        checks => checks.map(link).collect::<Value>(),
        more_checks => failure.checks.len().saturating_sub(MAX_CHECKS_PER_SCENARIO),
        count => failure.describe_count(),
        message => &failure.cause,
        scenarios => text::list(&failure.scenario_names(), MAX_SCENARIOS_PER_MESSAGE),
    }
}

fn failure_view(site: &SiteContext, implementation: &Implementation, check: &Check) -> Value {
    let result = check.result(implementation);
    let unsuccessful = check.results.iter().filter(|each| each.verdict.is_unsuccessful()).count();
    let another_passes = check.results.iter().any(|each| each.verdict == Verdict::Pass);
    context! {
        check => site.check_view(check),
        mark => VerdictLabel::without_remark(result.mark(), result.verdict).html(),
        remarks => result.remarks().join(", "),
        runs => rows::runs_view(check.runs_of(implementation).iter().filter(|run| run.verdict().is_unsuccessful())),
        is_lone => unsuccessful == 1 && another_passes,
    }
}

fn scenario_view(site: &SiteContext, implementation: &Implementation, result: &ScenarioResult) -> Value {
    let cause = |(check, run): (&Check, &Run)| {
        context! {
            check => site.check_view(check),
            mark => VerdictLabel::without_remark(run.mark(), run.verdict()).html(),
            messages => run.outcome.messages().map(Value::from).collect::<Value>(),
        }
    };
    context! {
        name => &*result.scenario.name,
        class => marks::class(result.mark()),
        grade => result.grade.describe(),
        is_expected => result.is_expected,
        causes => site.trace.causes(implementation, result).take(MAX_CHECKS_PER_SCENARIO).map(cause).collect::<Value>(),
        more => result.causes.len().saturating_sub(MAX_CHECKS_PER_SCENARIO),
    }
}
