//! Measures a command's wall time, peak memory and output size.

use std::{
    fs,
    io::{BufRead, BufReader, Error, Result},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

pub(crate) const SEP_TRACE: &str = env!("CARGO_BIN_EXE_sep-trace");

const MIN_RUNS: usize = 3;
const MAX_RUNS: usize = 25;
const ENOUGH_TIME: Duration = Duration::from_secs(3);

pub(crate) struct TimedCommand {
    folder: PathBuf,
    words: Vec<String>,
    /// The folders that the command writes. They are removed before each run.
    outputs: &'static [&'static str],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    pub(crate) milliseconds: f64,
    pub(crate) megabytes: f64,
    pub(crate) output_bytes: f64,
}

impl TimedCommand {
    pub(crate) fn sep_trace(folder: &Path, arguments: &str) -> Self {
        let words = [SEP_TRACE].into_iter().chain(arguments.split_whitespace()).map(str::to_owned).collect();
        Self { folder: folder.to_owned(), words, outputs: &["_site"] }
    }

    pub(crate) fn peer(folder: &Path, command: &str, outputs: &'static [&'static str]) -> Self {
        Self { folder: folder.to_owned(), words: command.split_whitespace().map(str::to_owned).collect(), outputs }
    }

    fn prepare(&self, wrapper: &[&str]) -> Result<Command> {
        self.outputs
            .iter()
            .map(|name| self.folder.join(name))
            .filter(|path| path.exists())
            .try_for_each(fs::remove_dir_all)?;
        let words: Vec<&str> = wrapper.iter().copied().chain(self.words.iter().map(String::as_str)).collect();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(&self.folder);
        Ok(command)
    }

    fn time(&self) -> Result<Duration> {
        let mut command = self.prepare(&[])?;
        let start = Instant::now();
        command.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
        Ok(start.elapsed())
    }

    /// Runs the command once under GNU time to measure its memory and output. This also warms the page cache and checks
    /// that the command works.
    fn footprint(&self) -> Result<Cost> {
        let output = self.prepare(&["time", "--quiet", "--format=%M"])?.output()?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        // `check` and `gate` exit with 1 when they report a problem, which still counts as working.
        let worked = output.status.success() || (output.status.code() == Some(1) && !output.stdout.is_empty());
        let kilobytes = match stderr.lines().last().map(str::parse::<f64>) {
            Some(Ok(kilobytes)) if worked => kilobytes,
            _ => return Err(Error::other(format!("{:?} failed: {stderr}", self.words))),
        };
        let written = self.outputs.iter().flat_map(|name| walkdir::WalkDir::new(self.folder.join(name))).flatten();
        let written: u64 = written
            .filter_map(|entry| entry.metadata().ok())
            .filter(|file| file.is_file())
            .map(|file| file.len())
            .sum();
        Ok(Cost {
            milliseconds: 0.0,
            megabytes: kilobytes / 1024.0,
            output_bytes: written as f64 + output.stdout.len() as f64,
        })
    }
}

fn median_milliseconds(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1000.0
}

/// Measures the commands in alternating runs, so that a slow moment on the machine affects them all equally.
pub(crate) fn side_by_side(jobs: &[TimedCommand]) -> Result<Vec<Cost>> {
    let footprints: Vec<Cost> = jobs.iter().map(TimedCommand::footprint).collect::<Result<_>>()?;
    let mut times = vec![Vec::new(); jobs.len()];
    let start = Instant::now();
    while times[0].len() < MIN_RUNS || (times[0].len() < MAX_RUNS && start.elapsed() < ENOUGH_TIME * jobs.len() as u32)
    {
        for (job, times) in jobs.iter().zip(&mut times) {
            times.push(job.time()?);
        }
    }
    Ok(footprints
        .into_iter()
        .zip(times)
        .map(|(cost, times)| Cost { milliseconds: median_milliseconds(times), ..cost })
        .collect())
}

/// Measures the median time from saving `file` until `sep-trace serve` reports that it has rebuilt.
pub(crate) fn rebuild_milliseconds(folder: &Path, file: &str) -> Result<f64> {
    let mut server = TimedCommand::sep_trace(folder, "serve --port 0").prepare(&[])?.stderr(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(server.stderr.take().ok_or(Error::other("no stderr"))?).lines();
    let mut wait_for = |start: &str| {
        lines.by_ref().map_while(Result::ok).find(|line| line.starts_with(start)).ok_or(Error::other("serve stopped"))
    };
    let mut rebuilds = || {
        wait_for("Serving")?;
        let rebuild = |_| {
            let (text, start) = (fs::read(folder.join(file))?, Instant::now());
            fs::write(folder.join(file), text)?;
            wait_for("Rebuilt").map(|_| start.elapsed())
        };
        (0..5).map(rebuild).collect::<Result<Vec<_>>>()
    };
    let times = rebuilds();
    server.kill().and_then(|()| server.wait())?;
    times.map(median_milliseconds)
}
