//! The player's settings and language, gathered for a canvas that is drawn outside Dioxus.

use std::ops::RangeInclusive;
use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::page;
use tessera_app::platform::web_storage::WebStorage;
use tessera_piano::clock::{OFFSETS_MS, Offsets};
use tessera_piano::manual::Manual;
use tessera_piano::{Grade, Key, Pitch, StaffPosition};

use super::skin::{self, DecodedSkin};
use super::{keys, words};
use crate::games::piano::msg;
use crate::games::piano::screens::preferences::{
    PIANO_DELAY, PIANO_FAR, PIANO_LABELS, PIANO_LINE, PIANO_MIDDLE, PIANO_NEAR, PIANO_RECORDING, PIANO_SPEED,
};
use crate::kit::preferences::{self, Preference};

/// A setting that is a number.
pub struct Dial {
    pub preference: &'static Preference,
    pub range: RangeInclusive<i32>,
    pub step: i32,
    pub unit: &'static str,
    usual: i32,
}

const fn percent(preference: &'static Preference, range: RangeInclusive<i32>, usual: i32) -> Dial {
    Dial { preference, range, step: 5, unit: "%", usual }
}

pub static LINE: Dial = percent(&PIANO_LINE, 10..=60, 25);
pub static SPEED: Dial = percent(&PIANO_SPEED, 50..=250, 100);
pub static LAYERS: [Dial; 3] =
    [percent(&PIANO_FAR, 0..=100, 5), percent(&PIANO_MIDDLE, 0..=100, 20), percent(&PIANO_NEAR, 0..=100, 45)];
pub static RECORDING: Dial = percent(&PIANO_RECORDING, 0..=100, 60);
/// Before the count-in.
pub static DELAY: Dial = Dial { preference: &PIANO_DELAY, range: 0..=10, step: 1, unit: " s", usual: 0 };

impl Dial {
    pub fn get(&self) -> i32 {
        self.preference.text().parse().ok().filter(|value| self.range.contains(value)).unwrap_or(self.usual)
    }

    pub fn share(&self) -> f64 {
        f64::from(self.get()) / 100.0
    }
}

const OFFSET_MEMOS: [&str; 2] = ["piano-audio-offset", "piano-display-offset"];

/// For sound and for the picture. They belong to the device, and do not sync.
pub static OFFSETS: GlobalSignal<[i32; 2]> = Signal::global(|| {
    OFFSET_MEMOS.map(|memo| {
        WebStorage::Device.get(memo).and_then(|ms| ms.parse().ok()).filter(|ms| OFFSETS_MS.contains(ms)).unwrap_or(0)
    })
});
/// Whether the last note came from a computer's keyboard, or is likely to.
pub static IS_TYPING: GlobalSignal<bool> = Signal::global(|| !page::has_coarse_pointer());

pub fn offsets() -> Offsets {
    let [audio, display] = *OFFSETS.peek();
    Offsets { audio, display }
}

pub fn set_offset(index: usize, ms: i32) {
    WebStorage::Device.set(OFFSET_MEMOS[index], Some(&ms.to_string()));
    OFFSETS.write()[index] = ms;
}

/// The colours of the staff.
#[derive(PartialEq)]
pub struct Paper {
    pub sheet: &'static str,
    pub ink: &'static str,
    pub faint: &'static str,
    pub rule: &'static str,
    pub hands: [&'static str; 2],
    pub played: &'static str,
    pub missed: &'static str,
    pub on_key: &'static str,
}

static LIGHT: Paper = Paper {
    sheet: "#fffdf8",
    ink: "#22232b",
    faint: "#615e58",
    rule: "#a9a294",
    hands: ["#6a43d0", "#08798c"],
    played: "#1c7e4b",
    missed: "#c22b2b",
    on_key: "#ffffff",
};
static DARK: Paper = Paper {
    sheet: "#1c1f2b",
    ink: "#eeece6",
    faint: "#a9adbd",
    rule: "#5b6178",
    hands: ["#b39bfa", "#45cfe3"],
    played: "#6fd39b",
    missed: "#ff9a94",
    on_key: "#12141c",
};

#[derive(Clone, PartialEq)]
pub struct Words {
    pub grades: [&'static str; 4],
    /// Early and late.
    pub sides: [&'static str; 2],
    pub dropped: &'static str,
    pub stray: &'static str,
    pub combo: &'static str,
    pub hero: &'static str,
    pub bosses: [&'static str; 3],
}

#[derive(Clone, PartialEq)]
pub struct Look {
    /// The judgement line's place, as a share of the width.
    pub line: f64,
    pub speed: f64,
    pub layer_speeds: [f64; 3],
    /// Nothing moves that need not.
    pub is_calm: bool,
    pub paper: &'static Paper,
    pub dress: Rc<DecodedSkin>,
    pub words: Words,
    /// One of the options of its setting, but not `auto`.
    pub labels: &'static str,
    caps: [Vec<String>; 2],
}

impl Look {
    pub fn current() -> Self {
        let is_calm = page::media_matches("(prefers-reduced-motion: reduce)");
        let layer_speed = |dial: &Dial| if is_calm && dial.preference.text().is_empty() { 0.0 } else { dial.share() };
        Self {
            line: LINE.share(),
            speed: SPEED.share(),
            layer_speeds: LAYERS.each_ref().map(layer_speed),
            is_calm,
            paper: if preferences::is_dark() { &DARK } else { &LIGHT },
            dress: skin::worn(),
            words: Words {
                grades: Grade::ALL.map(words::grade),
                sides: [msg::piano_early(), msg::piano_late()],
                dropped: msg::piano_dropped(),
                stray: msg::piano_stray(),
                combo: msg::piano_combo(),
                hero: msg::piano_hero(),
                bosses: [msg::piano_boss_1(), msg::piano_boss_2(), msg::piano_boss_3()],
            },
            labels: match PIANO_LABELS.get() {
                "auto" if IS_TYPING() => "keys",
                "auto" => "names",
                chosen => chosen,
            },
            caps: keys::caps(),
        }
    }

    /// In another skin than the one that is worn, if there is one.
    pub fn dressed(self, dress: Option<Rc<DecodedSkin>>) -> Self {
        Self { dress: dress.unwrap_or(self.dress), ..self }
    }

    /// What stands with a note, and on its key.
    pub fn label(&self, key: Key, manual: Option<&Manual>, stair: StaffPosition, pitch: Pitch) -> String {
        let cap = || manual.and_then(|it| self.caps[it.hand as usize].get(it.slot(it.fold(pitch))?).cloned());
        match self.labels {
            "keys" => cap().unwrap_or_default(),
            "names" => stair.name(pitch),
            "numbers" => key.numeral(stair, pitch),
            _ => String::new(),
        }
    }
}
