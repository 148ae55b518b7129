// The service worker: it keeps one whole version of the app in a cache, and serves from it.
// This file's address must never change, or installed apps would stop finding updates.
'use strict';

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

const VERSION = '{{version}}';
const PREFIX = 'tessera-';
const CACHE = PREFIX + VERSION;
const PAGE = '/';
const CONFIG = '/config.json';
const ICON = '/icons/icon-192.png';
const SHARE_TARGET = '/open';
const SHARED_CACHE = 'shared-files';
const CONFIG_PATIENCE_MS = 2000;
const OUTBOX_TAG = 'outbox';
/** Together these stay within the three minutes that Chromium allows a `sync` event. */
const LAST_CHANCE_PAUSES_MS = [2000, 4000, 8000, 16000, 32000, 64000];
const BACKGROUND_WASM = '{{background.wasm}}';
/** The SHA-256 of each file, by its address. */
const FILES = new Map('{{files}}'.split(' ').map((file) => /** @type {[string, string]} */ (file.split('='))));

importScripts('{{background.js}}');

/**
 * A copy that is not marked as redirected, which a navigation would refuse.
 * @param {Response} response
 * @param {ArrayBuffer} bytes
 * @returns {Response}
 */
function copyOf(response, bytes) {
  const headers = new Headers(response.headers);
  for (const name of ['content-encoding', 'content-length', 'vary']) headers.delete(name);
  return new Response(bytes, { headers });
}

/**
 * Whether these are this version's bytes, and not another version's or a Wi-Fi login page.
 * @param {string} address
 * @param {ArrayBuffer} bytes
 * @returns {Promise<boolean>}
 */
async function isGenuine(address, bytes) {
  if (address === PAGE) return new TextDecoder().decode(bytes).includes(`data-version="${VERSION}"`);
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('') === FILES.get(address);
}

/**
 * @param {Cache} cache
 * @param {string} address
 * @returns {Promise<void>}
 */
async function precache(cache, address) {
  if (await cache.match(address)) return;
  // An older version's cache or the browser's own may have the file already.
  for (const load of [() => caches.match(address), () => fetch(address), () => fetch(address, { cache: 'reload' })]) {
    const response = await load();
    const bytes = await response?.arrayBuffer();
    if (response?.ok && bytes && (await isGenuine(address, bytes))) return cache.put(address, copyOf(response, bytes));
  }
  throw new Error(`${address} is not the file of version ${VERSION}`);
}

/** @returns {Promise<void>} */
async function precacheAll() {
  const cache = await caches.open(CACHE);
  // A player may be waiting for the rest of the page, so nothing else competes with it.
  const pageFirst = [[...FILES.keys()].filter((address) => address.startsWith('/assets/page-')), [PAGE, ...FILES.keys()]];
  for (const addresses of pageFirst) await Promise.all(addresses.map((address) => precache(cache, address)));
  if (!(await cache.match(CONFIG))) await config().catch(() => undefined);
}

/**
 * The operator may edit this file without building again, so the network's copy comes first.
 * @returns {Promise<Response>}
 */
async function config() {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(CONFIG);
  try {
    const signal = kept ? AbortSignal.timeout(CONFIG_PATIENCE_MS) : null;
    const response = await fetch(CONFIG, { cache: 'no-cache', signal });
    const settings = /** @type {{ api?: unknown }} */ (await response.clone().json());
    if (!response.ok || typeof settings.api !== 'string') return kept ?? response;
    await cache.put(CONFIG, copyOf(response, await response.clone().arrayBuffer()));
    return response;
  } catch (error) {
    if (kept) return kept;
    throw error;
  }
}

/**
 * An older version's files stay for as long as a tab may still be running it.
 * @param {unknown} pageVersion
 * @returns {Promise<void>}
 */
async function dropOtherVersions(pageVersion) {
  const names = await caches.keys();
  const tabs = await worker.clients.matchAll({ includeUncontrolled: true });
  if (pageVersion !== VERSION || tabs.length > 1 || worker.registration.installing || worker.registration.waiting) return;
  await Promise.all(names.filter((name) => name.startsWith(PREFIX) && name !== CACHE).map((name) => caches.delete(name)));
}

/**
 * @param {Request} request
 * @param {string} address
 * @returns {Promise<Response>}
 */
