//! How far a job has come, for another thread to show.

use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicU64, Ordering::Relaxed},
};

#[derive(Clone, Copy, Default)]
pub(crate) enum Stage {
    #[default]
    Read,
    Trace,
    Write,
}

#[derive(Default)]
pub(crate) struct Progress {
    stage: Mutex<Stage>,
    files: AtomicU64,
}

impl Progress {
    pub(super) fn enter(&self, stage: Stage) {
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner) = stage;
        self.files.store(0, Relaxed);
    }

    pub(super) fn count_file(&self) {
        self.files.fetch_add(1, Relaxed);
    }

    /// The stage, and how many files it has read or written.
    pub(crate) fn now(&self) -> (Stage, u64) {
        (*self.stage.lock().unwrap_or_else(PoisonError::into_inner), self.files.load(Relaxed))
    }
}
