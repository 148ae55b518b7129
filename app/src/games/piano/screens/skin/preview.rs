//! A short level with all that a skin can change, as a still picture or in motion.

use std::rc::Rc;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::canvas::Canvas;
use tessera_core::record::Body;
use tessera_piano::hero::Action;
use tessera_piano::record::decode_skin;
use tessera_piano::skin::Sprite;
use tessera_piano::{Hands, Hazard, Ms, Score, notation};

use super::dress::DecodedSkin;
use crate::games::piano::screens::look::Look;
use crate::games::piano::screens::paint::pen::Pen;
use crate::games::piano::screens::paint::{self, Scene};
use crate::games::piano::screens::practice::{Plan, Way};
use crate::games::piano::screens::screen::{Screen, use_watched_show};

const SAMPLE: &str = "1=C 4/4 tempo=120
R: 3 (5 6)_ 5 - | 3 (2 3)_ 1 0 | 3 5 1' - | 6 5 3 - | {boss} 5 3 5 6 | 1' - - - {end} |
L: 0 0 0 {monster} 5, | 0 {beam} 3, 0 0 | {volley} 1, - - 0 | 0 0 0 0 | 1, 0 5, 0 | 1, - - - |";
/// The hero stands on a block, with stones, a platform and a monster ahead.
const STILL_MS: Ms = 400;
/// A still picture is drawn this many pixels high, and then scaled.
const STILL_HEIGHT: f64 = 230.0;

fn sample() -> Score {
    notation::read(SAMPLE).unwrap_or_default()
}

/// A moment of the sample that shows an image.
pub fn moment(sprite: Sprite) -> Ms {
    match sprite {
        Sprite::Hero(Action::Jump) => 1080,
        Sprite::Hero(Action::Land) => 300,
        Sprite::Hero(Action::Attack) => 1580,
        Sprite::Hero(Action::Slide) => 2700,
        Sprite::Hero(Action::Shield) => 4400,
        Sprite::Hero(Action::Cheer) => 12_300,
        Sprite::Foe(Hazard::Beam) => 2000,
        Sprite::Foe(Hazard::Volley) => 3800,
        Sprite::Boss => 8400,
        _ => STILL_MS,
    }
}

#[component]
pub fn Preview(dress: Rc<DecodedSkin>, at: ReadSignal<Option<Ms>>) -> Element {
    let show = use_watched_show();
    use_effect(move || show.listen_to(&sample()));
    use_effect(move || show.seek(at().unwrap_or(STILL_MS)));
    rsx! { Screen { show, dress } }
}

/// Some of the land, without the staff.
#[component]
pub fn Still(dress: ReadSignal<Rc<DecodedSkin>>) -> Element {
    let mut canvas = use_signal(|| None::<Rc<Canvas>>);
    use_effect(move || {
        let (Some(canvas), mut look) = (canvas(), Look::current().dressed(Some(dress()))) else { return };
        let mut performance = Plan { way: Way::Listen, ..Plan::new(Hands::Both) }.performance(&sample());
        let scene = Scene::new(&performance.level, 0).without_staff();
        look.labels = "none";
        performance.seek(STILL_MS);
        canvas.show(move |context, width, height| {
            let (pen, size) = Pen::begin(context, width, height);
            let scale = size.1 / STILL_HEIGHT;
            let size = ((size.0 / scale).max(1.4 * STILL_HEIGHT), STILL_HEIGHT);
            pen.at((0.0, 0.0), scale, 0.0, |pen| {
                paint::draw((pen, size), &performance, &scene, &look, STILL_MS.into())
            });
        });
    });
    rsx! { canvas { class: "piano-still", aria_hidden: "true", onmounted: move |event| canvas.set(Canvas::new(event.as_web_event()).map(Rc::new)) } }
}

/// `None` until its images are decoded, and for a body that is no skin.
pub fn use_dress(body: ReadSignal<Body>) -> Option<Rc<DecodedSkin>> {
    let dress = use_resource(move || async move {
        Some(DecodedSkin::new(decode_skin(&body()).ok()?.0, &DecodedSkin::default()).await)
    });
    dress().flatten()
}

#[component]
fn Thumbnail(body: ReadSignal<Body>) -> Element {
    rsx! { if let Some(dress) = use_dress(body) { Still { dress } } }
}

pub fn thumbnail(body: &Body) -> Option<Element> {
    decode_skin(body).is_ok().then(|| rsx! { Thumbnail { body: body.clone() } })
}
