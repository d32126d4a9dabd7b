//! Writes the review page, `drift.html`. It lists the rows and citations that need a decision, each with commands that
//! can be run as shown.

use minijinja::{Value, context, value::Serde};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    SiteContext,
    listing::{Listing, ListingSection},
    lists::ListKind,
    notes,
};
use crate::{
    error::Result,
    report::command::flag,
    spec::SentenceId,
    trace::{Claim, ClaimId, Standing, Trace, review::Item},
};

const ROWS_PER_PAGE: usize = 200;
const MAX_CANDIDATES: usize = 3;
/// The anchor of the section that lists the links to update.
pub(super) const LINKS: &str = "links";

pub(super) type ReviewQueue<'a> = Listing<&'a Claim>;

pub(super) fn queue(trace: &Trace) -> ReviewQueue<'_> {
    let open = trace.open_claims();
    let section_for = |standing: Standing| {
        let rows = open.iter().copied().filter(|row| row.placement_to_review().standing == standing);
        ListingSection::new(standing.name(), context! { kind => standing.name() }, rows)
    };
    let links = ListingSection::new(LINKS, context! { kind => LINKS }, trace.claims_with_new_link());
    let sections = [Standing::Changed, Standing::Gone, Standing::Unconfirmed].map(section_for);
    Listing::new("drift", ROWS_PER_PAGE, sections.into_iter().chain([links]))
}

/// Returns the address of each row and citation that the queue asks a decision on.
pub(super) fn decision_addresses(site: &SiteContext) -> FxHashMap<ClaimId, String> {
    let addresses = site.review_queue.pages().flat_map_iter(|page| {
        let decisions = page.sections.into_iter().filter(|(section, _)| section.anchor != LINKS);
        decisions
            .flat_map(|(_, claims)| claims)
            .map(move |claim| (claim.id, format!("{}#{}", page.path, anchor(site, claim))))
    });
    addresses.collect()
}

fn anchor(site: &SiteContext, claim: &Claim) -> String {
    if claim.citation().is_some() { claim.name.clone() } else { site.addresses.row(claim.id).replace(['#', '/'], "-") }
}

pub(super) fn write(site: &SiteContext) -> Result<()> {
    let shared = context! {
        contents => site.review_queue.contents(),
        open => site.trace.open_claims().len(),
        unchecked_rows => Serde(site.lists.linked_count(ListKind::Rows(Standing::Unchecked))),
        unchecked_citations => Serde(site.lists.linked_count(ListKind::Citations(Standing::Unchecked))),
        undeclared => site.trace.checks_needing_row().count(),
    };
    site.review_queue.write(site, "drift.html", &shared, |rows, part| {
        let items: Vec<Item> = rows.iter().copied().map(Item::Claim).collect();
        let view = |(&row, candidates): (&&Claim, Value)| {
            let needs_decision = row.open_placement().is_some();
            context! {
                row => site.claim_view(row, site.drift_view(row)),
                anchor => anchor(site, row),
                evidence => site.evidence_view(row),
                relink => format!("sep-trace fix{}", flag("only", &row.name)),
                needs_decision,
                candidates,
            }
        };
        rows.iter().zip(candidate_views(site, &items, part)).map(view).collect()
    })
}

/// Returns, for each item, the sentences that it may refer to. The search is slow, so the lists are empty on every page
/// of a listing but the first, whose `part` is 0.
pub(super) fn candidate_views(site: &SiteContext, items: &[Item], part: usize) -> Vec<Value> {
    let views = |&item: &Item| {
        let candidates = if part == 0 && needs_candidates(item) { (site.content.candidates)(item) } else { Vec::new() };
        candidates.iter().take(MAX_CANDIDATES).map(|sentences| candidate_view(site, item, sentences)).collect()
    };
    items.par_iter().map(views).collect()
}

/// Whether the site suggests sentences for an item. It does so for a row, unless one sentence clearly fits it. For a
/// check without a row, it does so only if the check counts against an implementation.
fn needs_candidates(item: Item) -> bool {
    let placement = match item {
        Item::Claim(claim) => &claim.placement,
        Item::Undeclared(check) => return check.results.iter().any(|each| each.is_violation() || each.has_warning),
    };
    !placement.is_confirmed()
        && (placement.found.is_empty() || placement.fits_loosely() || !placement.rivals.is_empty())
}

fn candidate_view(site: &SiteContext, item: Item, sentences: &[SentenceId]) -> Value {
    let spec = &site.trace.spec;
    let action = if item.claim().is_some() { "accept" } else { "adopt" };
    let names: Vec<String> = sentences.iter().map(|&id| spec.name_with_context(id)).collect();
    let at = flag("at", &names.join(","));
    context! {
        text => spec.as_quote(&spec.to_quote(sentences)),
        place => notes::section_title(spec, sentences[0]),
        in_spec => site.addresses.sentence(spec, sentences[0]),
        live => spec.url_of(sentences[0]),
        command => format!("sep-trace fix{}{at}", flag(action, item.name())),
    }
}
