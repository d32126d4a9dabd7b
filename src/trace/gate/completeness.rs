//! The gate's last item: whether every MUST and SHOULD has a row.

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Item, ItemState, Request};
use crate::{
    conventions::RULES_HEADING,
    locate::{Location, Query},
    results::Verdict,
    rows::{self, Subject},
    spec::{PageId, SentenceId, Spec, Statement},
    text::{count, words},
    trace::{Standing, Trace, TracedRow},
};

const COMPLETE: (&str, &str) = ("complete", "Every MUST and SHOULD has a row");

/// The section of a SEP's page that holds its rules.
pub(crate) fn specification_section(spec: &Spec, page: PageId) -> Option<usize> {
    let titled = spec.page(page).sections.iter().enumerate().filter_map(|(at, section)| {
        let title = words::normal(&section.title);
        let title: Vec<&str> = words::split(&title).filter(|word| !words::is_quantity(word)).collect();
        title.iter().take(2).any(|word| *word == RULES_HEADING).then_some((title.len() > 1, section.level, at))
    });
    titled.min().map(|(.., at)| at)
}

/// Beside the item, the statements without a row in the proposal's other sections.
pub(super) fn item(trace: &Trace, rows: &[TracedRow], request: &Request) -> (Item, Vec<Statement>) {
    let spec = &trace.spec;
    // If it cannot be read, the trace came with that error.
    let own_page = trace.proposal_of(request.subject).and_then(|proposal| spec.read(proposal.file).ok());
    let section = own_page.and_then(|page| Some((page, specification_section(spec, page)?)));
    let in_sep = section.into_iter().flat_map(|(page, section)| Statement::written_in(spec, page, section));
    let in_sep: Vec<Statement> = in_sep.filter(|statement| statement.level.needs_row()).collect();
    let cites_sep = |row: &&TracedRow| own_page.is_some_and(|page| row.location.target.area == Some(spec[page].area));
    let quotes_sep = !in_sep.is_empty() && (rows.is_empty() || rows.iter().any(|row| cites_sep(&row)));

    let mut on_sep: Vec<Cow<Location>> = Vec::new();
    if let Some(page) = own_page {
        // A row that cites the spec may still say what the SEP says.
        let (locator, target) = (trace.locator(), spec.resolve(&spec[page].url).unwrap_or_default());
        on_sep.par_extend(rows.par_iter().filter(|&&row| counts(row)).map(|row| {
            if cites_sep(&row) {
                Cow::Borrowed(row.location)
            } else {
                Cow::Owned(locator.locate(Query { text: row.text(), target: target.clone(), ..Query::default() }))
            }
        }));
    }
    let mut covering: FxHashMap<SentenceId, Vec<&Location>> = FxHashMap::default();
    for location in &on_sep {
        location.covers.iter().for_each(|&id| covering.entry(id).or_default().push(location));
    }
    let is_matched = |statement: &Statement| {
        covering.get(&statement.id).is_some_and(|rows| statement.is_answered_by(spec, rows.iter().copied()))
    };
    let unmatched: Vec<Statement> = in_sep.iter().copied().filter(|statement| !is_matched(statement)).collect();

    let on_page = own_page.into_iter().flat_map(|page| Statement::written_in(spec, page, 0));
    let is_outside = |statement: &Statement| in_sep.binary_search_by_key(&statement.id, |inside| inside.id).is_err();
    let elsewhere =
        on_page.filter(|each| quotes_sep && each.level.needs_row() && is_outside(each) && !is_matched(each)).collect();
    (measure(trace, request, quotes_sep, in_sep.len(), unmatched), elsewhere)
}

/// A check that is not confirmed has its own item. An exclusion that is not may be of another rule.
fn counts(row: TracedRow) -> bool {
    !row.row.is_unkeyed()
        && row.citation().is_none()
        && row.standing() != Standing::Retired
        && (row.check().is_some() || !row.standing().needs_decision())
}

