//! Adding the app to the home screen.

use wasm_bindgen::JsValue;

use super::page::{listen, media_matches, user_agent, window};
use super::{call, property};

/// Where `boot.js` keeps the browser's offer.
const PROMPT: &str = "tesseraInstallPrompt";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Install {
    Installed,
    /// The browser will show its own dialog.
    Prompt,
    /// The player must use a menu of this system's browser.
    ByHand(System),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Ios,
    MacSafari,
    Android,
    Other,
}

pub fn state() -> Install {
    let (agent, navigator) = (user_agent(), window().navigator());
    if media_matches("(display-mode: standalone)")
        || property(&navigator, "standalone").is_some_and(|it| it.is_truthy())
    {
        Install::Installed
    } else if property(&window(), PROMPT).is_some() {
        Install::Prompt
    } else if agent.contains("iPhone")
        || agent.contains("iPad")
        || agent.contains("Macintosh") && navigator.max_touch_points() > 1
    {
        Install::ByHand(System::Ios)
    } else if agent.contains("Android") {
        Install::ByHand(System::Android)
    } else if agent.contains("Macintosh") && agent.contains("Version/") {
        Install::ByHand(System::MacSafari)
    } else {
        Install::ByHand(System::Other)
    }
}

pub fn watch(report: impl Fn(Install) + Clone + 'static) {
    let installed = report.clone();
    listen(&window(), "beforeinstallprompt", move |_| report(state()));
    listen(&window(), "appinstalled", move |_| installed(Install::Installed));
}

/// Shows the browser's dialog, which can be done once for each offer.
pub async fn prompt() -> Install {
    let offer = property(&window(), PROMPT).unwrap_or_default();
    let _ = js_sys::Reflect::set(&window(), &PROMPT.into(), &JsValue::UNDEFINED);
    let outcome = call(&offer, "prompt", &[]).await.and_then(|choice| property(&choice, "outcome")?.as_string());
    if outcome.as_deref() == Some("accepted") { Install::Installed } else { state() }
}

/// A name for this device in the account's list, such as "Firefox · Android".
pub fn device_label() -> String {
    let agent = user_agent();
    let first =
        |names: &[(&str, &'static str)]| names.iter().find(|(mark, _)| agent.contains(mark)).map(|(_, name)| *name);
    let browser = first(&[
        ("Edg", "Edge"),
        ("Firefox", "Firefox"),
        ("FxiOS", "Firefox"),
        ("Chrom", "Chrome"),
        ("CriOS", "Chrome"),
        ("Safari", "Safari"),
    ]);
    let system = first(&[
        ("Android", "Android"),
        ("iPhone", "iPhone"),
        ("iPad", "iPad"),
        ("Windows", "Windows"),
        ("Mac", "Mac"),
        ("CrOS", "ChromeOS"),
        ("Linux", "Linux"),
    ]);
    [browser, system].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
