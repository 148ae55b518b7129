//! Implements the vectors in plain Rust. This is the fallback, and the other implementations are tested against it.

use super::vector::{FullVector, Lanes, Vector, bitwise};

#[derive(Clone, Copy)]
pub struct Portable(Lanes);

#[inline(always)]
fn each(lane: impl Fn(usize) -> u64) -> Lanes {
    [lane(0), lane(1), lane(2), lane(3)]
}

bitwise!(Portable, |a, b| each(|i| a[i] & b[i]), each(|i| a[i] | b[i]), each(|i| a[i] ^ b[i]));

impl Vector for Portable {
    #[inline(always)]
    fn load(lanes: &Lanes) -> Self {
        Self(*lanes)
    }

    #[inline(always)]
    fn store(self, lanes: &mut Lanes) {
        *lanes = self.0;
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(each(|i| self.0[i] & !other.0[i]))
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self) -> Self {
        Self(each(|i| self.0[i] << BITS))
    }

    #[inline(always)]
    fn shift_right<const BITS: i32>(self) -> Self {
        Self(each(|i| self.0[i] >> BITS))
    }

    #[inline(always)]
    fn load_after(before: &Lanes, lanes: &Lanes) -> Self {
        Self([before[3], lanes[0], lanes[1], lanes[2]])
    }

    #[inline(always)]
    fn load_before(lanes: &Lanes, after: &Lanes) -> Self {
        Self([lanes[1], lanes[2], lanes[3], after[0]])
    }
}

impl FullVector for Portable {
    type FirstPass = Self;
    type SecondPass = Self;

    #[inline(always)]
    fn halves_on(self) -> Self {
        self.shift_left::<32>() | Self::load_after(&self.0, &self.0).shift_right::<32>()
    }

    #[inline(always)]
    fn halves_back(self) -> Self {
        self.shift_right::<32>() | Self::load_before(&self.0, &self.0).shift_left::<32>()
    }

    #[inline(always)]
    fn zip(words: Lanes) -> Self {
        let spread = |half: u64| half & 0xffff | (half & 0xffff_0000) << 16;
        Self(each(|i| spread(words[i & 2] >> (i % 2 * 32)) | spread(words[i | 1] >> (i % 2 * 32)) << 16))
    }
}
