//! This module writes a score in numbered notation. Reading the text gives the same score again.

use std::fmt::Write;

use tessera_core::text::safe_line;

use crate::pitch::Key;
use crate::rhythm::{Segment, segments};
use crate::score::{Hand, Note, Score};
use crate::time::{BEAT, Tempo, Tick};

const BARS_PER_LINE: usize = 4;

/// Writes a tempo with the fewest decimals that still read back as the same tempo.
fn per_minute(tempo: Tempo) -> String {
    let exact = 60_000_000_000_000 / u64::from(tempo.micros());
    let mut rounded = (0..=6).rev().map(|zeros| 10u64.pow(zeros)).map(|unit| (exact + unit / 2) / unit * unit);
    let number = rounded.find(|&number| Tempo::per_minute(number) == Some(tempo)).unwrap_or(exact);
    format!("{}.{:06}", number / 1_000_000, number % 1_000_000).trim_end_matches('0').trim_end_matches('.').into()
}

/// Writes a length that has no sign of its own as a fraction of a beat in lowest terms, such as `*2/5`.
fn fraction(length: Tick) -> String {
    let mut common = length;
    let mut other = BEAT;
    while other > 0 {
        (common, other) = (other, common % other);
    }
    format!("*{}/{}", length / common, BEAT / common)
}

/// Writes a note, a chord or a rest. Also returns the tie, which goes after the signs for its length.
fn pitches_and_tie(key: Key, segment: &Segment) -> (String, &'static str) {
    let is_tied_on = |note: &Note| note.end() > segment.end();
    let is_all_tied = !segment.notes.is_empty() && segment.notes.iter().all(is_tied_on);
    let head = |note: &Note| {
        key.numeral(note.staff_position, note.pitch) + if is_tied_on(note) && !is_all_tied { "~" } else { "" }
    };
    let text = match &segment.notes[..] {
        [] => "0".into(),
        [note] => head(note),
        notes => format!("[{}]", notes.iter().map(head).collect::<Vec<_>>().join(" ")),
    };
    (text, if is_all_tied { "~" } else { "" })
}

/// Writes the signs for a note value, ignoring whether it is a triplet.
fn length_signs(segment: &Segment) -> String {
    let halvings = segment.value.halvings as usize;
    let is_dotted = segment.value.is_dotted;
    match halvings.checked_sub(2) {
        Some(lines) => "_".repeat(lines) + if is_dotted { "." } else { "" },
        None => if segment.notes.is_empty() { " 0" } else { " -" }
            .repeat(((4 + 2 * usize::from(is_dotted)) >> halvings) - 1),
    }
}

/// Writes three equal triplets, or the long and the short note of swing, as one group. Also returns how many segments
/// the group takes.
fn triplet(key: Key, segments: &[Segment]) -> Option<(String, usize)> {
    let item = |segment: &Segment, length: &str| {
        let (head, tie) = pitches_and_tie(key, segment);
        format!("{head}{length}{tie}")
    };
    match segments {
        [a, b, c] if a.length == b.length && b.length == c.length => {
            Some((format!("(3: {} {} {}){} ", item(a, ""), item(b, ""), item(c, ""), length_signs(a)), 3))
        }
        [a, b, ..] if a.length.max(b.length) == 2 * a.length.min(b.length) => {
            Some((format!("(3: {} {}) ", item(a, &length_signs(a)), item(b, &length_signs(b))), 2))
        }
        _ => None,
    }
}

/// Returns the marks that go in a hand's lines, in order of time.
fn marks(score: &Score, hand: Hand, has_left: bool) -> Vec<(Tick, String)> {
    let mut marks = Vec::new();
    if hand == Hand::Right {
        marks.extend(score.bosses.iter().flat_map(|boss| [(boss.start, "boss".into()), (boss.end, "end".into())]));
        marks.extend(score.timeline.meters().skip(1).map(|(at, it)| (at, format!("{}/{}", it.count, it.unit))));
        marks.extend(score.timeline.tempos().skip(1).map(|(at, it)| (at, format!("tempo {}", per_minute(it)))));
    }
    if (hand == Hand::Left) == has_left {
        marks.extend(score.hazards.iter().map(|&(at, hazard)| (at, hazard.id().into())));
    }
    marks.sort_by_key(|mark| mark.0);
    marks
}

fn bars(score: &Score, hand: Hand, has_left: bool) -> Vec<String> {
    let marks = marks(score, hand, has_left);
    let cuts: Vec<Tick> = marks.iter().map(|mark| mark.0).collect();
    let segments = segments(score, hand, &cuts);
    let mut marks = marks.iter().peekable();
    let mut bars = vec![String::new(); score.bars() as usize];
    let mut rest = &segments[..];
    while let Some(first) = rest.first() {
        let bar = score.timeline.bar_at(first.start);
        let text = &mut bars[bar as usize];
        while let Some((_, mark)) = marks.next_if(|mark| mark.0 <= first.start) {
            let _ = write!(text, "{{{mark}}} ");
        }
        let is_groupable = |it: &&Segment| {
            let is_unmarked = marks.clone().next().is_none_or(|mark| mark.0 > it.start);
            it.value.is_triplet && it.value.halvings >= 2 && score.timeline.bar_at(it.start) == bar && is_unmarked
        };
        let group = triplet(score.key, &rest[..rest.iter().take(3).take_while(is_groupable).count()]);
        if let Some((written, _)) = &group {
            text.push_str(written);
        } else {
            let is_plain = !first.value.is_triplet && first.value.length() == first.length;
            let (head, tie) = pitches_and_tie(score.key, first);
            let _ = write!(text, "{head}{}{tie} ", if is_plain { length_signs(first) } else { fraction(first.length) });
        }
        rest = &rest[group.map_or(1, |group| group.1)..];
    }
    if let Some(last) = bars.last_mut() {
        last.extend(marks.map(|mark| format!("{{{}}} ", mark.1)));
    }
    bars
}

pub fn write(score: &Score) -> String {
    let mut text = String::new();
    for (label, words) in [("title", &score.title), ("by", &score.credit)].into_iter().filter(|it| !it.1.is_empty()) {
        let _ = writeln!(text, "{label}: {}", safe_line(words));
    }
    let meter = score.timeline.meter_at(0);
    let tempo = per_minute(score.timeline.tempo_at(0));
    let _ = writeln!(text, "{} {}/{} tempo={tempo}", score.key, meter.count, meter.unit);
    text.extend(score.hands.map(|hands| format!("hands: {}\n", hands.id())));
    text.extend(score.remarks.iter().map(|remark| format!("% {}\n", remark.replace(['\n', '\r'], " "))));
    if score.length == 0 {
        return text;
    }
    let has_left = score.notes.iter().any(|note| note.hand == Hand::Left);
    let right = bars(score, Hand::Right, has_left);
    let left = has_left.then(|| bars(score, Hand::Left, true));
    for first in (0..right.len()).step_by(BARS_PER_LINE) {
        let line = |bars: &[String]| bars[first..].iter().take(BARS_PER_LINE).map(|bar| format!(" {bar}|")).collect();
        let (right, left): (String, Option<String>) = (line(&right), left.as_deref().map(line));
        let _ = match left {
            Some(left) => write!(text, "\nR:{right}\nL:{left}\n"),
            None => writeln!(text, "{}{}", if first == 0 { "\n" } else { "" }, right.trim_start()),
        };
    }
    // A lone short bar loses its bar line, because it would otherwise be read as a pickup.
    if right.len() == 1 && score.timeline.within_bar(score.length) > 0 {
        return text.replace(" |\n", "\n");
    }
    text
}
