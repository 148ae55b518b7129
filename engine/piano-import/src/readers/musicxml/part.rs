//! This module reads one part, measure by measure. Places are in quarter notes from the bar line.

use tessera_piano::Hand;

use super::bars::{Bar, Extent, Signature};
use super::direction::Direction;
use super::dynamics::{Dynamic, Loudness, force};
use super::note;
use super::passes::Passes;
use super::signs;
use super::transposition::Transpositions;
use super::tree::{Element, non_negative};
use super::written::{MAX_EVENTS, STAVES, WrittenNote, ticks};
use crate::readers::draft::{Draft, meter_of};
use crate::readers::names::{clean_name, hand_named};
use crate::readers::{ImportError, Warning};
use crate::{Tone, Track};

const GRACE_LENGTH: f64 = 0.125;
/// A sign that repeats earlier bars reaches back this far at most.
const MAX_REPEATED_BARS: usize = 16;

/// This is what a part holds of the measure that it is reading.
#[derive(Default)]
struct Measure {
    now: f64,
    /// This is the start of the latest note, which the other notes of a chord share.
    onset: f64,
    extent: Extent,
    /// Each note comes with the force that it states for itself.
    notes: Vec<(WrittenNote, Option<u8>)>,
    dynamics: Vec<Dynamic>,
    has_rest: bool,
    has_beat_repeat: bool,
}

pub struct Part {
    name: String,
    program: Option<u8>,
    first_track: usize,
    is_drums: bool,
    has_staves: bool,
    has_tablature: bool,
    /// A quarter note has this many divisions.
    divisions: f64,
    transpositions: Transpositions,
    loudness: Loudness,
    /// While a staff has the sign that repeats earlier bars, this is how many it repeats.
    repeated_bars: [Option<usize>; STAVES],
    measure: Measure,
}

/// Reads a time signature, including a composite one such as 3+2/8 or 2/4 + 3/8.
fn signature(time: Element) -> Option<Signature> {
    let mut quarters = 0.0;
    let mut finest = 1;
    for (beats, unit) in time.children_named("beats").zip(time.children_named("beat-type")) {
        let unit: u32 = unit.text().parse().ok().filter(|&unit| unit > 0)?;
        let count: f64 = beats.text().split('+').map(|count| non_negative(count.trim())).sum::<Option<_>>()?;
        quarters += 4.0 * count / f64::from(unit);
        finest = finest.max(unit);
    }
    let length = ticks(quarters);
    (length > 0).then(|| Signature { meter: meter_of(length, finest.min(32)), length })
}

impl Part {
    /// `listed` is the part's entry in the list of parts.
    pub fn new(listed: Option<Element>, first_track: usize) -> Self {
        let midi = |what| listed?.child("midi-instrument")?.number::<u8>(what);
        Self {
            name: clean_name(listed.map_or("", |listed| listed.text_of("part-name"))),
            program: midi("midi-program").and_then(|number| number.checked_sub(1)).filter(|&number| number < 128),
            is_drums: midi("midi-unpitched").is_some() && midi("midi-channel") == Some(10),
            first_track,
            has_staves: false,
            has_tablature: false,
            divisions: 1.0,
            transpositions: Transpositions::default(),
            loudness: Loudness::USUAL,
            repeated_bars: [None; STAVES],
            measure: Measure::default(),
        }
    }

    /// Returns the part's tracks, which have no tones yet.
    pub fn tracks(&self) -> [Track; STAVES] {
        // Pianos, mallet instruments, organs and the harp have a staff for each hand. A choir on two staves, or a
        // guitar with its tablature, does not.
        let is_keyboard = self.has_staves && !self.has_tablature && matches!(self.program, None | Some(..24 | 46));
        Hand::BOTH.map(|hand| Track {
            name: self.name.clone(),
            program: self.program,
            hand: if is_keyboard { Some(hand) } else { hand_named(&self.name) },
            tones: Vec::new(),
        })
    }

    fn measure_style(&mut self, style: Element) {
        let starts = |sign: &Element| sign.attribute("type") == Some("start");
        self.measure.has_beat_repeat |= style.child("beat-repeat").is_some_and(|sign| starts(&sign));
        let Some(sign) = style.child("measure-repeat") else { return };
        let count = starts(&sign).then(|| sign.text().parse().unwrap_or(1).clamp(1, MAX_REPEATED_BARS));
        match note::staff_named(style) {
            Some(staff) => self.repeated_bars[usize::from(staff > 1)] = count,
            None => self.repeated_bars = [count; STAVES],
        }
    }

    fn attributes(&mut self, attributes: Element, bar: &mut Bar, draft: &mut Draft) {
        self.divisions = attributes.non_negative("divisions").filter(|&it| it > 0.0).unwrap_or(self.divisions);
        self.has_tablature |= attributes.children_named("clef").any(|clef| clef.text_of("sign") == "TAB");
        self.has_staves |= attributes.number::<u8>("staves") > Some(1);
        self.transpositions.read(attributes);
        if let Some(key) = attributes.child("key") {
            let transposition = self.transpositions.of_staff(note::staff_named(key).unwrap_or(1));
            draft.sharps = draft.sharps.or(key.number("fifths").map(|sharps| transposition.sharps(sharps)));
        }
        if let (None, Some(time)) = (bar.signature, attributes.child("time").filter(|time| time.has("beats"))) {
            bar.signature = signature(time);
            if bar.signature.is_none_or(|signature| signature.meter.is_none()) {
                draft.warn(Warning::OddTiming);
            }
        }
        for style in attributes.children_named("measure-style") {
            self.measure_style(style);
        }
    }

