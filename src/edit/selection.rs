//! Which statements a new requirement file gets a row for.

use std::collections::BTreeSet;

use crate::{
    conventions::{PROPOSAL, PROPOSALS_FOLDER},
    error::{Error, Result},
    ids::ProposalId,
    spec::{PageId, SentenceId, Spec, Statement},
    trace::{gate, impact},
};

pub(crate) struct Selection<'a> {
    pub(crate) sep: ProposalId,
    /// A page or section, in place of the proposal's own.
    pub(crate) url: Option<String>,
    /// The spec as it was, under the name that the user gave it. Only what it lacks is taken.
    pub(crate) since: Option<(&'a str, &'a Spec)>,
}

/// The file's `spec_url`, and the statements that get a row.
pub(crate) fn choose(selection: &Selection, spec: &Spec) -> Result<(String, Vec<SentenceId>)> {
    let (since, old) = selection.since.unzip();
    let scope = match (&selection.url, old) {
        (Some(url), _) => {
            let target = spec.resolve(url)?;
            let missing =
                || Error::CannotRun(format!("the spec has no page or section at {url} ({})", target.link.name()));
            Some(target.page.zip(target.section).ok_or_else(missing)?)
        }
        (None, None) => Some(specification_of(selection.sep, spec)?),
        (None, Some(_)) => None,
    };
    let in_scope = scope
        .map(|(page, section)| Statement::all_in(spec, page, section).filter(|s| s.level.needs_row()).map(|s| s.id));
    let gained =
        old.map(|old| impact::gained_statements(old, spec, scope.map(|(page, _)| spec[page].area))).transpose()?;
    let gained = gained.map(|gained| gained.iter().map(|statement| statement.id).collect::<BTreeSet<_>>());
    let statements: Vec<SentenceId> = match (in_scope, gained) {
        (Some(in_scope), gained) => {
            in_scope.filter(|id| gained.as_ref().is_none_or(|gained| gained.contains(id))).collect()
        }
        (None, gained) => gained.into_iter().flatten().collect(),
    };
    let Some(first) = statements.first() else {
        let what = match (scope, since) {
            (_, Some(since)) => format!("the spec has gained no MUST or SHOULD since {since}"),
            (scope, None) => {
                let url = scope.map(|(page, section)| spec.section_url(page, section)).unwrap_or_default();
                format!(
                    "there is no MUST or SHOULD in {url}; try `--since REV` for what the {PROPOSAL} changed in the spec"
                )
            }
        };
        return Err(Error::Refused(what));
    };
    let (page, section) = scope.unwrap_or((first.page, 0));
    Ok((spec.in_form_of(spec.section_url(page, section), selection.url.as_deref()), statements))
}

/// A SEP with no Specification section states its rules throughout.
fn specification_of(sep: ProposalId, spec: &Spec) -> Result<(PageId, usize)> {
    let Some(proposal) = spec.proposals.get(&sep) else {
        return Err(Error::CannotRun(format!(
            "the spec has no {PROPOSALS_FOLDER}/{sep}-*.md; name the rules with `--since`, `--spec-url` or `--spec-path`"
        )));
    };
    let page = spec.read(proposal.file)?;
    let has_rules =
        |&section: &usize| Statement::all_in(spec, page, section).any(|statement| statement.level.needs_row());
    Ok((page, gate::specification_section(spec, page).filter(has_rules).unwrap_or(0)))
}
