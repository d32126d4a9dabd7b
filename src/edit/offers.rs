//! Lists the quick fixes that an editor offers at the cursor. Each one is a request to `fix`.

use super::{adoption, ids, plan::Action, repair::FixRequest, review};
use crate::{
    judge::{Judge, search::Finder},
    rows::Subject,
    spec::{SentenceId, Spec},
    text,
    trace::{
        Claim, Remedy, State, Trace,
        pointing::{Cursor, Pointed},
        review::{Candidate, Item, SharedChange},
    },
};

/// The number of candidate sentences in the menu. Each takes up to two entries, and `review` lists more.
const MAX_CANDIDATES: usize = 3;
const MAX_FILES: usize = 4;
/// The number of rows or sentences in a selection whose fixes are listed.
const MAX_SELECTED: usize = 5;
const PREVIEW_CHARS: usize = 100;
const LABEL_CHARS: usize = 60;

/// A quick fix in the editor's menu.
pub(crate) struct Offer {
    pub(crate) title: String,
    pub(crate) request: FixRequest,
    /// Whether the fix may be applied without reading it. The other fixes record that a person reviewed the row.
    pub(crate) is_safe: bool,
}

/// Returns the quick fixes for the rows, citations or spec sentences in a selection, which may be empty. `is_open` says
/// whether a file is open in the editor, since open files are offered first for a new row.
pub(crate) fn at(judge: &Judge, start: &Cursor, end: &Cursor, is_open: &dyn Fn(&str) -> bool) -> Vec<Offer> {
    let trace = &judge.trace;
    let menus = trace.selected(start, end).into_iter().map(|pointed| (pointed, for_pointed(judge, pointed, is_open)));
    let mut menus: Vec<_> = menus.filter(|(_, offers)| !offers.is_empty()).take(MAX_SELECTED).collect();
    if menus.len() == 1 {
        return menus.remove(0).1;
    }
    let mut by_title = indexmap::IndexMap::new();
    for (pointed, offers) in menus {
        let label = match pointed {
            Pointed::Claim(row) | Pointed::Id(row, _) => row.label().to_owned(),
            Pointed::Sentence(id) => format!("“{}”", text::shorten(&trace.spec.quote_of(id), LABEL_CHARS)),
        };
        for mut offer in offers {
            let is_for_whole_project = offer.request.only.is_none() && offer.request.decisions.is_empty();
            if !is_for_whole_project {
                offer.title = format!("{label}: {}", offer.title);
            }
            by_title.entry(offer.title.clone()).or_insert(offer);
        }
    }
    by_title.into_values().collect()
}

fn for_pointed(judge: &Judge, pointed: Pointed, is_open: &dyn Fn(&str) -> bool) -> Vec<Offer> {
    let trace = &judge.trace;
    match pointed {
        Pointed::Claim(row) | Pointed::Id(row, _) => for_row(judge, row),
        Pointed::Sentence(id) => {
            let here =
                judge.drifted_on(id.page).into_iter().filter(|(_, place)| place.span == Some(trace.spec[id].span));
            let named = |row: &Claim| {
                let label = row.label().to_owned();
                for_row(judge, row)
                    .into_iter()
                    .map(move |offer| Offer { title: format!("{label}: {}", offer.title), ..offer })
            };
            here.flat_map(|(row, _)| named(row)).chain(new_rows(judge, id, is_open)).collect()
        }
    }
}

fn for_row(judge: &Judge, row: &Claim) -> Vec<Offer> {
    let only = || Some(row.name.clone());
    let safe = |title: &str, request| Offer { title: title.to_owned(), request, is_safe: true };
    let mut offers = match row.placement.advice.as_ref().map(|advice| advice.remedy) {
        Some(Remedy::Relink) => vec![
            safe("Fix the link", FixRequest { only: only(), ..FixRequest::default() }),
            safe("Fix all links, and add the confirmed rows to the lock", FixRequest::default()),
        ],
        Some(Remedy::Reword) => {
            let request = FixRequest { only: only(), reworded: true, ..FixRequest::default() };
            vec![safe("Update the quote to the spec's wording (same meaning)", request)]
        }
        _ => Vec::new(),
    };
    if let Some(proposed) = &row.proposed
        && row.placement.standing.needs_decision()
    {
        let title = format!("Accept “{}”", text::shorten(&proposed.text, PREVIEW_CHARS));
        offers.push(decision(title, Action::Accept, &row.name, None));
    } else if row.placement.standing.needs_decision() {
        let question = review::questions(judge, &[Item::Claim(row)]).remove(0);
        offers.extend(
            question.candidates.iter().take(MAX_CANDIDATES).flat_map(|each| on_candidate(&judge.trace.spec, row, each)),
        );
        if let Some(group) = judge.trace.sentence_group(row)
            && !row.placement.sentences.is_empty()
            && let Some(Candidate { name, .. }) = question.candidates.first()
        {
            let rows = text::count(group.claims.len(), judge.trace.noun());
            for (verb, action) in
                [("Accept this sentence for", Action::Accept), ("Confirm this sentence for", Action::Confirm)]
            {
                offers.push(decision(format!("{verb} all {rows} that quote it"), action, group.name, Some(name)));
            }
        }
        offers.push(decision("Retire: the spec does not have this rule".to_owned(), Action::Retire, &row.name, None));
    }
    if let Some(revision) = row.open_revision().and_then(|other| other.revision.clone()) {
        let mut offer =
            decision(format!("Confirm the row for the text of {revision}"), Action::Confirm, &row.name, None);
        offer.request.revision = Some(revision);
        offers.push(offer);
    }
    if let Some(SharedChange { name, claims }) = judge.trace.shared_change(row.placement_to_review()) {
        let title = format!("Confirm all {} that have this change", text::count(claims.len(), judge.trace.noun()));
        offers.push(decision(title, Action::Confirm, name, None));
    }
    offers
}

