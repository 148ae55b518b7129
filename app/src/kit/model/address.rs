//! Addresses within the app, and users' text inside them.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// The path of a screen, percent-encoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address(String);

impl Address {
    /// Drops any query, fragment and final slash.
    pub fn new(address: &str) -> Self {
        let path = address.split(['?', '#']).next().unwrap_or_default();
        Self(format!("/{}", path.trim_matches('/')))
    }

    /// The address that a pattern gives when the values take the places of its colons.
    pub fn filled(pattern: &str, values: &[Segment]) -> Self {
        let mut values = values.iter();
        let fill = |part: &str| {
            let value = if part.starts_with(':') { values.next() } else { None };
            value.map_or_else(|| part.into(), Segment::to_string)
        };
        Self(pattern.split('/').map(fill).collect::<Vec<_>>().join("/"))
    }

    /// What stands in the places of a pattern's colons, if the address fits the pattern.
    pub fn values_for(&self, pattern: &str) -> Option<Vec<Segment>> {
        let (mut parts, mut values) = (self.0.split('/'), Vec::new());
        for expected in pattern.split('/') {
            let part = percent_decode_str(parts.next()?).decode_utf8().ok()?;
            if expected.starts_with(':') {
                values.push(Segment(part.into()));
            } else if part != expected {
                return None;
            }
        }
        parts.next().is_none().then_some(values)
    }

    /// Whether the address may hold the name of a record or of a player. Such a name is never before its third part.
    pub fn may_hold_a_name(&self) -> bool {
        self.0.matches('/').count() > 2
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[cfg(target_arch = "wasm32")]
impl From<Address> for dioxus::prelude::NavigationTarget {
    fn from(address: Address) -> Self {
        Self::Internal(address.0)
    }
}

/// One part of a path or one value of a query. It holds plain text, and displays percent-encoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment(pub String);

impl From<&str> for Segment {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl fmt::Display for Segment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        utf8_percent_encode(&self.0, RESERVED).fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_means_something_in_an_address_is_left() {
        assert_eq!(Segment::from("a/b\\c %41?#&+é").to_string(), "a%2Fb%5Cc%20%2541%3F%23%26%2B%C3%A9");
    }
}
