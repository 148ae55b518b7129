//! The graph shows the population over the last generations that were on screen.

use std::collections::VecDeque;

const SAMPLES: usize = 160;

#[derive(Default)]
pub struct PopulationGraph(VecDeque<(u128, f64)>);

impl PopulationGraph {
    /// A generation that is not later than the last replaces it and all after it.
    pub fn add(&mut self, generation: u128, population: f64) {
        self.0.truncate(self.0.partition_point(|sample| sample.0 < generation));
        self.0.push_back((generation, population));
        self.0.drain(..self.0.len().saturating_sub(SAMPLES));
    }

    /// Returns a height for each sample, from 0 for the least to 100 for the most. If all are equal, it is 50.
    pub fn heights(&self) -> Vec<u8> {
        let populations = self.0.iter().map(|sample| sample.1);
        let (least, most) = (populations.clone().fold(f64::MAX, f64::min), populations.clone().fold(0.0, f64::max));
        populations
            .map(|it| if most > least { (100.0 * (it - least) / (most - least)).round() as u8 } else { 50 })
            .collect()
    }
}
