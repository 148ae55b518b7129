//! This module cuts a sound file into small files of a few seconds each, without decoding it.
//!
//! A browser decodes only whole files, and needs up to three times the decoded size to do so, which is over 300 MiB for
//! five minutes. A file that is not understood here is left for the browser to decode whole.

mod flac;
mod mp3;
mod mp4;
mod ogg;
mod wav;

use std::ops::Range;

const SLICE_SECONDS: u64 = 4;
const BUFFER_BYTES: u64 = 256 << 10;
/// No single read, such as that of an index, is larger than this.
const MAX_READ_BYTES: u64 = 16 << 20;
const MAX_FRAMES: usize = 200_000;

pub trait File {
    fn size(&self) -> u64;
    /// The range always lies within the file.
    fn read(&self, range: Range<u64>) -> impl Future<Output = Option<Vec<u8>>>;
}

struct BufferedFile<'a, F> {
    file: &'a F,
    start: u64,
    bytes: Vec<u8>,
}

impl<F: File> BufferedFile<'_, F> {
    /// Returns `count` bytes from `start`, or `None` if the file ends before them or they are too many.
    async fn bytes_at(&mut self, start: u64, count: u64) -> Option<&[u8]> {
        let end = start.checked_add(count).filter(|&end| end <= self.file.size() && count <= MAX_READ_BYTES)?;
        if start < self.start || end > self.start + self.bytes.len() as u64 {
            self.bytes = self.file.read(start..end.max(start + BUFFER_BYTES).min(self.file.size())).await?;
            self.start = start;
        }
        self.bytes.get((start - self.start) as usize..(end - self.start) as usize)
    }
}

fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// A frame is a stretch of the file before which the file can be cut.
struct Frame {
    bytes: Range<u64>,
    samples: u64,
}

/// This function wraps some frames into a file that can be decoded alone.
type Wrap = Box<dyn Fn(&[Vec<u8>]) -> Vec<u8>>;

fn prefixed_with(head: Vec<u8>) -> Wrap {
    Box::new(move |frames| [&head[..], &frames.concat()].concat())
}

pub struct Layout {
    rate: u64,
    frames: Vec<Frame>,
    /// A decoder needs this many earlier frames before its output is right.
    warm_up_frames: usize,
    /// This many samples are dropped from the start. It is `None` if the decoder finds the number in the first slice
    /// itself.
    priming: Option<u64>,
    wrap: Wrap,
}

pub struct Slice {
    pub file: Vec<u8>,
    /// Only this much at the end of the decoded slice is new. It is `None` if the whole slice is new.
    pub new_seconds: Option<f64>,
}

impl Layout {
    pub async fn of(file: &impl File) -> Option<Self> {
        let file = &mut BufferedFile { file, start: 0, bytes: Vec::new() };
        let layout = match file.bytes_at(0, 12).await? {
            [b'R', b'I', b'F', b'F', .., b'W', b'A', b'V', b'E'] => wav::layout(file).await,
            [b'f', b'L', b'a', b'C', ..] => flac::layout(file).await,
            [b'O', b'g', b'g', b'S', ..] => ogg::layout(file).await,
            [_, _, _, _, b'f', b't', b'y', b'p', ..] => mp4::layout(file).await,
            _ => mp3::layout(file).await,
        };
        layout.filter(|it| it.rate > 0 && (1..MAX_FRAMES).contains(&it.frames.len()))
    }

    fn seconds_of(&self, frames: Range<usize>) -> f64 {
        self.frames[frames].iter().map(|frame| frame.samples as f64).sum::<f64>() / self.rate as f64
    }

    pub fn seconds(&self) -> f64 {
        self.seconds_of(0..self.frames.len())
    }

    /// Returns the range of frames of each slice, in order.
    pub fn cuts(&self) -> Vec<Range<usize>> {
        let mut cuts = Vec::new();
        let mut first = 0;
        let mut samples = 0;
        for (frame, end) in self.frames.iter().zip(1..) {
            samples += frame.samples;
            if samples >= SLICE_SECONDS * self.rate || end == self.frames.len() {
                cuts.push(first..end);
                first = end;
                samples = 0;
            }
        }
        cuts
    }

    /// Makes the slice for one of the [`Self::cuts`].
    pub async fn slice(&self, file: &impl File, cut: Range<usize>) -> Option<Slice> {
        let mut file = BufferedFile { file, start: 0, bytes: Vec::new() };
        let mut frames = Vec::new();
        let wanted = &self.frames[cut.start.saturating_sub(self.warm_up_frames)..cut.end];
        if wanted.iter().map(|it| it.bytes.end - it.bytes.start).sum::<u64>() > 4 * MAX_READ_BYTES {
            return None;
        }
        for Frame { bytes, .. } in wanted {
            frames.push(file.bytes_at(bytes.start, bytes.end - bytes.start).await?.to_vec());
        }
        let dropped = if cut.start == 0 { self.priming } else { Some(0) };
        let new_seconds = dropped.map(|samples| (self.seconds_of(cut) - samples as f64 / self.rate as f64).max(0.0));
        Some(Slice { file: (self.wrap)(&frames), new_seconds })
    }
}
