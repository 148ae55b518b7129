//! Online play: the lobby, a room, and the ratings.

mod actions;
mod chat;
mod connection;
mod friends;
mod invitation;
mod lobby;
mod new_room;
mod notes;
mod ratings;
mod room;
mod screen;
mod seats;
mod words;

pub use connection::resume;
pub use invitation::{GomokuInvite, GomokuWatch};
pub use notes::is_any_tab_playing;
pub use ratings::{GomokuPlayer, GomokuRatings};
pub use screen::GomokuOnline;
