//! The editor: one score as text and as a piano roll, under a preview of its staff and its land.

mod desk;
pub mod draft;
mod files;
mod grid;
mod recording;
mod roll;
mod text;

use desk::{Desk, use_desk};
use dioxus::prelude::*;
use draft::{HISTORY, LABEL, LINKS};
pub use files::{PianoEdit, open_new, open_text};
use tessera_app::platform::page;
use tessera_engine::piano::manual::Manual;
use tessera_engine::piano::{Hand, Ms};
use tessera_engine::record::piano::{SONG, Song};
use wasm_bindgen::JsCast;

use super::board::{Keyboard, Scene};
use super::input::{self, Stroke, use_input};
use super::practice::BarField;
use super::show::{Phase, Show, use_show};
use super::{import, play, tune};
use crate::records::publishing::Credits;
use crate::records::save::{self, Label, SaveForm};
use crate::shell::Route;
use crate::text::msg;
use crate::ui::{Choices, Dialog, FileButton, Glyph, Icon, IconButton, IconLink, Loading, dropped, use_title};

#[component]
pub fn PianoEditor() -> Element {
    use_title(msg::piano_editor());
    let restored = use_resource(draft::restored);
    rsx! { if restored().is_some() { Editor {} } else { Loading {} } }
}

fn ms_at_cursor(desk: Desk) -> Ms {
    let score = &desk.reading.peek().score;
    // Past the end there would be nothing to see but the hero's cheer.
    score.timeline.ms((*desk.cursor.peek()).min(score.notes.last().map_or(0, |last| last.start)), 100)
}

/// Plays from the start of the cursor's bar, or stops.
fn listen(desk: Desk, show: Show) {
    if show.phase() == Phase::Playing {
        show.pause();
        return show.seek(ms_at_cursor(desk));
    }
    let start = desk.reading.with_peek(|it| {
        let (timeline, bar) = (&it.score.timeline, it.score.timeline.bar_at(*desk.cursor.peek()));
        timeline.ms(timeline.bar_start(if bar < it.score.bars() { bar } else { 0 }), 100)
    });
    show.seek(start);
    show.play(0);
}

fn use_preview(desk: Desk) -> Show {
    let show = use_show(move |show, _| show.seek(ms_at_cursor(desk)));
    use_effect(move || {
        show.listen_to(&desk.reading.read().score);
        show.seek(ms_at_cursor(desk));
    });
    use_effect(move || {
        show.back_with(LINKS.read().recording.clone());
        // A new offset is heard at once.
        show.with(|it| it.now()).filter(|_| show.phase() == Phase::Playing).inspect(|&now| show.seek(now));
    });
    use_effect(move || {
        desk.cursor.read();
        show.seek(ms_at_cursor(desk));
    });
    show
}

fn roll() -> Option<web_sys::Element> {
    page::document().query_selector(".piano-roll canvas").ok()?
}

fn is_roll_in_use() -> bool {
    roll().is_some_and(|roll| roll.client_width() > 0) && !page::has_open_dialog()
}

/// Notes that are played go in at the cursor, and those that overlap make a chord.
fn use_entry(desk: Desk, show: Show) -> Callback<Stroke> {
    let mut has_entered = use_hook(|| CopyValue::new(false));
    let onstroke = use_callback(move |stroke| {
        if let Some((pitch, hand)) = show.stroke(stroke).filter(|_| show.phase() != Phase::Playing && is_roll_in_use())
        {
            let at = *desk.cursor.peek();
            desk.add_note(at, pitch, hand.unwrap_or(desk.hand()));
            has_entered.set(desk.error.peek().is_none());
        } else if !show.is_touched() && has_entered.replace(false) {
            desk.step(1);
        }
    });
    let onkey = use_callback(move |event: web_sys::KeyboardEvent| {
        let is_on = |selector| {
            event.target().is_some_and(|it| it.unchecked_into::<web_sys::Element>().matches(selector) == Ok(true))
        };
        let is_command =
            (event.ctrl_key() || event.meta_key()) && !is_on("input[type=text]") && !page::has_open_dialog();
        match event.key().to_lowercase().as_str() {
            "z" if is_command => draft::travel(!event.shift_key()),
            "y" if is_command => draft::travel(false),
            _ if input::is_for_another(&event) || !is_on("canvas, body") => return,
            "arrowleft" => desk.step(-1),
            "arrowright" => desk.step(1),
            "backspace" => desk.delete_back(),
            "enter" => desk.place(desk.cursor.cloned()),
            " " => listen(desk, show),
            _ => return,
        }
        event.prevent_default();
    });
    let onaway = use_callback(move |()| {
        show.pause();
        draft::stash();
    });
    use_input(onstroke, onkey, onaway);
    onstroke
}

