//! This module reads the length, the ties and the other signs of a `<note>`. Lengths are in quarter notes.

use super::passes::Passes;
use super::tree::Element;

const VALUES: [&str; 14] = [
    "maxima", "long", "breve", "whole", "half", "quarter", "eighth", "16th", "32nd", "64th", "128th", "256th", "512th",
    "1024th",
];

/// Returns the length of a note value such as "eighth".
pub fn value(name: &str, dots: usize) -> Option<f64> {
    let halvings = VALUES.iter().position(|&known| known == name)?;
    Some(32.0 / f64::from(1 << halvings) * (2.0 - 1.0 / f64::from(1 << dots.min(8))))
}

pub fn tuplet_ratio(tuplet: Element) -> Option<f64> {
    Some(tuplet.non_negative("normal-notes")? / tuplet.non_negative("actual-notes")?).filter(|ratio| ratio.is_finite())
}

fn nominal_length(note: Element) -> Option<f64> {
    value(note.text_of("type"), note.children_named("dot").count())
}

fn engraved_length(note: Element) -> Option<f64> {
    Some(nominal_length(note)? * note.child("time-modification").and_then(tuplet_ratio).unwrap_or(1.0))
}

/// Returns a note's length. If the divisions cannot express a tuplet, its duration is rounded, so its engraved value is
/// used instead.
pub fn length(note: Element, divisions: f64) -> Option<f64> {
    let stated = note.non_negative("duration");
    let engraved = engraved_length(note);
    let is_rounded = |exact: &f64| stated.is_none_or(|stated| (exact * divisions - stated).abs() < 1.0);
    let exact = engraved.filter(|exact| is_rounded(exact) && (stated.is_none() || note.has("time-modification")));
    exact.or(stated.map(|stated| stated / divisions))
}

/// Tells whether a note lasts just as long as its `<type>` says. A tuplet or a grace note does not.
pub fn has_nominal_length(note: Element, divisions: f64) -> bool {
    let lengths = nominal_length(note).zip(length(note, divisions));
    !note.has("grace") && lengths.is_some_and(|(nominal, length)| (nominal - length).abs() < 1e-6)
}

fn notations(note: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    note.children_named("notations").flat_map(Element::children)
}

/// Returns the passes on which a note starts or stops a tie. Some programs only draw the tie, so `<tied>` counts too.
pub fn tie(note: Element, kind: &str) -> Passes {
    let mut ties = note.children_named("tie").chain(notations(note).filter(|it| it.name() == "tied"));
    let is_of_kind = |tie: &Element| tie.attribute("type").is_some_and(|it| it == kind || it == "continue");
    ties.find(is_of_kind).map_or(Passes::NONE, Passes::of)
}

/// A cue note shows what another player has. A slash with no stem only marks a beat, whatever pitch it is given.
pub fn is_silent(note: Element) -> bool {
    note.has("cue") || note.text_of("notehead") == "slash" && note.text_of("stem") == "none"
}

/// Tells whether a note has a sign that stands for more notes, such as a trill, a tremolo or a glissando.
pub fn has_ornament(note: Element) -> bool {
    notations(note).any(|it| match it.name() {
        "ornaments" => it.children().any(|sign| !matches!(sign.name(), "wavy-line" | "accidental-mark")),
        "glissando" | "slide" => it.attribute("type") == Some("start"),
        _ => false,
    })
}

/// Returns the one staff that a key, a transposition or a style is for, if it is not for the whole part.
pub fn staff_named(element: Element) -> Option<u8> {
    element.attribute("number")?.parse().ok()
}
