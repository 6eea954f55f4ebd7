/** One entry of `profiles` in config.yaml. It has `cdp` or `webdriver`. */
export interface RemoteSettings {
  cdp?: string | undefined;
  webdriver?: string | undefined;
  /** Agents work in a context that ends with the connection, or in the browser's own, with its logins. */
  context: "private" | "shared";
  headers: Record<string, string>;
  capabilities?: Record<string, unknown> | undefined;
  /** For connecting, and for silence, in milliseconds. */
  timeout: number;
  /** Of a browser that a WebDriver starts. */
  headless: boolean;
}

/** What is ours on the other machine, and has to be ended there if the connection is lost. */
export interface Holdings {
  session?: string | undefined;
  context?: string | undefined;
  tabs: string[];
}

export interface Ledger {
  read(): Holdings;
  note(change: Partial<Holdings>): void;
}
