//! The form for choosing how to practise a song.

use dioxus::prelude::*;
use tessera_piano::TEMPOS;

use super::Session;
use crate::games::piano::model::plan::{Plan, PlayMode};
use crate::games::piano::model::play::Event;
use crate::games::piano::msg;
use crate::games::piano::screens::controls::BarField;
use crate::games::piano::screens::wording;
use crate::kit::ui::{Check, Choices, Dialog, Glyph, Icon, Problem, Slider};

#[component]
pub fn PracticeDialog(session: Session, onclose: EventHandler<()>) -> Element {
    let mut plan = use_signal(|| session.peek().plan.clone());
    let bar_count = session.read().song.score.bars();
    let bars = plan.read().bars(bar_count);
    let Plan { setup, mode, is_loop, has_metronome, .. } = plan();
    let lacks_notes = use_memo(move || plan.read().lacks_notes(&session.read().song.score));
    let can_fail = mode == PlayMode::InTime && !session.read().song.is_lesson();
    let start = move |_| {
        if !lacks_notes() {
            session.send(Event::Practise(plan()));
        }
    };
    let set_loop = move |is_on| plan.write().is_loop = is_on;
    let set_metronome = move |is_on| plan.write().has_metronome = is_on;
    let set_no_fail = move |is_on| plan.write().setup.no_fail = is_on;
    let set_first_bar = move |bar| plan.write().set_first_bar(bar, bar_count);
    let set_last_bar = move |bar| plan.write().set_last_bar(bar, bar_count);
    rsx! {
        Dialog { title: msg::piano_practise(), onclose,
            Choices {
                label: msg::piano_way(),
                labels: PlayMode::ALL.map(wording::play_mode).map(String::from).to_vec(),
                chosen: mode as usize,
                onchoose: move |index: usize| plan.write().mode = PlayMode::ALL[index],
            }
            Slider {
                label: msg::piano_tempo(),
                value: setup.tempo.into(),
                range: i32::from(*TEMPOS.start())..=i32::from(*TEMPOS.end()),
                step: 5,
                unit: "%",
                onchange: move |tempo| plan.write().setup.tempo = tempo as u8,
            }
            div { class: "piano-bars",
                BarField { label: msg::piano_from_bar(), bar: bars.start, bar_count, onchange: set_first_bar }
                BarField { label: msg::piano_to_bar(), bar: bars.end - 1, bar_count, onchange: set_last_bar }
            }
            div { class: "piano-checks",
                Check { label: msg::piano_loop(), checked: is_loop, onchange: set_loop }
                Check { label: msg::piano_metronome(), checked: has_metronome, onchange: set_metronome }
                if can_fail { Check { label: msg::piano_no_fail(), checked: setup.no_fail, onchange: set_no_fail } }
            }
            if lacks_notes() {
                Problem { text: msg::piano_no_notes().to_owned() }
            } else {
                p { class: "muted small", {msg::piano_practice_hint()} }
            }
            button { class: "button primary", onclick: start,
                Icon { glyph: Glyph::PLAY }
                {msg::piano_start()}
            }
        }
    }
}
