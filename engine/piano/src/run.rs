//! A run is a performance that is being judged. The verdict depends on when keys were struck, and never on when their
//! events arrived.

use std::rc::Rc;

use super::chart::Chart;
use super::judge::Judge;
use super::replay::{EARLIEST_MS, Input, MAX_INPUTS};
use super::time::Ms;

/// A rerun judges recorded keys again as time goes by.
#[derive(Clone, Debug)]
pub struct Rerun {
    pub run: Run,
    inputs: Rc<[Input]>,
    /// This counts the inputs that have been played.
    inputs_played: usize,
}

impl Rerun {
    pub fn new(chart: Rc<Chart>, inputs: Rc<[Input]>) -> Self {
        Self { run: Run::new(chart), inputs, inputs_played: 0 }
    }

    pub fn advance(&mut self, to: Ms) {
        self.run.play_due_inputs(&self.inputs, &mut self.inputs_played, to);
    }
}

#[derive(Clone, Debug)]
pub struct Run {
    judge: Judge,
    inputs: Vec<Input>,
    now: Ms,
}

impl Run {
    pub fn new(chart: Rc<Chart>) -> Self {
        Self { judge: Judge::new(chart), inputs: Vec::new(), now: Ms::MIN }
    }

    /// Judges a whole performance to its end.
    pub fn of(chart: Rc<Chart>, inputs: &[Input]) -> Self {
        let mut run = Self::new(chart);
        for &input in inputs {
            run.input(input);
        }
        run.advance(Ms::MAX);
        run
    }

    pub fn judge(&self) -> &Judge {
        &self.judge
    }

    /// Returns the inputs that came before the ending, and so counted.
    pub fn inputs(&self) -> &[Input] {
        let end = self.judge.ending.map_or(Ms::MAX, |ending| ending.0);
        &self.inputs[..self.inputs.partition_point(|input| input.at <= end)]
    }

    pub fn advance(&mut self, to: Ms) {
        self.now = self.now.max(to);
        self.judge.advance(self.now);
    }

    /// Advances to a time, playing the inputs that are due. `inputs_played` counts those that have been played.
    pub(super) fn play_due_inputs(&mut self, inputs: &[Input], inputs_played: &mut usize, to: Ms) {
        let due = inputs.partition_point(|input| input.at <= to).max(*inputs_played);
        for &input in &inputs[*inputs_played..due] {
            self.input(input);
        }
        *inputs_played = due;
        self.advance(to);
    }

    /// Judges a key. If it is older than something that was already judged, as can happen after a long frame,
    /// everything is judged again.
    pub fn input(&mut self, input: Input) {
        if input.at < EARLIEST_MS || self.inputs.len() == MAX_INPUTS {
            return;
        }
        self.inputs.insert(self.inputs.partition_point(|other| other.at <= input.at), input);
        if input.at < self.judge.judged_until {
            self.judge = Judge::new(self.judge.chart.clone());
            for &input in &self.inputs {
                self.judge.apply(input);
            }
        } else {
            self.judge.apply(input);
        }
        self.advance(input.at);
    }
}
