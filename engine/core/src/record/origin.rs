//! The credit that a copy gives to the public records that it was made from.

use serde::{Deserialize, Serialize};

use super::{BodyError, Key};
use crate::name::Username;

const MAX_ORIGINS: usize = 16;

/// A public record that another was copied from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub owner: String,
    pub name: String,
}

impl Origin {
    /// Returns the origins for a copy of this record, whose own origins are `earlier`. The nearest origin comes first,
    /// and the first author is never dropped.
    pub fn before(self, earlier: &[Self]) -> Vec<Self> {
        let mut origins: Vec<Self> = earlier.iter().filter(|it| **it != self).cloned().collect();
        origins.insert(0, self);
        if origins.len() > MAX_ORIGINS {
            origins.remove(MAX_ORIGINS - 1);
        }
        origins
    }

    pub fn check(origins: &[Self]) -> Result<(), BodyError> {
        let is_valid = |it: &Self| Username::new(&it.owner).is_ok() && Key::new("origin", &it.name).is_ok();
        if origins.len() <= MAX_ORIGINS && origins.iter().all(is_valid) {
            return Ok(());
        }
        Err(BodyError::Invalid(format!("\"origins\" has up to {MAX_ORIGINS} pairs of a username and a record's name")))
    }
}
