//! This module reads numbered notation. It turns the written items into notes by applying repeats and ties.

use super::captions::is_chord_line;
use super::error::{Cause, CauseAt};
use super::header::Header;
use super::items::{self, HandItems, Item};
use super::names::WrittenPitch;
use super::scanner::lines;
use super::{Edition, Places, check_length};
use crate::pitch::{Key, Pitch, StaffPosition};
use crate::score::{Hand, MAX_NOTES, MAX_TICKS, Note, Score};
use crate::time::{BEAT, Meter, Tempo, Tick, Timeline};

/// Returns the indices of the items in the order of playing. A repeat without a start goes back to the previous
/// repeat's end.
fn playing_order(items: &[(usize, Item)]) -> Vec<usize> {
    let mut order = Vec::with_capacity(items.len());
    let mut start = 0;
    let mut ending = None;
    for (index, (_, item)) in items.iter().enumerate() {
        order.push(index);
        match item {
            Item::RepeatStart => (start, ending) = (index, None),
            Item::FirstEnding => ending = ending.or(Some(index)),
            Item::RepeatEnd => {
                order.extend(start..ending.take().unwrap_or(index));
                start = index + 1;
            }
            _ => {}
        }
    }
    order
}

/// Refuses a repeat inside another, since the outer one would not go back to its start.
fn check_repeats(items: &[(usize, Item)]) -> Result<(), CauseAt> {
    let mut open = 0;
    let mut inner = None;
    let mut is_inner_closed = false;
    for (offset, item) in items {
        match (item, inner) {
            (Item::RepeatStart, _) => {
                inner = (open > 0).then_some(*offset);
                is_inner_closed = false;
                open += 1;
            }
            (Item::RepeatEnd, Some(inner)) if is_inner_closed => return Err((inner, Cause::NestedRepeat)),
            (Item::RepeatEnd, _) => {
                is_inner_closed = true;
                open = 0.max(open - 1);
            }
            _ => {}
        }
    }
    Ok(())
}

/// This lists a hand's meters or tempos so far, each with the index of the item that set it.
struct Changes<T>(Vec<(Option<usize>, T)>);

impl<T: Copy> Changes<T> {
    fn new(first: T) -> Self {
        Self(vec![(None, first)])
    }

    fn record(&mut self, index: usize, value: T) -> T {
        self.0.push((Some(index), value));
        value
    }

    /// Returns the value that a repeat back to an item restores, or `None` if the value has not changed since that
    /// item.
    fn go_back(&mut self, index: usize) -> Option<T> {
        let kept = self.0.partition_point(|change| change.0 < Some(index));
        let has_changed = self.0.drain(kept..).count() > 0;
        self.0.last().filter(|_| has_changed).map(|last| last.1)
    }
}

/// This collects the meters, tempos and bar lines of both hands by tick. Those that can be wrong also have their byte
/// offsets.
#[derive(Default)]
struct Timing {
    meters: Vec<(Tick, usize, Meter)>,
    tempos: Vec<(Tick, Tempo)>,
    /// Each hand has its own bar lines.
    bar_lines: [Vec<(Tick, usize)>; 2],
}

/// Moves a letter that would need more than two sharps or flats as a number of the key to its usual position.
fn spelled(key: Key, pitch: Pitch, written: StaffPosition) -> StaffPosition {
    if (pitch.number() - key.number(key.degree(written))).abs() <= 2 { written } else { key.spell(pitch) }
}

/// This plays through one hand's items and adds its notes to the score.
struct HandPlayer<'a> {
    score: &'a mut Score,
    hand: Hand,
    now: Tick,
    /// These are the indices of the latest chord's notes, each with whether it is tied to the next chord. The field is
    /// `None` before the first chord or rest.
    last: Option<Vec<(usize, bool)>>,
    tie_offset: usize,
    boss: Option<Tick>,
}

