//! This module tracks the state of a MIDI channel, as far as it decides which note is heard.

const DRUM_CHANNEL: u8 = 9;
const FINE_TUNING: [u8; 2] = [0, 1];
const COARSE_TUNING: [u8; 2] = [0, 2];
const NO_PARAMETER: [u8; 2] = [0x7f; 2];
const CENTRE: u8 = 0x40;

pub struct Channel {
    pub program: Option<u8>,
    /// This says whether the channel plays drums, unless its bank says otherwise.
    pub is_for_drums: bool,
    /// The transposition is in semitones.
    pub transpose: i32,
    pub is_detuned: bool,
    bank: u8,
    /// Data entry messages set this registered parameter.
    parameter: [u8; 2],
}

impl Channel {
    pub fn new(number: u8) -> Self {
        let is_for_drums = number == DRUM_CHANNEL;
        Self { program: None, is_for_drums, transpose: 0, is_detuned: false, bank: 0, parameter: NO_PARAMETER }
    }

    pub fn control(&mut self, number: u8, value: u8) {
        match (number, self.parameter) {
            (0, _) => self.bank = value,
            (6, FINE_TUNING) => self.is_detuned = value != CENTRE,
            (6, COARSE_TUNING) => self.transpose = i32::from(value) - i32::from(CENTRE),
            (98 | 99, _) => self.parameter = NO_PARAMETER,
            (100, _) => self.parameter[1] = value,
            (101, _) => self.parameter[0] = value,
            _ => {}
        }
    }

    /// General MIDI 2 has one bank for drums and one for melody. XG's drum banks count only in XG, because they are
    /// melodic in GS.
    pub fn has_drums(&self, is_xg: bool) -> bool {
        match self.bank {
            120 => true,
            121 => false,
            126 | 127 if is_xg => true,
            _ => self.is_for_drums,
        }
    }
}
