//! The authority that a household's devices trust. It can vouch only for this server's name and for `localhost`.
//!
//! Some clients ignore the name constraints of a root certificate. So the root signs one issuer that has the same
//! constraints, and the root's key is then thrown away: whoever steals the data folder cannot get round them.

use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};
use std::{fs, io};

use anyhow::Context;
use rcgen::{
    BasicConstraints, CertificateParams, CidrSubnet, DistinguishedName, DnType, ExtendedKeyUsagePurpose,
    GeneralSubtree, IsCa, Issuer, KeyPair, KeyUsagePurpose, NameConstraints,
};
use sha2::{Digest, Sha256};
use tessera_engine::Millis;
use tokio_rustls::rustls::pki_types::CertificateDer;
use x509_parser::parse_x509_certificate;

use crate::https::certificate::{self, Certificate};
use crate::https::tls::InService;
use crate::system;

/// Devices install this certificate. It is written anew from the private file when it is missing.
const PUBLIC_FILE: &str = "lan-ca.pem";
/// This holds the issuer's key, the issuer's certificate and the root certificate.
const PRIVATE_FILE: &str = "lan-issuer.key";
const ROOT_PREFIX: &str = "Tessera at ";

const DAY_MS: Millis = 86_400_000;
const AUTHORITY_DAYS: Millis = 20 * 365;
const CERTIFICATE_DAYS: Millis = 90;

pub struct LocalAuthority {
    /// The server's `.local` name.
    pub name: String,
    pub root: CertificateDer<'static>,
    issuer_certificate: CertificateDer<'static>,
    issuer: Issuer<'static, KeyPair>,
}

/// Validity begins a day early, for devices whose clocks are behind.
fn params(common_name: &str, now: Millis, days: Millis) -> CertificateParams {
    let date = |time| (UNIX_EPOCH + Duration::from_millis(time)).into();
    let mut params = CertificateParams::default();
    (params.not_before, params.not_after) = (date(now.saturating_sub(DAY_MS)), date(now + days * DAY_MS));
    params.distinguished_name = DistinguishedName::new();
    params.distinguished_name.push(DnType::CommonName, common_name);
    params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    params.use_authority_key_identifier_extension = true;
    params
}

fn covered_names(name: &str) -> [String; 2] {
    [name.into(), "localhost".into()]
}

fn authority_params(common_name: &str, name: &str, authorities_below: u8, now: Millis) -> CertificateParams {
    let mut params = params(common_name, now, AUTHORITY_DAYS);
    params.is_ca = IsCa::Ca(BasicConstraints::Constrained(authorities_below));
    params.key_usages = vec![KeyUsagePurpose::KeyCertSign, KeyUsagePurpose::CrlSign];
    // A kind of name that the constraints do not mention would be allowed, so all IP addresses are excluded.
    let all_addresses = [CidrSubnet::from_v4_prefix([0; 4], 0), CidrSubnet::from_v6_prefix([0; 16], 0)];
    params.name_constraints = Some(NameConstraints {
        permitted_subtrees: covered_names(name).map(GeneralSubtree::DnsName).into(),
        excluded_subtrees: all_addresses.map(GeneralSubtree::IpAddress).into(),
    });
    params
}

fn issuer_params(name: &str, now: Millis) -> CertificateParams {
    authority_params(&format!("Issuer for {name}"), name, 0, now)
}

/// Returns the contents of the private file for a new authority.
fn create(name: &str, now: Millis) -> anyhow::Result<String> {
    let (root_key, issuer_key) = (certificate::new_key()?, certificate::new_key()?);
    let root = authority_params(&format!("{ROOT_PREFIX}{name}"), name, 1, now);
    let issuer = issuer_params(name, now).signed_by(&issuer_key, &Issuer::from_params(&root, &root_key))?;
    Ok([issuer_key.serialize_pem(), issuer.pem(), root.self_signed(&root_key)?.pem()].concat())
}

fn name_in(root: &CertificateDer) -> Option<String> {
    let (_, root) = parse_x509_certificate(root).ok()?;
    Some(root.subject().iter_common_name().next()?.as_str().ok()?.strip_prefix(ROOT_PREFIX)?.into())
}

/// If only the key is lost, the old certificate still tells the name under which devices keep their records.
fn choose_name(public_path: &Path) -> String {
    let earlier = || name_in(certificate::read_chain(&fs::read(public_path).ok()?, public_path).ok()?.first()?);
    earlier()
        .inspect(|name| tracing::warn!("{PRIVATE_FILE} is gone, so each device must set up {name} again"))
        .unwrap_or_else(|| format!("tessera-{}.local", hex::encode(system::random::<3>())))
}

