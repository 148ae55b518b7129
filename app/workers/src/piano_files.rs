//! The worker that reads MIDI and MusicXML, and arranges them. Natively this builds to nothing.

#[cfg(target_arch = "wasm32")]
mod host {
    use std::cell::RefCell;

    use js_sys::Uint8Array;
    use tessera_engine::piano::import;
    use tessera_engine::piano::job::{Job, Report, Stand};
    use wasm_bindgen::prelude::*;
    use web_sys::{TextDecoder, TextDecoderOptions};

    thread_local! {
        static STAND: RefCell<Stand> = RefCell::default();
    }

    fn legacy(label: &str, bytes: &[u8]) -> Option<String> {
        let options = TextDecoderOptions::new();
        options.set_fatal(true);
        TextDecoder::new_with_label_and_options(label, &options).ok()?.decode_with_u8_array(bytes).ok()
    }

    #[wasm_bindgen]
    pub fn receive(json: &str, file: JsValue) -> Result<(), JsValue> {
        tessera_workers::answer(json, |job| {
            STAND.with_borrow_mut(|stand| match job {
                Job::Read => import::read(&Uint8Array::new(&file).to_vec(), legacy)
                    .map_or_else(Report::Refused, |piece| stand.open(piece)),
                job => stand.answer(&job),
            })
        })
    }
}

fn main() {
    #[cfg(target_arch = "wasm32")]
    tessera_workers::report_panics();
}
