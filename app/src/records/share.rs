//! Giving others a record's address.

use tessera_app::platform::page;
use tessera_engine::record::{Key, Visibility};
use tessera_engine::sync::client::Delivery;

use super::lookup::Found;
use crate::shell::{Route, go, state};
use crate::text::msg;
use crate::ui::toast;

/// A game's address for a record, from its owner (none for a guest's) and its name.
type RouteOf = fn(Option<&str>, &str) -> Route;

/// Shares a record that is on screen, as public or private as it is.
pub async fn share(Found { user, name, own, .. }: Found, route: RouteOf) {
    copy_link(user, own.map(|own| own.0), |user| route(Some(user), &name)).await;
}

/// A result is private until it is shared, so this makes one's own public first.
pub async fn share_result(found: Found, route: RouteOf) {
    if let Some((key, _)) = found.own.as_ref().filter(|_| state::username().is_some()) {
        let _ = state::records().set_visibility(key, found.body.fingerprint(), Visibility::Public).await;
    }
    share(found, route).await;
}

/// Copies the address, and says if others cannot open it yet.
pub async fn copy_link(user: Option<String>, own: Option<Key>, route: impl Fn(&str) -> Route) {
    let Some(user) = user.or_else(state::username) else {
        return toast::notice(msg::share_needs_login())
            .offering(msg::log_in_to_sync(), || go(Route::LoginPage {}))
            .show();
    };
    let address = format!("{}{}", page::window().origin(), route(&user));
    if !page::copy_text(&address).await {
        return toast::failure(msg::copy_failed()).show();
    }
    let record = state::records().get_many(own.as_slice()).await.unwrap_or_default().pop();
    toast::notice(match record {
        Some(record) if record.content.as_ref().is_some_and(|it| it.visibility == Visibility::Private) => {
            msg::link_private()
        }
        Some(record) if record.delivery != Delivery::Synced => msg::link_unsent(),
        _ => msg::link_copied(),
    })
    .show();
}
