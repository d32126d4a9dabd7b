//! Caches parsed files by a hash of their content, so that loading a project again parses only what changed.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use twox_hash::xxhash3_128::{RawHasher, SecretBuffer};

/// The XXH3-128 hash of a list of byte strings. Each string is hashed after its length, as eight little-endian bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Digest(u128);

impl Digest {
    pub(crate) fn of(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut hasher = RawHasher::new(SecretBuffer::default());
        for part in parts {
            hasher.write(&(part.as_ref().len() as u64).to_le_bytes());
            hasher.write(part.as_ref());
        }
        Self(hasher.finish_128())
    }

    /// Returns the first `digits` hexadecimal digits of the hash, for use in names and URLs.
    pub(crate) fn short(self, digits: usize) -> String {
        format!("{:0digits$x}", self.0 >> (128 - 4 * digits))
    }

    pub(crate) fn bytes(self) -> [u8; 16] {
        self.0.to_be_bytes()
    }
}

/// A thread-safe cache of values, keyed by the hash of the input that each was computed from.
pub(crate) struct Memo<T>(Mutex<FxHashMap<Digest, CachedValue<T>>>);

struct CachedValue<T> {
    value: Arc<T>,
    was_used: bool,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Memo<T> {
    fn cached(&self) -> MutexGuard<'_, FxHashMap<Digest, CachedValue<T>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the value cached under `key`, or computes it with `make` and caches it.
    pub(crate) fn get_or(&self, key: Digest, make: impl FnOnce() -> T) -> Arc<T> {
        let known = self.cached().get(&key).map(|cached| Arc::clone(&cached.value));
        let value = known.unwrap_or_else(|| Arc::new(make()));
        self.cached().insert(key, CachedValue { value: Arc::clone(&value), was_used: true });
        value
    }

    /// Drops the values that were not used since the previous sweep, so that memory does not grow over many loads.
    pub(crate) fn sweep(&self) {
        self.cached().retain(|_, cached| std::mem::take(&mut cached.was_used));
    }
}
