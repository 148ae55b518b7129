//! How long a device waits after a round of sync has failed.

/// The wait before the next try after rounds that failed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Backoff {
    failures: u32,
}

impl Backoff {
    const FIRST_MS: u32 = 1_000;
    const LONGEST_MS: u32 = 8_000;

    /// The delay doubles each time. It is spread over its upper half, so that devices do not all retry together.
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
