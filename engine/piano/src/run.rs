//! A performance that is being judged. The verdict depends on when keys were struck, and never on when they were heard of.

use std::rc::Rc;

use super::chart::Chart;
use super::judge::Judge;
use super::replay::{EARLIEST_MS, Input, MAX_INPUTS};
use super::time::Ms;

/// Keys that were played before, judged again as time goes by.
#[derive(Clone, Debug)]
pub struct Rerun {
    pub run: Run,
    inputs: Rc<[Input]>,
    /// How many of them have been played.
    fed: usize,
}

impl Rerun {
    pub fn new(chart: Rc<Chart>, inputs: Rc<[Input]>) -> Self {
        Self { run: Run::new(chart), inputs, fed: 0 }
    }

    pub fn advance(&mut self, to: Ms) {
        self.run.feed(&self.inputs, &mut self.fed, to);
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

    /// A whole performance, to its end.
    pub fn of(chart: Rc<Chart>, inputs: &[Input]) -> Self {
        let mut run = Self::new(chart);
        inputs.iter().for_each(|&input| run.input(input));
        run.advance(Ms::MAX);
        run
    }

    pub fn judge(&self) -> &Judge {
        &self.judge
    }

    /// Those that came in time to count.
    pub fn inputs(&self) -> &[Input] {
        let end = self.judge.ending.map_or(Ms::MAX, |ending| ending.0);
        &self.inputs[..self.inputs.partition_point(|input| input.at <= end)]
    }

    pub fn advance(&mut self, to: Ms) {
        self.now = self.now.max(to);
        self.judge.advance(self.now);
    }

    /// Advances, with the keys that are due from those after the first `fed`.
    pub(super) fn feed(&mut self, inputs: &[Input], fed: &mut usize, to: Ms) {
        let due = inputs.partition_point(|input| input.at <= to).max(*fed);
        inputs[std::mem::replace(fed, due)..due].iter().for_each(|&input| self.input(input));
        self.advance(to);
    }

    /// A key that is older than something already judged, as after a long frame, has everything judged again.
    pub fn input(&mut self, input: Input) {
        if input.at < EARLIEST_MS || self.inputs.len() == MAX_INPUTS {
            return;
        }
        self.inputs.insert(self.inputs.partition_point(|other| other.at <= input.at), input);
        if input.at < self.judge.settled {
            self.judge = Judge::new(self.judge.chart.clone());
            self.inputs.iter().for_each(|&input| self.judge.apply(input));
        } else {
            self.judge.apply(input);
        }
        self.advance(input.at);
    }
}
