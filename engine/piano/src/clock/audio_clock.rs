//! The audio clock estimates the time of the sound from the time of the page.

/// Some devices move their audio clock in steps of tens of milliseconds, so readings are averaged over about this long.
const SMOOTHING_MS: f64 = 600.0;
/// A reading that is further off than this means that the sound stopped for a while, or moved to another device.
const JUMP_MS: f64 = 150.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AudioClock {
    audio_minus_page: f64,
    readings: u32,
    read_at: f64,
}

impl AudioClock {
    /// Records that the sound at time `audio` leaves the speaker at time `page`. Returns whether the audio clock has
    /// jumped.
    pub fn read(&mut self, page: f64, audio: f64) -> bool {
        let error = audio - page - self.audio_minus_page;
        let has_jumped = self.readings == 0 || error.abs() > JUMP_MS;
        if has_jumped || page > self.read_at {
            self.readings = if has_jumped { 1 } else { self.readings.saturating_add(1) };
            self.audio_minus_page +=
                error * ((page - self.read_at) / SMOOTHING_MS).clamp(1.0 / f64::from(self.readings), 1.0);
            self.read_at = page;
        }
        has_jumped
    }

    /// Converts the page's time to the audio clock's. The two are equal until the first reading, and so always on a
    /// device without sound.
    pub fn audio(&self, page: f64) -> f64 {
        page + self.audio_minus_page
    }
}
