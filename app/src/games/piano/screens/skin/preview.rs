//! Shows a skin on the sample level, as a still picture or in motion.

use std::rc::Rc;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::canvas::Canvas;
use tessera_core::record::Body;
use tessera_piano::record::decode_skin;
use tessera_piano::{Hands, Ms, Setup};

use crate::games::piano::model::plan::flawless_performance;
use crate::games::piano::model::playback::Event;
use crate::games::piano::model::skin::{STILL_MS, sample_score};
use crate::games::piano::screens::paint::{self, Appearance, DecodedSkin, LevelLayout, NoteLabels, Pen};
use crate::games::piano::screens::stage::{Preview, use_watched_playback};

/// A still picture is drawn this many pixels high, and then scaled.
const STILL_HEIGHT: f64 = 230.0;

/// The preview jumps to `position` whenever that is written.
#[component]
pub fn SkinPreview(skin: Rc<DecodedSkin>, position: ReadSignal<Ms>) -> Element {
    let playback = use_watched_playback();
    use_effect(move || playback.send(Event::load_for_listening(&sample_score())));
    use_effect(move || playback.send(Event::Seek(position())));
    rsx! { Preview { playback, skin } }
}

/// Shows some of the land, without the staff.
#[component]
pub fn StillPicture(skin: ReadSignal<Rc<DecodedSkin>>) -> Element {
    let mut canvas = use_signal(|| None::<Rc<Canvas>>);
    use_effect(move || {
        let Some(canvas) = canvas() else { return };
        let mut appearance = Appearance::current().with_skin(Some(skin()));
        appearance.labels = NoteLabels::None;
        let mut performance = flawless_performance(&sample_score(), Setup::new(Hands::Both));
        performance.seek(STILL_MS);
        let layout = LevelLayout::new(&performance.level, 0).without_staff();
        canvas.show(move |context, width, height| {
            let (pen, (width, height)) = Pen::begin(context, width, height);
            let scale = height / STILL_HEIGHT;
            let size = ((width / scale).max(1.4 * STILL_HEIGHT), STILL_HEIGHT);
            pen.transformed((0.0, 0.0), scale, 0.0, |pen| {
                paint::draw((pen, size), &performance, &layout, &appearance, STILL_MS.into());
            });
        });
    });
    let mount = move |event: MountedEvent| canvas.set(Canvas::new(event.as_web_event()).map(Rc::new));
    rsx! { canvas { class: "piano-still", aria_hidden: "true", onmounted: mount } }
}

/// Returns the skin once its images have been decoded. A body that is not a skin never gives one.
pub fn use_decoded_skin(body: ReadSignal<Body>) -> Option<Rc<DecodedSkin>> {
    let decoded = use_resource(move || async move {
        let (skin, _) = decode_skin(&body()).ok()?;
        Some(DecodedSkin::decode(skin, &DecodedSkin::default()).await)
    });
    decoded().flatten()
}

#[component]
fn SkinThumbnail(body: ReadSignal<Body>) -> Element {
    let skin = use_decoded_skin(body);
    rsx! { if let Some(skin) = skin { StillPicture { skin } } }
}

pub fn thumbnail(body: &Body) -> Option<Element> {
    decode_skin(body).is_ok().then(|| rsx! { SkinThumbnail { body: body.clone() } })
}
