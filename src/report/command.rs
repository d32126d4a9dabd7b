//! Adds the current run's input flags to the commands that a report suggests, so that a user can paste and run them.
//!
//! The site publishes these commands, so they must not show where the build machine keeps its files.

use std::path::Path;

use indexmap::IndexSet;

use crate::io::paths;

/// The input flags that sep-trace was started with, as shell text. Each flag is preceded by a space.
#[derive(Debug, Clone, Default)]
pub(crate) struct Flags {
    /// The flags that locate the rows and the spec, such as `--spec`.
    pub(crate) of_rows: String,
    /// The flags that locate test results, such as `--results`.
    pub(crate) of_results: String,
    /// The shell variables that the flags have in place of absolute paths.
    pub(crate) variables: Vec<String>,
}

/// Formats a flag as ` --name value`, with the value quoted for a shell.
pub(crate) fn flag(name: &str, value: &str) -> String {
    let quoted = shlex::try_quote(value).unwrap_or_default();
    format!(" --{name}{}{quoted}", if value.starts_with('-') { '=' } else { ' ' })
}

impl Flags {
    /// Formats a flag once for each value, which is a path or `LABEL=PATH`. An absolute path becomes relative if it is
    /// inside the working directory, and is otherwise replaced by a shell variable that the reader must set.
    pub(crate) fn path_flags(&mut self, name: &str, values: &[String]) -> String {
        let here = std::env::current_dir().ok();
        let mut text = String::new();
        let mut hidden_paths = IndexSet::new();
        for value in values {
            let is_absolute = |&at: &usize| Path::new(value[at..].trim()).has_root();
            let mut starts = std::iter::once(0).chain(value.match_indices('=').map(|(at, _)| at + 1));
            let Some((label, path)) = starts.find(is_absolute).map(|at| value.split_at(at)) else {
                text += &flag(name, value);
                continue;
            };
            let path = Path::new(path.trim());
            if let Some(inside) = here.as_ref().and_then(|here| path.strip_prefix(here).ok()) {
                text += &flag(name, &format!("{label}{}", paths::display(inside)));
            } else {
                // An implementation is named after its folder, so the command must keep that name.
                let kept =
                    if name == "results" && label.is_empty() { path.parent().zip(path.file_name()) } else { None };
                let (index, is_new) = hidden_paths.insert_full(kept.map_or(path, |(parent, _)| parent));
                let variable = name.to_uppercase() + &if index > 0 { format!("_{}", index + 1) } else { String::new() };
                text += &if label.is_empty() { format!(" --{name} ") } else { flag(name, label) };
                // With `:?`, the shell stops if the variable is not set.
                text += &format!("\"${{{variable}:?}}\"");
                if let Some((_, folder)) = kept {
                    text += &format!("/{}", shlex::try_quote(&folder.to_string_lossy()).unwrap_or_default());
                }
                if is_new {
                    self.variables.push(variable);
                }
            }
        }
        text
    }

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
