//! The queue in a terminal. Each key does what the `fix` command for it would, on the files as they are by then.

use console::{Key, Term};

use super::terminal::{ask, is_quit};
use crate::{
    cli::output,
    edit::{plan::Action, repair::Request, review},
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
    text::count,
    trace::{
        Standing,
        review::{Cause, Item, Question},
    },
};

/// Longer lines are hard to read.
const WIDEST: usize = 120;
const FEWEST_LINES: usize = 4;

type Keys = &'static [(&'static str, &'static str)];
const ROW_KEYS: Keys = &[("c", "confirm"), ("a", "accept"), ("r", "retire")];
const ID_KEYS: Keys = &[("a", "adopt")];
const OTHER_KEYS: Keys = &[("1-5", "choose"), ("s", "skip"), ("b", "back"), ("u", "undo"), ("q", "quit")];
const FINAL_KEYS: Keys = &[("b", "back"), ("u", "undo"), ("q", "quit")];

struct Session<'a> {
    project: &'a Project,
    loaded: Loaded,
    /// The queue as it was at the start, by name.
    queue: Vec<(String, Option<Cause>)>,
    at: usize,
    /// None until a person moves away from where the row was found.
    chosen: Option<usize>,
    /// Where each decision was made, and its edits.
    decided: Vec<(usize, Vec<Edit>)>,
    /// What the last key did.
    news: Line,
}

pub(super) fn run(project: &Project) -> Result<()> {
    let loaded = project.load(&Disk)?.whole()?;
    let causes = loaded.judge.causes_of(&loaded.trace().claims);
    let remember = |item: Item| (item.name().to_owned(), item.cause(&causes).cloned());
    let queue = loaded.trace().review_queue().into_iter().map(remember).collect();
    let news =
        Line::new(Tone::Faint, "Confirm keeps the row's words; accept gives it the spec's. Each is saved at once.");
    let mut session = Session { project, loaded, queue, at: 0, chosen: None, decided: Vec::new(), news };
    let terminal = Term::stdout();
    while session.step(&terminal)? {}

    let (trace, decided) = (session.loaded.trace(), count(session.decided.len(), "decision"));
    output::say_line(&format!("Saved {decided}; {} left.", count(trace.open_claims().len(), trace.noun())));
    if let Some(advice) = report::summary::link_advice(trace) {
        output::say_line(&advice);
    }
    Ok(())
}

fn legend(keys: &[(&str, &str)]) -> Line {
    keys.iter().fold(Line::default(), |line, (key, action)| line.toned(Tone::Code, key).text(format!(" {action}  ")))
}

fn clipped(text: String, room: usize) -> String {
    let (all, kept) = (text.lines().count(), room.saturating_sub(1).max(FEWEST_LINES));
    if all <= kept + 1 {
        return text;
    }
    let start: String = text.split_inclusive('\n').take(kept).collect();
    format!("{start}  … {} more lines: enlarge the window, and press Enter\n", all - kept)
}

