//! Tapping along to a beat that is only heard, or only seen.

use std::rc::Rc;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::canvas::Canvas;
use tessera_app::platform::page;
use tessera_piano::Voice;
use tessera_piano::clock::calibrate;

use super::instrument;
use super::look::Look;
use super::paint::pen::Pen;
use crate::games::piano::msg;
use crate::kit::preferences::SOUND;
use crate::kit::ui::{Problem, toast};

const PERIOD_MS: f64 = 750.0;
const TAPS: usize = 16;
/// The first taps are for finding the beat.
const WARM_UP: usize = 4;

/// Notes that pass a line, one for each beat. For a beat that is heard, the line stands alone.
fn paint(canvas: &Canvas, colour: &'static str, since: Option<f64>) {
    canvas.show(move |context, width, height| {
        let (pen, (width, height)) = Pen::begin(context, width, height);
        pen.ink(colour).rect((0.3 * width - 1.0, 0.0), (2.0, height));
        for beats_away in since
            .into_iter()
            .flat_map(|since| (-1..4).map(move |beat| f64::from(beat) - (since / PERIOD_MS).rem_euclid(1.0)))
        {
            pen.oval((0.3 * width + 0.4 * width * beats_away, height / 2.0), (13.0, 9.0), -0.4);
        }
    });
}

/// `ondone` gets the offset, or nothing if the player gave up.
#[component]
pub fn Calibration(is_heard: bool, ondone: EventHandler<Option<i32>>) -> Element {
    let (mut taps, mut has_failed) = (use_signal(Vec::<f64>::new), use_signal(|| false));
    let (mut origin, mut canvas) = (use_signal(|| None), use_signal(|| None::<Rc<Canvas>>));
    use_resource(move || async move {
        let (Some(canvas), colour) = (canvas(), Look::current().paper.hands[0]) else { return };
        instrument::prepare(std::iter::empty()).await;
        let (start, mut beat) = (instrument::clock(page::clock()) + PERIOD_MS, 0);
        origin.set(Some(start));
        loop {
            let at = page::next_frame().await;
            instrument::follow_clock();
            let since = instrument::clock(at) - start;
            beat = beat.max((since / PERIOD_MS).ceil() as i32);
            if is_heard && f64::from(beat - 1) * PERIOD_MS < since {
                instrument::schedule(start + f64::from(beat) * PERIOD_MS, Voice::Click { is_strong: beat % 4 == 0 });
                beat += 1;
            }
            paint(&canvas, colour, (!is_heard).then_some(since));
        }
    });
    use_drop(instrument::hush);
    let mut tap = move |at: f64| {
        taps.write().extend(origin().map(|origin: f64| instrument::clock(at) - origin));
        if taps.len() == TAPS {
            let offset = calibrate(&taps.take()[WARM_UP..], PERIOD_MS);
            has_failed.set(offset.is_none());
            if let Some(ms) = offset {
                toast::notice(msg::piano_calibrated(&ms.to_string())).show();
                ondone(offset);
            }
        }
    };
    let type_tap = move |event: KeyboardEvent| {
        let event = event.as_web_event();
        if !event.repeat() && !["Tab", "Escape"].contains(&event.code().as_str()) {
            event.prevent_default();
            tap(event.time_stamp());
        }
    };
    let problem =
        if is_heard && !SOUND.is_on() { Some(msg::piano_is_muted()) } else { has_failed().then(msg::piano_uneven) };
    rsx! {
        p { if is_heard { {msg::piano_tap_hint_sound()} } else { {msg::piano_tap_hint_picture()} } }
        button {
            class: "piano-tap",
            aria_label: msg::piano_tap(),
            onmounted: |event| page::focus(&event.as_web_event()),
            onpointerdown: move |event| tap(event.as_web_event().time_stamp()),
            onkeydown: type_tap,
            canvas { onmounted: move |event| canvas.set(Canvas::new(event.as_web_event()).map(Rc::new)) }
        }
        progress { aria_label: msg::piano_tap(), max: "{TAPS}", value: "{taps.len()}" }
        Problem { text: problem.map(String::from) }
        button { class: "button", onclick: move |_| ondone(None), {msg::cancel()} }
    }
}