impl HandPlayer<'_> {
    fn tied(&self) -> impl Iterator<Item = usize> {
        self.last.iter().flatten().filter(|it| it.1).map(|it| it.0)
    }

    fn sound(&mut self, tones: &[WrittenPitch], offset: usize) -> Result<(), CauseAt> {
        let mut sounding = Vec::<(usize, bool)>::new();
        let mut is_continued = false;
        for tone in tones {
            let notes = &self.score.notes;
            let key = if tone.is_letter { Key::C } else { self.score.key };
            let pitch = Pitch::new(key.number(tone.degree) + tone.alter).ok_or((offset, Cause::Range))?;
            let staff_position = spelled(self.score.key, pitch, key.staff_position(tone.degree));
            // A lone tied note need not repeat its accidental.
            let is_implied =
                |index: &usize| tones.len() == 1 && tone.alter == 0 && notes[*index].staff_position == staff_position;
            let tied = self.tied().find(|&index| notes[index].pitch == pitch).or_else(|| self.tied().find(is_implied));
            if sounding.iter().any(|it| notes[it.0].pitch == pitch) {
                continue;
            }
            sounding.push((tied.unwrap_or(notes.len()), tone.is_tied));
            is_continued |= tied.is_some();
            if tied.is_none() {
                self.score.notes.push(Note { start: self.now, hand: self.hand, pitch, staff_position, length: 0 });
            }
        }
        if !is_continued && self.tied().next().is_some() {
            return Err((self.tie_offset, Cause::Tie));
        }
        self.last = Some(sounding);
        self.tie_offset = offset;
        Ok(())
    }

    fn lengthen(&mut self, length: Tick, offset: usize) -> Result<(), CauseAt> {
        let last = self.last.as_ref().ok_or((offset, Cause::NothingBefore('-')))?;
        for &(index, _) in last {
            self.score.notes[index].length += length;
        }
        self.now += length;
        if self.now > MAX_TICKS || self.score.notes.len() + self.score.hazards.len() > MAX_NOTES {
            Err((offset, Cause::TooLong))
        } else {
            Ok(())
        }
    }

    /// Returns the tick at which the hand's music ends.
    fn play(
        mut self,
        items: &[(usize, Item)],
        header: &Header,
        timing: &mut Timing,
        places: &mut Places,
    ) -> Result<Tick, CauseAt> {
        let mut bar_lines = Vec::new();
        let mut before = 0;
        let mut meters = Changes::new(header.meter.unwrap_or(Meter::COMMON));
        let mut tempos = Changes::new(header.tempo.unwrap_or(Tempo::USUAL));
        for index in playing_order(items) {
            let offset = items[index].0;
            let now = self.now;
            if index < std::mem::replace(&mut before, index) {
                timing.meters.extend(meters.go_back(index).map(|meter| (now, offset, meter)));
                timing.tempos.extend(tempos.go_back(index).map(|tempo| (now, tempo)));
            }
            match &items[index].1 {
                Item::Sound(tones, length) => {
                    if !tones.is_empty() || places.len() < MAX_NOTES {
                        places.push((offset, now));
                    }
                    self.sound(tones, offset)?;
                    self.lengthen(*length, offset)?;
                }
                Item::Dash(length) => self.lengthen(*length, offset)?,
                Item::Tie => {
                    let last = self.last.as_mut().filter(|last| !last.is_empty());
                    for (_, is_tied) in last.ok_or((offset, Cause::NothingBefore('~')))? {
                        *is_tied = true;
                    }
                    self.tie_offset = offset;
                }
                Item::BarLine if now > 0 => bar_lines.push((now, offset)),
                Item::RepeatStart if now > 0 && bar_lines.is_empty() => bar_lines.push((now, offset)),
                Item::BarLine | Item::RepeatStart | Item::RepeatEnd | Item::FirstEnding => {}
                Item::Boss(true) => self.boss = self.boss.or(Some(now)),
                Item::Boss(false) => self.score.bosses.extend(self.boss.take().map(|start| start..now)),
                Item::Hazard(hazard) => self.score.hazards.push((now, *hazard)),
                Item::Meter(meter) => timing.meters.push((now, offset, meters.record(index, *meter))),
                Item::Tempo(tempo) => timing.tempos.push((now, tempos.record(index, *tempo))),
            }
        }
        if self.tied().next().is_some() {
            return Err((self.tie_offset, Cause::Tie));
        }
        self.score.bosses.extend(self.boss.map(|start| start..self.now));
        self.score.length = self.score.length.max(self.now);
        timing.bar_lines[self.hand as usize] = bar_lines;
        Ok(self.now)
    }
}

