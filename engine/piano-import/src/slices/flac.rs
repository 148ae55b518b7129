//! FLAC with one block size, as nearly all is. Its frames give no length, so some are searched for.

use super::{Buffered, File, Frame, Layout, after, big};

const MAX_BLOCKS: usize = 256;
const CUTS: u64 = 512;
const SEARCHED_BYTES: u64 = 128 << 10;
const HEADER_BYTES: usize = 16;

fn crc8(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |crc, byte| (0..8).fold(crc ^ byte, |crc, _| crc << 1 ^ ((crc >> 7) * 7)))
}

/// The number of the frame that begins here, if it is whole and of the same kind as the `first`.
fn number(header: &[u8], first: &[u8]) -> Option<u64> {
    (header[..3] == first[..3] && header[3] & 15 == first[3] & 15).then_some(())?;
    // The number is written as UTF-8 would write it.
    let length = Some(header[4].leading_ones() as usize).filter(|&ones| ones < 7)?.max(1);
    let number = header[5..4 + length]
        .iter()
        .fold(u64::from(header[4] & 0xff >> length), |sum, byte| sum << 6 | u64::from(byte & 63));
    let size_bytes = [6, 7].iter().position(|&code| code == header[2] >> 4).map_or(0, |index| index + 1);
    let rate_bytes = [12, 13, 14].iter().position(|&code| code == header[2] & 15).map_or(0, |index| index.min(1) + 1);
    (crc8(&header[..=4 + length + size_bytes + rate_bytes]) == 0).then_some(number)
}

pub async fn layout(file: &mut Buffered<'_, impl File>) -> Option<Layout> {
    let (mut head, size, mut at) = (file.at(0, 42).await?.to_vec(), file.file.size(), 4);
    let (block, rate, total) = (big(&head[10..12]), big(&head[18..21]) >> 4, big(&head[21..26]) & 0xf_ffff_ffff);
    for _ in 0..MAX_BLOCKS {
        let header = big(file.at(at, 4).await?);
        at += 4 + (header & 0xff_ffff);
        if header >> 31 == 1 {
            break;
        }
    }
    let first = file.at(at, 4).await.filter(|it| it.starts_with(&[0xff, 0xf8]))?.to_vec();
    let (mut frames, mut done) = (Vec::new(), 0);
    while at < size {
        let from = size.min(at + 1 + size / CUTS);
        let mut places = file.at(from, SEARCHED_BYTES.min(size - from)).await?.windows(HEADER_BYTES).zip(from..);
        let is_ahead = |samples: &u64| (done + 1..total).contains(samples);
        let next = places.find_map(|(header, at)| Some((at, Some(number(header, &first)? * block).filter(is_ahead)?)));
        let (end, samples) = next.unwrap_or((size, total));
        frames.push(Frame { bytes: at..end, samples: samples - done });
        (at, done) = (end, samples);
    }
    // A slice has only this block, with no length and no checksum.
    (head[4], head[21]) = (0x80, head[21] & 0xf0);
    head[22..].fill(0);
    (total > 0).then(|| Layout { rate, frames, run_up: 0, priming: None, wrap: after(head) })
}
