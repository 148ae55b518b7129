//! The logic of the screens of Life. It needs no browser, and is tested natively.
