//! Users' text inside addresses.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// One part of a path or one value of a query.
///
/// The router decodes a segment before it is parsed, but leaves `/`, `\` and `%` as they are when
/// it writes one. So this displays encoded, and parses as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment(pub String);

impl From<&str> for Segment {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl FromStr for Segment {
    type Err = Infallible;

    fn from_str(decoded: &str) -> Result<Self, Infallible> {
        Ok(decoded.into())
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
