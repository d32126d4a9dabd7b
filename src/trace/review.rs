//! The questions that `review` asks, and the commit of the spec that made each of them necessary.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Check, CheckResult, Claim, ClaimId, Placement, Trace};
use crate::{
    revision::Revision,
    rows::Subject,
    spec::{SentenceId, Spec},
    text,
};

/// The start of the name of a change that rows may share, such as `change-7d01c2aa`.
pub(crate) const CHANGE_PREFIX: &str = "change-";

/// The topic that gets the retired row of a check that tests no rule, unless the user names another.
pub(crate) const NO_RULE_TOPIC: &str = "no-rule";

/// The start of the name of a group of rows that share a sentence, such as `sentence-3fa9c1d0`.
pub(crate) const SENTENCE_PREFIX: &str = "sentence-";

/// Several claims that need a decision about the same sentence. `fix` takes the group's name in place of a row's.
pub(crate) struct SentenceGroup<'a> {
    pub(crate) name: &'a str,
    pub(crate) claims: Vec<&'a Claim>,
}

impl SentenceGroup<'_> {
    /// Tells the reader of one claim about the others, and how to decide on them all.
    pub(crate) fn describe(&self, own: &Claim) -> String {
        const MAX_NAMED: usize = 3;
        let others: Vec<&str> = self.claims.iter().filter(|each| each.id != own.id).map(|each| each.label()).collect();
        format!(
            "the same sentence needs a decision for {}; to decide on them together, write `{}` in place of the name in the command",
            text::list(&others, MAX_NAMED),
            self.name
        )
    }
}

/// One change of the spec that is the whole difference for several claims, so that one decision settles them all.
pub(crate) struct SharedChange<'a> {
    pub(crate) name: &'a str,
    pub(crate) claims: &'a [ClaimId],
}

impl SharedChange<'_> {
    pub(crate) fn command(&self) -> String {
        format!("sep-trace fix --confirm {}", self.name)
    }

    /// Tells the reader of one claim's finding about the other claims, and how to confirm them all.
    pub(crate) fn describe(&self, trace: &Trace, own: &Claim) -> String {
        const MAX_NAMED: usize = 3;
        let others = self.claims.len() - 1;
        let mut names: Vec<&str> =
            self.claims.iter().filter(|&&id| id != own.id).take(MAX_NAMED).map(|&id| trace[id].label()).collect();
        if others > MAX_NAMED {
            names.push("…");
        }
        let (subject, verb) =
            (text::count(others, &format!("other {}", trace.noun())), if others == 1 { "has" } else { "have" });
        format!("{subject} {verb} the same change ({}); confirm them all with `{}`", names.join(", "), self.command())
    }
}

/// Something that needs a person's decision.
#[derive(Clone, Copy)]
pub(crate) enum Item<'a> {
    Claim(&'a Claim),
    /// An id that runs emit and no row declares.
    Undeclared(&'a Check),
}

pub(crate) struct Question<'a> {
    pub(crate) item: Item<'a>,
    /// The sentences that the item may mean, best first.
    pub(crate) candidates: Vec<Candidate>,
}

/// A statement without a row, and the rows that it could get.
pub(crate) struct StatementQuestion<'a> {
    pub(crate) statement: SentenceId,
    /// The ids without a row that may test the statement, best first.
    pub(crate) checks: Vec<&'a Check>,
    /// A new id for a drafted row.
    pub(crate) draft_id: String,
    /// The proposal or topic that a drafted row or an exclusion goes into.
    pub(crate) subject: Subject,
}

pub(crate) struct Candidate {
    /// The value to give `--at` to choose this candidate.
    pub(crate) name: String,
    /// A sentence for each piece of the quote.
    pub(crate) sentences: Vec<SentenceId>,
    /// The quote that the claim would get if this candidate were accepted.
    pub(crate) accepted: Option<String>,
    /// The revisions in which the claim is confirmed now, but would no longer be after accepting this candidate.
    pub(crate) gives_up: Vec<Revision>,
}

