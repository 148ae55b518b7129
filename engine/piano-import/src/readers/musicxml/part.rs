//! This module reads one part, measure by measure. Places are in quarter notes from the bar line.

use tessera_piano::Hand;

use super::bars::{Bar, Extent, STAVES, Signature, WrittenNote, ticks};
use super::note::{self, Transposition};
use super::tree::{Element, non_negative};
use crate::readers::Warning;
use crate::readers::draft::{Draft, meter_of};
use crate::readers::names::{clean_name, hand_named};
use crate::{Tone, Track};

const GRACE_LENGTH: f64 = 0.125;
/// MusicXML's dynamics are percentages of this force.
const FORTE: f64 = 90.0;

#[derive(Default)]
pub struct Part {
    name: String,
    program: Option<u8>,
    first_track: usize,
    is_drums: bool,
    has_staves: bool,
    has_tablature: bool,
    /// A quarter note has this many divisions.
    divisions: f64,
    transposition: Transposition,
    force: u8,
    now: f64,
    /// This is the start of the latest note, which the other notes of a chord share.
    onset: f64,
    extent: Extent,
}

fn force(element: Element) -> Option<u8> {
    element.attribute("dynamics").and_then(non_negative).map(|percent| ((percent * FORTE / 100.0) as u8).clamp(1, 127))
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
            divisions: 1.0,
            force: 80,
            ..Self::default()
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

    fn attributes(&mut self, attributes: Element, bar: &mut Bar, draft: &mut Draft) {
        self.divisions = attributes.non_negative("divisions").filter(|&it| it > 0.0).unwrap_or(self.divisions);
        self.has_tablature |= attributes.children_named("clef").any(|clef| clef.text_of("sign") == "TAB");
        self.has_staves |= attributes.number::<u8>("staves") > Some(1);
        self.transposition = attributes.child("transpose").map_or(self.transposition, Transposition::read);
        let written = attributes.child("key").and_then(|key| key.number("fifths"));
        draft.sharps = draft.sharps.or(written.map(|sharps| self.transposition.sharps(sharps)));
        bar.signature = bar.signature.or(attributes.child("time").and_then(signature));
        if bar.signature.is_some_and(|signature| signature.meter.is_none()) {
            draft.warn(Warning::OddTiming);
        }
    }

    /// Reads a tempo, a dynamic and any jump. A metronome mark that is a plain number wins over `<sound tempo>`, which
    /// wins over a mark such as "60-72".
    fn direction(&mut self, direction: Element, bar: &mut Bar, draft: &mut Draft) {
        let sound = if direction.name() == "sound" { Some(direction) } else { direction.child("sound") };
        let printed = || direction.children_named("direction-type").flat_map(Element::children);
        let marks = || printed().filter(|it| it.name() == "metronome");
        let exact = marks().filter(|mark| mark.non_negative("per-minute") > Some(0.0)).find_map(note::metronome);
        let played = sound.and_then(|sound| non_negative(sound.attribute("tempo")?));
        let tempo = exact.or(played).or_else(|| marks().find_map(note::metronome));
        if let Some(per_minute) = tempo.filter(|&per_minute| per_minute > 0.0) {
            // A direction's offset moves only the print and not its `<sound>`, unless it says otherwise.
            let moves = |offset: &Element| played.is_none() || offset.attribute("sound") == Some("yes");
            let offset = sound.and_then(|sound| sound.child("offset")).or(direction.child("offset").filter(moves));
            let offset = offset.and_then(|offset| offset.text().parse::<f64>().ok()).filter(|it| it.is_finite());
            let at = self.now + offset.unwrap_or(0.0) / self.divisions;
            bar.tempos.push((ticks(at), draft.tempo((60e6 / per_minute).round() as u64)));
        }
        self.force = sound.and_then(force).unwrap_or(self.force);
        bar.marks.read_direction(sound, printed());
    }

    fn note(&mut self, note: Element, bar: &mut Bar, draft: &mut Draft) {
        let is_grace = note.has("grace");
        let length = if is_grace { Some(GRACE_LENGTH) } else { note::length(note, self.divisions) };
        if !note.has("chord") {
            self.onset = self.now;
            self.now += length.filter(|_| !is_grace).unwrap_or(0.0);
        }
        if note.has("rest") {
            return;
        }
        self.extent.sounding = self.extent.sounding.max(ticks(self.now));
        if self.is_drums || note.has("unpitched") {
            draft.drums += 1;
            return;
        }
        let Some(((pitch, staff_position, is_detuned), length)) = self.transposition.sound(note).zip(length) else {
            bar.bad_notes += 1;
            return;
        };
        if is_detuned {
            draft.warn(Warning::Microtones);
        }
        let start = ticks(self.onset);
        let length = ticks(self.onset + length).saturating_sub(start).max(1);
        bar.notes.push(WrittenNote {
            tone: Tone {
                start,
                pitch,
                length,
                staff_position: Some(staff_position),
                force: force(note).unwrap_or(self.force),
            },
            track: self.first_track + usize::from(note.number::<u8>("staff") > Some(1)),
            starts_tie: note::has_tie(note, "start"),
            stops_tie: note::has_tie(note, "stop"),
        });
    }

    pub fn read(&mut self, measure: Element, bar: &mut Bar, draft: &mut Draft) {
        self.now = 0.0;
        self.onset = 0.0;
        self.extent = Extent::default();
        for element in measure.children() {
            let duration = element.non_negative("duration").unwrap_or(0.0) / self.divisions;
            match element.name() {
                "attributes" => self.attributes(element, bar, draft),
                "note" => self.note(element, bar, draft),
                "backup" => self.now = (self.now - duration).max(0.0),
                "forward" => self.now += duration,
                "direction" | "sound" => self.direction(element, bar, draft),
                "barline" => bar.marks.barline(element),
                _ => {}
            }
            // A part that only rests is often padded to a full bar where the others have a short one.
            if element.name() == "note" || self.extent.sounding > 0 {
                self.extent.written = self.extent.written.max(ticks(self.now));
            }
        }
        bar.extents.push(self.extent);
    }
}
