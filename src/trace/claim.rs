//! A claim is a quote of the spec with something said about it. It is either a row of a requirement file or a citation
//! in a source file.

use std::ops::Range;

use indexmap::IndexSet;

use super::{Change, CheckResult, Cut, Drift, FileId, QuoteState, Standing, State};
use crate::{
    ids::CheckId,
    revision::Revision,
    rows::citations::CitationKind,
    spec::{AreaId, Reading, SentenceId, Spec, Target},
    text::keyword::Level,
};

/// An index into `Trace::claims`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ClaimId(pub(crate) usize);

/// A row or a citation, with every judgement about it.
#[derive(Debug)]
pub struct Claim {
    pub(crate) id: ClaimId,
    pub(crate) kind: ClaimKind,
    /// What commands call the claim: its check id, or a name that no edit of another claim changes.
    pub name: String,
    /// Where the claim is written, as `file:line`.
    pub origin: String,
    /// The claim's quote of the spec.
    pub text: String,
    pub(crate) url: Option<String>,
    /// Why the rule is excluded, or why the code makes an exception.
    pub(crate) reason: Option<String>,
    pub(crate) issue: Option<String>,
    /// Whether this claim is for the second or a later id of a row that lists several. Each id gets a claim of its own.
    pub(crate) repeats_quote: bool,
    /// The strongest keyword in the quoted words.
    pub(crate) level: Option<Level>,
    /// Where the quote is in the revision that the claim links.
    pub placement: Placement,
    /// Where the same sentences are in the other revisions, oldest first.
    pub(crate) other_revisions: Vec<Placement>,
    /// The revisions in the row's `revisions` list that do not have its quote.
    pub(crate) missing_revisions: Vec<Revision>,
    /// What the manifest records of the text that the claim was last confirmed on. See `judge/lock/witness.rs`.
    pub(crate) witness: Option<String>,
    /// The link that `fix` writes without asking, if the claim's own is not the best.
    pub(crate) new_link: Option<String>,
    /// The row's sentence in an unmerged change. If it is set, the placement has no sentence of today's spec.
    pub(crate) proposed: Option<ProposedQuote>,
    /// The claim's key in `Trace::shared_sentences`, if other claims need a decision about its sentence too.
    pub(crate) sentence_group: Option<String>,
    /// Each implementation's result of the row's check. It is empty for a claim without a check.
    pub(crate) results: Vec<CheckResult>,
}

/// What an unmerged change to the spec says where a row quotes it.
#[derive(Debug)]
pub(crate) struct ProposedQuote {
    /// The `spec_change` of the row's file.
    pub(crate) change: String,
    pub(crate) text: String,
    /// A link to the sentence, if the row's own link does not lead there.
    pub(crate) url: Option<String>,
}

/// Whether a claim is a row or a citation, with the fields that only that kind has.
///
/// `index` is the claim's position among those of its file.
#[derive(Debug)]
pub(crate) enum ClaimKind {
    Row {
        file: FileId,
        index: usize,
        check: Option<CheckId>,
    },
    /// `file` is an index into `Codebase::files`, and `source_url` is where the citation's line is published.
    Citation {
        file: usize,
        index: usize,
        kind: CitationKind,
        source_url: Option<String>,
    },
}

/// Where a claim's quote is in one revision of the spec, and what follows from that.
#[derive(Debug, Clone)]
pub struct Placement {
    /// Whether the spec still says what it said when the claim was written or confirmed.
    pub standing: Standing,
    /// The state that the claim gives to the statements that it covers.
    pub state: State,
    pub(crate) drift: Option<Drift>,
    /// A sentence that explains the drift to a user.
    pub(crate) problem: Option<String>,
    pub(crate) revision: Option<Revision>,
    /// The page and the section that the link reaches.
    pub(crate) target: Target,
    pub(crate) link_problem: Option<String>,
    /// Whether another link would reach more of the quote's sentences.
    pub(crate) link_misses: bool,
    pub(crate) quote: QuoteState,
    /// The sentence that holds each piece of the quote, first piece first.
    pub(crate) found: Vec<SentenceId>,
    /// Every sentence that the quote touches, with the lead-ins among them.
    pub(crate) sentences: Vec<SentenceId>,
    /// The sentences that count as covered by the claim.
    pub(crate) covers: Vec<SentenceId>,
    /// Which bytes of each sentence's normalised words the quote has, or says in other words.
    pub(crate) quoted: Vec<(SentenceId, Range<usize>)>,
    /// Other places that a moved quote may just as well mean.
    pub(crate) rivals: Vec<SentenceId>,
    pub(crate) cut: Option<Cut>,
    pub(crate) change: Option<Change>,
    /// What the spec says now, if that differs from the quote or from what was confirmed.
    pub(crate) current: Option<String>,
    /// Whether the sentences that were found match only part of a reworded quote.
    pub(crate) is_loose: bool,
    /// Sentences of a reworded quote that demand nothing and are not in the spec. They may be the author's own.
    pub(crate) remarks: Vec<String>,
    /// The revisions that have the quote word for word, or the sentences that it was confirmed on.
    pub(crate) revisions: Vec<Revision>,
    /// Whether the lock holds the spec's text just as it is here.
    pub(crate) is_locked: bool,
    /// Whether the lock's entry is from version 1, which stored no headings or other context.
    pub(crate) lock_lacks_context: bool,
    /// Whether `review` asks for a decision on the claim in this revision.
    pub(crate) is_asked: bool,
    /// The spec's text when the claim was last confirmed. It is set only while the claim is not confirmed.
    pub(crate) confirmed: Option<Reading>,
    /// The old and the new text that a person must compare to decide on the claim.
    pub(crate) comparison: Option<(String, String)>,
    /// If only the text around the quote has changed, a name for that change. Claims with the same change share the name.
    pub(crate) change_name: Option<String>,
    pub(crate) advice: Option<Advice>,
    /// For a cut quote or a changed context, a digest of the spec's text, which shows when that changes once more.
    pub(crate) reading_digest: Option<String>,
    /// Each implementation's result of the row's check at this revision.
    pub(crate) results: Vec<CheckResult>,
}

