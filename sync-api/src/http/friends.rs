//! The routes for friends and for the links that invite one.

use serde::Deserialize;
use sha2::{Digest, Sha256};
use tessera_engine::together::{Action, InvitationCode, InvitationOffer};

use super::call::ApiCall;
use super::error::{ApiResult, json};
use super::mailbox::{carry_out, rule, show};
use crate::system;

pub async fn list(call: ApiCall) -> ApiResult {
    let server = call.server.clone();
    let is_online = move |friend: &str| friend.parse().is_ok_and(|friend| server.notifier.is_connected(friend));
    show(call, |reader, account| reader.friends(account, is_online)).await
}

pub async fn befriend(mut call: ApiCall) -> ApiResult {
    #[derive(Deserialize)]
    struct Request {
        username: String,
    }
    let caller = call.caller().await?;
    let Request { username } = call.json_body(r#""username""#).await?;
    carry_out(&mut call, &caller, &Action::Befriend { username }).await?;
    list(call).await
}

fn hash(code: &str) -> String {
    hex::encode(Sha256::digest(code))
}

pub async fn invite(mut call: ApiCall) -> ApiResult {
    let caller = call.caller().await?;
    let offer: InvitationOffer = call.json_body(r#"an optional "game" and its "terms""#).await?;
    let code = hex::encode(system::random::<12>());
    let hash = hash(&code);
    rule(&mut call, &caller, move |referee, account| referee.invite(account, &hash, &offer)).await?;
    json(&InvitationCode { code })
}

/// Whoever has the code may see what it offers, even without an account.
pub async fn invitation(mut call: ApiCall) -> ApiResult {
    let (hash, viewer) = (hash(&call.id), call.caller().await.ok().map(|caller| caller.id.to_string()));
    let offer = call.server.store.read(move |tables| {
        tables.ask_referee(|reader| reader.invitation_offer(&hash, viewer.as_deref(), system::now()))
    });
    json(&offer.await??)
}

pub async fn accept_invitation(mut call: ApiCall) -> ApiResult {
    let (caller, hash) = (call.caller().await?, hash(&call.id));
    let game = rule(&mut call, &caller, move |referee, account| referee.accept_invitation(account, &hash)).await?;
    json(&serde_json::json!({ "game": game }))
}
