//! This is the Life Lab's worker.

mod host;
mod painter;
