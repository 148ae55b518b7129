//! This module reads a MIDI file's tempos, meters and key, and converts its pulses to ticks.

use tessera_piano::{BEAT, MAX_TICKS, Meter, Tempo, Tick};

use super::chunks::{Division, File};
use super::events::{Event, Message};
use crate::readers::draft::Draft;
use crate::readers::limits::within_limit;
use crate::readers::{ImportError, Warning};

/// This is the ratio of a score's ticks to the file's pulses.
#[derive(Clone, Copy)]
pub struct TickScale {
    ticks: u64,
    pulses: u64,
}

impl TickScale {
    /// SMPTE time is absolute, so its tempo only says where the beats fall.
    fn new(division: Division, tempo: Tempo) -> Self {
        match division {
            Division::PerBeat(pulses) => Self { ticks: BEAT.into(), pulses },
            Division::PerSecond { pulses, seconds } => {
                Self { ticks: u64::from(BEAT) * 1_000_000 * seconds, pulses: pulses * u64::from(tempo.micros()) }
            }
        }
    }

    pub fn tick(self, at: u64) -> Result<Tick, ImportError> {
        let ticks = (u128::from(at) * u128::from(self.ticks) + u128::from(self.pulses / 2)) / u128::from(self.pulses);
        within_limit(ticks.try_into().unwrap_or(u64::MAX))
    }
}

/// Puts the tempos, meters and key into the draft, and returns the scale for the file's times.
pub fn read(file: &File, draft: &mut Draft) -> TickScale {
    let stated = |event: &Event| if let Message::Tempo(micros) = event.message { Some(micros) } else { None };
    let first = file.events.iter().find_map(stated).and_then(|micros| Tempo::new(micros.into()));
    let first = first.unwrap_or(Tempo::USUAL);
    let is_absolute = matches!(file.division, Division::PerSecond { .. });
    let scale = TickScale::new(file.division, first);
    if is_absolute {
        draft.tempos.push((0, first));
    }
    for event in &file.events {
        let at = scale.tick(event.at).unwrap_or(MAX_TICKS);
        match event.message {
            Message::Tempo(micros) if !is_absolute => {
                let tempo = draft.tempo(micros.into());
                draft.tempos.push((at, tempo));
            }
            Message::Meter { count, power } => {
                match Meter::new(count.into(), 1u32.checked_shl(power.into()).unwrap_or(0)) {
                    Some(meter) => draft.meters.push((at, meter)),
                    None => draft.warn(Warning::OddTiming),
                }
            }
            Message::Key(sharps @ -7..=7) => draft.sharps = draft.sharps.or(Some(sharps.into())),
            _ => {}
        }
    }
    find_pickup(draft);
    scale
}

/// MIDI has no pickups: programs write one as a first bar with a shorter meter.
fn find_pickup(draft: &mut Draft) {
    let opening = draft.meters.partition_point(|change| change.0 == 0);
    if let Some([(_, first), (at, second), ..]) = draft.meters.get_mut(opening.saturating_sub(1)..)
        && opening > 0
        && *at <= first.bar()
        && *at < second.bar()
    {
        *first = *second;
        draft.pickup = *at;
    }
}
