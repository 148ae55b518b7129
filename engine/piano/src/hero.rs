//! This module works out what the hero is doing. That depends only on the judged keys and the time, so a replay looks
//! as the game did.

use super::judge::{Event, Judge};
use super::level::{Level, Placed};
use super::score::Hazard;
use super::tally::{GOOD_MS, Grade};
use super::time::Ms;

/// A jump lasts at least the first of these times and at most the second.
const JUMP_MS: [f64; 2] = [110.0, 260.0];
const LAND_MS: f64 = 100.0;
const STUMBLE_MS: f64 = 420.0;
const ATTACK_MS: f64 = 260.0;
const SLIDE_MS: f64 = 420.0;
const ENDING_MS: f64 = 700.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Stand,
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
        [Stand, Run, Jump, Land, Stumble, Attack, Slide, Shield, Fall, Cheer]
    };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stance {
    /// This is the height of the hero's feet, in the same units as the height of a block.
    pub height: f64,
    pub action: Action,
    /// The progress through the action runs from 0 to 1.
    pub progress: f64,
}

/// Returns when the hero met a block or an obstacle and whether its note was hit, or `None` until that is judged. A
/// note that is played automatically is always hit on time.
pub fn meeting<T>(placed: &Placed<T>, judge: &Judge) -> Option<(Ms, bool)> {
    let Some(mark) = placed.cue.map(|cue| judge.marks[cue]) else { return Some((placed.at, true)) };
    let is_hit = mark.grade? != Grade::Miss;
    Some((placed.at + mark.error.filter(|_| is_hit).unwrap_or(GOOD_MS + 1), is_hit))
}

/// Finds the last item of a row that the hero has met. Returns its index, how long ago that was, and whether it was
/// hit.
fn last_met<T>(row: &[Placed<T>], judge: &Judge, now: f64) -> Option<(usize, f64, bool)> {
    let reached = &row[..row.partition_point(|it| f64::from(it.at - GOOD_MS) <= now)];
    let met = |(index, placed)| meeting(placed, judge).map(|(at, is_hit)| (index, now - f64::from(at), is_hit));
    reached.iter().enumerate().rev().filter_map(met).find(|met| met.1 >= 0.0)
}

/// Returns the terrain's height at a time. A rest has the height of the note before it.
pub fn ground(level: &Level, at: Ms) -> f64 {
    let block = level.blocks.get(level.blocks.partition_point(|block| block.at <= at).saturating_sub(1));
    block.map_or(0.0, |block| block.what.height.into())
}

/// Returns the action with its progress if it is still going on `since` milliseconds after it began.
fn if_ongoing(action: Action, since: f64, length: f64) -> Option<(Action, f64)> {
    (0.0..length).contains(&since).then_some((action, since / length))
}

/// Returns the hero's height, and the jump, landing or stumble that the melody is causing.
fn movement_on_terrain(level: &Level, judge: &Judge, now: f64) -> (f64, Option<(Action, f64)>) {
    let Some((index, since, is_hit)) = last_met(&level.blocks, judge, now) else {
        return (ground(level, Ms::MIN), None);
    };
    let block = level.blocks[index];
    let [from, to] = [index.saturating_sub(1), index].map(|index| f64::from(level.blocks[index].what.height));
    let jump_ms =
        if is_hit { (0.7 * f64::from(block.end - block.at)).clamp(JUMP_MS[0], JUMP_MS[1]) } else { JUMP_MS[0] };
    let jump_progress = (since / jump_ms).min(1.0);
    let arc = if is_hit {
        4.0 * jump_progress * (1.0 - jump_progress) * (jump_ms / 450.0 + 0.25 * (to - from).abs())
    } else {
        0.0
    };
    let action = if is_hit {
        if_ongoing(Action::Jump, since, jump_ms).or(if_ongoing(Action::Land, since - jump_ms, LAND_MS))
    } else {
        if_ongoing(Action::Stumble, since, STUMBLE_MS)
    };
    (from + (to - from) * jump_progress + arc, action)
}

fn action_at_hazard(level: &Level, judge: &Judge, now: f64) -> Option<(Action, f64)> {
    let (index, since, is_hit) = last_met(&level.hazards, judge, now)?;
    let hazard = level.hazards[index];
    let dropped_at = hazard.cue.and_then(|cue| judge.marks[cue].dropped_at).filter(|_| hazard.what == Hazard::Volley);
    match (hazard.what, dropped_at) {
        _ if !is_hit => if_ongoing(Action::Stumble, since, STUMBLE_MS),
        (_, Some(at)) => if_ongoing(Action::Stumble, now - f64::from(at), STUMBLE_MS),
        (Hazard::Monster, _) => if_ongoing(Action::Attack, since, ATTACK_MS),
        (Hazard::Beam, _) => if_ongoing(Action::Slide, since, SLIDE_MS),
        (Hazard::Volley, _) => if_ongoing(Action::Shield, since, f64::from(hazard.end - hazard.at).max(ATTACK_MS)),
    }
}

/// Finds the latest exchange of blows with a boss in the last `within_ms`. Returns its phrase, how long ago it was, and
/// whether the hero won it.
pub fn exchange(judge: &Judge, now: f64, within_ms: f64) -> Option<(usize, f64, bool)> {
    let mut recent = judge.events.iter().rev().take_while(|event| now - f64::from(event.0) < within_ms);
    recent.find_map(|&(at, event)| match event {
        Event::Exchange(phrase, is_won) => Some((phrase, (now - f64::from(at)).max(0.0), is_won)),
        _ => None,
    })
}

pub fn stance(level: &Level, judge: &Judge, now: f64) -> Stance {
    let (height, terrain_action) = movement_on_terrain(level, judge, now);
    let ending_action = judge.ending.map(|(at, ending)| {
        let action = if ending.is_failure() { Action::Fall } else { Action::Cheer };
        (action, ((now - f64::from(at)) / ENDING_MS).clamp(0.0, 1.0))
    });
    let boss_action = exchange(judge, now, STUMBLE_MS).and_then(|(_, since, is_won)| {
        if is_won {
            if_ongoing(Action::Attack, since, ATTACK_MS)
        } else {
            if_ongoing(Action::Stumble, since, STUMBLE_MS)
        }
    });
    let (action, progress) = ending_action
        .or(boss_action)
        .or(action_at_hazard(level, judge, now))
        .or(terrain_action)
        .unwrap_or((Action::Run, 0.0));
    Stance { height, action, progress }
}
