//! The language server's view of a project: the files on the disk, overlaid with the editor's unsaved buffers.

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

/// A project that is open in an editor, with its buffers and its latest trace.
pub(crate) struct Workspace {
    inputs: Inputs,
    project: Project,
    /// The open files, by the path that the editor uses.
    buffers: BTreeMap<PathBuf, Buffer>,
    /// The latest load, or `None` if the config is broken or a folder is missing.
    loaded: Option<Loaded>,
    /// The names of the input files that were opened or edited since the last reload.
    edited_files: BTreeSet<String>,
    /// Whether an input has changed since the last load.
    is_stale: bool,
}

struct Buffer {
    /// The file's name as findings report it.
    name: String,
    text: String,
    /// For a spec page, the rows and citations that were confirmed on it when it was opened, to compare later edits
    /// with.
    snapshots: Option<Vec<Snapshot>>,
}

impl Workspace {
    pub(crate) fn new(inputs: Inputs) -> Self {
        Self {
            inputs,
            project: Project::new(Config::default()),
            buffers: BTreeMap::new(),
            loaded: None,
            edited_files: BTreeSet::new(),
            is_stale: true,
        }
    }

    pub(crate) fn open(&mut self, path: &Path, text: String) {
        let name = self.project.config.name_of(path);
        if self.is_input(&name) {
            self.edited_files.insert(name.clone());
            self.is_stale = true;
        }
        self.buffers.insert(path.to_owned(), Buffer { name, text, snapshots: None });
    }

    pub(crate) fn change_text(&mut self, path: &Path, text: String) {
        let Some(buffer) = self.buffers.get_mut(path) else { return };
        buffer.text = text;
        let buffer = &self.buffers[path];
        if self.is_input(&buffer.name) {
            self.edited_files.insert(buffer.name.clone());
            self.is_stale = true;
        }
    }

    pub(crate) fn close(&mut self, path: &Path) {
        if self.buffers.remove(path).is_some_and(|buffer| self.is_input(&buffer.name)) {
            self.is_stale = true;
        }
    }

    pub(crate) fn mark_stale(&mut self) {
        self.is_stale = true;
    }

    pub(crate) fn needs_reload(&self) -> bool {
        self.is_stale
    }

    fn is_input(&self, name: &str) -> bool {
        self.loaded.as_ref().is_some_and(|loaded| loaded.kind_of(name).is_some())
    }

    /// Whether the file `name` is read from the editor's buffer. The lock is not, because decisions are written to the
    /// disk.
    pub(crate) fn reads_buffer_of(&self, name: &str) -> bool {
        name != paths::display(&self.project.config.lock_path())
    }

    pub(crate) fn edited_files(&self) -> BTreeSet<String> {
        self.edited_files.clone()
    }

    /// Loads the project again. Returns the findings that `check` would report if the buffers were saved, plus findings
    /// on each open spec page for the rows that its changes affect.
    ///
    /// The config is read from the disk, because a half-typed path could name any folder.
    pub(crate) fn reload(&mut self) -> Result<Vec<Finding>> {
        (self.is_stale, self.loaded) = (false, None);
        self.edited_files.clear();
        self.project.config = match Config::read(&Disk, &self.inputs) {
            Ok(config) => config,
            Err(error) => return error.into_findings(),
        };
        for (path, buffer) in &mut self.buffers {
            buffer.name = self.project.config.name_of(path);
        }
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

    /// Returns the name and the text of the open file at `path`.
    pub(crate) fn buffer(&self, path: &Path) -> Option<(&str, &str)> {
        self.buffers.get(path).map(|buffer| (&*buffer.name, &*buffer.text))
    }

    /// Returns a file's text on the disk, or an empty string if it cannot be read.
    pub(crate) fn saved_text(&self, name: &str) -> String {
        let bytes = (&Disk as &dyn Files).read(Path::new(name), limits::PAGE_BYTES).unwrap_or_default();
        io::decode_lossy(&bytes).into_owned()
    }

    pub(crate) fn offers(&self, start: &Cursor, end: &Cursor) -> Vec<Offer> {
        let is_open = |name: &str| self.buffers.values().any(|buffer| buffer.name == name);
        self.loaded().map(|loaded| offers::at(&loaded.judge, start, end, &is_open)).unwrap_or_default()
    }

    /// Plans what `fix` would do if the buffers were saved. Fails if any input has an error, as `fix` does.
    pub(crate) fn plan(&self, request: &repair::FixRequest) -> Result<Plan> {
        match &self.loaded {
            Some(loaded) if !self.is_stale && loaded.is_whole() => loaded.plan(request),
            _ => Err(Error::Refused("the input has errors; fix those first".to_owned())),
        }
    }
}

impl Loaded {
    /// Says whether the file `name` is a requirement file, a spec page or a source file. Returns `None` for any other
    /// file.
    pub(crate) fn kind_of(&self, name: &str) -> Option<InputKind> {
        let is_in_folder = paths::display(paths::parent(Path::new(name))) == paths::display(&self.config.seps);
        if is_in_folder && rows::is_yaml(name) {
            Some(InputKind::Rows)
        } else if self.trace().spec.file_named(name).is_some() {
            Some(InputKind::Page)
        } else if self.trace().code.has(name) {
            Some(InputKind::Source)
        } else {
            None
        }
    }
}

impl Config {
    /// Returns the name that findings use for the file at `path`. The editor and the config may reach the same file
    /// through different symbolic links.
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
