//! The replay viewer shows one of the player's own games, or anyone's public one.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::{files, page};
use tessera_blocks::Replay;
use tessera_blocks::record::{self, Heading, RESULT};

use super::board_canvas::BoardCanvas;
use super::figures::{Counters, FinalFigures};
use super::saved_games::use_saved_games;
use super::{session, words};
use crate::games::blocks::model::figures::clock;
use crate::games::blocks::model::session::{Rival, RivalName};
use crate::games::blocks::model::viewer::{Event, ReplayViewer, SPEEDS};
use crate::games::blocks::msg;
use crate::games::blocks::routes::{Route, replay_route};
use crate::kit::model::address::Segment;
use crate::kit::model::label::file_stem;
use crate::kit::records::lookup::{Found, Opened};
use crate::kit::records::share::share_result;
use crate::kit::together::solo::ChallengeButton;
use crate::kit::ui::{
    Choices, DeadEnd, Glyph, Icon, ModelHandle, use_awake, use_frames, use_model, use_pause_behind_dialogs, use_title,
};

#[component]
pub fn BlocksReplay(user: Segment, name: Segment) -> Element {
    replay_screen(Some(user.0), name.0)
}

#[component]
pub fn OwnBlocksReplay(name: Segment) -> Element {
    replay_screen(None, name.0)
}

fn replay_screen(user: Option<String>, name: String) -> Element {
    use_title(msg::replay());
    let show = |found: Found| {
        let (heading, replay) = record::verify(&found.body)?;
        Ok(rsx! { Viewer { found, heading, replay } })
    };
    let failed = |hint| {
        let title = msg::blocks_replay_failed();
        rsx! { DeadEnd { game: "blocks", title, hint, to: Route::Blocks, link: msg::blocks() } }
    };
    rsx! { Opened { kind: RESULT.id, user, name, show, failed } }
}

#[component]
fn Viewer(found: ReadSignal<Found>, heading: Heading, replay: ReadSignal<Replay>) -> Element {
    use_saved_games();
    let viewer = use_model(|| ReplayViewer::new(replay(), page::clock()), |never, _| match never {});
    let Heading { mode, summary, .. } = heading;
    let title = words::result_title(mode, summary);
    rsx! {
        div { class: "blocks blocks-stage viewing",
            div { class: "blocks-head",
                h1 {
                    "{title}"
                    if let Some(user) = &found.read().user { small { bdi { "{user}" } } }
                }
                ReplayCounters { viewer }
            }
            div { class: "blocks-view", ReplayBoard { viewer } }
            div { class: "blocks-transport",
                Transport { viewer, duration_ms: summary.duration_ms }
                FinalFigures { summary }
                ReplayActions { found, replay, title }
            }
        }
    }
}

#[component]
fn ReplayCounters(viewer: ModelHandle<ReplayViewer>) -> Element {
    let viewer = viewer.read();
    let game = viewer.game();
    rsx! { Counters { mode: game.mode(), summary: game.summary(), level: game.level() } }
}

#[component]
fn ReplayBoard(viewer: ModelHandle<ReplayViewer>) -> Element {
    let mut canvas = use_signal(|| None::<BoardCanvas>);
    // The frame loop follows this memo, so it starts again when the player pauses, or seeks during a pause.
    let paused_at_ms = use_memo(move || (!viewer.read().is_playing).then(|| viewer.read().game().now_ms()));
    let is_playing = move || paused_at_ms().is_none();
    let draw = move |_| {
        if let Some(canvas) = &*canvas.read() {
            canvas.show(viewer.peek().game().clone(), None);
        }
    };
    use_frames(is_playing, move |at| viewer.send(Event::Frame { at }), draw);
    use_awake(is_playing());
    use_pause_behind_dialogs(is_playing, move || viewer.send(Event::PlayOrPause { at: page::clock() }));
    let summary = viewer.read().game().summary();
    rsx! {
        canvas {
            class: "blocks-board",
            "data-testid": "blocks-replay",
            "data-time": "{summary.duration_ms}",
            "data-score": "{summary.score}",
            "data-lines": "{summary.lines}",
            "data-pieces": "{summary.pieces}",
            role: "img",
            aria_label: msg::replay(),
            onmounted: move |event| canvas.set(BoardCanvas::new(event.as_web_event())),
        }
    }
}

#[component]
fn Transport(viewer: ModelHandle<ReplayViewer>, duration_ms: u32) -> Element {
    let ReplayViewer { is_playing, speed_index, .. } = *viewer.read();
    let position_ms = viewer.read().game().now_ms();
    let seek = move |event: FormEvent| {
        if let Ok(to_ms) = event.value().parse() {
            viewer.send(Event::Seek { to_ms });
        }
    };
    let skip = move |event: KeyboardEvent| {
        let skip = match event.key() {
            Key::ArrowLeft => Event::SkipBack,
            Key::ArrowRight => Event::SkipForward,
            _ => return,
        };
        event.prevent_default();
        viewer.send(skip);
    };
    rsx! {
        div { class: "inline",
            button {
                class: "button primary",
                aria_label: if is_playing { msg::pause() } else { msg::play() },
                onclick: move |_| viewer.send(Event::PlayOrPause { at: page::clock() }),
                Icon { glyph: if is_playing { Glyph::PAUSE } else { Glyph::PLAY } }
            }
            input {
                r#type: "range",
                aria_label: msg::blocks_position(),
                aria_valuetext: clock(position_ms.into(), 1),
                max: "{duration_ms}",
                value: "{position_ms}",
                oninput: seek,
                onkeydown: skip,
            }
        }
        Choices {
            label: msg::speed(),
            labels: SPEEDS.map(|(label, _)| label.into()).to_vec(),
            chosen: speed_index,
            onchoose: move |index| viewer.send(Event::ChooseSpeed { index }),
        }
    }
}

#[component]
fn ReplayActions(found: ReadSignal<Found>, replay: ReadSignal<Replay>, title: String) -> Element {
    let race = move |_| {
        let name = found.read().user.clone().map_or(RivalName::You, RivalName::Player);
        session::race(Rival { name, replay: replay() });
    };
    let share = move |_| share_result(found(), replay_route);
    let export = move |_| {
        let file_name = format!("blocks-{}.json", file_stem(&title).to_lowercase());
        files::download(found.read().body.json().as_bytes(), &file_name, "application/json");
    };
    rsx! {
        div { class: "extras",
            Link { class: "button quiet", to: Route::BlocksScores, Icon { glyph: Glyph::LIST } {msg::blocks_scores()} }
            button { class: "button quiet", onclick: race, Icon { glyph: Glyph::FLAG } {msg::blocks_race()} }
            button { class: "button quiet", onclick: share, Icon { glyph: Glyph::LINK } {msg::share()} }
            button { class: "button quiet", onclick: export, Icon { glyph: Glyph::DOWNLOAD } {msg::export_this()} }
            if let Some((record, _)) = found().own {
                ChallengeButton { record, hint: msg::blocks_challenge_hint(), is_icon: true }
            }
        }
    }
}