impl Session<'_> {
    fn is_open(&self, at: usize) -> bool {
        self.loaded.trace().review_item(&self.queue[at].0).is_some()
    }

    fn go_to(&mut self, at: usize) {
        (self.at, self.chosen) = (at, None);
    }

    fn go_back(&mut self) {
        self.go_to((0..self.at).rfind(|&at| self.is_open(at)).unwrap_or(self.at));
    }

    /// Stays open after the last question, so that the last decision can be undone. Returns false to end the session.
    fn final_step(&mut self, terminal: &Term) -> Result<bool> {
        if self.decided.is_empty() {
            return Ok(false);
        }
        let mut screen = Document::default();
        screen.paragraph(std::mem::take(&mut self.news));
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

    /// Shows a question and obeys one key. Returns false to end the session.
    fn step(&mut self, terminal: &Term) -> Result<bool> {
        let trace = self.loaded.trace();
        let open = |at: usize| Some((at, trace.review_item(&self.queue[at].0)?));
        let Some((at, item)) = (self.at..self.queue.len()).find_map(open) else { return self.final_step(terminal) };
        self.at = at;
        let (question, is_row) = (review::questions(&self.loaded.judge, &[item]).remove(0), item.claim().is_some());
        let names: Vec<String> = question.candidates.iter().map(|candidate| candidate.name.clone()).collect();
        // Where nothing was found, one key must not confirm a sentence that is only the least unlikely.
        let chosen = self
            .chosen
            .or(matches!(item, Item::Claim(claim) if claim.placement.standing != Standing::Gone).then_some(0));
        let sentence = chosen.and_then(|at| names.get(at));
        let (lines, columns) = terminal.size();
        let key = ask(terminal, &self.screen(&question, chosen, lines.into(), usize::from(columns).min(WIDEST)))?;

        self.news = Line::default();
        match key {
            Key::Char('c' | 'a') if sentence.is_none() => {
                self.news = Line::new(Tone::Doubtful, "Choose a sentence first.")
            }
            Key::Char('a') if !is_row => self.decide(Action::Adopt, sentence)?,
            Key::Char('c') if is_row => self.decide(Action::Confirm, sentence)?,
            Key::Char('a') => self.decide(Action::Accept, sentence)?,
            Key::Char('r') if is_row => self.decide(Action::Retire, None)?,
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
        let progress = Line::new(Tone::Strong, format!("{} of {}  ", self.at + 1, self.queue.len()));
        head.table(vec![vec![progress.append(self.news.clone())]]);
        let keys = if let Item::Claim(_) = question.item { ROW_KEYS } else { ID_KEYS };
        foot.table(vec![vec![legend(&[keys, OTHER_KEYS].concat())]]);
        let (spec, cause) = (&self.loaded.trace().spec, self.queue[self.at].1.as_ref());
        let shown = |part: Document| part.terminal_within(Some(columns));
        let [head, choices, foot] = [head, report::review::choices(spec, question, chosen, columns), foot].map(shown);
        // A line stays free between the parts, and one for the cursor.
        let room = lines
            .saturating_sub([&head, &choices, &foot].map(|part| part.lines().count() + 1).iter().sum::<usize>() + 1);
        let body = |is_brief| shown(report::review::screen(spec, question, cause, chosen, is_brief));
        let body = Some(body(false)).filter(|full| full.lines().count() <= room).unwrap_or_else(|| body(true));
        [head, clipped(body, room), choices, foot].join("\n")
    }

    fn decide(&mut self, action: Action, sentence: Option<&String>) -> Result<()> {
        let name = self.queue[self.at].0.clone();
        let sentences = sentence.cloned().into_iter().collect();
        let request = Request { decisions: vec![(action, name.clone())], at: sentences, ..Request::default() };
        // Somebody may have changed the row or decided on it while it was shown, and then it is not the one that was seen.
        let state = |loaded: &Loaded| {
            let row = loaded.trace().claim_named(&name).ok()?;
            Some((row.text.clone(), row.placement.standing, row.confirmed_text.clone()))
        };
        let shown = state(&self.loaded);
        self.reload()?;
        let changed = || Error::Refused(format!("{name} has changed on the disk since it was shown"));
        let saved = if state(&self.loaded) == shown { self.loaded.plan(&request) } else { Err(changed()) };
        match saved.and_then(|plan| write::apply(&plan.edits).map(|()| plan.edits)) {
            Ok(edits) => {
                self.news = Line::new(Tone::Good, report::fix::past_tense(action)).text(" ").code(name);
                self.decided.push((self.at, edits));
                self.go_to(self.at + 1);
            }
            Err(error) => self.news = Line::new(Tone::Bad, "Not saved:").text(" ").advice(&error.to_string()),
        }
        self.reload()
    }

    fn undo(&mut self) -> Result<()> {
        let Some((at, edits)) = self.decided.last().cloned() else { return Ok(()) };
        match write::apply(&edits.into_iter().rev().map(Edit::reversed).collect::<Vec<_>>()) {
            Ok(()) => {
                self.news = Line::new(Tone::Good, "Undone");
                self.decided.pop();
                self.go_to(at);
            }
            Err(error) => self.news = Line::new(Tone::Bad, "Not undone:").text(" ").advice(&error.to_string()),
        }
        self.reload()
    }

    fn reload(&mut self) -> Result<()> {
        self.project.load(&Disk)?.whole().map(|loaded| self.loaded = loaded)
    }
}
