// Every route, event and action of the dashboard, with the right that it needs. Nothing else is served, sent or done.
import * as z from "zod";
import type { Stay } from "./guest-views.js";
import type { Card, Frame, Message, Overview, Picture, Pointer, Settings, Step, TaskRecord } from "./views.js";

/** Guests have rights of their own, so that nothing is open to them unless its row says so. */
export type Right = "cards" | "watch" | "drive" | "approve" | "manage" | "visit" | "see" | "steer" | "answer";

export const ROLES = {
  /** A page that opened by itself in a home with a key. Its address passed through a command line, which others can read. */
  visitor: ["cards"],
  owner: ["cards", "watch", "drive", "approve", "manage"],
  /** A guest whom the owner has yet to admit. */
  waiting: ["visit"],
  watch: ["visit", "see"],
  drive: ["visit", "see", "steer"],
  approve: ["visit", "see", "answer"],
} as const satisfies Record<string, readonly Right[]>;

export type Role = keyof typeof ROLES;
/** Those of the dashboard's own sessions. */
export type OwnRole = Extract<Role, "visitor" | "owner">;

/** `public` holds no data, `code` is a one-time address's, and the socket needs a `credential`. */
export const ROUTES = {
  "GET /": "public",
  "GET /app.js": "public",
  "GET /app.css": "public",
  "GET /icon.svg": "public",
  "POST /session": "code",
  "UPGRADE /socket": "credential",
} as const;

export type Route = keyof typeof ROUTES;

/** For programs, beside the guests' page and never on the owner's port. A `key` is a token, or a joined guest's. */
export const AGENT_ROUTES = { "/mcp": "key", "/join": "code", "/guest": "key" } as const;

export type AgentRoute = keyof typeof AGENT_ROUTES;

export interface Events {
  welcome: { rights: readonly Right[]; version: string };
  /** These three come whole, at the start and after each change. Oldest first. */
  cards: Card[];
  overview: Overview;
  messages: Message[];
  /** New or changed steps; at the start, the latest ones. */
  activity: Step[];
  /** The next one of that tab comes after `frame.shown`. */
  frame: Frame;
  pointers: Pointer[];
  /** All that a guest is shown besides frames, whole, at the start and after each change. */
  stay: Stay;
  /** What came of a guest's input, later. */
  notice: string;
}

/** Any one of a row's rights is enough, here and in ACTIONS. */
export const EVENTS: Record<keyof Events, readonly Right[]> = {
  welcome: ["cards", "visit"],
  cards: ["cards"],
  overview: ["watch"],
  messages: ["watch"],
  activity: ["watch"],
  frame: ["watch", "see"],
  pointers: ["watch"],
  stay: ["visit"],
  notice: ["steer"],
};

const id = z.string().max(64);
const name = z.string().trim().max(200);
const project = z.string().max(4096);
const coordinate = z.number().min(-100_000).max(100_000);
const share = z.number().min(0).max(1);
/** Alt 1, Control 2, Meta 4, Shift 8. */
const modifiers = z.int().min(0).max(15).default(0);

const input = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("pointer"),
    type: z.enum(["down", "up", "move"]),
    x: coordinate,
    y: coordinate,
    button: z.enum(["none", "left", "middle", "right"]).default("none"),
    buttons: z.int().min(0).max(31).default(0),
    clickCount: z.int().min(0).max(3).default(0),
    modifiers,
  }),
  z.object({
    kind: z.literal("wheel"),
    x: coordinate,
    y: coordinate,
    deltaX: coordinate,
    deltaY: coordinate,
    modifiers,
  }),
  z.object({
    kind: z.literal("key"),
    type: z.enum(["down", "up"]),
    key: z.string().max(32),
    code: z.string().max(32),
    keyCode: z.int().min(0).max(255),
    repeat: z.boolean().default(false),
    modifiers,
  }),
  /** Pasted text, or what an input method commits. */
  z.object({ kind: z.literal("text"), text: z.string().max(200_000) }),
  /** What an input method has composed so far. */
  z.object({ kind: z.literal("composition"), text: z.string().max(1000) }),
]);

export type LiveInput = z.output<typeof input>;

function action<Shape extends z.ZodRawShape>(
  rights: Right | Right[],
  shape: Shape,
): { rights: readonly Right[]; input: z.ZodObject<Shape> } {
  return { rights: [rights].flat(), input: z.object(shape) };
}

