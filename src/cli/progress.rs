//! A progress bar, for runs on a terminal that turn out to take over a second.

use std::{io::IsTerminal, sync::mpsc, thread, time::Duration};

use indicatif::{ProgressBar, ProgressStyle};

use crate::project::{Project, progress::Progress};

const PATIENCE: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(100);
const STAGES: [&str; 3] = ["reading the inputs", "tracing the rows", "writing"];

/// The bar goes when the job ends.
pub(super) fn showing<T: Send>(project: &Project, job: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let (_running, stopped) = mpsc::channel();
        if std::io::stderr().is_terminal() {
            scope.spawn(move || draw(&project.progress, &stopped));
        }
        // The job runs on a worker. Else each parallel step would end by waking this thread, which must wait for a core.
        rayon::scope(|_| job())
    })
}

fn draw(progress: &Progress, stopped: &mpsc::Receiver<()>) {
    let still_running = |wait| stopped.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout);
    if !still_running(PATIENCE) {
        return;
    }
    let style =
        ProgressStyle::with_template("{spinner} {bar:18} {msg}").unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(STAGES.len() as u64).with_style(style);
    loop {
        let (stage, files) = progress.now();
        bar.set_position(stage as u64);
        bar.set_message(
            STAGES[stage as usize].to_owned() + &if files > 0 { format!(": {files} files") } else { String::new() },
        );
        bar.tick();
        if !still_running(REFRESH) {
            return bar.finish_and_clear();
        }
    }
}
