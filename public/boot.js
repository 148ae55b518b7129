// Starts the app. This runs before the first paint, so that the chosen theme is there from the start.
'use strict';

/** @typedef {{ default: (options: { module_or_path: string }) => Promise<unknown> }} Glue */

try {
  document.documentElement.dataset.theme = localStorage.getItem('tessera.theme') ?? 'system';
} catch {
  // Storage is switched off; the system's theme applies.
}

// The browser may offer installing before the wasm is there to hear it.
window.addEventListener('beforeinstallprompt', (event) => {
  event.preventDefault();
  Object.assign(window, { tesseraInstallPrompt: event });
});

const glue = '{{page.js}}';
import(glue)
  .then((/** @type {Glue} */ app) => app.default({ module_or_path: '{{page.wasm}}' }))
  .catch((/** @type {unknown} */ error) => {
    console.error(error);
    document.getElementById('failure')?.removeAttribute('hidden');
  });
