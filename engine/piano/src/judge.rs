//! The judge applies the rules to a performance. It needs keys in order of time, while `Run` takes them in any order.

use std::rc::Rc;

use super::chart::Chart;
use super::replay::Input;
use super::tally::{CUE_POINTS, EXTRA_POINTS, FULL_HEALTH, GOOD_MS, Grade, Summary, Tally};
use super::time::Ms;

/// A press of the right key within this time of a note is a near miss if it is too far off for a grade. The first such
/// press does not also count as a stray.
pub const NEAR_MS: Ms = 2 * GOOD_MS;
/// A Perfect, a Great and a Good hit restore this much health.
const HEALING: [i32; 3] = [25, 18, 8];
const MISS_DAMAGE: i32 = 70;
const STRAY_DAMAGE: i32 = 25;
const DROP_DAMAGE: i32 = 15;
const BOSS_DAMAGE: i32 = 60;
/// The hero needs this percentage of a fight's points to win it.
const WINNING_SHARE: u64 = 55;

/// A mark records how one cue was played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mark {
    pub grade: Option<Grade>,
    /// The error of the press is negative if it was early. A miss has an error only if a press came near.
    pub error: Option<Ms>,
    pub dropped_at: Option<Ms>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// This variant and the next two hold the index of a cue.
    Graded(usize),
    NearMiss(usize),
    Dropped(usize),
    Stray,
    /// This holds the index of a phrase, and whether the hero won it.
    Exchange(usize, bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Cleared,
    OutOfHealth,
    BossSurvived,
    /// The music was played to its end only because the player could not fail. This earns no star.
    Finished,
}

impl Ending {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::OutOfHealth | Self::BossSurvived)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Boss {
    pub health: i32,
    /// The points of the phrases that the hero won add up here, so a good start makes up for a bad phrase later.
    won_points: u64,
    exchanges: usize,
}

#[derive(Clone, Debug)]
pub struct Judge {
    pub chart: Rc<Chart>,
    pub marks: Vec<Mark>,
    pub tally: Tally,
    pub health: i32,
    /// There is one boss for each of the chart's fights.
    pub bosses: Vec<Boss>,
    /// The events are in order of time.
    pub events: Vec<(Ms, Event)>,
    /// This says when and how the performance ended. With no-fail it ends with the music, and never in a failure.
    pub ending: Option<(Ms, Ending)>,
    /// This is the time of the latest thing that was judged.
    pub(super) judged_until: Ms,
    /// This is `Cleared` until no-fail has spared the player a failure.
    ending_with_music: Ending,
    /// Every cue before this one has a grade.
    first_ungraded: usize,
    /// These are the long notes whose keys are down, each as the time at which it is complete and its cue.
    holds: Vec<(Ms, usize)>,
    /// This counts, for each phrase, the cues that have a grade.
    graded_in_phrase: Vec<usize>,
}

impl Judge {
    pub(super) fn new(chart: Rc<Chart>) -> Self {
        Self {
            marks: vec![Mark::default(); chart.cues.len()],
            tally: Tally::default(),
            health: FULL_HEALTH,
            bosses: vec![Boss { health: FULL_HEALTH, won_points: 0, exchanges: 0 }; chart.fights.len()],
            events: Vec::new(),
            ending: None,
            judged_until: Ms::MIN,
            ending_with_music: Ending::Cleared,
            first_ungraded: 0,
            holds: Vec::new(),
            graded_in_phrase: vec![0; chart.phrases.len()],
            chart,
        }
    }

    /// Returns the time of the first cue that has no grade.
    pub fn next_due(&self) -> Option<Ms> {
        self.chart.cues.get(self.first_ungraded).map(|cue| cue.at)
    }

    pub fn is_holding(&self, cue: usize) -> bool {
        self.holds.iter().any(|hold| hold.1 == cue)
    }

    /// Returns the accuracy to show, if anything has been judged. During a performance it covers the notes so far. From
    /// the ending on it is the summary's, in which the notes that were not reached count as lost.
    pub fn accuracy(&self) -> Option<u32> {
        let accuracy = || if self.ending.is_some() { self.summary().accuracy } else { self.tally.accuracy() };
        (self.tally.possible > 0 || self.tally.strays > 0).then(accuracy)
    }

    /// Counts the notes that have no grade. After a failure, these are the notes that the player did not reach.
    pub fn ungraded_count(&self) -> u32 {
        self.marks.len() as u32 - self.tally.grades.iter().sum::<u32>()
    }

    pub fn summary(&self) -> Summary {
        let holds = self.chart.cues.iter().filter(|cue| cue.held_until().is_some()).count() as u64;
        let most_stars = match self.ending {
            Some((_, Ending::Cleared)) if self.tally.hits() > 0 => 1 + 2 * u32::from(self.chart.setup.tempo == 100),
            _ => 0,
        };
        Summary::new(&self.tally, CUE_POINTS * self.marks.len() as u64 + EXTRA_POINTS * holds, most_stars)
    }

