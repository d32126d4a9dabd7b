//! Writes `undeclared.html`. It lists the checks that appear in test results but in no row. A check that counts
//! against an implementation comes with the sentences that it may test.

use minijinja::{Value, context};

use super::{
    SiteContext,
    addresses::{ROWS_PER_PAGE, UNDECLARED},
    listing::Listing,
    review,
    rows::{self, MAX_IMPLEMENTATIONS},
};
use crate::{
    error::Result,
    report::command::flag,
    trace::{
        Check,
        review::{Item, NO_RULE_TOPIC},
    },
};

pub(super) fn write(site: &SiteContext) -> Result<()> {
    let view = |(&check, candidates): (&&Check, Value)| {
        let with_results = || site.trace.implementations.iter().filter(|each| !check.runs_of(each).is_empty());
        let results = with_results().take(MAX_IMPLEMENTATIONS).map(|each| (each, check.result(each)));
        context! {
            check => site.check_view(check),
            anchor => site.addresses.undeclared_anchor(&check.id),
            scenarios => rows::scenario_list(check),
            proof => rows::proof_view(check),
            results => rows::results_view(check, results, true),
            more_results => with_results().skip(MAX_IMPLEMENTATIONS).count(),
            is_log_line => check.is_log_line(),
            retire => format!("sep-trace fix{} --into {NO_RULE_TOPIC}", flag("retire", &check.id)),
            candidates,
        }
    };
    let listing = Listing::without_headings(UNDECLARED, ROWS_PER_PAGE, site.trace.undeclared_checks());
    listing.write(
        site,
        "undeclared.html",
        &context! { queued => site.trace.checks_needing_row().count() },
        |checks, part| {
            let items: Vec<Item> = checks.iter().copied().map(Item::Undeclared).collect();
            checks.iter().zip(review::candidate_views(site, &items, part)).map(view).collect()
        },
    )
}
