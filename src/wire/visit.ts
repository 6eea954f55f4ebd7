// What `tabwarden join` is told: by its user, and by the owner's daemon.

export interface SharedAddress {
  id: string;
  /** Null while the tab shows nothing that a guest may open: a private address, or the owner's turn. */
  url: string | null;
}

export interface Visit {
  name: string;
  role: string;
  state: "waiting" | "admitted";
  /** In the order of their opening. */
  tabs: SharedAddress[];
}

export interface JoinOptions {
  as: string;
  name?: string;
  host?: string;
  follow?: boolean;
  leave?: boolean;
  port?: number;
  json?: boolean;
}
