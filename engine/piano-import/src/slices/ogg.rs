//! Ogg with one stream of Vorbis or Opus.

use super::{Buffered, File, Frame, Layout, MAX_FRAMES, MAX_READ_BYTES, after, little};

/// A packet may begin on the page before, and its sound overlaps the last packet's.
const RUN_UP: usize = 2;
const OPUS_RATE: u64 = 48_000;
/// Of a page on which no packet ends.
const NO_POSITION: u64 = u64::MAX;

pub async fn layout(file: &mut Buffered<'_, impl File>) -> Option<Layout> {
    let first = file.at(0, 44).await?;
    let (stream, opus) = (little(&first[14..18]), first[28..].starts_with(b"OpusHead").then_some(OPUS_RATE));
    let rate = first[28..].starts_with(b"\x01vorbis").then(|| little(&first[40..])).or(opus)?;
    let (mut frames, mut at, mut start, mut done) = (Vec::new(), 0, 0, 0);
    for _ in 0..MAX_FRAMES {
        let header = file.at(at, 27).await.filter(|it| it.starts_with(b"OggS") && little(&it[14..18]) == stream)?;
        let (position, segments) = (little(&header[6..14]), u64::from(header[26]));
        at += 27 + segments + file.at(at + 27, segments).await?.iter().map(|&it| u64::from(it)).sum::<u64>();
        if position == 0 {
            start = at;
        } else if position != NO_POSITION {
            let samples = position.checked_sub(done).filter(|&samples| samples < MAX_READ_BYTES)?;
            frames.push(Frame { bytes: start..at, samples });
            (start, done) = (at, position);
        }
        if at == file.file.size() {
            let head = file.at(0, frames.first()?.bytes.start).await?.to_vec();
            return Some(Layout { rate, frames, run_up: RUN_UP, priming: None, wrap: after(head) });
        }
    }
    None
}
