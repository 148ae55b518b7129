//! These say why a WAV file is refused, or what is odd about one that could be read.

use std::io;

use crate::transcribe::NoMusic;

#[derive(Debug, thiserror::Error)]
pub enum WavError {
    #[error("the WAV header is cut short, or no sound follows it")]
    CutShort,
    #[error("the WAV header has no whole format chunk before its sound")]
    NoFormat,
    #[error("the WAV format {0} is not supported; save the sound as PCM")]
    Compressed(String),
    #[error("WAV samples of {bits}-bit {kind} are not supported; integers have up to 32 bits, and floats 32 or 64")]
    SampleSize { bits: u16, kind: &'static str },
    #[error("the sample rate, {0} Hz, is outside the limits of 3,000 to 768,000 Hz")]
    Rate(u32),
    #[error("the number of channels, {0}, is outside the limits of 1 to 256")]
    Channels(u16),
    #[error("the sample rate cannot be converted: {0}")]
    Resampling(String),
    #[error(transparent)]
    NoMusic(#[from] NoMusic),
    #[error(transparent)]
    Io(io::Error),
}

impl From<io::Error> for WavError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::CutShort } else { Self::Io(error) }
    }
}

/// The sound is not as long as the header says. Lengths are in seconds.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum LengthWarning {
    #[error("the recording is cut short, and has only {found:.1} of its {stated:.1} seconds")]
    CutShort { found: f64, stated: f64 },
    #[error("the header gives a length of {stated:.1} seconds, so what the file holds after that was left out")]
    Surplus { stated: f64 },
}
