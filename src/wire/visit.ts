// What `tabwarden join` and the owner's daemon say to each other, apart from MCP.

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