#[component]
fn Editor() -> Element {
    let desk = use_desk();
    let mut show = use_preview(desk);
    let onstroke = use_entry(desk, show);
    let (mut tab, mut octave, mut has_menu, mut has_help) =
        (use_signal(|| 0), use_signal(|| 4), use_signal(|| false), use_signal(|| false));
    use_effect(move || {
        show.manuals.set((
            Hand::BOTH.map(|hand| Manual::from_c(hand, octave() - hand as i32)).to_vec(),
            desk.reading.read().score.key,
        ))
    });
    // Only a change is stashed, or a tab that was left open would make its old draft the newest.
    let mut label = use_hook(|| CopyValue::new(LABEL.peek().clone()));
    use_effect(move || _ = (label.replace(LABEL()) != LABEL()).then(draft::stash_soon));
    let is_playing = use_memo(move || show.hud.read().phase == Phase::Playing);
    let head = use_memo(move || {
        if is_playing() {
            desk.reading.read().score.timeline.tick(show.hud.read().now, 100)
        } else {
            desk.cursor.cloned()
        }
    });
    let (bar, bars, has_notes) = desk
        .reading
        .with(|it| (it.score.timeline.bar_at(desk.cursor.cloned()), it.score.bars(), !it.score.notes.is_empty()));
    let go_to_bar = move |bar| {
        let start = desk.reading.peek().score.timeline.bar_start(bar);
        desk.move_cursor(start.into());
    };
    let onsave = |key| save::save(LABEL.signal(), key, std::future::ready(Some(draft::song().encode())));
    let mut has_recording = use_signal(|| false);
    rsx! {
        div { class: "piano piano-editor", "data-tab": ["text", "roll"][tab()], ondragover: |event| event.prevent_default(), ondrop: |event| import::open_first(dropped(&event)),
            div { class: "piano-head",
                IconLink { glyph: Glyph::BACK, label: msg::piano_back(), to: Route::Piano {} }
                h1 { {msg::piano_editor()} }
                Choices { label: msg::piano_view(), labels: [msg::piano_text(), msg::piano_roll()].map(String::from).to_vec(), chosen: tab(), onchoose: move |index| tab.set(index) }
                for (glyph, label, is_back) in [(Glyph::UNDO, msg::undo(), true), (Glyph::REDO, msg::piano_redo(), false)] {
                    IconButton { glyph, label, repeats: true, disabled: HISTORY.with(|it| if is_back { &it.past } else { &it.future }.is_empty()), onclick: move |()| draft::travel(is_back) }
                }
                IconButton { glyph: Glyph::SHEET, label: msg::piano_more(), onclick: move |()| has_menu.set(true) }
            }
            div { class: "piano-view", Scene { show } }
            div { class: "piano-transport",
                button { class: "button primary", disabled: !has_notes, onclick: move |_| listen(desk, show),
                    if is_playing() { Icon { glyph: Glyph::PAUSE } {msg::pause()} } else { Icon { glyph: Glyph::PLAY } {msg::play()} }
                }
                BarField { label: msg::piano_from_bar(), bar, bars: bars + 1, onchange: go_to_bar }
                button { class: "button", disabled: !has_notes || desk.error.read().is_some(), onclick: move |_| play::start(tune::DRAFT, if bar < bars { bar } else { 0 }), Icon { glyph: Glyph::FLAG } {msg::piano_try()} }
            }
            text::TextView { desk }
            // A roll that was hidden has no size to follow the cursor with.
            for key in [tab()] { roll::Roll { key: "{key}", desk, head } }
            div { class: "piano-entry",
                div {
                    for (glyph, label, by) in [(Glyph::PLUS, msg::piano_octave_up(), 1), (Glyph::MINUS, msg::piano_octave_down(), -1)] {
                        IconButton { glyph, label, repeats: true, disabled: !(2..=6).contains(&(octave() + by)), onclick: move |()| octave += by }
                    }
                }
                div { class: "piano-entry-keys", "data-hand": if (desk.tool)() == desk::Tool::Notes(Hand::Left) { "left" } else { "right" }, Keyboard { show, onstroke } }
            }
            SaveForm { kind: SONG.id, hint: msg::piano_name_hint(), label: LABEL.signal(), disabled: false, onsave }
            if has_menu() {
                More { onrecording: move |()| has_recording.set(true), onhelp: move |()| has_help.set(true), onclose: move |()| has_menu.set(false) }
            }
            if has_recording() {
                recording::RecordingDialog { is_playing: is_playing(), onlisten: move |()| listen(desk, show), onclose: move |()| has_recording.set(false) }
            }
            if has_help() { text::Help { onclose: move |()| has_help.set(false) } }
        }
    }
}

#[component]
fn More(onrecording: EventHandler<()>, onhelp: EventHandler<()>, onclose: EventHandler<()>) -> Element {
    let choose = move |chosen| {
        import::open_first(chosen);
        onclose(());
    };
    let then_close = move |action: fn()| {
        move |_| {
            action();
            onclose(());
        }
    };
    let mut is_tuning = use_signal(|| false);
    rsx! {
        if is_tuning() {
            super::settings::Options { onclose }
        } else {
            Dialog { title: msg::piano_more(), onclose,
                Credits { origins: LINKS.read().origins.clone(), route: super::shared_route }
                div { class: "actions stacked",
                    button { class: "button", onclick: then_close(|| draft::open(Song::new(draft::BLANK), Label::new(&SONG))), Icon { glyph: Glyph::PLUS } {msg::piano_new_song()} }
                    FileButton { label: msg::piano_open_file(), accept: "", onchoose: choose, Icon { glyph: Glyph::UPLOAD } {msg::piano_open_file()} }
                    button { class: "button", onclick: move |_| { onclose(()); onrecording(()); }, Icon { glyph: Glyph::NOTE } {msg::piano_recording()} }
                    button { class: "button", onclick: then_close(files::export_text), Icon { glyph: Glyph::DOWNLOAD } {msg::piano_export_text()} }
                    button { class: "button", onclick: then_close(files::export_midi), Icon { glyph: Glyph::DOWNLOAD } {msg::piano_export_midi()} }
                    button { class: "button", onclick: move |_| is_tuning.set(true), Icon { glyph: Glyph::SETTINGS } {msg::piano_options()} }
                    button { class: "button", onclick: move |_| { onclose(()); onhelp(()); }, Icon { glyph: Glyph::BULB } {msg::piano_help()} }
                }
            }
        }
    }
}
