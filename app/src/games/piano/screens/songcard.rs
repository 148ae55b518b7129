//! The card that stands before a song, and in a pause.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::page;
use tessera_core::record::Key;
use tessera_core::record::gallery::Origin;
use tessera_piano::record::{SONG, Song};

use super::backing::Whereabouts;
use super::play::Session;
use super::practice::{HandChoices, Plan, Practice, Way};
use super::result::Stars;
use super::shelf::SHELF;
use super::tune::{self, Tune};
use super::{settings, words};
use crate::games::piano::msg;
use crate::games::piano::routes::{Route, shared_route};
use crate::kit::model::address::Segment;
use crate::kit::preferences::SOUND;
use crate::kit::records::publishing::{self, Credits, Publishing};
use crate::kit::records::share::copy_link;
use crate::kit::ui::{Glyph, Icon};

#[component]
pub fn SongCard(session: Session, is_paused: bool) -> Element {
    let (mut is_practising, mut is_tuning) = (use_signal(|| false), use_signal(|| false));
    let (tune, plan) = (session.tune.cloned(), session.plan.cloned());
    let (hands, song) = (plan.setup.hands, Segment::from(&*tune.id));
    let best =
        SHELF.read().as_ref().and_then(|shelf| shelf.best_at(&tune, Some(hands)).map(|best| best.heading.summary));
    let focus = |event: MountedEvent| page::focus(&event.as_web_event());
    let title = if is_paused { msg::piano_paused().into() } else { tune.title() };
    rsx! {
        section { class: "piano-card", aria_label: "{title}",
            div {
                h2 { bdi { "{title}" } }
                if !is_paused {
                    p { class: "muted small", bdi { {tune.credit()} } if !tune.credit().is_empty() { " · " } {words::minutes(tune.score.timeline.ms(tune.score.length, 100))} " · " {words::difficulty(tune.score.difficulty())} }
                    if let Some(Origin { owner, .. }) = tune::origin(&tune.id) {
                        p { class: "muted small", {msg::piano_shared_by()} " " Link { to: Route::PianoAuthor { user: owner.as_str().into() }, bdi { "{owner}" } } }
                    }
                    Credits { origins: tune.links.origins.clone(), route: shared_route }
                    if let Some(backing) = tune.links.recording.clone().filter(|_| tune::origin(&tune.id).is_none()) { Whereabouts { backing } }
                    if let Some(best) = best { p { class: "piano-best", Stars { count: best.stars } {words::percent(best.accuracy)} } }
                }
            }
            if is_paused {
                button { class: "button primary", onmounted: focus, onclick: move |_| session.show.play(0), Icon { glyph: Glyph::PLAY } {msg::piano_resume()} }
            } else {
                if !session.is_lesson() {
                    HandChoices { ways: tune.score.ways(), chosen: hands, onchoose: move |hands| session.arrange(session.plain(hands)) }
                }
                button { class: "button primary", onmounted: focus, onclick: move |_| session.begin(session.plain(hands)), Icon { glyph: Glyph::PLAY } {msg::play()} }
            }
            div { class: "piano-choices",
                if is_paused {
                    button { class: "button", onclick: move |_| session.begin(session.plan.cloned()), Icon { glyph: Glyph::RESET } {msg::piano_restart()} }
                    button { class: "button", onclick: move |_| session.arrange(session.plain(hands)), Icon { glyph: Glyph::CLOSE } {msg::piano_stop()} }
                } else {
                    button { class: "button", onclick: move |_| session.begin(Plan { way: Way::Listen, ..Plan::new(hands) }), Icon { glyph: Glyph::NOTE } {msg::piano_listen()} }
                }
                button { class: "button", onclick: move |_| is_practising.set(true), Icon { glyph: Glyph::TARGET } {msg::piano_practise()} }
            }
            if !is_paused { Sharing { tune: session.tune } }
            if !SOUND.is_on() {
                button { class: "button quiet", onclick: |_| SOUND.switch(true), {msg::piano_unmute()} }
            }
            div { class: "piano-choices",
                button { class: "button quiet", onclick: move |_| is_tuning.set(true), Icon { glyph: Glyph::SETTINGS } {msg::piano_options()} }
                if !is_paused && tune.id != tune::DRAFT && !session.is_lesson() {
                    Link { class: "button quiet", to: Route::PianoScores { song: song.clone() }, Icon { glyph: Glyph::LIST } {msg::piano_scores()} }
                    Link { class: "button quiet", to: Route::PianoEdit { song }, Icon { glyph: Glyph::EDIT } if tune::origin(&tune.id).is_some() { {msg::piano_remix()} } else { {msg::edit()} } }
                }
            }
        }
        if is_practising() {
            Practice { plan, bars: tune.score.bars(), onstart: move |plan| session.begin(plan), onclose: move |()| is_practising.set(false) }
        }
        if is_tuning() {
            settings::Options { onclose: move |()| is_tuning.set(false) }
        }
    }
}

/// Publishing one's own song, or keeping someone else's.
#[component]
fn Sharing(tune: ReadSignal<Tune>) -> Element {
    let (mut is_open, id) = (use_signal(|| false), tune.read().id.clone());
    if let Some(origin) = tune::origin(&id) {
        let (name, address) = (origin.name.clone(), origin.clone());
        let keep = move |_| {
            let (name, song) = (
                name.clone(),
                tune.with_peek(|it| tune::copy_of(&it.id, Song { text: it.text.to_string(), links: it.links.clone() })),
            );
            spawn_forever(async move { _ = publishing::keep_copy(SONG.id, &name, song.encode()).await });
        };
        let share = move |_| {
            let address = address.clone();
            copy_link(Some(address.owner.clone()), None, move |_| shared_route(address.clone()))
        };
        return rsx! {
            div { class: "piano-choices",
                button { class: "button", onclick: keep, Icon { glyph: Glyph::DOWNLOAD } {msg::keep_copy()} }
                button { class: "button", onclick: share, Icon { glyph: Glyph::LINK } {msg::copy_link()} }
            }
        };
    }
    let Some(record) = tune::own_name(&id).and_then(|name| Key::new(SONG.id, name).ok()) else { return rsx! {} };
    let name = record.name.clone();
    rsx! {
        button { class: "button", onclick: move |_| is_open.set(true), Icon { glyph: Glyph::GLOBE } {msg::share()} }
        if is_open() {
            Publishing { record, hint: msg::piano_publish_hint(), route: move |owner| shared_route(Origin { owner, name: name.clone() }), onclose: move |()| is_open.set(false) }
        }
    }
}
