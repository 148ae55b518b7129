//! The list of rooms, and the clocks that a new room can have.

use tessera_gomoku::online::{RoomListing, TimeControl, format_clock};

pub const CLOCK_CHOICES: [Option<TimeControl>; 4] = [
    None,
    Some(TimeControl { base_s: 3 * 60, increment_s: 2 }),
    Some(TimeControl { base_s: 5 * 60, increment_s: 5 }),
    Some(TimeControl { base_s: 15 * 60, increment_s: 10 }),
];

/// Writes the minutes for the game and the seconds for each move, such as `3 + 2`.
pub fn clock_text(TimeControl { base_s, increment_s }: TimeControl) -> String {
    let base =
        if base_s.is_multiple_of(60) { (base_s / 60).to_string() } else { format_clock(1_000 * u64::from(base_s)) };
    format!("{base} + {increment_s}")
}

/// A room with a clock of its own has one of these numbers of minutes, and adds one of these numbers of seconds.
pub const MINUTES: [u32; 16] = [1, 2, 3, 4, 5, 7, 10, 15, 20, 25, 30, 45, 60, 90, 120, 180];
pub const INCREMENTS_S: [u32; 12] = [0, 1, 2, 3, 5, 10, 15, 20, 30, 60, 120, 180];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RoomActivity {
    Empty,
    AwaitingOpponent,
    BetweenGames,
    Playing,
}

impl RoomActivity {
    pub fn of(room: &RoomListing) -> Self {
        match room.players.len() {
            _ if room.playing => Self::Playing,
            0 => Self::Empty,
            1 => Self::AwaitingOpponent,
            _ => Self::BetweenGames,
        }
    }
}

/// Returns the rooms that have someone in them, and then one that is empty, at which to wait for anyone.
pub fn worth_listing(rooms: &[RoomListing]) -> impl Iterator<Item = &RoomListing> {
    let is_empty = |room: &&RoomListing| RoomActivity::of(room) == RoomActivity::Empty;
    rooms.iter().filter(move |room| !is_empty(room)).chain(rooms.iter().find(is_empty))
}

#[cfg(test)]
mod tests {
    use super::super::testing::guest;
    use super::*;

    #[test]
    fn a_clock_shows_seconds_only_if_its_minutes_are_not_whole() {
        assert_eq!([180, 90].map(|base_s| clock_text(TimeControl { base_s, increment_s: 2 })), ["3 + 2", "1:30 + 2"]);
    }

    #[test]
    fn a_rooms_activity_follows_from_its_players() {
        use RoomActivity::*;
        let activity = |(count, playing)| {
            let players = vec![guest("ann"); count];
            RoomActivity::of(&RoomListing { id: "1".into(), setup: Default::default(), players, watchers: 3, playing })
        };
        let rooms = [(0, false), (1, false), (2, false), (2, true)];
        assert_eq!(rooms.map(activity), [Empty, AwaitingOpponent, BetweenGames, Playing]);
    }
}
