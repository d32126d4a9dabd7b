//! Shows one screen of a review, and reads the key that answers it.

use console::{Key, Term};

use crate::{
    cli::output,
    error::{Error, Result},
};

/// Replaces what the terminal shows, and waits for a key. Keys that were pressed earlier are dropped.
pub(super) fn ask(terminal: &Term, screen: &str) -> Result<Key> {
    let lost = |cause: std::io::Error| Error::CannotRun(format!("cannot use the terminal: {cause}"));
    terminal.clear_screen().map_err(lost)?;
    #[cfg(unix)]
    rustix::termios::tcflush(std::io::stdin(), rustix::termios::QueueSelector::IFlush)
        .map_err(|cause| lost(cause.into()))?;
    output::print(screen)?;
    terminal.read_key_raw().map_err(lost)
}

pub(super) fn is_quit(key: &Key) -> bool {
    matches!(key, Key::Char('q' | '\u{4}') | Key::Escape | Key::CtrlC)
}
