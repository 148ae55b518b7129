//! The phases of a game that runs against the clock.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    /// The game is on screen, and its clock has not started.
    #[default]
    Ready,
    Playing,
    Paused,
    Over,
}

impl Phase {
    /// The value of the board's `data-phase` attribute, which the styles use.
    pub fn id(self) -> &'static str {
        match self {
            Self::Ready => "ready",
            Self::Playing => "playing",
            Self::Paused => "paused",
            Self::Over => "over",
        }
    }
}
