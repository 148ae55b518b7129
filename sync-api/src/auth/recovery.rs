//! A recovery code is 100 random bits, of which the server keeps only a hash. That is too many bits to guess from the
//! hash, so a fast hash is enough.

use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use crate::system;

/// This is Crockford's base 32, in which no two letters are easily mistaken for each other.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

pub struct RecoveryCode(String);

impl RecoveryCode {
    pub fn generate() -> Self {
        Self(system::random::<20>().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).iter().collect())
    }

    /// Case, width, spaces and dashes do not count, and `O`, `I` and `L` stand for the digits that they look like.
    pub fn from_typed(typed: &str) -> Self {
        let letters = typed.nfkc().filter(|letter| letter.is_alphanumeric()).map(|letter| letter.to_ascii_uppercase());
        Self(letters.collect::<String>().replace('O', "0").replace(['I', 'L'], "1"))
    }

    /// Returns the text to show to the owner. This is not `Display`, so that the code cannot slip into a log.
    pub fn reveal(&self) -> String {
        self.0.as_bytes().chunks(5).map(String::from_utf8_lossy).collect::<Vec<_>>().join("-")
    }

    pub fn hash(&self) -> String {
        hex::encode(Sha256::digest(&self.0))
    }
}
