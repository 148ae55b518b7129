//! The worker that transcribes a recording, and arranges what it heard.

use std::cell::RefCell;

use js_sys::Float32Array;
use tessera_piano_import::job::{ImportSession, Job, Report};
use tessera_piano_import::transcribe::{NoMusic, Transcriber};
use wasm_bindgen::prelude::*;

use crate::messages::answer;

thread_local! {
    static STATE: RefCell<(Option<Transcriber>, ImportSession)> = RefCell::default();
}

#[wasm_bindgen]
pub fn piano_audio(json: &str, samples: JsValue) -> Result<(), JsValue> {
    answer(json, |job| {
        STATE.with_borrow_mut(|(transcriber, session)| match job {
            Job::Listen => {
                transcriber
                    .get_or_insert_with(Transcriber::new)
                    .push(&samples.unchecked_ref::<Float32Array>().to_vec());
                Report::Heard
            }
            Job::Forget => {
                *transcriber = None;
                Report::Heard
            }
            Job::Finish => {
                let heard = transcriber.take().map_or(Err(NoMusic::TooShort), Transcriber::finish);
                heard.map_or_else(Report::NoMusic, |piece| session.open(piece))
            }
            job => session.answer(&job),
        })
    })
}
