//! The skin editor: a style, colours and images, beside a live preview.

use std::rc::Rc;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::canvas::Canvas;
use tessera_app::platform::now;
use tessera_core::record::{Content, Key, MAX_BODY_BYTES};
use tessera_piano::Ms;
use tessera_piano::record::{SKIN, decode_skin, encode_skin};
use tessera_piano::skin::{Colour, Skin, Sprite, Style, Tint};

use super::draft::{self, EDITOR, LABEL, PAST, WORK};
use super::dress::{self, DecodedSkin};
use super::preview::{self, Preview};
use super::{images, names};
use crate::games::piano::msg;
use crate::games::piano::routes::{Route, shared_route};
use crate::games::piano::screens::paint::pen::Pen;
use crate::games::piano::screens::paint::usual_colour;
use crate::games::piano::screens::preferences::PIANO_SKIN;
use crate::kit::model::address::Segment;
use crate::kit::records::lookup;
use crate::kit::records::publishing::Credits;
use crate::kit::records::save::{SaveForm, SaveFormState};
use crate::kit::ui::{Choices, FileButton, Glyph, Icon, IconButton, IconLink, Loading, dropped, toast, use_title};

async fn open_own(name: String) -> Result<(), String> {
    let found = lookup::find(SKIN.id, None, name).await?;
    let work = decode_skin(&found.body).map_err(|error| lookup::unreadable(&error))?;
    let label = SaveFormState::of(found.own.ok_or(msg::replay_missing())?.0, found.body.fingerprint());
    EDITOR.restored().await;
    // Changes to this very version that are not saved yet stay.
    if label.loaded != LABEL.peek().loaded {
        draft::open(work, label).await;
    }
    Ok(())
}

#[component]
pub fn PianoSkinEdit(name: ReadSignal<Segment>) -> Element {
    use_resource(move || async move {
        open_own(name().0).await.unwrap_or_else(|problem| toast::failure(problem).show());
        navigator().replace(Route::PianoSkinEditor);
    });
    rsx! { Loading {} }
}

#[component]
pub fn PianoSkinEditor() -> Element {
    use_title(msg::skin_editor());
    let restored = use_resource(|| EDITOR.restored());
    rsx! { if restored().is_some() { Editor {} } else { Loading {} } }
}

fn changed(change: impl FnOnce(&mut Skin)) -> Skin {
    let mut skin = WORK.peek().0.clone();
    change(&mut skin);
    skin
}

async fn take(sprite: Sprite, files: Vec<web_sys::File>) -> Result<(), String> {
    let png = images::import(sprite, files).await?;
    let skin = changed(|skin| _ = skin.images.insert(sprite, png));
    let is_small_enough = encode_skin(&skin, &WORK.peek().1).json().len() <= MAX_BODY_BYTES;
    is_small_enough.then(|| draft::edit(skin)).ok_or(msg::skin_too_large().into())
}

/// As an export file of one record, which the library imports.
fn export() {
    let key = [&*LABEL.peek().name, msg::piano_skin()].into_iter().find_map(|name| Key::new(SKIN.id, name).ok());
    if let Some(key) = key {
        tessera_app::storage::export::one(key, Content::new(draft::body(), None, now()));
    }
}

