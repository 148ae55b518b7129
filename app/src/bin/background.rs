//! The bundle for when there is no working page: the service worker sends the outbox with it, and the recovery screen
//! exports.

#[cfg(target_arch = "wasm32")]
mod exports {
    use tessera_app::platform::{log_panic, net, notifications};
    use tessera_app::storage::{self, export, tab_notes};
    use tessera_app::sync;
    use tessera_core::sync::client::{BatchSize, GUEST, Space, SyncError};
    use wasm_bindgen::prelude::*;

    fn set_up(config: &str) -> Result<(), JsError> {
        std::panic::set_hook(Box::new(log_panic));
        net::configure(config).map(drop).ok_or_else(|| JsError::new("config.json has no \"api\""))
    }

    async fn show_badge() -> Result<(), JsError> {
        notifications::set_badge(storage::reader(GUEST).active_space().await?.mail.awaiting).await;
        Ok(())
    }

    fn is_of(space: &Space, account: &str) -> bool {
        space.login.as_ref().is_some_and(|login| login.account == account)
    }

    /// Tells whether a notification for this account is for the player who is playing.
    #[wasm_bindgen(js_name = isPlaying)]
    pub async fn is_playing(account: String) -> Result<bool, JsError> {
        Ok(is_of(&storage::reader(GUEST).active_space().await?, &account))
    }

    /// Runs a round for one account, even if its player is away.
    #[wasm_bindgen(js_name = syncAccount)]
    pub async fn sync_account(config: String, account: String) -> Result<(), JsError> {
        set_up(&config)?;
        for space in storage::reader(GUEST).household().await?.players.iter().filter(|it| is_of(it, &account)) {
            storage::for_sync(&space.id).sync(&net::Browser, &mut BatchSize::default()).await?;
        }
        show_badge().await
    }

    /// Runs one round for each player. `config` is the text of `config.json`. Fails if trying again later may help.
    #[wasm_bindgen(js_name = syncOutbox)]
    pub async fn sync_outbox(config: String) -> Result<(), JsError> {
        set_up(&config)?;
        let of_active_player = match sync::round(&mut BatchSize::default()).await {
            Err(SyncError::NeedsLogin) => Ok(()),
            ended => ended,
        };
        let of_others = sync::round_for_away_players(&mut BatchSize::default()).await;
        show_badge().await?;
        Ok(of_active_player.and(of_others)?)
    }

    /// Downloads the records of whoever is playing. A crash is no way around a PIN.
    #[wasm_bindgen(js_name = exportRecords)]
    pub async fn export_records() -> Result<(), JsError> {
        let space = storage::reader(GUEST).active_space().await?;
        if tab_notes::is_locked_out_of(&space) {
            return Err(JsError::new("this tab has not been given the player's PIN"));
        }
        Ok(export::all(&storage::reader(&space.id), |_| true).await.map(drop)?)
    }
}

fn main() {}
