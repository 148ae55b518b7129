//! Files going out of the app and coming in.

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Url};

use super::page::document;
use super::sleep;

/// A download that is put together piece by piece, outside the wasm's memory.
#[derive(Default)]
pub struct Download {
    pieces: js_sys::Array,
}

impl Download {
    pub fn push(&mut self, bytes: &[u8]) {
        self.push_array(&js_sys::Uint8Array::from(bytes));
    }

    pub fn push_array(&mut self, bytes: &js_sys::Uint8Array) {
        self.pieces.push(bytes);
    }

    pub fn push_blob(&mut self, blob: &Blob) {
        self.pieces.push(blob);
    }

    pub fn start(self, file_name: &str, media_type: &str) -> Option<()> {
        let options = BlobPropertyBag::new();
        options.set_type(media_type);
        let blob = Blob::new_with_u8_array_sequence_and_options(&self.pieces, &options).ok()?;
        let address = Url::create_object_url_with_blob(&blob).ok()?;
        let link: HtmlAnchorElement = document().create_element("a").ok()?.unchecked_into();
        link.set_href(&address);
        link.set_download(file_name);
        link.click();
        spawn_local(async move {
            // Nothing tells when the browser has finished reading it.
            sleep(120_000).await;
            let _ = Url::revoke_object_url(&address);
        });
        Some(())
    }
}

pub fn download(bytes: &[u8], file_name: &str, media_type: &str) {
    let mut download = Download::default();
    download.push(bytes);
    download.start(file_name, media_type);
}

/// The files chosen in an input, which is then cleared so that the same file can be chosen again.
pub fn take_chosen(input: &web_sys::EventTarget) -> Vec<web_sys::File> {
    let input: &web_sys::HtmlInputElement = input.unchecked_ref();
    let files = listed(input.files());
    input.set_value("");
    files
}

pub fn listed(files: Option<web_sys::FileList>) -> Vec<web_sys::File> {
    files.map_or(Vec::new(), |files| (0..).map_while(|index| files.get(index)).collect())
}

/// A file's name without its ending.
pub fn stem(file: &web_sys::File) -> String {
    let name = file.name();
    name.rsplit_once('.').map(|parts| parts.0).filter(|stem| !stem.is_empty()).unwrap_or(&name).into()
}

pub async fn read(file: &Blob) -> Option<Vec<u8>> {
    Some(js_sys::Uint8Array::new(&JsFuture::from(file.array_buffer()).await.ok()?).to_vec())
}

/// Reads the first bytes of a file, and keeps them outside the wasm's memory.
pub async fn read_start(file: &web_sys::File, max_bytes: usize) -> Option<js_sys::Uint8Array> {
    let start = file.slice_with_f64_and_f64(0.0, max_bytes as f64).ok()?;
    Some(js_sys::Uint8Array::new(&JsFuture::from(start.array_buffer()).await.ok()?))
}
