//! A bearer token is an account's id and 256 random bits, of which the server keeps only a hash.

use sha2::{Digest, Sha256};

use crate::store::{AccountId, SessionId};
use crate::system;

#[derive(Clone, Copy)]
pub struct Token {
    pub account: AccountId,
    secret: [u8; 32],
}

impl Token {
    pub fn generate(account: AccountId) -> Self {
        Self { account, secret: system::random() }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (account, secret) = text.split_once('.')?;
        Some(Self { account: account.parse().ok()?, secret: hex::FromHex::from_hex(secret).ok()? })
    }

    /// Returns the text to send to the owner. This is not `Display`, so that the token cannot slip into a log.
    pub fn reveal(&self) -> String {
        format!("{}.{}", self.account, hex::encode(self.secret))
    }

    pub fn session(&self) -> SessionId {
        SessionId(Sha256::digest(self.secret).into())
    }
}
