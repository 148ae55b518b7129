//! This module decodes one MIDI track into the events that affect its notes.

use tessera_piano::MAX_NOTES;

/// This leaves room for each note's two events, and for drums and tempos besides.
const MAX_EVENTS: usize = 10 * MAX_NOTES;

#[derive(Clone, Copy)]
pub enum Message {
    Channel(u8, Action),
    /// A quarter note takes this many microseconds.
    Tempo(u32),
    /// The time signature is `count` over 2 to the `power`.
    Meter {
        count: u8,
        power: u8,
    },
    Key(i8),
    /// Every channel is transposed by this many semitones.
    Transpose(i8),
    /// Yamaha's XG, which has drum banks of its own, is switched on.
    Xg,
}

#[derive(Clone, Copy)]
pub enum Action {
    Strike { key: u8, force: u8 },
    Release { key: u8 },
    ReleaseAll,
    Program(u8),
    Control { number: u8, value: u8 },
    UseForDrums(bool),
}

#[derive(Clone, Copy)]
pub struct Event {
    /// The time is in the file's own pulses.
    pub at: u64,
    pub track: u16,
    /// Each port has 16 channels of its own.
    pub port: u8,
    pub message: Message,
}

/// This holds what a track says about itself.
#[derive(Default)]
pub struct TrackInfo<'a> {
    pub name: &'a [u8],
    pub instrument: &'a [u8],
    pub copyright: &'a [u8],
    /// A karaoke file gives its title and then its artist.
    pub karaoke: Vec<&'a [u8]>,
    /// This is the time of the track's last event.
    pub end: u64,
}

pub enum TrackError {
    Ended,
    Garbled,
    TooMany,
}

#[derive(Default)]
pub struct TrackReader<'a> {
    bytes: &'a [u8],
    pub at: usize,
    track: u16,
    port: u8,
    /// The running status survives meta and system messages. The standard says otherwise, but real files rely on it.
    running_status: Option<u8>,
    pub info: TrackInfo<'a>,
    /// This is the offset of the first byte that made no sense.
    pub damage: Option<usize>,
    pub stray_messages: u32,
    pub has_bends: bool,
    pub has_pedal: bool,
}

impl<'a> TrackReader<'a> {
    pub fn new(bytes: &'a [u8], at: usize, track: u16, time: u64) -> Self {
        Self { bytes, at, track, info: TrackInfo { end: time, ..TrackInfo::default() }, ..Self::default() }
    }

    fn byte(&mut self) -> Result<u8, TrackError> {
        let byte = *self.bytes.get(self.at).ok_or(TrackError::Ended)?;
        self.at += 1;
        Ok(byte)
    }

    fn data(&mut self) -> Result<u8, TrackError> {
        let byte = self.byte()?;
        if byte > 0x7f {
            self.damage.get_or_insert(self.at - 1);
        }
        Ok(byte.min(0x7f))
    }

    fn number(&mut self) -> Result<u32, TrackError> {
        let mut number = 0;
        for _ in 0..4 {
            let byte = self.byte()?;
            number = number << 7 | u32::from(byte & 0x7f);
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(TrackError::Garbled)
    }

    fn payload(&mut self) -> Result<&'a [u8], TrackError> {
        let length = self.number()? as usize;
        let payload = self.bytes.get(self.at..self.at + length).ok_or(TrackError::Ended)?;
        self.at += length;
        Ok(payload)
    }

    fn channel(&mut self, status: u8) -> Result<Option<Message>, TrackError> {
        self.running_status = Some(status);
        let first = self.data()?;
        let second = if matches!(status >> 4, 0xc | 0xd) { 0 } else { self.data()? };
        self.has_bends |= status >> 4 == 0xe && second != 0x40;
        // These are the sustain and the sostenuto pedal.
        self.has_pedal |= matches!((status >> 4, first, second), (0xb, 64 | 66, 0x40..));
        let action = match (status >> 4, first, second) {
            (0x8, key, _) | (0x9, key, 0) => Action::Release { key },
            (0x9, key, force) => Action::Strike { key, force },
            (0xb, 120 | 123.., _) => Action::ReleaseAll,
            (0xb, number @ (0 | 6 | 98..=101), value) => Action::Control { number, value },
            (0xc, program, _) => Action::Program(program),
            _ => return Ok(None),
        };
        Ok(Some(Message::Channel(status & 0xf, action)))
    }

