//! Watching a stored result again.

use tessera_core::record::Visibility;
use tessera_piano::record::{Heading, Recording, song_id};
use tessera_piano::{Level, Mode, campaign};

use super::plan::paused_at_start;
use super::playback;

pub fn load(Recording { heading, score, inputs, .. }: &Recording, world: usize) -> playback::Event {
    let performance = paused_at_start(Level::new(score, heading.setup.clone()), Mode::Watch(inputs.as_slice().into()));
    playback::Event::Load { performance: Box::new(performance), world }
}

/// A result holds its score, so the player is asked before a private result of a song of their own is shared.
/// `own_visibility` is `None` for someone else's result.
pub fn sharing_reveals_score(heading: &Heading, own_visibility: Option<Visibility>) -> bool {
    let is_own_song = campaign::find(&heading.song).is_none() && song_id::origin(&heading.song).is_none();
    is_own_song && own_visibility == Some(Visibility::Private)
}

#[cfg(test)]
mod tests {
    use Visibility::{Private, Public};
    use tessera_piano::record::{heading, verify};

    use super::super::testing::{Stage, result, song};
    use super::*;

    #[test]
    fn a_replay_comes_to_the_stored_figures_wherever_it_is_started() {
        let ode = campaign::SONGS[0];
        let recording = verify(&result(&song(ode.id, ode.text), 100, 70)).unwrap();
        let mut stage = Stage::default();
        stage.send(load(&recording, 0));
        stage.send(playback::Event::Seek(30_000));
        stage.send(playback::Event::Toggle { clock: 0.0 });
        stage.wait(15_000);
        let (hud, summary) = (stage.playback.hud(), recording.heading.summary);
        assert_eq!((hud.accuracy, hud.combo, stage.take_endings().len()), (Some(summary.accuracy), 62, 1));
    }

    #[test]
    fn only_a_private_result_of_ones_own_song_asks_before_it_is_shared() {
        let asks = |id, own| sharing_reveals_score(&heading(&result(&song(id, "1=C\n1"), 100, 0)).unwrap(), own);
        assert!(asks("song/mine", Some(Private)));
        assert!(!asks("song/mine", Some(Public)) && !asks("song/mine", None));
        assert!(!asks("twinkle", Some(Private)) && !asks("shared/ada/walk", Some(Private)));
    }
}
