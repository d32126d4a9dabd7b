//! Shows one screen of a review, and reads the key or the line of text that answers it.

use console::{Key, Term};

use crate::{
    cli::output,
    error::{Error, Result},
    report::escape,
};

/// Replaces what the terminal shows, and waits for a key.
pub(super) fn ask(terminal: &Term, screen: &str) -> Result<Key> {
    terminal.clear_screen().map_err(lost)?;
    drop_typed_keys()?;
    output::print(screen)?;
    terminal.read_key_raw().map_err(lost)
}

/// Asks for a line of text below the screen. Enter alone gives `default`. Without a default it cancels, as Esc and then
/// Enter always does, and the result is `None`.
pub(super) fn ask_for_text(prompt: &str, default: Option<&str>) -> Result<Option<String>> {
    drop_typed_keys()?;
    let hint = default.map_or("Enter alone cancels".to_owned(), |default| {
        format!("Enter alone takes “{default}”; Esc, Enter cancels")
    });
    output::print(&format!("\n{prompt} ({})\n> ", escape::line(&hint)))?;
    let mut line = Vec::new();
    std::io::BufRead::read_until(&mut std::io::stdin().lock(), b'\n', &mut line).map_err(lost)?;
    // Ctrl-D ends the input without a line break. An arrow key, like Esc, puts an escape character in the line.
    if !line.ends_with(b"\n") || line.contains(&0x1b) {
        return Ok(None);
    }
    let line = String::from_utf8_lossy(&line);
    Ok(if line.trim().is_empty() { default } else { Some(line.trim()) }.map(str::to_owned))
}

/// Drops the keys that were pressed before a question appeared, so that they decide nothing.
fn drop_typed_keys() -> Result<()> {
    #[cfg(unix)]
    rustix::termios::tcflush(std::io::stdin(), rustix::termios::QueueSelector::IFlush)
        .map_err(|cause| lost(cause.into()))?;
    Ok(())
}

fn lost(cause: std::io::Error) -> Error {
    Error::CannotRun(format!("cannot use the terminal: {cause}"))
}
