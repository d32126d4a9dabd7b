//! The keys of an interactive review. Each key has one meaning, and a screen offers the ones that apply to it.

use console::Key;

use crate::report::document::{Line, Tone};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum KeyAction {
    Confirm,
    Accept,
    Retire,
    /// Confirms every row that has the same change.
    ConfirmChange,
    /// Switches between deciding on all the rows that share the sentence, and on the shown row alone.
    ToggleGroup,
    /// Writes a row that joins a check id and a statement.
    WriteRow,
    Draft,
    Exclude,
    Search,
    Skip,
    Back,
    Undo,
    Quit,
}

impl KeyAction {
    fn key_and_label(self) -> (char, &'static str) {
        match self {
            Self::Confirm => ('c', "confirm"),
            Self::Accept => ('a', "accept"),
            Self::Retire => ('r', "retire"),
            Self::ConfirmChange => ('g', "confirm all with this change"),
            Self::ToggleGroup => ('o', "one row or all"),
            Self::WriteRow => ('w', "write the row"),
            Self::Draft => ('d', "draft"),
            Self::Exclude => ('x', "exclude"),
            Self::Search => ('/', "search"),
            Self::Skip => ('s', "skip"),
            Self::Back => ('b', "back"),
            Self::Undo => ('u', "undo"),
            Self::Quit => ('q', "quit"),
        }
    }

    /// Finds what a key does, among the actions that the screen offers.
    pub(super) fn of(key: &Key, offered: &[Self]) -> Option<Self> {
        let letter = match key {
            Key::Char(' ') | Key::ArrowRight => 's',
            Key::ArrowLeft => 'b',
            Key::Char('\u{4}') | Key::Escape | Key::CtrlC => 'q',
            Key::Char(letter) => *letter,
            _ => return None,
        };
        offered.iter().copied().find(|action| action.key_and_label().0 == letter)
    }
}

/// Returns the index of the choice that is marked after a key press. `count` is the number of choices.
pub(super) fn choice_after(key: &Key, chosen: Option<usize>, count: usize) -> Option<usize> {
    let wanted = match key {
        Key::Char('j') | Key::ArrowDown => Some(chosen.map_or(0, |at| at + 1) % count.max(1)),
        Key::Char('k') | Key::ArrowUp => chosen.map(|at| at.saturating_sub(1)),
        Key::Char(digit @ '1'..='9') => Some(*digit as usize - '1' as usize),
        _ => None,
    };
    wanted.filter(|&at| at < count).or(chosen)
}

/// Lists the keys for the bottom of a screen: the decisions on one line, and the other keys on the next.
pub(super) fn legend(actions: &[KeyAction], choices: usize) -> Vec<Vec<Line>> {
    let (mut decisions, mut others) = (Line::default(), Line::default());
    if choices > 0 {
        others = others.toned(Tone::Code, format!("1-{choices}")).text(" choose  ");
    }
    for &action in actions {
        let (key, label) = action.key_and_label();
        let is_other =
            matches!(action, KeyAction::Search | KeyAction::Skip | KeyAction::Back | KeyAction::Undo | KeyAction::Quit);
        let line = if is_other { &mut others } else { &mut decisions };
        *line = std::mem::take(line).toned(Tone::Code, key).text(format!(" {label}  "));
    }
    vec![vec![decisions], vec![others]]
}
