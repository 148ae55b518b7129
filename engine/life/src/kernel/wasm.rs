//! Implements the vectors with WebAssembly's simd128. A browser without it refuses the whole module, so there is
//! nothing to detect.
#![allow(unused_unsafe, reason = "the macro is shared with NEON, whose operations are unsafe")]

use std::arch::wasm32::*;

use super::pair::pair_of;

pair_of!(v128, v128_and, v128_or, v128_xor, v128_andnot);

#[target_feature(enable = "simd128")]
pub fn run<J: super::Job>(job: J) -> J::Output {
    job.run::<Pair>()
}

#[inline(always)]
fn left<const BITS: i32>(half: v128) -> v128 {
    u64x2_shl(half, BITS as u32)
}

#[inline(always)]
fn right<const BITS: i32>(half: v128) -> v128 {
    u64x2_shr(half, BITS as u32)
}

#[inline(always)]
fn window<const BYTES: i32>(a: v128, b: v128) -> v128 {
    match BYTES {
        4 => u32x4_shuffle::<1, 2, 3, 4>(a, b),
        8 => u32x4_shuffle::<2, 3, 4, 5>(a, b),
        _ => u32x4_shuffle::<3, 4, 5, 6>(a, b),
    }
}

#[inline(always)]
fn zip(a: u64, b: u64) -> v128 {
    u16x8_shuffle::<0, 8, 1, 9, 2, 10, 3, 11>(u64x2_splat(a), u64x2_splat(b))
}
