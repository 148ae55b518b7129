//! The server's own secret keys. They are rows of the database, so every backup has them.

use redb::ReadableTable;
use ring::hmac;
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair};

use super::tables::{Bytes, Tables};
use super::{ReadTables, StoreError, WriteTables};
use crate::system;

/// This key seals the items of mailboxes.
const SEAL_KEY_ROW: &[u8] = b"mseal";
/// Push services know the server by this key, and every subscription is tied to it.
const PUSH_KEY_ROW: &[u8] = b"mpush";

impl<T: ReadableTable<Bytes, Bytes>> Tables<'_, T> {
    fn key(&self, row: &[u8]) -> Result<Vec<u8>, StoreError> {
        Ok(self.directory.get(row)?.ok_or_else(|| StoreError::damaged("a key"))?.value().to_vec())
    }

    pub(super) fn has_keys(&self) -> Result<bool, StoreError> {
        Ok(self.directory.get(SEAL_KEY_ROW)?.is_some())
    }

    pub(super) fn seal_key(&self) -> Result<hmac::Key, StoreError> {
        Ok(hmac::Key::new(hmac::HMAC_SHA256, &self.key(SEAL_KEY_ROW)?))
    }

    pub fn push_key(&self) -> Result<EcdsaKeyPair, StoreError> {
        EcdsaKeyPair::from_pkcs8(&ECDSA_P256_SHA256_FIXED_SIGNING, &self.key(PUSH_KEY_ROW)?, &SystemRandom::new())
            .map_err(|_| StoreError::damaged("the key for notifications"))
    }
}

impl WriteTables<'_> {
    pub(super) fn make_keys(&mut self) -> Result<(), StoreError> {
        let push_key = EcdsaKeyPair::generate_pkcs8(&ECDSA_P256_SHA256_FIXED_SIGNING, &SystemRandom::new());
        let push_key = push_key.map_err(|_| StoreError::Failed("no key could be made".into()))?;
        self.directory.insert(PUSH_KEY_ROW, push_key.as_ref())?;
        self.directory.insert(SEAL_KEY_ROW, &system::random::<32>()[..])?;
        Ok(())
    }

    /// A backup that is older than the keys takes those that the devices know.
    pub(super) fn carry_over_keys(&mut self, replaced: &ReadTables) -> Result<(), StoreError> {
        if !self.has_keys()? && replaced.has_keys()? {
            for row in [SEAL_KEY_ROW, PUSH_KEY_ROW] {
                self.directory.insert(row, &replaced.key(row)?[..])?;
            }
        }
        Ok(())
    }
}
