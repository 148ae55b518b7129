//! A quick 64-bit digest for telling contents apart. It guards against accidents, not attackers.
//!
//! Digests are stored (in receipts and in the names of conflict copies), so the function is fixed.

use crate::random::mix;

/// Digests a list of parts. Moving bytes from one part to the next changes the result.
pub fn digest(parts: &[&[u8]]) -> u64 {
    let mut state = 0x7465_7373_6572_6131;
    for part in parts {
        state = mix(state ^ part.len() as u64);
        let (words, rest) = part.as_chunks::<8>();
        for word in words {
            state = mix(state ^ u64::from_le_bytes(*word));
        }
        let mut last = [0; 8];
        last[..rest.len()].copy_from_slice(rest);
        state = mix(state ^ u64::from_le_bytes(last));
    }
    state
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_do_not_run_together() {
        assert_ne!(digest(&[b"ab", b"c"]), digest(&[b"a", b"bc"]));
        assert_ne!(digest(&[b"a"]), digest(&[b"a\0"]));
        assert_ne!(digest(&[b"a"]), digest(&[b"a", b""]));
    }
}
