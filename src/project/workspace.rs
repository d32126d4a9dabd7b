//! A project that somebody is editing: unsaved buffers over the disk, and its trace from one keystroke to the next.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use super::{Config, Inputs, Loaded, Project};
use crate::{
    edit::{
        offers::{self, Offer},
        plan::Plan,
        repair,
    },
    error::{Error, Result},
    finding::Finding,
    io::{self, Disk, Files, Overlay, paths},
    limits,
    trace::{Trace, breakage::Witness, pointing::Cursor},
};

pub(crate) struct Workspace {
    inputs: Inputs,
    project: Project,
    files: Overlay,
    /// By the path that the editor has for each.
    buffers: BTreeMap<PathBuf, Buffer>,
    /// None while the config is broken, or a folder is missing.
    loaded: Option<Loaded>,
    /// The names of the inputs that were typed in since their findings were last given.
    typed_in: BTreeSet<String>,
    state: State,
}

struct Buffer {
    /// What findings call it.
    name: String,
    text: String,
    /// For a page of the spec, once it was traced.
    witnesses: Option<Vec<Witness>>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum State {
    /// The trace is what `check` would make of the files.
    Settled,
    /// It is right for the files that were typed in.
    Amended,
    Stale,
}

impl Workspace {
    pub(crate) fn new(inputs: Inputs) -> Self {
        Self {
            inputs,
            project: Project::new(Config::default()),
            files: Overlay::over(Disk),
            buffers: BTreeMap::new(),
            loaded: None,
            typed_in: BTreeSet::new(),
            state: State::Stale,
        }
    }

    pub(crate) fn open(&mut self, path: &Path, text: String) {
        let name = self.project.config.name_of(path);
        if self.is_input(&name) {
            self.typed_in.insert(name.clone());
            self.state = State::Stale;
        }
        self.buffers.insert(path.to_owned(), Buffer { name, text, witnesses: None });
    }

    pub(crate) fn type_in(&mut self, path: &Path, text: String) {
        let Some(buffer) = self.buffers.get_mut(path) else { return };
        buffer.text = text;
        let buffer = &self.buffers[path];
        if self.is_input(&buffer.name) {
            self.files.insert(&buffer.name, buffer.text.as_bytes());
            self.typed_in.insert(buffer.name.clone());
            self.state = if self.state == State::Stale { State::Stale } else { State::Amended };
        }
    }

    pub(crate) fn close(&mut self, path: &Path) {
        if self.buffers.remove(path).is_some_and(|buffer| self.is_input(&buffer.name)) {
            self.state = State::Stale;
        }
    }

    pub(crate) fn forget_disk(&mut self) {
        self.state = State::Stale;
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.state == State::Settled
    }

    pub(crate) fn needs_reload(&self) -> bool {
        self.state == State::Stale
    }

    fn is_input(&self, name: &str) -> bool {
        self.loaded.as_ref().is_some_and(|loaded| loaded.kind_of(name).is_some())
    }

    /// The lock is read from the disk, since that is where decisions go.
    pub(crate) fn reads_buffer_of(&self, name: &str) -> bool {
        name != paths::display(&self.project.config.lock_path())
    }

    pub(crate) fn typed_in(&self) -> BTreeSet<String> {
        self.typed_in.clone()
    }

    /// The findings of each file that was typed in. It reads little, and so is quick.
    pub(crate) fn amend(&mut self) -> Vec<(String, Vec<Finding>)> {
        let mut amended = Vec::new();
        for name in std::mem::take(&mut self.typed_in) {
            let own = self.loaded.as_mut().map(|loaded| self.project.amend(loaded, &self.files, &name));
            let mut found = own.unwrap_or_default();
            let buffer = self.buffers.values().find(|buffer| buffer.name == name);
            found.extend(buffer.into_iter().flat_map(|buffer| self.findings_on_page(buffer)));
            amended.push((name, found));
        }
        amended
    }

