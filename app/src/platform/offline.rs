//! The page's side of the service worker: caching, updates and background sync.

use std::rc::Rc;

use futures_channel::oneshot;
use gloo_events::EventListener;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{MessageEvent, ServiceWorkerContainer, ServiceWorkerRegistration, ServiceWorkerState};

use super::page::{self, document, listen, window};
use super::{call, object, property, sleep, within};

const UPDATE_CHECK_MS: u32 = 3_600_000;
/// The service worker knows both kinds of background sync by this tag.
const OUTBOX_TAG: &str = "outbox";
const FIRST_RETRY_MS: u32 = 5_000;
const TAKE_OVER_PATIENCE_MS: u32 = 5_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OfflineEvent {
    /// Every file of the app is cached.
    Ready,
    /// Another version is cached, and waits for the player's word.
    UpdateReady,
}

fn container() -> Option<ServiceWorkerContainer> {
    property(&window().navigator(), "serviceWorker").map(JsCast::unchecked_into)
}

pub(super) async fn registration() -> Option<ServiceWorkerRegistration> {
    let found = JsFuture::from(container()?.get_registration()).await.ok()?;
    (!found.is_undefined()).then(|| found.unchecked_into())
}

pub fn version() -> String {
    page::root_attribute("data-version").unwrap_or_default()
}

/// Asks the active worker to check its cache. It answers with its version.
fn ask_for_version(registration: &ServiceWorkerRegistration) {
    if let Some(active) = registration.active() {
        let _ = active.post_message(&object(&[("type", "hello".into()), ("version", version().into())]));
    }
}

/// Registers the service worker, and reports on it from then on. It returns false if this page cannot have one.
pub fn start(report: impl Fn(OfflineEvent) + 'static) -> bool {
    let Some(container) = container() else { return false };
    let report: Rc<dyn Fn(OfflineEvent)> = Rc::new(report);
    let on_answer = report.clone();
    listen(&container, "message", move |event| {
        if let Some(cached) = property(&event.unchecked_ref::<MessageEvent>().data(), "version") {
            on_answer(OfflineEvent::Ready);
            // Another tab has taken an update; this one goes on with its own files until it is ready.
            if cached.as_string() != Some(version()) {
                on_answer(OfflineEvent::UpdateReady);
            }
        }
    });
    spawn_local(async move {
        call(&container, "startMessages", &[]).await;
        let mut retry_ms = FIRST_RETRY_MS;
        // A first download that breaks off takes the registration with it, so register again.
        loop {
            let options = web_sys::RegistrationOptions::new();
            options.set_update_via_cache(web_sys::ServiceWorkerUpdateViaCache::None);
            let registration = JsFuture::from(container.register_with_options("/sw.js", &options)).await;
            // A blocker may put a function in its place that gives nothing.
            if let Some(registration) = registration.ok().filter(|it| it.is_object()) {
                let registration: ServiceWorkerRegistration = registration.unchecked_into();
                if registration.active().is_some() || installed(&registration).await {
                    return follow(&container, registration, report).await;
                }
            }
            sleep(retry_ms).await;
            retry_ms = (retry_ms * 2).min(UPDATE_CHECK_MS);
        }
    });
    true
}

/// Waits for the worker that is installing, if there is one, and returns whether a worker has been installed.
async fn installed(registration: &ServiceWorkerRegistration) -> bool {
    let Some(worker) = registration.installing() else { return registration.waiting().is_some() };
    while worker.state() == ServiceWorkerState::Installing {
        next_event(&worker, "statechange").await;
    }
    worker.state() != ServiceWorkerState::Redundant
}

async fn next_event(target: &web_sys::EventTarget, name: &'static str) {
    let (sender, happened) = oneshot::channel();
    let _listener = EventListener::once(target, name, move |_| sender.send(()).unwrap_or_default());
    let _ = happened.await;
}

async fn follow(
    container: &ServiceWorkerContainer,
    registration: ServiceWorkerRegistration,
    report: Rc<dyn Fn(OfflineEvent)>,
) {
    let offer_update = {
        let registration = registration.clone();
        move || {
            let (registration, report) = (registration.clone(), report.clone());
            spawn_local(async move {
                if registration.active().is_some() && installed(&registration).await && registration.waiting().is_some()
                {
                    report(OfflineEvent::UpdateReady);
                }
            });
        }
    };
    offer_update();
    listen(&registration, "updatefound", move |_| offer_update());
    let taken_over = registration.clone();
    listen(container, "controllerchange", move |_| ask_for_version(&taken_over));
    ask_for_version(&registration);

    // An installed app may stay open for weeks, and a browser only looks for updates on navigation.
    listen(&window(), "online", |_| check_for_update());
    listen(&document(), "visibilitychange", |_| check_for_update());
    loop {
        check_for_update();
        sleep(UPDATE_CHECK_MS).await;
    }
}

fn check_for_update() {
    spawn_local(async {
        if let Some(registration) = registration().await.filter(|_| page::is_visible()) {
            call(&registration, "update", &[]).await;
        }
    });
}

/// Lets the waiting version take over, and loads it.
pub async fn apply_update() {
    if let (Some(container), Some(waiting)) = (container(), registration().await.and_then(|it| it.waiting())) {
        let _ = waiting.post_message(&object(&[("type", "take-over".into())]));
        within(TAKE_OVER_PATIENCE_MS, next_event(&container, "controllerchange")).await;
    }
    page::reload();
}

/// Asks for the service worker's `sync` event, where the browser has one. The browser gives that up after a few
/// failures, and a worker cannot ask again once no page is open. So this also asks for `periodicsync`, which an installed
/// app gets now and then until the worker cancels it.
#[derive(Clone, Default)]
pub struct BackgroundSync(Rc<std::cell::OnceCell<JsValue>>);

impl BackgroundSync {
    /// Finds the registration ahead of time: a page that is closing has no time to wait for it.
    pub fn prepare() -> Self {
        let prepared = Self::default();
        let registration = prepared.0.clone();
        spawn_local(async move {
            let Some(ready) = container().and_then(|container| container.ready().ok()) else { return };
            if let Ok(found) = JsFuture::from(ready).await {
                let _ = registration.set(found);
            }
        });
        prepared
    }

    pub fn request(&self) {
        let Some(registration) = self.0.get() else { return };
        for manager in ["sync", "periodicSync"].into_iter().filter_map(|name| property(registration, name)) {
            spawn_local(async move { drop(call(&manager, "register", &[OUTBOX_TAG.into()]).await) });
        }
    }
}
