//! JSON for Tessera's own types.

/// Encodes a value that is plain data with string keys, which cannot fail.
pub fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("plain data is always JSON")
}
