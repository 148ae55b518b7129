//! This module lays sections end to end, and joins tied notes.

use std::collections::{BTreeMap, VecDeque};

use tessera_piano::{BEAT, Pitch, Tick};

use super::bars::Bar;
use super::order::Step;
use super::sections::Section;
use super::written::{MAX_EVENTS, STAVES, WrittenNote};
use crate::readers::ImportError;
use crate::readers::draft::Draft;
use crate::readers::limits::within_limit;
use crate::{Tone, Track};

/// This many voices of a part may hold the same pitch at once and still find their ties.
const MAX_UNISONS: usize = 4;
/// The notes of a spread chord are tied across those that follow them.
const MAX_TIE_GAP: Tick = 4 * BEAT;

#[derive(Clone, Copy)]
struct RecentTone {
    track: usize,
    index: usize,
    starts_tie: bool,
    /// The note is tied on other passes, but not on this one.
    refuses_tie: bool,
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
    fn add(&mut self, note: &WrittenNote, tone: Tone, pass: u32, tracks: &mut [Track]) {
        let starts_tie = note.starts_tie.contains(pass);
        let refuses_tie = !starts_tie && !note.starts_tie.is_empty();
        let latest = self.0.entry((note.track / STAVES, tone.pitch)).or_default();
        let gap = |earlier: &RecentTone| earlier.end(tracks).abs_diff(tone.start);
        let reaches = |earlier: &&mut RecentTone| !earlier.refuses_tie && gap(earlier) <= earlier.reach();
        let tied = latest.iter_mut().filter(|_| note.stops_tie.contains(pass)).filter(reaches);
        if let Some(earlier) = tied.min_by_key(|it| (!it.starts_tie, gap(it), it.track != note.track)) {
            let held = &mut tracks[earlier.track].tones[earlier.index];
            held.length = held.end().max(tone.end()) - held.start;
            *earlier = RecentTone { starts_tie, refuses_tie, ..*earlier };
        } else {
            // The tone that ends first is forgotten. A held note thus outlasts any number of short ones on its pitch,
            // as under a trill that is written out.
            let first_to_end = (0..latest.len()).rev().min_by_key(|&at| latest[at].end(tracks) + latest[at].reach());
            if let Some(first_to_end) = first_to_end.filter(|_| latest.len() >= MAX_UNISONS) {
                latest.remove(first_to_end);
            }
            let tones = &mut tracks[note.track].tones;
            latest.push_front(RecentTone { track: note.track, index: tones.len(), starts_tie, refuses_tie });
            tones.push(tone);
        }
    }
}

/// Returns the items that lie in a section. The last section of a bar also gets those that lie past the bar's end.
fn within<'a, T>(items: &'a [T], place: impl Fn(&T) -> Tick, section: &Section, bar: &Bar) -> &'a [T] {
    let first_from = |at| items.partition_point(|item| place(item) < at);
    let end = if section.span.end == bar.length { items.len() } else { first_from(section.span.end) };
    &items[first_from(section.span.start)..end]
}

fn add_meter(bar: &Bar, section: &Section, now: Tick, is_alone: bool, draft: &mut Draft) {
    let Some(meter) = bar.signature.and_then(|signature| signature.meter) else { return };
    // Short bars come in pairs around a repeat sign, and only the first of those starts a bar.
    let starts_full_bar = section.span.start == 0 && bar.length >= meter.bar();
    if starts_full_bar || draft.meters.last().is_none_or(|last| last.1 != meter) {
        draft.meters.push((now, meter));
    }
    if now == 0 && bar.length < meter.bar() && !is_alone {
        draft.pickup = bar.length;
    }
}

pub fn play(bars: &[Bar], sections: &[Section], steps: &[Step], draft: &mut Draft) -> Result<(), ImportError> {
    let mut now: Tick = 0;
    let mut events = 0;
    let mut ties = Ties::default();
    let mut written_next = None;
    for step in steps {
        let section = &sections[step.section];
        let bar = &bars[section.bar];
        let notes = within(&bar.notes, |note| note.tone.start, section, bar);
        events += 1 + notes.len() + bar.tempos.changes.len();
        if events > MAX_EVENTS {
            return Err(ImportError::TooLong);
        }
        let end = within_limit(u64::from(now) + u64::from(section.span.end - section.span.start))?;
        let place = |at: Tick| now + (at - section.span.start);
        add_meter(bar, section, now, steps.len() == 1, draft);
        if written_next.replace(step.section + 1) != Some(step.section) {
            draft.tempos.push((now, bar.tempos.written_before(section.span.start)));
        }
        for &(at, passes, tempo) in within(&bar.tempos.changes, |change| change.0, section, bar) {
            if passes.contains(step.pass) {
                draft.tempos.push((end.min(place(at)), tempo));
            }
        }
        for note in notes.iter().filter(|note| note.passes.contains(step.pass)) {
            let last_note = step.last_note.filter(|_| note.tone.end() >= section.span.end);
            let length = last_note.unwrap_or(note.tone.length);
            let tone = Tone { start: place(note.tone.start), length, ..note.tone };
            within_limit(u64::from(tone.start) + u64::from(tone.length))?;
            ties.add(note, tone, step.pass, &mut draft.tracks);
        }
        now = end;
    }
    Ok(())
}