    fn direction(&mut self, element: Element, follows_last_note: bool, bar: &mut Bar, draft: &mut Draft) {
        let direction = Direction::new(element, self.measure.now, self.divisions);
        bar.tempo_marks.extend(direction.tempo(draft));
        bar.signs.extend(direction.signs(follows_last_note));
        direction.add_swing(self.first_track / STAVES, bar);
        self.measure.dynamics.extend(direction.dynamic());
    }

    fn note(&mut self, note: Element, bar: &mut Bar, draft: &mut Draft) {
        let measure = &mut self.measure;
        let is_grace = note.has("grace");
        let length = if is_grace { Some(GRACE_LENGTH) } else { note::length(note, self.divisions) };
        if !note.has("chord") {
            measure.onset = measure.now;
            measure.now += length.filter(|_| !is_grace).unwrap_or(0.0);
        }
        if note.has("rest") {
            measure.has_rest = true;
            return;
        }
        measure.extent.sounding = measure.extent.sounding.max(ticks(measure.now));
        if self.is_drums || note.has("unpitched") {
            draft.drums += 1;
            return;
        } else if note::is_silent(note) {
            bar.silent_notes += 1;
            return;
        }
        let staff = note.number("staff").unwrap_or(1);
        let Some((sound, length)) = self.transpositions.of_staff(staff).sound(note).zip(length) else {
            bar.bad_notes += 1;
            return;
        };
        if sound.is_detuned {
            draft.warn(Warning::Microtones);
        }
        bar.ornaments += u32::from(note::has_ornament(note));
        let start = ticks(measure.onset);
        let length = ticks(measure.onset + length).saturating_sub(start).max(1);
        for (pitch, staff_position) in sound.keys {
            let written = WrittenNote {
                tone: Tone { start, pitch, length, staff_position: Some(staff_position), force: 0 },
                track: self.first_track + usize::from(staff > 1),
                passes: Passes::of(note),
                starts_tie: note::tie(note, "start"),
                stops_tie: note::tie(note, "stop"),
                may_swing: note::has_nominal_length(note, self.divisions),
            };
            measure.notes.push((written, force(note)));
        }
    }

    /// Gives the measure's notes their forces, and puts those that sound into the bar.
    fn add_notes(&mut self, bar: &mut Bar) {
        let loudness_at = self.loudness.through(std::mem::take(&mut self.measure.dynamics));
        for &(mut note, own_force) in &self.measure.notes {
            let loudness = loudness_at(note.tone.start);
            note.tone.force = own_force.unwrap_or(loudness.force);
            if own_force.is_none() {
                note.passes = note.passes.without(loudness.silent_passes);
            }
            if note.tone.force == 0 || note.passes.is_empty() {
                bar.silent_notes += 1;
            } else {
                bar.notes.push(note);
            }
        }
    }

    /// A file should hold the notes of a bar that is printed as a repeat sign, but many have only a rest there. This
    /// copies them from the earlier bar.
    fn repeat_bars(&mut self, earlier: &[Bar], bar: &mut Bar, draft: &mut Draft) -> Result<(), ImportError> {
        for (track, count) in (self.first_track..).zip(&mut self.repeated_bars) {
            count.take_if(|_| self.measure.notes.iter().any(|(note, _)| note.track == track));
            let Some(source) = count.and_then(|count| earlier.get(earlier.len().checked_sub(count)?)) else { continue };
            // The part that is being read has the last notes of every bar.
            let own = source.notes.iter().rev().take_while(|note| note.track >= self.first_track).count();
            for note in source.notes[source.notes.len() - own..].iter().filter(|note| note.track == track) {
                bar.notes.push(*note);
                draft.copied_notes += 1;
                self.measure.extent.sounding = self.measure.extent.sounding.max(note.tone.end());
            }
        }
        if draft.copied_notes > MAX_EVENTS { Err(ImportError::TooLong) } else { Ok(()) }
    }

    /// Reads a measure into the last of the bars.
    pub fn read(&mut self, measure: Element, bars: &mut [Bar], draft: &mut Draft) -> Result<(), ImportError> {
        let Some((bar, earlier)) = bars.split_last_mut() else { return Ok(()) };
        self.measure = Measure::default();
        let moves = measure.children().enumerate().filter(|(_, it)| matches!(it.name(), "note" | "backup" | "forward"));
        let last_note = moves.last().filter(|(_, it)| it.name() == "note").map(|(index, _)| index);
        for (index, element) in measure.children().enumerate() {
            let duration = element.non_negative("duration").unwrap_or(0.0) / self.divisions;
            match element.name() {
                "attributes" => self.attributes(element, bar, draft),
                "note" => self.note(element, bar, draft),
                "backup" => self.measure.now = (self.measure.now - duration).max(0.0),
                "forward" => self.measure.now += duration,
                "direction" | "sound" => self.direction(element, last_note.is_some_and(|it| it < index), bar, draft),
                "barline" => bar.signs.extend(signs::of_barline(element, ticks(self.measure.now))),
                "harmony" | "figured-bass" => draft.warn(Warning::ChordSymbols),
                _ => {}
            }
            // A part that only rests is often padded to a full bar where the others have a short one.
            let extent = &mut self.measure.extent;
            if element.name() == "note" || extent.sounding > 0 {
                extent.written = extent.written.max(ticks(self.measure.now));
            }
        }
        bar.ornaments += u32::from(self.measure.has_beat_repeat && self.measure.has_rest);
        self.add_notes(bar);
        self.repeat_bars(earlier, bar, draft)?;
        bar.extents.push(self.measure.extent);
        Ok(())
    }
}
