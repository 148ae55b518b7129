//! Implements the vectors with AVX2. When the same code is compiled for AVX-512, it gets three-input logic and twice
//! the registers.
//!
//! SAFETY, for every block here: `Avx2` is private, and is used only below the two entry points, which
//! need the feature.

use std::arch::x86_64::*;

use super::Job;
use super::vector::{FullVector, Lanes, Vector, bitwise};

#[target_feature(enable = "avx2")]
pub fn run_avx2<J: Job>(job: J) -> J::Output {
    job.run::<Avx2>()
}

#[target_feature(enable = "avx2,avx512f,avx512vl")]
pub fn run_avx512<J: Job>(job: J) -> J::Output {
    job.run::<Avx2>()
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

bitwise!(Avx2, |a, b| unsafe { _mm256_and_si256(a, b) }, unsafe { _mm256_or_si256(a, b) }, unsafe {
    _mm256_xor_si256(a, b)
});

impl Vector for Avx2 {
    #[inline(always)]
    fn load(lanes: &Lanes) -> Self {
        Self(unsafe { _mm256_loadu_si256(lanes.as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, lanes: &mut Lanes) {
        unsafe { _mm256_storeu_si256(lanes.as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self) -> Self {
        Self(unsafe { _mm256_slli_epi64::<BITS>(self.0) })
    }

    #[inline(always)]
    fn shift_right<const BITS: i32>(self) -> Self {
        Self(unsafe { _mm256_srli_epi64::<BITS>(self.0) })
    }

    #[inline(always)]
    fn load_after(before: &Lanes, lanes: &Lanes) -> Self {
        Self(unsafe {
            _mm256_permute4x64_epi64::<0x93>(_mm256_blend_epi32::<0xc0>(Self::load(lanes).0, Self::load(before).0))
        })
    }

    #[inline(always)]
    fn load_before(lanes: &Lanes, after: &Lanes) -> Self {
        Self(unsafe {
            _mm256_permute4x64_epi64::<0x39>(_mm256_blend_epi32::<0x03>(Self::load(lanes).0, Self::load(after).0))
        })
    }
}

impl FullVector for Avx2 {
    type FirstPass = Self;
    type SecondPass = Self;

    #[inline(always)]
    fn halves_on(self) -> Self {
        Self(unsafe { _mm256_alignr_epi8::<12>(self.0, _mm256_permute2x128_si256::<0x01>(self.0, self.0)) })
    }

    #[inline(always)]
    fn halves_back(self) -> Self {
        Self(unsafe { _mm256_alignr_epi8::<4>(_mm256_permute2x128_si256::<0x01>(self.0, self.0), self.0) })
    }

    #[inline(always)]
    fn zip([a, b, c, d]: Lanes) -> Self {
        Self(unsafe { _mm256_unpacklo_epi16(Self::load(&[a, a, c, c]).0, Self::load(&[b, b, d, d]).0) })
    }
}
