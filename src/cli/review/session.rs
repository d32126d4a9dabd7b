//! Runs an interactive review in a terminal. Each decision reloads the files and does what the matching `fix` command
//! would do.

use console::{Key, Term};

use super::terminal::{ask, is_quit};
use crate::{
    cli::output,
    edit::{plan::Action, repair::FixRequest, review},
    error::{Error, Result},
    io::{
        Disk,
        write::{self, Edit},
    },
    project::{Loaded, Project},
    report::{
        self,
        document::{Document, Line, Tone},
    },
    revision::Revision,
    text::count,
    trace::{
        Standing,
        review::{Cause, Item, Question},
    },
};

/// The widest that a screen gets, because longer lines are hard to read.
const MAX_COLUMNS: usize = 120;
const MIN_BODY_LINES: usize = 4;

/// Keys and what each does, for the legend at the bottom of the screen.
type Keys = &'static [(&'static str, &'static str)];
const ROW_KEYS: Keys = &[("c", "confirm"), ("a", "accept"), ("r", "retire")];
const REVISION_KEYS: Keys = &[("c", "confirm for this revision")];
const GROUP_KEYS: Keys = &[("g", "confirm all with this change")];
const CHECK_KEYS: Keys = &[("a", "adopt")];
const OTHER_KEYS: Keys = &[("1-5", "choose"), ("s", "skip"), ("b", "back"), ("u", "undo"), ("q", "quit")];
const FINAL_KEYS: Keys = &[("b", "back"), ("u", "undo"), ("q", "quit")];

struct ReviewSession<'a> {
    project: &'a Project,
    loaded: Loaded,
    /// The name of each row or check to review, with what git says caused its change. It is fixed when the review
    /// starts.
    queue: Vec<(String, Option<Cause>)>,
    /// The index in `queue` of the current question.
    position: usize,
    /// The index of the candidate sentence that the user picked for the current question, if they have picked one.
    chosen: Option<usize>,
    /// The undo history: each decision's index in `queue`, and the edits that it made.
    decided: Vec<(usize, Vec<Edit>)>,
    /// The status line, which says what the last key did.
    status: Line,
}

pub(super) fn run(project: &Project) -> Result<()> {
    let loaded = project.load(&Disk)?.require_valid_input()?;
    let causes = loaded.judge.causes_of(&loaded.trace().claims);
    let remember = |item: Item| (item.name().to_owned(), item.cause(&causes).cloned());
    let queue = loaded.trace().review_queue().into_iter().map(remember).collect();
    let status = Line::new(Tone::Faint, "Confirm keeps the quote; accept takes the spec's words. Both save at once.");
    let mut session = ReviewSession { project, loaded, queue, position: 0, chosen: None, decided: Vec::new(), status };
    let terminal = Term::stdout();
    while session.step(&terminal)? {}

    let (trace, decided) = (session.loaded.trace(), count(session.decided.len(), "decision"));
    output::say_line(&format!(
        "Saved {decided}; {}.",
        report::summary::need_decision(trace.open_claims().len(), trace.noun())
    ));
    if let Some(advice) = report::summary::link_advice(trace) {
        output::say_line(&advice);
    }
    Ok(())
}

