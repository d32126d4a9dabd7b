//! What needs a decision? The queue of `review`, with commands that work as shown.

use minijinja::{Value, context, value::Serde};
use rayon::prelude::*;

use super::{
    Site,
    listing::{Listing, Section},
    lists::List,
    notes,
};
use crate::{
    error::Result,
    report::command::flag,
    spec::SentenceId,
    trace::{
        Claim, Standing, Trace,
        review::{Candidate, Item},
    },
};

const ROWS_TO_A_PAGE: usize = 200;
const MOST_CANDIDATES: usize = 3;
pub(super) const LINKS: &str = "links";

pub(super) type Queue<'a> = Listing<&'a Claim>;

pub(super) fn queue(trace: &Trace) -> Queue<'_> {
    let open = trace.open_claims();
    let having = |standing: Standing| {
        let rows = open.iter().copied().filter(|row| row.placement.standing == standing);
        Section::new(standing.name(), context! { kind => standing.name() }, rows)
    };
    let links = Section::new(LINKS, context! { kind => LINKS }, trace.links_to_mend());
    let sections = [Standing::Changed, Standing::Gone, Standing::Unconfirmed].map(having);
    Listing::new("drift", ROWS_TO_A_PAGE, sections.into_iter().chain([links]))
}

pub(super) fn write(site: &Site) -> Result<()> {
    let shared = context! {
        contents => site.queue.contents(),
        open => site.trace.open_claims().len(),
        unchecked => Serde(site.lists.counted(List::Standing(Standing::Unchecked))),
        undeclared => site.trace.undeclared_checks().count(),
    };
    site.queue.write(site, "drift.html", &shared, |rows, part| {
        let items: Vec<Item> = rows.iter().copied().map(Item::Claim).collect();
        let view = |(&row, candidates): (&&Claim, Value)| {
            context! { row => site.claim_view(row), name => &row.name, is_open => row.placement.standing.needs_decision(), candidates }
        };
        rows.iter().zip(candidates(site, &items, part)).map(view).collect()
    })
}

/// For each item, the sentences that it may mean. They are slow to find, so only a queue's first page has them.
pub(super) fn candidates(site: &Site, items: &[Item], part: usize) -> Vec<Value> {
    // The words of a row that stand in one place leave no doubt about its sentence.
    let has_choice = |item: &Item| {
        item.claim().is_none_or(|Claim { placement, .. }| {
            !placement.is_confirmed() && !(placement.quote.is_word_for_word() && placement.rivals.is_empty())
        })
    };
    let spec = &site.trace.spec;
    let view = |item: Item, sentences: &[SentenceId]| {
        let decide = |action| {
            format!("sep-trace fix{}{}", flag(action, item.name()), flag("at", &Candidate::name_for(spec, sentences)))
        };
        context! {
            text => spec.as_quote(&spec.in_full(sentences)),
            place => notes::place_of(spec, sentences[0]),
            in_spec => site.addresses.sentence(spec, sentences[0]),
            live => spec.url_of(sentences[0]),
            command => decide(if item.claim().is_some() { "accept" } else { "adopt" }),
        }
    };
    let views = |&item: &Item| {
        let offered = (part == 0 && has_choice(&item)).then(|| (site.content.candidates)(item));
        offered.iter().flatten().take(MOST_CANDIDATES).map(|sentences| view(item, sentences)).collect()
    };
    items.par_iter().map(views).collect()
}
