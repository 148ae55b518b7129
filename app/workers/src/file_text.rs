//! These workers turn a file's bytes into text, so that the page needs no tables of encodings.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use crate::messages::answer;

#[wasm_bindgen]
pub fn gomoku_text(json: &str, file: JsValue) -> Result<(), JsValue> {
    answer(json, |()| tessera_gomoku::format::text_of_file(&Uint8Array::new(&file).to_vec()))
}

/// The report is `None` if the file is not text.
#[wasm_bindgen]
pub fn piano_text(json: &str, file: JsValue) -> Result<(), JsValue> {
    answer(json, |()| tessera_piano::notation::text_of_file(&Uint8Array::new(&file).to_vec()).ok())
}
