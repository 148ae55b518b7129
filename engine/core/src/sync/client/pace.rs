//! How much a device sends or fetches in one request.

/// A batch is small enough that handling it does not hold up a frame for long, and that it passes a proxy with nginx's
/// default limit of 1 MiB.
const MAX_BATCH_BYTES: usize = 896 << 10;
/// A failure that may have nothing to do with size never shrinks batches below this.
const MIN_BYTES_WITHOUT_REFUSAL: usize = 16 << 10;

/// The size of a push batch or a pull page, learnt from what gets through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BatchSize {
    bytes: usize,
    max_bytes: usize,
    /// The last round did not reach the server.
    pub(super) was_unreachable: bool,
}

impl Default for BatchSize {
    fn default() -> Self {
        Self::at_most(MAX_BATCH_BYTES)
    }
}

impl BatchSize {
    pub fn at_most(max_bytes: usize) -> Self {
        Self { bytes: max_bytes, max_bytes, was_unreachable: false }
    }

    pub(super) fn bytes(self) -> usize {
        self.bytes
    }

    /// Shrinks the batches after one of `failed_bytes` was refused as too large.
    pub(super) fn halve(&mut self, failed_bytes: usize) {
        self.bytes = (failed_bytes.min(self.bytes) / 2).max(1);
    }

    /// Shrinks large batches after one of `failed_bytes` did not get through, perhaps for another reason than its size.
    pub(super) fn halve_if_large(&mut self, failed_bytes: usize) {
        if failed_bytes.min(self.bytes) >= 2 * MIN_BYTES_WITHOUT_REFUSAL {
            self.halve(failed_bytes);
        }
    }

    pub(super) fn recover(&mut self) {
        self.bytes = (self.bytes + self.bytes / 2 + 64).min(self.max_bytes);
    }
}