/// What to do about a claim that has drifted.
#[derive(Debug, Clone)]
pub(crate) struct Advice {
    pub(crate) remedy: Remedy,
    /// The command that applies the remedy.
    pub(crate) command: String,
    /// The advice as a sentence, with the command in it.
    pub(crate) text: String,
    /// The advice with a command that changes this claim alone. The command in `text` may repair other claims too.
    pub(crate) text_for_one_claim: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Remedy {
    /// A person replaces the quote with the spec's current words.
    Accept,
    /// A person keeps the claim's words, because they already match the spec or say more than its sentence.
    Confirm,
    /// A person finds the claim's sentence, or records that it has none.
    Retire,
    /// `fix --reworded` takes the spec's words, because the difference is harmless.
    Reword,
    /// `fix` updates the link.
    Relink,
}

impl Claim {
    /// The id of the check, for a row that has one.
    pub fn check(&self) -> Option<&CheckId> {
        if let ClaimKind::Row { check, .. } = &self.kind { check.as_ref() } else { None }
    }

    /// The kind of a citation. A row has none.
    pub fn citation(&self) -> Option<CitationKind> {
        if let ClaimKind::Citation { kind, .. } = self.kind { Some(kind) } else { None }
    }

    /// The requirement file of a row.
    pub(crate) fn file(&self) -> Option<FileId> {
        if let ClaimKind::Row { file, .. } = self.kind { Some(file) } else { None }
    }

    /// Where a citation's line is published.
    pub(crate) fn source_url(&self) -> Option<&str> {
        if let ClaimKind::Citation { source_url, .. } = &self.kind { source_url.as_deref() } else { None }
    }

    /// The name to show a reader: the claim's check id, or else its `file:line`.
    pub(crate) fn label(&self) -> &str {
        self.check().map_or(&self.origin, |id| id)
    }

    /// The claim's place in each revision, the linked one last.
    pub(crate) fn placements(&self) -> impl Iterator<Item = &Placement> + Clone {
        self.other_revisions.iter().chain([&self.placement])
    }

    /// Whether some implementation passed, failed or warned on the row's check.
    pub(crate) fn is_exercised(&self) -> bool {
        self.results.iter().any(|result| result.verdict.is_exercised())
    }

    /// The placement that `review` asks about next: the linked one if it needs a decision, or else another revision's.
    pub(crate) fn open_placement(&self) -> Option<&Placement> {
        if self.placement.is_asked { Some(&self.placement) } else { self.open_revision() }
    }

    /// The placement that a decision is about. For a claim that needs none, it is the linked one.
    pub(crate) fn placement_to_review(&self) -> &Placement {
        self.open_revision().unwrap_or(&self.placement)
    }

    /// The first placement that needs a decision, in a revision that the claim does not link.
    pub(crate) fn open_revision(&self) -> Option<&Placement> {
        self.other_revisions.iter().find(|placement| placement.is_asked)
    }
}

impl Placement {
    pub(crate) fn advice_text(&self) -> Option<&str> {
        self.advice.as_ref().map(|advice| advice.text.as_str())
    }

    /// The spec's text when the claim was last confirmed, with its context if that has changed.
    pub(crate) fn confirmed_text(&self, spec: &Spec) -> Option<String> {
        let confirmed = self.confirmed.as_ref()?;
        if self.sentences.is_empty() {
            return Some(confirmed.text());
        }
        Some(confirmed.texts_to_compare(&spec.reading_of(&self.sentences)).0)
    }

    /// The revision or the document that the quote was found in, or else the one that the link points into.
    pub(crate) fn area(&self, spec: &Spec) -> Option<AreaId> {
        self.sentences.first().map(|id| spec[id.page].area).or(self.target.area)
    }

    pub(crate) fn is_confirmed(&self) -> bool {
        self.standing == Standing::Confirmed
    }

    /// Whether taking the spec's words for a reworded quote would lose a part of what the quote demands.
    pub(crate) fn fits_loosely(&self) -> bool {
        self.is_loose && self.quote == QuoteState::Reworded
    }

    /// Whether `build` and `fix` add an entry to the lock for the claim, or add the context to its entry.
    pub(crate) fn needs_lock_entry(&self) -> bool {
        self.is_confirmed() && !self.sentences.is_empty() && (!self.is_locked || self.lock_lacks_context)
    }

    /// The address of the innermost section around each piece of the quote, first piece first.
    pub(crate) fn urls(&self, spec: &Spec) -> Vec<String> {
        self.found.iter().map(|&id| spec.url_of(id)).collect::<IndexSet<_>>().into_iter().collect()
    }

    /// The quoted sentences, as the spec has them now.
    pub(crate) fn spec_text(&self, spec: &Spec) -> Option<String> {
        if self.current.is_some() || self.sentences.is_empty() {
            return self.current.clone();
        }
        Some(spec.as_quote(&spec.with_phrases(&self.sentences)))
    }
}
