//! A progress bar, for runs on a terminal that turn out to take over a second.

use std::{
    io::IsTerminal,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc,
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};

const PATIENCE: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub(super) enum Stage {
    /// Reading comes first, and needs no announcing.
    Trace = 1,
    Write,
}

const STAGES: [&str; 3] = ["reading the inputs", "tracing the rows", "writing"];

#[derive(Default)]
struct State {
    stage: AtomicU64,
    files: AtomicU64,
}

/// The bar goes when this is dropped.
pub(super) struct Progress {
    state: Arc<State>,
    drawer: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    pub(super) fn start() -> Self {
        let state = Arc::<State>::default();
        let drawer = std::io::stderr().is_terminal().then(|| {
            let (running, stopped) = mpsc::channel();
            let state = Arc::clone(&state);
            (running, thread::spawn(move || draw(&state, &stopped)))
        });
        Self { state, drawer }
    }

    pub(super) fn enter(&self, stage: Stage) {
        self.state.stage.store(stage as u64, Relaxed);
        self.state.files.store(0, Relaxed);
    }

    pub(super) fn count_file(&self) {
        self.state.files.fetch_add(1, Relaxed);
    }
}

fn draw(state: &State, stopped: &mpsc::Receiver<()>) {
    let still_running = |wait| stopped.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout);
    if !still_running(PATIENCE) {
        return;
    }
    let style =
        ProgressStyle::with_template("{spinner} {bar:18} {msg}").unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(STAGES.len() as u64).with_style(style);
    loop {
        let (stage, files) = (state.stage.load(Relaxed), state.files.load(Relaxed));
        bar.set_position(stage);
        bar.set_message(
            STAGES[stage as usize].to_owned() + &if files > 0 { format!(": {files} files") } else { String::new() },
        );
        bar.tick();
        if !still_running(REFRESH) {
            return bar.finish_and_clear();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((running, drawer)) = self.drawer.take() {
            drop(running);
            let _ = drawer.join();
        }
    }
}
