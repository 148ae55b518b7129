//! The methods of a game that concern its opening rule.

use super::Game;
use crate::opening::{Choice, NamedOpening, OpeningRule, Stage, Step};
use crate::{Point, Refusal, Stone};

impl Game {
    pub fn opening_rule(&self) -> OpeningRule {
        self.opening.rule
    }

    /// Returns what the opening asks for now, or `None` if it or the game is over.
    pub fn stage(&self) -> Option<Stage> {
        self.opening.stage().filter(|_| self.outcome.is_none())
    }

    /// Lists the stages of the opening from the current one on, each with the colour whose holder acts in it.
    pub fn stages_to_come(&self) -> &[(Stone, Stage)] {
        self.opening.stages
    }

    /// Returns how many of the moves were made under the opening rule.
    pub fn opening_stones(&self) -> usize {
        self.opening.stones
    }

    pub fn named_opening(&self) -> Option<NamedOpening> {
        NamedOpening::of(&self.moves, self.size()).filter(|_| !self.is_set_up())
    }

    /// Whether the player who opened has White.
    pub fn is_swapped(&self) -> bool {
        self.opening.is_swapped
    }

    /// Returns how many fifth moves Black has to offer, once that is settled.
    pub fn offers_due(&self) -> Option<u8> {
        self.opening.offers_due
    }

    /// Lists the fifth moves that are on offer, until one is kept.
    pub fn offered(&self) -> &[Point] {
        &self.opening.offered
    }

    pub fn choose(&mut self, choice: Choice) -> Result<(), Refusal> {
        if self.outcome.is_some() { Err(Refusal::Over) } else { self.opening.choose(choice) }
    }

    pub fn take(&mut self, step: Step) -> Result<(), Refusal> {
        match step {
            Step::Point(point) => self.play(point),
            Step::Choice(choice) => self.choose(choice),
        }
    }

    /// Lists all that the players have done. Each step comes with the colour that the player who took it has now.
    pub fn steps(&self) -> Vec<(Step, Stone)> {
        let colour = |is_by_opener: bool| if is_by_opener == self.is_swapped() { Stone::White } else { Stone::Black };
        let opening = self.opening.steps.iter().map(|&(step, is_by_opener)| (step, colour(is_by_opener)));
        let later = self.moves.iter().enumerate().skip(self.opening.stones);
        opening.chain(later.map(|(ply, &point)| (point.into(), Stone::after(ply)))).collect()
    }

    /// Returns the game as it was after the given number of [steps](Self::steps).
    pub fn after_steps(&self, count: usize) -> Self {
        let mut game = self.restarted();
        let _ = self.steps().into_iter().take(count).try_for_each(|(step, _)| game.take(step));
        game
    }

    /// Writes the opening rule and the steps that were taken under it, as in `swap2 h8 i9 k11 white`. A game with a free
    /// opening has no such text.
    pub fn opening_text(&self) -> Option<String> {
        let steps = self.opening.steps.iter().map(|(step, _)| format!(" {step}"));
        (self.opening.rule != OpeningRule::Free).then(|| self.opening.rule.id().to_owned() + &steps.collect::<String>())
    }

    /// Gives the game the opening that a text from [`Self::opening_text`] describes, if that leads to its moves.
    pub fn with_opening_text(&self, text: &str) -> Option<Self> {
        let mut words = text.split_whitespace();
        let mut opened = Self::opened_by(OpeningRule::named(words.next()?)?, self.rule, self.size());
        for word in words {
            opened.stage()?;
            opened.take(Step::named(word)?).ok()?;
        }
        let later_moves = self.moves.strip_prefix(&opened.moves[..])?;
        (later_moves.is_empty() || opened.stage().is_none()).then(|| Self { opening: opened.opening, ..self.clone() })
    }
}
