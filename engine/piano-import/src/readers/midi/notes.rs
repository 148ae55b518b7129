//! Pairs the strikes of a MIDI file with their releases.

use std::collections::BTreeMap;

use tessera_piano::{BEAT, MAX_NOTES, Pitch};

use super::Scale;
use super::channels::Channel;
use super::chunks::File;
use super::events::{Action, Event, Message};
use crate::readers::draft::Draft;
use crate::readers::{ImportError, Warning};
use crate::{Tone, Track};

/// A track of the file, and a channel in it.
pub type Lane = (u16, u8);

struct Strike {
    at: u64,
    pitch: Pitch,
    force: u8,
    /// How many releases of its key came before it.
    released: usize,
}

/// What happens to one key of a lane.
#[derive(Default)]
struct Key {
    strikes: Vec<Strike>,
    releases: Vec<u64>,
}

fn first_after(times: &[u64], at: u64) -> Option<u64> {
    times.get(times.partition_point(|&time| time <= at)).copied()
}

impl Key {
    /// The first struck is the first released, if there are releases enough. If not, a release ends all that sound.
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
    lanes: BTreeMap<Lane, Track>,
    keys: BTreeMap<(Lane, u8), Key>,
    /// When all of a lane's keys are released.
    silences: BTreeMap<Lane, Vec<u64>>,
    struck: usize,
}

impl Player {
    fn act(&mut self, Event { at, track, port, .. }: Event, number: u8, action: Action, draft: &mut Draft) {
        let channel = self.channels.entry((port, number)).or_insert_with(|| Channel::new(number));
        let lane = (track, number);
        match action {
            Action::Strike { .. } if channel.has_drums(self.is_xg) => draft.drums += 1,
            Action::Strike { key, force } => {
                if channel.is_detuned {
                    draft.warn(Warning::Microtones);
                }
                let pitch = Pitch::nearest(i32::from(key) + channel.transpose + self.transpose);
                self.lanes.entry(lane).or_insert_with(|| Track { program: channel.program, ..Track::default() });
                let key = self.keys.entry((lane, key)).or_default();
                key.strikes.push(Strike { at, pitch, force, released: key.releases.len() });
                self.struck += 1;
            }
            Action::Release { key } => self.keys.get_mut(&(lane, key)).into_iter().for_each(|it| it.releases.push(at)),
            Action::ReleaseAll => self.silences.entry(lane).or_default().push(at),
            Action::Program(program) => channel.program = Some(program),
            Action::Control { number, value } => channel.control(number, value),
            Action::UseForDrums(is_for_drums) => channel.is_for_drums = is_for_drums,
        }
    }
}

/// The tracks have no names yet.
pub fn play(file: &File, scale: Scale, draft: &mut Draft) -> Result<BTreeMap<Lane, Track>, ImportError> {
    let mut player = Player::default();
    for &event in &file.events {
        match event.message {
            Message::Channel(number, action) => player.act(event, number, action, draft),
            Message::Transpose(semitones) => player.transpose = semitones.into(),
            Message::Xg => player.is_xg = true,
            _ => {}
        }
        if player.struck > MAX_NOTES {
            return Err(ImportError::TooLong);
        }
    }
    let mut unreleased = 0;
    for ((lane, _), key) in &player.keys {
        let silences = player.silences.get(lane).map_or(&[][..], Vec::as_slice);
        let tones = &mut player.lanes.entry(*lane).or_default().tones;
        for (&Strike { at, pitch, force, .. }, end) in key.strikes.iter().zip(key.ends()) {
            let (start, end) = (scale.tick(at)?, end.or_else(|| first_after(silences, at)));
            if end == Some(at) {
                draft.lengthless.push(start);
                continue;
            }
            let length = end.map_or(Ok(BEAT), |end| scale.tick(end).map(|end| end - start))?.max(1);
            tones.push(Tone { start, pitch, length, stair: None, force });
            unreleased += u32::from(end.is_none());
        }
    }
    if unreleased > 0 {
        draft.warn(Warning::Unreleased { count: unreleased });
    }
    Ok(player.lanes)
}