    /// Judges the misses, the completed holds and the ending that are due by a time.
    pub(super) fn advance(&mut self, to: Ms) {
        let last_miss_at = self.chart.cues.last().map_or(0, |last| last.at + GOOD_MS + 1);
        while self.ending.is_none() {
            let miss = self.next_due().map(|at| at + GOOD_MS + 1);
            let hold = self.holds.iter().min().copied();
            let due = miss.into_iter().chain(hold.map(|hold| hold.0)).min();
            let at = due.unwrap_or(self.chart.span.end.max(last_miss_at));
            if at > to {
                return;
            }
            self.judged_until = self.judged_until.max(at);
            if hold.is_some_and(|hold| hold.0 == at) {
                self.holds.retain(|&other| Some(other) != hold);
                self.tally.points += EXTRA_POINTS;
                self.tally.possible += EXTRA_POINTS;
            } else if miss.is_some() {
                self.grade(self.first_ungraded, Grade::Miss);
            } else {
                self.ending = Some((at, self.ending_with_music));
            }
        }
    }

    pub(super) fn apply(&mut self, Input { at, pitch, is_down }: Input) {
        self.advance(at);
        if self.ending.is_some() {
            return;
        }
        self.judged_until = at;
        let chart = self.chart.clone();
        if !is_down {
            if let Some(index) = self.holds.iter().position(|hold| chart.cues[hold.1].note.pitch == pitch) {
                self.drop_hold(index);
            }
            return;
        }
        let near = |reach| chart.cues_near(pitch, at, reach).map(|cue| (cue, at - chart.cues[cue].at));
        // When a note repeats quickly, a late press means the earliest open one. A Perfect press wins over that,
        // because a player who has left a note out is exact on the next.
        let ungraded = near(GOOD_MS).filter(|it| self.marks[it.0].grade.is_none());
        let hit = ungraded.min_by_key(|&(cue, error)| (Grade::of(error) != Grade::Perfect, cue));
        let miss = near(NEAR_MS).filter(|it| self.marks[it.0].error.is_none()).min_by_key(|it| it.1.abs());
        // Pressing a long note's key again after a pause is not a stray.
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
            self.break_combo(Event::Stray, STRAY_DAMAGE);
        }
    }

    fn drop_hold(&mut self, index: usize) {
        let (_, cue) = self.holds.swap_remove(index);
        self.marks[cue].dropped_at = Some(self.judged_until);
        self.tally.dropped_holds += 1;
        self.tally.possible += EXTRA_POINTS;
        self.break_combo(Event::Dropped(cue), DROP_DAMAGE);
    }

    fn break_combo(&mut self, event: Event, damage: i32) {
        self.events.push((self.judged_until, event));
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
        if self.chart.setup.no_fail {
            self.ending_with_music = Ending::Finished;
        } else {
            self.ending.get_or_insert((self.judged_until, ending));
        }
    }

    fn grade(&mut self, index: usize, grade: Grade) {
        let cue = self.chart.cues[index];
        self.marks[index].grade = Some(grade);
        self.first_ungraded += self.marks[self.first_ungraded..].iter().take_while(|mark| mark.grade.is_some()).count();
        self.tally.grades[grade as usize] += 1;
        self.tally.points += grade.points();
        self.tally.possible += CUE_POINTS;
        if grade == Grade::Miss {
            self.tally.possible += cue.held_until().map_or(0, |_| EXTRA_POINTS);
            // The damage grows for a short score, so that playing nothing fails it too.
            self.break_combo(Event::Graded(index), MISS_DAMAGE.max(FULL_HEALTH / self.marks.len() as i32 + 1));
        } else {
            self.events.push((self.judged_until, Event::Graded(index)));
            self.tally.combo += 1;
            self.tally.best_combo = self.tally.best_combo.max(self.tally.combo);
            self.health = FULL_HEALTH.min(self.health + HEALING[grade as usize]);
        }
        if let Some(phrase) = cue.phrase {
            self.graded_in_phrase[phrase] += 1;
            if self.graded_in_phrase[phrase] == self.chart.phrases[phrase].cues.len() {
                self.exchange_blows(phrase);
            }
        }
    }

    /// Settles a finished phrase. The hero strikes the boss if the phrase earned at least half of its points, and is
    /// struck otherwise. A boss can fall only at its last phrase.
    fn exchange_blows(&mut self, index: usize) {
        let chart = self.chart.clone();
        let phrase = &chart.phrases[index];
        let full = FULL_HEALTH as u64;
        let phrases = &chart.phrases[chart.fights[phrase.fight].phrases.clone()];
        let points: u64 = self.marks[phrase.cues.clone()].iter().filter_map(|mark| mark.grade).map(Grade::points).sum();
        let is_won = 2 * points >= CUE_POINTS * phrase.cues.len() as u64;
        let boss = &mut self.bosses[phrase.fight];
        boss.won_points += if is_won { points } else { 0 };
        boss.exchanges += 1;
        let is_last = boss.exchanges == phrases.len();
        if is_won || is_last {
            let cues = phrases[phrases.len() - 1].cues.end - phrases[0].cues.start;
            let earned = boss.won_points * full * 100 / (WINNING_SHARE * CUE_POINTS * cues as u64);
            boss.health = FULL_HEALTH - earned.min(full * boss.exchanges as u64 / phrases.len() as u64) as i32;
        }
        let has_survived = is_last && boss.health > 0;
        self.events.push((self.judged_until, Event::Exchange(index, is_won)));
        if !is_won {
            self.hurt(BOSS_DAMAGE);
        }
        if has_survived {
            self.fail(Ending::BossSurvived);
        }
    }
}
