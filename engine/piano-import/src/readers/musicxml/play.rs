//! This module lays bars end to end, and joins tied notes.

use std::collections::{BTreeMap, VecDeque};

use tessera_piano::{BEAT, MAX_NOTES, Pitch, Tick};

use super::bars::{Bar, STAVES, WrittenNote};
use crate::readers::ImportError;
use crate::readers::draft::Draft;
use crate::readers::limits::within_limit;
use crate::{Tone, Track};

/// This limits the tempos and notes after the repeats are written out. Each note of a tie counts.
const MAX_EVENTS: usize = 5 * MAX_NOTES;
/// This many voices of a part may hold the same pitch at once and still find their ties.
const MAX_UNISONS: usize = 4;
/// The notes of a spread chord are tied across those that follow them.
const MAX_TIE_GAP: Tick = 4 * BEAT;

#[derive(Clone, Copy)]
struct RecentTone {
    track: usize,
    index: usize,
    starts_tie: bool,
}

impl RecentTone {
    fn end(&self, tracks: &[Track]) -> Tick {
        tracks[self.track].tones[self.index].end()
    }

    /// Returns how far from this tone's end a note may start and still continue it.
    fn reach(&self) -> Tick {
        if self.starts_tie { MAX_TIE_GAP } else { 0 }
    }
}

/// This holds the latest tones by part and pitch, and not by track, because a tie may cross from one staff to the
/// other.
#[derive(Default)]
struct Ties(BTreeMap<(usize, Pitch), VecDeque<RecentTone>>);

impl Ties {
    fn add(&mut self, note: &WrittenNote, tone: Tone, tracks: &mut [Track]) {
        let latest = self.0.entry((note.track / STAVES, tone.pitch)).or_default();
        let gap = |earlier: &RecentTone| earlier.end(tracks).abs_diff(tone.start);
        let reaches = |earlier: &&mut RecentTone| gap(earlier) <= earlier.reach();
        let tied = latest.iter_mut().filter(|_| note.stops_tie).filter(reaches);
        if let Some(earlier) = tied.min_by_key(|it| (!it.starts_tie, gap(it), it.track != note.track)) {
            let held = &mut tracks[earlier.track].tones[earlier.index];
            held.length = held.end().max(tone.end()) - held.start;
            earlier.starts_tie = note.starts_tie;
        } else {
            // The tone that ends first is forgotten. A held note thus outlasts any number of short ones on its pitch,
            // as under a trill that is written out.
            let first_to_end = (0..latest.len()).rev().min_by_key(|&at| latest[at].end(tracks) + latest[at].reach());
            if let Some(first_to_end) = first_to_end.filter(|_| latest.len() >= MAX_UNISONS) {
                latest.remove(first_to_end);
            }
            let tones = &mut tracks[note.track].tones;
            latest.push_front(RecentTone { track: note.track, index: tones.len(), starts_tie: note.starts_tie });
            tones.push(tone);
        }
    }
}

pub fn play(bars: &[Bar], order: &[usize], draft: &mut Draft) -> Result<(), ImportError> {
    let mut now: Tick = 0;
    let mut events = 0;
    let mut ties = Ties::default();
    for bar in order.iter().filter_map(|&index| bars.get(index)) {
        events += bar.notes.len() + bar.tempos.len();
        if events > MAX_EVENTS {
            return Err(ImportError::TooLong);
        }
        let end = within_limit(u64::from(now) + u64::from(bar.length))?;
        if let Some(meter) = bar.signature.and_then(|signature| signature.meter) {
            // Short bars come in pairs around a repeat sign, and only the first of those starts a bar.
            if bar.length >= meter.bar() || draft.meters.last().is_none_or(|last| last.1 != meter) {
                draft.meters.push((now, meter));
            }
            if now == 0 && bar.length < meter.bar() && order.len() > 1 {
                draft.pickup = bar.length;
            }
        }
        draft.tempos.extend(bar.tempos.iter().map(|&(at, tempo)| (end.min(now + at), tempo)));
        for note in &bar.notes {
            let tone = Tone { start: now + note.tone.start, ..note.tone };
            within_limit(u64::from(tone.start) + u64::from(tone.length))?;
            ties.add(note, tone, &mut draft.tracks);
        }
        now = end;
    }
    Ok(())
}