/// Writes a length in the meter's own beats, to two decimals.
fn beats(length: Tick, meter: Meter) -> String {
    let hundredths = u64::from(length) * u64::from(meter.unit) * 25 / u64::from(BEAT);
    format!("{}.{:02}", hundredths / 100, hundredths % 100).trim_end_matches('0').trim_end_matches('.').into()
}

impl Timing {
    /// Bar lines may be left out, but one that is written must fall where the meter puts it. A last bar may be short.
    fn check(&self, timeline: &Timeline, ends: [Tick; 2]) -> Result<(), CauseAt> {
        let first_wrong_bar = |(lines, end): (&Vec<(Tick, usize)>, Tick)| {
            let index = lines.iter().position(|line| timeline.within_bar(line.0) > 0)?;
            let (at, offset) = lines[index];
            let since = index.checked_sub(1).map_or(0, |before| lines[before].0);
            let meter = timeline.meter_at(since);
            let bar = timeline.bar_at(since);
            let is_short_last = at == end && (index == 0 || timeline.bar_at(at) == bar);
            let cause = Cause::Bar { bar: bar + 1, found: beats(at - since, meter), wanted: meter.count };
            (!is_short_last).then_some((offset, cause))
        };
        self.bar_lines.iter().zip(ends).filter_map(first_wrong_bar).min_by_key(|error| error.0).map_or(Ok(()), Err)
    }

    fn timeline(&mut self, header: &Header) -> Result<Timeline, CauseAt> {
        self.meters.sort_by_key(|change| change.0);
        self.tempos.sort_by_key(|change| change.0);
        let at_start = self.meters.iter().rfind(|change| change.0 == 0).map(|change| change.2);
        let meter = at_start.or(header.meter).unwrap_or(Meter::COMMON);
        let first_line = self.bar_lines.iter().find_map(|lines| lines.first()).map(|line| line.0);
        let pickup = first_line.filter(|&at| at < meter.bar()).unwrap_or(0);
        let mut timeline = Timeline::new(meter, pickup, header.tempo.unwrap_or(Tempo::USUAL));
        for &(at, offset, meter) in self.meters.iter().filter(|change| change.0 > 0) {
            if timeline.within_bar(at) > 0 {
                return Err((offset, Cause::MeterInBar));
            }
            timeline.change_meter(at, meter);
        }
        for &(at, tempo) in &self.tempos {
            timeline.change_tempo(at, tempo);
        }
        Ok(timeline)
    }
}

pub fn read(text: &str, edition: Edition, states_key: bool, places: &mut Places) -> Result<Score, CauseAt> {
    let mut score = Score::default();
    let mut header = Header::new(edition, states_key);
    let mut hands = <[HandItems; 2]>::default();
    let mut lines = lines(text).peekable();
    let mut hand = Hand::Right;
    let mut is_music = false;
    let mut written = 0;
    while let Some(mut line) = lines.next() {
        // A row of dashes only divides the page and is skipped. Lyrics are kept as a remark.
        if line.rest.chars().count() > 4 && line.letters().all(|it| matches!(it, '-' | '=')) {
            continue;
        } else if line.label(&["w", "words", "lyrics", "词", "歌词"]).is_some() {
            score.remarks.push(line.rest.trim().into());
            continue;
        }
        is_music = is_music || header.read(&mut line, lines.peek().copied(), &mut score)?;
        if items::hand(&mut { line }).is_none() && is_chord_line(line, lines.peek().copied()) {
            return Err((line.offset, Cause::ChordNames));
        }
        hand = items::hand(&mut line).unwrap_or(hand);
        hands[hand as usize].read(&mut line, &mut written)?;
        score.remarks.extend(line.comment().map(String::from));
    }
    let mut timing = Timing::default();
    let mut ends = [0; 2];
    for (items, hand) in hands.into_iter().zip(Hand::BOTH) {
        let player = HandPlayer { score: &mut score, hand, now: 0, last: None, tie_offset: 0, boss: None };
        let items = items.finish()?;
        if edition == Edition::Current {
            check_repeats(&items)?;
        }
        ends[hand as usize] = player.play(&items, &header, &mut timing, places)?;
    }
    score.timeline = timing.timeline(&header)?;
    timing.check(&score.timeline, ends)?;
    score.normalise();
    check_length(score, text.trim_end().len())
}
