//! This module indexes MP3 files, which are MPEG audio, layer III.

use super::{BufferedFile, File, Frame, Layout, MAX_FRAMES, big_endian, prefixed_with};

/// A frame's data may begin up to 511 bytes before it, and its sound overlaps the previous frame's.
const WARM_UP_FRAMES: usize = 12;
const KILOBITS: [[u16; 14]; 2] = [
    [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
    [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
];
const MAX_TAG_BYTES: u64 = 4096;

/// Returns a frame's sample rate, its number of samples and its size in bytes.
fn parse_header(header: u64) -> Option<[u64; 3]> {
    if header >> 21 != 0x7ff || header >> 17 & 3 != 1 {
        return None;
    }
    let halvings = [Some(2), None, Some(1), Some(0)][(header >> 19 & 3) as usize]?;
    let rate = [44_100, 48_000, 32_000].get((header >> 10 & 3) as usize)? >> halvings;
    let kilobits = *KILOBITS[halvings.min(1)].get(((header >> 12 & 15) as usize).checked_sub(1)?)?;
    let samples = 1152 >> halvings.min(1);
    Some([rate, samples, samples * 125 * u64::from(kilobits) / rate + (header >> 9 & 1)])
}

pub async fn layout(file: &mut BufferedFile<'_, impl File>) -> Option<Layout> {
    let mut at = match file.bytes_at(0, 10).await? {
        [b'I', b'D', b'3', _, _, _, size @ ..] => 10 + size.iter().fold(0, |size, &byte| size << 7 | u64::from(byte)),
        _ => 0,
    };
    let rate = parse_header(big_endian(file.bytes_at(at, 4).await?))?[0];
    let mut frames = Vec::new();
    while let Some([_, samples, bytes]) =
        file.bytes_at(at, 4).await.map(big_endian).and_then(parse_header).filter(|it| it[0] == rate)
        && at + bytes <= file.file.size()
        && frames.len() < MAX_FRAMES
    {
        frames.push(Frame { bytes: at..at + bytes, samples });
        at += bytes;
    }
    // If more is left than a tag could explain, the file is damaged and the music may continue after the damage.
    (file.file.size() - at <= MAX_TAG_BYTES).then(|| Layout {
        rate,
        frames,
        warm_up_frames: WARM_UP_FRAMES,
        priming: None,
        wrap: prefixed_with(Vec::new()),
    })
}
