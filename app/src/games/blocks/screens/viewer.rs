//! Watching a replay: one's own, or anyone's public one.

use std::rc::Rc;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::canvas::Canvas;
use tessera_app::platform::{files, page};
use tessera_blocks::record::{self as blocks, Heading, RESULT};
use tessera_blocks::{Playback, Replay};

use super::play::Counts;
use super::{paint, result, session, shelf, words};
use crate::games::blocks::msg;
use crate::games::blocks::routes::{Route, replay_route};
use crate::kit::model::address::Segment;
use crate::kit::records::lookup::{Found, Opened};
use crate::kit::records::share::share_result;
use crate::kit::ui::{Choices, DeadEnd, Glyph, Icon, use_awake, use_title};

const SPEEDS: [(&str, f64); 5] = [("¼×", 0.25), ("½×", 0.5), ("1×", 1.0), ("2×", 2.0), ("4×", 4.0)];
/// After the page was hidden, the replay goes on from where it was.
const MAX_FRAME_MS: f64 = 250.0;

#[component]
pub fn BlocksReplay(user: Segment, name: Segment) -> Element {
    opened(Some(user.0), name.0)
}

#[component]
pub fn OwnBlocksReplay(name: Segment) -> Element {
    opened(None, name.0)
}

fn opened(user: Option<String>, name: String) -> Element {
    use_title(msg::replay());
    let show = |found: Found| {
        let (heading, replay) = blocks::verify(&found.body)?;
        Ok(rsx! { Viewer { found, heading, replay } })
    };
    let failed = |hint| {
        rsx! { DeadEnd { game: "blocks", title: msg::blocks_replay_failed(), hint, to: Route::Blocks, link: msg::blocks() } }
    };
    rsx! { Opened { kind: RESULT.id, user, name, show, failed } }
}

#[component]
fn Viewer(found: ReadSignal<Found>, heading: Heading, replay: ReadSignal<Replay>) -> Element {
    shelf::use_shelf();
    let (mut at_ms, mut is_playing, mut speed) = (use_signal(|| 0.0), use_signal(|| true), use_signal(|| 2));
    let (mode, end_ms) = (heading.mode, f64::from(heading.summary.duration_ms));
    let mut canvas = use_signal(|| None::<Rc<Canvas>>);
    let mut playback = use_hook(|| CopyValue::new(Playback::new(replay())));
    use_resource(move || async move {
        let mut last = page::clock();
        while is_playing() {
            let now = page::next_frame().await;
            let next = (*at_ms.peek()
                + (now - std::mem::replace(&mut last, now)).clamp(0.0, MAX_FRAME_MS) * SPEEDS[*speed.peek()].1)
                .min(end_ms);
            at_ms.set(next);
            if next >= end_ms {
                is_playing.set(false);
            }
        }
    });
    use_awake(is_playing());
    let game = playback.write().at(at_ms() as u32).clone();
    let (summary, level) = (game.summary(), game.level());
    canvas().inspect(|canvas| paint::show(canvas, game, None));

    let toggle = move |_| {
        if at_ms() >= end_ms {
            at_ms.set(0.0);
        }
        is_playing.toggle();
    };
    let skip = move |event: KeyboardEvent| {
        let by_ms: f64 = match event.key() {
            Key::ArrowLeft => -1000.0,
            Key::ArrowRight => 1000.0,
            _ => return,
        };
        event.prevent_default();
        at_ms.set((at_ms() + by_ms).clamp(0.0, end_ms));
    };
    let user = move || found.read().user.clone();
    let export = move |_| {
        let Found { name, body, .. } = &*found.read();
        files::download(body.json().as_bytes(), &format!("blocks-{}-{name}.json", mode.id()), "application/json");
    };
    rsx! {
        div { class: "blocks blocks-stage viewing",
            div { class: "blocks-head",
                h1 { {words::mode(mode)} " " {words::outcome(mode, heading.summary)} if let Some(user) = user() { small { bdi { "{user}" } } } }
                Counts { mode, summary, level }
            }
            div { class: "blocks-view",
                canvas {
                    class: "blocks-board",
                    "data-testid": "blocks-replay",
                    "data-time": "{summary.duration_ms}",
                    "data-score": "{summary.score}",
                    "data-lines": "{summary.lines}",
                    "data-pieces": "{summary.pieces}",
                    role: "img",
                    aria_label: msg::replay(),
                    onmounted: move |event| canvas.set(Canvas::new(event.as_web_event()).map(Rc::new)),
                }
            }
            div { class: "blocks-transport",
                div { class: "inline",
                    button { class: "button primary", aria_label: if is_playing() { msg::pause() } else { msg::play() }, onclick: toggle,
                        Icon { glyph: if is_playing() { Glyph::PAUSE } else { Glyph::PLAY } }
                    }
                    input {
                        r#type: "range",
                        aria_label: msg::blocks_position(),
                        aria_valuetext: words::clock(summary.duration_ms.into(), 1),
                        max: "{heading.summary.duration_ms}",
                        value: "{summary.duration_ms}",
                        oninput: move |event| event.value().parse::<u32>().into_iter().for_each(|ms| at_ms.set(ms.into())),
                        onkeydown: skip,
                    }
                }
                Choices { label: msg::speed(), labels: SPEEDS.map(|it| it.0.into()).to_vec(), chosen: speed(), onchoose: move |index| speed.set(index) }
                result::Statistics { summary: heading.summary }
                div { class: "extras",
                    Link { class: "button quiet", to: Route::BlocksScores, Icon { glyph: Glyph::LIST } {msg::blocks_scores()} }
                    button { class: "button quiet", onclick: move |_| session::race(user().unwrap_or_else(|| msg::you().into()), replay()), Icon { glyph: Glyph::FLAG } {msg::blocks_race()} }
                    button { class: "button quiet", onclick: move |_| share_result(found(), replay_route), Icon { glyph: Glyph::LINK } {msg::share()} }
                    button { class: "button quiet", onclick: export, Icon { glyph: Glyph::DOWNLOAD } {msg::export_this()} }
                }
            }
        }
    }
}