    fn meta(&mut self, kind: u8) -> Result<Option<Message>, TrackError> {
        let start = self.at;
        match (kind, self.payload()?) {
            (0x01, [b'@', b'T', text @ ..]) if self.info.karaoke.len() < 2 => self.info.karaoke.push(text),
            (0x02, text) if self.info.copyright.is_empty() => self.info.copyright = text,
            (0x03, text) if self.info.name.is_empty() => self.info.name = text,
            (0x04, text) if self.info.instrument.is_empty() => self.info.instrument = text,
            (0x21, &[port]) => self.port = port,
            (0x51, &[high, middle, low, ..]) => {
                return Ok(Some(Message::Tempo(u32::from_be_bytes([0, high, middle, low]))));
            }
            (0x58, &[count, power, ..]) => return Ok(Some(Message::Meter { count, power })),
            // This tempo or time signature is too short to read.
            (0x51 | 0x58, _) => self.damage = self.damage.or(Some(start)),
            (0x59, &[sharps, ..]) => return Ok(Some(Message::Key(sharps.cast_signed()))),
            _ => {}
        }
        Ok(None)
    }

    fn exclusive(&mut self) -> Result<Option<Message>, TrackError> {
        Ok(match *self.payload()? {
            [0x7f, _, 0x04, 0x04, _, coarse @ ..0x80, ..] => Some(Message::Transpose(coarse.cast_signed() - 0x40)),
            [0x43, _, 0x4c, 0x00, 0x00, 0x7e, ..] => Some(Message::Xg),
            // Roland's GS numbers its parts with the drums first.
            [0x41, _, 0x42, 0x12, 0x40, part @ 0x10..=0x1f, 0x15, map, ..] => {
                let channel = [9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 14, 15][usize::from(part & 0xf)];
                Some(Message::Channel(channel, Action::UseForDrums(map > 0)))
            }
            // These messages set the master fine tuning, the standard's scale tunings and GS's scale tunings.
            [0x7f, _, 0x04, 0x03, _, ..=0x3f | 0x41.., ..]
            | [0x7e | 0x7f, _, 0x08, ..]
            | [0x41, _, 0x42, 0x12, 0x40, 0x10..=0x1f, 0x40..=0x4b, ..] => {
                self.has_bends = true;
                None
            }
            _ => None,
        })
    }

    /// Skips a message that is meant only for a cable, such as a clock or a song position. Some recorders leave them
    /// in.
    fn skip_stray(&mut self, status: u8) -> Result<Option<Message>, TrackError> {
        self.stray_messages += 1;
        match status {
            0xf1 | 0xf3 => self.data().map(|_| None),
            0xf2 => self.data().and_then(|_| self.data()).map(|_| None),
            _ => Ok(None),
        }
    }

    /// Reads up to the track's closing event, or up to an offset at which `is_over` says that the track ends without
    /// one.
    pub fn read(&mut self, events: &mut Vec<Event>, is_over: impl Fn(usize) -> bool) -> Result<(), TrackError> {
        while !is_over(self.at) {
            self.info.end += u64::from(self.number()?);
            let message = match self.byte()? {
                ..0x80 => {
                    self.at -= 1;
                    self.channel(self.running_status.ok_or(TrackError::Garbled)?)
                }
                status @ 0x80..0xf0 => self.channel(status),
                0xf0 | 0xf7 => self.exclusive(),
                0xff => match self.byte()? {
                    0x2f => {
                        self.at += usize::from(self.bytes.get(self.at) == Some(&0));
                        break;
                    }
                    kind => self.meta(kind),
                },
                status => self.skip_stray(status),
            };
            let at = self.info.end;
            let track = self.track;
            let port = self.port;
            if let Some(message) = message? {
                events.push(Event { at, track, port, message });
            }
            if events.len() > MAX_EVENTS {
                return Err(TrackError::TooMany);
            }
        }
        Ok(())
    }
}
