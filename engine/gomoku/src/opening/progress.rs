//! How far an opening has come, and what it allows next.

use super::rules::Stages;
use super::{Choice, OpeningRule, Stage, Step};
use crate::{Point, Refusal, Size, Stone};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub rule: OpeningRule,
    /// These stages are yet to come. The first is under way.
    pub stages: Stages,
    /// Each step comes with whether the player who opened took it.
    pub steps: Vec<(Step, bool)>,
    /// The opening has put this many stones on the board.
    pub stones: usize,
    /// The player who opened has White.
    pub is_swapped: bool,
    pub offers_due: Option<u8>,
    pub offered: Vec<Point>,
}

/// Lists the images of a point under the reflections and rotations that leave the stones as they are. The edge of the
/// board does not count, so the axes go through the middle of the stones.
fn images(point: Point, moves: &[Point]) -> impl Iterator<Item = (i32, i32)> {
    let twice_middle = |line: fn(Point) -> i32| {
        let lines = || moves.iter().map(|&it| line(it));
        lines().min().unwrap_or(0) + lines().max().unwrap_or(0)
    };
    let middle = (twice_middle(Point::column), twice_middle(Point::number));
    // Lengths are doubled, because the middle may lie between two lines.
    let image = move |point: Point, symmetry: u8| {
        let flip = |offset: i32, bit: u8| if symmetry & bit == 0 { offset } else { -offset };
        let (x, y) = (flip(2 * point.column() - middle.0, 1), flip(2 * point.number() - middle.1, 2));
        if symmetry & 4 == 0 { (x, y) } else { (y, x) }
    };
    let keeps_stones = move |&symmetry: &u8| {
        let of_colour = |ply: usize| moves.iter().skip(ply % 2).step_by(2);
        (0..moves.len()).all(|ply| of_colour(ply).any(|&it| image(it, 0) == image(moves[ply], symmetry)))
    };
    (0..8).filter(keeps_stones).map(move |symmetry| image(point, symmetry))
}

impl Progress {
    pub fn new(rule: OpeningRule) -> Self {
        Self { rule, stages: rule.stages(), offers_due: (rule == OpeningRule::Rif).then_some(2), ..Self::default() }
    }

    pub fn stage(&self) -> Option<Stage> {
        self.stages.first().map(|it| it.1)
    }

    pub fn actor(&self) -> Option<Stone> {
        self.stages.first().map(|it| it.0)
    }

    /// Tells whether the opening allows an empty point.
    pub fn check(&self, point: Point, moves: &[Point], size: Size) -> Result<(), Refusal> {
        let is_offered = |image| self.offered.iter().any(|&it| images(it, moves).next() == Some(image));
        match self.stage() {
            Some(Stage::Place(area)) if !area.contains(point, size) => Err(Refusal::OutsideArea),
            Some(Stage::ChooseColour(_) | Stage::NameNumber(_)) => Err(Refusal::ChoiceAwaited),
            Some(Stage::Offer) if images(point, moves).any(is_offered) => Err(Refusal::OfferedAlready),
            Some(Stage::Keep) if !self.offered.contains(&point) => Err(Refusal::NotOffered),
            _ => Ok(()),
        }
    }

    /// Takes a point that [`Self::check`] allows, and returns whether a stone goes on it.
    pub fn take_point(&mut self, point: Point) -> bool {
        let Some(stage) = self.stage() else { return true };
        self.note(point.into());
        if stage == Stage::Offer {
            self.offered.push(point);
            if self.offered.len() >= self.offers_due.unwrap_or(0).into() {
                self.stages = &self.stages[1..];
            }
            return false;
        }
        self.offered.clear();
        self.stones += 1;
        self.stages = &self.stages[1..];
        true
    }

    pub fn choose(&mut self, choice: Choice) -> Result<(), Refusal> {
        if !self.stage().is_some_and(|stage| stage.choices().contains(&choice)) {
            return Err(Refusal::NoSuchChoice);
        }
        self.note(choice.into());
        match choice {
            Choice::Colour(stone) => self.is_swapped ^= self.actor() != Some(stone),
            Choice::Number(number) => self.offers_due = Some(number),
            Choice::OfferTen => self.offers_due = Some(10),
            Choice::AddTwo => {}
        }
        self.stages = choice.other_stages().unwrap_or(&self.stages[1..]);
        Ok(())
    }

    fn note(&mut self, step: Step) {
        self.steps.push((step, (self.actor() == Some(Stone::Black)) != self.is_swapped));
    }
}
