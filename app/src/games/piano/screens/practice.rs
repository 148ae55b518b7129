//! The ways to play a song, and the form for choosing among them.

use std::ops::Range;
use std::rc::Rc;

use dioxus::prelude::*;
use tessera_piano::{Hands, Level, Mode, Performance, Rerun, Score, Setup, TEMPOS, replay};

use super::rival::Rival;
use super::{look, words};
use crate::games::piano::msg;
use crate::kit::ui::{Check, Choices, Dialog, Entered, Glyph, Icon, Slider};

/// A weak bar is practised at this tempo, or at a slower one that was chosen.
const DRILL_TEMPO: u8 = 80;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    InTime,
    Wait,
    Listen,
}

#[derive(Clone, PartialEq)]
pub struct Plan {
    pub setup: Setup,
    pub way: Way,
    pub is_loop: bool,
    pub has_metronome: bool,
    pub rival: Option<Rival>,
}

impl Plan {
    pub fn new(hands: Hands) -> Self {
        Self { setup: Setup::new(hands), way: Way::InTime, is_loop: false, has_metronome: false, rival: None }
    }

    /// Loops a bar, with the one before it as a run-up.
    pub fn drill(&self, bar: u32) -> Self {
        let (tempo, bars) = (self.setup.tempo.min(DRILL_TEMPO), Some(bar.saturating_sub(1)..bar + 1));
        Self { setup: Setup { tempo, bars, no_fail: true, ..self.setup }, is_loop: true, ..self.clone() }
    }

    /// Whether it makes a record: the whole song, played in time.
    pub fn counts(&self) -> bool {
        self.way == Way::InTime && self.setup.bars.is_none()
    }

    /// A ghost runs the whole song at its full tempo, or not at all.
    pub fn raced(&self) -> Option<&Rival> {
        self.rival.as_ref().filter(|_| self.counts() && self.setup.tempo == 100)
    }

    pub fn performance(&self, score: &Score) -> Performance {
        let no_fail = self.setup.no_fail || self.way != Way::InTime;
        let level = Rc::new(Level::new(score, Setup { no_fail, ..self.setup.clone() }));
        let mode = match self.way {
            Way::InTime => Mode::Play,
            Way::Wait => Mode::Wait,
            Way::Listen => Mode::Watch(replay::perfect(&level.chart).into()),
        };
        let ghost = self.raced().map(|rival| Rerun::new(level.chart.clone(), rival.inputs.clone()));
        let mut performance = Performance::new(level, mode, look::offsets());
        performance.ghost = ghost;
        performance.has_metronome = self.has_metronome;
        performance
    }

    /// What sets it apart from plain play.
    pub fn remarks(&self) -> String {
        let bars =
            self.setup.bars.as_ref().map(|bars| msg::piano_bars(&(bars.start + 1).to_string(), &bars.end.to_string()));
        let way = [None, Some(msg::piano_wait()), Some(msg::piano_listen())][self.way as usize].map(String::from);
        let tempo = (self.setup.tempo < 100).then(|| msg::piano_at_tempo(&self.setup.tempo.to_string()));
        [Some(words::hands(self.setup.hands).into()), way, bars, tempo, self.raced().map(Rival::title)]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" · ")
    }
}

#[component]
pub fn HandChoices(ways: Vec<Hands>, chosen: Hands, onchoose: EventHandler<Hands>) -> Element {
    let ways: Vec<Hands> = Hands::ALL.into_iter().filter(|hands| ways.contains(hands)).collect();
    let (labels, chosen) =
        (ways.iter().map(|&hands| words::hands(hands).into()).collect(), ways.iter().position(|&it| it == chosen));
    rsx! {
        if ways.len() > 1 {
            Choices { label: msg::piano_hands(), labels, chosen, onchoose: move |index: usize| onchoose(ways[index]) }
        }
    }
}

/// A field for a bar's number. It counts from 1, and `bar` from 0.
#[component]
pub fn BarField(label: String, bar: u32, bars: u32, onchange: EventHandler<u32>) -> Element {
    let choose = move |text: String| {
        let typed: String = text.chars().map(tessera_core::text::narrow).collect();
        onchange(typed.trim().parse::<u32>().map_or(bar, |number| number.clamp(1, bars) - 1));
    };
    rsx! { Entered { label, class: "piano-bar", value: "{bar + 1}", onchange: choose } }
}

#[component]
pub fn Practice(plan: Plan, bars: u32, onstart: EventHandler<Plan>, onclose: EventHandler<()>) -> Element {
    let mut plan = use_signal(|| plan);
    let Plan { setup, way, is_loop, has_metronome, .. } = plan();
    let Range { start, end } = setup.bars.unwrap_or(0..bars);
    let mut choose_bars =
        move |chosen: Range<u32>| plan.write().setup.bars = Some(chosen).filter(|chosen| *chosen != (0..bars));
    let ways = [msg::piano_in_time(), msg::piano_wait(), msg::piano_listen()].map(String::from).to_vec();
    let tempos = i32::from(*TEMPOS.start())..=i32::from(*TEMPOS.end());
    rsx! {
        Dialog { title: msg::piano_practise(), onclose,
            Choices { label: msg::piano_way(), labels: ways, chosen: way as usize, onchoose: move |index: usize| plan.write().way = [Way::InTime, Way::Wait, Way::Listen][index] }
            Slider { label: msg::piano_tempo(), value: setup.tempo.into(), range: tempos, step: 5, unit: "%", onchange: move |tempo| plan.write().setup.tempo = tempo as u8 }
            div { class: "piano-bars",
                BarField { label: msg::piano_from_bar(), bar: start, bars, onchange: move |bar| choose_bars(bar..end.max(bar + 1)) }
                BarField { label: msg::piano_to_bar(), bar: end - 1, bars, onchange: move |bar| choose_bars(start.min(bar)..bar + 1) }
            }
            div { class: "piano-checks",
                Check { label: msg::piano_loop(), checked: is_loop, onchange: move |it| plan.write().is_loop = it }
                Check { label: msg::piano_metronome(), checked: has_metronome, onchange: move |it| plan.write().has_metronome = it }
                Check { label: msg::piano_no_fail(), checked: setup.no_fail, onchange: move |it| plan.write().setup.no_fail = it }
            }
            p { class: "muted small", {msg::piano_practice_hint()} }
            button { class: "button primary", onclick: move |_| onstart(plan()), Icon { glyph: Glyph::PLAY } {msg::piano_start()} }
        }
    }
}
