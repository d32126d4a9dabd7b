//! Names files relative to the top of the current git checkout, as GitHub's annotations and SARIF need.

use std::{
    cell::{OnceCell, RefCell},
    path::{Path, PathBuf},
};

use rustc_hash::FxHashMap;

use super::{Disk, Files, git, paths};
use crate::limits;

/// The git checkout that the working directory is in. git is not run until a name is needed.
pub(crate) struct Checkout {
    top: OnceCell<Option<PathBuf>>,
    names: RefCell<FxHashMap<String, String>>,
}

impl Checkout {
    /// The current checkout. Outside any checkout, the working directory counts as its top.
    pub(crate) fn here() -> Self {
        Self { top: OnceCell::new(), names: RefCell::default() }
    }

    /// A file's path from the top, with no link in it, since GitHub follows none.
    pub(crate) fn name(&self, file: &str) -> String {
        let here = Path::new(".");
        let top = self.top.get_or_init(|| paths::real(&git::top(here).map_or(here.into(), |(top, _)| top)).ok());
        let name = || Some(paths::display_from(top.as_ref()?, &paths::real(Path::new(file)).ok()?));
        self.names.borrow_mut().entry(file.to_owned()).or_insert_with(|| name().unwrap_or(file.to_owned())).clone()
    }

    /// A file's bytes. They are empty if the file cannot be read, which another finding reports.
    pub(crate) fn contents(&self, file: &str) -> Vec<u8> {
        (&Disk as &dyn Files).read(Path::new(file), limits::PAGE_BYTES).unwrap_or_default()
    }
}
