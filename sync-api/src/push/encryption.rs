//! Encrypts a message for one browser (RFC 8291), and signs the request that carries it (RFC 8292).

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ring::agreement::{ECDH_P256, EphemeralPrivateKey, UnparsedPublicKey, agree_ephemeral};
use ring::error::Unspecified;
use ring::rand::SystemRandom;
use ring::signature::{EcdsaKeyPair, KeyPair};
use ring::{aead, hkdf};
use tessera_engine::Millis;

use crate::system;

const RECORD_BYTES: u32 = 4096;
/// Every message is padded to a multiple of this, so that the push service cannot tell one kind from another.
const PADDING_BYTES: usize = 512;
const SIGNATURE_LIFETIME_S: u64 = 12 * 3_600;

/// Derives a key with HKDF-SHA-256. A shorter key is the start of this one.
fn derive(salt: &[u8], secret: &[u8], info: &[&[u8]]) -> Result<[u8; 32], Unspecified> {
    let mut key = [0; 32];
    hkdf::Salt::new(hkdf::HKDF_SHA256, salt).extract(secret).expand(info, hkdf::HKDF_SHA256)?.fill(&mut key)?;
    Ok(key)
}

/// The browser's public key comes before the sender's. `record` ends with its delimiter and its padding.
fn seal(
    mut record: Vec<u8>,
    shared_secret: &[u8],
    auth_secret: &[u8],
    [browser_key, sender_key]: [&[u8]; 2],
    salt: &[u8],
) -> Result<Vec<u8>, Unspecified> {
    let secret = derive(auth_secret, shared_secret, &[b"WebPush: info\0", browser_key, sender_key])?;
    let key = derive(salt, &secret, &[b"Content-Encoding: aes128gcm\0"])?;
    let nonce = derive(salt, &secret, &[b"Content-Encoding: nonce\0"])?;
    let key = aead::LessSafeKey::new(aead::UnboundKey::new(&aead::AES_128_GCM, &key[..16])?);
    key.seal_in_place_append_tag(
        aead::Nonce::try_assume_unique_for_key(&nonce[..12])?,
        aead::Aad::empty(),
        &mut record,
    )?;
    Ok([salt, &RECORD_BYTES.to_be_bytes(), &[sender_key.len() as u8], sender_key, &record].concat())
}

/// Fails if `browser_key` is not a point of P-256.
pub fn encrypt(message: &str, browser_key: &[u8], auth_secret: &[u8]) -> Result<Vec<u8>, Unspecified> {
    let mut record = [message.as_bytes(), &[2]].concat();
    record.resize(record.len().next_multiple_of(PADDING_BYTES), 0);
    let private_key = EphemeralPrivateKey::generate(&ECDH_P256, &SystemRandom::new())?;
    let sender_key = private_key.compute_public_key()?;
    agree_ephemeral(private_key, &UnparsedPublicKey::new(&ECDH_P256, browser_key), |shared_secret| {
        seal(record, shared_secret, auth_secret, [browser_key, sender_key.as_ref()], &system::random::<16>())
    })?
}

pub fn public_key_text(key: &EcdsaKeyPair) -> String {
    URL_SAFE_NO_PAD.encode(key.public_key())
}

/// Returns the `Authorization` header for the push service at `audience`. `contact` tells it whose server this is.
pub fn authorization(key: &EcdsaKeyPair, audience: &str, contact: &str, now: Millis) -> Result<String, Unspecified> {
    let claims = serde_json::json!({ "aud": audience, "exp": now / 1000 + SIGNATURE_LIFETIME_S, "sub": contact });
    let signed =
        [r#"{"typ":"JWT","alg":"ES256"}"#, &claims.to_string()].map(|part| URL_SAFE_NO_PAD.encode(part)).join(".");
    let signature = URL_SAFE_NO_PAD.encode(key.sign(&SystemRandom::new(), signed.as_bytes())?);
    Ok(format!("vapid t={signed}.{signature}, k={}", public_key_text(key)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_example_of_rfc_8291_comes_out() {
        let [shared_secret, auth_secret, browser_key, sender_key, salt] = [
            "kyrL1jIIOHEzg3sM2ZWRHDRB62YACZhhSlknJ672kSs",
            "BTBZMqHH6r4Tts7J_aSIgg",
            "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4",
            "BP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl7A8",
            "DGv6ra1nlYgDCS1FRnbzlw",
        ]
        .map(|text| URL_SAFE_NO_PAD.decode(text).unwrap());
        let record = b"When I grow up, I want to be a watermelon\x02".to_vec();
        let sealed = seal(record, &shared_secret, &auth_secret, [&browser_key, &sender_key], &salt).unwrap();
        let expected = "8pfeW0KbunFT06SuDKoJH9Ql87S1QUrdirN6GcG7sFz1y1sqLgVi1VhjVkHsUoEsbI_0LpXMuGvnzQ";
        assert_eq!(URL_SAFE_NO_PAD.encode(&sealed[86..]), expected);
    }
}
