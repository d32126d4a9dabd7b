//! Lays out one question of an interactive review so that it fits the terminal.

use super::keys::{self, KeyAction};
use crate::{
    report::{
        self,
        document::{Document, Line},
    },
    trace::{
        Claim, Trace,
        review::{Cause, Item, Question, SentenceGroup, StatementQuestion},
    },
};

/// The widest that a screen gets, because longer lines are hard to read.
const MAX_COLUMNS: usize = 120;
const MIN_BODY_LINES: usize = 4;

/// What a screen asks about.
pub(super) enum ShownQuestion<'a> {
    /// A row or a check id. The choices are sentences.
    Item(Question<'a>),
    /// A statement without a row. The choices are check ids.
    Statement(StatementQuestion<'a>),
}

pub(super) struct ReviewScreen<'a> {
    pub(super) trace: &'a Trace,
    pub(super) question: ShownQuestion<'a>,
    pub(super) cause: Option<&'a Cause>,
    /// The index of the marked choice.
    pub(super) chosen: Option<usize>,
    /// The rows that a decision applies to, if that is more than the shown one.
    pub(super) group: Option<SentenceGroup<'a>>,
}

impl<'a> ReviewScreen<'a> {
    pub(super) fn claim(&self) -> Option<&'a Claim> {
        if let ShownQuestion::Item(question) = &self.question { question.item.claim() } else { None }
    }

    pub(super) fn choice_count(&self) -> usize {
        match &self.question {
            ShownQuestion::Item(question) => question.candidates.len(),
            ShownQuestion::Statement(question) => question.checks.len(),
        }
    }

    pub(super) fn actions(&self) -> Vec<KeyAction> {
        use KeyAction::*;
        let mut actions = match &self.question {
            ShownQuestion::Statement(question) if question.checks.is_empty() => vec![Draft, Exclude],
            ShownQuestion::Statement(_) => vec![WriteRow, Draft, Exclude],
            ShownQuestion::Item(Question { item: Item::Undeclared(_), .. }) => vec![WriteRow, Retire],
            // Only the revision that a row links can give it new words, or retire it.
            ShownQuestion::Item(Question { item: Item::Claim(claim), .. }) if claim.open_revision().is_some() => {
                vec![Confirm]
            }
            ShownQuestion::Item(Question { item: Item::Claim(claim), .. }) if claim.proposed.is_some() => vec![Accept],
            ShownQuestion::Item(_) => vec![Confirm, Accept, Retire],
        };
        if let Some(claim) = self.claim() {
            actions.extend(self.trace.shared_change(claim.placement_to_review()).map(|_| ConfirmChange));
            actions.extend(claim.sentence_group.as_ref().map(|_| ToggleGroup));
        }
        actions.extend([Search, Skip, Back, Undo, Quit]);
        actions
    }

    /// Renders the screen below the line `top`, for a terminal of this many lines and columns.
    pub(super) fn render(&self, top: Line, (lines, columns): (u16, u16)) -> String {
        let Self { trace, cause, chosen, .. } = *self;
        let columns = usize::from(columns).min(MAX_COLUMNS);
        let (mut head, mut foot) = (Document::default(), Document::default());
        head.table(vec![vec![top]]);
        let mut legend = keys::legend(&self.actions(), self.choice_count());
        let mut others = Vec::new();
        if let Some((group, own)) = self.group.as_ref().zip(self.claim()) {
            others.extend(group.claims.iter().filter(|claim| claim.id != own.id));
            let rows = crate::text::count(group.claims.len(), trace.noun());
            legend.insert(0, vec![format!("A decision applies to all {rows} that share this sentence.").into()]);
        }
        foot.table(legend);
        let choices = match &self.question {
            ShownQuestion::Item(question) => report::review::choices(&trace.spec, question, chosen, columns),
            ShownQuestion::Statement(question) => report::uncovered::choices(question, chosen, columns),
        };
        let shown = |part: Document| part.terminal_within(Some(columns));
        let mut parts =
            Vec::from([head, report::review::other_rows(trace, &others, columns), choices, foot].map(shown));
        parts.retain(|part| !part.trim().is_empty());

        // A blank line separates the parts, and the last line is for the cursor.
        let used: usize = parts.iter().map(|part| part.lines().count() + 1).sum();
        let room = usize::from(lines).saturating_sub(used + 1);
        let body = |is_brief| match &self.question {
            ShownQuestion::Item(question) => shown(report::review::screen(trace, question, cause, chosen, is_brief)),
            ShownQuestion::Statement(question) => shown(report::uncovered::screen(trace, question, chosen, is_brief)),
        };
        let whole = body(false);
        parts.insert(1, if whole.lines().count() > room { clipped(body(true), room) } else { whole });
        parts.join("\n")
    }
}

/// Cuts text to `room` lines, and ends it with a line that says how many were left out.
fn clipped(text: String, room: usize) -> String {
    let (all, kept) = (text.lines().count(), room.saturating_sub(1).max(MIN_BODY_LINES));
    if all <= kept + 1 {
        return text;
    }
    let start: String = text.split_inclusive('\n').take(kept).collect();
    format!("{start}  … {} more lines: enlarge the window, and press Enter\n", all - kept)
}
