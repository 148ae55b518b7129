//! Images, decoded and encoded by the browser.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, CanvasRenderingContext2d, HtmlCanvasElement, ImageBitmap};

use super::page::{document, window};

/// Decodes an image file. The browser turns a photograph the right way up.
pub async fn decode(file: &Blob) -> Option<ImageBitmap> {
    Some(JsFuture::from(window().create_image_bitmap_with_blob(file).ok()?).await.ok()?.unchecked_into())
}

pub async fn decode_bytes(bytes: &[u8]) -> Option<ImageBitmap> {
    decode(&Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).ok()?).await
}

/// A PNG file of some size, with what `draw` puts on it.
pub async fn png((width, height): (u32, u32), draw: impl FnOnce(&CanvasRenderingContext2d)) -> Option<Vec<u8>> {
    let canvas: HtmlCanvasElement = document().create_element("canvas").ok()?.unchecked_into();
    canvas.set_width(width);
    canvas.set_height(height);
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    js_sys::Reflect::set(&context, &"imageSmoothingQuality".into(), &"high".into()).ok()?;
    draw(&context);
    let encoded = js_sys::Promise::new(&mut |resolve, reject| {
        drop(canvas.to_blob(&resolve).map_err(|error| reject.call1(&JsValue::NULL, &error)))
    });
    super::files::read(&JsFuture::from(encoded).await.ok()?.dyn_into::<Blob>().ok()?).await
}
