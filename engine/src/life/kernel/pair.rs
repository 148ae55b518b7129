//! A vector made of two 128-bit registers, for NEON and wasm.

/// Implements `Vector` for `Pair([$half; 2])`, given the operations on one register. `window::<N>(a, b)` is the 16
/// bytes that start `N` bytes into `a` followed by `b`.
macro_rules! pair_of {
    ($half:ty, $and:path, $or:path, $xor:path, $without:path) => {
        use super::vector::{Lanes, Vector, bitwise};

        #[derive(Clone, Copy)]
        pub struct Pair([$half; 2]);

        bitwise!(
            Pair,
            |a, b| unsafe { [$and(a[0], b[0]), $and(a[1], b[1])] },
            unsafe { [$or(a[0], b[0]), $or(a[1], b[1])] },
            unsafe { [$xor(a[0], b[0]), $xor(a[1], b[1])] }
        );

        impl Vector for Pair {
            #[inline(always)]
            fn load(lanes: &Lanes) -> Self {
                // SAFETY: the sizes are equal, and any bits are valid in both.
                Self(unsafe { lanes.as_ptr().cast::<[$half; 2]>().read_unaligned() })
            }

            #[inline(always)]
            fn lanes(self) -> Lanes {
                // SAFETY: as in `load`.
                unsafe { std::mem::transmute(self.0) }
            }

            #[inline(always)]
            fn without(self, other: Self) -> Self {
                Self(unsafe { [$without(self.0[0], other.0[0]), $without(self.0[1], other.0[1])] })
            }

            #[inline(always)]
            fn shift_left<const BITS: i32>(self) -> Self {
                Self([left::<BITS>(self.0[0]), left::<BITS>(self.0[1])])
            }

            #[inline(always)]
            fn shift_right<const BITS: i32>(self) -> Self {
                Self([right::<BITS>(self.0[0]), right::<BITS>(self.0[1])])
            }

            #[inline(always)]
            fn after(self, before: Self) -> Self {
                Self([window::<8>(before.0[1], self.0[0]), window::<8>(self.0[0], self.0[1])])
            }

            #[inline(always)]
            fn before(self, after: Self) -> Self {
                Self([window::<8>(self.0[0], self.0[1]), window::<8>(self.0[1], after.0[0])])
            }

            #[inline(always)]
            fn halves_on(self) -> Self {
                Self([window::<12>(self.0[0], self.0[0]), window::<12>(self.0[0], self.0[1])])
            }

            #[inline(always)]
            fn halves_back(self) -> Self {
                Self([window::<4>(self.0[0], self.0[1]), window::<4>(self.0[1], self.0[1])])
            }

            #[inline(always)]
            fn zip([a, b, c, d]: Lanes) -> Self {
                Self([zip(a, b), zip(c, d)])
            }
        }
    };
}
pub(super) use pair_of;
