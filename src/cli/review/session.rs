//! Runs an interactive review in a terminal. Each decision reloads the files and does what the matching `fix` command
//! would do.

use console::Term;

use super::{
    keys::{self, KeyAction},
    screen::{ReviewScreen, ShownQuestion},
    terminal::{ask, ask_for_text},
};
use crate::{
    cli::output,
    edit::{plan::Action, repair::FixRequest, review},
    error::{Error, Result},
    io::{
        Disk,
        write::{self, Edit},
    },
    judge::search::Finder,
    project::{Loaded, Project},
    report::{
        self,
        document::{Document, Line, Tone},
    },
    spec::SentenceId,
    text::count,
    trace::{
        Standing, State, Trace,
        review::{Cause, Item},
    },
};

struct ReviewSession<'a> {
    project: &'a Project,
    loaded: Loaded,
    /// The name of each row, check or statement to review, with what git says caused its change. It is fixed when the
    /// review starts.
    queue: Vec<(String, Option<Cause>)>,
    /// Whether the queue holds statements, as it does with `--uncovered`.
    is_of_statements: bool,
    /// The proposal or topic that the user wants new rows in.
    into: Option<String>,
    /// The index in `queue` of the current question.
    position: usize,
    selection: UserSelection,
    /// The undo history: each decision's index in `queue`, and the edits that it made.
    decided: Vec<(usize, Vec<Edit>)>,
    /// The reason for the last exclusion or retirement. Neighbouring rules often have the same one.
    last_reason: Option<(Action, String)>,
    /// The status line, which says what the last key did.
    status: Line,
}

/// What the user has chosen for the current question so far.
#[derive(Default)]
struct UserSelection {
    chosen: Option<usize>,
    /// The words of the last search, whose results replace the usual choices.
    search: Option<String>,
    /// Whether a decision applies to the shown row alone, although others share its sentence.
    is_alone: bool,
}

/// Runs a review of the statements that `uncovered` returns. If it returns `None`, the review is of rows and check ids.
pub(super) fn run(
    project: &Project,
    uncovered: impl Fn(&Trace) -> Result<Option<Vec<SentenceId>>>,
    into: Option<String>,
) -> Result<()> {
    let loaded = project.load(&Disk)?.require_valid_input()?;
    let (trace, statements) = (loaded.trace(), uncovered(loaded.trace())?);
    let (queue, help) = if let Some(statements) = &statements {
        let names = statements.iter().map(|&id| (trace.spec.name_of(id), None));
        (names.collect(), "Choose the id that tests the rule, draft a new id, or exclude the rule.".to_owned())
    } else {
        let causes = loaded.judge.causes_of(&trace.claims);
        let remember = |item: Item| (item.name().to_owned(), item.cause(&causes).cloned());
        let names = trace.review_queue().into_iter().map(remember);
        let mut help = "Confirm keeps the quote; accept takes the spec's words. Both save at once.".to_owned();
        let (claims, ids) = (trace.open_claims().len(), trace.checks_needing_row().count());
        if ids > 0 {
            help = format!("{}, then {} without a row. {help}", count(claims, trace.noun()), count(ids, "check id"));
        }
        (names.collect(), help)
    };
    let mut session = ReviewSession {
        project,
        loaded,
        queue,
        is_of_statements: statements.is_some(),
        into,
        position: 0,
        selection: UserSelection::default(),
        decided: Vec::new(),
        last_reason: None,
        status: Line::new(Tone::Faint, help),
    };
    let terminal = Term::stdout();
    while session.step(&terminal)? {}

    let (trace, decided) = (session.loaded.trace(), count(session.decided.len(), "decision"));
    let left = match uncovered(trace)? {
        Some(statements) => format!("{} left without a {}", count(statements.len(), "statement"), trace.noun()),
        None => report::summary::need_decision(trace.open_claims().len(), trace.noun()),
    };
    output::say_line(&format!("Saved {decided}; {left}."));
    if let Some(advice) = report::summary::link_advice(trace) {
        output::say_line(&advice);
    }
    Ok(())
}

