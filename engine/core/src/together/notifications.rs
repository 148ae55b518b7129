//! How a browser subscribes to notifications.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NotificationStatus {
    /// This is the server's public key, in URL-safe base 64.
    pub key: String,
    /// This is the address of this login's subscription, if it has one.
    pub endpoint: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SubscriptionKeys {
    pub p256dh: String,
    pub auth: String,
}

/// The first two fields are those of a browser's `PushSubscription` as JSON.
#[derive(Clone, Serialize, Deserialize)]
pub struct Subscription {
    pub endpoint: String,
    pub keys: SubscriptionKeys,
    #[serde(default)]
    pub language: String,
    /// This is the origin of the app. Push services ask for it as a contact.
    #[serde(default)]
    pub site: String,
}

impl Subscription {
    /// This is the error's code if the server does not send to the subscription's push service.
    pub const UNKNOWN_SERVICE: &str = "unknown_push_service";
}
