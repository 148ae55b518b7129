//! Places an order with the authority, and proves to it that this server has the domain.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};
use instant_acme::{
    Account, AuthorizationStatus, ChallengeHandle, ChallengeType, Identifier, Key, NewOrder, Order, OrderStatus,
    RetryPolicy,
};
use rcgen::{CertificateParams, CustomExtension};
use tokio_rustls::rustls::pki_types::PrivateKeyDer;
use tokio_rustls::rustls::sign::CertifiedKey;
use warp::http::Uri;

use super::client::AuthorityClient;
use crate::https::certificate;
use crate::https::tls::{InService, Proof};

/// The authority checks the first at port 443 and the second at port 80, so one open port is enough.
const CHALLENGES: [ChallengeType; 2] = [ChallengeType::TlsAlpn01, ChallengeType::Http01];
const POLLING: RetryPolicy = RetryPolicy::new().backoff(1.5).timeout(Duration::from_secs(90));

#[derive(Debug, thiserror::Error)]
#[error("the authority did not find this server under that name, at port 443 or 80; check DNS and the firewall: {0}")]
pub struct ValidationFailed(pub String);

/// Returns a new key and its certificate chain, as PEM.
pub async fn certificate(
    domain: &str,
    directory: &Uri,
    account_key: &PrivateKeyDer<'static>,
    in_service: &InService,
) -> anyhow::Result<String> {
    let key = (Key::from_pkcs8_der(account_key.secret_der().into())?, account_key.clone_key());
    // The authority finds the account that has this key, or opens one.
    let builder = Account::builder_with_http(Box::new(AuthorityClient::new()?));
    let (account, _) = builder.create_from_key(key, directory.to_string()).await?;
    let (identifiers, mut problems) = ([Identifier::Dns(domain.into())], Vec::new());
    for challenge in CHALLENGES {
        let mut order = account.new_order(&NewOrder::new(&identifiers)).await?;
        if !offer_proof(&mut order, challenge, domain, in_service).await? {
            continue;
        }
        match order.poll_ready(&POLLING).await {
            Ok(OrderStatus::Ready) => return Ok(order.finalize().await? + &order.poll_certificate(&POLLING).await?),
            Ok(_) => problems.extend(reported_problem(&mut order).await),
            Err(instant_acme::Error::Api(problem)) => problems.push(problem.to_string()),
            Err(error) => return Err(error.into()),
        }
    }
    bail!(ValidationFailed(problems.join("; ")))
}

/// Returns false if the authority does not offer that kind of challenge.
async fn offer_proof(
    order: &mut Order,
    kind: ChallengeType,
    domain: &str,
    in_service: &InService,
) -> anyhow::Result<bool> {
    let mut authorizations = order.authorizations();
    let mut authorization = authorizations.next().await.context("the order has no authorization")??;
    // An authority remembers a recent proof for a while.
    if authorization.status == AuthorizationStatus::Valid {
        return Ok(true);
    }
    let Some(mut challenge) = authorization.challenge(kind) else { return Ok(false) };
    in_service.set_proof(Some(proof(&challenge, domain)?));
    challenge.set_ready().await?;
    Ok(true)
}

fn proof(challenge: &ChallengeHandle, domain: &str) -> anyhow::Result<Proof> {
    let secret = challenge.key_authorization();
    if challenge.r#type == ChallengeType::Http01 {
        return Ok(Proof::Page { token: challenge.token.clone(), text: secret.as_str().into() });
    }
    let (mut params, key) = (CertificateParams::new([domain.into()])?, certificate::new_key()?);
    params.custom_extensions.push(CustomExtension::new_acme_identifier(secret.digest().as_ref()));
    let chain = vec![params.self_signed(&key)?.into()];
    // `CertifiedKey::from_der` would refuse the certificate for its critical extension.
    let signer = crate::crypto::provider().key_provider.load_private_key(key.into())?;
    Ok(Proof::Handshake(Arc::new(CertifiedKey::new(chain, signer))))
}

/// Asks why an order has failed. Some authorities say so only in the challenge.
async fn reported_problem(order: &mut Order) -> Option<String> {
    let mut authorizations = order.authorizations();
    let mut authorization = authorizations.next().await?.ok()?;
    let challenges = &authorization.refresh().await.ok()?.challenges;
    challenges.iter().find_map(|challenge| Some(challenge.error.as_ref()?.to_string()))
}
