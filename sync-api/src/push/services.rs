//! A subscription's address comes from a user, so the server sends only to push services that it knows.

use warp::http::Uri;

/// These serve Chrome and other Chromium browsers, Firefox, Safari and Edge. A name that starts with a full stop stands
/// for its subdomains.
const KNOWN_HOSTS: [&str; 5] = [
    "fcm.googleapis.com",
    "jmt17.google.com",
    "updates.push.services.mozilla.com",
    ".push.apple.com",
    ".notify.windows.com",
];
const MAX_ADDRESS_BYTES: usize = 2048;

/// Returns the address and its origin, if that is a known service's or one of those that the operator has listed.
pub fn allowed_address(endpoint: &str, listed_origins: &[String]) -> Option<(Uri, String)> {
    let address: Uri = endpoint.parse().ok().filter(|_| endpoint.len() <= MAX_ADDRESS_BYTES)?;
    let (scheme, authority) = (address.scheme_str()?, address.authority()?.as_str().to_ascii_lowercase());
    let origin = format!("{scheme}://{authority}");
    let is_bare_host = authority.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte));
    let is_known = |host: &&str| if host.starts_with('.') { authority.ends_with(host) } else { authority == *host };
    let is_allowed = scheme == "https" && is_bare_host && KNOWN_HOSTS.iter().any(is_known);
    (is_allowed || listed_origins.contains(&origin)).then_some((address, origin))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_and_listed_services_are_allowed() {
        let listed = ["http://127.0.0.1:9000".to_owned()];
        let origin = |endpoint| allowed_address(endpoint, &listed).map(|(_, origin)| origin);
        assert_eq!(origin("https://FCM.googleapis.com/fcm/send/x").unwrap(), "https://fcm.googleapis.com");
        assert_eq!(origin("https://web.push.apple.com/x").unwrap(), "https://web.push.apple.com");
        assert_eq!(origin("http://127.0.0.1:9000/x").unwrap(), "http://127.0.0.1:9000");
        for refused in [
            "http://fcm.googleapis.com/x",
            "https://fcm.googleapis.com:8443/x",
            "https://fcm.googleapis.com.example.org/x",
            "https://fcm.googleapis.com@example.org/x",
            "https://example.org:1@web.push.apple.com/x",
            "https://notpush.apple.com/x",
            "https://example.org/.push.apple.com",
            "http://127.0.0.1:9001/x",
            "https://127.0.0.1:9000/x",
            "/x",
        ] {
            assert_eq!(origin(refused), None, "{refused}");
        }
    }
}
