//! Implements the vectors with ARM's NEON.
//!
//! SAFETY, for every block here: the module is compiled only for targets that always have it.

use std::arch::aarch64::*;

use super::pair::pair_of;

pair_of!(uint64x2_t, vandq_u64, vorrq_u64, veorq_u64, vbicq_u64);

#[inline(always)]
fn left<const BITS: i32>(half: uint64x2_t) -> uint64x2_t {
    unsafe { vshlq_n_u64::<BITS>(half) }
}

#[inline(always)]
fn right<const BITS: i32>(half: uint64x2_t) -> uint64x2_t {
    unsafe { vshrq_n_u64::<BITS>(half) }
}

#[inline(always)]
fn window<const BYTES: i32>(a: uint64x2_t, b: uint64x2_t) -> uint64x2_t {
    unsafe { vreinterpretq_u64_u8(vextq_u8::<BYTES>(vreinterpretq_u8_u64(a), vreinterpretq_u8_u64(b))) }
}

#[inline(always)]
fn zip(a: u64, b: u64) -> uint64x2_t {
    unsafe {
        vreinterpretq_u64_u16(vzip1q_u16(vreinterpretq_u16_u64(vdupq_n_u64(a)), vreinterpretq_u16_u64(vdupq_n_u64(b))))
    }
}