/// The sentences that `find` offers, best first.
pub(crate) enum Found<'a> {
    ForWords(Vec<SentenceId>),
    ForChecks(Vec<(&'a Check, Vec<SentenceId>)>),
}

impl Candidate {
    /// Joins the sentences' names with commas, as `--at` takes them.
    pub(crate) fn name_for(spec: &Spec, sentences: &[SentenceId]) -> String {
        sentences.iter().map(|&id| spec.name_of(id)).collect::<Vec<_>>().join(",")
    }
}

impl<'a> Item<'a> {
    pub(crate) fn name(self) -> &'a str {
        match self {
            Self::Claim(claim) => &claim.name,
            Self::Undeclared(check) => &check.id,
        }
    }

    pub(crate) fn claim(self) -> Option<&'a Claim> {
        if let Self::Claim(claim) = self { Some(claim) } else { None }
    }

    /// The item's check, with each implementation's result.
    pub(crate) fn check(self, trace: &'a Trace) -> Option<(&'a Check, &'a [CheckResult])> {
        match self {
            Self::Claim(claim) => Some((trace.check_of(claim)?, &claim.results)),
            Self::Undeclared(check) => Some((check, &check.results)),
        }
    }

    pub(crate) fn cause(self, causes: &Causes) -> Option<&Cause> {
        causes.get(&self.claim()?.id)
    }
}

impl Trace {
    pub(crate) fn review_queue(&self) -> Vec<Item<'_>> {
        self.open_claims().into_iter().map(Item::Claim).chain(self.checks_needing_row().map(Item::Undeclared)).collect()
    }

    /// Finds the item of the review queue with this name. It returns `None` once the item is decided.
    pub(crate) fn review_item(&self, name: &str) -> Option<Item<'_>> {
        if let Some(check) = self.checks.get(name).filter(|check| check.rows.is_empty()) {
            return Some(Item::Undeclared(check));
        }
        self.claim_named(name).ok().filter(|claim| claim.open_placement().is_some()).map(Item::Claim)
    }

    pub(crate) fn sentence_group(&self, claim: &Claim) -> Option<SentenceGroup<'_>> {
        let (name, members) = self.shared_sentences.get_key_value(claim.sentence_group.as_ref()?)?;
        Some(SentenceGroup { name, claims: members.iter().map(|&id| &self[id]).collect() })
    }

    /// The change of a placement, if other claims have the same one.
    pub(crate) fn shared_change(&self, placement: &Placement) -> Option<SharedChange<'_>> {
        let (name, claims) = self.shared_changes.get_key_value(placement.change_name.as_ref()?)?;
        if claims.len() > 1 { Some(SharedChange { name, claims }) } else { None }
    }
}

pub(crate) type Causes = FxHashMap<ClaimId, Cause>;

/// Why the spec no longer has a claim's words, as far as its git history tells.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Cause {
    /// The spec had the words just before this commit, and never since.
    ChangedBy(Commit),
    /// No commit of the branch had the words, so they are a paraphrase.
    NeverInSpec,
    /// Why no commit can be named, and what to do about that.
    Unknown(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(crate) struct Commit {
    /// The full hash.
    pub(crate) id: String,
    /// The commit's day, as YYYY-MM-DD.
    pub(crate) date: String,
    pub(crate) subject: String,
}

impl Cause {
    pub(crate) fn commit(&self) -> Option<&Commit> {
        if let Self::ChangedBy(commit) = self { Some(commit) } else { None }
    }

    /// The cause in lower case and without a full stop, so that it can follow a label.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::ChangedBy(Commit { id, date, subject }) => format!("changed by {id:.10} on {date}: {subject}"),
            Self::NeverInSpec => {
                "no commit of the spec has these exact words, so the row may be a paraphrase".to_owned()
            }
            Self::Unknown(reason) => reason.clone(),
        }
    }
}
