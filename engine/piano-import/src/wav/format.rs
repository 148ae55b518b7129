//! A WAV file's format chunk says how its samples are stored.

use std::ops::RangeInclusive;

use audio_codec_algorithms::{decode_alaw, decode_ulaw};

use super::error::WavError;

/// Browsers decode these rates.
const RATES: RangeInclusive<u32> = 3_000..=768_000;
const CHANNELS: RangeInclusive<u16> = 1..=256;
/// A chunk with this tag has the real one further on.
const EXTENSIBLE: u16 = 0xfffe;

#[derive(Clone, Copy)]
pub enum ByteOrder {
    Little,
    Big,
}

impl ByteOrder {
    /// Reads up to eight bytes.
    pub fn number(self, bytes: &[u8]) -> u64 {
        let append = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        match self {
            Self::Little => bytes.iter().rev().fold(0, append),
            Self::Big => bytes.iter().fold(0, append),
        }
    }
}

#[derive(Clone, Copy)]
enum Coding {
    Integer,
    Float,
    ALaw,
    MuLaw,
}

pub struct Format {
    pub rate: u32,
    channels: usize,
    sample_bytes: usize,
    coding: Coding,
    order: ByteOrder,
}

fn coding(tag: u16) -> Result<Coding, WavError> {
    let name = match tag {
        0x01 => return Ok(Coding::Integer),
        0x03 => return Ok(Coding::Float),
        0x06 => return Ok(Coding::ALaw),
        0x07 => return Ok(Coding::MuLaw),
        0x02 => "Microsoft ADPCM",
        0x11 => "IMA ADPCM",
        0x31 => "GSM 6.10",
        0x50 => "MPEG",
        0x55 => "MP3",
        0xff | 0x1610 => "AAC",
        0x160..=0x163 => "WMA",
        0x2000 => "AC-3",
        0xf1ac => "FLAC",
        _ => return Err(WavError::Compressed(format!("0x{tag:04x}"))),
    };
    Err(WavError::Compressed(name.into()))
}

impl Format {
    /// The chunk may be longer than its fields need.
    pub fn read(chunk: &[u8], order: ByteOrder) -> Result<Self, WavError> {
        let field = |at: usize, bytes| chunk.get(at..at + bytes).map(|it| order.number(it)).ok_or(WavError::NoFormat);
        let tag = field(0, 2)? as u16;
        let channels = field(2, 2)? as u16;
        let rate = field(4, 4)? as u32;
        let frame_bytes = field(12, 2)? as u16;
        let coding = coding(if tag == EXTENSIBLE { field(24, 4)? as u16 } else { tag })?;
        let bits = field(14, 2)? as u16;
        if !CHANNELS.contains(&channels) {
            return Err(WavError::Channels(channels));
        } else if !RATES.contains(&rate) {
            return Err(WavError::Rate(rate));
        }
        // Samples of 20 or 24 bits may each have a wider slot, in which they are the high bits.
        let has_wide_slots = bits > 16 && frame_bytes == 4 * channels && matches!(coding, Coding::Integer);
        let sample_bytes = usize::from(bits.div_ceil(8)).max(if has_wide_slots { 4 } else { 0 });
        let kind = match (coding, sample_bytes) {
            (Coding::Integer, 1..=4) | (Coding::Float, 4 | 8) | (Coding::ALaw | Coding::MuLaw, 1) => {
                return Ok(Self { rate, channels: channels.into(), sample_bytes, coding, order });
            }
            (Coding::Integer, _) => "integers",
            (Coding::Float, _) => "floats",
            (Coding::ALaw, _) => "A-law",
            (Coding::MuLaw, _) => "µ-law",
        };
        Err(WavError::SampleSize { bits, kind })
    }

    /// A frame holds one sample of each channel.
    pub fn frame_bytes(&self) -> usize {
        self.channels * self.sample_bytes
    }

    pub fn bytes_per_second(&self) -> u64 {
        u64::from(self.rate) * self.frame_bytes() as u64
    }

    fn sample(&self, bytes: &[u8]) -> f32 {
        let bits = self.order.number(bytes);
        match (self.coding, bytes.len()) {
            // Only samples of one byte have no sign.
            (Coding::Integer, 1) => (bits as f32 - 128.0) / 128.0,
            (Coding::Integer, size) => (bits << (64 - 8 * size)).cast_signed() as f32 / i64::MAX as f32,
            (Coding::Float, 4) => f32::from_bits(bits as u32),
            (Coding::Float, _) => f64::from_bits(bits) as f32,
            (Coding::ALaw, _) => f32::from(decode_alaw(bits as u8)) / 32_768.0,
            (Coding::MuLaw, _) => f32::from(decode_ulaw(bits as u8)) / 32_768.0,
        }
    }

    /// Returns the mean of a frame's channels, with full scale at 1.
    pub fn mix(&self, frame: &[u8]) -> f32 {
        let sum: f32 = frame.chunks_exact(self.sample_bytes).map(|bytes| self.sample(bytes)).sum();
        if sum.is_finite() { sum / self.channels as f32 } else { 0.0 }
    }
}
