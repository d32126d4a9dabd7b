//! The page of one implementation (what is in our way?), and the list of them.

mod report;
mod table;

use minijinja::{Value, context};
use rayon::prelude::*;
use report::Entry;
pub(super) use report::{Kind, Report, reports};
pub(super) use table::table;

use super::{
    Site,
    listing::Listing,
    marks::{self, Label},
    rows,
};
use crate::{
    error::Result,
    results::Verdict,
    text,
    trace::{
        Check, Implementation, Mark, Run,
        implementation::{Grade, ScenarioResult},
    },
};

const IMPLEMENTATIONS_TO_A_PAGE: usize = 100;
const MOST_CAUSES: usize = 40;

pub(super) fn write(site: &Site) -> Result<()> {
    site.reports.par_iter().enumerate().try_for_each(|(at, report)| write_one(site, at, report))?;
    let index = Listing::plain("implementation/index", IMPLEMENTATIONS_TO_A_PAGE, &site.reports);
    index.write(site, "implementations.html", &context! {}, |some, _| table(site, some.iter().copied()))
}

fn write_one(site: &Site, at: usize, report: &Report) -> Result<()> {
    let of = report.implementation;
    let shared = context! {
        implementation => table::summary(site, report),
        scores => of.scores.iter().rev().map(|score| table::score(report, score)).collect::<Value>(),
        revisions => text::join(&of.support.revisions),
        is_spotless => of.is_spotless,
        contents => report.listing.contents(),
        badge => site.addresses.implementation_badge(at),
    };
    let view = |entry: &Entry| match entry {
        Entry::Scenario(result) => scenario(site, of, result),
        Entry::Failure(check) => failure(site, of, check),
        Entry::Check(check) => {
            context! { name => &*check.id, href => site.addresses.check(check), mark => Label::of(check.result(of)).html() }
        }
        Entry::Name(name) => context! { name },
    };
    report.listing.write(site, "implementation.html", &shared, |some, _| some.iter().map(view).collect())
}

fn failure(site: &Site, of: &Implementation, check: &Check) -> Value {
    let (result, verdicts) = (check.result(of), check.results.iter().map(|each| each.verdict));
    context! {
        check => site.check_view(check),
        mark => Label::bare(result.mark(), result.verdict).html(),
        remarks => result.remarks().join(", "),
        runs => rows::runs(check.runs_of(of).iter().filter(|run| run.verdict().is_unsuccessful())),
        is_lone => verdicts.clone().filter(|verdict| verdict.is_unsuccessful()).take(2).count() == 1
            && verdicts.clone().any(|verdict| verdict == Verdict::Pass),
    }
}

fn scenario(site: &Site, of: &Implementation, result: &ScenarioResult) -> Value {
    let cause = |(check, run): (&Check, &Run)| {
        context! {
            check => site.check_view(check),
            mark => Label::bare(run.mark(), run.verdict()).html(),
            messages => run.outcome.messages().map(Value::from).collect::<Value>(),
        }
    };
    let mark = match result.grade {
        Grade::Passed => Mark::Pass,
        Grade::NotRun => Mark::Missing,
        _ if result.is_expected => Mark::Excused,
        Grade::Failed => Mark::Violation,
        Grade::NothingPassed | Grade::PartlyCrashed | Grade::Crashed => Mark::Untestable,
    };
    context! {
        name => &*result.scenario.name,
        class => marks::class(mark),
        grade => result.grade.describe(),
        is_expected => result.is_expected,
        causes => site.trace.causes(of, result).take(MOST_CAUSES).map(cause).collect::<Value>(),
        more => result.causes.len().saturating_sub(MOST_CAUSES),
    }
}