impl LocalAuthority {
    /// Reads the authority in the data folder, or makes one there.
    pub fn open(data_folder: &Path, now: Millis) -> anyhow::Result<Self> {
        let (public_path, private_path) = (data_folder.join(PUBLIC_FILE), data_folder.join(PRIVATE_FILE));
        let pem = match fs::read(&private_path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let pem = create(&choose_name(&public_path), now)?;
                system::write_private_file(&private_path, &pem)?;
                pem.into_bytes()
            }
            read => read.with_context(|| format!("cannot read {}", private_path.display()))?,
        };
        let authority = Self::parse(&pem, &private_path, now).with_context(|| {
            format!("{} is damaged; put back a copy, or delete it and set up each device again", private_path.display())
        })?;
        let root_pem = authority.root_pem();
        if !fs::read(&public_path).is_ok_and(|stored| stored == root_pem.as_bytes()) {
            fs::write(&public_path, root_pem).with_context(|| format!("cannot write {}", public_path.display()))?;
        }
        Ok(authority)
    }

    fn parse(pem: &[u8], path: &Path, now: Millis) -> anyhow::Result<Self> {
        let chain = certificate::read_chain(pem, path)?;
        let [issuer_certificate, root] = chain.try_into().ok().context("it should hold two certificates")?;
        let name = name_in(&root).context("it names no server")?;
        let issuer = Issuer::new(issuer_params(&name, now), KeyPair::try_from(&certificate::read_key(pem, path)?)?);
        Ok(Self { name, root, issuer_certificate, issuer })
    }

    pub fn root_pem(&self) -> String {
        let config = pem::EncodeConfig::new().set_line_ending(pem::LineEnding::LF);
        pem::encode_config(&pem::Pem::new("CERTIFICATE", self.root.to_vec()), config)
    }

    /// Returns the root certificate's SHA-256, in pairs of digits between colons.
    pub fn fingerprint(&self) -> String {
        Vec::from_iter(Sha256::digest(&self.root).iter().map(|byte| format!("{byte:02X}"))).join(":")
    }

    /// Replaces the server's certificate if there is none, if it is old, or if the clock has been set back.
    pub fn renew_if_due(&self, in_service: &InService, now: Millis) -> anyhow::Result<()> {
        if !in_service.validity().is_some_and(|validity| (validity.from..validity.renewal_at()).contains(&now)) {
            in_service.replace(self.issue(&covered_names(&self.name), now)?);
        }
        Ok(())
    }

    fn issue(&self, names: &[String], now: Millis) -> anyhow::Result<Certificate> {
        let (mut params, key) = (params(&self.name, now, CERTIFICATE_DAYS), certificate::new_key()?);
        params.subject_alt_names = CertificateParams::new(names)?.subject_alt_names;
        params.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        let own = params.signed_by(&key, &self.issuer)?;
        Certificate::new(vec![own.into(), self.issuer_certificate.clone()], key.into())
    }
}

#[cfg(test)]
mod tests {
    use tokio_rustls::rustls::RootCertStore;
    use tokio_rustls::rustls::client::WebPkiServerVerifier;
    use tokio_rustls::rustls::client::danger::ServerCertVerifier;
    use tokio_rustls::rustls::pki_types::UnixTime;

    use super::*;

    const NOW: Millis = 20_000 * DAY_MS;

    #[test]
    fn the_stored_key_can_vouch_for_no_other_name_even_to_a_client_that_ignores_the_roots_constraints() {
        let authority = LocalAuthority::open(tempfile::tempdir().unwrap().path(), NOW).unwrap();
        for heeds_root in [true, false] {
            let mut roots = RootCertStore::empty();
            roots.add(authority.root.clone()).unwrap();
            assert!(roots.roots[0].name_constraints.is_some());
            roots.roots[0].name_constraints.take_if(|_| !heeds_root);
            let verifier =
                WebPkiServerVerifier::builder_with_provider(roots.into(), crate::crypto::provider()).build().unwrap();
            let is_accepted = |name: &str| {
                let chain = &authority.issue(&[name.into()], NOW).unwrap().key.cert;
                let now = UnixTime::since_unix_epoch(Duration::from_millis(NOW));
                verifier.verify_server_cert(&chain[0], &chain[1..], &name.try_into().unwrap(), &[], now).is_ok()
            };
            assert_eq!([&authority.name, "localhost"].map(is_accepted), [true; 2]);
            assert_eq!(["bank.example", "printer.local", "192.168.1.1", "fd00::1"].map(is_accepted), [false; 4]);
        }
    }

    #[test]
    fn the_certificate_is_renewed_in_good_time_and_after_a_jump_of_the_clock() {
        let authority = LocalAuthority::open(tempfile::tempdir().unwrap().path(), NOW).unwrap();
        let in_service = InService::default();
        for (today, issued_on) in [(0, 0), (59, 0), (60, 60), (900, 900), (100, 100)] {
            authority.renew_if_due(&in_service, NOW + today * DAY_MS).unwrap();
            assert_eq!(in_service.validity().unwrap().until, NOW + (issued_on + CERTIFICATE_DAYS) * DAY_MS);
        }
    }
}
