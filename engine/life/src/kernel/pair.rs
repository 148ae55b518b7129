//! NEON and wasm have 128-bit registers. A whole vector is a pair of them, and each half is a vector too.

/// Implements `Pair`, given the operations on one register and the functions `left`, `right`, `zip` and `window`.
/// `window::<N>(a, b)` is the 16 bytes that start `N` bytes into `a` followed by `b`.
macro_rules! pair_of {
    ($register:ty, $and:path, $or:path, $xor:path, $without:path) => {
        use super::vector::{Lanes, Vector, FullVector, bitwise};

        #[inline(always)]
        fn registers(lanes: &Lanes) -> [$register; 2] {
            // SAFETY: the sizes are equal, and any bits are valid in both.
            unsafe { lanes.as_ptr().cast::<[$register; 2]>().read_unaligned() }
        }

        pair_of!(@part Low, [0 => 0], $register, $and, $or, $xor, $without);
        pair_of!(@part High, [0 => 1], $register, $and, $or, $xor, $without);
        pair_of!(@part Pair, [0 => 0, 1 => 1], $register, $and, $or, $xor, $without);

        impl FullVector for Pair {
            const HAS_TWO_PASSES: bool = true;
            type FirstPass = Low;
            type SecondPass = High;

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
    // The list maps the number of each register to the half of the lanes that it holds.
    (
        @part $name:ident, [$($own:literal => $half:literal),+],
        $register:ty, $and:path, $or:path, $xor:path, $without:path
    ) => {
        #[derive(Clone, Copy)]
        pub struct $name([$register; [$($own),+].len()]);

        bitwise!(
            $name,
            |a, b| unsafe { [$($and(a[$own], b[$own])),+] },
            unsafe { [$($or(a[$own], b[$own])),+] },
            unsafe { [$($xor(a[$own], b[$own])),+] }
        );

        impl Vector for $name {
            #[inline(always)]
            fn load(lanes: &Lanes) -> Self {
                Self([$(registers(lanes)[$half]),+])
            }

            #[inline(always)]
            fn load_after(before: &Lanes, lanes: &Lanes) -> Self {
                let all = [registers(before)[1], registers(lanes)[0], registers(lanes)[1]];
                Self([$(window::<8>(all[$half], all[$half + 1])),+])
            }

            #[inline(always)]
            fn load_before(lanes: &Lanes, after: &Lanes) -> Self {
                let all = [registers(lanes)[0], registers(lanes)[1], registers(after)[0]];
                Self([$(window::<8>(all[$half], all[$half + 1])),+])
            }

            #[inline(always)]
            fn store(self, lanes: &mut Lanes) {
                // SAFETY: both halves are within `lanes`.
                $(unsafe { lanes.as_mut_ptr().cast::<$register>().add($half).write_unaligned(self.0[$own]) };)+
            }

            #[inline(always)]
            fn without(self, other: Self) -> Self {
                Self(unsafe { [$($without(self.0[$own], other.0[$own])),+] })
            }

            #[inline(always)]
            fn shift_left<const BITS: i32>(self) -> Self {
                Self([$(left::<BITS>(self.0[$own])),+])
            }

            #[inline(always)]
            fn shift_right<const BITS: i32>(self) -> Self {
                Self([$(right::<BITS>(self.0[$own])),+])
            }
        }
    };
}
pub(super) use pair_of;
