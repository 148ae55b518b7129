//! The order of the pieces.

use tessera_core::random::Random;

use super::mode::Mode;
use super::piece::Shape;

pub const PREVIEWS: usize = 5;
const CLASSIC_SHAPES: [Shape; 4] = [Shape::I, Shape::O, Shape::L, Shape::T];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dealer {
    random: Random,
    is_modern: bool,
    /// The first `left_in_bag` shapes have yet to be drawn.
    bag: [Shape; 7],
    left_in_bag: usize,
    pub previews: [Shape; PREVIEWS],
}

impl Dealer {
    pub fn new(mode: Mode, seed: u64) -> Self {
        let random = Random::new(seed);
        let is_modern = mode.is_modern();
        let mut dealer = Self { random, is_modern, bag: Shape::ALL, left_in_bag: 0, previews: [Shape::I; PREVIEWS] };
        dealer.previews = [(); PREVIEWS].map(|()| dealer.draw());
        dealer
    }

    fn draw(&mut self) -> Shape {
        if !self.is_modern {
            return CLASSIC_SHAPES[self.random.below(4) as usize];
        }
        self.left_in_bag = self.left_in_bag.checked_sub(1).unwrap_or(6);
        self.bag.swap(self.random.below(self.left_in_bag as u64 + 1) as usize, self.left_in_bag);
        self.bag[self.left_in_bag]
    }

    pub fn deal(&mut self) -> Shape {
        let drawn = self.draw();
        self.previews.rotate_left(1);
        std::mem::replace(&mut self.previews[PREVIEWS - 1], drawn)
    }
}
