//! Standard MIDI files: `chunks` finds the tracks, `events` decodes them, and `notes` plays them on `channels`.

mod channels;
mod chunks;
mod events;
mod notes;
mod write;

pub use write::write;

use tessera_piano::{BEAT, MAX_TICKS, Meter, Tempo, Tick};

use tessera_core::text::{Encoding, decode};

use super::draft::{Draft, name, within_limit};
use super::{ImportError, Warning};
use chunks::{Division, File};
use events::Message;

/// Turns the file's pulses into ticks.
#[derive(Clone, Copy)]
struct Scale {
    ticks: u64,
    pulses: u64,
}

impl Scale {
    /// SMPTE time is absolute, so its tempo only says where the beats fall.
    fn new(division: Division, tempo: Tempo) -> Self {
        match division {
            Division::PerBeat(pulses) => Self { ticks: BEAT.into(), pulses },
            Division::PerSecond { pulses, seconds } => {
                Self { ticks: u64::from(BEAT) * 1_000_000 * seconds, pulses: pulses * u64::from(tempo.micros()) }
            }
        }
    }

    fn tick(self, at: u64) -> Result<Tick, ImportError> {
        let ticks = (u128::from(at) * u128::from(self.ticks) + u128::from(self.pulses / 2)) / u128::from(self.pulses);
        within_limit(ticks.try_into().unwrap_or(u64::MAX))
    }
}

/// MIDI does not say how its text is encoded.
fn text(bytes: &[u8]) -> String {
    let text = decode(bytes.get(..1024).unwrap_or(bytes), Encoding::Undeclared).text;
    name(text.split('\0').next().unwrap_or_default())
}

/// Reads the tempos, meters and key, and gives the scale of time.
fn conduct(file: &File, draft: &mut Draft) -> Scale {
    let stated = |event: &events::Event| if let Message::Tempo(micros) = event.message { Some(micros) } else { None };
    let first = file.events.iter().find_map(stated).and_then(|micros| Tempo::new(micros.into()));
    let (first, is_absolute) = (first.unwrap_or(Tempo::USUAL), matches!(file.division, Division::PerSecond { .. }));
    let scale = Scale::new(file.division, first);
    draft.tempos.extend(is_absolute.then_some((0, first)));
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
        (*first, draft.pickup) = (*second, *at);
    }
}

/// `start` is the place of the header.
pub fn read(bytes: &[u8], start: usize) -> Result<Draft, ImportError> {
    let mut draft = Draft::default();
    let file = chunks::read(bytes, start, &mut draft)?;
    let scale = conduct(&file, &mut draft);
    let lanes = notes::play(&file, scale, &mut draft)?;

    // Where the first track is one instrument among others, its name is seldom the song's.
    let is_instrument = file.format == 1 && file.tracks.len() > 1 && lanes.keys().any(|lane| lane.0 == 0);
    let sequence = file.tracks.first().map(|track| track.name).filter(|_| !is_instrument);
    let mut karaoke = file.tracks.iter().flat_map(|track| &track.karaoke).copied();
    let copyright = file.tracks.iter().map(|track| track.copyright).find(|text| !text.is_empty());
    draft.title = text(karaoke.next().or(sequence).unwrap_or_default());
    draft.credit = text(karaoke.next().or(copyright).unwrap_or_default());

    for ((index, _), mut track) in lanes {
        let Some(source) = file.tracks.get(usize::from(index)) else { continue };
        let is_title = index == 0 && !is_instrument;
        track.name = text(if is_title || source.name.is_empty() { source.instrument } else { source.name });
        track.hand = super::draft::hand_named(&track.name);
        draft.tracks.push(track);
    }
    Ok(draft)
}
