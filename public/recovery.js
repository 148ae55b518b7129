// Takes the app's place when it has crashed. The page's wasm cannot be trusted then, so the export gets a fresh bundle.
'use strict';

const ANSWER_PATIENCE_MS = 2000;
const recovery = /** @type {HTMLElement} */ (document.getElementById('recovery'));
let awaitingAnswer = 0;

/**
 * @param {string} cause
 * @returns {void}
 */
function showRecovery(cause) {
  if (!recovery.hidden) return;
  for (const id of ['main', 'splash']) document.getElementById(id)?.remove();
  recovery.hidden = false;
  recovery.querySelector('pre')?.append(`${cause}\nbuild ${document.documentElement.dataset.version}`);
  recovery.querySelector('h1')?.focus();
  setTimeout(() => dispatchEvent(new Event('tessera-stash')));
}

/** @returns {Promise<void>} */
async function exportRecords() {
  if (typeof wasm_bindgen === 'undefined') {
    const script = Object.assign(document.createElement('script'), { src: '{{background.js}}' });
    await new Promise((resolve) => {
      for (const name of ['load', 'error']) script.addEventListener(name, resolve);
      document.head.append(script);
    });
  }
  await wasm_bindgen({ module_or_path: fetch('{{background.wasm}}') });
  await wasm_bindgen.exportRecords();
}

/**
 * @param {unknown} error
 * @returns {void}
 */
function examine(error) {
  if (error instanceof WebAssembly.RuntimeError) return showRecovery(String(error));
  // Any other error may or may not have stopped the app. One that still runs answers at once.
  if (awaitingAnswer || document.getElementById('splash')) return;
  awaitingAnswer = setTimeout(() => showRecovery(String(error)), ANSWER_PATIENCE_MS);
  dispatchEvent(new Event('tessera-ping'));
}

addEventListener('tessera-panic', (event) => showRecovery(/** @type {CustomEvent<string>} */ (event).detail));
addEventListener('error', (event) => examine(event.error ?? event.message));
addEventListener('unhandledrejection', (event) => examine(event.reason));
addEventListener('tessera-pong', () => {
  clearTimeout(awaitingAnswer);
  awaitingAnswer = 0;
});

// What is left of the app must not take keys, or object to a reload.
for (const name of ['keydown', 'keyup', 'beforeunload']) {
  addEventListener(name, (event) => recovery.hidden || event.stopImmediatePropagation(), { capture: true });
}

recovery.querySelector('button')?.addEventListener('click', () => {
  const problem = /** @type {HTMLElement} */ (recovery.querySelector('[role=alert]'));
  problem.hidden = true;
  exportRecords().catch((/** @type {unknown} */ error) => {
    problem.hidden = false;
    recovery.querySelector('pre')?.append(`\n${String(error)}`);
  });
});
