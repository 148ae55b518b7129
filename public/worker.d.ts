/** The glue that the build makes for the background bundle and for each compute worker. */
declare const wasm_bindgen: {
  (options: { module_or_path: Promise<Response> }): Promise<unknown>;
  syncOutbox(config: string): Promise<void>;
  exportRecords(): Promise<void>;
  receive(json: string, attachment: unknown): void;
};
