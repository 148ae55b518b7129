//! Sends alerts to the browsers that have subscribed to them, as Web Push (RFC 8030). Nothing else depends on this.

mod encryption;
mod message;
mod services;

use std::sync::{Arc, OnceLock};

use anyhow::{Context, anyhow};
use bytes::Bytes;
use futures_util::StreamExt;
use http_body_util::Full;
use ring::signature::EcdsaKeyPair;
use tessera_engine::digest::digest;
use tessera_engine::json::to_json;
use tessera_referee::Alert;
use tokio::sync::mpsc;
use tokio_rustls::TlsConnector;
use warp::http::{Request, StatusCode, header};

pub use encryption::{encrypt, public_key_text};
pub use services::allowed_address;

use crate::state::ServerState;
use crate::store::{AccountId, PushSubscription};
use crate::{outgoing, system};
use message::Message;

pub const MAX_WAITING_ALERTS: usize = 4_096;
const ALERTS_AT_ONCE: usize = 32;
/// Of an account's subscriptions, those of this many logins are served, starting with the one that was used last.
const MAX_DEVICES: usize = 8;
/// A push service keeps a message this long for a device that has no signal.
const TIME_TO_LIVE_S: u64 = 14 * 86_400;

struct Sender {
    server: Arc<ServerState>,
    /// The root certificates are read when they are first needed.
    connector: OnceLock<Result<TlsConnector, String>>,
}

impl Sender {
    async fn post(&self, key: &EcdsaKeyPair, to: &PushSubscription, alert: &Alert) -> anyhow::Result<StatusCode> {
        let (address, origin) = allowed_address(&to.endpoint, &self.server.options.push_origin)
            .context("its push service is no longer listed")?;
        let make_connector = || outgoing::connector().map_err(|error| error.to_string());
        let connector = origin.starts_with("https:").then(|| self.connector.get_or_init(make_connector).clone());
        let message = to_json(&Message::new(alert, &to.language));
        let body = encrypt(&message, &to.public_key, &to.auth_secret).map_err(|_| anyhow!("its key is invalid"))?;
        let authorization = encryption::authorization(key, &origin, &to.site, system::now());
        let request = Request::post(address)
            .header(header::AUTHORIZATION, authorization.map_err(|_| anyhow!("the request cannot be signed"))?)
            .header(header::CONTENT_ENCODING, "aes128gcm")
            .header(header::CONTENT_TYPE, "application/octet-stream")
            .header("ttl", TIME_TO_LIVE_S)
            // A newer message about the same game replaces one that has not been delivered.
            .header("topic", format!("{:016x}", digest(&[&to.auth_secret, alert.id.as_bytes()])))
            .body(Full::new(Bytes::from(body)))?;
        Ok(outgoing::send(connector.transpose().map_err(|error| anyhow!(error))?, request).await?.status())
    }

    async fn send(&self, alert: Alert) -> anyhow::Result<()> {
        let account: AccountId = alert.account.parse()?;
        let sessions = self.server.store.read(move |tables| tables.sessions(account)).await?;
        let alive =
            sessions.into_iter().filter(|(_, login)| login.is_alive(system::now(), self.server.token_lifetime_ms()));
        let subscriptions: Vec<_> = alive.filter_map(|(_, login)| login.push).take(MAX_DEVICES).collect();
        for subscription in subscriptions {
            let key = self.server.store.read(|tables| tables.push_key()).await?;
            match self.post(&key, &subscription, &alert).await {
                Ok(StatusCode::NOT_FOUND | StatusCode::GONE) => {
                    self.server.store.write(move |tables| tables.drop_push(account, &subscription.endpoint)).await?;
                }
                Ok(status) if status.is_success() => {}
                Ok(status) => tracing::warn!(%account, %status, "a push service refuses a notification"),
                Err(error) => tracing::info!(%account, "cannot send a notification: {error:#}"),
            }
        }
        Ok(())
    }
}

pub async fn send_alerts(server: Arc<ServerState>, mut alerts: mpsc::Receiver<Alert>) {
    let sender = &Sender { server, connector: OnceLock::new() };
    let send = |alert| async move {
        if let Err(error) = sender.send(alert).await {
            tracing::warn!("cannot send notifications: {error:#}");
        }
    };
    futures_util::stream::poll_fn(|context| alerts.poll_recv(context)).for_each_concurrent(ALERTS_AT_ONCE, send).await;
}
