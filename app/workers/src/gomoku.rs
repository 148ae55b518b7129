//! The Gomoku engine's worker. It runs each job to its end, so the page interrupts a job by ending the worker.

use std::cell::RefCell;

use tessera_gomoku::job::{Job, TABLE_BYTES};
use tessera_gomoku::search::Engine;
use wasm_bindgen::prelude::*;

use crate::messages::{post, scope};

thread_local! {
    /// The engine is kept between jobs, because what it has searched for one helps with the next.
    static ENGINE: RefCell<Engine> = RefCell::new(Engine::new(TABLE_BYTES));
}

#[wasm_bindgen]
pub fn gomoku(json: &str, _attachment: JsValue) -> Result<(), JsValue> {
    let clock = scope().performance().ok_or("no clock")?;
    let started_at = clock.now();
    let elapsed_ms = || (clock.now() - started_at) as u32;
    let job: Job = serde_json::from_str(json).map_err(|error| error.to_string())?;
    ENGINE.with_borrow_mut(|engine| job.run(engine, &elapsed_ms, &mut |report| post(&report, &[])));
    Ok(())
}