export const ACTIONS = {
  /** The owner's key makes a visitor the owner. */
  "session.prove": action("cards", { key: z.string().max(1000) }),
  "session.end": action("cards", {}),

  "card.picture": action("cards", { id }),
  "card.approve": action(["approve", "answer"], {
    id,
    scope: z.enum(["once", "task", "always"]),
    withActions: z.boolean().optional(),
  }),
  "card.deny": action(["approve", "answer"], { id, note: z.string().max(500).optional() }),

  /** Replaces what this page watches. */
  "frame.watch": action(["watch", "see"], {
    tabs: z.array(z.object({ tab: id, size: z.enum(["small", "full"]) })).max(64),
  }),
  "frame.shown": action(["watch", "see"], { tab: id }),

  "tab.input": action(["drive", "steer"], { tab: id, events: z.array(input).max(100) }),
  "tab.navigate": action(["drive", "steer"], { tab: id, url: z.string().max(8192) }),
  "tab.history": action(["drive", "steer"], { tab: id, go: z.enum(["back", "forward", "reload"]) }),
  "tab.dialog": action(["drive", "steer"], { tab: id, accept: z.boolean(), text: z.string().max(10_000).optional() }),
  "tab.takeOver": action("drive", { tab: id }),
  "tab.handBack": action("drive", { tab: id }),
  "tab.close": action("manage", { tab: id }),
  /** Ends a loan, or tries a failed return again. */
  "tab.takeBack": action("drive", { tab: id }),
  /** Lends a tab of the owner's browser, by that browser's number for it. */
  "tab.lend": action("approve", { browserTab: z.int().min(0), task: id, inPlace: z.boolean().default(false) }),

  /** Without a task, every agent. */
  "agents.pause": action("drive", { task: id.optional() }),
  "agents.resume": action("approve", { task: id.optional() }),
  "project.pause": action("manage", { project }),
  "project.resume": action("manage", { project }),
  "project.limit": action("manage", { project, tabs: z.int().min(1).max(1000) }),
  /** Without a task or a guest, to every agent. */
  "message.send": action("drive", { task: id.optional(), guest: id.optional(), text: z.string() }),

  "guests.invite": action("manage", {
    role: z.enum(["watch", "drive", "approve"]),
    project,
    tab: z.array(id).max(100).default([]),
    allTabs: z.boolean().default(false),
    expires: id.optional(),
    name: name.optional(),
  }),
  "guests.share": action("manage", { guest: id, tab: id, shared: z.boolean() }),
  /** Or withdraws an invitation. */
  "guests.remove": action("manage", { guest: id }),

  "guest.leave": action("visit", {}),
  "guest.point": action("see", { at: z.object({ tab: id, x: share, y: share }).nullable() }),
  /** To the agent of that tab, or else to the owner. */
  "guest.say": action("see", { tab: id.optional(), text: z.string() }),
  /** Gives an address that lets the guest into a shared port, once. */
  "guest.openPort": action("see", { port: z.int() }),

  "timeline.tasks": action("watch", {}),
  "timeline.steps": action("watch", { task: id }),
  "timeline.picture": action("watch", { task: id, step: id }),

  "settings.read": action("manage", {}),
  "profile.create": action("manage", { name }),
  "profile.pick": action("manage", { name }),
  /** Opens a tab of the owner's own. */
  "profile.open": action("manage", { name, url: z.string().max(8192).optional() }),
  "profile.reopen": action("manage", { name }),
  /** `was` is the text that was edited: a file that has changed since is not overwritten. */
  "policy.save": action("manage", { text: z.string().max(200_000), was: z.string().max(200_000) }),
  "policy.check": action("manage", { url: z.string().max(8192), project: project.optional() }),
  "grant.revoke": action("manage", { id }),
  "fact.set": action("manage", { name, value: z.string().max(4000) }),
  "fact.remove": action("manage", { name }),
  "playbook.read": action("manage", { name }),
  "playbook.remove": action("manage", { name }),
  "run.remove": action("manage", { project, name }),
  "secret.remove": action("manage", { name }),
};

export type ActionName = keyof typeof ACTIONS;

interface Results {
  "card.picture": Picture | null;
  /** Latest first. */
  "timeline.tasks": TaskRecord[];
  /** Oldest first. */
  "timeline.steps": Step[];
  "timeline.picture": Picture | null;
  "settings.read": Settings;
  "guests.invite": { id: string; url: string; code: string; expiresAt: string };
  "guest.openPort": { url: string };
  "tab.takeBack": { fate: string };
  "tab.lend": { tab: string };
  "profile.open": { tab: string };
  "profile.reopen": { tabs: string[] };
  "policy.check": { verdict: "allow" | "ask" | "deny"; rule: string };
  "playbook.read": { path: string; text: string };
}

export type Asked<A extends ActionName> = z.input<(typeof ACTIONS)[A]["input"]>;
export type Parsed<A extends ActionName> = z.output<(typeof ACTIONS)[A]["input"]>;
export type Result<A extends ActionName> = A extends keyof Results ? Results[A] : unknown;

/** What crosses the socket, as JSON. The page answers the challenge first, and then sends actions. */
export type FromPage = { publicKey: string; signature: string } | { id: number; action: ActionName; input: unknown };
export type ToPage =
  | { challenge: string }
  | { id: number; result: unknown }
  | { id: number; error: string }
  | { [E in keyof Events]: { event: E; data: Events[E] } }[keyof Events];
