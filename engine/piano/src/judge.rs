//! The rules of a performance. Time only goes forward here; `Run` takes keys in any order.

use std::rc::Rc;

use super::chart::Chart;
use super::replay::Input;
use super::tally::{CUE_POINTS, EXTRA_POINTS, FULL_HEALTH, GOOD_MS, Grade, Summary, Tally};
use super::time::Ms;

/// The first press of the right key this near a note, but too far for a grade, is not also a stray.
pub const NEAR_MS: Ms = 2 * GOOD_MS;
const HEALING: [i32; 3] = [25, 18, 8];
const MISS_DAMAGE: i32 = 70;
const STRAY_DAMAGE: i32 = 25;
const DROP_DAMAGE: i32 = 15;
const BOSS_DAMAGE: i32 = 60;
/// The share of a fight's points, in percent, that wins it.
const WINNING_SHARE: u64 = 55;

/// What became of a cue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mark {
    pub grade: Option<Grade>,
    /// Of a press, early if negative. A miss has one if a press came near.
    pub error: Option<Ms>,
    pub dropped_at: Option<Ms>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// Each of these three has a cue.
    Graded(usize),
    NearMiss(usize),
    Dropped(usize),
    Stray,
    /// A phrase, and whether the hero won it.
    Exchange(usize, bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Cleared,
    OutOfHealth,
    BossSurvived,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Boss {
    pub health: i32,
    /// Points of phrases won. A good start makes up for a bad phrase later.
    banked: u64,
    exchanges: usize,
}

#[derive(Clone, Debug)]
pub struct Judge {
    pub chart: Rc<Chart>,
    pub marks: Vec<Mark>,
    pub tally: Tally,
    pub health: i32,
    /// For each fight.
    pub bosses: Vec<Boss>,
    /// In order.
    pub events: Vec<(Ms, Event)>,
    /// When it ended. With no-fail that is the end of the music, whatever the verdict.
    pub ending: Option<(Ms, Ending)>,
    /// The time of the last thing that happened.
    pub(super) settled: Ms,
    failure: Option<Ending>,
    /// Every cue before this one has a grade.
    open: usize,
    /// Long notes whose keys are down, each with the time at which it is complete.
    holds: Vec<(Ms, usize)>,
    /// For each phrase, how many of its cues have a grade.
    graded: Vec<usize>,
}

impl Judge {
    pub(super) fn new(chart: Rc<Chart>) -> Self {
        Self {
            marks: vec![Mark::default(); chart.cues.len()],
            tally: Tally::default(),
            health: FULL_HEALTH,
            bosses: vec![Boss { health: FULL_HEALTH, banked: 0, exchanges: 0 }; chart.fights.len()],
            events: Vec::new(),
            ending: None,
            settled: Ms::MIN,
            failure: None,
            open: 0,
            holds: Vec::new(),
            graded: vec![0; chart.phrases.len()],
            chart,
        }
    }

    /// The time of the first cue that has no grade.
    pub fn next_due(&self) -> Option<Ms> {
        self.chart.cues.get(self.open).map(|cue| cue.at)
    }

    pub fn is_holding(&self, cue: usize) -> bool {
        self.holds.iter().any(|hold| hold.1 == cue)
    }

    pub fn summary(&self) -> Summary {
        let holds = self.chart.cues.iter().filter(|cue| cue.held_until().is_some()).count() as u64;
        let most_stars = match self.ending {
            Some((_, Ending::Cleared)) if self.tally.hits() > 0 => 1 + 2 * u32::from(self.chart.setup.tempo == 100),
            _ => 0,
        };
        Summary::new(&self.tally, CUE_POINTS * self.marks.len() as u64 + EXTRA_POINTS * holds, most_stars)
    }

    /// Lets everything happen that is due by a time.
    pub(super) fn advance(&mut self, to: Ms) {
        let last_chance = self.chart.cues.last().map_or(0, |last| last.at + GOOD_MS + 1);
        while self.ending.is_none() {
            let (miss, hold) = (self.next_due().map(|at| at + GOOD_MS + 1), self.holds.iter().min().copied());
            let due = miss.into_iter().chain(hold.map(|hold| hold.0)).min();
            let at = due.unwrap_or(self.chart.span.end.max(last_chance));
            if at > to {
                return;
            }
            self.settled = self.settled.max(at);
            if hold.is_some_and(|hold| hold.0 == at) {
                self.holds.retain(|&other| Some(other) != hold);
                self.tally.points += EXTRA_POINTS;
                self.tally.possible += EXTRA_POINTS;
            } else if miss.is_some() {
                self.grade(self.open, Grade::Miss);
            } else {
                self.ending = Some((at, self.failure.unwrap_or(Ending::Cleared)));
            }
        }
    }

    pub(super) fn apply(&mut self, Input { at, pitch, is_down }: Input) {
        self.advance(at);
        if self.ending.is_some() {
            return;
        }
        self.settled = at;
        let chart = self.chart.clone();
        if !is_down {
            let held = self.holds.iter().position(|hold| chart.cues[hold.1].note.pitch == pitch);
            return held.into_iter().for_each(|index| self.drop_hold(index));
        }
        let near = |reach| chart.cues_near(pitch, at, reach).map(|cue| (cue, at - chart.cues[cue].at));
        // Of repeated notes, a late player means the earliest, and one who has left a note out is exact on the next.
        let open = near(GOOD_MS).filter(|it| self.marks[it.0].grade.is_none());
        let hit = open.min_by_key(|&(cue, error)| (Grade::of(error) != Grade::Perfect, cue));
        let miss = near(NEAR_MS).filter(|it| self.marks[it.0].error.is_none()).min_by_key(|it| it.1.abs());
        // After a pause, a long note is taken up again.
        let is_held = self.holds.iter().any(|hold| chart.cues[hold.1].note.pitch == pitch);
        if let Some((cue, error)) = hit {
            self.marks[cue].error = Some(error);
            self.tally.total_error_ms += u64::from(error.unsigned_abs());
            self.holds.extend(chart.cues[cue].held_until().map(|until| (until, cue)));
            self.grade(cue, Grade::of(error));
        } else if let Some((cue, error)) = miss {
            self.marks[cue].error = Some(error);
            self.events.push((at, Event::NearMiss(cue)));
        } else if chart.cues.first().is_some_and(|first| at >= first.at) && self.next_due().is_some() && !is_held {
            self.tally.strays += 1;
            self.slip(Event::Stray, STRAY_DAMAGE);
        }
    }

    fn drop_hold(&mut self, index: usize) {
        let (_, cue) = self.holds.swap_remove(index);
        self.marks[cue].dropped_at = Some(self.settled);
        self.tally.possible += EXTRA_POINTS;
        self.slip(Event::Dropped(cue), DROP_DAMAGE);
    }

    fn slip(&mut self, event: Event, damage: i32) {
        self.events.push((self.settled, event));
        self.tally.combo = 0;
        self.hurt(damage);
    }

    fn hurt(&mut self, damage: i32) {
        self.health = (self.health - damage).max(0);
        if self.health == 0 {
            self.fail(Ending::OutOfHealth);
        }
    }

    fn fail(&mut self, ending: Ending) {
        let first = *self.failure.get_or_insert(ending);
        self.ending = (!self.chart.setup.no_fail).then_some((self.settled, first));
    }

    fn grade(&mut self, index: usize, grade: Grade) {
        let cue = self.chart.cues[index];
        self.marks[index].grade = Some(grade);
        self.open += self.marks[self.open..].iter().take_while(|mark| mark.grade.is_some()).count();
        self.tally.grades[grade as usize] += 1;
        self.tally.points += grade.points();
        self.tally.possible += CUE_POINTS;
        if grade == Grade::Miss {
            self.tally.possible += cue.held_until().map_or(0, |_| EXTRA_POINTS);
            // Silence fails a short score too.
            self.slip(Event::Graded(index), MISS_DAMAGE.max(FULL_HEALTH / self.marks.len() as i32 + 1));
        } else {
            self.events.push((self.settled, Event::Graded(index)));
            self.tally.combo += 1;
            self.tally.best_combo = self.tally.best_combo.max(self.tally.combo);
            self.health = FULL_HEALTH.min(self.health + HEALING[grade as usize]);
        }
        if let Some(phrase) = cue.phrase {
            self.graded[phrase] += 1;
            if self.graded[phrase] == self.chart.phrases[phrase].cues.len() {
                self.exchange(phrase);
            }
        }
    }

    /// The hero strikes with half of a phrase's points, and is struck with less. A boss falls at its last phrase.
    fn exchange(&mut self, index: usize) {
        let chart = self.chart.clone();
        let (phrase, full) = (&chart.phrases[index], FULL_HEALTH as u64);
        let phrases = &chart.phrases[chart.fights[phrase.fight].phrases.clone()];
        let points: u64 = self.marks[phrase.cues.clone()].iter().filter_map(|mark| mark.grade).map(Grade::points).sum();
        let is_won = 2 * points >= CUE_POINTS * phrase.cues.len() as u64;
        let boss = &mut self.bosses[phrase.fight];
        boss.banked += if is_won { points } else { 0 };
        boss.exchanges += 1;
        let is_last = boss.exchanges == phrases.len();
        if is_won || is_last {
            let cues = phrases[phrases.len() - 1].cues.end - phrases[0].cues.start;
            let earned = boss.banked * full * 100 / (WINNING_SHARE * CUE_POINTS * cues as u64);
            boss.health = FULL_HEALTH - earned.min(full * boss.exchanges as u64 / phrases.len() as u64) as i32;
        }
        let has_survived = is_last && boss.health > 0;
        self.events.push((self.settled, Event::Exchange(index, is_won)));
        if !is_won {
            self.hurt(BOSS_DAMAGE);
        }
        if has_survived {
            self.fail(Ending::BossSurvived);
        }
    }
}