/// `unmatched` are those without a row among the `in_sep` statements of the Specification section.
fn measure(trace: &Trace, request: &Request, quotes_sep: bool, in_sep: usize, unmatched: Vec<Statement>) -> Item {
    let spec = &trace.spec;
    let gained = request.gained.as_deref().unwrap_or_default();
    let mut measured = Vec::new();
    let mut statements: Vec<Statement> = Vec::new();
    if quotes_sep {
        measured.push(format!(
            "{} of {} in the {}'s Specification section",
            in_sep - unmatched.len(),
            in_sep,
            request.subject.kind()
        ));
        statements.extend(&unmatched);
    }
    let of_topic = of_topic(trace, request.subject);
    for (wanted, what) in [(&of_topic[..], "under the topic's `spec_url`"), (gained, "that the spec gained")] {
        if wanted.is_empty() {
            continue;
        }
        // This SEP's checks have their own item. Another file's check counts only where it is seen to pass.
        let answers = |row: &TracedRow| {
            let passes = || {
                !row.is_in_doubt() && request.reference.is_some_and(|reference| row.verdict(reference) == Verdict::Pass)
            };
            counts(*row) && (row.file.subject == *request.subject || row.check().is_none() || passes())
        };
        let quotes = |statement: &Statement| trace.quotes_on_rule(statement.id).filter(answers).map(|row| row.location);
        let without_row: Vec<_> =
            wanted.iter().filter(|statement| !statement.is_answered_by(spec, quotes(statement))).collect();
        measured.push(format!("{} of {} {what}", wanted.len() - without_row.len(), wanted.len()));
        let listed: FxHashSet<SentenceId> = statements.iter().map(|each| each.id).collect();
        statements.extend(without_row.into_iter().filter(|each| !listed.contains(&each.id)));
    }
    if measured.is_empty() {
        return left_to_sponsor(request, in_sep > 0, unmatched);
    }
    let reason = format!("{} have one", measured.join(" and "));
    if statements.is_empty() {
        return Item::new(COMPLETE, ItemState::Met, reason);
    }
    Item {
        statements,
        ..Item::new(COMPLETE, ItemState::NotMet, reason).then("add a check or a reasoned exclusion for each")
    }
}

/// The MUSTs and SHOULDs that a topic's `spec_url` reaches, as `new` takes them.
fn of_topic(trace: &Trace, subject: &Subject) -> Vec<Statement> {
    let file = trace.file_of(subject).filter(|_| matches!(subject, Subject::Topic(_)));
    let url = file.and_then(|file| rows::value(&trace[file].spec_url));
    let statements = url.and_then(|url| Statement::all_under(&trace.spec, url).ok());
    statements.into_iter().flatten().filter(|statement| statement.level.needs_row()).collect()
}

fn left_to_sponsor(request: &Request, sep_has_rules: bool, unmatched: Vec<Statement>) -> Item {
    if request.policy.complete.contains(request.subject) {
        return Item {
            statements: unmatched,
            ..Item::new(COMPLETE, ItemState::Met, "the sponsor has confirmed it; it was not measured")
        };
    }
    let kind = request.subject.kind();
    let reason = if request.gained.is_some() {
        "the spec gained no MUST or SHOULD, so there is nothing to measure against".to_owned()
    } else if sep_has_rules && unmatched.is_empty() {
        format!("the rows cite other pages than the {kind}'s, though each of its statements found a row")
    } else if sep_has_rules {
        format!(
            "the rows quote other words than the {kind}'s; {} of the {kind} found no row",
            count(unmatched.len(), "statement")
        )
    } else if request.subject.proposal().is_none() {
        "the file has no `spec_url` with a MUST or SHOULD to measure against".to_owned()
    } else {
        "no Specification section with a MUST or SHOULD was found to measure against".to_owned()
    };
    let own =
        request.subject.proposal().map_or_else(|| format!("{:?}", request.subject.to_string()), |own| own.to_string());
    let next_step = format!(
        "once the sponsor has confirmed it, add `complete = [{own}]` to sep-trace.toml. For one run, `gate` takes `--complete`, or measures it with `--since` on the spec before the {kind}"
    );
    Item { statements: unmatched, ..Item::new(COMPLETE, ItemState::Unknown, reason).then(next_step) }
}
