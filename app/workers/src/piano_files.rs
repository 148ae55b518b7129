//! The worker that reads MIDI and MusicXML, and arranges them.

use std::cell::RefCell;

use js_sys::Uint8Array;
use tessera_piano_import::job::{ImportSession, Job, Report};
use tessera_piano_import::readers;
use wasm_bindgen::prelude::*;

use crate::messages::answer;

thread_local! {
    static SESSION: RefCell<ImportSession> = RefCell::default();
}

#[wasm_bindgen]
pub fn piano_files(json: &str, file: JsValue) -> Result<(), JsValue> {
    answer(json, |job| {
        SESSION.with_borrow_mut(|session| match job {
            Job::Read => readers::read(&Uint8Array::new(&file).to_vec())
                .map_or_else(Report::Refused, |piece| session.open(piece)),
            job => session.answer(&job),
        })
    })
}
