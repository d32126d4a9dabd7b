//! The ids that runs emit and no row declares, each with the sentences that it may test.

use minijinja::{Value, context};

use super::{
    Site,
    addresses::{ROWS_TO_A_PAGE, UNDECLARED},
    listing::Listing,
    review,
    rows::{self, MOST_IMPLEMENTATIONS},
};
use crate::{
    error::Result,
    trace::{Check, review::Item},
};

pub(super) fn write(site: &Site) -> Result<()> {
    let view = |(&check, candidates): (&&Check, Value)| {
        let emitting = || site.trace.implementations.iter().filter(|each| !check.runs_of(each).is_empty());
        let references = check.label.references().into_iter().map(|each| context! { id => each.id, url => each.url });
        context! {
            check => site.check_view(check),
            anchor => site.addresses.undeclared_anchor(&check.id),
            scenarios => rows::scenarios(check),
            references => references.collect::<Value>(),
            results => emitting().take(MOST_IMPLEMENTATIONS).map(|each| rows::result(check, each, check.result(each))).collect::<Value>(),
            more_results => emitting().skip(MOST_IMPLEMENTATIONS).count(),
            candidates,
        }
    };
    let listing = Listing::plain(UNDECLARED, ROWS_TO_A_PAGE, site.trace.undeclared_checks());
    listing.write(site, "undeclared.html", &context! {}, |checks, part| {
        let items: Vec<Item> = checks.iter().copied().map(Item::Undeclared).collect();
        checks.iter().zip(review::candidates(site, &items, part)).map(view).collect()
    })
}
