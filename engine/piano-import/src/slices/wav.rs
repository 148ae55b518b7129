//! This module indexes WAV files of uncompressed samples.

use super::{BufferedFile, File, Frame, Layout, MAX_FRAMES, little_endian};

const MAX_CHUNKS: usize = 64;

pub async fn layout(file: &mut BufferedFile<'_, impl File>) -> Option<Layout> {
    let mut at = 12;
    let mut format = Vec::new();
    for _ in 0..MAX_CHUNKS {
        let head = file.bytes_at(at, 8).await?;
        let size = little_endian(&head[4..]);
        match &head[..4] {
            b"fmt " => format = file.bytes_at(at, 8 + size).await?.to_vec(),
            b"data" => return layout_of_samples(format, at + 8, file.file.size().min(at + 8 + size)),
            _ => {}
        }
        at += 8 + size.next_multiple_of(2);
    }
    None
}

fn layout_of_samples(format: Vec<u8>, start: u64, end: u64) -> Option<Layout> {
    let field = |at: usize, bytes: usize| format.get(8 + at..8 + at + bytes).map(little_endian);
    let rate = field(4, 4)?;
    let width = field(12, 2)?;
    // A compressed file fails this check, because its blocks hold more than one sample of each channel.
    let second = Some(rate * width).filter(|&bytes| bytes > 0 && Some(bytes) == field(8, 4))?;
    let frame = |from: u64| {
        let samples = rate.min((end - from) / width);
        Frame { bytes: from..from + samples * width, samples }
    };
    let starts = (0..MAX_FRAMES as u64).map(|index| start + index * second).take_while(|&from| from + width <= end);
    let wrap = move |frames: &[Vec<u8>]| {
        let data = frames.concat();
        let size = |bytes: usize| (bytes as u32).to_le_bytes();
        [&b"RIFF"[..], &size(12 + format.len() + data.len()), b"WAVE", &format, b"data", &size(data.len()), &data]
            .concat()
    };
    Some(Layout { rate, frames: starts.map(frame).collect(), warm_up_frames: 0, priming: None, wrap: Box::new(wrap) })
}
