//! The routes with which a login subscribes to notifications.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use tessera_engine::together::{NotificationStatus, Subscription};
use warp::http::StatusCode;

use super::call::ApiCall;
use super::error::{ApiError, ApiResult, json, no_content};
use crate::auth::Caller;
use crate::store::PushSubscription;
use crate::{config, push};

const MAX_LANGUAGE_CHARS: usize = 16;
const MAX_SITE_BYTES: usize = 300;

pub async fn status(mut call: ApiCall) -> ApiResult {
    let Caller { id, session, .. } = call.caller().await?;
    let found = call.server.store.read(move |tables| Ok((tables.push_key()?, tables.session(id, session)?)));
    let (key, login) = found.await?;
    let endpoint = login.and_then(|login| login.push).map(|push| push.endpoint);
    json(&NotificationStatus { key: push::public_key_text(&key), endpoint })
}

pub async fn subscribe(mut call: ApiCall) -> ApiResult {
    let Caller { id, session, .. } = call.caller().await?;
    let Subscription { endpoint, keys, language, site } = call.json_body(r#""endpoint" and "keys""#).await?;
    if push::allowed_address(&endpoint, &call.server.options.push_origin).is_none() {
        let message = "this server does not send to that push service; its operator can add it with --push-origin";
        return Err(ApiError::new(StatusCode::BAD_REQUEST, Subscription::UNKNOWN_SERVICE, message));
    }
    let decode = |text: &str| URL_SAFE_NO_PAD.decode(text.trim_end_matches('=')).ok();
    let keys = decode(&keys.p256dh).zip(decode(&keys.auth).and_then(|secret| <[u8; 16]>::try_from(secret).ok()));
    let (public_key, auth_secret) =
        keys.filter(|(public_key, secret)| push::encrypt("", public_key, secret).is_ok()).ok_or_else(|| {
            ApiError::invalid("\"p256dh\" is a point of P-256 and \"auth\" has 16 bytes, both in base 64")
        })?;
    let site = config::origin(&site).ok().filter(|site| site.len() <= MAX_SITE_BYTES);
    let site = site.or_else(|| call.server.address.get().cloned()).unwrap_or_default();
    let language = language.chars().take(MAX_LANGUAGE_CHARS).collect();
    let push = PushSubscription { endpoint, public_key, auth_secret, language, site };
    call.server.store.write_for(id.into(), move |tables| tables.set_push(id, session, Some(push))).await?;
    no_content()
}

pub async fn unsubscribe(mut call: ApiCall) -> ApiResult {
    let Caller { id, session, .. } = call.caller().await?;
    call.server.store.write_for(id.into(), move |tables| tables.set_push(id, session, None)).await?;
    no_content()
}
