//! This crate holds Piano Runner's scores, the levels that are made from them, and the judging of a performance.

mod accompaniment;
pub mod campaign;
mod chart;
pub mod clock;
mod difficulty;
pub mod hero;
mod judge;
pub mod key_range;
mod level;
pub mod notation;
mod performance;
mod pitch;
pub mod record;
pub mod replay;
pub mod report;
mod rhythm;
mod run;
mod score;
pub mod skin;
pub mod staff;
pub mod synth;
mod tally;
pub mod terrain;
mod time;

pub use chart::{Chart, Cue, Fight, Phrase, Setup, TEMPOS};
pub use judge::{Boss, Ending, Event, Judge, Mark};
pub use level::{Level, Placed, Sound, Voice};
pub use performance::{Mode, Performance};
pub use pitch::{Key, Pitch, StaffPosition};
pub use replay::Input;
pub use rhythm::NoteValue;
pub use run::{Rerun, Run};
pub use score::{Hand, Hands, Hazard, MAX_MS, MAX_NOTES, MAX_TICKS, Note, Score};
pub use tally::{FULL_ACCURACY, FULL_HEALTH, GOOD_MS, Grade, Summary, Tally, WINDOWS_MS};
pub use tessera_core::record::gallery::Difficulty;
pub use time::{BEAT, Meter, Ms, STEP, Tempo, Tick, Timeline};