fn legend(keys: &[(&str, &str)]) -> Line {
    keys.iter().fold(Line::default(), |line, (key, action)| line.toned(Tone::Code, key).text(format!(" {action}  ")))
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

impl ReviewSession<'_> {
    fn needs_answer(&self, at: usize) -> bool {
        self.loaded.trace().review_item(&self.queue[at].0).is_some()
    }

    fn go_to(&mut self, at: usize) {
        (self.position, self.chosen) = (at, None);
    }

    fn go_back(&mut self) {
        self.go_to((0..self.position).rfind(|&at| self.needs_answer(at)).unwrap_or(self.position));
    }

    /// Shows a closing screen after the last question, so that the last decision can be undone. Returns false to end
    /// the review.
    fn final_step(&mut self, terminal: &Term) -> Result<bool> {
        if self.decided.is_empty() {
            return Ok(false);
        }
        let mut screen = Document::default();
        screen.paragraph(std::mem::take(&mut self.status));
        screen.paragraph("There are no more questions.");
        screen.paragraph(legend(FINAL_KEYS));
        match ask(terminal, &screen.terminal())? {
            Key::Char('u') => self.undo()?,
            Key::Char('b') | Key::ArrowLeft => self.go_back(),
            key if is_quit(&key) => return Ok(false),
            _ => {}
        }
        Ok(true)
    }

    /// Shows the next open question and handles one key press. Returns false to end the review.
    fn step(&mut self, terminal: &Term) -> Result<bool> {
        let trace = self.loaded.trace();
        let open = |at: usize| Some((at, trace.review_item(&self.queue[at].0)?));
        let Some((at, item)) = (self.position..self.queue.len()).find_map(open) else {
            return self.final_step(terminal);
        };
        self.position = at;
        let (question, is_row) = (review::questions(&self.loaded.judge, &[item]).remove(0), item.claim().is_some());
        let names: Vec<String> = question.candidates.iter().map(|candidate| candidate.name.clone()).collect();
        // The best candidate is preselected only if the row's sentence was found. Otherwise it is just a guess, and a
        // single key press should not confirm it.
        let was_found = item.claim().is_some_and(|claim| claim.placement.standing != Standing::Gone);
        let chosen = self.chosen.or(if was_found { Some(0) } else { None });
        let sentence = chosen.and_then(|at| names.get(at));
        let revision = item.claim().and_then(|claim| claim.open_revision()?.revision.clone());
        let group = self.shared_change(item);
        let (lines, columns) = terminal.size();
        let key = ask(terminal, &self.screen(&question, chosen, lines.into(), usize::from(columns).min(MAX_COLUMNS)))?;

        self.status = Line::default();
        match key {
            Key::Char('c' | 'a') if sentence.is_none() => {
                self.status = Line::new(Tone::Doubtful, "Choose a sentence first, with a number key.")
            }
            Key::Char('g') if group.is_some() => self.decide(Action::Confirm, group, None, None)?,
            Key::Char('c') if is_row => self.decide(Action::Confirm, None, sentence, revision)?,
            Key::Char('a' | 'r') if revision.is_some() => {}
            Key::Char('a') if is_row => self.decide(Action::Accept, None, sentence, None)?,
            Key::Char('a') => self.decide(Action::Adopt, None, sentence, None)?,
            Key::Char('r') if is_row => self.decide(Action::Retire, None, None, None)?,
            Key::Char('u') => self.undo()?,
            Key::Char('s' | ' ') | Key::ArrowRight => self.go_to(at + 1),
            Key::Char('b') | Key::ArrowLeft => self.go_back(),
            Key::Char('j') | Key::ArrowDown => self.chosen = Some(chosen.map_or(0, |at| at + 1) % names.len().max(1)),
            Key::Char('k') | Key::ArrowUp => self.chosen = chosen.map(|at| at.saturating_sub(1)),
            key if is_quit(&key) => return Ok(false),
            Key::Char(digit @ '1'..='9') if digit as usize - ('1' as usize) < names.len() => {
                self.chosen = Some(digit as usize - '1' as usize);
            }
            _ => {}
        }
        Ok(true)
    }

    fn screen(&self, question: &Question, chosen: Option<usize>, lines: usize, columns: usize) -> String {
        let (mut head, mut foot) = (Document::default(), Document::default());
        let progress = Line::new(Tone::Strong, format!("{} of {}  ", self.position + 1, self.queue.len()));
        head.table(vec![vec![progress.append(self.status.clone())]]);
        let keys = match question.item {
            Item::Claim(claim) if claim.open_revision().is_some() => REVISION_KEYS,
            Item::Claim(_) => ROW_KEYS,
            Item::Undeclared(_) => CHECK_KEYS,
        };
        let group_keys = if self.shared_change(question.item).is_some() { GROUP_KEYS } else { &[] };
        foot.table(vec![vec![legend(&[keys, group_keys, OTHER_KEYS].concat())]]);
        let (trace, cause) = (self.loaded.trace(), self.queue[self.position].1.as_ref());
        let shown = |part: Document| part.terminal_within(Some(columns));
        let [head, choices, foot] =
            [head, report::review::choices(&trace.spec, question, chosen, columns), foot].map(shown);
        // A blank line separates the parts, and the last line is for the cursor.
        let used: usize = [&head, &choices, &foot].iter().map(|part| part.lines().count() + 1).sum();
        let room = lines.saturating_sub(used + 1);
        let mut body = shown(report::review::screen(trace, question, cause, chosen, false));
        if body.lines().count() > room {
            body = shown(report::review::screen(trace, question, cause, chosen, true));
        }
        [head, clipped(body, room), choices, foot].join("\n")
    }

    /// The name of the change that an item shares with other rows.
    fn shared_change(&self, item: Item) -> Option<String> {
        Some(self.loaded.trace().shared_change(item.claim()?.placement_to_review())?.name.to_owned())
    }

    /// Saves a decision on the current question, or on the whole `group` that it is in. If the decision cannot be saved,
    /// the status line says why.
    fn decide(
        &mut self,
        action: Action,
        group: Option<String>,
        sentence: Option<&String>,
        revision: Option<Revision>,
    ) -> Result<()> {
        let name = self.queue[self.position].0.clone();
        let sentences = sentence.cloned().into_iter().collect();
        let subject = group.unwrap_or_else(|| name.clone());
        let request =
            FixRequest { decisions: vec![(action, subject.clone())], at: sentences, revision, ..FixRequest::default() };
        // If the row changed on disk while it was on screen, the decision was about old text and must not be saved.
        let state = |loaded: &Loaded| {
            let row = loaded.trace().claim_named(&name).ok()?;
            let placement = row.placement_to_review();
            Some((row.text.clone(), placement.standing, placement.comparison.clone()))
        };
        let shown = state(&self.loaded);
        self.reload()?;
        let changed = || Error::Refused(format!("{name} has changed on disk since it was shown; look at it again"));
        let saved = if state(&self.loaded) == shown { self.loaded.plan(&request) } else { Err(changed()) };
        match saved.and_then(|plan| write::apply(&plan.edits).map(|()| plan.edits)) {
            Ok(edits) => {
                self.status = Line::new(Tone::Good, report::fix::past_tense(action)).text(" ").code(subject);
                self.decided.push((self.position, edits));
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
