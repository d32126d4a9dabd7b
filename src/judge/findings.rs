//! The findings that only the joined inputs can show: drift between the claims and the spec, and ids that are repeated.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

pub(crate) use super::suite_notes::{all as about_suite, vacuous_check};
use super::{Judge, near_misses, numbered};
use crate::{
    finding::{AboutRow, Code, Finding, RepairCommand, Severity},
    io::paths,
    revision::Revision,
    rows::{RequirementFile, Written},
    source::Place,
    spec::AreaKind,
    text::{self, words},
    trace::{Check, Claim, Drift, Placement, QuoteState, Remedy, Standing, Trace},
};

pub(super) const NAME_THE_PR: &str = "name its PR at the top of the file, as in `spec_change: refs/pull/123/head`";

/// The findings about one claim's place in the spec.
pub(crate) fn about_claim(trace: &Trace, claim: &Claim) -> Vec<Finding> {
    if claim.repeats_quote {
        return Vec::new();
    }
    let mut findings = Vec::from_iter(numbered::finding(trace, claim));
    // A revision that does not have the quote at all gets the finding below.
    let is_named = |revision: &Revision| {
        trace.written(claim).revisions().contains(revision) && !claim.missing_revisions.contains(revision)
    };
    let named = claim.other_revisions.iter().filter(|each| each.revision.as_ref().is_some_and(is_named));
    findings.extend([&claim.placement].into_iter().chain(named).filter_map(|each| about_quote(trace, claim, each)));
    if !claim.missing_revisions.is_empty() && claim.placement.quote != QuoteState::Gone {
        let message = format!("the exact quote is not in revision {}", text::join(&claim.missing_revisions));
        let mut help = "correct `revisions`, or give that revision's wording a row of its own".to_owned();
        if claim.open_revision().is_some() {
            help += "; `sep-trace review` shows a similar sentence there, which you can confirm";
        }
        let finding = Finding::new(Code::NotInRevision, trace.written(claim).place(), message).help(help);
        findings.push(Finding { about: row_without_repair(trace, claim), ..finding });
    }
    findings
}

/// Makes the findings that need all input files at once, such as a check id that two files declare.
pub(crate) fn about_inputs(judge: &Judge) -> Vec<Finding> {
    let trace = &judge.trace;
    let mut findings = links_outside_the_spec(trace);
    findings.extend(near_misses::all(trace).into_iter().chain(missing_lock_entries(judge)));
    findings.extend(trace.checks.values().flat_map(|check| duplicate_rows(trace, check)));
    findings.extend(broken_front_matter(trace));
    findings
}

/// Reports the front matter of the pages that claims link to, and of the other pages of their revisions.
fn broken_front_matter(trace: &Trace) -> Vec<Finding> {
    let (spec, targets) = (&trace.spec, trace.claims.iter().map(|claim| &claim.placement.target));
    let areas: BTreeSet<_> = targets.clone().filter_map(|target| target.area).collect();
    let whole = areas.into_iter().filter(|&area| spec[area].kind != AreaKind::Aside);
    let linked = targets.filter_map(|target| Some(target.page?.file()));
    let files: BTreeSet<_> = whole.flat_map(|area| spec[area].files()).chain(linked).collect();
    let fault = |file| {
        let mut finding = spec.page(spec.read(file).ok()?).front_matter_fault.clone()?;
        finding.place.file.clone_from(&spec[file].name);
        Some(finding)
    };
    files.into_iter().filter_map(fault).collect()
}

