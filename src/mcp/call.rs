//! One call of a tool: the project as it is on the disk now, and a page of the answer.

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

/// How many findings a note or an error spells out. `check` pages through them all.
const MOST_FINDINGS: usize = 5;

pub(super) struct Call<'a> {
    inputs: &'a Inputs,
    pub(super) project: &'a mut Project,
    /// What the command says on stderr.
    notes: RefCell<Vec<String>>,
}

impl<'a> Call<'a> {
    pub(super) fn new(inputs: &'a Inputs, project: &'a mut Project) -> Self {
        Self { inputs, project, notes: RefCell::default() }
    }

    pub(super) fn answer(mut self, tool: &Tool, mut arguments: JsonObject) -> Result<Value> {
        // An edit cannot be asked for again, so its answer has no pages.
        let cursor = if tool.edits { None } else { arguments.remove("cursor").filter(|cursor| !cursor.is_null()) };
        let whole = (tool.run)(&mut self, Value::Object(arguments))?;
        let page = if tool.edits { paging::first(&whole) } else { paging::page(&whole, cursor.as_ref())? };
        let notes = self.notes.take();
        Ok(json!({
            "result": page.json, "notes": notes, "page": page.number, "pages": page.count, "nextCursor": page.next_cursor
        }))
    }

    pub(super) fn configure(&mut self, job: Job) -> Result<()> {
        self.project.config = Config::read(&Disk, self.inputs)?.for_job(&Disk, job)?;
        Ok(())
    }

    pub(super) fn load(&mut self, job: Job) -> Result<Loaded> {
        self.configure(job)?;
        self.project.load(&Disk)?.whole()
    }

    pub(super) fn tell(&self, note: &str) {
        self.notes.borrow_mut().push(note.to_owned());
    }

    pub(super) fn tell_warnings(&self, all: &[Finding]) {
        self.notes.borrow_mut().extend(in_brief(all));
    }

    /// A folder, a file, a git revision or `REV:PATH`. Only whoever starts the server may name one outside the project.
    pub(super) fn inside<'n>(&self, name: &'n str) -> Result<&'n str> {
        let real = |path: &Path| paths::real(path).ok();
        let root = real(paths::parent(self.inputs.config_path()));
        let is_inside = |path| real(path).zip(root.as_ref()).is_some_and(|(path, root)| path.starts_with(root));
        // A bare revision is no path, wherever the server runs.
        let path = Path::new(name);
        let is_path =
            path.iter().any(|part| part == "..") || path.iter().take(1).any(|first| Path::new(first).exists());
        let mut paths = is_path.then_some(path).into_iter().chain(manifests::with_path(name).map(|(_, path)| path));
        if paths.all(is_inside) { Ok(name) } else { Err(Error::Refused(format!("`{name}` is outside the project"))) }
    }
}

fn in_brief(all: &[Finding]) -> Vec<String> {
    let serious: Vec<_> = all.iter().filter(|finding| finding.severity < Severity::Note).collect();
    let more = serious.len().saturating_sub(MOST_FINDINGS);
    let rest = (more > 0).then(|| format!("… and {more} more, which `check` lists"));
    serious.into_iter().take(MOST_FINDINGS).map(findings::with_place).chain(rest).collect()
}

pub(super) fn describe(error: &Error) -> String {
    match error {
        Error::Input(found) => format!("The input has errors:\n{}", in_brief(found).join("\n")),
        Error::Refused(message) | Error::CannotRun(message) => message.clone(),
    }
}
