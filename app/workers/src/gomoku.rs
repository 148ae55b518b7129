//! The Gomoku engine's worker. It does one job at a time, to its end: the page interrupts it by ending the worker.
//! Natively this builds to nothing.

#[cfg(target_arch = "wasm32")]
mod host {
    use std::cell::RefCell;

    use tessera_gomoku::job::{Job, TABLE_BYTES};
    use tessera_gomoku::search::Engine;
    use tessera_workers::{post, scope};
    use wasm_bindgen::prelude::*;

    thread_local! {
        static ENGINE: RefCell<Engine> = RefCell::new(Engine::new(TABLE_BYTES));
    }

    #[wasm_bindgen]
    pub fn receive(json: &str, _attachment: JsValue) -> Result<(), JsValue> {
        let clock = scope().performance().ok_or("no clock")?;
        let (start, job) = (clock.now(), serde_json::from_str::<Job>(json).map_err(|error| error.to_string())?);
        ENGINE.with_borrow_mut(|engine| {
            job.run(engine, &|| (clock.now() - start) as u32, &mut |report| post(&report, &[]))
        });
        Ok(())
    }
}

fn main() {
    #[cfg(target_arch = "wasm32")]
    tessera_workers::report_panics();
}
