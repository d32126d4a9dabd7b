//! Lets one process at a time work on some files.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use super::paths;

const OPEN_ATTEMPTS: usize = 20;

/// A lock on a file that exists only while it is held. The system releases it if the process is killed.
pub(super) struct Turn {
    path: PathBuf,
    _file: File,
}

impl Turn {
    /// Its last holder deletes the file, so one that was waited for may be gone.
    pub(super) fn wait_for(path: &Path) -> io::Result<Self> {
        let open = || {
            fs::create_dir_all(paths::parent(path))?;
            // Windows cannot lock a file that is open only for appending.
            File::options().create(true).write(true).truncate(false).open(path)
        };
        loop {
            // A holder that is just ending can remove the folder between the two steps.
            let file = (1..OPEN_ATTEMPTS).fold(open(), |opened, _| opened.or_else(|_| open()))?;
            file.lock()?;
            let held = same_file::Handle::from_file(file.try_clone()?)?;
            if same_file::Handle::from_path(path).is_ok_and(|now| now == held) {
                return Ok(Self { path: path.to_owned(), _file: file });
            }
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
