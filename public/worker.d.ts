/** The glue that the build makes for the background bundle and for each compute worker. */
declare const wasm_bindgen: {
  (options: { module_or_path: Promise<Response> }): Promise<unknown>;
  syncOutbox(config: string): Promise<void>;
  isPlaying(account: string): Promise<boolean>;
  syncAccount(config: string, account: string): Promise<void>;
  exportRecords(): Promise<void>;
  /** The build puts the name of the worker's function here. */
  '{{entry}}'(json: string, attachment: unknown): void;
};
