//! Commands that run as they are shown.

/// The input flags of a run, each after a space.
#[derive(Debug, Clone, Default)]
pub(crate) struct Flags {
    pub(crate) of_rows: String,
    pub(crate) of_results: String,
}

/// ` --name value`, quoted for a shell.
pub(crate) fn flag(name: &str, value: &str) -> String {
    let quoted = shlex::try_quote(value).unwrap_or_default();
    format!(" --{name}{}{quoted}", if value.starts_with('-') { '=' } else { ' ' })
}

impl Flags {
    /// Any other code than a command of sep-trace stays as it is.
    pub(crate) fn complete(&self, code: &str) -> String {
        match code.split(' ').collect::<Vec<_>>()[..] {
            ["sep-trace", "fix", ref rest @ ..] if !rest.iter().any(|word| word.starts_with("--adopt")) => {
                format!("{code}{}", self.of_rows)
            }
            ["sep-trace", ..] => format!("{code}{}{}", self.of_rows, self.of_results),
            _ => code.to_owned(),
        }
    }
}
