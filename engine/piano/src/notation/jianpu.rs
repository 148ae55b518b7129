//! Numbered notation: from what is written to what is played.

use super::error::{Cause, Fault};
use super::header::Header;
use super::items::{self, Item, Part, Tone};
use super::scan::lines;
use super::{Places, check_length};
use crate::pitch::Pitch;
use crate::score::{Hand, MAX_NOTES, MAX_TICKS, Note, Score};
use crate::time::{BEAT, Meter, Tempo, Tick, Timeline};

/// Indices of items in the order of playing. A repeat without a start goes back to the last repeat's end.
fn unfold(items: &[(usize, Item)]) -> Vec<usize> {
    let (mut order, mut start, mut ending) = (Vec::with_capacity(items.len()), 0, None);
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

/// A hand's meters or tempos so far, by the items that set them.
struct Changes<T>(Vec<(Option<usize>, T)>);

impl<T: Copy> Changes<T> {
    fn new(first: T) -> Self {
        Self(vec![(None, first)])
    }

    fn note(&mut self, index: usize, value: T) -> T {
        self.0.push((Some(index), value));
        value
    }

    /// What a repeat to an item puts back in force, if there has been a change since.
    fn go_back(&mut self, index: usize) -> Option<T> {
        let kept = self.0.partition_point(|change| change.0 < Some(index));
        let has_changed = self.0.drain(kept..).count() > 0;
        self.0.last().filter(|_| has_changed).map(|last| last.1)
    }
}

/// What both hands say about time, with ticks, and with offsets for what can be wrong.
#[derive(Default)]
struct Timing {
    meters: Vec<(Tick, usize, Meter)>,
    tempos: Vec<(Tick, Tempo)>,
    /// For each hand.
    bar_lines: [Vec<(Tick, usize)>; 2],
}

/// Plays through one hand.
struct Walk<'a> {
    score: &'a mut Score,
    hand: Hand,
    now: Tick,
    /// The notes of the last sound, and whether each is tied on. `None` before the first.
    last: Option<Vec<(usize, bool)>>,
    tie_offset: usize,
    boss: Option<Tick>,
}

