//! What needs a decision? The queue of `review`, with commands that work as shown.

use minijinja::{Value, context, value::Serde};
use rayon::prelude::*;

use super::{
    Site,
    listing::{Listing, Section},
    lists::List,
    notes, undeclared,
};
use crate::{
    edit::{
        find::Finder,
        review::{self, Item},
    },
    error::Result,
    report::command::flag,
    spec::SentenceId,
    trace::{Standing, Trace, TracedRow},
};

const ROWS_TO_A_PAGE: usize = 200;
const MOST_CANDIDATES: usize = 3;
pub(super) const LINKS: &str = "links";

pub(super) type Queue<'a> = Listing<TracedRow<'a>>;

pub(super) fn queue(trace: &Trace) -> Queue<'_> {
    let open = review::open_rows(trace);
    let having = |standing: Standing| {
        let rows = open.iter().copied().filter(|row| row.standing() == standing);
        Section::new(standing.name(), context! { kind => standing.name() }, rows)
    };
    let mendable = trace.quotes().filter(|row| !row.is_in_doubt() && row.remedy().is_some());
    let links = Section::new(LINKS, context! { kind => LINKS }, mendable);
    let sections = [Standing::Changed, Standing::Gone, Standing::Unconfirmed].map(having);
    Listing::new("drift", ROWS_TO_A_PAGE, sections.into_iter().chain([links]))
}

pub(super) fn write(site: &Site) -> Result<()> {
    let finder = &Finder::everywhere(site.trace);
    let (rows, ids) = rayon::join(|| write_rows(site, finder), || undeclared::write(site, finder));
    rows.and(ids)
}

fn write_rows<'a>(site: &Site<'a>, finder: &Finder<'a>) -> Result<()> {
    let shared = context! {
        contents => site.queue.contents(),
        open => review::open_rows(site.trace).len(),
        unchecked => Serde(site.lists.counted(List::Standing(Standing::Unchecked))),
        undeclared => site.trace.undeclared_checks().count(),
    };
    site.queue.write(site, "drift.html", &shared, |rows, part| {
        let items: Vec<Item> = rows.iter().copied().map(Item::Row).collect();
        let view = |(&row, candidates): (&TracedRow, Value)| {
            context! { row => Serde(site.row_view(row)), name => row.name(), candidates }
        };
        rows.iter().zip(candidates(site, finder, &items, part)).map(view).collect()
    })
}

/// For each item, the sentences that it may mean. They are dear, so only a queue's first page has them.
pub(super) fn candidates<'a>(site: &Site, finder: &Finder<'a>, items: &[Item<'a>], part: usize) -> Vec<Value> {
    // The words of a row that stand in one place leave no doubt about its sentence.
    let has_choice = |item: &Item| {
        item.row().is_none_or(|row| {
            row.is_in_doubt() && !(row.location.quote.is_verified() && row.location.rivals.is_empty())
        })
    };
    let spec = &site.trace.spec;
    let view = |item: Item, sentences: &[SentenceId]| {
        let decide = |action| {
            format!("sep-trace fix{}{}", flag(action, item.name()), flag("at", &review::name_of(spec, sentences)))
        };
        context! {
            text => spec.as_quote(&spec.in_full(sentences)),
            place => notes::place_of(spec, sentences[0]),
            in_spec => site.addresses.sentence(spec, sentences[0]),
            live => spec.url_of(sentences[0]),
            command => decide(if let Item::Row(_) = item { "accept" } else { "adopt" }),
        }
    };
    let views = |&item: &Item| {
        let offered = (part == 0 && has_choice(&item)).then(|| review::may_mean(finder, item));
        offered.iter().flatten().take(MOST_CANDIDATES).map(|sentences| view(item, sentences)).collect()
    };
    items.par_iter().map(views).collect()
}
