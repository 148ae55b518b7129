//! This module indexes FLAC files that have one block size, as nearly all do. A FLAC frame does not state its length,
//! so the places to cut are found by searching for frame headers.

use super::{BufferedFile, File, Frame, Layout, big_endian, prefixed_with};

const MAX_BLOCKS: usize = 256;
const CUTS: u64 = 512;
const SEARCHED_BYTES: u64 = 128 << 10;
const HEADER_BYTES: usize = 16;

fn crc8(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |crc, byte| (0..8).fold(crc ^ byte, |crc, _| crc << 1 ^ ((crc >> 7) * 7)))
}

/// Returns the number of the frame that begins here, if its header is intact and of the same kind as the `first`.
fn number(header: &[u8], first: &[u8]) -> Option<u64> {
    if header[..3] != first[..3] || header[3] & 15 != first[3] & 15 {
        return None;
    }
    // The number is written as UTF-8 would write it.
    let length = Some(header[4].leading_ones() as usize).filter(|&ones| ones < 7)?.max(1);
    let number = header[5..4 + length]
        .iter()
        .fold(u64::from(header[4] & 0xff >> length), |sum, byte| sum << 6 | u64::from(byte & 63));
    let size_bytes = [6, 7].iter().position(|&code| code == header[2] >> 4).map_or(0, |index| index + 1);
    let rate_bytes = [12, 13, 14].iter().position(|&code| code == header[2] & 15).map_or(0, |index| index.min(1) + 1);
    (crc8(&header[..=4 + length + size_bytes + rate_bytes]) == 0).then_some(number)
}

pub async fn layout(file: &mut BufferedFile<'_, impl File>) -> Option<Layout> {
    let mut head = file.bytes_at(0, 42).await?.to_vec();
    let size = file.file.size();
    let mut at = 4;
    let block = big_endian(&head[10..12]);
    let rate = big_endian(&head[18..21]) >> 4;
    let total = big_endian(&head[21..26]) & 0xf_ffff_ffff;
    for _ in 0..MAX_BLOCKS {
        let header = big_endian(file.bytes_at(at, 4).await?);
        at += 4 + (header & 0xff_ffff);
        if header >> 31 == 1 {
            break;
        }
    }
    let first = file.bytes_at(at, 4).await.filter(|it| it.starts_with(&[0xff, 0xf8]))?.to_vec();
    let mut frames = Vec::new();
    let mut done = 0;
    while at < size {
        let from = size.min(at + 1 + size / CUTS);
        let mut places = file.bytes_at(from, SEARCHED_BYTES.min(size - from)).await?.windows(HEADER_BYTES).zip(from..);
        let is_ahead = |samples: &u64| (done + 1..total).contains(samples);
        let next = places.find_map(|(header, at)| Some((at, Some(number(header, &first)? * block).filter(is_ahead)?)));
        let (end, samples) = next.unwrap_or((size, total));
        frames.push(Frame { bytes: at..end, samples: samples - done });
        at = end;
        done = samples;
    }
    // A slice keeps only the stream information block, with its length and checksum cleared.
    head[4] = 0x80;
    head[21] &= 0xf0;
    head[22..].fill(0);
    (total > 0).then(|| Layout { rate, frames, warm_up_frames: 0, priming: None, wrap: prefixed_with(head) })
}
