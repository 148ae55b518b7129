//! How a worker answers the page.

use js_sys::{Array, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tessera_core::json::to_json;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::DedicatedWorkerGlobalScope;

pub fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// A message to the page is an array of some JSON and some bytes.
pub fn post(report: &impl Serialize, bytes: &[u8]) {
    let bytes = Uint8Array::from(bytes);
    let message = Array::of2(&to_json(report).into(), &bytes);
    let _ = scope().post_message_with_transfer(&message, &Array::of1(&bytes.buffer()));
}

/// Does one job and posts its report. This suits a worker that has exactly one report for each job.
pub fn answer<J: DeserializeOwned, R: Serialize>(json: &str, work: impl FnOnce(J) -> R) -> Result<(), JsValue> {
    let job = serde_json::from_str(json).map_err(|error| error.to_string())?;
    post(&work(job), &[]);
    Ok(())
}
