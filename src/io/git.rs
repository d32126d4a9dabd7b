//! Reads files at other revisions, through the `git` program.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    // A partial clone would otherwise fetch what it lacks, and sep-trace makes no connection.
    git.arg("-C").arg(folder).env("GIT_NO_LAZY_FETCH", "1").env("GIT_LITERAL_PATHSPECS", "1");
    git
}

/// What git prints, or the first line of its complaint.
pub(crate) fn run(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = command(folder).args(arguments).output().map_err(|cause| format!("cannot run git: {cause}"))?;
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("git failed").to_owned())
    }
}

/// The commit that a user's revision names. Only its hash reaches other git commands.
pub(crate) fn commit(folder: &Path, revision: &str) -> Result<String, String> {
    let name = format!("{revision}^{{commit}}");
    run(folder, &["rev-parse", "--verify", "--end-of-options", &name]).map(|hash| hash.trim().to_owned())
}

/// Where the checked-out branch left `commit`'s, unless `commit` is in its history.
pub(crate) fn fork_point(folder: &Path, commit: &str) -> Option<String> {
    run(folder, &["merge-base", commit, "HEAD"]).ok().map(|base| base.trim().to_owned()).filter(|base| base != commit)
}

/// One `git cat-file` process that serves many reads.
pub(crate) struct Objects {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Objects {
    pub(crate) fn open(folder: &Path) -> io::Result<Self> {
        let mut git = command(folder);
        git.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = git.spawn()?;
        let answers = BufReader::new(process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { process, answers })
    }

    /// The file at `path`, relative to the folder, in `commit`. None when the commit lacks it.
    pub(crate) fn read(&mut self, commit: &str, path: &str, limit: u64) -> io::Result<Option<Vec<u8>>> {
        if path.contains(['\n', '\r']) {
            return Ok(None);
        }
        let questions = self.process.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        questions.write_all(format!("{commit}:./{path}\n").as_bytes())?;
        let mut header = String::new();
        if self.answers.read_line(&mut header)? == 0 {
            return Err(io::Error::other("git stopped answering"));
        }
        let Some(size) = header.trim_end().rsplit(' ').next().and_then(|size| size.parse::<u64>().ok()) else {
            return Ok(None);
        };
        let mut body = self.answers.by_ref().take(size + 1);
        if size > limit {
            io::copy(&mut body, &mut io::sink())?;
            return Err(io::Error::new(
                io::ErrorKind::FileTooLarge,
                format!("it is over the limit of {} MiB", limit >> 20),
            ));
        }
        let mut bytes = Vec::with_capacity(size as usize + 1);
        body.read_to_end(&mut bytes)?;
        bytes.pop();
        Ok(Some(bytes))
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        // `wait` closes git's input first, which ends it.
        let _ = self.process.wait();
    }
}
