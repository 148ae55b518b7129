//! This module indexes AAC in an MP4 file. Its slices are ADTS streams, which need no index of their own.

use super::{BufferedFile, File, Frame, Layout, MAX_FRAMES, big_endian};

const RATES: [u64; 12] = [96_000, 88_200, 64_000, 48_000, 44_100, 32_000, 24_000, 22_050, 16_000, 12_000, 11_025, 8000];
const FRAME_SAMPLES: u64 = 1024;
const LOW_COMPLEXITY: u64 = 2;
const MAX_BOXES: usize = 64;

/// Returns the contents of each box that has this name.
fn boxes<'a>(mut bytes: &'a [u8], name: &'a str) -> impl Iterator<Item = &'a [u8]> {
    let all =
        std::iter::from_fn(move || bytes.split_off(..big_endian(bytes.get(..4)?) as usize).filter(|it| it.len() >= 8));
    all.filter_map(move |whole| whole[4..].strip_prefix(name.as_bytes()))
}

fn box_at_path<'a>(bytes: &'a [u8], path: &'a str) -> Option<&'a [u8]> {
    path.split('/').try_fold(bytes, |bytes, name| boxes(bytes, name).next())
}

fn after_marker<'a>(bytes: &'a [u8], mark: &[u8]) -> Option<&'a [u8]> {
    bytes.windows(mark.len()).position(|it| it == mark).map(|at| &bytes[at + mark.len()..])
}

/// Returns the first two bytes of the codec's settings, which lie inside three nested descriptors.
fn settings(table: &[u8]) -> Option<u64> {
    let mut bytes = after_marker(box_at_path(table, "stsd")?, b"esds")?;
    for (skipped, tag) in [(4, 3), (3, 4), (13, 5)] {
        bytes = bytes.get(skipped..)?.strip_prefix(&[tag])?;
        bytes = &bytes[bytes.iter().position(|&length| length < 0x80)? + 1..];
    }
    bytes.get(..2).map(big_endian)
}

/// Reads the number of priming samples from the edit list, or else from iTunes' tag.
fn priming(movie: &[u8], track: &[u8]) -> Option<u64> {
    let edited = || box_at_path(track, "edts/elst")?.strip_prefix(&[0])?.get(11..15).map(big_endian);
    let tagged = || {
        let digits = after_marker(after_marker(movie, b"iTunSMPB")?, b"data")?.get(18..26)?;
        u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    Some(edited().filter(|&samples| samples > 0).or_else(tagged).unwrap_or(0))
        .filter(|&samples| samples < 16 * FRAME_SAMPLES)
}

fn frames(table: &[u8]) -> Option<Vec<Frame>> {
    let mut sizes = box_at_path(table, "stsz")?.get(12..)?.chunks_exact(4).map(big_endian).take(MAX_FRAMES);
    let mut runs = box_at_path(table, "stsc")?.get(8..)?.chunks_exact(12).peekable();
    let mut frames = Vec::new();
    let mut count = 0;
    for (mut at, chunk) in box_at_path(table, "stco")?.get(8..)?.chunks_exact(4).map(big_endian).zip(1..) {
        count = runs.next_if(|run| big_endian(&run[..4]) == chunk).map_or(count, |run| big_endian(&run[4..8]));
        for size in sizes.by_ref().take(count as usize) {
            frames.push(Frame { bytes: at..at + size, samples: FRAME_SAMPLES });
            at += size;
        }
    }
    sizes.next().is_none().then_some(frames)
}

fn layout_of_movie(movie: &[u8]) -> Option<Layout> {
    let (track, table, settings) = boxes(movie, "trak").find_map(|track| {
        let table = box_at_path(track, "mdia/minf/stbl")?;
        Some((track, table, settings(table).filter(|settings| settings >> 11 == LOW_COMPLEXITY)?))
    })?;
    let rate_index = settings >> 7 & 15;
    let channels = Some(settings >> 3 & 15).filter(|it| (1..8).contains(it))?;
    let header = 0xfff1 << 40 | (LOW_COMPLEXITY - 1) << 38 | rate_index << 34 | channels << 30 | 0x7ff << 2;
    let framed = move |frame: &Vec<u8>| [&(header | (frame.len() as u64 + 7) << 13).to_be_bytes()[1..], frame].concat();
    let wrap = Box::new(move |frames: &[Vec<u8>]| frames.iter().flat_map(framed).collect());
    let rate = *RATES.get(rate_index as usize)?;
    let priming = Some(priming(movie, track)?);
    Some(Layout { rate, frames: frames(table)?, warm_up_frames: 2, priming, wrap })
}

pub async fn layout(file: &mut BufferedFile<'_, impl File>) -> Option<Layout> {
    let mut at = 0;
    for _ in 0..MAX_BOXES {
        let header = file.bytes_at(at, 16).await?;
        let size = if big_endian(&header[..4]) == 1 { big_endian(&header[8..]) } else { big_endian(&header[..4]) };
        if &header[4..8] == b"moov" {
            return layout_of_movie(file.bytes_at(at + 8, size.checked_sub(8)?).await?);
        }
        at = at.checked_add(size)?;
    }
    None
}
