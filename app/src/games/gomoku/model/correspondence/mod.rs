//! Games by correspondence, as the device shows them.

pub mod listed;
pub mod scratch;
#[cfg(test)]
mod tests;
