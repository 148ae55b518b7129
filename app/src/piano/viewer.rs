//! Watching a performance again: one's own, or anyone's public one.

use std::rc::Rc;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::address::Segment;
use tessera_app::platform::page;
use tessera_engine::piano::{Level, Mode, Ms, Performance, Score, campaign};
use tessera_engine::record::Visibility;
use tessera_engine::record::piano::{self, RESULT, Recording};
use wasm_bindgen::JsCast;

use super::board::{Figures, Scene};
use super::practice::Plan;
use super::show::{Phase, Show, use_show};
use super::skin::Dress;
use super::tune::{self, Tune};
use super::{look, replay_route, words};
use crate::records::lookup::{Found, Opened};
use crate::records::share::share_result;
use crate::shell::Route;
use crate::text::msg;
use crate::ui::{DeadEnd, Glyph, Icon, IconButton, IconLink, toast, use_title};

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
    let failed = |hint| rsx! { DeadEnd { game: "piano", title: msg::piano_replay_failed(), hint, to: Route::Piano {}, link: msg::piano_songs() } };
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
    let exit =
        campaign::find(&heading.song).map_or(Route::Piano {}, |song| Route::PianoScores { song: song.id.into() });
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

/// A score that plays itself at once.
#[component]
pub fn Audition(score: ReadSignal<Rc<Score>>) -> Element {
    let show = use_watched_show();
    use_effect(move || {
        show.listen_to(&score.read());
        show.play(0);
    });
    rsx! { Screen { show } }
}

/// A show that takes no keys, and pauses when the player leaves.
pub fn use_watched_show() -> Show {
    let show = use_show(|_, _| {});
    let on_event = use_callback(move |event: web_sys::Event| match event.dyn_ref::<web_sys::KeyboardEvent>() {
        Some(key) => _ = (key.code() == "Escape").then(|| show.pause()),
        None => _ = (!page::is_visible()).then(|| show.pause()),
    });
    use_hook(|| {
        Rc::new(page::listen_to(&page::document(), ["keydown", "visibilitychange"], move |event| {
            on_event(event.clone())
        }))
    });
    show
}

/// A small picture of a show, with its controls.
#[component]
pub fn Screen(show: Show, dress: Option<Rc<Dress>>) -> Element {
    rsx! { div { class: "piano-screen", div { class: "piano-view", Scene { show, dress } } Transport { show } } }
}

#[component]
fn Transport(show: Show) -> Element {
    let hud = show.hud.cloned();
    let (end, is_playing) = (show.length(), hud.phase == Phase::Playing);
    let toggle = move |_| {
        if is_playing {
            return show.pause();
        } else if show.with(|it| it.judge().ending.is_some()) == Some(true) {
            show.seek(0);
        }
        show.play(0);
    };
    rsx! {
        div { class: "piano-transport",
            button { class: "button primary", aria_label: if is_playing { msg::pause() } else { msg::play() }, onclick: toggle, Icon { glyph: if is_playing { Glyph::PAUSE } else { Glyph::PLAY } } }
            input {
                r#type: "range",
                aria_label: msg::piano_position(),
                aria_valuetext: words::minutes(hud.now),
                max: "{(end + 999) / 1000}",
                value: "{hud.now.max(0) / 1000}",
                oninput: move |event| event.value().parse::<Ms>().into_iter().for_each(|seconds| show.seek(1000 * seconds)),
            }
            span { class: "muted small", {words::minutes(hud.now.min(end))} " / " {words::minutes(end)} }
        }
    }
}
