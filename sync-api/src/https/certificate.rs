//! Reads a certificate chain with its key, and says when it is due for renewal.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, ensure};
use tessera_engine::Millis;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::sign::CertifiedKey;
use x509_parser::parse_x509_certificate;
use x509_parser::time::ASN1Time;

#[derive(Clone, Copy, Debug)]
pub struct Validity {
    pub from: Millis,
    pub until: Millis,
}

impl Validity {
    pub fn contains(self, now: Millis) -> bool {
        (self.from..=self.until).contains(&now)
    }

    /// Lifetimes range from days to years, so renewal begins after two thirds and not a fixed time before the end.
    pub fn renewal_at(self) -> Millis {
        self.from + self.until.saturating_sub(self.from) / 3 * 2
    }
}

impl fmt::Display for Validity {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let date = |time| humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(time));
        write!(formatter, "from {} until {}", date(self.from), date(self.until))
    }
}

#[derive(Clone, Debug)]
pub struct Certificate {
    pub key: Arc<CertifiedKey>,
    pub validity: Validity,
}

impl Certificate {
    /// The server's own certificate comes first in `chain`.
    pub fn new(chain: Vec<CertificateDer<'static>>, key: PrivateKeyDer<'static>) -> anyhow::Result<Self> {
        let (_, own) = parse_x509_certificate(chain.first().context("there is no certificate")?)?;
        let millis = |time: ASN1Time| Millis::try_from(time.timestamp()).unwrap_or(0) * 1000;
        let validity = Validity { from: millis(own.validity().not_before), until: millis(own.validity().not_after) };
        Ok(Self { key: CertifiedKey::from_der(chain, key, &crate::crypto::provider())?.into(), validity })
    }

    /// The two paths are for error messages. They may be the same.
    pub fn from_pem(chain: &[u8], chain_path: &Path, key: &[u8], key_path: &Path) -> anyhow::Result<Self> {
        Self::new(read_chain(chain, chain_path)?, read_key(key, key_path)?)
            .with_context(|| format!("{} does not go with {}", key_path.display(), chain_path.display()))
    }
}

/// Returns at least one certificate, or an error that names `path`.
pub fn read_chain(pem: &[u8], path: &Path) -> anyhow::Result<Vec<CertificateDer<'static>>> {
    let chain = CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>();
    let chain = chain.with_context(|| format!("cannot read the certificate {}", path.display()))?;
    ensure!(!chain.is_empty(), "{} holds no PEM certificate", path.display());
    for (number, certificate) in (1..).zip(&chain) {
        ensure!(parse_x509_certificate(certificate).is_ok(), "certificate {number} in {} is damaged", path.display());
    }
    Ok(chain)
}

pub fn read_key(pem: &[u8], path: &Path) -> anyhow::Result<PrivateKeyDer<'static>> {
    PrivateKeyDer::from_pem_slice(pem).with_context(|| format!("cannot read a PEM key from {}", path.display()))
}

/// Makes a key on the curve P-256, which is the only one that the ACME library takes for an account.
pub fn new_key() -> Result<rcgen::KeyPair, rcgen::Error> {
    rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renewal_follows_the_lifetime() {
        const HOUR: Millis = 3_600_000;
        for (lifetime, renewal) in [(90 * 24, 60 * 24), (45 * 24, 30 * 24), (159, 106)] {
            assert_eq!(Validity { from: HOUR, until: (1 + lifetime) * HOUR }.renewal_at(), (1 + renewal) * HOUR);
        }
        assert_eq!(Validity { from: 9, until: 0 }.renewal_at(), 9);
    }
}
