//! The gate's last item: whether every MUST and SHOULD has a row.

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Policy;
use crate::{
    conventions::RULES_HEADING,
    judge::{Judge, coverage::state_of_sentence},
    rows::{self, Subject},
    spec::{PageId, SentenceId, Spec, Statement},
    text::{count, words},
    trace::{
        Claim, Mark, Placement, State, TracedFile,
        gate::{ChecklistItem, ItemState},
    },
};

const COMPLETE: (&str, &str) = ("complete", "Every MUST and SHOULD has a row");

/// Finds the section of a proposal's page that holds its rules.
pub(crate) fn specification_section(spec: &Spec, page: PageId) -> Option<usize> {
    let titled = spec.page(page).sections.iter().enumerate().filter_map(|(at, section)| {
        let title = words::normal(&section.title);
        let title: Vec<&str> = words::split(&title).filter(|word| !words::is_quantity(word)).collect();
        title.iter().take(2).any(|word| *word == RULES_HEADING).then_some((title.len() > 1, section.level, at))
    });
    titled.min().map(|(.., at)| at)
}

/// How the rows of a file compare with the proposal's own page.
#[derive(Default)]
struct OwnPage {
    /// How many MUSTs and SHOULDs the page's Specification section has.
    rules: usize,
    /// The MUSTs and SHOULDs of that section that no row matches.
    unmatched: Vec<Statement>,
    /// Whether the rows link the page, so that it is what they are measured against.
    is_quoted: bool,
    /// The MUSTs and SHOULDs of the page's other sections that no row matches.
    elsewhere: Vec<Statement>,
}

/// Returns the item, and the statements without a row in the proposal's other sections.
pub(super) fn item(
    judge: &Judge,
    file: &TracedFile,
    policy: &Policy,
    gained: Option<&[Statement]>,
) -> (ChecklistItem, Vec<Statement>) {
    let subject = &file.written.subject;
    let own = own_page(judge, file).unwrap_or_default();
    let (mut measured, mut statements) = (Vec::new(), Vec::new());
    if own.is_quoted {
        let matched = own.rules - own.unmatched.len();
        measured.push(format!("{matched} of {} in the {}'s Specification section", own.rules, subject.kind()));
        statements.extend(&own.unmatched);
    }
    // This file's checks have their own item in the gate. Another file's check counts only where it is seen to pass.
    let answers = |claim: &Claim, placement: &Placement| {
        let passes = placement.is_confirmed()
            && claim.results.first().is_some_and(|result| matches!(result.mark(), Mark::Pass | Mark::InDoubt));
        counts_as_row(claim, placement) && (claim.file() == Some(file.id) || claim.check().is_none() || passes)
    };
    let of_topic = of_topic(&judge.trace.spec, file);
    let others =
        [(&of_topic[..], "under the topic's `spec_url`"), (gained.unwrap_or_default(), "that the spec gained")];
    for (wanted, what) in others.into_iter().filter(|(wanted, _)| !wanted.is_empty()) {
        let without_row: Vec<_> = wanted.iter().filter(|each| !judge.is_rule_covered(each.id, answers)).collect();
        measured.push(format!("{} of {} {what}", wanted.len() - without_row.len(), wanted.len()));
        let listed: FxHashSet<SentenceId> = statements.iter().map(|each: &Statement| each.id).collect();
        statements.extend(without_row.into_iter().filter(|each| !listed.contains(&each.id)));
    }

    let reason = format!("{} have one", measured.join(" and "));
    let item = if measured.is_empty() {
        ChecklistItem { statements: own.unmatched.clone(), ..left_to_sponsor(subject, policy, gained.is_some(), &own) }
    } else if statements.is_empty() {
        ChecklistItem::new(COMPLETE, ItemState::Met, reason)
    } else {
        let item = ChecklistItem::new(COMPLETE, ItemState::NotMet, reason);
        ChecklistItem { statements, ..item.next_step("add a check or a reasoned exclusion for each") }
    };
    (item, own.elsewhere)
}

