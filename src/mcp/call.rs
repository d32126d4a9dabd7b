//! Runs one call of an MCP tool on the files as they are now, and returns one page of its result.

use std::{cell::RefCell, path::Path};

use rmcp::model::JsonObject;
use serde_json::{Value, json};

use super::{paging, tools::Tool};
use crate::{
    error::{Error, Result},
    finding::{Finding, Severity},
    io::{Disk, paths},
    project::{Config, Inputs, Loaded, Project, jobs::Job, manifests},
    report::findings,
};

/// The most findings that a note or an error lists. The `check` tool returns all of them.
const MAX_FINDINGS: usize = 5;

pub(super) struct ToolCall<'a> {
    inputs: &'a Inputs,
    pub(super) project: &'a mut Project,
    /// The remarks that the command of the same name would print on stderr.
    notes: RefCell<Vec<String>>,
}

impl<'a> ToolCall<'a> {
    pub(super) fn new(inputs: &'a Inputs, project: &'a mut Project) -> Self {
        Self { inputs, project, notes: RefCell::default() }
    }

    pub(super) fn answer(mut self, tool: &Tool, mut arguments: JsonObject) -> Result<Value> {
        // Asking for a second page would repeat the edit, so a tool that edits takes no cursor.
        let cursor =
            if tool.edits_files { None } else { arguments.remove("cursor").filter(|cursor| !cursor.is_null()) };
        let whole = (tool.run)(&mut self, Value::Object(arguments))?;
        let page = if tool.edits_files { paging::first_page(&whole) } else { paging::page(&whole, cursor.as_ref())? };
        let notes = self.notes.take();
        Ok(json!({
            "result": page.json, "notes": notes, "page": page.number, "pages": page.count, "nextCursor": page.next_cursor
        }))
    }

    /// Reads the config again, with the settings that `job` needs.
    pub(super) fn configure(&mut self, job: Job) -> Result<()> {
        self.project.config = Config::read(&Disk, self.inputs)?.for_job(&Disk, job)?;
        Ok(())
    }

    pub(super) fn load(&mut self, job: Job) -> Result<Loaded> {
        self.configure(job)?;
        self.project.load(&Disk)?.require_valid_input()
    }

    pub(super) fn add_note(&self, note: &str) {
        self.notes.borrow_mut().push(note.to_owned());
    }

    pub(super) fn add_warnings(&self, all: &[Finding]) {
        self.notes.borrow_mut().extend(summarize(all));
    }

    /// Returns `name` unless it leads out of the project's folder. It may be a path, a git revision or `REV:PATH`.
    ///
    /// Only the person who starts the server may point it at files outside the project.
    pub(super) fn require_inside_project<'n>(&self, name: &'n str) -> Result<&'n str> {
        let root = paths::real(Path::new("."));
        let is_outside = |path: &Path| match (paths::real(path), &root) {
            (Ok(path), Ok(root)) => !path.starts_with(root),
            _ => true,
        };
        if is_outside(Path::new(name)) || manifests::with_path(name).is_some_and(|(_, path)| is_outside(path)) {
            return Err(Error::Refused(format!(
                "`{name}` is outside the project; give a git revision or a path inside the project's folder"
            )));
        }
        Ok(name)
    }
}

/// Describes the first few errors and warnings, and says how many more there are.
fn summarize(all: &[Finding]) -> Vec<String> {
    let serious: Vec<_> = all.iter().filter(|finding| finding.severity < Severity::Note).collect();
    let mut lines: Vec<String> = serious.iter().copied().take(MAX_FINDINGS).map(findings::with_place).collect();
    if serious.len() > MAX_FINDINGS {
        lines.push(format!("… and {} more; call `check` to list them", serious.len() - MAX_FINDINGS));
    }
    lines
}

pub(super) fn describe_error(error: &Error) -> String {
    match error {
        Error::Input(found) => format!("The input has errors:\n{}", summarize(found).join("\n")),
        Error::Refused(message) | Error::CannotRun(message) => message.clone(),
    }
}
