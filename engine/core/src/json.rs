//! JSON for Tessera's own types, and the limits within which any program can read JSON from others.

mod portable;

pub use portable::{Flaw, MAX_DEPTH, flaws, mend};

/// Encodes a value that is plain data with string keys, which cannot fail.
pub fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("plain data is always JSON")
}
