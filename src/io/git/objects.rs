//! Reads the contents of files from git by their object ids.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Child, ChildStdout, Stdio},
    sync::{Mutex, PoisonError},
};

use super::{REFETCH, command};

const LINK_BYTES: u64 = 4096;

/// One `git cat-file` process that serves many reads, from any thread.
pub(crate) struct Objects(Mutex<CatFile>);

struct CatFile {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Objects {
    pub(crate) fn open(folder: &Path) -> io::Result<Self> {
        let mut git = command(folder);
        git.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = git.spawn()?;
        let answers = BufReader::new(process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self(Mutex::new(CatFile { process, answers })))
    }

    /// Reads an object. One that the clone lacks fails with [`io::ErrorKind::NotFound`].
    pub(crate) fn read(&self, id: &str, limit: u64) -> io::Result<Vec<u8>> {
        let mut batch = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let lacking = || io::Error::new(io::ErrorKind::NotFound, format!("this clone lacks its contents; {REFETCH}"));
        let size = batch.request(id).ok_or_else(lacking)?;
        let mut body = batch.answers.by_ref().take(size + 1);
        if size > limit {
            io::copy(&mut body, &mut io::sink())?;
            let message = format!("it is over the limit of {} MiB", limit >> 20);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        let mut bytes = vec![0; size as usize + 1];
        body.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(bytes)
    }

    /// The path that a symbolic link points to.
    pub(crate) fn target(&self, id: &str) -> io::Result<PathBuf> {
        Ok(String::from_utf8_lossy(&self.read(id, LINK_BYTES)?).as_ref().into())
    }
}

impl CatFile {
    /// Requests an object, and returns its size. For a missing object git says so or, in some versions, just exits.
    fn request(&mut self, id: &str) -> Option<u64> {
        self.process.stdin.as_mut()?.write_all(format!("{id}\n").as_bytes()).ok()?;
        let mut header = String::new();
        self.answers.read_line(&mut header).ok()?;
        header.trim_end().rsplit(' ').next()?.parse().ok()
    }
}

impl Drop for CatFile {
    fn drop(&mut self) {
        // `wait` closes git's input first, which ends it.
        let _ = self.process.wait();
    }
}
