//! This module writes a score as a MIDI file.

use tessera_piano::{BEAT, Hand, Meter, Note, Score, Tick};

use crate::readers::draft::meter_of;

/// The longest time between two events must fit in four bytes of seven bits.
const MAX_DELTA: Tick = (1 << 28) - 1;

type Event = (Tick, Vec<u8>);

fn push_number(bytes: &mut Vec<u8>, number: u32) {
    let leading = [21, 14, 7].into_iter().map(|shift| number >> shift).filter(|&rest| rest > 0);
    bytes.extend(leading.map(|rest| rest as u8 | 0x80).chain([number as u8 & 0x7f]));
}

fn meta(at: Tick, kind: u8, payload: &[u8]) -> Event {
    let mut bytes = vec![0xff, kind];
    push_number(&mut bytes, payload.len() as u32);
    bytes.extend(payload);
    (at, bytes)
}

fn signature((at, meter): (Tick, Meter)) -> Event {
    meta(at, 0x58, &[meter.count as u8, meter.unit.ilog2() as u8, (24 * meter.pulse() / BEAT) as u8, 8])
}

fn conductor(score: &Score) -> Vec<Event> {
    let timeline = &score.timeline;
    let texts = [(0x03, &score.title), (0x02, &score.credit)].into_iter().filter(|text| !text.1.is_empty());
    let mut events: Vec<Event> = texts.map(|(kind, text)| meta(0, kind, text.as_bytes())).collect();
    events.push(meta(0, 0x59, &[score.key.sharps() as u8, 0]));
    let mut meters: Vec<(Tick, Meter)> = timeline.meters().collect();
    if timeline.within_bar(0) > 0 {
        let first = timeline.meter_at(0);
        let pickup = timeline.bar_start(1);
        meters.retain(|change| change.0 > pickup);
        meters.extend([(0, meter_of(pickup, first.unit).unwrap_or(first)), (pickup, timeline.meter_at(pickup))]);
    }
    events.extend(meters.into_iter().map(signature));
    events.extend(timeline.tempos().map(|(at, tempo)| meta(at, 0x51, &tempo.micros().to_be_bytes()[1..])));
    events
}

fn part(score: &Score, hand: Hand) -> Option<Vec<Event>> {
    let (name, channel, force) = if hand == Hand::Right { ("Right hand", 0, 96) } else { ("Left hand", 1, 80) };
    let notes = || score.notes.iter().filter(|note| note.hand == hand);
    let key = |note: &Note| note.pitch.number() as u8;
    let mut events = vec![meta(0, 0x03, name.as_bytes()), (0, vec![0xc0 | channel, 0])];
    // Releases come first, so that a key that is struck again at once is already free.
    events.extend(notes().map(|note| (note.end(), vec![0x80 | channel, key(note), 0x40])));
    events.extend(notes().map(|note| (note.start, vec![0x90 | channel, key(note), force])));
    notes().next().map(|_| events)
}

fn chunk(mut events: Vec<Event>, end: Tick) -> Vec<u8> {
    events.sort_by_key(|event| event.0);
    events.push(meta(events.last().map_or(end, |last| last.0.max(end)), 0x2f, &[]));
    let mut bytes = Vec::new();
    let mut now = 0;
    for (at, message) in events {
        while at - now > MAX_DELTA {
            push_number(&mut bytes, MAX_DELTA);
            bytes.extend(meta(0, 0x01, &[]).1);
            now += MAX_DELTA;
        }
        push_number(&mut bytes, at - now);
        bytes.extend(message);
        now = at;
    }
    [b"MTrk", &(bytes.len() as u32).to_be_bytes()[..], &bytes].concat()
}

/// Writes a MIDI file of format 1. It has one track for the title, key, meters and tempos, and one for each hand that
/// has notes.
pub fn write(score: &Score) -> Vec<u8> {
    let parts = Hand::BOTH.into_iter().filter_map(|hand| part(score, hand));
    let tracks: Vec<_> = [conductor(score)].into_iter().chain(parts).map(|it| chunk(it, score.length)).collect();
    [b"MThd\0\0\0\x06\0\x01\0", &[tracks.len() as u8][..], &(BEAT as u16).to_be_bytes(), &tracks.concat()].concat()
}
