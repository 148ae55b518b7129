//! Files that the system hands to the installed app.

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use super::page::window;
use super::{call, object, property};

/// Where `sw.js` leaves what was shared.
const SHARED_CACHE: &str = "shared-files";

fn files_among(values: Option<JsValue>) -> Vec<JsValue> {
    values.map(|values| js_sys::Array::from(&values).to_vec()).unwrap_or_default()
}

/// Calls `receive` with the files that are opened with the app, also of those that it was started for.
pub async fn on_opened(receive: impl Fn(Vec<File>) + Copy + 'static) {
    let Some(queue) = property(&window(), "launchQueue") else { return };
    let consume = Closure::<dyn Fn(JsValue)>::new(move |launch: JsValue| {
        spawn_local(async move {
            let mut files = Vec::new();
            for handle in files_among(property(&launch, "files")) {
                files.extend(call(&handle, "getFile", &[]).await.and_then(|file| file.dyn_into().ok()));
            }
            receive(files);
        });
    });
    call(&queue, "setConsumer", &[consume.into_js_value()]).await;
}

/// What was last shared with the app, which is then no longer kept. Text comes as a file.
pub async fn take_shared() -> Option<Vec<File>> {
    let (caches, among) = (property(&window(), "caches")?, object(&[("cacheName", SHARED_CACHE.into())]));
    let kept = call(&caches, "match", &["/open".into(), among.into()]).await?;
    let form = call(&kept, "formData", &[]).await?;
    call(&caches, "delete", &[SHARED_CACHE.into()]).await;
    let files = files_among(call(&form, "getAll", &["files".into()]).await);
    let mut files: Vec<File> = files.into_iter().filter_map(|file| file.dyn_into().ok()).collect();
    files.retain(|file| !file.name().is_empty());
    let text = call(&form, "get", &["text".into()]).await.filter(|text| text.is_truthy() && files.is_empty());
    files.extend(text.and_then(|text| File::new_with_str_sequence(&js_sys::Array::of1(&text), "text.txt").ok()));
    Some(files)
}
