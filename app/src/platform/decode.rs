//! Sound files, decoded by the browser.

use js_sys::Float32Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AudioBuffer, Blob, HtmlAudioElement, OfflineAudioContext, Url};

use super::{call, within};

const PROBE_PATIENCE_MS: u32 = 5_000;
const PIECE_SECONDS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    Undecodable,
    TooLong,
}

/// A file's length from its headers, without decoding it. Not every file or browser tells.
async fn stated_seconds(file: &Blob) -> Option<f64> {
    let (player, address) = (HtmlAudioElement::new().ok()?, Url::create_object_url_with_blob(file).ok()?);
    let answered = js_sys::Promise::new(&mut |resolve, _| {
        player.set_onloadedmetadata(Some(&resolve));
        player.set_onerror(Some(&resolve));
    });
    player.set_preload("metadata");
    player.set_src(&address);
    within(PROBE_PATIENCE_MS, JsFuture::from(answered)).await;
    let seconds = player.duration();
    let _ = (player.remove_attribute("src"), Url::revoke_object_url(&address));
    player.load();
    seconds.is_finite().then_some(seconds)
}

/// All of a file, at `rate` samples a second.
pub async fn whole(file: &Blob, rate: u32, max_seconds: u32) -> Result<AudioBuffer, DecodeError> {
    let is_too_long = |seconds: f64| seconds > f64::from(max_seconds) + 0.5;
    if stated_seconds(file).await.is_some_and(is_too_long) {
        return Err(DecodeError::TooLong);
    }
    let decoded = async {
        let context =
            OfflineAudioContext::new_with_number_of_channels_and_length_and_sample_rate(1, 1, rate as f32).ok()?;
        call(&context, "decodeAudioData", &[JsFuture::from(file.array_buffer()).await.ok()?]).await
    };
    let sound: AudioBuffer = decoded.await.ok_or(DecodeError::Undecodable)?.unchecked_into();
    if is_too_long(sound.duration()) { Err(DecodeError::TooLong) } else { Ok(sound) }
}

/// Hands over a file in one channel, a few seconds at a time, with the share of it that is then done. Stops once `take`
/// returns false. Returns its length in seconds.
pub async fn in_pieces(
    file: &Blob,
    rate: u32,
    max_seconds: u32,
    mut take: impl AsyncFnMut(Float32Array, f64) -> bool,
) -> Result<f64, DecodeError> {
    let sound = whole(file, rate, max_seconds).await?;
    let (length, channels) = (sound.length(), sound.number_of_channels());
    for start in (0..length).step_by((PIECE_SECONDS * rate) as usize) {
        let count = (PIECE_SECONDS * rate).min(length - start);
        let (mut mixed, mut one) = (vec![0.0; count as usize], vec![0.0; count as usize]);
        for channel in 0..channels {
            let _ = sound.copy_from_channel_with_start_in_channel(&mut one, channel as i32, start);
            mixed.iter_mut().zip(&one).for_each(|(sum, sample)| *sum += sample / channels as f32);
        }
        if !take(mixed.as_slice().into(), f64::from(start + count) / f64::from(length)).await {
            break;
        }
    }
    Ok(sound.duration())
}
