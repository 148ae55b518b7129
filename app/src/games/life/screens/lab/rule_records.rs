//! Finds and keeps the player's rule files, which are records.

use dioxus::prelude::*;
use tessera_core::record::Key;
use tessera_core::sync::client::SaveRequest;
use tessera_life::record::{RULE_KIND, decode_rule, encode_rule};

use crate::games::life::msg;
use crate::kit::records::actions;
use crate::kit::records::catalogue::use_catalogue;
use crate::kit::session::state;
use crate::kit::text;
use crate::kit::ui::toast;

/// Returns the text of the player's rule file with a name, which may be typed in any case.
pub async fn look_up(name: &str) -> Option<String> {
    let names = state::reader().names(RULE_KIND.id).await.unwrap_or_default();
    let alike = || names.iter().filter(|kept| kept.eq_ignore_ascii_case(name));
    let name = alike().find(|kept| *kept == name).or(alike().next()).map_or(name, String::as_str);
    let record = state::reader().get(&Key::new(RULE_KIND.id, name).ok()?).await;
    let record = record.inspect_err(|error| toast::failure(text::client_error(error)).show());
    decode_rule(&record.ok()?.content?.body).ok()
}

/// An earlier file of the same name goes into the record's history, and Undo brings it back.
pub async fn keep(name: String, text: String) {
    let Ok(key) = Key::new(RULE_KIND.id, &name) else { return };
    let body = encode_rule(text);
    let earlier = state::records().get(&key).await.ok().and_then(|record| record.content);
    if earlier.as_ref().is_some_and(|earlier| earlier.body == body) {
        return toast::notice(msg::lab_rule_already_kept(&name)).show();
    }
    // The player has published the earlier file, and not this one.
    if earlier.as_ref().is_some_and(|earlier| earlier.is_public())
        && let Err(error) = state::records().withdraw(&key).await
    {
        return toast::failure(text::client_error(&error)).show();
    }
    let request =
        SaveRequest { loaded: earlier.map(|earlier| earlier.body.fingerprint()), ..SaveRequest::new(key, body) };
    if let Some(saved) = actions::store(request).await {
        actions::announce_saved(&saved, state::records(), |_| {});
    }
}

/// Lists the names of the player's rule files.
pub fn use_names() -> Memo<Vec<String>> {
    let catalogue = use_catalogue();
    use_memo(move || {
        let catalogue = catalogue.read();
        let entries = catalogue.iter().flat_map(|catalogue| catalogue.entries());
        entries.filter(|entry| entry.key.kind == RULE_KIND.id).map(|entry| entry.key.name.clone()).collect()
    })
}
