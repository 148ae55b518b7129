//! The parts that every screen is made of.

mod controls;
mod dialog;
mod icon;
mod key_button;
mod notes;
mod pager;
pub mod place;
pub mod sound;
mod task;
pub mod toast;
mod window;

pub use controls::{
    Check, Choices, Entered, Field, FileButton, IconButton, IconLink, Menu, SearchField, Slider, dropped,
    is_single_click,
};
pub use dialog::Dialog;
pub use icon::{Glyph, Icon};
pub use key_button::KeyButton;
pub use notes::{DeadEnd, EmptyState, FirstRun, Loading, Problem};
pub use pager::{Pager, page_of};
pub use task::{Task, use_task};
pub use window::{use_awake, use_title};
