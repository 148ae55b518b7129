//! Thin wrappers over the browser's APIs.
#![cfg(target_arch = "wasm32")]

pub mod audio;
pub mod canvas;
pub mod files;
pub mod gamepad;
pub mod install;
pub mod launch;
pub mod lock;
pub mod midi;
pub mod mutations;
pub mod net;
pub mod notifications;
pub mod offline;
pub mod open_tabs;
pub mod page;
pub mod picture;
pub mod quota;
pub mod socket;
pub mod wake;
pub mod web_storage;
pub mod worker;

use futures_util::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use tessera_core::Millis;
use wasm_bindgen::prelude::*;

pub fn now() -> Millis {
    js_sys::Date::now() as Millis
}

/// The day of a moment on the device's calendar, counted from 1970-01-01.
pub fn local_day(moment: Millis) -> u64 {
    let moment = moment as f64;
    ((moment - js_sys::Date::new(&moment.into()).get_timezone_offset() * 60_000.0) / 86_400_000.0) as u64
}

pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    let crypto = property(&js_sys::global(), "crypto").map(JsCast::unchecked_into::<web_sys::Crypto>);
    crypto.and_then(|crypto| crypto.get_random_values_with_u8_array(&mut bytes).ok()).expect_throw("no randomness");
    bytes
}

/// Sixteen hexadecimal digits.
pub fn random_id() -> String {
    format!("{:016x}", u64::from_le_bytes(random_bytes()))
}

pub fn sleep(ms: u32) -> TimeoutFuture {
    TimeoutFuture::new(ms)
}

/// `None` if the future takes longer than `ms`.
pub async fn within<T>(ms: u32, future: impl Future<Output = T>) -> Option<T> {
    match select(std::pin::pin!(future), sleep(ms)).await {
        Either::Left((value, _)) => Some(value),
        Either::Right(_) => None,
    }
}

/// A property that not every browser, or not every context, has.
pub fn property(object: &JsValue, name: &str) -> Option<JsValue> {
    js_sys::Reflect::get(object, &name.into()).ok().filter(|value| !value.is_null_or_undefined())
}

/// Calls a method that not every browser has, and waits for its result.
pub async fn call(object: &JsValue, method: &str, arguments: &[JsValue]) -> Option<JsValue> {
    let method: js_sys::Function = property(object, method)?.dyn_into().ok()?;
    let result = method.apply(object, &arguments.iter().collect()).ok()?;
    wasm_bindgen_futures::JsFuture::from(js_sys::Promise::resolve(&result)).await.ok()
}

pub fn object(fields: &[(&str, JsValue)]) -> js_sys::Object {
    let object = js_sys::Object::new();
    for (name, value) in fields {
        let _ = js_sys::Reflect::set(&object, &(*name).into(), value);
    }
    object
}

pub fn log_panic(panic: &std::panic::PanicHookInfo) {
    web_sys::console::error_1(&panic.to_string().into());
}
