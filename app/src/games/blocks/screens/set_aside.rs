//! What becomes of a game that the player restarts or ends early, and how Undo brings it back.

use tessera_app::platform::{now, random_id};
use tessera_app::storage::Records;
use tessera_blocks::{Mode, Recording, Replay};
use tessera_core::sync::client::ClientError;

use super::session;
use crate::games::blocks::msg;
use crate::kit::change::change;
use crate::kit::records::game_saver::GameSaver;
use crate::kit::ui::toast;

/// A game of fewer pieces is a false start, which is not worth a notice or a place in the trash.
const LONG_GAME_PIECES: u32 = 20;

/// Deletes the record of a screen's game. One that has been played on elsewhere since is left alone.
fn delete(saver: GameSaver, goes_to_trash: bool) {
    let work = async move |records: &Records| {
        let deleted = match saver.settled().await {
            Some(copy) if goes_to_trash => records.delete(&copy.key, copy.fingerprint, now()).await.map(drop),
            Some(copy) => records.drop_game(&copy).await,
            None => Ok(()),
        };
        if matches!(deleted, Err(ClientError::Changed | ClientError::Missing)) { Ok(()) } else { deleted }
    };
    change(work, |(), _| {});
}

/// A long game with no end in sight stays to be continued. Any other is deleted.
pub fn restarted(id: String, recording: &Recording, saver: GameSaver) {
    let is_long = recording.game().summary().pieces >= LONG_GAME_PIECES;
    let is_kept = is_long && matches!(recording.game().mode(), Mode::Classic | Mode::Zen);
    (!is_kept).then(|| delete(saver, is_long));
    if is_long {
        let (text, replay) =
            (if is_kept { msg::blocks_left_to_continue() } else { msg::blocks_left_in_trash() }, recording.replay());
        toast::notice(text).offering(msg::undo(), move || session::take_up(id.clone(), replay.clone())).show();
    }
}

/// Offers to take back the end of a game. `replay` is the game just before that.
pub fn ended(replay: Replay, saver: GameSaver) {
    let undo = move || {
        // Under its old id, another device that has seen the result would take the game for finished.
        session::take_up(random_id(), replay.clone());
        delete(saver.clone(), true);
    };
    toast::notice(msg::blocks_ended()).offering(msg::undo(), undo).show();
}
