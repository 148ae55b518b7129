//! Sound files, decoded by the browser.

use std::ops::Range;

use js_sys::{Float32Array, Uint8Array};
use tessera_piano_import::slices;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AudioBuffer, Blob, HtmlAudioElement, OfflineAudioContext, Url};

use tessera_app::platform::{call, files, within};

use crate::games::piano::msg;

const PROBE_TIMEOUT_MS: u32 = 5_000;
const MAX_FILE_BYTES: f64 = (256 << 20) as f64;
const PIECE_SECONDS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    Undecodable,
    TooLong,
    TooLarge,
}

impl DecodeError {
    pub fn message(self) -> &'static str {
        match self {
            Self::Undecodable => msg::sound_undecodable(),
            Self::TooLarge => msg::sound_too_large(),
            Self::TooLong => msg::sound_too_long(),
        }
    }
}

/// Reads a file's length from its headers, without decoding it. Not every file or browser tells the length.
async fn stated_seconds(file: &Blob) -> Option<f64> {
    let (player, address) = (HtmlAudioElement::new().ok()?, Url::create_object_url_with_blob(file).ok()?);
    let answered = js_sys::Promise::new(&mut |resolve, _| {
        player.set_onloadedmetadata(Some(&resolve));
        player.set_onerror(Some(&resolve));
    });
    player.set_preload("metadata");
    player.set_src(&address);
    within(PROBE_TIMEOUT_MS, JsFuture::from(answered)).await;
    let seconds = player.duration();
    let _ = player.remove_attribute("src");
    let _ = Url::revoke_object_url(&address);
    player.load();
    seconds.is_finite().then_some(seconds)
}

fn is_too_long(seconds: f64, max_seconds: u32) -> bool {
    seconds > f64::from(max_seconds) + 0.5
}

fn check_size(file: &Blob) -> Result<(), DecodeError> {
    if file.size() > MAX_FILE_BYTES { Err(DecodeError::TooLarge) } else { Ok(()) }
}

async fn decode_bytes(bytes: JsValue, rate: u32) -> Option<AudioBuffer> {
    let context =
        OfflineAudioContext::new_with_number_of_channels_and_length_and_sample_rate(1, 1, rate as f32).ok()?;
    call(&context, "decodeAudioData", &[bytes]).await.map(JsCast::unchecked_into)
}

/// Decodes all of a file, at `rate` samples a second.
pub async fn decode_whole(file: &Blob, rate: u32, max_seconds: u32) -> Result<AudioBuffer, DecodeError> {
    check_size(file)?;
    if stated_seconds(file).await.is_some_and(|seconds| is_too_long(seconds, max_seconds)) {
        return Err(DecodeError::TooLong);
    }
    let sound = async { decode_bytes(JsFuture::from(file.array_buffer()).await.ok()?, rate).await };
    let sound = sound.await.ok_or(DecodeError::Undecodable)?;
    if is_too_long(sound.duration(), max_seconds) { Err(DecodeError::TooLong) } else { Ok(sound) }
}

fn mix_to_mono(sound: &AudioBuffer, start: u32, count: u32) -> Float32Array {
    let mut mixed = vec![0.0; count as usize];
    let mut samples = mixed.clone();
    let channels = sound.number_of_channels();
    for channel in 0..channels {
        let _ = sound.copy_from_channel_with_start_in_channel(&mut samples, channel as i32, start);
        for (sum, sample) in mixed.iter_mut().zip(&samples) {
            *sum += sample / channels as f32;
        }
    }
    mixed.as_slice().into()
}

struct BlobFile<'a>(&'a Blob);

impl slices::File for BlobFile<'_> {
    fn size(&self) -> u64 {
        self.0.size() as u64
    }

    async fn read(&self, range: Range<u64>) -> Option<Vec<u8>> {
        files::read(&self.0.slice_with_f64_and_f64(range.start as f64, range.end as f64).ok()?).await
    }
}

/// Gives `take` a file's samples in mono, a few seconds at a time, each with the share of the file that is then done.
/// Returns the length in seconds.
///
/// This needs little memory, but it fails on some files that the browser can still decode whole.
pub async fn decode_in_slices(
    file: &Blob,
    rate: u32,
    max_seconds: u32,
    mut take: impl AsyncFnMut(Float32Array, f64),
) -> Result<f64, DecodeError> {
    check_size(file)?;
    let layout = slices::Layout::of(&BlobFile(file)).await.ok_or(DecodeError::Undecodable)?;
    if is_too_long(layout.seconds(), max_seconds) {
        return Err(DecodeError::TooLong);
    }
    let cuts = layout.cuts();
    let (mut seconds, mut samples_given) = (0.0, 0);
    for (index, cut) in cuts.iter().enumerate() {
        let slice = layout.slice(&BlobFile(file), cut.clone()).await.ok_or(DecodeError::Undecodable)?;
        let sound = decode_bytes(Uint8Array::from(&slice.file[..]).buffer().into(), rate)
            .await
            .ok_or(DecodeError::Undecodable)?;
        let new_seconds = slice.new_seconds.unwrap_or(sound.duration());
        // A decoder may trim the end of the file, but any other gap would put the rest out of time.
        if sound.duration() < new_seconds - if index + 1 == cuts.len() { 0.1 } else { 0.002 } {
            return Err(DecodeError::Undecodable);
        }
        seconds += new_seconds;
        let count = ((seconds * f64::from(rate)).round() as u32).saturating_sub(samples_given).min(sound.length());
        samples_given += count;
        take(mix_to_mono(&sound, sound.length() - count, count), (index + 1) as f64 / cuts.len() as f64).await;
    }
    Ok(seconds)
}

/// Does what [`decode_in_slices`] does, for any file that the browser can decode, but holds all of it in memory.
pub async fn decode_whole_in_pieces(
    file: &Blob,
    rate: u32,
    max_seconds: u32,
    mut take: impl AsyncFnMut(Float32Array, f64),
) -> Result<f64, DecodeError> {
    let sound = decode_whole(file, rate, max_seconds).await?;
    for start in (0..sound.length()).step_by((PIECE_SECONDS * rate) as usize) {
        let count = (PIECE_SECONDS * rate).min(sound.length() - start);
        take(mix_to_mono(&sound, start, count), f64::from(start + count) / f64::from(sound.length())).await;
    }
    Ok(sound.duration())
}
