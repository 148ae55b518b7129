//! This module follows how loudly a part is played. A dynamic of 0 silences its notes.

use tessera_piano::Tick;

use super::passes::Passes;
use super::tree::{Element, non_negative};

/// MusicXML's dynamics are percentages of this force.
const FORTE: f64 = 90.0;

/// Reads the `dynamics` of a `<note>` or a `<sound>` as a force out of 127.
pub fn force(element: Element) -> Option<u8> {
    let percent = element.attribute("dynamics").and_then(non_negative)?;
    Some(if percent == 0.0 { 0 } else { ((percent * FORTE / 100.0) as u8).clamp(1, 127) })
}

#[derive(Clone, Copy)]
pub struct Loudness {
    pub force: u8,
    pub silent_passes: Passes,
}

pub struct Dynamic {
    pub at: Tick,
    pub passes: Passes,
    /// A dynamic that is only printed has no force, but it still ends a silence.
    pub force: Option<u8>,
}

impl Loudness {
    pub const USUAL: Self = Self { force: 80, silent_passes: Passes::NONE };

    fn after(self, dynamic: &Dynamic) -> Self {
        match dynamic.force {
            Some(0) => Self { silent_passes: self.silent_passes.with(dynamic.passes), ..self },
            force => {
                Self { force: force.unwrap_or(self.force), silent_passes: self.silent_passes.without(dynamic.passes) }
            }
        }
    }

    /// Moves on through one bar's dynamics, and returns a function that gives the loudness at each place in that bar. A
    /// file lists one voice after another, so the order of its elements is not that of time.
    pub fn through(&mut self, mut dynamics: Vec<Dynamic>) -> impl Fn(Tick) -> Self + use<> {
        dynamics.sort_by_key(|dynamic| (dynamic.at, dynamic.force.is_some()));
        let mut levels = vec![(0, *self)];
        for dynamic in dynamics {
            *self = self.after(&dynamic);
            levels.push((dynamic.at, *self));
        }
        move |at| levels[levels.partition_point(|level| level.0 <= at) - 1].1
    }
}