fn about_quote(trace: &Trace, claim: &Claim, placement: &Placement) -> Option<Finding> {
    let (spec, written) = (&trace.spec, trace.written(claim));
    let advice = placement.advice.as_ref()?;
    // A row that has no quote yet gets a finding of its own when it is read.
    if matches!(written, Written::Row(_, row) if row.lacks_quote()) {
        return None;
    }
    let code = placement.drift.map_or(Code::LinkRedirected, code_of);
    let message = match code {
        Code::LinkRedirected => "the link works only through a redirect".to_owned(),
        Code::QuoteGone if !written.cites_whole_section() => {
            format!("no sentence in {} matches this quote", searched_part(trace, claim))
        }
        _ => placement.problem.clone()?,
    };
    let place = match written.own_link() {
        Some(link) if code == Code::LinkRedirected => written.source().place(&link.span),
        _ => written.place(),
    };
    let mut finding = Finding::new(code, place, message);
    if let Some(&first) = placement.found.first()
        && code != Code::LinkRedirected
    {
        let now = if code == Code::QuoteMoved { None } else { placement.spec_text(spec) };
        let now = now.unwrap_or_else(|| spec.url_of(first));
        finding = finding.note("now", format!("{now} ({})", spec.origin_of(first)));
    }
    if let Some(diff) = placement.comparison.as_ref().and_then(|(before, after)| text::diff::in_brief(before, after)) {
        finding = finding.note("diff", diff);
    }
    if let Some(problem) = &placement.link_problem {
        finding = finding.note("link", problem);
    }
    if !placement.quote.is_word_for_word() && !placement.revisions.is_empty() && !placement.is_confirmed() {
        finding =
            finding.note("note", format!("the exact quote is still in revision {}", text::join(&placement.revisions)));
    }
    if let Written::Row(file, _) = written
        && code == Code::QuoteGone
        && may_be_unmerged(trace, file, claim)
    {
        finding = finding.note("note", format!("if {} is not merged yet, {NAME_THE_PR}", file.subject));
    }
    let shared = trace.shared_change(placement);
    let mut finding = finding.help(&advice.text);
    if let Some(shared) = &shared {
        finding = finding.note("note", shared.describe(trace, claim));
    }
    let about =
        AboutRow { shared_change: shared.map(|shared| shared.name.to_owned()), ..row_details(trace, claim, placement) };
    Some(Finding { about: Some(Box::new(about)), ..finding })
}

/// Whether a row may be about a proposal that the spec does not have yet, although its file names no change.
pub(super) fn may_be_unmerged(trace: &Trace, file: &RequirementFile, row: &Claim) -> bool {
    let is_unknown = file.subject.proposal().is_some() && trace.proposal_of(&file.subject).is_none();
    let was_published = row.witness.is_some() || !row.placement.revisions.is_empty();
    is_unknown && !trace.spec.proposals.is_empty() && file.spec_change.is_none() && !was_published
}

pub(super) fn code_of(drift: Drift) -> Code {
    match drift {
        Drift::Keyword => Code::KeywordChanged,
        Drift::Rule => Code::RuleChanged,
        Drift::Reading => Code::ReadingChanged,
        Drift::Gone => Code::QuoteGone,
        Drift::Reworded => Code::QuoteReworded,
        Drift::Cut => Code::QuoteCut,
        Drift::Moved => Code::QuoteMoved,
    }
}

fn row_details(trace: &Trace, claim: &Claim, placement: &Placement) -> AboutRow {
    let repair = placement.advice.as_ref().map(|advice| {
        let (kind, is_safe) = match advice.remedy {
            Remedy::Accept => ("accept", false),
            Remedy::Confirm => ("confirm", false),
            Remedy::Retire => ("retire", false),
            Remedy::Reword => ("reword", true),
            Remedy::Relink => ("relink", true),
        };
        RepairCommand { kind, command: advice.command.clone(), is_safe }
    });
    let current = placement.spec_text(&trace.spec);
    AboutRow { name: claim.name.clone(), current, repair, written_at: None, shared_change: None }
}

/// The details of a row for a finding that no command resolves.
fn row_without_repair(trace: &Trace, claim: &Claim) -> Option<Box<AboutRow>> {
    Some(Box::new(AboutRow { repair: None, ..row_details(trace, claim, &claim.placement) }))
}

/// The finding for a quote that a baseline had verified. Without it, a typo in a link would end all checks of the quote.
pub(crate) fn no_longer_checked(trace: &Trace, claim: &Claim) -> Finding {
    let message = "the baseline checked this quote, and now no spec folder covers its link";
    let finding = Finding::new(Code::QuoteUnchecked, trace.written(claim).place(), message)
        .help("correct the link, or add `--spec URL=DIR`");
    Finding { severity: Severity::Warning, about: row_without_repair(trace, claim), ..finding }
}

