//! This module indexes Ogg files that have one stream of Vorbis or Opus.

use super::{BufferedFile, File, Frame, Layout, MAX_FRAMES, MAX_READ_BYTES, little_endian, prefixed_with};

/// A packet may begin on the previous page, and its sound overlaps the previous packet's.
const WARM_UP_FRAMES: usize = 2;
const OPUS_RATE: u64 = 48_000;
/// A page on which no packet ends has this position.
const NO_POSITION: u64 = u64::MAX;

pub async fn layout(file: &mut BufferedFile<'_, impl File>) -> Option<Layout> {
    let first = file.bytes_at(0, 44).await?;
    let stream = little_endian(&first[14..18]);
    let opus = first[28..].starts_with(b"OpusHead").then_some(OPUS_RATE);
    let rate = first[28..].starts_with(b"\x01vorbis").then(|| little_endian(&first[40..])).or(opus)?;
    let mut frames = Vec::new();
    let mut at = 0;
    let mut start = 0;
    let mut done = 0;
    for _ in 0..MAX_FRAMES {
        let header =
            file.bytes_at(at, 27).await.filter(|it| it.starts_with(b"OggS") && little_endian(&it[14..18]) == stream)?;
        let position = little_endian(&header[6..14]);
        let segments = u64::from(header[26]);
        at += 27 + segments + file.bytes_at(at + 27, segments).await?.iter().map(|&it| u64::from(it)).sum::<u64>();
        if position == 0 {
            start = at;
        } else if position != NO_POSITION {
            let samples = position.checked_sub(done).filter(|&samples| samples < MAX_READ_BYTES)?;
            frames.push(Frame { bytes: start..at, samples });
            start = at;
            done = position;
        }
        if at == file.file.size() {
            let head = file.bytes_at(0, frames.first()?.bytes.start).await?.to_vec();
            return Some(Layout {
                rate,
                frames,
                warm_up_frames: WARM_UP_FRAMES,
                priming: None,
                wrap: prefixed_with(head),
            });
        }
    }
    None
}