impl ReviewSession<'_> {
    fn uncovered_statement(&self, at: usize) -> Option<SentenceId> {
        let trace = self.loaded.trace();
        trace.spec.sentence_named(&self.queue[at].0).filter(|&id| trace.state_of(id) == State::Uncovered)
    }

    fn needs_answer(&self, at: usize) -> bool {
        if self.is_of_statements {
            return self.uncovered_statement(at).is_some();
        }
        self.loaded.trace().review_item(&self.queue[at].0).is_some()
    }

    fn go_to(&mut self, at: usize) {
        (self.position, self.selection) = (at, UserSelection::default());
    }

    /// Builds the screen of the current question. Returns `None` if no question is left.
    fn screen(&self) -> Option<ReviewScreen<'_>> {
        let (judge, trace, (name, cause)) = (&self.loaded.judge, self.loaded.trace(), self.queue.get(self.position)?);
        let UserSelection { mut chosen, ref search, is_alone } = self.selection;
        let mut group = None;
        let question = if self.is_of_statements {
            let statement = self.uncovered_statement(self.position)?;
            let mut question = review::about_statements(judge, &[statement], self.into.as_deref()).remove(0);
            if let Some(words) = search {
                question.checks = Finder::everywhere(judge).checks_with(words);
            }
            ShownQuestion::Statement(question)
        } else {
            let item = trace.review_item(name)?;
            if let Some(claim) = item.claim() {
                // The best candidate is preselected only if the row's sentence was found. Otherwise it is just a guess,
                // and a single key press should not confirm it.
                if claim.placement.standing != Standing::Gone && claim.proposed.is_none() && search.is_none() {
                    chosen = chosen.or(Some(0));
                }
                group = if is_alone { None } else { trace.sentence_group(claim) };
            }
            ShownQuestion::Item(match search {
                Some(words) => review::searched_question(judge, item, words),
                None => review::questions(judge, &[item]).remove(0),
            })
        };
        Some(ReviewScreen { trace, question, cause: cause.as_ref(), chosen, group })
    }

    /// Shows the next open question and handles one key press. Returns false to end the review.
    fn step(&mut self, terminal: &Term) -> Result<bool> {
        let next = (self.position..self.queue.len()).find(|&at| self.needs_answer(at)).unwrap_or(self.queue.len());
        if next != self.position {
            self.go_to(next);
        }
        let status = std::mem::take(&mut self.status);
        let Some(screen) = self.screen() else { return self.final_step(terminal, status) };
        let progress = Line::new(Tone::Strong, format!("{} of {}  ", self.position + 1, self.queue.len()));
        let key = ask(terminal, &screen.render(progress.append(status), terminal.size()))?;
        let Some(action) = KeyAction::of(&key, &screen.actions()) else {
            self.selection.chosen = keys::choice_after(&key, screen.chosen, screen.choice_count());
            return Ok(true);
        };
        match self.request_for(action, &screen) {
            Ok(Some(request)) => self.decide(&request)?,
            Ok(None) => return self.navigate(action),
            Err(Error::Refused(advice)) => self.status = Line::new(Tone::Doubtful, advice),
            Err(error) => return Err(error),
        }
        Ok(true)
    }

    /// Shows a closing screen after the last question, so that the last decision can be undone. Returns false to end
    /// the review.
    fn final_step(&mut self, terminal: &Term, status: Line) -> Result<bool> {
        if self.decided.is_empty() {
            return Ok(false);
        }
        let actions = [KeyAction::Back, KeyAction::Undo, KeyAction::Quit];
        let mut screen = Document::default();
        screen.paragraph(status);
        screen.paragraph("There are no more questions.");
        screen.table(keys::legend(&actions, 0));
        KeyAction::of(&ask(terminal, &screen.terminal())?, &actions).map_or(Ok(true), |action| self.navigate(action))
    }

    /// Handles a key that is not a decision. Returns false to end the review.
    fn navigate(&mut self, action: KeyAction) -> Result<bool> {
        match action {
            KeyAction::Search => {
                let place = if self.is_of_statements { "the ids without a row" } else { "the spec" };
                self.selection.search = ask_for_text(&format!("Search {place} for"), None)?;
                self.selection.chosen = None;
                if let Some(words) = &self.selection.search {
                    self.status =
                        Line::new(Tone::Faint, format!("Results for “{words}”. Press / and Enter to go back."));
                }
            }
            KeyAction::ToggleGroup => self.selection.is_alone = !self.selection.is_alone,
            KeyAction::Skip => self.go_to(self.position + 1),
            KeyAction::Back => {
                self.go_to((0..self.position).rfind(|&at| self.needs_answer(at)).unwrap_or(self.position))
            }
            KeyAction::Undo => self.undo()?,
            _ => {}
        }
        Ok(action != KeyAction::Quit)
    }

    /// Turns a key into a request to `fix`, and asks for the text that the request needs. Returns `None` for a key that
    /// is not a decision. It is refused if the user has not chosen anything yet, or cancels.
    fn request_for(&self, action: KeyAction, screen: &ReviewScreen) -> Result<Option<FixRequest>> {
        let own_name = &self.queue[self.position].0;
        let name = screen.group.as_ref().map_or(own_name.as_str(), |group| group.name);
        let on =
            |action, name: &str| FixRequest { decisions: vec![(action, name.to_owned())], ..FixRequest::default() };
        let choose = |noun: &str| Error::Refused(format!("Choose {noun} first, with a number key."));
        let answer =
            |prompt, default| ask_for_text(prompt, default)?.ok_or_else(|| Error::Refused("Cancelled.".to_owned()));
        let reason = |action, prompt| {
            let last = self.last_reason.as_ref().filter(|(last, _)| *last == action);
            answer(prompt, last.map(|(_, reason)| reason.as_str())).map(Some)
        };
        let (into, claim) = (self.into.clone(), screen.claim());
        let request = match (&screen.question, action) {
            (ShownQuestion::Statement(question), KeyAction::WriteRow) => {
                let check = screen.chosen.and_then(|at| question.checks.get(at)).ok_or_else(|| choose("an id"))?;
                FixRequest { at: vec![own_name.clone()], into, ..on(Action::Adopt, &check.id) }
            }
            (ShownQuestion::Statement(question), KeyAction::Draft) => {
                let id = answer("The id of the check that will test it", Some(&question.draft_id))?;
                FixRequest { at: vec![own_name.clone()], into, ..on(Action::Adopt, &id) }
            }
            (_, KeyAction::Exclude) => FixRequest {
                reason: reason(Action::Exclude, "Why does no check cover it?")?,
                into,
                ..on(Action::Exclude, name)
            },
            (_, KeyAction::Accept)
                if screen.chosen.is_none() && claim.is_some_and(|claim| claim.proposed.is_some()) =>
            {
                on(Action::Accept, name)
            }
            (ShownQuestion::Item(question), KeyAction::Confirm | KeyAction::Accept | KeyAction::WriteRow) => {
                let candidate =
                    screen.chosen.and_then(|at| question.candidates.get(at)).ok_or_else(|| choose("a sentence"))?;
                let at = vec![candidate.name.clone()];
                let revision = claim.and_then(|claim| claim.open_revision()?.revision.clone());
                match action {
                    KeyAction::Confirm => FixRequest { at, revision, ..on(Action::Confirm, name) },
                    KeyAction::Accept => FixRequest { at, ..on(Action::Accept, name) },
                    _ => FixRequest { at, into, ..on(Action::Adopt, name) },
                }
            }
            (_, KeyAction::Retire) => {
                let claims = screen.group.as_ref().map_or(claim.as_slice(), |group| &group.claims);
                let reason = match claims {
                    [] => reason(Action::Retire, "Why does this check test no rule?")?,
                    // The lock retires a citation, and has no place for a reason.
                    _ if claims.iter().all(|claim| claim.citation().is_some()) => None,
                    _ => reason(Action::Retire, "Why does the spec not have this rule?")?,
                };
                FixRequest { reason, ..on(Action::Retire, name) }
            }
            (_, KeyAction::ConfirmChange) => {
                let change = claim.and_then(|claim| screen.trace.shared_change(claim.placement_to_review()));
                return Ok(change.map(|change| on(Action::Confirm, change.name)));
            }
            _ => return Ok(None),
        };
        Ok(Some(request))
    }

    /// Saves a decision on the current question. If it cannot be saved, the status line says why.
    fn decide(&mut self, request: &FixRequest) -> Result<()> {
        let name = self.queue[self.position].0.clone();
        // If the row changed on disk while it was on screen, the decision was about old text and must not be saved.
        let state = |session: &Self| {
            let row = session.loaded.trace().claim_named(&name).ok().map(|row| {
                let placement = row.placement_to_review();
                (row.text.clone(), placement.standing, placement.comparison.clone())
            });
            (row, session.needs_answer(session.position))
        };
        let shown = state(self);
        self.reload()?;
        let changed = || Error::Refused(format!("{name} has changed on disk since it was shown; look at it again"));
        let planned = if state(self) == shown { self.loaded.plan(request) } else { Err(changed()) };
        match planned.and_then(|plan| write::apply(&plan.edits).map(|()| plan)) {
            Ok(plan) => {
                let action = request.decisions[0].0;
                let trace = self.loaded.trace();
                let done = Line::new(Tone::Good, report::fix::past_tense(action)).text(" ");
                self.status = match (&plan.added[..], &plan.steps[..]) {
                    ([row], _) => done.code(&row.name).text(format!(" into {}", row.file)),
                    (_, [_]) => done.code(name),
                    (_, steps) => done.text(count(steps.len(), trace.noun())),
                };
                if let Some(reason) = &request.reason {
                    self.last_reason = Some((action, reason.clone()));
                }
                self.decided.push((self.position, plan.edits));
                // The question comes up again only if the row needs a decision in one more revision.
                self.go_to(self.position);
            }
            Err(error) => self.status = Line::new(Tone::Bad, "Not saved:").text(" ").advice(&error.to_string()),
        }
        self.reload()
    }

    fn undo(&mut self) -> Result<()> {
        let Some((at, edits)) = self.decided.last().cloned() else { return Ok(()) };
        match write::apply(&edits.into_iter().rev().map(Edit::reversed).collect::<Vec<_>>()) {
            Ok(()) => {
                self.status = Line::new(Tone::Good, "Undone");
                self.decided.pop();
                self.go_to(at);
            }
            Err(error) => self.status = Line::new(Tone::Bad, "Not undone:").text(" ").advice(&error.to_string()),
        }
        self.reload()
    }

    fn reload(&mut self) -> Result<()> {
        self.project.load(&Disk)?.require_valid_input().map(|loaded| self.loaded = loaded)
    }
}
