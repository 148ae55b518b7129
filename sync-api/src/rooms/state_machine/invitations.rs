//! Holds rooms for people who have been invited, and makes the codes by which others can watch.

use std::collections::HashMap;
use std::net::IpAddr;

use sha2::{Digest, Sha256};
use tessera_engine::gomoku::online::{Problem, Setup};

use super::room::Room;
use super::seating::MAX_ROOMS;
use super::{MemberId, Moment, RoomsStateMachine, is_fixed};

/// With more rooms than this, unattended invitations are closed early, so that there is always space to play.
pub const MAX_ROOMS_WITH_INVITATIONS: usize = MAX_ROOMS / 10 * 9;

/// The code is a hash of the room's id. It is therefore the same after a restart, and does not give the id away.
pub fn watch_code(room: &str) -> String {
    hex::encode(&Sha256::digest(format!("watch {room}"))[..8])
}

impl RoomsStateMachine {
    /// Holds the member's room. The fixed rooms are for everyone, so a player who waits in one gets a private room.
    pub(super) fn invite(&mut self, member: MemberId, now: Moment) -> Result<(), Problem> {
        let (id, room) = self.room_of(member)?;
        room.seat_of(member).ok_or(Problem::NotSeated)?;
        if !is_fixed(&id) {
            room.is_held = true;
            self.store(&id, false, now);
        } else if room.seated().count() == 1 {
            let setup = Setup { invite: true, ..room.setup };
            return self.create(member, setup, true, now).map(drop);
        }
        self.show_room(member, &id, now);
        Ok(())
    }

    /// If a room is held and nobody is in it, returns its host's address, and since when the host has been away.
    fn unattended_since(&self, room: &Room) -> Option<(Option<IpAddr>, Moment)> {
        let host = room.seated().find(|seat| seat.is_host && room.is_held && !room.is_playing())?;
        let is_connected = |id| self.members.get(&id).is_some_and(|member| member.is_connected);
        if room.members().any(is_connected) {
            return None;
        }
        Some((self.members.get(&host.member)?.address, host.absence?.since))
    }

    /// When space runs short, closes the older half of the unattended invitations of the address that has the most.
    pub(super) fn close_surplus_invitations(&mut self, now: Moment) {
        if self.rooms.len() <= MAX_ROOMS_WITH_INVITATIONS {
            return;
        }
        let mut by_address: HashMap<Option<IpAddr>, Vec<(Moment, &Room)>> = HashMap::new();
        for room in self.rooms.values() {
            if let Some((address, since)) = self.unattended_since(room) {
                by_address.entry(address).or_default().push((since, room));
            }
        }
        let Some(mut rooms) = by_address.into_values().max_by_key(Vec::len) else { return };
        rooms.sort_by_key(|&(since, _)| since);
        rooms.truncate(rooms.len().div_ceil(2));
        for member in rooms.iter().flat_map(|(_, room)| room.members()).collect::<Vec<_>>() {
            self.release_place(member, now);
        }
    }
}
