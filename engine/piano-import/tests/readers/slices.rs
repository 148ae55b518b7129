//! These tests cut sound files into slices. The browser tests check that the slices decode to the whole sound.

use std::ops::Range;

use futures_util::FutureExt;
use tessera_core::random::Random;
use tessera_piano_import::slices::{File, Layout, Slice};

struct Bytes(Vec<u8>);

impl File for Bytes {
    fn size(&self) -> u64 {
        self.0.len() as u64
    }

    async fn read(&self, range: Range<u64>) -> Option<Vec<u8>> {
        Some(self.0[range.start as usize..range.end as usize].to_vec())
    }
}

/// Each file lasts 7.4 seconds.
fn files() -> Vec<(&'static str, Vec<u8>)> {
    let stored =
        |ending| std::fs::read(format!("{}/../../app/e2e/fixtures/sound/tune.{ending}", env!("CARGO_MANIFEST_DIR")));
    let format = b"fmt \x10\0\0\0\x01\0\x01\0\xe8\x03\0\0\xd0\x07\0\0\x02\0\x10\0";
    let wav = [&b"RIFF\0\0\0\0WAVELIST\x01\0\0\0x\0"[..], format, b"data\xff\xff\xff\xff", &[1; 14_800]].concat();
    let mut files = ["mp3", "ogg", "opus", "flac", "m4a"].map(|ending| (ending, stored(ending).unwrap())).to_vec();
    files.push(("wav", wav));
    files
}

fn sliced(bytes: Vec<u8>) -> Option<(f64, Vec<Slice>)> {
    let file = Bytes(bytes);
    let layout = Layout::of(&file).now_or_never().unwrap()?;
    let slices = layout.cuts().into_iter().map(|cut| layout.slice(&file, cut).now_or_never().unwrap());
    Some((layout.seconds(), slices.collect::<Option<_>>()?))
}

#[test]
fn each_format_is_cut_into_slices_of_a_few_seconds() {
    for (ending, bytes) in files() {
        let (seconds, slices) = sliced(bytes.clone()).expect(ending);
        assert!((7.39..7.52).contains(&seconds), "{ending}: {seconds}");
        assert!(slices.len() == 2 && slices.iter().all(|slice| slice.file.len() < bytes.len()), "{ending}");
        assert!((2.0..3.52).contains(&slices[1].new_seconds.unwrap()), "{ending}");
    }
}

#[test]
fn an_mp3_with_a_hole_is_left_to_be_decoded_whole() {
    let mut bytes = files().remove(0).1;
    bytes[9000..10_000].fill(0);
    assert!(sliced(bytes).is_none());
}

#[test]
fn damaged_files_are_cut_or_left_alone() {
    for (ending, whole) in files() {
        let still_cut = (0..400).filter(|&seed| {
            let mut random = Random::new(seed);
            let mut bytes = whole.clone();
            for _ in 0..8 {
                // Headers and indexes are at the two ends.
                let near = random.below([60, 2000][seed as usize % 2]) as usize;
                bytes[[near, whole.len() - 1 - near][random.below(2) as usize]] =
                    [0, 255, random.next_u64() as u8][random.below(3) as usize];
            }
            bytes.truncate(if seed % 4 == 0 { random.below(whole.len() as u64) as usize } else { usize::MAX });
            sliced(bytes).is_some()
        });
        assert!((1..400).contains(&still_cut.count()), "{ending}");
    }
}
