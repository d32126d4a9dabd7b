//! A project that somebody is editing: unsaved buffers over the disk, and the trace that they give.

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
    judge::open_page::Snapshot,
    limits, rows,
    trace::{
        Trace,
        pointing::{Cursor, InputKind},
    },
};

pub(crate) struct Workspace {
    inputs: Inputs,
    project: Project,
    /// By the path that the editor has for each.
    buffers: BTreeMap<PathBuf, Buffer>,
    /// None while the config is broken, or a folder is missing.
    loaded: Option<Loaded>,
    /// The names of the inputs that were typed in since their findings were last given.
    typed_in: BTreeSet<String>,
    /// Whether an input has changed since the last load.
    is_stale: bool,
}

struct Buffer {
    /// What findings call it.
    name: String,
    text: String,
    /// For a page of the spec, once it was traced.
    snapshots: Option<Vec<Snapshot>>,
}

impl Workspace {
    pub(crate) fn new(inputs: Inputs) -> Self {
        Self {
            inputs,
            project: Project::new(Config::default()),
            buffers: BTreeMap::new(),
            loaded: None,
            typed_in: BTreeSet::new(),
            is_stale: true,
        }
    }

    pub(crate) fn open(&mut self, path: &Path, text: String) {
        let name = self.project.config.name_of(path);
        if self.is_input(&name) {
            self.typed_in.insert(name.clone());
            self.is_stale = true;
        }
        self.buffers.insert(path.to_owned(), Buffer { name, text, snapshots: None });
    }

    pub(crate) fn type_in(&mut self, path: &Path, text: String) {
        let Some(buffer) = self.buffers.get_mut(path) else { return };
        buffer.text = text;
        let buffer = &self.buffers[path];
        if self.is_input(&buffer.name) {
            self.typed_in.insert(buffer.name.clone());
            self.is_stale = true;
        }
    }

    pub(crate) fn close(&mut self, path: &Path) {
        if self.buffers.remove(path).is_some_and(|buffer| self.is_input(&buffer.name)) {
            self.is_stale = true;
        }
    }

    pub(crate) fn forget_disk(&mut self) {
        self.is_stale = true;
    }

    pub(crate) fn needs_reload(&self) -> bool {
        self.is_stale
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

    /// All that `check` would report if the buffers were saved, and the same drift on each open page of the spec.
    ///
    /// The config is read from the disk, since a path that is half typed could name any folder.
    pub(crate) fn reload(&mut self) -> Result<Vec<Finding>> {
        (self.is_stale, self.loaded) = (false, None);
        self.typed_in.clear();
        self.project.config = match Config::read(&Disk, &self.inputs) {
            Ok(config) => config,
            Err(error) => return error.into_findings(),
        };
        self.buffers.iter_mut().for_each(|(path, buffer)| buffer.name = self.project.config.name_of(path));
        let mut files = Overlay::over(Disk);
        for buffer in self.buffers.values() {
            if self.reads_buffer_of(&buffer.name) {
                files.insert(&buffer.name, buffer.text.as_bytes());
            }
        }
        let loaded = match self.project.load(&files) {
            Ok(loaded) => self.loaded.insert(loaded),
            Err(error) => return error.into_findings(),
        };
        for buffer in self.buffers.values_mut().filter(|buffer| buffer.snapshots.is_none()) {
            buffer.snapshots = loaded.trace().page_named(&buffer.name).map(|page| loaded.judge.snapshots_of(page));
        }
        let mut found = loaded.findings();
        found.extend(self.buffers.values().flat_map(|buffer| self.findings_on_page(buffer)));
        Ok(found)
    }

    fn findings_on_page(&self, Buffer { name, snapshots, .. }: &Buffer) -> Vec<Finding> {
        let snapshots = snapshots.as_deref().unwrap_or_default();
        let found = self
            .loaded()
            .and_then(|loaded| Some(loaded.judge.findings_on(loaded.trace().page_named(name)?, snapshots)));
        self.project.config.graded(found.unwrap_or_default())
    }

    pub(crate) fn loaded(&self) -> Option<&Loaded> {
        self.loaded.as_ref()
    }

    pub(crate) fn trace(&self) -> Option<&Trace> {
        self.loaded.as_ref().map(Loaded::trace)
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
        self.loaded().map(|loaded| offers::at(&loaded.judge, cursor, &is_open)).unwrap_or_default()
    }

    /// What `fix` would do if the buffers were saved. Like it, this needs every input.
    pub(crate) fn plan(&self, request: &repair::Request) -> Result<Plan> {
        let broken = || Error::Refused("the input has errors; mend those first".to_owned());
        self.loaded.as_ref().filter(|loaded| !self.is_stale && loaded.is_whole()).ok_or_else(broken)?.plan(request)
    }
}

impl Loaded {
    pub(crate) fn kind_of(&self, name: &str) -> Option<InputKind> {
        let is_in_folder = paths::display(paths::parent(Path::new(name))) == paths::display(&self.config.seps);
        if is_in_folder && rows::is_yaml(name) {
            Some(InputKind::Rows)
        } else if self.trace().spec.file_named(name).is_some() {
            Some(InputKind::Page)
        } else {
            self.trace().code.has(name).then_some(InputKind::Source)
        }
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
