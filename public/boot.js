// Starts the app. This runs before the first paint, so that the chosen theme and language are there from the start.
'use strict';

/** @typedef {{ default: (options: { module_or_path: WebAssembly.Module | string }) => Promise<unknown> }} Glue */

document.documentElement.lang = navigator.language.startsWith('zh') ? 'zh-Hans' : 'en';
try {
  document.documentElement.dataset.theme = localStorage.getItem('tessera.theme') ?? 'system';
  document.documentElement.lang = localStorage.getItem('tessera.language') ?? document.documentElement.lang;
} catch {
  // Storage is switched off; the system's theme and language apply.
}

// This has the browser start IndexedDB while the wasm loads. If storage is refused, the app finds out and says so.
(async () => indexedDB.databases())().catch(() => undefined);

// Any screen but the home screen needs the lazy chunk of the page, so both chunks come side by side.
const lazyChunk = /** @type {string} */ ('{{lazy.wasm}}');
if (lazyChunk && location.pathname !== '/') {
  document.head.append(Object.assign(document.createElement('link'), { rel: 'preload', as: 'fetch', crossOrigin: '', href: lazyChunk }));
}

// The browser may offer installing before the wasm is there to hear it.
window.addEventListener('beforeinstallprompt', (event) => {
  event.preventDefault();
  Object.assign(window, { tesseraInstallPrompt: event });
});

// The wasm compiles while its glue loads. If a host gives it the wrong media type, the glue has a slower way.
const [glue, wasm] = ['{{page.js}}', '{{page.wasm}}'];
const compiled = (async () => WebAssembly.compileStreaming(fetch(wasm)))().catch(() => wasm);
// From a cache, both can be ready before the page's body is there to mount in.
const parsed = new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve));
Promise.all([/** @type {Promise<Glue>} */ (import(glue)), compiled, parsed])
  .then(([app, module]) => app.default({ module_or_path: module }))
  .catch((/** @type {unknown} */ error) => {
    console.error(error);
    document.getElementById('failure')?.removeAttribute('hidden');
  });
