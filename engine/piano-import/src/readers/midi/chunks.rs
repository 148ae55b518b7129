//! This module reads a MIDI file's header and finds its tracks, even if their stated lengths are wrong.

use super::events::{Event, Message, TrackError, TrackInfo, TrackReader};
use crate::readers::draft::Draft;
use crate::readers::{ImportError, Warning};

const TRACK: &[u8] = b"MTrk";

/// The division gives the file's unit of time. None of its numbers is 0.
#[derive(Clone, Copy)]
pub enum Division {
    PerBeat(u64),
    PerSecond { pulses: u64, seconds: u64 },
}

impl Division {
    fn new([high, low]: [u8; 2]) -> Option<Self> {
        match (high.cast_signed(), u64::from(low)) {
            (high, 0) if high <= 0 => None,
            (0.., _) => Some(Self::PerBeat(u16::from_be_bytes([high, low]).into())),
            (-29, each) => Some(Self::PerSecond { pulses: 30_000 * each, seconds: 1001 }),
            (frames, each) => Some(Self::PerSecond { pulses: u64::from(frames.unsigned_abs()) * each, seconds: 1 }),
        }
    }
}

pub struct File<'a> {
    pub format: u8,
    pub division: Division,
    pub tracks: Vec<TrackInfo<'a>>,
    /// The events of all tracks are merged in order of time.
    pub events: Vec<Event>,
}

/// Returns the kind of the chunk that starts at an offset, and its stated end.
fn chunk_at(bytes: &[u8], at: usize) -> Option<(&[u8], usize)> {
    let (kind, rest) = bytes.get(at..)?.split_at_checked(4)?;
    Some((kind, (at + 8).saturating_add(u32::from_be_bytes(*rest.first_chunk()?) as usize)))
}

fn has_track_at(bytes: &[u8], at: usize) -> bool {
    bytes.get(at..).is_some_and(|rest| rest.starts_with(TRACK))
}

/// Returns the start and the stated end of the next track's events. It skips unknown chunks and padding.
fn next_track(bytes: &[u8], mut at: usize) -> Option<(usize, usize)> {
    loop {
        match chunk_at(bytes, at)? {
            (TRACK, end) => return Some((at + 8, end)),
            (kind, end) if kind.iter().all(u8::is_ascii_alphanumeric) && end <= bytes.len() => at = end,
            _ => at += 1,
        }
    }
}

pub fn read<'a>(bytes: &'a [u8], start: usize, draft: &mut Draft) -> Result<File<'a>, ImportError> {
    let header = bytes.get(start + 8..).and_then(|rest| rest.first_chunk()).ok_or(ImportError::CutShort)?;
    let [_, format, tracks_high, tracks_low, high, low] = *header;
    let division = Division::new([high, low]).ok_or(ImportError::BadMidi { byte: start as u32 + 12 })?;
    let mut file = File { format, division, tracks: Vec::new(), events: Vec::new() };
    let mut at = start + 14;
    let mut stray_messages = 0;
    while let Some((first, end)) = next_track(bytes, at) {
        let index = u16::try_from(file.tracks.len()).map_err(|_| ImportError::TooManyParts)?;
        // A file of format 2 is a sequence of songs, so each track starts again at the default tempo.
        let previous = file.tracks.last().filter(|_| format == 2).map(|previous| previous.end);
        if let Some(at) = previous {
            file.events.push(Event { at, track: index, port: 0, message: Message::Tempo(500_000) });
        }

        let bounded = if has_track_at(bytes, end) { bytes.get(..end).unwrap_or(bytes) } else { bytes };
        let mut reader = TrackReader::new(bounded, first, index, previous.unwrap_or(0));
        let is_over = |at| at == end && at == bounded.len() || at >= end && has_track_at(bytes, at);
        let outcome = reader.read(&mut file.events, is_over);
        at = reader.at;

        let track = u32::from(index) + 1;
        let unread = bytes.get(at..end.min(bytes.len())).unwrap_or_default();
        let is_padding = || has_track_at(bytes, at) || unread.iter().all(|&byte| byte == 0);
        match outcome {
            Err(TrackError::TooMany) => return Err(ImportError::TooLong),
            Err(TrackError::Ended) => draft.warn(Warning::CutShort { track }),
            Ok(()) if is_padding() => {}
            _ => reader.damage = reader.damage.or(Some(at)),
        }
        if let Some(byte) = reader.damage {
            draft.warn(Warning::Damaged { track, byte: byte as u32 });
        }
        if reader.has_bends {
            draft.warn(Warning::Microtones);
        }
        if reader.has_pedal {
            draft.warn(Warning::Pedal);
        }
        stray_messages += reader.stray_messages;
        file.tracks.push(reader.info);
    }
    let found = file.tracks.len() as u32;
    let stated = u16::from_be_bytes([tracks_high, tracks_low]).into();
    if found < stated {
        draft.warn(Warning::MissingTracks { found, stated });
    }
    if stray_messages > 0 {
        draft.warn(Warning::StrayMessages { count: stray_messages });
    }
    file.events.sort_by_key(|event| event.at);
    Ok(file)
}
