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
    /// The shapes that are left in the bag come first.
    bag: [Shape; 7],
    left: usize,
    pub next: [Shape; PREVIEWS],
}

impl Dealer {
    pub fn new(mode: Mode, seed: u64) -> Self {
        let (random, is_modern) = (Random::new(seed), mode.is_modern());
        let mut dealer = Self { random, is_modern, bag: Shape::ALL, left: 0, next: [Shape::I; PREVIEWS] };
        dealer.next = [(); PREVIEWS].map(|()| dealer.draw());
        dealer
    }

    fn draw(&mut self) -> Shape {
        if !self.is_modern {
            return CLASSIC_SHAPES[self.random.below(4) as usize];
        }
        self.left = self.left.checked_sub(1).unwrap_or(6);
        self.bag.swap(self.random.below(self.left as u64 + 1) as usize, self.left);
        self.bag[self.left]
    }

    pub fn deal(&mut self) -> Shape {
        let drawn = self.draw();
        self.next.rotate_left(1);
        std::mem::replace(&mut self.next[PREVIEWS - 1], drawn)
    }
}
