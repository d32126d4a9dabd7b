//! Which statements a new requirement file gets a row for.

use std::collections::BTreeSet;

use crate::{
    conventions::Conventions,
    error::{Error, Result},
    ids::ProposalId,
    judge::{gate, impact},
    rows::Subject,
    spec::{PageId, SentenceId, Spec, Statement},
};

pub(crate) struct Selection<'a> {
    pub(crate) subject: Subject,
    /// Some pages or a section, in place of the proposal's own.
    pub(crate) url: Option<String>,
    /// The spec as it was, under the name that the user gave it. Only what it lacks is taken.
    pub(crate) since: Option<(&'a str, &'a Spec)>,
}

/// The file's `spec_url`, and the statements that get a row.
pub(crate) fn choose(selection: &Selection, spec: &Spec) -> Result<(String, Vec<SentenceId>)> {
    let (since, old) = selection.since.unzip();
    let scope = match (&selection.url, old, &selection.subject) {
        (Some(url), ..) => {
            Some(spec.sections_under(url)?.into_iter().filter(|&(page, _)| spec[page].is_counted).collect())
        }
        (None, None, Subject::Proposal(sep, _)) => Some(vec![specification_of(*sep, spec)?]),
        (None, None, Subject::Topic(name)) => {
            return Err(Error::CannotRun(format!(
                "name the rules of the topic `{name}` with `--spec-url`, `--spec-path` or `--since`"
            )));
        }
        (None, Some(_), _) => None,
    };
    let sections = || scope.iter().flatten().copied();
    let in_scope = sections().flat_map(|(page, section)| Statement::written_in(spec, page, section));
    let in_scope = scope.as_ref().map(|_| in_scope.filter(|each| each.level.needs_row()).map(|each| each.id));
    let gained =
        old.map(|old| impact::gained_statements(old, spec, sections().map(|(page, _)| spec[page].area))).transpose()?;
    let gained = gained.map(|gained| gained.iter().map(|statement| statement.id).collect::<BTreeSet<_>>());
    let statements: Vec<SentenceId> = match (in_scope, gained) {
        (Some(in_scope), gained) => {
            in_scope.filter(|id| gained.as_ref().is_none_or(|gained| gained.contains(id))).collect()
        }
        (None, gained) => gained.into_iter().flatten().collect(),
    };
    let Some(first) = statements.first() else {
        let what = match (sections().next(), since) {
            (_, Some(since)) => format!("the spec has gained no MUST or SHOULD since {since}"),
            (scope, None) => {
                let url = scope.map(|(page, section)| spec.section_url(page, section)).unwrap_or_default();
                format!(
                    "there is no MUST or SHOULD in {url}; try `--since REV` for what the {} changed in the spec",
                    selection.subject.kind()
                )
            }
        };
        return Err(Error::Refused(what));
    };
    let (page, section) = sections().next().unwrap_or((first.page, 0));
    Ok((spec.in_form_of(spec.section_url(page, section), selection.url.as_deref()), statements))
}

/// A SEP with no Specification section states its rules throughout.
fn specification_of(sep: ProposalId, spec: &Spec) -> Result<(PageId, usize)> {
    let Some(proposal) = spec.proposals.get(&sep) else {
        let Conventions { folder, prefix, .. } = &*spec.conventions;
        return Err(Error::CannotRun(format!(
            "the spec has no {folder}/{sep}-*.md or {prefix}{sep}.md; name the rules with `--since`, `--spec-url` or `--spec-path`"
        )));
    };
    let page = spec.read(proposal.file)?;
    let has_rules =
        |&section: &usize| Statement::written_in(spec, page, section).any(|statement| statement.level.needs_row());
    Ok((page, gate::specification_section(spec, page).filter(has_rules).unwrap_or(0)))
}
