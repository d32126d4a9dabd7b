//! Serves files from memory, alone or on top of other files.

use std::{
    collections::BTreeMap,
    io,
    path::{Component, Path, PathBuf},
};

use super::{FileKind, Files, Listed, Search};

/// Files in memory, such as an editor's unsaved buffers. The default has nothing beneath them.
#[derive(Default)]
pub struct Overlay {
    buffers: BTreeMap<PathBuf, Vec<u8>>,
    beneath: Option<Box<dyn Files>>,
}

impl Overlay {
    /// An empty overlay. Any file that it does not hold is read from `beneath`.
    pub fn over(beneath: impl Files + 'static) -> Self {
        Self { buffers: BTreeMap::new(), beneath: Some(Box::new(beneath)) }
    }

    /// Adds a file, or hides the one beneath.
    pub fn insert(&mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) {
        self.buffers.insert(key(path.as_ref()), contents.into());
    }

    /// Removes a buffer, so that the file beneath it is read again.
    pub fn remove(&mut self, path: impl AsRef<Path>) {
        self.buffers.remove(&key(path.as_ref()));
    }

    /// The buffers at or under a path, each by its path from there.
    fn under(&self, path: &Path) -> impl Iterator<Item = &Path> + use<'_> {
        let root = key(path);
        self.buffers.range(root.clone()..).map_while(move |(path, _)| path.strip_prefix(&root).ok())
    }
}

/// Gives `seps/a.yaml`, `./seps/a.yaml` and the absolute path that an editor sends one spelling.
fn key(path: &Path) -> PathBuf {
    let mut key = std::env::current_dir().unwrap_or_default();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(key.pop()),
            part => key.push(part),
        }
    }
    key
}

impl Files for Overlay {
    fn kind(&self, path: &Path) -> Option<FileKind> {
        match self.under(path).next() {
            Some(rest) => Some(if rest.as_os_str().is_empty() { FileKind::File } else { FileKind::Folder }),
            None => self.beneath.as_ref()?.kind(path),
        }
    }

    fn read_into(&self, path: &Path, limit: u64, buffer: &mut Vec<u8>) -> io::Result<()> {
        match self.buffers.get(&key(path)) {
            Some(bytes) if bytes.len() as u64 > limit => return Err(io::ErrorKind::FileTooLarge.into()),
            Some(bytes) => buffer.clone_from(bytes),
            None => self.beneath.as_ref().ok_or(io::ErrorKind::NotFound)?.read_into(path, limit, buffer)?,
        }
        Ok(())
    }

    fn walk<'a>(&'a self, search: Search<'a>) -> Box<dyn Iterator<Item = Listed> + Send + 'a> {
        let beneath = self.beneath.iter().filter(|files| files.exists(search.root));
        let mut found: BTreeMap<_, _> =
            beneath.flat_map(|files| files.walk(search)).map(|listed| (listed.path, listed.kind)).collect();
        found.extend(search.among(self.under(search.root)));
        Box::new(found.into_iter().map(|(path, kind)| Listed { path, kind }))
    }

    fn unignored(&self, root: &Path) -> Vec<PathBuf> {
        let is_new = |path: &PathBuf| !self.beneath.as_ref().is_some_and(|files| files.exists(path));
        let unsaved = self.under(root).map(|inner| root.join(inner)).filter(is_new);
        self.beneath.iter().flat_map(|files| files.unignored(root)).chain(unsaved).collect()
    }

    fn outside_checkout(&self, folder: &Path) -> Vec<String> {
        self.beneath.iter().flat_map(|files| files.outside_checkout(folder)).collect()
    }

    fn name(&self, path: &Path) -> String {
        self.beneath.as_ref().map_or_else(|| super::paths::display(path), |files| files.name(path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_hides_the_file_beneath_until_it_is_removed() {
        let mut saved = Overlay::default();
        saved.insert("seps/a.yaml", "saved");
        let mut files = Overlay::over(saved);
        files.insert("./other/../seps/a.yaml", "typed");
        files.insert("seps/b.yaml", "new");
        let all = |files: &dyn Files| {
            let paths = files.files_under(Search::within(Path::new("seps"), |_, _| true));
            paths.map(|path| files.read_source(&path.unwrap()).unwrap().text).collect::<Vec<_>>()
        };
        assert_eq!(all(&files), ["typed", "new"]);
        files.remove("seps/a.yaml");
        assert_eq!(all(&files), ["saved", "new"]);
    }
}
