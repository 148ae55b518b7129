//! The further tools: beside the board where there is room, and otherwise in a sheet.

use dioxus::prelude::*;
use tessera_app::platform::random_bytes;
use tessera_life::Algorithm;
use tessera_life::format::Format;
use tessera_life::lab::protocol::{Command, Density, Placing};
use tessera_life::rule::NAMED_RULES;

use super::bars::Buttons;
use super::desk::LabClient;
use super::{SHEET, overlays, patterns, shortcuts, status};
use crate::games::life::msg;
use crate::games::life::screens::preferences::{LAB_COLOUR, LAB_GRID};
use crate::kit::ui::{Check, Choices, FileButton, Glyph, Icon, Menu, Problem};

const ALGORITHMS: [Option<Algorithm>; 3] = [None, Some(Algorithm::Tiles), Some(Algorithm::HashLife)];
/// What follows a rule's colon, without the size.
const GRIDS: [&str; 3] = ["", "T", "P"];

static TAB: GlobalSignal<usize> = Signal::global(|| 0);

#[component]
pub fn Panel(desk: LabClient) -> Element {
    let tabs = [msg::lab_patterns(), msg::lab_editing(), msg::lab_rules(), msg::lab_view(), msg::lab_files()];
    rsx! {
        Choices { label: msg::lab_more(), labels: tabs.map(String::from).to_vec(), chosen: TAB(), onchoose: |tab| *TAB.write() = tab }
        div { class: "lab-tab",
            match TAB() {
                0 => rsx! { patterns::Patterns { desk } },
                1 => rsx! { Editing { desk } },
                2 => rsx! { Rules { desk } },
                3 => rsx! { View { desk } },
                _ => rsx! { Files { desk } },
            }
        }
    }
}

#[component]
fn Editing(desk: LabClient) -> Element {
    let has_selection = desk.controls().read().selection.is_some();
    let actions = vec![
        (Glyph::SELECT, msg::lab_select_all(), Command::SelectAll, true),
        (Glyph::SEARCH, msg::lab_identify(), Command::Identify, true),
        (Glyph::CLEAR, msg::clear(), Command::Clear, true),
        (Glyph::CUT, msg::lab_cut(), Command::Cut, has_selection),
        (Glyph::COPY, msg::lab_copy(), Command::Copy, true),
    ];
    let fill = move |density| {
        *SHEET.write() = false;
        desk.send(Command::Fill(density, u32::from_le_bytes(random_bytes())));
    };
    rsx! {
        p { class: "muted small", if has_selection { {msg::lab_acts_on_selection()} } else { {msg::lab_acts_on_board()} } }
        div { class: "lab-buttons",
            Buttons { desk, actions, named: true }
            button { class: "button", onclick: move |_| { *SHEET.write() = false; shortcuts::paste(desk) }, Icon { glyph: Glyph::PASTE } {msg::lab_paste()} }
            Buttons { desk, actions: overlays::turns(), named: true }
        }
        h2 { {msg::lab_random_fill()} }
        div { class: "lab-buttons three",
            for (density, label) in [(Density::Sparse, msg::lab_sparse()), (Density::Medium, msg::lab_medium()), (Density::Dense, msg::lab_dense())] {
                button { class: "button", onclick: move |_| fill(density), "{label}" }
            }
        }
    }
}

/// A text field with a button. It shows `value` until the player types, and again when `value` changes.
#[component]
fn Entry(
    label: &'static str,
    action: &'static str,
    value: String,
    hint: &'static str,
    onsubmit: EventHandler<String>,
) -> Element {
    rsx! {
        for key in [&value] {
            FreshEntry { key: "{key}", label, action, value: value.clone(), hint, onsubmit }
        }
    }
}

