//! Both readers keep to these limits.

use tessera_piano::{MAX_TICKS, Tick};

use super::error::ImportError;

/// This also limits the score that a zip unpacks to.
pub const MAX_FILE_BYTES: usize = 64 << 20;

pub fn within_limit(ticks: u64) -> Result<Tick, ImportError> {
    Tick::try_from(ticks).ok().filter(|&ticks| ticks <= MAX_TICKS).ok_or(ImportError::TooLong)
}
