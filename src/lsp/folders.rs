//! Serves one project for each of the editor's workspace folders that has a config file.
//!
//! A project's paths are relative to the working directory, which the whole process shares. So all work on a project
//! goes through `inside`, which changes to its folder first.

use std::{
    env, io,
    path::{Path, PathBuf},
    rc::Rc,
    sync::{Arc, Mutex, PoisonError},
    thread,
};

use gen_lsp_types as lsp;
use lsp_server::RequestId;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::{
    LanguageServer, ServerEvent,
    actions::PendingFix,
    client::{LspClient, show_message},
    diagnostics::PublishedDiagnostics,
    documents::OpenDocument,
    uris,
};
use crate::{
    io::{Disk, paths},
    project::{
        Config,
        watch::{self, Watcher},
        workspace::Workspace,
    },
};

/// The part of the language server that belongs to one project.
pub(super) struct ProjectServer {
    /// The project's folder, by the path that the editor uses for it, which may contain symbolic links.
    pub(super) root: PathBuf,
    pub(super) workspace: Workspace,
    pub(super) client: Rc<LspClient>,
    pub(super) open_documents: FxHashMap<PathBuf, OpenDocument>,
    pub(super) published: PublishedDiagnostics,
    /// The quick fixes that wait for the editor to apply their edits, keyed by the id of the `applyEdit` request.
    pub(super) pending_fixes: FxHashMap<RequestId, PendingFix>,
    /// The thread that watches the project's files stops once this is dropped.
    lifetime: Arc<()>,
}

impl ProjectServer {
    /// Runs `job` in the project's folder. Returns `None` if the folder is gone.
    pub(super) fn run<T>(&mut self, job: impl FnOnce(&mut Self) -> T) -> Option<T> {
        inside(&self.root.clone(), || job(self))
    }
}

/// Runs `job` with `folder` as the working directory, which no other thread changes meanwhile. Returns `None` if the
/// folder cannot be entered.
fn inside<T>(folder: &Path, job: impl FnOnce() -> T) -> Option<T> {
    static WORKING_DIRECTORY: Mutex<()> = Mutex::new(());
    let _guard = WORKING_DIRECTORY.lock().unwrap_or_else(PoisonError::into_inner);
    env::set_current_dir(folder).ok()?;
    Some(job())
}

/// Returns the paths in a JSON list of workspace folders.
pub(super) fn paths_in(folders: &Value) -> Vec<PathBuf> {
    let folders = folders.as_array().into_iter().flatten();
    folders.filter_map(|folder| uris::path_of(&folder["uri"].as_str()?.into())).collect()
}

impl LanguageServer {
    pub(super) fn change_folders(&mut self, event: &Value) -> io::Result<()> {
        let removed = paths_in(&event["removed"]);
        self.folders.retain(|folder| !removed.contains(folder));
        self.folders.extend(paths_in(&event["added"]));
        // The editor may have started the server in the folder that it has now closed.
        if removed.iter().any(|folder| paths::real(folder).ok() == paths::real(&self.start_folder).ok()) {
            self.start_folder = PathBuf::new();
        }
        self.update_projects()
    }

    /// Returns the workspace folders that have a config file. If none has one, it returns the folder that the server
    /// started in if that has one, and otherwise the first workspace folder.
    fn project_roots(&self) -> Vec<PathBuf> {
        let mut configs = FxHashSet::default();
        let mut has_new_config = |folder: &&PathBuf| {
            let config = folder.join(self.inputs.config_path());
            folder.is_dir() && config.is_file() && configs.insert(paths::real(&config).unwrap_or(config))
        };
        let roots: Vec<PathBuf> = self.folders.iter().filter(&mut has_new_config).cloned().collect();
        if !roots.is_empty() {
            return roots;
        }
        let start = std::iter::once(&self.start_folder);
        let mut best_first = start.clone().filter(has_new_config).chain(&self.folders).chain(start);
        best_first.find(|folder| folder.is_dir()).into_iter().cloned().collect()
    }

    /// Starts serving the projects that are new, and stops serving those whose folders were closed.
    pub(super) fn update_projects(&mut self) -> io::Result<()> {
        let roots = self.project_roots();
        for root in &roots {
            if self.projects.iter().all(|project| project.root != *root) {
                let project = self.start_project(root)?;
                self.projects.push(project);
            }
        }
        // The last project stays even without a folder, because it holds the editor's open documents.
        if !roots.is_empty() {
            for closed in self.projects.extract_if(.., |project| !roots.contains(&project.root)) {
                closed.clear_diagnostics()?;
            }
        }
        Ok(())
    }

    fn start_project(&self, root: &Path) -> io::Result<ProjectServer> {
        let mut project = ProjectServer {
            root: root.to_owned(),
            workspace: Workspace::new(self.inputs.clone()),
            client: Rc::clone(&self.client),
            open_documents: FxHashMap::default(),
            published: PublishedDiagnostics::default(),
            pending_fixes: FxHashMap::default(),
            lifetime: Arc::default(),
        };
        match Watcher::new() {
            Ok(watcher) => self.watch(&project, watcher),
            Err(error) => show_message(lsp::MessageType::Warning, &error.to_string())?,
        }
        let first_load = |project: &mut ProjectServer| {
            self.projects.iter().take(1).for_each(|other| project.open_documents_of(other));
            project.reload()
        };
        project.run(first_load).transpose()?;
        Ok(project)
    }

    /// Sends `DiskChanged` whenever one of the project's input files changes. Call this before the first load, so that
    /// no change is missed.
    fn watch(&self, project: &ProjectServer, mut watcher: Watcher) {
        let (inputs, events, root) = (self.inputs.clone(), self.events.clone(), project.root.clone());
        let follow = move |watcher: &mut Watcher, root: &Path| {
            let list = || Some(watch::inputs(&Config::read(&Disk, &inputs).ok()?));
            watcher.follow(root.join(inputs.config_path()), inside(root, list).flatten());
        };
        follow(&mut watcher, &root);
        let lifetime = Arc::downgrade(&project.lifetime);
        thread::spawn(move || {
            while watcher.wait_for_change() && lifetime.strong_count() > 0 {
                follow(&mut watcher, &root);
                if events.send(ServerEvent::DiskChanged(root.clone())).is_err() {
                    break;
                }
            }
        });
    }
}
