// What guests are shown. A field that is added to the owner's views does not reach these.
import type { Card, DialogView, GuestRole } from "./views.js";

export type Parting = "removed" | "refused" | "unanswered" | "expired" | "left" | "stopped";

export interface SharedTab {
  id: string;
  agent: string | null;
  /** These two are empty while it is withheld. */
  url: string;
  title: string;
  loading: boolean;
  dialog: DialogView | null;
  /** Why no frame comes. */
  withheld: string | null;
}

export interface GuestCard
  extends Pick<Card, "id" | "kind" | "agent" | "origin" | "summary" | "fields" | "notes" | "scopes" | "askedAt"> {
  tab: string;
}

export interface GuestMessage {
  id: number;
  time: string;
  isMine: boolean;
  /** The agent that it is from or for. Null is the owner. */
  other: string | null;
  text: string;
}

export interface Stay {
  name: string;
  role: GuestRole;
  state: "waiting" | "admitted" | "gone";
  parting: Parting | null;
  /** What the owner wrote with their refusal. */
  note?: string;
  /** Something that they did waits for the owner's yes. */
  isAsking: boolean;
  tabs: SharedTab[];
  /** The dev servers that they may open. */
  ports: number[];
  cards: GuestCard[];
  messages: GuestMessage[];
}
