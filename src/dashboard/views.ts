// What the dashboard's page is shown. Any text here may come from a web page or an agent, and stays text.
// Times are ISO strings.

export type Scope = "once" | "task" | "always";

export interface Picture {
  /** Base64. */
  data: string;
  mimeType: string;
}

export interface CardField {
  label: string;
  value: string;
  /** What the agent asked for, where the page holds something else. */
  asked?: string | undefined;
}

export interface Card {
  id: string;
  /** `pay`, `delete`, `publish`, `send`, `submit`, `open`, `borrow`, `takeover`, `blocked_queue`, or a guarded tool. */
  kind: string;
  agent: string;
  project: string;
  origin: string | null;
  tab: string | null;
  summary: string;
  /** The values that a form is about to send. */
  fields: readonly CardField[];
  /** What else the question says. */
  notes: readonly string[];
  /** The answers on offer; the first is what a plain yes means. */
  scopes: readonly Scope[];
  /** It opens a sensitive site, and a yes for the task may cover clicks there too. */
  offersActions: boolean;
  /** The action `card.picture` has one for it. */
  hasPicture: boolean;
  askedAt: string;
}

export interface DialogView {
  type: "alert" | "confirm" | "prompt" | "beforeunload";
  message: string;
  defaultText: string;
}

export interface TabView {
  id: string;
  project: string;
  profile: string;
  /** Null in the pool, and for a tab that the owner opened. */
  agent: string | null;
  task: string | null;
  taskTitle: string | null;
  url: string;
  title: string;
  /** The tab whose popup it is. */
  opener: string | null;
  /** `leased`, `pinned`, `auth`, `unsaved`, `download`, `takeover`, `borrowed`. */
  protected: string[];
  /** The owner opened it from the dashboard: it has no agent to be handed back to. */
  isOwners: boolean;
  /** A popup whose page is held back at the limit. */
  waitsForSlot: boolean;
  takenOver: boolean;
  /** A person's input holds its agent. */
  held: boolean;
  loading: boolean;
  dialog: DialogView | null;
  pendingAction: string | null;
  lastResult: string | null;
}

export interface AgentView {
  task: string;
  agent: string;
  project: string;
  title: string | null;
  tabs: string[];
  /** By itself, apart from a pause of all agents or of its project. */
  paused: boolean;
  state: "working" | "idle" | "waits for you" | "waits for a tab";
}

export interface ProjectView {
  root: string;
  name: string;
  state: "idle" | "running" | "paused" | "ended";
  limit: number;
  used: number;
  queue: { id: string; agent: string; priority: number; since: string; saved: boolean }[];
  monitoring: { branch: "scheduled" | "events"; active: boolean; nextRun: string | null; reason: string | null };
  lastCheck: { time: string; trigger: string } | null;
  /** What holds the project up now. */
  blocker: { text: string; nextAction: string } | null;
}

/** One of the owner's tabs that an agent holds. It is among the overview's `tabs` too. */
export interface BorrowedView {
  tab: string;
  /** The browser's own number for it. */
  browserTab: number;
  agent: string;
  task: string;
  project: string;
  url: string;
  title: string;
  inPlace: boolean;
}

/** A task with tabs that could not be returned. `tab.takeBack` tries again. */
export interface UnresolvedView {
  task: string;
  agent: string;
  project: string;
  state: "unresolved";
  tabs: { tab: string; url: string; problem: string }[];
}

export interface Overview {
  /** All agents are paused. */
  paused: boolean;
  inventoryKnown: boolean;
  tabs: TabView[];
  agents: AgentView[];
  projects: ProjectView[];
  borrowed: BorrowedView[];
  unresolved: UnresolvedView[];
  guests: GuestView[];
  invitations: InvitationView[];
}

export interface Frame {
  tab: string;
  /** A JPEG, in base64. */
  data: string;
  /** The viewport that it shows, in CSS pixels, which input is given in. */
  width: number;
  height: number;
}

export interface Message {
  id: number;
  time: string;
  /** Null for a message to the agents of every project. */
  project: string | null;
  from: { name: string; isOwner: boolean; isGuest?: boolean };
  /** The id of the guest who wrote it, or whom it is for. */
  guest?: string;
  /** An agent's or a guest's name, `owner` or `all`. */
  to: string;
  text: string;
  /** The agents that have yet to get it. */
  awaited: string[];
}

/** One call, as the feed and the timeline show it. */
export interface Step {
  /** Unique in the home. */
  id: string;
  time: string;
  task: string;
  agent: string;
  tool: string;
  tab: string | null;
  url: string | null;
  /** One line: `clicked button "Save"`. */
  summary: string;
  /** `ok`, or an error's code. */
  outcome: string;
  /** The result's lines that tell what came of it. */
  evidence: string[];
  /** The action `timeline.picture` has one for it. */
  hasPicture: boolean;
}

export interface TaskRecord {
  task: string;
  agent: string;
  project: string;
  title: string | null;
  startedAt: string;
  lastAt: string;
  running: boolean;
  steps: number;
  failures: number;
}

export interface ProfileView {
  name: string;
  running: boolean;
  /** Agents that name no profile get this one. */
  picked: boolean;
  openTabs: number;
  /** The addresses that were open when its browser last ended. */
  lastTabs: string[];
}

export interface Settings {
  profiles: ProfileView[];
  /** The home's policy.yaml. */
  policy: { path: string; text: string; problem: string | null };
  /** What each project's own files add, and what of that waits for `tabwarden trust`. */
  projectPolicies: { project: string; files: { path: string; text: string }[]; remarks: string[] }[];
  grants: { id: string; project: string; kind: string; subject: string; grantedAt: string }[];
  facts: { name: string; value: string }[];
  playbooks: { name: string; summary: string }[];
  runs: { project: string; name: string; goal: string; done: string[]; next: string[]; savedAt: string | null }[];
  secrets: { name: string; kind: string; domains: string[]; store: string }[];
}

export const GUEST_ROLES = ["watch", "drive", "approve"] as const;
export type GuestRole = (typeof GUEST_ROLES)[number];

export interface InvitationView {
  /** The address that they were given no longer leads here. */
  stranded?: boolean;
  /** The guest keeps it. */
  id: string;
  name: string | null;
  role: GuestRole;
  project: string;
  tabs: string[];
  allTabs: boolean;
  expiresAt: string;
}

export interface GuestView extends Omit<InvitationView, "expiresAt"> {
  name: string;
  state: "waiting" | "admitted";
  /** The request that admits one who waits. */
  request: string | null;
  /** They have a page open, or their agent has a task. */
  online: boolean;
  joinedAt: string;
}

export interface Pointer {
  guest: string;
  name: string;
  tab: string;
  /** From 0 to 1, across the picture. */
  x: number;
  y: number;
}
