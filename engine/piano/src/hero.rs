//! What the hero is doing. It follows from the judged keys and the time alone, so a replay looks as the game did.

use super::judge::{Ending, Event, Judge};
use super::level::{Level, Placed};
use super::score::Hazard;
use super::tally::{GOOD_MS, Grade};
use super::time::Ms;

const AIR_MS: [f64; 2] = [110.0, 260.0];
const LAND_MS: f64 = 100.0;
const STUMBLE_MS: f64 = 420.0;
const ATTACK_MS: f64 = 260.0;
const SLIDE_MS: f64 = 420.0;
const FINALE_MS: f64 = 700.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    ImportSession,
    Run,
    Jump,
    Land,
    Stumble,
    Attack,
    Slide,
    Shield,
    Fall,
    Cheer,
}

impl Action {
    pub const ALL: [Self; 10] = {
        use Action::*;
        [ImportSession, Run, Jump, Land, Stumble, Attack, Slide, Shield, Fall, Cheer]
    };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stance {
    /// Of the feet, in the terrain's heights.
    pub height: f64,
    pub action: Action,
    /// Through the action, from 0 to 1.
    pub progress: f64,
}

/// When something was met, and whether well. What plays itself is met on time.
pub fn meeting<T>(placed: &Placed<T>, judge: &Judge) -> Option<(Ms, bool)> {
    let Some(mark) = placed.cue.map(|cue| judge.marks[cue]) else { return Some((placed.at, true)) };
    let is_hit = mark.grade? != Grade::Miss;
    Some((placed.at + mark.error.filter(|_| is_hit).unwrap_or(GOOD_MS + 1), is_hit))
}

/// The last of a row that has been met: its index, how long ago, and whether well.
fn last_met<T>(row: &[Placed<T>], judge: &Judge, now: f64) -> Option<(usize, f64, bool)> {
    let reached = &row[..row.partition_point(|it| f64::from(it.at - GOOD_MS) <= now)];
    let met = |(index, placed)| meeting(placed, judge).map(|(at, is_hit)| (index, now - f64::from(at), is_hit));
    reached.iter().enumerate().rev().filter_map(met).find(|met| met.1 >= 0.0)
}

/// The terrain's height at a time. Over a rest it is that of the note before.
pub fn ground(level: &Level, at: Ms) -> f64 {
    let block = level.blocks.get(level.blocks.partition_point(|block| block.at <= at).saturating_sub(1));
    block.map_or(0.0, |block| block.what.height.into())
}

fn during(action: Action, since: f64, length: f64) -> Option<(Action, f64)> {
    (0.0..length).contains(&since).then_some((action, since / length))
}

/// The hero's height, and what the melody makes the legs do.
fn footing(level: &Level, judge: &Judge, now: f64) -> (f64, Option<(Action, f64)>) {
    let Some((index, since, is_hit)) = last_met(&level.blocks, judge, now) else {
        return (ground(level, Ms::MIN), None);
    };
    let block = level.blocks[index];
    let [from, to] = [index.saturating_sub(1), index].map(|index| f64::from(level.blocks[index].what.height));
    let air = if is_hit { (0.7 * f64::from(block.end - block.at)).clamp(AIR_MS[0], AIR_MS[1]) } else { AIR_MS[0] };
    let flown = (since / air).min(1.0);
    let arc = if is_hit { 4.0 * flown * (1.0 - flown) * (air / 450.0 + 0.25 * (to - from).abs()) } else { 0.0 };
    let action = match is_hit {
        true => during(Action::Jump, since, air).or(during(Action::Land, since - air, LAND_MS)),
        false => during(Action::Stumble, since, STUMBLE_MS),
    };
    (from + (to - from) * flown + arc, action)
}

fn against_hazard(level: &Level, judge: &Judge, now: f64) -> Option<(Action, f64)> {
    let (index, since, is_hit) = last_met(&level.hazards, judge, now)?;
    let hazard = level.hazards[index];
    let dropped_at = hazard.cue.and_then(|cue| judge.marks[cue].dropped_at).filter(|_| hazard.what == Hazard::Volley);
    match (hazard.what, dropped_at) {
        _ if !is_hit => during(Action::Stumble, since, STUMBLE_MS),
        (_, Some(at)) => during(Action::Stumble, now - f64::from(at), STUMBLE_MS),
        (Hazard::Monster, _) => during(Action::Attack, since, ATTACK_MS),
        (Hazard::Beam, _) => during(Action::Slide, since, SLIDE_MS),
        (Hazard::Volley, _) => during(Action::Shield, since, f64::from(hazard.end - hazard.at).max(ATTACK_MS)),
    }
}

/// The latest exchange with a boss, if it was within some time: its phrase, how long ago, and whether the hero won it.
pub fn exchange(judge: &Judge, now: f64, within_ms: f64) -> Option<(usize, f64, bool)> {
    let mut recent = judge.events.iter().rev().take_while(|event| now - f64::from(event.0) < within_ms);
    recent.find_map(|&(at, event)| match event {
        Event::Exchange(phrase, is_won) => Some((phrase, (now - f64::from(at)).max(0.0), is_won)),
        _ => None,
    })
}

pub fn stance(level: &Level, judge: &Judge, now: f64) -> Stance {
    let (height, legs) = footing(level, judge, now);
    let finale = judge.ending.map(|(at, ending)| {
        let action = if ending == Ending::Cleared { Action::Cheer } else { Action::Fall };
        (action, ((now - f64::from(at)) / FINALE_MS).clamp(0.0, 1.0))
    });
    let blow = exchange(judge, now, STUMBLE_MS).and_then(|(_, since, is_won)| match is_won {
        true => during(Action::Attack, since, ATTACK_MS),
        false => during(Action::Stumble, since, STUMBLE_MS),
    });
    let (action, progress) =
        finale.or(blow).or(against_hazard(level, judge, now)).or(legs).unwrap_or((Action::Run, 0.0));
    Stance { height, action, progress }
}
