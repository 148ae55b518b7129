//! How much to send at once, and how long to wait after a failure.

/// Small enough that handling a batch does not hold up a frame for long, and that it passes
/// a proxy with nginx's default limit of 1 MiB.
const MAX_BATCH_BYTES: usize = 896 << 10;
const MIN_GUESSED_BYTES: usize = 16 << 10;

/// The size of a push batch or a pull page, learnt from what gets through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace {
    bytes: usize,
    max_bytes: usize,
    /// The last round did not reach the server.
    pub(super) cut_off: bool,
}

impl Default for Pace {
    fn default() -> Self {
        Self::at_most(MAX_BATCH_BYTES)
    }
}

impl Pace {
    pub fn at_most(max_bytes: usize) -> Self {
        Self { bytes: max_bytes, max_bytes, cut_off: false }
    }

    pub(super) fn bytes(self) -> usize {
        self.bytes
    }

    /// A batch of this size was too large.
    pub(super) fn halve(&mut self, failed_bytes: usize) {
        self.bytes = (failed_bytes.min(self.bytes) / 2).max(1);
    }

    /// A batch of this size did not get through, which may have nothing to do with its size.
    pub(super) fn halve_gently(&mut self, failed_bytes: usize) {
        if failed_bytes.min(self.bytes) >= 2 * MIN_GUESSED_BYTES {
            self.halve(failed_bytes);
        }
    }

    pub(super) fn recover(&mut self) {
        self.bytes = (self.bytes + self.bytes / 2 + 64).min(self.max_bytes);
    }
}

/// The wait before the next try after rounds that failed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Backoff {
    failures: u32,
}

impl Backoff {
    const FIRST_MS: u32 = 1_000;
    const LONGEST_MS: u32 = 8_000;

    /// Doubles each time, and is spread over its upper half so that devices do not return together.
    pub fn next_delay_ms(&mut self, random: u32) -> u32 {
        let ceiling = (Self::FIRST_MS << self.failures.min(10)).min(Self::LONGEST_MS);
        self.failures = self.failures.saturating_add(1);
        ceiling / 2 + random % (ceiling / 2 + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn delays_double_up_to_a_ceiling_and_are_jittered() {
        let delays = |random| {
            let mut backoff = Backoff::default();
            [(); 7].map(|()| backoff.next_delay_ms(random))
        };
        assert_eq!(delays(0), [500, 1000, 2000, 4000, 4000, 4000, 4000]);
        assert_eq!(delays(499)[..2], [999, 1499]);
    }
}
