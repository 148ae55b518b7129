//! The marks of a section are what all parts' signs say about it, taken together.

use super::passes::Passes;
use super::signs::{BarLine, Departure, Fine, Goal, Jump, Label, RepeatEnd, Sign};

#[derive(Default)]
pub struct Marks {
    pub opens_repeat: bool,
    /// The section has a `|:` on its right bar line.
    pub opens_next: bool,
    pub repeat: Option<RepeatEnd>,
    pub printed_times: Option<u32>,
    /// An ending starts here. Its passes are empty if it has no number.
    pub opens_ending: Option<Passes>,
    pub closes_ending: bool,
    /// A section under an ending's bracket is played on these passes. They are empty for any other section.
    pub passes: Passes,
    pub bar_line: BarLine,
    pub segnos: Vec<Label>,
    pub codas: Vec<Label>,
    /// The section starts with the coda sign, and not just with the word.
    pub has_coda_sign: bool,
    pub departures: Vec<Departure>,
    pub fine: Option<Fine>,
    pub jumps: Vec<Jump>,
    goal: Option<Goal>,
    pub has_unclear_words: bool,
    pub opens_trio: bool,
    pub changes_meter: bool,
    /// The bar numbers start again here.
    pub restarts_count: bool,
}

impl Marks {
    pub fn ends_passage(&self) -> bool {
        self.bar_line != BarLine::Single || self.repeat.is_some() || self.closes_ending
    }

    pub fn is_in_ending(&self) -> bool {
        !self.passes.is_empty()
    }

    pub fn add(&mut self, sign: Sign) {
        match sign {
            Sign::BarLine(line) => self.bar_line = self.bar_line.max(line),
            Sign::RepeatStart => self.opens_repeat = true,
            Sign::RepeatAfter => self.opens_next = true,
            Sign::RepeatEnd(end) => {
                let known = self.repeat.get_or_insert_default();
                known.times = known.times.max(end.times);
                known.after_jump = known.after_jump.max(end.after_jump);
            }
            Sign::RepeatCount(times) => self.printed_times = Some(times),
            Sign::EndingStart(passes) => self.opens_ending = Some(passes.with(self.opens_ending.unwrap_or_default())),
            Sign::EndingStop => self.closes_ending = true,
            Sign::Segno(label) => self.segnos.push(label),
            Sign::Coda(label) => {
                self.has_coda_sign = true;
                self.codas.push(label);
            }
            Sign::CodaHeading(label) => self.codas.push(label),
            Sign::ToCoda(departure) => self.departures.push(departure),
            Sign::Fine(fine) => self.fine = self.fine.filter(|known| known.is_stated).or(Some(fine)),
            Sign::Jump(jump) => self.jumps.push(jump),
            Sign::Goal(goal) => self.goal = Some(goal),
            Sign::Trio => self.opens_trio = true,
            Sign::Unclear => self.has_unclear_words = true,
        }
    }

    /// Lets what a `<sound>` states overrule what is only printed, and keeps one copy of each jump.
    pub fn settle(&mut self) {
        if self.goal == Some(Goal::Coda) && self.jumps.is_empty() {
            self.departures.push(Departure { label: Label::printed(1), passes: Passes::ALL });
        }
        if self.departures.iter().any(|departure| departure.label.is_stated) {
            self.departures.retain(|departure| departure.label.is_stated);
        }
        let goal = self.jumps.iter().find_map(|jump| jump.goal).or(self.goal);
        let takes_repeats = self.jumps.iter().any(|jump| jump.takes_repeats);
        for jump in &mut self.jumps {
            jump.goal = jump.goal.or(goal);
            jump.takes_repeats = takes_repeats;
        }
        if self.jumps.iter().any(|jump| jump.is_stated) {
            self.jumps.retain(|jump| jump.is_stated);
        }
        // Only jumps on different passes can both be meant.
        self.jumps.sort_by(|a, b| (a.passes, &a.target).cmp(&(b.passes, &b.target)));
        self.jumps.dedup_by_key(|jump| jump.passes);
        self.has_unclear_words &= self.jumps.is_empty() && self.departures.is_empty();
    }
}

/// Tells whether a dance ends with this section, because its trio starts with the next.
pub fn is_before_trio(marks: &[Marks], index: usize) -> bool {
    marks[index].ends_passage() && marks.get(index + 1).is_some_and(|next| next.opens_trio)
}

/// Tells whether a later movement starts with this section. A trio belongs to the movement before it.
pub fn opens_movement(marks: &[Marks], index: usize) -> bool {
    let follows_final_line = index.checked_sub(1).is_some_and(|before| marks[before].bar_line == BarLine::Final);
    follows_final_line && marks[index].restarts_count && !marks[index].opens_trio
}
