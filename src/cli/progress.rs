//! Shows a progress bar when stderr is a terminal and a command takes more than a second.

use std::{io::IsTerminal, sync::mpsc, thread, time::Duration};

use indicatif::{ProgressBar, ProgressStyle};

use crate::project::{Project, progress::Progress};

const DELAY_BEFORE_BAR: Duration = Duration::from_secs(1);
const REFRESH_INTERVAL: Duration = Duration::from_millis(100);
const STAGES: [&str; 3] = ["reading the inputs", "matching rows with the spec", "writing"];

/// Runs `job`, and shows the project's progress until it returns.
pub(super) fn showing<T: Send>(project: &Project, job: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let (_running, stopped) = mpsc::channel();
        if std::io::stderr().is_terminal() {
            scope.spawn(move || draw(&project.progress, &stopped));
        }
        // The job runs on a rayon worker. On this thread, each parallel step would end with a slow wake-up.
        rayon::scope(|_| job())
    })
}

fn draw(progress: &Progress, stopped: &mpsc::Receiver<()>) {
    let still_running = |wait| stopped.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout);
    if !still_running(DELAY_BEFORE_BAR) {
        return;
    }
    let style =
        ProgressStyle::with_template("{spinner} {bar:18} {msg}").unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(STAGES.len() as u64).with_style(style);
    loop {
        let (stage, files) = progress.now();
        bar.set_position(stage as u64);
        let name = STAGES[stage as usize];
        bar.set_message(if files > 0 { format!("{name}: {files} files") } else { name.to_owned() });
        bar.tick();
        if !still_running(REFRESH_INTERVAL) {
            return bar.finish_and_clear();
        }
    }
}