#[component]
fn FreshEntry(
    label: &'static str,
    action: &'static str,
    value: String,
    hint: &'static str,
    onsubmit: EventHandler<String>,
) -> Element {
    let mut typed = use_hook(|| CopyValue::new(value.clone()));
    let submit = move |event: FormEvent| {
        event.prevent_default();
        onsubmit(typed.cloned());
    };
    rsx! {
        form { class: "lab-entry", onsubmit: submit,
            label { class: "field",
                span { "{label}" }
                input { r#type: "text", initial_value: value, placeholder: hint, autocomplete: "off", autocapitalize: "none", spellcheck: false, oninput: move |event| typed.set(event.value()) }
            }
            button { class: "button", r#type: "submit", "{action}" }
        }
    }
}

#[component]
fn Rules(desk: LabClient) -> Element {
    let (controls, notes) = (desk.controls()(), desk.notes()());
    let rule = use_memo(move || desk.controls().read().rule.clone());
    let part = move |index: usize| rule.read().split(':').nth(index).unwrap_or_default().to_owned();
    let (cells, grid) = (part(0), part(1));
    let set_rule = move |text: String| {
        desk.notes().write().rule_problem = None;
        desk.send(Command::Rule(text));
    };
    let set_grid = move |index: usize| {
        let size = Some(part(1))
            .filter(|it| it.starts_with(['T', 'P']) && !it.contains(['+', '-']))
            .map(|it| it[1..].to_owned());
        set_rule(if index == 0 {
            part(0)
        } else {
            format!("{}:{}{}", part(0), GRIDS[index], size.unwrap_or_default())
        });
    };
    let go = move |text: String| {
        desk.notes().write().generation_problem = None;
        if tessera_life::parse_generation(text.trim().trim_start_matches(['+', '-'])).is_some() {
            *SHEET.write() = false;
            shortcuts::focus_board();
        }
        desk.send(Command::GoTo(text));
    };
    let grid_index = GRIDS.iter().position(|letter| grid.get(..1).unwrap_or_default() == *letter);
    rsx! {
        Entry { label: msg::lab_go_to(), action: msg::lab_go(), value: "", hint: "1000, 1e6, 2^30, +50", onsubmit: go }
        Problem { text: notes.generation_problem }
        status::ExactCounts { desk }
        Menu {
            label: msg::lab_named_rule(),
            labels: NAMED_RULES.iter().map(|(name, rule)| format!("{name} · {rule}")).collect::<Vec<_>>(),
            chosen: NAMED_RULES.iter().position(|named| named.1 == cells),
            onchoose: move |index: usize| set_rule(format!("{}:{}", NAMED_RULES[index].1, part(1))),
        }
        Entry { label: msg::lab_rule(), action: msg::lab_apply(), value: controls.rule, hint: "B3/S23", onsubmit: set_rule }
        Problem { text: notes.rule_problem }
        h2 { {msg::lab_grid()} }
        Choices { label: msg::lab_grid(), labels: [msg::lab_plane(), msg::lab_torus(), msg::lab_dead_edge()].map(String::from).to_vec(), chosen: grid_index, onchoose: set_grid }
        if let Some(index @ 1..) = grid_index {
            Entry {
                label: msg::lab_grid_size(),
                action: msg::lab_resize(),
                value: grid[1..].replace(',', " × "),
                hint: "200 × 200",
                onsubmit: move |size: String| set_rule(format!("{}:{}{}", part(0), GRIDS[index], size.split(['×', '*', 'x', 'X', ',', ' ']).filter(|side| !side.is_empty()).collect::<Vec<_>>().join(","))),
            }
        }
        h2 { {msg::lab_algorithm()} }
        if controls.is_bounded {
            p { class: "muted small", {msg::lab_tiles_only()} }
        } else {
            Choices {
                label: msg::lab_algorithm(),
                labels: [msg::lab_automatic(), msg::lab_tiles(), "HashLife"].map(String::from).to_vec(),
                chosen: ALGORITHMS.iter().position(|it| *it == controls.algorithm),
                onchoose: move |index: usize| desk.send(Command::Algorithm(ALGORITHMS[index])),
            }
        }
    }
}

#[component]
fn View(desk: LabClient) -> Element {
    let names =
        [msg::lab_red(), msg::lab_amber(), msg::lab_green(), msg::lab_blue(), msg::lab_violet(), msg::lab_ink()];
    rsx! {
        div {
            Check { label: msg::lab_follow(), checked: desk.controls().read().follows, onchange: move |it| desk.send(Command::Follow(it)) }
            Check { label: msg::lab_grid_lines(), checked: LAB_GRID.is_on(), onchange: |it| LAB_GRID.switch(it) }
        }
        h2 { {msg::lab_colour()} }
        div { class: "lab-colours",
            Choices { label: msg::lab_colour(), labels: names.map(String::from).to_vec(), chosen: LAB_COLOUR.index(), onchoose: |index: usize| LAB_COLOUR.choose(LAB_COLOUR.options[index]) }
        }
        h2 { {msg::lab_controls()} }
        for text in [msg::lab_help_pointer(), msg::lab_help_keys(), msg::lab_help_cursor()] {
            p { class: "muted small", "{text}" }
        }
    }
}

#[component]
fn Files(desk: LabClient) -> Element {
    let exports = |of_selection| {
        let names = ["RLE", msg::lab_plaintext(), "Macrocell", "PNG"];
        Format::ALL
            .into_iter()
            .zip(names)
            .map(|(format, name)| (Glyph::DOWNLOAD, name, Command::Export(format, of_selection), true))
            .collect::<Vec<_>>()
    };
    let open = move |files: Vec<web_sys::File>| {
        *SHEET.write() = false;
        files.into_iter().for_each(|file| shortcuts::open_file(desk, file, Placing::Board));
    };
    let scopes = [(msg::lab_export_board(), false), (msg::lab_export_selection(), true)];
    rsx! {
        FileButton { label: msg::lab_open_file(), accept: "", onchoose: open, Icon { glyph: Glyph::UPLOAD } {msg::lab_open_file()} }
        p { class: "muted small", {msg::lab_formats()} }
        for (title, of_selection) in scopes.into_iter().take(1 + usize::from(desk.controls().read().selection.is_some())) {
            h2 { "{title}" }
            div { class: "lab-buttons", role: "group", aria_label: title, Buttons { desk, actions: exports(of_selection), named: true } }
        }
    }
}
