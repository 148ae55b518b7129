//! The logic of the screens of Gomoku. It needs no browser, and is tested natively.
