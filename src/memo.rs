//! Keeps what was parsed by the content that it came from, so that a second load costs only what changed.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use twox_hash::xxhash3_128::{RawHasher, SecretBuffer};

/// XXH3-128 of some parts. Each is preceded by its length, as eight bytes in little-endian order.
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

    /// Its first hexadecimal digits, for a name that is stored or linked.
    pub(crate) fn short(self, digits: usize) -> String {
        format!("{:0digits$x}", self.0 >> (128 - 4 * digits))
    }

    pub(crate) fn bytes(self) -> [u8; 16] {
        self.0.to_be_bytes()
    }
}

pub(crate) struct Memo<T>(Mutex<FxHashMap<Digest, Kept<T>>>);

struct Kept<T> {
    value: Arc<T>,
    was_used: bool,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Memo<T> {
    fn kept(&self) -> MutexGuard<'_, FxHashMap<Digest, Kept<T>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn get_or(&self, key: Digest, make: impl FnOnce() -> T) -> Arc<T> {
        let known = self.kept().get(&key).map(|kept| Arc::clone(&kept.value));
        let value = known.unwrap_or_else(|| Arc::new(make()));
        self.kept().insert(key, Kept { value: Arc::clone(&value), was_used: true });
        value
    }

    /// Forgets what nobody asked for since the last sweep, which keeps memory flat over many loads.
    pub(crate) fn sweep(&self) {
        self.kept().retain(|_, kept| std::mem::take(&mut kept.was_used));
    }
}
