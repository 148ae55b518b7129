//! This module pairs the strikes of a MIDI file with their releases.

use std::collections::BTreeMap;

use tessera_piano::{BEAT, MAX_NOTES, Pitch};

use super::channels::Channel;
use super::chunks::File;
use super::events::{Action, Event, Message};
use super::timing::TickScale;
use crate::readers::draft::Draft;
use crate::readers::{ImportError, Warning};
use crate::{Tone, Track};

/// This names a track of the file and one channel in it. Each such pair becomes a track of the piece.
pub type TrackChannel = (u16, u8);

struct Strike {
    at: u64,
    pitch: Pitch,
    force: u8,
    /// This counts the releases of the same key that came before the strike.
    released: usize,
}

/// This collects the strikes and releases of one key on one channel of one track.
#[derive(Default)]
struct KeyHistory {
    strikes: Vec<Strike>,
    releases: Vec<u64>,
}

fn first_after(times: &[u64], at: u64) -> Option<u64> {
    times.get(times.partition_point(|&time| time <= at)).copied()
}

impl KeyHistory {
    /// Returns the end of each strike. If there are enough releases, the first note struck is the first released.
    /// Otherwise each release ends all the notes that are sounding.
    fn ends(&self) -> Vec<Option<u64>> {
        let mut next = 0;
        let in_turn = self.strikes.iter().map(|strike| {
            next = strike.released.max(next) + 1;
            self.releases.get(next - 1).copied()
        });
        let ends: Vec<_> = in_turn.collect();
        let at_once = |strike: &Strike| first_after(&self.releases, strike.at);
        if ends.contains(&None) { self.strikes.iter().map(at_once).collect() } else { ends }
    }
}

#[derive(Default)]
struct Player {
    channels: BTreeMap<(u8, u8), Channel>,
    transpose: i32,
    is_xg: bool,
    tracks: BTreeMap<TrackChannel, Track>,
    keys: BTreeMap<(TrackChannel, u8), KeyHistory>,
    /// These are the times at which all of a channel's keys are released at once.
    all_released_at: BTreeMap<TrackChannel, Vec<u64>>,
    struck: usize,
}

impl Player {
    fn apply(&mut self, Event { at, track, port, .. }: Event, number: u8, action: Action, draft: &mut Draft) {
        let channel = self.channels.entry((port, number)).or_insert_with(|| Channel::new(number));
        let track_channel = (track, number);
        match action {
            Action::Strike { .. } if channel.has_drums(self.is_xg) => draft.drums += 1,
            Action::Strike { key, force } => {
                if channel.is_detuned {
                    draft.warn(Warning::Microtones);
                }
                let pitch = Pitch::nearest(i32::from(key) + channel.transpose + self.transpose);
                self.tracks
                    .entry(track_channel)
                    .or_insert_with(|| Track { program: channel.program, ..Track::default() });
                let key = self.keys.entry((track_channel, key)).or_default();
                key.strikes.push(Strike { at, pitch, force, released: key.releases.len() });
                self.struck += 1;
            }
            Action::Release { key } => {
                if let Some(history) = self.keys.get_mut(&(track_channel, key)) {
                    history.releases.push(at);
                }
            }
            Action::ReleaseAll => self.all_released_at.entry(track_channel).or_default().push(at),
            Action::Program(program) => channel.program = Some(program),
            Action::Control { number, value } => channel.control(number, value),
            Action::UseForDrums(is_for_drums) => channel.is_for_drums = is_for_drums,
        }
    }
}

/// Returns the piece's tracks, which have no names yet.
pub fn play(file: &File, scale: TickScale, draft: &mut Draft) -> Result<BTreeMap<TrackChannel, Track>, ImportError> {
    let mut player = Player::default();
    for &event in &file.events {
        match event.message {
            Message::Channel(number, action) => player.apply(event, number, action, draft),
            Message::Transpose(semitones) => player.transpose = semitones.into(),
            Message::Xg => player.is_xg = true,
            _ => {}
        }
        if player.struck > MAX_NOTES {
            return Err(ImportError::TooLong);
        }
    }
    let mut unreleased = 0;
    for ((track_channel, _), key) in &player.keys {
        let all_released_at = player.all_released_at.get(track_channel).map_or(&[][..], Vec::as_slice);
        let tones = &mut player.tracks.entry(*track_channel).or_default().tones;
        for (&Strike { at, pitch, force, .. }, end) in key.strikes.iter().zip(key.ends()) {
            let start = scale.tick(at)?;
            let end = end.into_iter().chain(first_after(all_released_at, at)).min();
            if end == Some(at) {
                draft.lengthless.push(start);
                continue;
            }
            let length = end.map_or(Ok(BEAT), |end| scale.tick(end).map(|end| end - start))?.max(1);
            tones.push(Tone { start, pitch, length, staff_position: None, force });
            unreleased += u32::from(end.is_none());
        }
    }
    if unreleased > 0 {
        draft.warn(Warning::Unreleased { count: unreleased });
    }
    Ok(player.tracks)
}
