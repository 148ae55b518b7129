//! The flags and environment variables of the server.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use clap::Args;
use clap::builder::BoolishValueParser;
use tessera_engine::sync::server::Limits;
use tokio_rustls::rustls::pki_types::DnsName;
use warp::http::Uri;

pub const DEFAULT_GOMOKU_ADDRESS: &str = "127.0.0.1:8888";
const LETS_ENCRYPT: &str = "https://acme-v02.api.letsencrypt.org/directory";

#[derive(Args, Clone)]
pub struct DataFolder {
    /// The folder of the database [default: "tessera" in the user's data folder]
    #[arg(long, env = "TESSERA_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
}

impl DataFolder {
    pub fn path(&self) -> anyhow::Result<PathBuf> {
        let default = || dirs::data_dir().map(|folder| folder.join("tessera"));
        self.data.clone().or_else(default).context("this user has no data folder; name one with --data")
    }
}

/// The three ways to get a certificate. `tessera serve` refuses more than one.
#[derive(Args, Clone)]
pub struct HttpsOptions {
    /// Serve HTTPS to the devices on this network, under a .local name, and print a QR code that sets them up
    #[arg(long, env = "TESSERA_LAN", value_parser = BoolishValueParser::new())]
    pub lan: bool,
    /// Serve HTTPS under this public name, with a certificate by ACME; this accepts the authority's terms of service
    #[arg(long, env = "TESSERA_DOMAIN", value_name = "NAME", value_parser = domain, conflicts_with = "tls_cert")]
    pub domain: Option<String>,
    /// The authority that --domain asks
    #[arg(long, env = "TESSERA_ACME_DIRECTORY", value_name = "URL", default_value = LETS_ENCRYPT)]
    #[arg(value_parser = https_address, requires = "domain")]
    pub acme_directory: Uri,
    /// Serve HTTPS with this PEM certificate chain, which is read again when it changes
    #[arg(long, env = "TESSERA_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    pub tls_cert: Option<PathBuf>,
    /// The certificate's PEM private key
    #[arg(long, env = "TESSERA_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    pub tls_key: Option<PathBuf>,
    /// Another address that redirects HTTP to HTTPS, or "off" [default: port 80, if --domain is served at port 443]
    #[arg(long, env = "TESSERA_HTTP_LISTEN", value_name = "ADDR")]
    pub http_listen: Option<String>,
}

impl HttpsOptions {
    /// Returns what is wrong with the combination of flags. Clap would take `TESSERA_LAN=false` for a flag that is set.
    pub fn mistake(&self) -> Option<&'static str> {
        let has_other_certificate = self.domain.is_some() || self.tls_cert.is_some();
        let redirects = self.http_listen.as_deref().is_some_and(|address| address != "off");
        match (self.lan, has_other_certificate) {
            (true, true) => Some("--lan makes its own certificate, so it cannot be used with --domain or --tls-cert"),
            (false, false) if redirects => Some("--http-listen needs HTTPS: add --domain, --lan or --tls-cert"),
            _ => None,
        }
    }
}