async function fromCache(request, address) {
  const own = await caches.match(address, { cacheName: CACHE });
  // A hashed name stands for the same bytes in every version.
  return own ?? (address.startsWith('/assets/') ? await caches.match(address) : undefined) ?? fetch(request);
}

/**
 * Keeps what the system has shared, for the page to take.
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function keepShared(request) {
  await (await caches.open(SHARED_CACHE)).put(SHARE_TARGET, new Response(await request.formData()));
  return Response.redirect(SHARE_TARGET, 303);
}

/** @returns {Promise<boolean>} */
async function isPageInView() {
  return (await worker.clients.matchAll({ type: 'window' })).some((tab) => tab.visibilityState === 'visible');
}

/** @returns {Promise<unknown>} */
function loadWasm() {
  return wasm_bindgen({ module_or_path: fromCache(new Request(BACKGROUND_WASM), BACKGROUND_WASM) });
}

/** @returns {Promise<void>} */
async function syncInBackground() {
  // A page in view syncs by itself, and asks again when it goes out of view.
  if (await isPageInView()) return;
  await loadWasm();
  await wasm_bindgen.syncOutbox(await (await config()).text());
}

/**
 * The browser will not fire `sync` again if this attempt fails, so it goes on for as long as it may.
 * @returns {Promise<void>}
 */
async function syncAtLastChance() {
  for (const pauseMs of LAST_CHANCE_PAUSES_MS) {
    try {
      return await syncInBackground();
    } catch {
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
  }
  // This starts a new series of attempts. It is refused if no page is open, which leaves `periodicsync` and the next visit.
  await worker.registration.sync.register(OUTBOX_TAG);
}

/** @returns {Promise<void>} */
async function syncPeriodically() {
  if (await isPageInView()) return;
  await syncInBackground();
  await worker.registration.periodicSync.unregister(OUTBOX_TAG);
}

/**
 * Shows a notification, and fetches what it is about, so that this is there without a signal.
 * @param {{ account: string, title: string, body: string, path: string, discreet: string }} message
 * @returns {Promise<void>}
 */
async function receivePush({ account, title, body, path, discreet }) {
  const isPlaying = await loadWasm().then(() => wasm_bindgen.isPlaying(account)).catch(() => false);
  const shown = isPlaying ? { body, tag: path } : { body: discreet, tag: PAGE };
  await worker.registration.showNotification(isPlaying ? title : 'Tessera', { ...shown, icon: ICON });
  try {
    await wasm_bindgen.syncAccount(await (await config()).text(), account);
  } catch {
    await worker.registration.sync?.register(OUTBOX_TAG);
  }
}

/**
 * A notification's tag is the address that it leads to.
 * @param {Notification} notification
 * @returns {Promise<unknown>}
 */
async function openNotification(notification) {
  notification.close();
  const [tab] = await worker.clients.matchAll({ type: 'window' });
  if (!tab) return worker.clients.openWindow(notification.tag);
  return Promise.allSettled([tab.focus(), tab.navigate(notification.tag)]);
}

worker.addEventListener('install', (event) => event.waitUntil(precacheAll()));
worker.addEventListener('activate', (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener('message', (event) => {
  if (event.data?.type === 'take-over') {
    event.waitUntil(worker.skipWaiting());
  } else if (event.data?.type === 'hello') {
    const ready = precacheAll().then(() => event.source?.postMessage({ type: 'ready', version: VERSION }));
    event.waitUntil(ready.then(() => dropOtherVersions(event.data.version)));
  }
});

worker.addEventListener('fetch', (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (origin !== location.origin || pathname.startsWith('/api/')) return;
  if (event.request.method !== 'GET') {
    if (pathname === SHARE_TARGET) event.respondWith(keepShared(event.request));
  } else if (pathname === CONFIG) {
    event.respondWith(config());
  } else if (FILES.has(pathname) || pathname.startsWith('/assets/')) {
    event.respondWith(fromCache(event.request, pathname));
  } else if (event.request.mode === 'navigate') {
    event.respondWith(fromCache(event.request, PAGE));
  }
});

// If one of these fails, the browser tries again later.
worker.addEventListener('sync', (event) => event.waitUntil(event.lastChance ? syncAtLastChance() : syncInBackground()));
worker.addEventListener('periodicsync', (event) => event.waitUntil(syncPeriodically()));

worker.addEventListener('push', (event) => event.waitUntil(receivePush(event.data?.json())));
worker.addEventListener('notificationclick', (event) => event.waitUntil(openNotification(event.notification)));
