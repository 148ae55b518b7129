//! Watching a performance again: one's own, or anyone's public one.

use std::rc::Rc;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_core::record::Visibility;
use tessera_piano::record::{self as piano, RESULT, Recording};
use tessera_piano::{Level, Mode, Performance, campaign};

use super::board::{Figures, Scene};
use super::practice::Plan;
use super::screen::{Transport, use_watched_show};
use super::tune::{self, Tune};
use super::{look, words};
use crate::games::piano::msg;
use crate::games::piano::routes::{Route, replay_route};
use crate::kit::model::address::Segment;
use crate::kit::records::lookup::{Found, Opened};
use crate::kit::records::share::share_result;
use crate::kit::ui::{DeadEnd, Glyph, IconButton, IconLink, toast, use_title};

#[component]
pub fn PianoReplay(user: Segment, name: Segment) -> Element {
    opened(Some(user.0), name.0)
}

#[component]
pub fn OwnPianoReplay(name: Segment) -> Element {
    opened(None, name.0)
}

fn opened(user: Option<String>, name: String) -> Element {
    use_title(msg::replay());
    let show = |found: Found| Ok(rsx! { Viewer { recording: piano::verify(&found.body)?, found } });
    let failed = |hint| rsx! { DeadEnd { game: "piano", title: msg::piano_replay_failed(), hint, to: Route::Piano, link: msg::piano_songs() } };
    rsx! { Opened { kind: RESULT.id, user, name, show, failed } }
}

#[component]
fn Viewer(found: ReadSignal<Found>, recording: ReadSignal<Recording>) -> Element {
    let tune = use_memo(move || recording.with(|it| Tune::of(&it.heading.song, &it.text, it.score.clone())));
    let show = use_watched_show();
    use_effect(move || {
        let Recording { heading, score, inputs, .. } = &*recording.read();
        let level = Rc::new(Level::new(score, heading.setup.clone()));
        show.load(Performance::new(level, Mode::Watch(inputs.as_slice().into()), look::offsets()), tune.read().world());
    });
    let heading = recording.read().heading.clone();
    let exit = campaign::find(&heading.song).map_or(Route::Piano, |song| Route::PianoScores { song: song.id.into() });
    let remarks = Plan { setup: heading.setup.clone(), ..Plan::new(heading.setup.hands) }.remarks();
    let is_own_score = campaign::find(&heading.song).is_none() && tune::origin(&heading.song).is_none();
    let share = move |()| {
        let found = found();
        let gives_score_away = is_own_score && found.own.as_ref().is_some_and(|own| own.1 == Visibility::Private);
        let share = move || _ = spawn_forever(share_result(found.clone(), replay_route));
        if gives_score_away {
            toast::notice(msg::piano_share_score()).offering(msg::publish(), share).precious().show()
        } else {
            share()
        }
    };
    rsx! {
        div { class: "piano piano-stage",
            div { class: "piano-head",
                IconLink { glyph: Glyph::BACK, label: msg::piano_back(), to: exit }
                div { class: "piano-title",
                    h1 { bdi { {tune.read().title()} } }
                    small { if let Some(user) = found.read().user.clone() { bdi { "{user}" } " · " } {words::percent(heading.summary.accuracy)} " · {remarks}" }
                }
                Figures { show }
                IconButton { glyph: Glyph::LINK, label: msg::share(), onclick: share }
            }
            div { class: "piano-view", Scene { show } }
            Transport { show }
        }
    }
}
