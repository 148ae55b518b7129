//! The service worker's bundle: it sends the outbox when no page is there to do it.

#[cfg(target_arch = "wasm32")]
mod export {
    use tessera_app::platform::{net, report_panics};
    use tessera_engine::sync::client::{Pace, Trouble};
    use wasm_bindgen::prelude::*;

    /// Runs one round. `config` is the text of `config.json`. Fails if trying again later may help.
    #[wasm_bindgen(js_name = syncOutbox)]
    pub async fn sync_outbox(config: String) -> Result<(), JsError> {
        report_panics();
        net::configure(&config).ok_or_else(|| JsError::new("config.json has no \"api\""))?;
        match tessera_app::sync::round(&mut Pace::default()).await {
            Ok(()) | Err(Trouble::NeedsLogin) => Ok(()),
            Err(trouble) => Err(trouble.into()),
        }
    }
}

fn main() {}
