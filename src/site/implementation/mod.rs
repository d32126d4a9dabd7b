//! The page of one implementation (what is in our way?), and the list of them.

mod report;
mod table;

use minijinja::{Value, context, value::Serde};
use rayon::prelude::*;
use report::Entry;
pub(super) use report::{Kind, Report, reports};
pub(super) use table::table;

use super::{
    Site,
    listing::Listing,
    marks::{Mark, Tone},
    rows,
};
use crate::{
    error::Result,
    ids::CheckId,
    results::Verdict,
    text,
    trace::{
        Check,
        evidence::{Implementation, Runs},
        score::{Attempt, Grade},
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
        scores => report.scores.iter().map(|score| table::score(report, score)).collect::<Value>(),
        revisions => text::join(&of.claims.revisions),
        is_spotless => report.is_spotless(),
        contents => report.listing.contents(),
        badge => site.addresses.implementation_badge(at),
    };
    let view = |entry: &Entry| match entry {
        Entry::Scenario(attempt) => scenario(site, of, attempt),
        Entry::Failure(check) => failure(site, of, *check),
        Entry::Check(check) => {
            context! { name => Serde(check.id), href => site.addresses.check(*check), mark => Mark::overall(*check, of).html() }
        }
        Entry::Name(name) => context! { name },
    };
    report.listing.write(site, "implementation.html", &shared, |some, _| some.iter().map(view).collect())
}

fn failure(site: &Site, of: &Implementation, check: Check) -> Value {
    let failing = check.evidence(of).into_iter().flat_map(|evidence| &evidence.runs);
    context! {
        check => Serde(site.check_view(check)),
        mark => Mark { remark: None, ..Mark::overall(check, of) }.html(),
        remarks => check.remarks(of).join(", "),
        runs => Serde(rows::runs(failing.filter(|runs| runs.outcome.verdict().is_unsuccessful()))),
        is_lone => check.verdicts().filter(|verdict| verdict.is_unsuccessful()).take(2).count() == 1
            && check.verdicts().any(|verdict| verdict == Verdict::Pass),
    }
}

fn scenario(site: &Site, of: &Implementation, attempt: &Attempt) -> Value {
    let causes = || attempt.causes(of).filter(|_| attempt.grade != Grade::Passed);
    let cause = |(id, runs): (&CheckId, &Runs)| {
        let check = site.trace.check(id)?;
        let (failure, verdict) = (check.failure_in(runs, of), runs.outcome.verdict());
        Some(context! {
            check => Serde(site.check_view(check)),
            mark => Mark { tone: Tone::of(verdict, failure.as_ref(), false), verdict, remark: None }.html(),
            messages => runs.outcome.messages().map(Value::from).collect::<Value>(),
        })
    };
    let tone = match attempt.grade {
        Grade::Passed => Tone::Pass,
        Grade::NotRun => Tone::Missing,
        _ if attempt.is_expected => Tone::Excused,
        Grade::Failed => Tone::Fail,
        Grade::Idle | Grade::Broken | Grade::Crashed => Tone::Untestable,
    };
    context! {
        name => &*attempt.scenario.name,
        class => tone.class(),
        grade => attempt.grade.describe(),
        is_expected => attempt.is_expected,
        causes => causes().take(MOST_CAUSES).filter_map(cause).collect::<Value>(),
        more => causes().skip(MOST_CAUSES).count(),
    }
}