#[component]
fn Editor() -> Element {
    let (mut dress, at) = (use_signal(Rc::<DecodedSkin>::default), use_signal(|| None::<Ms>));
    // A colour that is still being picked.
    let trial = use_signal(|| None::<(Tint, Colour)>);
    use_resource(move || async move {
        let (mut skin, before) = (WORK.read().0.clone(), dress.peek().clone());
        skin.colours.extend(trial());
        dress.set(DecodedSkin::new(skin, &before).await);
    });
    let saved = LABEL.read().loaded.as_ref().map(|loaded| dress::own_id(&loaded.0.name));
    let groups = [msg::skin_hero(), msg::skin_blocks(), msg::skin_foes(), msg::skin_layers()];
    let group = |sprite| match sprite {
        Sprite::Hero(_) => 0,
        Sprite::Block(_) => 1,
        Sprite::Foe(_) | Sprite::Boss => 2,
        Sprite::Layer(_) => 3,
    };
    let hints = [msg::skin_hero_hint(), msg::skin_blocks_hint(), msg::skin_foes_hint(), msg::skin_layers_hint()];
    rsx! {
        div { class: "page piano piano-workshop", ondragover: |event| event.prevent_default(), ondrop: |event| event.prevent_default(),
            div { class: "piano-head",
                IconLink { glyph: Glyph::BACK, label: msg::piano_back(), to: Route::PianoSkins }
                h1 { {msg::skin_editor()} }
                IconButton { glyph: Glyph::UNDO, label: msg::undo(), repeats: true, disabled: PAST.read().is_empty(), onclick: |()| draft::undo() }
                IconButton { glyph: Glyph::DOWNLOAD, label: msg::skin_export(), onclick: |()| export() }
            }
            Preview { dress: dress(), at }
            div { class: "piano-options",
                SaveForm { editor: &EDITOR, hint: msg::skin_name_hint() }
                if let Some(id) = saved.filter(|id| *id != dress::worn_id()) {
                    button { class: "button primary", onclick: move |_| PIANO_SKIN.choose(&id), {msg::skin_wear()} }
                }
                Credits { origins: WORK.read().1.clone(), route: shared_route }
                h2 { {msg::skin_style()} }
                Choices { label: msg::skin_style(), labels: Style::ALL.map(names::style).map(String::from).to_vec(), chosen: WORK.read().0.style as usize, onchoose: |index: usize| draft::edit(changed(|skin| skin.style = Style::ALL[index])) }
                h2 { {msg::skin_colours()} }
                div { class: "piano-tints", for tint in Tint::ALL { Swatch { tint, trial } } }
                for (index, title) in groups.into_iter().enumerate() {
                    h2 { "{title}" }
                    p { class: "muted small", {hints[index]} }
                    div { class: "piano-slots", for sprite in Sprite::all().filter(|&it| group(it) == index) { Slot { sprite, dress, at } } }
                }
            }
        }
    }
}

#[component]
fn Swatch(tint: Tint, trial: Signal<Option<(Tint, Colour)>>) -> Element {
    let (chosen, style) = WORK.with(|work| (work.0.colours.get(&tint).copied(), work.0.style));
    let settle = move |event: FormEvent| {
        trial.set(None);
        if let Some(colour) = Colour::parse(&event.value()) {
            draft::edit(changed(|skin| _ = skin.colours.insert(tint, colour)));
        }
    };
    let name = names::tint(tint);
    rsx! {
        div {
            label {
                input { r#type: "color", aria_label: msg::skin_colour_of(name), value: "{chosen.unwrap_or(usual_colour(0, style, tint))}", oninput: move |event| trial.set(Colour::parse(&event.value()).map(|colour| (tint, colour))), onchange: settle }
                "{name}"
            }
            if chosen.is_some() {
                IconButton { glyph: Glyph::RESET, label: msg::skin_reset(name), onclick: move |()| draft::edit(changed(|skin| _ = skin.colours.remove(&tint))) }
            }
        }
    }
}

#[component]
fn Slot(sprite: Sprite, dress: ReadSignal<Rc<DecodedSkin>>, at: Signal<Option<Ms>>) -> Element {
    let (mut canvas, name) = (use_signal(|| None::<Rc<Canvas>>), names::sprite(sprite));
    let image = use_memo(move || dress.read().image(sprite).cloned());
    use_effect(move || {
        let (Some(canvas), image) = (canvas(), image()) else { return };
        canvas.show(move |context, width, height| {
            let (pen, size) = Pen::begin(context, width, height);
            image.iter().for_each(|image| {
                let scale = (size.0 / f64::from(image.width())).min(size.1 / f64::from(image.height()));
                let (width, height) = (scale * f64::from(image.width()), scale * f64::from(image.height()));
                pen.image(image, (0, 1), ((size.0 - width) / 2.0, (size.1 - height) / 2.0), (width, height));
            });
        });
    });
    let mut choose = move |files: Vec<web_sys::File>| {
        at.set(Some(preview::moment(sprite)));
        spawn_forever(
            async move { take(sprite, files).await.unwrap_or_else(|problem| toast::failure(problem).show()) },
        );
    };
    rsx! {
        div { ondrop: move |event| choose(dropped(&event)),
            FileButton { label: msg::skin_image_for(name), accept: "image/*", multiple: matches!(sprite, Sprite::Hero(_)), onchoose: choose,
                canvas { aria_hidden: "true", onmounted: move |event| canvas.set(Canvas::new(event.as_web_event()).map(Rc::new)) }
                if image.read().is_none() { Icon { glyph: Glyph::PLUS } }
                "{name}"
            }
            if WORK.read().0.images.contains_key(&sprite) {
                IconButton { glyph: Glyph::CLOSE, label: msg::skin_remove(name), onclick: move |()| draft::edit(changed(|skin| _ = skin.images.remove(&sprite))) }
            }
        }
    }
}
