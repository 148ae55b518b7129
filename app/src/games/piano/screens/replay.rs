//! Watching a result again: one's own, or anyone's public one.

use dioxus::prelude::*;
use tessera_piano::record::{self, RESULT, Recording};

use super::stage::{Figures, Scene, Transport, use_watched_playback};
use super::wording;
use crate::games::piano::model::plan::Plan;
use crate::games::piano::model::replay;
use crate::games::piano::model::song::LoadedSong;
use crate::games::piano::msg;
use crate::games::piano::routes::{Route, back_from_replay, replay_route};
use crate::kit::model::address::Segment;
use crate::kit::model::phase::Phase;
use crate::kit::records::lookup::{Found, Opened};
use crate::kit::records::share::{begin_inside_tap, share_result};
use crate::kit::together::solo::ChallengeButton;
use crate::kit::ui::{DeadEnd, Glyph, IconButton, IconLink, toast, use_title};

#[component]
pub fn PianoReplay(user: Segment, name: Segment) -> Element {
    look_up(Some(user.0), name.0)
}

#[component]
pub fn OwnPianoReplay(name: Segment) -> Element {
    look_up(None, name.0)
}

fn look_up(user: Option<String>, name: String) -> Element {
    use_title(msg::replay());
    let show = |found: Found| {
        let recording = record::verify(&found.body)?;
        Ok(rsx! { Replay { recording, found } })
    };
    let failed = |hint| {
        let (title, link) = (msg::piano_replay_failed(), msg::piano_songs());
        rsx! { DeadEnd { game: "piano", title, hint, to: Route::Piano, link } }
    };
    rsx! { Opened { kind: RESULT.id, user, name, show, failed } }
}

#[component]
fn Replay(found: ReadSignal<Found>, recording: ReadSignal<Recording>) -> Element {
    let song = use_memo(move || recording.with(|it| LoadedSong::new(&it.heading.song, &it.text, it.score.clone())));
    let playback = use_watched_playback();
    use_effect(move || playback.send(replay::load(&recording.read(), song.read().world())));
    let share = move |()| {
        let found = found();
        let own_visibility = found.own.as_ref().map(|&(_, visibility)| visibility);
        let share_now = move || begin_inside_tap(share_result(found.clone(), replay_route));
        if replay::sharing_reveals_score(&recording.read().heading, own_visibility) {
            toast::notice(msg::piano_share_score()).offering(msg::publish(), share_now).outlasting_others().show();
        } else {
            share_now();
        }
    };
    let heading = recording.read().heading.clone();
    let plan = Plan { setup: heading.setup.clone(), ..Plan::new(heading.setup.hands) };
    rsx! {
        div { class: "piano piano-stage", "data-playing": (playback.phase.cloned() == Phase::Playing).then_some(""),
            div { class: "piano-head",
                IconLink { glyph: Glyph::BACK, label: msg::piano_back(), to: back_from_replay(&heading.song) }
                div { class: "piano-status",
                    div { class: "piano-title",
                        h1 { bdi { {wording::song_title(&song.read())} } }
                        small {
                            if let Some(user) = &found.read().user { bdi { "{user}" } " · " }
                            {wording::percent(heading.summary.accuracy)} " · " {wording::plan(&plan)}
                        }
                    }
                    Figures { playback }
                }
                if let Some((record, _)) = found().own {
                    ChallengeButton { record, hint: msg::piano_challenge_hint(), is_icon: true }
                }
                IconButton { glyph: Glyph::LINK, label: msg::share(), onclick: share }
            }
            div { class: "piano-view", Scene { playback } }
            Transport { playback }
        }
    }
}
