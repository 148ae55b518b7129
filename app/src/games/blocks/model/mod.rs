//! The logic of the screens of Blocks. It needs no browser, and is tested natively.

pub mod swipe;