/// Names the part of the spec that was searched for a claim's quote, such as "revision draft".
fn searched_part(trace: &Trace, claim: &Claim) -> String {
    let target = &claim.placement.target;
    match target.area.map(|area| &trace.spec[area].kind) {
        Some(AreaKind::Revision(name)) => format!("revision {name}"),
        Some(AreaKind::Proposal(number)) => trace.proposal(*number).to_string(),
        Some(AreaKind::Document) => target.route.clone(),
        _ => "the spec".to_owned(),
    }
}

/// Reports rows that declare the same check id for the same words. One id may serve several different rules.
fn duplicate_rows(trace: &Trace, check: &Check) -> Vec<Finding> {
    let mut first_row = FxHashMap::default();
    let report = |row: &Claim| {
        // Rows that were not found in the spec are compared by their own words and link.
        let quoted = row.placement.quoted.clone();
        let own_words = if quoted.is_empty() { Some((words::normal(&row.text), row.url.clone())) } else { None };
        let original = *first_row.entry((quoted, own_words)).or_insert(row.id);
        if original == row.id {
            return None;
        }
        let message = format!("`{}` is already declared for this sentence at {}", check.id, trace[original].origin);
        let place = trace.written(row).place_of_check()?;
        Some(Finding::new(Code::DuplicateCheck, place, message).help("remove one of the two rows"))
    };
    if check.rows.len() > 1 { trace.rows_declaring(check).filter_map(report).collect() } else { Vec::new() }
}

/// Makes one note that counts the confirmed claims which have no entry in the lock yet.
fn missing_lock_entries(judge: &Judge) -> Option<Finding> {
    let unlocked = judge
        .trace
        .claims
        .iter()
        .filter(|claim| claim.placement.needs_lock_entry() && !claim.placement.is_locked)
        .count();
    if unlocked == 0 {
        return None;
    }
    let claims = text::count(unlocked, &format!("confirmed {}", judge.trace.noun()));
    let place = Place::file(paths::display(judge.lock_path()));
    let help = "`sep-trace build` and `sep-trace fix` add the entries; until then, sep-trace cannot notice a change to the text around these quotes";
    Some(Finding::new(Code::NotLocked, place, format!("the lock has no entry for {claims}")).help(help))
}

/// Makes a note for each linked page that no spec folder covers. For rows with no spec at all, the summary says so once.
fn links_outside_the_spec(trace: &Trace) -> Vec<Finding> {
    let mut by_page: BTreeMap<_, (usize, Place)> = BTreeMap::new();
    let is_unchecked = |claim: &&Claim| {
        claim.placement.standing == Standing::Unchecked && (!trace.spec.is_empty() || claim.citation().is_some())
    };
    for claim in trace.claims.iter().filter(is_unchecked) {
        let written = trace.written(claim);
        if let Some((url, link)) = claim.url.as_deref().zip(written.link()) {
            let key = (&written.source().name, url.split('#').next());
            by_page.entry(key).or_insert_with(|| (0, written.source().place(&link.span))).0 += 1;
        }
    }
    let report = |((_, url), (quotes, place)): ((_, Option<&str>), _)| {
        let outside_checkout = url.and_then(|url| trace.spec.file_outside_checkout(url));
        let (cause, help) = match (outside_checkout, url.and_then(|url| trace.spec.unread_file_at(url))) {
            (Some(file), _) => (
                format!("the spec's sparse checkout leaves out {file}"),
                "in the spec's repository, run `git sparse-checkout add` for its folder, or `git sparse-checkout disable`",
            ),
            (None, Some(file)) => (
                format!("sep-trace does not read the format of {file}"),
                "build the spec, map the folder of the built HTML with `--spec URL=DIR`, and link the published page",
            ),
            (None, None) => (
                "no spec folder covers this link".to_owned(),
                "if you have the document as Markdown, as HTML or as an RFC's text, add `--spec URL=DIR`",
            ),
        };
        let message = format!("{cause}, so {} could not be checked", text::count(quotes, "quote"));
        Finding::new(Code::QuoteUnchecked, place, message).help(help)
    };
    by_page.into_iter().map(report).collect()
}