    /// All that `check` would report if the buffers were saved, and the same drift on each open page of the spec.
    ///
    /// The config is read from the disk, since a path that is half typed could name any folder.
    pub(crate) fn reload(&mut self) -> Result<Vec<Finding>> {
        (self.state, self.loaded, self.files) = (State::Settled, None, Overlay::over(Disk));
        self.typed_in.clear();
        self.project.config = match Config::read(&Disk, &self.inputs) {
            Ok(config) => config,
            Err(error) => return error.into_findings(),
        };
        self.buffers.iter_mut().for_each(|(path, buffer)| buffer.name = self.project.config.name_of(path));
        for buffer in self.buffers.values() {
            if self.reads_buffer_of(&buffer.name) {
                self.files.insert(&buffer.name, buffer.text.as_bytes());
            }
        }
        let loaded = match self.project.load(&self.files) {
            Ok(loaded) => self.loaded.insert(loaded),
            Err(error) => return error.into_findings(),
        };
        for buffer in self.buffers.values_mut().filter(|buffer| buffer.witnesses.is_none()) {
            buffer.witnesses = loaded.trace.page_named(&buffer.name).map(|page| loaded.trace.witnesses_on(page));
        }
        let mut found = loaded.findings();
        found.extend(self.buffers.values().flat_map(|buffer| self.findings_on_page(buffer)));
        Ok(found)
    }

    fn findings_on_page(&self, Buffer { name, witnesses, .. }: &Buffer) -> Vec<Finding> {
        let witnesses = witnesses.as_deref().unwrap_or_default();
        let found = self.trace().and_then(|trace| Some(trace.findings_on(trace.page_named(name)?, witnesses)));
        self.project.config.graded(found.unwrap_or_default())
    }

    pub(crate) fn loaded(&self) -> Option<&Loaded> {
        self.loaded.as_ref()
    }

    pub(crate) fn trace(&self) -> Option<&Trace> {
        self.loaded.as_ref().map(|loaded| &loaded.trace)
    }

    /// Its name and its text.
    pub(crate) fn buffer(&self, path: &Path) -> Option<(&str, &str)> {
        self.buffers.get(path).map(|buffer| (&*buffer.name, &*buffer.text))
    }

    /// Empty when it cannot be read.
    pub(crate) fn saved_text(&self, name: &str) -> String {
        let bytes = (&Disk as &dyn Files).read(Path::new(name), limits::PAGE_BYTES).unwrap_or_default();
        io::decode_lossy(&bytes).into_owned()
    }

    pub(crate) fn offers(&self, cursor: &Cursor) -> Vec<Offer> {
        let is_open = |name: &str| self.buffers.values().any(|buffer| buffer.name == name);
        self.trace().map(|trace| offers::at(trace, cursor, &is_open)).unwrap_or_default()
    }

    /// What `fix` would do if the buffers were saved. Like it, this needs every input.
    pub(crate) fn plan(&self, request: &repair::Request) -> Result<Plan> {
        let broken = || Error::Refused("the input has errors; mend those first".to_owned());
        self.loaded.as_ref().filter(|loaded| self.is_settled() && loaded.is_whole()).ok_or_else(broken)?.plan(request)
    }
}

impl Config {
    /// What findings call a file, which an editor may reach through other links than the config does.
    fn name_of(&self, path: &Path) -> String {
        let real = |path: &Path| paths::real(path).unwrap_or_else(|_| path.to_owned());
        let (in_folder, whole) = (real(paths::parent(path)).join(path.file_name().unwrap_or_default()), real(path));
        let specs = self.spec.iter().map(|mapping| mapping.folder.clone());
        let folders: Vec<PathBuf> = specs.chain([self.seps.clone()]).chain(self.code.roots()).collect();
        let under = |path: &Path| {
            let rests = folders.iter().filter_map(|folder| Some((path.strip_prefix(real(folder)).ok()?, folder)));
            rests.min_by_key(|(rest, _)| rest.iter().count()).map(|(rest, folder)| folder.join(rest))
        };
        paths::display(&under(&in_folder).or_else(|| under(&whole)).unwrap_or(whole))
    }
}
