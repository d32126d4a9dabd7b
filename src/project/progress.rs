//! Records a job's progress, so that another thread can display it.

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

    /// Returns the current stage, and the number of files that it has read or written so far.
    pub(crate) fn now(&self) -> (Stage, u64) {
        (*self.stage.lock().unwrap_or_else(PoisonError::into_inner), self.files.load(Relaxed))
    }
}
