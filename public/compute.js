// Starts a compute worker's wasm, and hands it each message in order.
'use strict';

importScripts('{{glue.js}}');

const started = wasm_bindgen({ module_or_path: fetch('{{bundle.wasm}}') });

self.addEventListener('message', (/** @type {MessageEvent<[string, unknown]>} */ { data }) => {
  // A rejected promise does not reach the page as the worker's `error` event; a reported error does.
  started.then(() => wasm_bindgen['{{entry}}'](...data)).catch(reportError);
});
