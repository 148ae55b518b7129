//! Challenges between friends, in which one races the other's game.

use dioxus::prelude::*;
use tessera_blocks::Mode;
use tessera_blocks::record::{self, RESULT};
use tessera_core::record::Key;
use tessera_core::record::rank::Contest;

use super::{session, words};
use crate::games::blocks::model::session::{Rival, RivalName};
use crate::games::blocks::msg;
use crate::kit::text;
use crate::kit::together::Races;
use crate::kit::together::solo::ChallengeButton;

pub const RACES: Races = Races {
    course: |contest| mode_of(contest).map_or("", words::mode).into(),
    figure: |contest| match mode_of(contest).zip(contest.figure) {
        Some((mode, figure)) => words::ranked_figure(mode, figure),
        None => msg::blocks_not_finished().into(),
    },
    prepare: || {},
    start: |challenge, run| {
        let (_, replay) = record::verify(run).map_err(|error| text::body_error(&error))?;
        session::race(Rival { name: RivalName::Player(challenge.from.username.clone()), replay });
        Ok(())
    },
};

fn mode_of(contest: &Contest) -> Option<Mode> {
    Mode::ALL.into_iter().find(|mode| mode.id() == contest.label)
}

/// `name` is that of one of the player's results.
pub fn challenge_button(name: &str) -> Element {
    rsx! { ChallengeButton { record: Key { kind: RESULT.id.into(), name: name.into() }, hint: msg::blocks_challenge_hint() } }
}
