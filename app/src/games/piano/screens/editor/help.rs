//! A summary of the notation.

use dioxus::prelude::*;

use crate::games::piano::msg;
use crate::kit::ui::Dialog;

#[component]
pub fn HelpDialog(onclose: EventHandler<()>) -> Element {
    let rows = [
        ("1=G 3/4 tempo=96", msg::piano_help_header()),
        ("1 2 3 4 5 6 7 0", msg::piano_help_notes()),
        ("1' 1, #4 b7", msg::piano_help_octaves()),
        ("E D C  F# Bb  C5 G3", msg::piano_help_letters()),
        ("1 -  1.  1_  1__", msg::piano_help_lengths()),
        ("(1 2)_  (3: 1 2 3)_", msg::piano_help_groups()),
        ("[1 3 5]  1~ 1", msg::piano_help_chords()),
        ("R:  L:  |  |: :|", msg::piano_help_hands()),
        ("{boss} {end}", msg::piano_help_boss()),
        ("{monster} {beam} {volley}", msg::piano_help_hazards()),
        ("2\n3030405050403020", msg::piano_help_compact()),
    ];
    rsx! {
        Dialog { title: msg::piano_help(), onclose,
            dl { class: "piano-help",
                for (example, meaning) in rows { dt { code { "{example}" } } dd { "{meaning}" } }
            }
            p { class: "muted small", {msg::piano_help_roll()} }
        }
    }
}
