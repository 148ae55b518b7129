//! The logic of the screens of Piano Runner. It needs no browser, and is tested natively.

pub mod song_id;