#[derive(Args, Clone)]
pub struct ServeOptions {
    #[command(flatten)]
    pub data: DataFolder,
    /// Where to serve the app and the API [default: 127.0.0.1:8080; 0.0.0.0:8080 with --lan; port 443 with --domain]
    #[arg(long, env = "TESSERA_LISTEN", value_name = "ADDR")]
    pub listen: Option<String>,
    #[command(flatten)]
    pub https: HttpsOptions,
    /// Where to serve Gomoku's text protocol, or "off" [default: 127.0.0.1:8888, if that is free]
    #[arg(long, env = "TESSERA_GOMOKU_LISTEN", value_name = "ADDR")]
    pub gomoku_listen: Option<String>,
    /// Serve the site in this folder instead of the embedded one
    #[arg(long, env = "TESSERA_WEB", value_name = "DIR")]
    pub web: Option<PathBuf>,
    /// Let a site on this origin use the API; repeat it, or separate several with commas
    #[arg(long, env = "TESSERA_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',', value_parser = origin)]
    pub allow_origin: Vec<String>,
    /// How many reverse proxies stand in front, each adding to X-Forwarded-For
    #[arg(long, env = "TESSERA_PROXIES", value_name = "N", default_value_t = 0)]
    pub proxies: usize,
    /// Take new accounts only by invitation, and keep guests out of Gomoku's rooms
    #[arg(long, env = "TESSERA_CLOSE_REGISTRATION", value_parser = BoolishValueParser::new())]
    pub close_registration: bool,
    /// Serve Prometheus metrics at /metrics on this address
    #[arg(long, env = "TESSERA_METRICS_LISTEN", value_name = "ADDR")]
    pub metrics_listen: Option<SocketAddr>,
    /// Where the server keeps its own backups, or "off" [default: "backups" in the data folder]
    #[arg(long, env = "TESSERA_BACKUPS", value_name = "DIR")]
    pub backups: Option<PathBuf>,
    /// How often it makes one; the last seven are kept
    #[arg(long, env = "TESSERA_BACKUP_INTERVAL", value_name = "TIME", default_value = "1d", value_parser = time)]
    pub backup_interval: Duration,
    /// How much of their disk those backups may take, in percent
    #[arg(long, env = "TESSERA_BACKUP_SHARE", value_name = "N", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=100))]
    pub backup_share: u8,
    /// How long a deleted account, or what was deleted for good, may stay readable in the database file
    #[arg(long, env = "TESSERA_ERASE_DELAY", value_name = "TIME", default_value = "1h", value_parser = time)]
    pub erase_delay: Duration,
    /// Also send notifications to a push service at this origin; repeat it, or separate several with commas
    #[arg(long, env = "TESSERA_PUSH_ORIGIN", value_name = "ORIGIN", value_delimiter = ',', value_parser = origin)]
    pub push_origin: Vec<String>,
    /// How long a day lasts on the clocks of games by correspondence; shorten it to try them out
    #[arg(long, env = "TESSERA_DAY_LENGTH", value_name = "TIME", default_value = "1d", value_parser = time)]
    pub day_length: Duration,
    /// error, warn, info, or debug (which logs every request)
    #[arg(long, env = "TESSERA_LOG", value_name = "LEVEL", default_value = "info")]
    pub log: tracing::Level,

    /// The largest record body
    #[arg(long, env = "TESSERA_MAX_BODY", value_name = "SIZE", default_value = "8MiB", value_parser = size)]
    pub max_body: usize,
    /// The largest push request
    #[arg(long, env = "TESSERA_MAX_PUSH", value_name = "SIZE", default_value = "16MiB", value_parser = size)]
    pub max_push: usize,
    /// The most changes in one push
    #[arg(long, env = "TESSERA_MAX_PUSH_CHANGES", value_name = "N", default_value_t = Limits::default().push_changes)]
    pub max_push_changes: usize,
    /// The most that one account may store
    #[arg(long, env = "TESSERA_MAX_ACCOUNT", value_name = "SIZE", default_value = "512MiB", value_parser = size)]
    pub max_account: usize,
    /// The most records in one account
    #[arg(long, env = "TESSERA_MAX_RECORDS", value_name = "N", default_value_t = Limits::default().account_records)]
    pub max_records: u64,
    /// The most open connections; further ones wait
    #[arg(long, env = "TESSERA_MAX_CONNECTIONS", value_name = "N", default_value_t = 10_000, value_parser = positive)]
    pub max_connections: usize,
    /// Wrong passwords an hour, for one username from one address
    #[arg(long, env = "TESSERA_GUESSES_PER_USER", value_name = "N", default_value_t = 20, value_parser = positive)]
    pub guesses_per_user: usize,
    /// Wrong passwords an hour from one address, and for one username from anywhere
    #[arg(long, env = "TESSERA_GUESSES_PER_ADDRESS", value_name = "N", default_value_t = 600, value_parser = positive)]
    pub guesses_per_address: usize,
    /// New accounts an hour from one address
    #[arg(long, env = "TESSERA_REGISTRATIONS", value_name = "N", default_value_t = 200, value_parser = positive)]
    pub registrations: usize,
    /// How long a login lasts without being used
    #[arg(long, env = "TESSERA_TOKEN_LIFETIME", value_name = "TIME", default_value = "90d", value_parser = time)]
    pub token_lifetime: Duration,
    /// How long a client may stall while it sends or receives
    #[arg(long, env = "TESSERA_CLIENT_TIMEOUT", value_name = "TIME", default_value = "30s", value_parser = time)]
    pub client_timeout: Duration,
    /// How long a Gomoku player whose connection drops has before the opponent may claim the game
    #[arg(long, env = "TESSERA_GRACE", value_name = "TIME", default_value = "60s", value_parser = time)]
    pub grace: Duration,
    /// How long requests in progress may take once the server is told to stop
    #[arg(long, env = "TESSERA_SHUTDOWN_TIMEOUT", value_name = "TIME", default_value = "10s", value_parser = time)]
    pub shutdown_timeout: Duration,
    /// The database's page cache; the allocator can hold a few times as much, spread over threads
    #[arg(long, env = "TESSERA_CACHE", value_name = "SIZE", default_value = "16MiB", value_parser = size)]
    pub cache: usize,
    /// The most requests that share one durable commit
    #[arg(long, env = "TESSERA_COMMIT_GROUP", value_name = "N", default_value_t = 256, value_parser = positive)]
    pub commit_group: usize,
}