fn own_page(judge: &Judge, file: &TracedFile) -> Option<OwnPage> {
    let (spec, rows) = (&judge.trace.spec, judge.trace.rows_of(file));
    // If the page cannot be read, the trace came with that error.
    let page = spec.read(judge.trace.proposal_of(&file.written.subject)?.file).ok()?;
    let rules_in = |section| Statement::written_in(spec, page, section).filter(|each| each.level.needs_row());
    let rules: Vec<Statement> = rules_in(specification_section(spec, page)?).collect();
    let links_page = |row: &Claim| row.placement.target.area == Some(spec[page].area);

    // A row that links the spec may still say what the proposal says.
    let on_page = rows.par_iter().filter(|row| counts_as_row(row, &row.placement)).map(|row| {
        if links_page(row) {
            Cow::Borrowed(&row.placement)
        } else {
            Cow::Owned(judge.try_edit(row, Some(&row.text), Some(&spec[page].url)))
        }
    });
    let on_page: Vec<Cow<Placement>> = on_page.collect();
    let mut covering: FxHashMap<SentenceId, Vec<&Placement>> = FxHashMap::default();
    for placement in &on_page {
        placement.covers.iter().for_each(|&id| covering.entry(id).or_default().push(placement));
    }
    let lacks_row = |statement: &Statement| {
        let placements = covering.get(&statement.id).into_iter().flatten().copied();
        state_of_sentence(spec, statement.id, placements) == State::Uncovered
    };
    let is_quoted = !rules.is_empty() && (rows.is_empty() || rows.iter().any(links_page));
    let is_outside = |statement: &Statement| rules.binary_search_by_key(&statement.id, |inside| inside.id).is_err();
    Some(OwnPage {
        rules: rules.len(),
        unmatched: rules.iter().copied().filter(lacks_row).collect(),
        is_quoted,
        elsewhere: rules_in(0).filter(|each| is_quoted && is_outside(each) && lacks_row(each)).collect(),
    })
}

/// Whether a claim counts as the row for its statement.
///
/// A check that needs a decision counts, because another item of the gate reports it. An exclusion that needs a decision
/// does not count, because it may be about another rule.
fn counts_as_row(claim: &Claim, placement: &Placement) -> bool {
    match placement.state {
        State::Uncovered | State::Retired => false,
        State::Drifted => claim.check().is_some(),
        _ => claim.citation().is_none(),
    }
}

/// The MUSTs and SHOULDs under a topic's `spec_url`, which are those that `new` drafts.
fn of_topic(spec: &Spec, file: &TracedFile) -> Vec<Statement> {
    let (Subject::Topic(_), Some(url)) = (&file.written.subject, rows::value(&file.written.spec_url)) else {
        return Vec::new();
    };
    Statement::all_under(spec, url).into_iter().flatten().filter(|statement| statement.level.needs_row()).collect()
}

/// Makes the item for a file whose completeness cannot be measured, so that the sponsor must confirm it.
fn left_to_sponsor(subject: &Subject, policy: &Policy, has_since: bool, own: &OwnPage) -> ChecklistItem {
    if policy.complete.contains(subject) {
        return ChecklistItem::new(COMPLETE, ItemState::Met, "the sponsor has confirmed it; it was not measured");
    }
    let kind = subject.kind();
    let reason = if has_since {
        "the spec gained no MUST or SHOULD, so there is nothing to measure against".to_owned()
    } else if own.rules > 0 && own.unmatched.is_empty() {
        format!("each statement of the {kind} matches a row, but the rows link other pages, which may have more rules")
    } else if own.rules > 0 {
        let unmatched = count(own.unmatched.len(), "statement");
        format!("the rows link other pages than the {kind}, and no row matches {unmatched} of the {kind}")
    } else if subject.proposal().is_none() {
        "the file has no `spec_url` with a MUST or SHOULD to measure against".to_owned()
    } else {
        "no Specification section with a MUST or SHOULD was found to measure against".to_owned()
    };
    let name = subject.proposal().map_or_else(|| format!("{:?}", subject.to_string()), |number| number.to_string());
    ChecklistItem::new(COMPLETE, ItemState::Unknown, reason).next_step(format!(
        "once the sponsor has confirmed it, add `complete = [{name}]` to sep-trace.toml. For one run, `gate` takes `--complete`, or measures it with `--since` on the spec before the {kind}"
    ))
}
