//! The gate's last item: whether every MUST and SHOULD has a row.

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Policy, Yardstick, added};
use crate::{
    conventions::RULES_HEADING,
    io::git::MissingCommits,
    judge::{Judge, coverage::state_of_sentence, spec_change::SpecChange},
    rows::{self, Subject},
    spec::{PageId, SentenceId, Spec, Statement},
    text::{count, words},
    trace::{
        Claim, Mark, Placement, State, TracedFile,
        gate::{ChecklistItem, ItemState, UnpublishedStatement},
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

pub(super) struct Completeness {
    pub(super) item: ChecklistItem,
    /// The statements without a row in the proposal's other sections.
    pub(super) elsewhere: Vec<Statement>,
    /// The statements that the proposal added, and that the spec no longer has.
    pub(super) removed: Vec<UnpublishedStatement>,
}

pub(super) fn judge(judge: &Judge, file: &TracedFile, policy: &Policy, yardstick: Option<&Yardstick>) -> Completeness {
    let (gained, change) = match yardstick {
        None => (&[][..], None),
        Some(Yardstick::Gained(gained)) => (&gained[..], None),
        Some(Yardstick::Change(change)) => (&[][..], Some(&**change)),
        Some(Yardstick::Unreadable(MissingCommits { problem, advice })) => {
            let item = ChecklistItem::new(COMPLETE, ItemState::NotMet, problem).next_step(advice);
            return Completeness { item, elsewhere: Vec::new(), removed: Vec::new() };
        }
    };
    let subject = &file.written.subject;
    // The statements without a row, in today's spec and in an unmerged change.
    let (mut published, mut proposed) = (Vec::new(), Vec::new());
    let (mut measured, mut removed) = (Vec::new(), Vec::new());

    let proposed_page = change.and_then(|change| proposed_page(judge, file, change));
    let without_row = if proposed_page.is_some() { &mut proposed } else { &mut published };
    let own = proposed_page.or_else(|| own_page(judge, file)).unwrap_or_default();
    if own.is_quoted {
        let matched = own.rules - own.unmatched.len();
        measured.push(format!("{matched} of {} in the {}'s Specification section", own.rules, subject.kind()));
        without_row.extend(&own.unmatched);
    }

    let of_topic = of_topic(&judge.trace.spec, file);
    let others = [(&of_topic[..], "under the topic's `spec_url`"), (gained, "that the spec gained")];
    for (wanted, what) in others.into_iter().filter(|(wanted, _)| !wanted.is_empty()) {
        let has_row = |id| judge.is_rule_covered(id, |claim, placement| answers_for(file, claim, placement));
        let without_row: Vec<_> = wanted.iter().filter(|each| !has_row(each.id)).collect();
        measured.push(format!("{} of {} {what}", wanted.len() - without_row.len(), wanted.len()));
        published.extend(without_row);
    }

    let mut proposed_statements = Vec::new();
    if let Some(change) = change {
        let added = added::sort(judge, file, change);
        let (with_row, all) = (added.with_row, added.with_row + added.without_row);
        if all > 0 {
            let verb = if change.is_merged { "gained" } else { "would gain" };
            measured.push(format!("{with_row} of {all} that the spec {verb} with {}", change.name));
        }
        published.extend(added.published);
        proposed.extend(added.proposed);
        proposed_statements.extend(distinct(proposed).into_iter().map(|each| change.unpublished(each)));
        removed.extend(added.removed.into_iter().map(|each| change.unpublished(each)));
    }

    let reason = format!("{} have one", measured.join(" and "));
    let item = if measured.is_empty() {
        let nothing_gained = if !removed.is_empty() {
            Some("the spec has removed every MUST and SHOULD that it gained")
        } else {
            yardstick.and(Some("the spec gained no MUST or SHOULD"))
        };
        ChecklistItem { statements: own.unmatched.clone(), ..left_to_sponsor(subject, policy, nothing_gained, &own) }
    } else if published.is_empty() && proposed_statements.is_empty() {
        ChecklistItem::new(COMPLETE, ItemState::Met, reason)
    } else {
        let mut next_step = "add a check or a reasoned exclusion for each".to_owned();
        if published.iter().any(|each| judge.trace.state_of(each.id) == State::Drifted) {
            next_step += ". Where a row quotes one but needs a decision, decide on it in `sep-trace review`";
        }
        let item = ChecklistItem::new(COMPLETE, ItemState::NotMet, reason).next_step(next_step);
        ChecklistItem { statements: distinct(published), proposed_statements, ..item }
    };
    Completeness { item, elsewhere: own.elsewhere, removed }
}

fn distinct(mut statements: Vec<Statement>) -> Vec<Statement> {
    let mut listed = FxHashSet::default();
    statements.retain(|each| listed.insert(each.id));
    statements
}

/// Whether a claim gives its statement a row, for the gate of `file`.
///
/// The file's own checks have their own item in the gate. Another file's check counts only where it is seen to pass.
pub(super) fn answers_for(file: &TracedFile, claim: &Claim, placement: &Placement) -> bool {
    let passes = placement.is_confirmed()
        && claim.results.first().is_some_and(|result| matches!(result.mark(), Mark::Pass | Mark::InDoubt));
    counts_as_row(claim, placement) && (claim.file() == Some(file.id) || claim.check().is_none() || passes)
}

/// Compares the rows with the proposal's page as an unmerged change has it, if they quote that page.
fn proposed_page(judge: &Judge, file: &TracedFile, change: &SpecChange) -> Option<OwnPage> {
    let page = own_page(&change.after, change.after.trace.files.first()?)?;
    let has_proposed_rows = judge.trace.rows_of(file).iter().any(|row| row.proposed.is_some());
    // `elsewhere` lists statements of today's spec only.
    if page.is_quoted && has_proposed_rows { Some(OwnPage { elsewhere: Vec::new(), ..page }) } else { None }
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
            && !judge.is_rule_covered(statement.id, |claim, placement| answers_for(file, claim, placement))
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
pub(super) fn counts_as_row(claim: &Claim, placement: &Placement) -> bool {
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
fn left_to_sponsor(subject: &Subject, policy: &Policy, nothing_gained: Option<&str>, own: &OwnPage) -> ChecklistItem {
    if policy.complete.contains(subject) {
        return ChecklistItem::new(COMPLETE, ItemState::Met, "the sponsor has confirmed it; it was not measured");
    }
    let kind = subject.kind();
    let reason = if let Some(why) = nothing_gained {
        format!("{why}, so there is nothing to measure against")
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
    let config_edit = match &policy.config_name {
        Some(config) if policy.has_complete_key => format!("add `{name}` to the `complete` list in {config}"),
        // At the end of the file, the key would belong to the last table.
        Some(config) => format!("write `complete = [{name}]` as the first line of {config}"),
        None => format!("create sep-trace.toml with the line `complete = [{name}]`"),
    };
    let mut next_step =
        format!("once the sponsor has confirmed it, {config_edit}, or pass `--complete` to `gate` for one run");
    if nothing_gained.is_none() {
        next_step = format!(
            "to have it measured, name the {kind}'s commit or PR at the top of its file, as in `spec_change: refs/pull/123/head`. Or, {next_step}"
        );
    }
    ChecklistItem::new(COMPLETE, ItemState::Unknown, reason).next_step(next_step)
}