impl ServeOptions {
    pub fn limits(&self) -> Limits {
        Limits {
            body_bytes: self.max_body,
            push_changes: self.max_push_changes,
            account_bytes: self.max_account as u64,
            account_records: self.max_records,
        }
    }
}

/// Parses a whole number above zero that is followed by one of the `units`, and multiplies it by that unit's factor.
fn quantity(text: &str, units: &[(&str, u64)]) -> Option<u64> {
    let text = text.trim();
    let (digits, unit) = text.split_at(text.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(text.len()));
    let (_, factor) = units.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit.trim()))?;
    digits.parse::<u64>().ok()?.checked_mul(*factor).filter(|&value| (1..1 << 48).contains(&value))
}

fn positive(text: &str) -> Result<usize, &'static str> {
    quantity(text, &[("", 1)]).and_then(|number| number.try_into().ok()).ok_or("expected a whole number above 0")
}

fn size(text: &str) -> Result<usize, &'static str> {
    let binary = [("", 1), ("B", 1), ("KiB", 1 << 10), ("MiB", 1 << 20), ("GiB", 1 << 30)];
    let decimal = [("KB", 1_000), ("MB", 1_000_000), ("GB", 1_000_000_000)];
    let bytes = quantity(text, &binary).or_else(|| quantity(text, &decimal));
    bytes.and_then(|bytes| bytes.try_into().ok()).ok_or("expected a size such as 4096, 512KiB or 8MiB")
}

pub fn time(text: &str) -> Result<Duration, &'static str> {
    // Units are read in any case, so that `15M` is minutes as `15m` is.
    let time = humantime::parse_duration(&text.to_ascii_lowercase()).ok();
    time.filter(|time| (1..1 << 48).contains(&time.as_millis())).ok_or("expected a time such as 30s, 15m or 90d")
}

/// Parses an origin into the form that a browser sends: in lower case, with no path and no default port.
pub fn origin(text: &str) -> Result<String, &'static str> {
    let origin = text.trim().trim_end_matches('/').to_ascii_lowercase();
    let default_port = match origin.split_once("://") {
        Some((_, host)) if host.is_empty() || host.contains(['/', '*', ' ']) => None,
        Some(("https", _)) => Some(":443"),
        Some(("http", _)) => Some(":80"),
        _ => None,
    };
    let default_port = default_port.ok_or("expected an origin such as https://play.example.org")?;
    Ok(origin.strip_suffix(default_port).unwrap_or(&origin).into())
}

/// Parses a name that a public authority could certify.
fn domain(text: &str) -> Result<String, &'static str> {
    let name = text.trim().trim_end_matches('.').to_ascii_lowercase();
    if !name.is_ascii() {
        Err("expected the name in its ASCII form, which has xn-- in it")
    } else if name.ends_with(".local") {
        Err("no public authority certifies a .local name; use --lan")
    } else if DnsName::try_from(&*name).is_err() {
        Err("expected a name such as play.example.org, with no scheme, port or path")
    } else {
        Ok(name)
    }
}

fn https_address(text: &str) -> Result<Uri, &'static str> {
    let address = text.trim().parse::<Uri>().ok().filter(|address| address.scheme_str() == Some("https"));
    address.ok_or("expected an address that starts with https://")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_as_people_type_them() {
        assert_eq!([size("4096"), size("8 mib"), size("2MB")], [Ok(4096), Ok(8 << 20), Ok(2_000_000)]);
        assert_eq!(time("90d"), Ok(Duration::from_secs(90 * 86_400)));
        assert_eq!(origin(" https://Play.Example.org:443/").unwrap(), "https://play.example.org");
        assert_eq!(origin("http://localhost:8080").unwrap(), "http://localhost:8080");
        assert!(
            size("0").is_err() && size("1.5MiB").is_err() && size("99999999999GiB").is_err() && time("30").is_err()
        );
        assert!(origin("*").is_err() && origin("example.org").is_err() && origin("https://a.org/app").is_err());
        assert_eq!(domain(" Play.Example.org.").unwrap(), "play.example.org");
        for wrong in ["", "https://a.org", "a.org:443", "*.a.org", "../a", "192.0.2.1", "棋.org", "den.local"] {
            assert!(domain(wrong).is_err(), "{wrong}");
        }
        assert!(https_address("https://ca.test/dir").is_ok() && https_address("http://ca.test/dir").is_err());
    }
}
