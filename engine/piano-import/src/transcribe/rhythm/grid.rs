//! This module straightens beats into as few stretches of steady tempo as can keep up with them.

/// A beat may be this far from its place on the grid.
const TOLERANCE_S: f64 = 0.05;
/// Music still counts as steady if this share of its beats is further off.
const OUTLIER_SHARE: f64 = 0.08;

pub struct Grid {
    /// The knots are the first beat, the last beat and those at which the tempo changes. Each has its number and its
    /// time in seconds.
    knots: Vec<(i32, f64)>,
}

impl Grid {
    /// Takes the times of at least two beats.
    pub fn fit(beats: &[f64]) -> Self {
        Self::steady(beats).unwrap_or_else(|| Self::changing(beats))
    }

    fn steady(beats: &[f64]) -> Option<Self> {
        let all: Vec<(i32, f64)> = (0..).zip(beats.iter().copied()).collect();
        let rough = Self::line(&all);
        let close: Vec<_> = all.into_iter().filter(|&beat| rough.error_s(beat) <= TOLERANCE_S).collect();
        (close.len() as f64 >= (1.0 - OUTLIER_SHARE) * beats.len() as f64).then(|| Self::line(&close))
    }

    /// Fits a single tempo by least squares.
    fn line(beats: &[(i32, f64)]) -> Self {
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            beats.iter().map(|&(number, time)| of(number.into(), time)).sum::<f64>() / beats.len() as f64
        };
        let middle = mean(&|number, _| number);
        let middle_s = mean(&|_, time| time);
        let slope = mean(&|number, time| (number - middle) * time) / mean(&|number, _| (number - middle).powi(2));
        Self { knots: [0, 1].map(|number| (number, middle_s + slope * (f64::from(number) - middle))).to_vec() }
    }

    /// Fits changing tempos. Each stretch runs to the last beat that it can reach while every beat on the way stays
    /// within the tolerance.
    fn changing(beats: &[f64]) -> Self {
        let mut knots = vec![(0, beats[0])];
        let mut from = 0;
        while from + 1 < beats.len() {
            let mut least = f64::MIN;
            let mut most = f64::MAX;
            let mut reached = from + 1;
            for to in from + 1..beats.len() {
                let slope = |slack_s: f64| (beats[to] + slack_s - beats[from]) / (to - from) as f64;
                least = least.max(slope(-TOLERANCE_S));
                most = most.min(slope(TOLERANCE_S));
                if (least..=most).contains(&slope(0.0)) {
                    reached = to;
                }
            }
            from = reached;
            knots.push((from as i32, beats[from]));
        }
        Self { knots }
    }

    fn error_s(&self, (beat, time): (i32, f64)) -> f64 {
        (self.time_s(beat) - time).abs()
    }

    /// Returns the time of a beat. The first and the last tempo continue beyond the ends of the grid.
    pub fn time_s(&self, beat: i32) -> f64 {
        let next = self.knots.partition_point(|knot| knot.0 <= beat).clamp(1, self.knots.len() - 1);
        let (from, from_s) = self.knots[next - 1];
        let (to, to_s) = self.knots[next];
        from_s + (to_s - from_s) * f64::from(beat - from) / f64::from(to - from)
    }

    /// Returns the beats at which the tempo changes.
    pub fn changes(&self) -> impl Iterator<Item = i32> {
        self.knots[1..self.knots.len() - 1].iter().map(|knot| knot.0)
    }
}
