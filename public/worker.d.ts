/** The glue that the build makes for the background bundle. */
declare const wasm_bindgen: {
  (options: { module_or_path: Promise<Response> }): Promise<unknown>;
  syncOutbox(config: string): Promise<void>;
};
