// What the engine inside a document and the daemon say to each other. Only types live here.
import type { ErrorCode } from "../core/errors.js";

export type Mark = "+" | "~" | "-";

/** One snapshot line, before the daemon gives it a ref and escapes it. */
export interface Line {
  depth: number;
  role: string;
  name?: string;
  states?: string[];
  /** The element's number within its document. */
  id?: number;
  value?: string;
  /** The frame that this `iframe` line holds. */
  frame?: string;
  /** Lines nested in it follow. */
  parent?: true;
  mark?: Mark;
}

/** Words of our own between the lines, never page text. */
export interface Remark {
  remark: string;
}

export type Entry = Line | Remark;

/** A batch of a long listing, with the number that continues it. */
export interface Batch {
  entries: Entry[];
  more?: number;
}

export interface Refused {
  code: ErrorCode;
  message: string;
  entries: Entry[];
  /** Whether the obstacle may pass by itself. */
  transient: boolean;
}

export type Answer<T> = { value: T } | { refused: Refused } | { needsWidgets: true };

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** What changed in a document since it was last observed. */
export interface Observation {
  url: string;
  title: string;
  /** Never observed before, so there is nothing to compare with. */
  first: boolean;
  changes: Entry[];
  /** Whether the changes come from the page's own background activity alone. */
  ambient: boolean;
  /** What the snapshot cannot show: restyled elements, refused permissions, failed validation. */
  remarks: string[];
  unseenChange: boolean;
  scrolled: boolean;
  focusMoved: boolean;
  laterMs: number;
  /** The newly focused element. */
  focus?: Line;
  /** About how many bytes the document's lines take. */
  size: number;
  frames: string[];
  passwords: string[];
  /** Left out when the document has not changed. */
  outline?: Outline;
}

/** The document needs facts that only the protocol has, before it can be observed. */
export interface ProbeNeeded {
  /** `knownClosedRoots` is given when there may be more of them than that. */
  probe: { knownClosedRoots?: number };
}

/** An element that the engine holds for the length of a call. */
export interface Held {
  handle: number;
  line: Line;
}

/** How an element matched a target, the best way first. */
export type Rank = 0 | 1 | 2 | 3 | 4;

export interface Matches {
  rank: Rank;
  total: number;
  found: Held[];
}

/** What a target is wanted for. It settles a tie between a control and a heading of the same name. */
export type Purpose = "point" | "fill" | "upload" | "read";

export type ControlKind = "text" | "preset" | "select" | "toggle" | "other";

/** How a target is set. */
export interface Route {
  control: ControlKind;
  /** The control is missing, hidden or read-only, so something else must stand for it. */
  widget: boolean;
  /** It is a multi-select, and these of its labels hold a comma. */
  commaLabels?: string[];
  radio?: boolean;
  /** The type of an input that takes no typed text. */
  type?: string;
  /** Text typed into it may be meant to choose an option or make a tag. */
  suggests?: boolean;
  /** It is a one-line text field, which may have a calendar. */
  line?: boolean;
  /** How many characters it has room for. */
  room?: number;
}

export interface FieldState {
  value: string;
  secret: boolean;
  /** It was given one of the owner's secrets, and may be no password field otherwise. */
  concealed?: boolean;
  /** What its markup says it is for: its `autocomplete`, name and id. */
  purpose?: string;
  maxLength?: number;
  selection?: [start: number, end: number];
  /** It is an editor, and not a native field. */
  rich?: boolean;
  /** The editor holds more than it shows. */
  partial?: boolean;
  /** How often the page has changed the document in this action. */
  stirs?: number;
  /** Something hangs beside it, as a list of suggestions does. */
  overhung?: boolean;
}

export interface ScrollState {
  position: Point;
  range: Point;
  viewport: Point;
}

/** Who runs at the moment in the page's world. */
export type Cause = "input" | "action" | "background" | "unknown";

export type HookCommand = "status" | "begin" | "end";

export interface HookStatus {
  cause: Cause;
  /** Short one-shot timers and animation frames that the action set off, and that have not run yet. */
  pending: number;
  /** The delay of the shortest timer that the action set and that is not awaited, or 0. */
  laterMs: number;
  closedRoots: number;
  /** The page has resize or intersection observers, which first run with a frame. */
  observesLayout: boolean;
  /** Permissions that the page asked for. Given once, on `begin` or `end`. */
  prompts: string[];
}

/** A CAPTCHA widget that is on show. */
export interface Challenge {
  kind: string;
  answered: boolean;
  /** It has opened its picture puzzle. */
  puzzle: boolean;
}

export interface OutlineField {
  type: string;
  /** Its names and label, never its value. */
  hint: string;
  place: "content" | "margin" | "dialog";
}

/** What a document shows, in brief. The margins (header, navigation, sidebar, footer) are left out of its text. */
export interface Outline {
  title: string;
  headings: string[];
  /** How its text starts and ends, a line a node, and how long it is. */
  text: string;
  ending: string;
  length: number;
  /** The text of the dialogs that the page has drawn. */
  dialog: string;
  fields: OutlineField[];
  buttons: string[];
  /** The texts of elements marked as a paywall, and whether structured data says that the content is not free. */
  paywall: { notices: string[]; declared: boolean };
  challenge?: Challenge;
}

export interface AccountSigns {
  signOut?: string;
  signOutInMenu?: string;
  signIn?: string;
  greeting?: true;
}

/** Something that the owner did during a takeover. */
export interface OwnerInput {
  byHand: boolean;
  /** The same for each edit of one field. */
  field?: string | undefined;
  value?: string;
}

export type InputKind = "press" | "key" | "wheel";

/** A trusted event in a browser with a window. It may be a person's or the agent's. */
export interface WindowInput {
  kind: InputKind | "release" | "drag";
  /** When the browser made it, in milliseconds since the epoch. */
  at: number;
  /** It is a press on the bar's button. */
  onPause: boolean;
}

export interface BarText {
  agent: string;
  /** Follows the agent's name. */
  doing: string;
  waits: boolean;
  pausable: boolean;
}

export interface BarState extends BarText {
  pointer: Point | null;
  /** A picture is being taken. */
  hidden: boolean;
  /** The Content Security Policies in the document's headers. */
  policy: string;
  /** It goes by itself unless it is shown again within this time. */
  lastsMs?: number;
}

/** A managed browser denies permissions itself. The owner's would prompt them, or remember their yes. */
export type PromptHandling = "leave" | "deny" | "deny at work";
