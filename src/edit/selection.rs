//! Chooses the statements that `new` writes rows for.

use std::collections::BTreeSet;

use crate::{
    conventions::Conventions,
    error::{Error, Result},
    ids::ProposalId,
    judge::{gate, impact},
    rows::Subject,
    spec::{PageId, SentenceId, Spec, Statement},
};

/// The part of the spec that a new requirement file should cover.
pub(crate) struct Selection<'a> {
    pub(crate) subject: Subject,
    /// The URL of the pages or the section to cover, instead of the proposal's own page.
    pub(crate) url: Option<String>,
    /// The argument of `--since`, and the older spec that it names. Only statements added since then are covered.
    pub(crate) since: Option<(&'a str, &'a Spec)>,
    /// Whether `--since` is a range, so that the spec that is drafted from is not the one that is checked out.
    pub(crate) is_range: bool,
}

/// Returns the new file's `spec_url`, and the statements that get a row. Fails if there are none.
pub(crate) fn choose(selection: &Selection, spec: &Spec) -> Result<(String, Vec<SentenceId>)> {
    let (since, old) = selection.since.unzip();
    let scope = match (&selection.url, old, &selection.subject) {
        (Some(url), ..) => {
            Some(spec.sections_under(url)?.into_iter().filter(|&(page, _)| spec[page].is_counted).collect())
        }
        (None, None, Subject::Proposal(sep, _)) => Some(vec![specification_of(*sep, spec)?]),
        (None, None, Subject::Topic(name)) => {
            return Err(Error::CannotRun(format!(
                "say which part of the spec the topic `{name}` covers, with `--spec-url`, `--spec-path` or `--since`"
            )));
        }
        (None, Some(_), _) => None,
    };
    let sections = || scope.iter().flatten().copied();
    let mut added: Option<BTreeSet<SentenceId>> = None;
    if let Some(old) = old {
        let gained = impact::gained_statements(old, spec, sections().map(|(page, _)| spec[page].area))?;
        added = Some(gained.iter().map(|statement| statement.id).collect());
    }
    let statements: Vec<SentenceId> = if scope.is_some() {
        let in_scope = sections().flat_map(|(page, section)| Statement::written_in(spec, page, section));
        let needing_rows = in_scope.filter(|each| each.level.needs_row()).map(|each| each.id);
        needing_rows.filter(|id| added.as_ref().is_none_or(|added| added.contains(id))).collect()
    } else {
        added.into_iter().flatten().collect()
    };
    let Some(first) = statements.first() else {
        let what = match (sections().next(), since) {
            (_, Some(since)) => {
                format!("no MUST or SHOULD was added to the spec since {since}{}", hint_at_own_text(selection, spec))
            }
            (scope, None) => {
                let url = scope.map(|(page, section)| spec.section_url(page, section)).unwrap_or_default();
                format!(
                    "there is no MUST or SHOULD in {url}; use `--since REV` to cover the statements that the {} added to the spec",
                    selection.subject.kind()
                )
            }
        };
        return Err(Error::Refused(what));
    };
    let (page, section) = sections().next().unwrap_or((first.page, 0));
    Ok((spec.in_form_of(spec.section_url(page, section), selection.url.as_deref()), statements))
}

/// Says how to draft from the proposal's own text, if that has rules. A PR often changes nothing else.
fn hint_at_own_text(selection: &Selection, spec: &Spec) -> String {
    let own = selection.subject.proposal().and_then(|number| specification_of(number, spec).ok());
    let mut statements = own.into_iter().flat_map(|(page, section)| Statement::written_in(spec, page, section));
    if selection.url.is_some() || !statements.any(|statement| statement.level.needs_row()) {
        return String::new();
    }
    let checkout = if selection.is_range { "check out its branch and " } else { "" };
    format!("; the text of {} has some, so {checkout}drop `--since` to draft those", selection.subject)
}

/// Finds the page and section where a proposal states its rules. That is its Specification section, or the whole page
/// if that section is missing or has no MUST or SHOULD.
fn specification_of(sep: ProposalId, spec: &Spec) -> Result<(PageId, usize)> {
    let Some(proposal) = spec.proposals.get(&sep) else {
        let Conventions { folder, prefix, .. } = &*spec.conventions;
        return Err(Error::CannotRun(format!(
            "the spec has no {folder}/{sep}-*.md or {prefix}{sep}.md; say which part of the spec to cover with `--since`, `--spec-url` or `--spec-path`"
        )));
    };
    let page = spec.read(proposal.file)?;
    let has_rules =
        |&section: &usize| Statement::written_in(spec, page, section).any(|statement| statement.level.needs_row());
    Ok((page, gate::specification_section(spec, page).filter(has_rules).unwrap_or(0)))
}
