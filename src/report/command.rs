//! Adds the current run's input flags to the commands that a report suggests, so that a user can paste and run them.

/// The input flags that sep-trace was started with, as shell text. Each flag is preceded by a space.
#[derive(Debug, Clone, Default)]
pub(crate) struct Flags {
    /// The flags that locate the rows and the spec, such as `--spec`.
    pub(crate) of_rows: String,
    /// The flags that locate test results, such as `--results`.
    pub(crate) of_results: String,
}

/// Formats a flag as ` --name value`, with the value quoted for a shell.
pub(crate) fn flag(name: &str, value: &str) -> String {
    let quoted = shlex::try_quote(value).unwrap_or_default();
    format!(" --{name}{}{quoted}", if value.starts_with('-') { '=' } else { ' ' })
}

impl Flags {
    /// Appends the input flags that a `sep-trace` command needs. Any other text is returned unchanged.
    pub(crate) fn complete(&self, code: &str) -> String {
        match code.split(' ').collect::<Vec<_>>()[..] {
            ["sep-trace", "fix", ref rest @ ..]
                if !rest.iter().any(|word| word.starts_with("--adopt") || *word == "--into") =>
            {
                format!("{code}{}", self.of_rows)
            }
            ["sep-trace", ..] => format!("{code}{}{}", self.of_rows, self.of_results),
            _ => code.to_owned(),
        }
    }
}