impl Walk<'_> {
    fn tied(&self) -> impl Iterator<Item = usize> {
        self.last.iter().flatten().filter(|it| it.1).map(|it| it.0)
    }

    fn sound(&mut self, tones: &[Tone], offset: usize) -> Result<(), Fault> {
        let (key, mut sounding, mut is_continued) = (self.score.key, Vec::<(usize, bool)>::new(), false);
        for tone in tones {
            let (notes, stair) = (&self.score.notes, key.stair(tone.degree));
            let pitch = Pitch::new(key.number(tone.degree) + tone.alter).ok_or((offset, Cause::Range))?;
            // A lone tied note need not repeat its accidental.
            let is_implied = |index: &usize| tones.len() == 1 && tone.alter == 0 && notes[*index].stair == stair;
            let tied = self.tied().find(|&index| notes[index].pitch == pitch).or_else(|| self.tied().find(is_implied));
            if sounding.iter().any(|it| notes[it.0].pitch == pitch) {
                continue;
            }
            sounding.push((tied.unwrap_or(notes.len()), tone.is_tied));
            is_continued |= tied.is_some();
            self.score.notes.extend(tied.is_none().then_some(Note {
                start: self.now,
                hand: self.hand,
                pitch,
                stair,
                length: 0,
            }));
        }
        if !is_continued && self.tied().next().is_some() {
            return Err((self.tie_offset, Cause::Tie));
        }
        (self.last, self.tie_offset) = (Some(sounding), offset);
        Ok(())
    }

    fn lengthen(&mut self, length: Tick, offset: usize) -> Result<(), Fault> {
        let last = self.last.as_ref().ok_or((offset, Cause::NothingBefore('-')))?;
        last.iter().for_each(|it| self.score.notes[it.0].length += length);
        self.now += length;
        if self.now > MAX_TICKS || self.score.notes.len() + self.score.hazards.len() > MAX_NOTES {
            Err((offset, Cause::TooLong))
        } else {
            Ok(())
        }
    }

    /// Returns where the hand ends.
    fn play(
        mut self,
        items: &[(usize, Item)],
        header: &Header,
        timing: &mut Timing,
        places: &mut Places,
    ) -> Result<Tick, Fault> {
        let (mut bar_lines, mut before) = (Vec::new(), 0);
        let (mut meters, mut tempos) =
            (Changes::new(header.meter.unwrap_or(Meter::COMMON)), Changes::new(header.tempo.unwrap_or(Tempo::USUAL)));
        for index in unfold(items) {
            let (offset, now) = (items[index].0, self.now);
            if index < std::mem::replace(&mut before, index) {
                timing.meters.extend(meters.go_back(index).map(|meter| (now, offset, meter)));
                timing.tempos.extend(tempos.go_back(index).map(|tempo| (now, tempo)));
            }
            match &items[index].1 {
                Item::Sound(tones, length) => {
                    places.extend((!tones.is_empty() || places.len() < MAX_NOTES).then_some((offset, now)));
                    self.sound(tones, offset)?;
                    self.lengthen(*length, offset)?;
                }
                Item::Dash(length) => self.lengthen(*length, offset)?,
                Item::Tie => {
                    let last = self.last.as_mut().filter(|last| !last.is_empty());
                    last.ok_or((offset, Cause::NothingBefore('~')))?.iter_mut().for_each(|it| it.1 = true);
                    self.tie_offset = offset;
                }
                Item::BarLine if now > 0 => bar_lines.push((now, offset)),
                Item::RepeatStart if now > 0 && bar_lines.is_empty() => bar_lines.push((now, offset)),
                Item::BarLine | Item::RepeatStart | Item::RepeatEnd | Item::FirstEnding => {}
                Item::Boss(true) => self.boss = self.boss.or(Some(now)),
                Item::Boss(false) => self.score.bosses.extend(self.boss.take().map(|start| start..now)),
                Item::Hazard(hazard) => self.score.hazards.push((now, *hazard)),
                Item::Meter(meter) => timing.meters.push((now, offset, meters.note(index, *meter))),
                Item::Tempo(tempo) => timing.tempos.push((now, tempos.note(index, *tempo))),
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

/// A length in a meter's own beats, to two decimals.
fn beats(length: Tick, meter: Meter) -> String {
    let hundredths = u64::from(length) * u64::from(meter.unit) * 25 / u64::from(BEAT);
    format!("{}.{:02}", hundredths / 100, hundredths % 100).trim_end_matches('0').trim_end_matches('.').into()
}

impl Timing {
    /// Bar lines may be left out, but one that is written must fall where the meter puts it. A last bar may be short.
    fn check(&self, timeline: &Timeline, ends: [Tick; 2]) -> Result<(), Fault> {
        let first_slip = |(lines, end): (&Vec<(Tick, usize)>, Tick)| {
            let index = lines.iter().position(|line| timeline.within_bar(line.0) > 0)?;
            let ((at, offset), since) = (lines[index], index.checked_sub(1).map_or(0, |before| lines[before].0));
            let (meter, bar) = (timeline.meter_at(since), timeline.bar_at(since));
            let is_short_last = at == end && (index == 0 || timeline.bar_at(at) == bar);
            let cause = Cause::Bar { bar: bar + 1, found: beats(at - since, meter), wanted: meter.count };
            (!is_short_last).then_some((offset, cause))
        };
        self.bar_lines.iter().zip(ends).filter_map(first_slip).min_by_key(|fault| fault.0).map_or(Ok(()), Err)
    }

    fn timeline(&mut self, header: &Header) -> Result<Timeline, Fault> {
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
        self.tempos.iter().for_each(|&(at, tempo)| timeline.change_tempo(at, tempo));
        Ok(timeline)
    }
}

pub fn read(text: &str, places: &mut Places) -> Result<Score, Fault> {
    let (mut score, mut header, mut parts) = (Score::default(), Header::default(), <[Part; 2]>::default());
    let (mut lines, mut hand, mut is_music, mut written) = (lines(text).peekable(), Hand::Right, false, 0);
    while let Some(mut line) = lines.next() {
        // A row of dashes rules the page, and words to be sung are kept as a remark.
        if line.rest.chars().count() > 4 && line.letters().all(|it| matches!(it, '-' | '=')) {
            continue;
        } else if line.label(&["w", "words", "lyrics", "词", "歌词"]).is_some() {
            score.remarks.push(line.rest.trim().into());
            continue;
        }
        is_music = is_music || header.read(&mut line, lines.peek().copied(), &mut score)?;
        hand = items::hand(&mut line).unwrap_or(hand);
        parts[hand as usize].read(&mut line, &mut written)?;
        score.remarks.extend(line.comment().map(String::from));
    }
    let (mut timing, mut ends) = (Timing::default(), [0; 2]);
    for (part, hand) in parts.into_iter().zip(Hand::BOTH) {
        let walk = Walk { score: &mut score, hand, now: 0, last: None, tie_offset: 0, boss: None };
        ends[hand as usize] = walk.play(&part.finish()?, &header, &mut timing, places)?;
    }
    score.timeline = timing.timeline(&header)?;
    timing.check(&score.timeline, ends)?;
    score.tidy();
    check_length(score, text.trim_end().len())
}