fn on_candidate(spec: &Spec, row: &Claim, Candidate { name, sentences, accepted, .. }: &Candidate) -> Vec<Offer> {
    let offer = |verb, action, words: &str| {
        decision(format!("{verb} “{}”", text::shorten(words, PREVIEW_CHARS)), action, &row.name, Some(name))
    };
    let accept = accepted.iter().filter(|words| *words != row.text.trim());
    let confirm = offer("Confirm that the quote means", Action::Confirm, &spec.as_quote(&spec.with_context(sentences)));
    accept.map(|words| offer("Accept", Action::Accept, words)).chain([confirm]).collect()
}

fn decision(title: String, action: Action, name: &str, at: Option<&String>) -> Offer {
    let (decisions, at) = (vec![(action, name.to_owned())], at.cloned().into_iter().collect());
    Offer { title, request: FixRequest { decisions, at, ..FixRequest::default() }, is_safe: false }
}

/// Offers each way to give a statement a row: draft one, use an id that has no row, or exclude the statement.
fn new_rows(judge: &Judge, id: SentenceId, is_open: &dyn Fn(&str) -> bool) -> Vec<Offer> {
    let trace = &judge.trace;
    let is_uncovered = trace.state_of(id) == State::Uncovered;
    if trace.spec[id].level.is_none() || (trace.rows_on(id).next().is_some() && !is_uncovered) {
        return Vec::new();
    }
    let (mut offers, name) = (drafts(trace, id, is_open), trace.spec.name_of(id));
    for check in Finder::everywhere(judge).checks_for(&[id]).concat().into_iter().take(MAX_CANDIDATES) {
        offers.push(decision(format!("Write a row for the check {}", check.id), Action::Adopt, &check.id, Some(&name)));
    }
    if is_uncovered {
        // A quick fix cannot ask for text. The placeholder is a finding until someone replaces it.
        let mut offer = decision("Exclude, and fill in the reason".to_owned(), Action::Exclude, &name, None);
        offer.request.reason = Some("TODO: say why no check covers this rule".to_owned());
        offers.push(offer);
    }
    offers
}

/// Offers to draft a row for a statement that has none. The row can go into an open file, a file that already quotes
/// the same page, or the file that `--adopt` would choose.
fn drafts(trace: &Trace, id: SentenceId, is_open: &dyn Fn(&str) -> bool) -> Vec<Offer> {
    let spec = &trace.spec;
    let open = trace.files.iter().map(|file| &file.written).filter(|file| is_open(&file.source.name));
    let beside = trace.rows().iter().filter(|row| row.placement.sentences.iter().any(|other| other.page == id.page));
    let known: indexmap::IndexSet<Subject> = open
        .chain(beside.filter_map(Claim::file).map(|file| &trace[file].written))
        .map(|file| file.subject.clone())
        .collect();
    let likeliest = Some(adoption::likeliest_subject(trace, "", None, id));
    let subjects: indexmap::IndexSet<Subject> = known.into_iter().take(MAX_FILES).chain(likeliest).collect();

    let (taken, at) = (trace.checks.keys().map(|id| id.as_str()).collect(), spec.name_of(id));
    let draft = |subject: Subject| {
        let check = ids::for_statements(spec, &subject, &[id], &taken).remove(0);
        let mut offer = decision(format!("Draft a row for {subject}"), Action::Adopt, &check, Some(&at));
        offer.request.into = Some(subject.name());
        offer
    };
    subjects.into_iter().map(draft).collect()
}
